//! The menu on Esc.

use bevy::prelude::*;

use super::{
    campaign::{self, Listing},
    games,
    page::MayBeErased,
    puzzles,
    thumbnails::Thumbnail,
};
use crate::app::{
    input::{Action, CONTROLS, Control, Place, Switches},
    profile::{Deleted, Profile, Record, Records, Storage, has_save},
    states::{Overlay, Screen},
    ui::{Dialog, Pictures, Shape, count, icon, padded, theme},
};

/// The editor's test for unsaved edits that an earlier run has left behind.
#[derive(Resource)]
pub(crate) struct LeftDrafts(pub fn(&Storage) -> bool);

/// A chapter's four cards fill a row on a desktop, and two do on a phone.
const LEVEL_CARD_WIDTH: f32 = 142.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Menu), spawn_menu).add_observer(show_files);
}

fn spawn_menu(
    mut commands: Commands,
    mut profile: Profile,
    mut records: ResMut<Records>,
    deleted: Res<Deleted>,
    screen: Res<State<Screen>>,
    pictures: Res<Pictures>,
    shape: Res<Shape>,
    switches: Res<Switches>,
    drafts: Option<Res<LeftDrafts>>,
    may_be_erased: Option<Res<MayBeErased>>,
) {
    let is_playing = *screen == Screen::Playing;
    let storage = profile.storage().clone();
    records.refresh(&storage);
    let mut menu = Dialog::new(&mut commands, Overlay::Menu, "Marchland");
    if records.star_count() > 0 {
        menu.beside_title(icon(&pictures.star, 30.0, Color::WHITE));
        menu.beside_title(theme::BIG.line(count(records.star_count() as u64, "star")));
    }
    menu.cancel("Resume");
    if may_be_erased.is_some() {
        menu.show(theme::FAINT.text("This browser may erase your stars if you stay away for a week. Export them to keep them."));
        menu.choice("Export your stars", "", Action::ExportProfile);
    }
    if drafts.is_some_and(|any| any.0(&storage)) {
        menu.choice("Unsaved edits…", "", Action::OfferDrafts);
    }
    for control in controls(Place::Menu, *shape, **screen) {
        let action = control.action.clone();
        if matches!(action, Action::Speed(_)) && !switches.is_on(&Action::RealTime) {
            continue;
        }
        let label =
            if action == Action::EditOrPlay && !is_playing { "Play" } else { control.label };
        if switches.is_on(&action) {
            menu.noted_choice(label, "✓", action);
        } else {
            menu.choice(label, &control.key_names(1), action);
        }
    }
    games::add_to_menu(&mut menu, profile.entries(), &deleted);
    puzzles::add_to_menu(&mut menu, &records);

    let [campaign, own] = storage.level_folders().map(|folder| campaign::listings(&folder));
    let mut has_marked_next = false;
    for (number, level) in (1..).zip(campaign) {
        if let Some(chapter) = campaign::chapter_begun_by(&level) {
            menu.section(chapter, LEVEL_CARD_WIDTH);
        }
        let record = level.record(&records);
        let is_next = record.is_none() && !std::mem::replace(&mut has_marked_next, true);
        let mut card =
            add_level(&mut menu, &format!("{number}. {}", level.name), &level, record, &pictures);
        if is_next {
            let tag = Node { left: px(0), ..corner(padded(default(), 7.0, 2.0)) };
            card.with_child((
                tag,
                BackgroundColor(theme::WARNING),
                Pickable::IGNORE,
                children![theme::STRONG.line("▶ Next")],
            ));
        }
    }
    for (index, level) in own.enumerate() {
        if index == 0 {
            menu.section("Your levels", LEVEL_CARD_WIDTH);
        }
        add_level(&mut menu, &level.name, &level, level.record(&records), &pictures);
    }
}

fn controls(place: Place, shape: Shape, screen: Screen) -> impl Iterator<Item = &'static Control> {
    let applies = move |control: &&Control| {
        screen == Screen::Playing
            || control.action.is_for_the_editor_too()
            || control.action == Action::Quit
    };
    CONTROLS
        .iter()
        .filter(move |control| control.exists() && control.place(shape) == place)
        .filter(applies)
}

fn corner(node: Node) -> Node {
    Node { position_type: PositionType::Absolute, top: px(0), margin: UiRect::all(px(7)), ..node }
}

fn add_level<'a>(
    menu: &'a mut Dialog,
    label: &str,
    level: &Listing,
    record: Option<Record>,
    pictures: &Pictures,
) -> EntityCommands<'a> {
    let note = match (&record, level.par) {
        (Some(record), par) => record.note(par),
        (None, Some(par)) => format!("par {par}"),
        (None, None) => " ".into(),
    };
    let mut card =
        menu.card(Thumbnail(level.path.clone()), label, &note, Action::Open(level.path.clone()));
    if record.is_some_and(|record| record.has_star(level.par)) {
        let place = Node { right: px(0), ..corner(default()) };
        card.with_child((
            place,
            Pickable::IGNORE,
            children![icon(&pictures.star, 44.0, Color::WHITE)],
        ));
    }
    card
}

fn show_files(
    action: On<Action>,
    storage: Res<Storage>,
    screen: Res<State<Screen>>,
    shape: Res<Shape>,
    mut commands: Commands,
) {
    if *action != Action::ShowFiles {
        return;
    }
    let mut dialog = Dialog::question(&mut commands, "Save or open");
    for control in controls(Place::Files, *shape, **screen) {
        if control.action != Action::Load || has_save(&storage) {
            dialog.choice(control.label, &control.key_names(1), control.action.clone());
        }
    }
    dialog.cancel("Cancel");
}
