//! The menu on Esc, and the list of controls.

use bevy::prelude::*;

use super::{
    actions::Action,
    campaign,
    keys::CONTROLS,
    saves::{AUTO, QUICK},
    states::{Overlay, Screen},
    storage::Storage,
    ui::{Dialog, column, count, row, theme},
};

/// The keys of the map editor. It is absent where there is no editor.
#[derive(Resource)]
pub(crate) struct EditorControls(pub &'static [(&'static str, &'static str)]);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Menu), spawn_menu)
        .add_systems(OnEnter(Overlay::Controls), spawn_controls);
}

fn spawn_menu(
    mut commands: Commands,
    (storage, screen, editor): (Res<Storage>, Res<State<Screen>>, Option<Res<EditorControls>>),
) {
    let playing = *screen == Screen::Playing;
    let mut menu = Dialog::new(&mut commands, Overlay::Menu, "Marchland");
    menu.cancel("Resume");
    let choices = [
        ("Continue last game", "", Action::Continue, AUTO.is_used(&storage)),
        ("Restart", "", Action::Restart, playing),
        ("Save", "F5", Action::Save, playing),
        ("Load", "F9", Action::Load, QUICK.is_used(&storage)),
        ("Random world", "", Action::ChooseWorld, true),
        ("Controls", "H", Action::Show(Overlay::Controls), true),
        (if playing { "Map editor" } else { "Play" }, "E", Action::EditOrPlay, editor.is_some()),
        ("Quit", "", Action::Quit, cfg!(not(target_family = "wasm"))),
    ];
    for (label, key, action, _) in choices.into_iter().filter(|choice| choice.3) {
        menu.choice(label, key, action);
    }

    menu.begin_list();
    let results = campaign::best_results(&storage).unwrap_or_default();
    for campaign::Listing { path, name, par } in campaign::scenarios(&storage) {
        let note = match (results.get(&name), par) {
            (Some(&best), Some(par)) => {
                format!("{} best {best}, par {par}", if best <= par { "★" } else { "✓" })
            }
            (Some(&best), None) => format!("✓ {}", count(best, "turn")),
            (None, Some(par)) => format!("par {par}"),
            (None, None) => String::new(),
        };
        menu.choice(&name, &note, Action::Open(path));
    }
}

fn spawn_controls(
    mut commands: Commands,
    screen: Res<State<Screen>>,
    editor: Option<Res<EditorControls>>,
) {
    let controls = match (screen.get(), editor) {
        (Screen::Editing, Some(editor)) => editor.0.to_vec(),
        (_, editor) => CONTROLS.into_iter().chain(editor.map(|_| ("E", "Map editor"))).collect(),
    };
    let rows = controls.into_iter().map(|(keys, effect)| {
        let keys = (
            Node { width: px(170), flex_shrink: 0.0, ..default() },
            children![theme::STRONG.colored(theme::GOLD).line(keys)],
        );
        (row(6.0), children![keys, theme::PLAIN.line(effect)])
    });
    let mut dialog = Dialog::new(&mut commands, Overlay::Controls, "Controls");
    dialog.show((column(5.0), Children::spawn(SpawnIter(rows))));
    dialog.cancel("Close");
}
