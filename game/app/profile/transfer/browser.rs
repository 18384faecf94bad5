//! Downloading and choosing a file in a browser.

use std::{
    path::Path,
    sync::{Mutex, PoisonError},
};

use bevy::{
    prelude::*,
    tasks::IoTaskPool,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use marchland::files::Source;
use rfd::AsyncFileDialog;
use web_sys::{Blob, HtmlElement, Url, js_sys::Array, wasm_bindgen::JsCast};

use crate::app::ui::Notices;

/// The name and the bytes of the file that the player has chosen.
static CHOSEN: Mutex<Option<(String, Vec<u8>)>> = Mutex::new(None);

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, open_chosen);
}

pub fn export(commands: &mut Commands, name: String, text: String) {
    let has_begun = download(&name, &text).is_some();
    commands.queue(move |world: &mut World| {
        let mut notices = world.resource_mut::<Notices>();
        if has_begun {
            notices.tell(format!("Downloading {name}."));
        } else {
            notices.warn("The browser has refused the download.");
        }
    });
}

/// Clicks a link to the text. The link is never on the page, so the game keeps the keyboard.
fn download(name: &str, text: &str) -> Option<()> {
    let blob = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
    let link = web_sys::window()?.document()?.create_element("a").ok()?;
    link.set_attribute("href", &Url::create_object_url_with_blob(&blob).ok()?).ok()?;
    link.set_attribute("download", name).ok()?;
    link.dyn_ref::<HtmlElement>()?.click();
    Some(())
}

pub fn choose_file(commands: &mut Commands) {
    commands.run_system_cached(|event_loop: Res<EventLoopProxyWrapper>| {
        let event_loop = (**event_loop).clone();
        let choose = async move {
            let file = AsyncFileDialog::new().pick_file().await;
            focus_canvas();
            let file = file?;
            let chosen = (file.file_name(), file.read().await);
            *CHOSEN.lock().unwrap_or_else(PoisonError::into_inner) = Some(chosen);
            // A resting game runs no frames until it is woken.
            event_loop.send_event(WinitUserEvent::WakeUp).ok()
        };
        IoTaskPool::get().spawn(choose).detach();
    });
}

/// Takes the keyboard back from the file dialog.
fn focus_canvas() -> Option<()> {
    let canvas = web_sys::window()?.document()?.query_selector("canvas").ok()??;
    canvas.dyn_ref::<HtmlElement>()?.focus().ok()
}

fn open_chosen(mut commands: Commands) {
    if let Some((name, bytes)) = CHOSEN.lock().unwrap_or_else(PoisonError::into_inner).take() {
        commands
            .run_system_cached_with(super::open_file, Source::decode(Path::new(&name), Ok(bytes)));
    }
}
