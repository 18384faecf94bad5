//! Turns each finished change to the board into an edit of the scenario, which can be undone.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{Paused, editing, saving, tools::Kit};
use crate::{
    Game, Scenario,
    app::{
        Action, Session,
        ui::{Notices, sentence},
    },
    plugins::{Board, screen::Stage},
};

/// Each edit keeps a map, so the oldest are forgotten once they hold this many tiles in all.
const MOST_TILES: usize = 24 << 20;
const FEWEST_EDITS: usize = 12;

#[derive(Resource)]
pub(super) struct History {
    /// The scenario as of the last finished edit.
    pub current: Scenario,
    past: VecDeque<Scenario>,
    future: Vec<Scenario>,
}

impl History {
    /// Edits made before a spell of play can still be undone after it.
    pub fn begin(world: &mut World, current: Scenario) {
        let start = &world.resource::<Session>().start;
        let same =
            world.get_resource::<Self>().is_some_and(|old| !differ(&old.current.game, &start.game));
        let old = world.remove_resource::<Self>().filter(|_| same);
        let (past, future) = old.map(|old| (old.past, old.future)).unwrap_or_default();
        world.insert_resource(Self { current, past, future });
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

pub(super) fn plugin(app: &mut App) {
    let between_strokes = |kit: Res<Kit>| kit.stroke.is_none();
    let touched = |board: Res<Board>, kit: Res<Kit>| board.is_changed() || kit.is_changed();
    app.add_systems(
        Update,
        (commit.run_if(touched).run_if(between_strokes), undo_or_redo)
            .chain()
            .in_set(Stage::React)
            .run_if(editing),
    );
}

/// Whether two games would be written differently.
fn differ(a: &Game, b: &Game) -> bool {
    let units = |game: &Game| {
        let units = game
            .units()
            .map(|(id, unit)| (unit.clone(), game.destination(id), game.is_computer(id)));
        units.collect::<Vec<_>>()
    };
    a.rules() != b.rules()
        || a.flags() != b.flags()
        || units(a) != units(b)
        || !a.map().is_laid_out_like(b.map())
}

pub(super) fn commit(world: &mut World) {
    let game = Game::clone(world.resource::<Board>());
    if differ(&game, &world.resource::<History>().current.game) {
        record(world, |_| {});
    } else {
        // The terrain may have been reloaded, which is no edit.
        world.resource_mut::<History>().current.game = game;
    }
}

/// Makes the board as it is, with a `change` to the name or par, one edit.
pub(super) fn record(world: &mut World, change: impl FnOnce(&mut Scenario)) {
    let game = Game::clone(world.resource::<Board>());
    let most = (MOST_TILES / game.map().grid().area()).max(FEWEST_EDITS);
    let History { current, past, future } = &mut *world.resource_mut::<History>();
    past.push_back(stored(current));
    past.drain(..past.len().saturating_sub(most));
    future.clear();
    current.game = game;
    change(current);
    mark_unsaved(world);
}

fn stored(scenario: &Scenario) -> Scenario {
    Scenario { game: scenario.game.without_tables(), ..scenario.clone() }
}

fn mark_unsaved(world: &mut World) {
    let current = world.resource::<History>().current.clone();
    let mut session = world.resource_mut::<Session>();
    (session.start, session.unsaved) = (current, Some(saving::save()));
    world.insert_resource(Paused(None));
}

fn undo_or_redo(mut commands: Commands, mut actions: MessageReader<Action>) {
    for backward in actions
        .read()
        .filter(|action| matches!(action, Action::Undo | Action::Redo))
        .map(|action| *action == Action::Undo)
    {
        commands.queue(move |world: &mut World| travel(world, backward));
    }
}

fn travel(world: &mut World, backward: bool) {
    let terrain = world.resource::<Board>().map().terrain().clone();
    let History { current, past, future } = &mut *world.resource_mut::<History>();
    let Some(mut other) = if backward { past.back() } else { future.last() }.map(stored) else {
        return;
    };
    if *other.game.map().terrain() != terrain
        && let Err(refusal) =
            other.game.map().with_terrain(terrain).and_then(|map| other.game.set_map(map))
    {
        return world
            .resource_mut::<Notices>()
            .warn(format!("The terrain has changed since. {}", sentence(&refusal)));
    }
    let (game, left) = (other.game.clone(), stored(&std::mem::replace(current, other)));
    if backward {
        past.pop_back();
        future.push(left);
    } else {
        future.pop();
        past.push_back(left);
    }
    world.resource_mut::<Board>().edit(|board| *board = game);
    mark_unsaved(world);
}
