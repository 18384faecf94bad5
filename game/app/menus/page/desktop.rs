//! A desktop has a clipboard, and no address.

use bevy::prelude::*;

use super::{CopyText, NO_CLIPBOARD};
use crate::app::ui::Notices;

pub fn plugin(app: &mut App) {
    app.add_observer(copy);
}

pub fn address() -> Option<String> {
    None
}

pub fn drop_fragment() {}

pub fn has_clipboard() -> bool {
    true
}

fn copy(copy: On<CopyText>, mut clipboard: ResMut<Clipboard>, mut notices: ResMut<Notices>) {
    match clipboard.set_text(copy.text.clone()) {
        Ok(()) => notices.tell(format!("{} is copied.", copy.noun)),
        Err(_) => notices.warn(NO_CLIPBOARD),
    }
}
