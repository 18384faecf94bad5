//! Turns each finished change to the board into an edit of the scenario, which can be undone.

use std::{collections::VecDeque, path::Path};

use bevy::prelude::*;
use marchland::{
    Game, Scenario,
    plugins::{Board, BoardSystems},
};

use super::{relations::alliances, strokes::Stroke};
use crate::{
    app::{
        files::read_terrain,
        input::Action,
        scenario::{OpenScenario, ScenarioOpened},
        states::Screen,
        ui::{Notices, sentence},
    },
    questions::GridExt,
};

/// Each edit keeps a map, so the oldest are forgotten once they hold this many tiles in all.
const MOST_TILES: usize = 16 << 20;
const FEWEST_EDITS: usize = 12;

/// What the open scenario was before each edit, and after each that was undone.
#[derive(Resource, Default)]
pub(super) struct EditHistory {
    pub past: VecDeque<Earlier>,
    pub future: Vec<Earlier>,
    /// How many other scenarios have been open before this one.
    pub scenarios_left: u64,
}

/// A scenario without what can be worked out again: its search tables, and in fog each team's own map.
pub(super) struct Earlier {
    scenario: Scenario,
    has_fog: bool,
}

impl Earlier {
    fn of(mut scenario: Scenario) -> Self {
        let has_fog = scenario.game.rules().fog;
        set_fog(&mut scenario.game, false);
        scenario.game.drop_tables();
        Self { scenario, has_fog }
    }

    fn restored(&self) -> Scenario {
        let mut scenario = self.scenario.clone();
        set_fog(&mut scenario.game, self.has_fog);
        scenario
    }
}

fn set_fog(game: &mut Game, has_fog: bool) {
    let mut rules = *game.rules();
    if std::mem::replace(&mut rules.fog, has_fog) != has_fog {
        // The game has stood under these rules before.
        game.set_rules(rules).ok();
    }
}

impl EditHistory {
    /// Makes a change to the scenario one edit.
    pub fn record(&mut self, scenario: &mut OpenScenario, change: impl FnOnce(&mut Scenario)) {
        let most = (MOST_TILES / scenario.start.game.map().grid().area()).max(FEWEST_EDITS);
        let mut edited = scenario.start.clone();
        change(&mut edited);
        edited.game.drop_tables();
        self.past.push_back(replace_start(scenario, edited));
        self.past.drain(..self.past.len().saturating_sub(most));
        self.future.clear();
    }

    /// Saving has put the terrain of one file into another.
    pub fn follow_terrain(&mut self, old: &Path, new: &Path) {
        let scenarios = self.past.iter_mut().chain(&mut self.future).map(|it| &mut it.scenario);
        scenarios.filter(|it| it.terrain_file == old).for_each(|it| it.terrain_file = new.into());
    }
}

fn replace_start(scenario: &mut OpenScenario, new: Scenario) -> Earlier {
    scenario.has_unsaved_edits = true;
    scenario.is_edited = true;
    scenario.set_aside = None;
    Earlier::of(std::mem::replace(&mut scenario.start, new))
}

pub(super) fn plugin(app: &mut App) {
    let between_strokes = |stroke: Res<Stroke>| !stroke.is_under_way();
    let commit = commit.run_if(in_state(Screen::Editing)).run_if(between_strokes);
    app.init_resource::<EditHistory>()
        .add_systems(Update, commit.in_set(BoardSystems::React))
        .add_observer(undo_or_redo.run_if(in_state(Screen::Editing)))
        .add_observer(forget);
}

/// A restart keeps the scenario, and so its edits.
fn forget(opened: On<ScenarioOpened>, mut history: ResMut<EditHistory>) {
    if !opened.is_restart {
        *history = EditHistory { scenarios_left: history.scenarios_left + 1, ..default() };
    }
}

pub(super) fn commit(
    mut board: ResMut<Board>,
    mut scenario: ResMut<OpenScenario>,
    mut history: ResMut<EditHistory>,
) {
    if board.is_changed() && differ(board.whole(), &scenario.start.game) {
        // A unit that is dragged about has seen nothing.
        if board.whole().rules().fog {
            board.edit(Game::forget_explored);
        }
        history.record(&mut scenario, |start| start.game = board.whole().clone());
    }
}

fn undo_or_redo(
    action: On<Action>,
    mut scenario: ResMut<OpenScenario>,
    mut board: ResMut<Board>,
    mut history: ResMut<EditHistory>,
    mut notices: ResMut<Notices>,
) {
    let other = match *action {
        Action::Undo => history.past.back(),
        Action::Redo => history.future.last(),
        _ => None,
    };
    let Some(mut other) = other.map(Earlier::restored) else { return };
    // A change within a terrain file is no edit, and is not taken back.
    let terrain = match other.terrain_file == scenario.start.terrain_file {
        true => Some(board.whole().map().terrain().clone()),
        false if scenario.follows_terrain_file() => read_terrain(&other.terrain_file).ok(),
        false => None,
    };
    let game = &mut other.game;
    if let Some(terrain) = terrain.filter(|it| it != game.map().terrain())
        && let Err(refusal) = game.set_terrain(terrain)
    {
        return notices.warn(format!("The terrain has changed since. {}", sentence(&refusal)));
    }
    board.edit(|game| *game = other.game.clone());
    let left = replace_start(&mut scenario, other);
    if *action == Action::Undo {
        history.past.pop_back();
        history.future.push(left);
    } else {
        history.future.pop();
        history.past.push_back(left);
    }
}

/// Whether two games would be written as different scenarios on the same terrain.
fn differ(a: &Game, b: &Game) -> bool {
    let units = |game: &Game| {
        let units = game.units().map(|(id, unit)| {
            (
                unit.clone(),
                game.carrier(id),
                game.destination(id),
                game.is_holding(id),
                game.is_computer(id),
            )
        });
        units.collect::<Vec<_>>()
    };
    a.rules() != b.rules()
        || a.map().keeps_art() != b.map().keeps_art()
        || a.flags() != b.flags()
        || units(a) != units(b)
        || a.meetings() != b.meetings()
        || alliances(a) != alliances(b)
        || !is_laid_out_alike(a, b)
}

/// Whether two maps have the same rows, edges and links, whatever their terrain says.
fn is_laid_out_alike(a: &Game, b: &Game) -> bool {
    if a.map().terrain() == b.map().terrain() {
        return std::ptr::eq(a.map(), b.map()) || a.map() == b.map();
    }
    let mut bare = Game::new(b.map().clone(), *b.rules());
    bare.set_terrain(a.map().terrain().clone()).is_ok() && a.map() == bare.map()
}
