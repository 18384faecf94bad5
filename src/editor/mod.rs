//! The map editor. It edits the board itself, so paths stay live, and the game knows nothing of it.

mod history;
mod new_map;
mod panels;
mod saving;
mod settings;
#[cfg(test)]
mod tests;
mod tools;

use bevy::prelude::*;

use crate::{
    Game,
    app::{
        self, KeyPress, Mode, Session, Started, Tools,
        ui::{Does, Operate},
    },
    plugins::{Board, OrderButtons, screen::Stage},
};
use history::History;
use tools::{Kit, Tool};

const CONTROLS: &[(&str, &str)] = &[
    ("E", "Play, and edit again"),
    ("B, F, I", "Brush, fill, eyedropper"),
    ("[  ]", "Smaller and larger brush"),
    ("R", "Rivers and walls: drag along the sides"),
    ("U, G", "Place or drag units, and flags"),
    ("X, Delete", "The remover; remove the selected unit"),
    ("Right-click", "Give the selected unit a destination"),
    ("Backspace", "Clear its destination"),
    ("Z, Y", "Undo, redo"),
    ("M", "Heat map of turns"),
    ("Right-drag, WASD", "Move the view"),
    ("Wheel, + −, Home", "Zoom, fit the map"),
    ("N", "New map"),
    ("Ctrl+S", "Save; with Shift, save a copy"),
];

/// The game that was being played, to go back to if nothing is edited.
#[derive(Resource, Default)]
struct Paused(Option<Game>);

pub(crate) fn plugin(app: &mut App) {
    let tool = app::Tool { name: "Map editor", key: "E", toggle: toggle(), controls: CONTROLS };
    app.world_mut().resource_mut::<Tools>().0.push(tool);
    app.init_resource::<Paused>()
        .add_plugins((history::plugin, tools::plugin, panels::plugin))
        .add_systems(Update, press_keys.in_set(Stage::Act).after(Operate))
        .add_systems(
            Update,
            begin.before(Stage::Act).run_if(on_message::<Started>).run_if(editing),
        );
}

fn editing(mode: Res<Mode>) -> bool {
    *mode == Mode::Tool
}

fn toggle() -> Does {
    Does::new("edit or play", |world| {
        if *world.resource::<Mode>() == Mode::Playing {
            world.insert_resource(Mode::Tool);
            world.insert_resource(OrderButtons(&[MouseButton::Right]));
            return begin(world);
        }
        history::commit(world);
        world.insert_resource(Mode::Playing);
        world.insert_resource(OrderButtons::default());
        let edited = Game::clone(world.resource::<Board>());
        let game = world.resource_mut::<Paused>().0.take().unwrap_or(edited);
        world.resource_mut::<Board>().edit(|board| *board = game);
        world.resource_mut::<Board>().edit(Game::keep_history);
    })
}

/// What is edited is the scenario's start. Before the first turn, the orders given come along.
fn begin(world: &mut World) {
    let played = Game::clone(world.resource::<Board>());
    let mut scenario = world.resource::<Session>().start.clone();
    if played.turns_played() == 0 {
        scenario.game = played.clone();
    }
    world.resource_mut::<Board>().edit(|game| {
        *game = scenario.game.clone();
        game.drop_history();
    });
    world.insert_resource(Paused(Some(played)));
    History::begin(world, scenario);
}

fn press_keys(
    mut commands: Commands,
    mode: Res<Mode>,
    mut keys: MessageReader<KeyPress>,
    mut kit: ResMut<Kit>,
) {
    for key in keys.read().filter(|key| !key.repeat) {
        let does = match (key.name.as_str(), key.control) {
            ("e", false) => toggle(),
            _ if *mode != Mode::Tool => continue,
            ("s", true) if key.shift => saving::save_copy(),
            ("s", true) => saving::save(),
            (_, true) => continue,
            ("n", _) => new_map::ask(),
            ("Delete", _) => settings::remove_selected(),
            (name @ ("[" | "]"), _) => {
                kit.brush = kit
                    .brush
                    .saturating_add_signed(if name == "[" { -1 } else { 1 })
                    .min(tools::BRUSH_RADII.len() - 1);
                continue;
            }
            (name, _) => {
                let keyed = [
                    ("b", Tool::Brush),
                    ("f", Tool::Fill),
                    ("i", Tool::Pick),
                    ("r", Tool::Edge),
                    ("u", Tool::Unit),
                    ("g", Tool::Flag),
                    ("x", Tool::Remove),
                ];
                kit.tool = keyed
                    .into_iter()
                    .find(|(key, _)| *key == name)
                    .map_or(kit.tool, |(_, tool)| tool);
                continue;
            }
        };
        commands.queue(move |world: &mut World| does.run(world));
    }
}
