//! On a phone a level opens with its name and goal beside the whole map, which then zooms in.

use bevy::prelude::*;
use marchland::plugins::{Board, BoardSystems};

use crate::app::{
    hud::goal,
    scenario::{OpenScenario, ScenarioOpened},
    states::{Overlay, Screen},
    ui::{Dialog, Shape, theme},
};

/// The level has yet to be introduced. A browser may report its size only some frames after the start.
#[derive(Resource)]
struct Unbriefed;

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_exists::<Unbriefed>
        .and_then(in_state(Overlay::None))
        .and_then(in_state(Screen::Playing));
    app.add_systems(OnEnter(Overlay::Briefing), spawn_briefing)
        .add_systems(Update, await_small_screen.in_set(BoardSystems::Think).run_if(is_due))
        .add_observer(|opened: On<ScenarioOpened>, mut commands: Commands| {
            if !opened.keep_view {
                commands.insert_resource(Unbriefed);
            }
        });
}

fn await_small_screen(
    board: Res<Board>,
    shape: Res<Shape>,
    next: Res<NextState<Overlay>>,
    mut commands: Commands,
) {
    if board.turns_played() > 0 || board.whole().can_undo() {
        commands.remove_resource::<Unbriefed>();
    } else if *shape != Shape::Wide && matches!(*next, NextState::Unchanged) {
        commands.remove_resource::<Unbriefed>();
        commands.set_state(Overlay::Briefing);
    }
}

fn spawn_briefing(scenario: Res<OpenScenario>, mut commands: Commands) {
    let mut dialog = Dialog::new(&mut commands, Overlay::Briefing, scenario.start.name());
    dialog.dock(true, Color::NONE);
    dialog.show(theme::STRONG.sized(14.0).text(goal(&scenario.start)));
    if !scenario.start.briefing().is_empty() {
        dialog.say(scenario.start.briefing());
    }
    dialog.cancel("Play");
}
