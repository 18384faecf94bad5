//! The menu on Esc.

use bevy::prelude::*;

use super::{campaign, games, help::EditorControls, puzzles, thumbnails::Thumbnail};
use crate::app::{
    input::{Action, CONTROLS, Place, Switches},
    profile::{Deleted, Profile, Records, Storage, has_save},
    states::{Overlay, Screen},
    ui::{Dialog, Shape},
};

/// The editor's test for unsaved edits that an earlier run has left behind.
#[derive(Resource)]
pub(crate) struct LeftDrafts(pub fn(&Storage) -> bool);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Menu), spawn_menu);
}

fn spawn_menu(
    mut commands: Commands,
    mut profile: Profile,
    mut records: ResMut<Records>,
    deleted: Res<Deleted>,
    screen: Res<State<Screen>>,
    editor: Option<Res<EditorControls>>,
    shape: Res<Shape>,
    switches: Res<Switches>,
    drafts: Option<Res<LeftDrafts>>,
) {
    let is_playing = *screen == Screen::Playing;
    let storage = profile.storage().clone();
    records.refresh(&storage);
    let levels =
        storage.level_folders().map(|folder| campaign::listings(&folder).collect::<Vec<_>>());
    let title = match records.star_count() {
        0 => "Marchland".into(),
        stars => format!("Marchland   ★ {stars}"),
    };
    let mut menu = Dialog::new(&mut commands, Overlay::Menu, &title);
    menu.cancel("Resume");
    if drafts.is_some_and(|any| any.0(&storage)) {
        menu.choice("Unsaved edits…", "", Action::OfferDrafts);
    }
    for control in CONTROLS.iter().filter(|control| control.place(*shape) == Place::Menu) {
        let action = control.action.clone();
        let applies = match action {
            Action::Load => has_save(&storage),
            Action::EditOrPlay => editor.is_some(),
            Action::Quit => cfg!(not(target_family = "wasm")),
            _ => is_playing || action.is_for_the_editor_too(),
        };
        let label =
            if action == Action::EditOrPlay && !is_playing { "Play" } else { control.label };
        if applies && switches.is_on(&action) {
            menu.noted_choice(label, "✓ on", action);
        } else if applies {
            menu.choice(label, &control.key_names(1), action);
        }
    }

    games::add_to_menu(&mut menu, profile.entries(), &deleted);
    puzzles::add_to_menu(&mut menu, &records);
    for (heading, levels) in ["Campaign", "Your levels"].into_iter().zip(levels) {
        if !levels.is_empty() {
            menu.section(heading);
        }
        for level in levels {
            let note = match (level.record(&records), level.par) {
                (Some(record), par) => record.note(par),
                (None, Some(par)) => format!("par {par}"),
                (None, None) => " ".into(),
            };
            menu.card(Thumbnail(level.path.clone()), &level.name, &note, Action::Open(level.path));
        }
    }
}
