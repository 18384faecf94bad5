//! The Hint button: the next order of a win by par, first as an idea and then in full.

use bevy::ecs::change_detection::Tick;
use bevy::{ecs::system::SystemParam, prelude::*, window::RequestRedraw};
use marchland::{
    Command, Tile,
    plugins::{Board, BoardSystems, Selected, SelectedGroup, Stamps},
};

use super::purpose::purpose;
use crate::{
    app::{
        board::{CameraRig, point_out},
        input::Action,
        job::Job,
        scenario::{OpenScenario, ScenarioOpened},
        ui::{Dialog, Notices},
    },
    news::order_in_words,
    questions::GameExt,
    solver::{Incremental, Script, Solution, Solver},
};

#[derive(Resource, Default)]
pub(crate) struct Hint {
    /// The board that the hint is for. Any change to the board drops the hint.
    about: Option<Tick>,
    job: Option<Job<Solution>>,
    pub text: Option<String>,
    target: Option<Tile>,
    /// The order that has been found for this board.
    order: Option<Command>,
    /// The last win that was found, so that one hint follows on from another.
    script: Script,
}

/// Tells the idea of the order that has been found, or the order itself if the idea has been told.
#[derive(Event, Clone)]
struct Reveal;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hint>()
        .add_observer(ask)
        .add_observer(reveal)
        .add_observer(|_: On<ScenarioOpened>, mut hint: ResMut<Hint>| *hint = default())
        .add_systems(
            Update,
            (answer.in_set(BoardSystems::React), mark_target.in_set(BoardSystems::Draw)),
        );
}

fn ask(
    action: On<Action>,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut hint: ResMut<Hint>,
    mut commands: Commands,
) {
    if *action != Action::Hint || board.is_over() {
        return;
    }
    if hint.order.is_some() && hint.text.is_some() {
        return commands.trigger(Reveal);
    }
    let Some(team) = board.viewer().or(board.whole().players_team()) else { return };
    let solver = Solver::for_hint(board.whole(), team, scenario.start.par(), hint.script.clone());
    hint.order = None;
    hint.text = solver.is_some().then(|| "Looking for a way…".into());
    (hint.job, hint.about) =
        (solver.map(|mut solver| Job::in_steps(move || solver.step())), Some(board.last_changed()));
}

fn answer(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut hint: ResMut<Hint>,
    mut commands: Commands,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if hint.about.is_some_and(|about| about != board.last_changed()) {
        *hint = Hint { script: std::mem::take(&mut hint.script), ..default() };
    }
    if hint.job.is_some() {
        redraw.write(RequestRedraw);
    }
    let Some(solution) = Job::poll(&mut hint.job) else { return };
    // On a phone, a notice would cover the hint.
    notices.clear();
    let par = scenario.start.par();
    let Some(win) = solution.win.filter(|win| par.is_none_or(|par| win.turns <= par)) else {
        let aim = if par.is_some() { "par" } else { "win" };
        let way_out = if board.whole().can_undo() {
            "Undo, or restart."
        } else {
            "You can restart from the menu."
        };
        hint.text = Some(format!("Hint: no way to {aim} is found from here. {way_out}"));
        return;
    };
    hint.order = win.script.orders_for(&board).into_iter().next();
    hint.script = win.script;
    hint.text = None;
    if hint.order.is_none() {
        hint.text = Some("Hint: Press Next Turn.".into());
    } else if scenario.playthrough.is_hinted || par.is_none() {
        commands.trigger(Reveal);
    } else {
        Dialog::question(&mut commands, "Take a hint?")
            .say("A win after a hint earns no ★. You can play the level again for that.")
            .choice("Show the hint", "", Reveal)
            .cancel("Not now");
    }
}

fn reveal(
    _: On<Reveal>,
    board: Res<Board>,
    mut scenario: ResMut<OpenScenario>,
    mut hint: ResMut<Hint>,
    mut focus: Focus,
) {
    let Some(order) = hint.order.clone() else { return };
    scenario.bypass_change_detection().playthrough.is_hinted = true;
    let purpose = purpose(&board, &order);
    hint.target = purpose.place;
    if hint.text.is_some() {
        hint.text = Some(format!("Hint: {}", order_in_words(&board, &order)));
        focus.on(&board, &order);
    } else {
        hint.text = Some(format!("Hint: {} Ask again for the order.", purpose.idea));
        focus.look_at(&board, purpose.place);
    }
}

/// The selection and the camera, which the hint and the replay point at an order.
#[derive(SystemParam)]
pub(super) struct Focus<'w> {
    selected: ResMut<'w, Selected>,
    group: ResMut<'w, SelectedGroup>,
    rig: ResMut<'w, CameraRig>,
}

impl Focus<'_> {
    /// Selects the units of one of the solver's orders, and brings its target into view.
    pub fn on(&mut self, board: &Board, order: &Command) {
        let mut pieces = Vec::new();
        match order {
            Command::Cross(crossing) => {
                pieces.extend(crossing.passengers.iter().filter_map(|&id| board.entity(id)))
            }
            _ => {
                _ = order
                    .clone()
                    .map_units(|id| board.entity(id).inspect(|&piece| pieces.push(piece)))
            }
        }
        self.group.set(pieces, &mut self.selected);
        self.look_at(board, purpose(board, order).place);
    }

    fn look_at(&mut self, board: &Board, place: Option<Tile>) {
        if let Some(tile) = place {
            self.rig.bring_into_view(board, board.tile_to_world(tile));
        }
    }
}

fn mark_target(board: Res<Board>, hint: Res<Hint>, mut stamps: ResMut<Stamps>) {
    if let Some(tile) = hint.target {
        point_out(&mut stamps, board.tile_to_world(tile));
    }
}
