//! The menu on Esc.

use bevy::prelude::*;

use super::{
    actions::Action,
    autosaves::{turn_and_date, unfinished},
    campaign::{self, Listing},
    help::EditorControls,
    keys::SAVE_KEY,
    puzzles,
    records::Records,
    saves::has_save,
    states::{Overlay, Screen},
    storage::Storage,
    thumbnails::Thumbnail,
    transfer::EXPORT_LABEL,
    ui::{Dialog, Shape},
};

/// From the editor: whether a program that has ended has left unsaved edits.
#[derive(Resource)]
pub(crate) struct LeftDrafts(pub fn(&Storage) -> bool);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Menu), spawn_menu);
}

fn spawn_menu(
    mut commands: Commands,
    storage: Res<Storage>,
    screen: Res<State<Screen>>,
    editor: Option<Res<EditorControls>>,
    shape: Res<Shape>,
    drafts: Option<Res<LeftDrafts>>,
) {
    let (playing, is_small) = (*screen == Screen::Playing, *shape != Shape::Wide);
    let records = Records::read(&storage).unwrap_or_default();
    let title =
        match records.stars(campaign::scenarios(&storage).iter().map(|it| (&*it.name, it.par))) {
            0 => "Marchland".into(),
            stars => format!("Marchland   ★ {stars}"),
        };
    let mut menu = Dialog::new(&mut commands, Overlay::Menu, &title);
    menu.cancel("Resume");
    let choices = [
        ("Unsaved edits…", "", Action::OfferDrafts, drafts.is_some_and(|any| any.0(&storage))),
        ("Restart", "", Action::Restart, playing),
        ("Save", SAVE_KEY, Action::Save, playing),
        ("Load", "F9", Action::Load, has_save(&storage)),
        (EXPORT_LABEL, "", Action::Export, playing),
        ("Open a file", "", Action::ChooseFile, true),
        ("Random world", "", Action::ChooseWorld, true),
        ("Redo", "", Action::Redo, is_small),
        ("Heat map", "", Action::HeatMap, is_small),
        ("Rivals' reach", "", Action::Threats, is_small),
        ("Real time", "", Action::RealTime, is_small),
        (
            if playing { "How to play" } else { "Controls" },
            "H",
            Action::Show(Overlay::Controls),
            true,
        ),
        (if playing { "Map editor" } else { "Play" }, "E", Action::EditOrPlay, editor.is_some()),
        ("Quit", "", Action::Quit, cfg!(not(target_family = "wasm"))),
    ];
    for (label, key, action, _) in choices.into_iter().filter(|choice| choice.3) {
        menu.choice(label, key, action);
    }

    for (index, (file, heading)) in unfinished(&storage).into_iter().enumerate() {
        if index == 0 {
            menu.section("Unfinished games");
        }
        menu.card(Node::default(), &heading.name, &turn_and_date(&heading), Action::Continue(file));
    }

    puzzles::add_to_menu(&mut menu, &records);
    for (heading, folder) in
        ["Campaign", "Your levels"].into_iter().zip(campaign::folders(&storage))
    {
        for (index, Listing { path, name, par }) in campaign::listings(&folder).enumerate() {
            if index == 0 {
                menu.section(heading);
            }
            let note = records.note(&name, par);
            menu.card(Thumbnail(path.clone()), &name, &note, Action::Open(path));
        }
    }
}
