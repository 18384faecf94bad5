//! The Hint button: one order of a win by par, from the position as it stands.

use bevy::{ecs::system::SystemParam, prelude::*, window::RequestRedraw};

use crate::{
    Command, Tile,
    app::{
        board::{CameraRig, point_out},
        input::Action,
        scenario::{OpenScenario, ScenarioOpened},
        ui::Notices,
    },
    plugins::{
        Board, Job, Revision, Selected, SelectedGroup,
        screen::{Stage, Stamps},
    },
    solver::{Incremental, Script, Solution, Solver},
    turns::order_in_words,
};

#[derive(Resource, Default)]
pub(crate) struct Hint {
    /// The board that the hint is for. Any change to the board drops the hint.
    about: Option<Revision>,
    job: Option<Job<Solution>>,
    pub text: Option<String>,
    target: Option<Tile>,
    /// The last win that was found, so that one hint follows on from another.
    script: Script,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Hint>()
        .add_observer(ask)
        .add_observer(|_: On<ScenarioOpened>, mut hint: ResMut<Hint>| *hint = default())
        .add_systems(Update, (answer.in_set(Stage::React), mark_target.in_set(Stage::Draw)));
}

fn ask(action: On<Action>, board: Res<Board>, scenario: Res<OpenScenario>, mut hint: ResMut<Hint>) {
    if *action != Action::Hint || board.is_over() {
        return;
    }
    let Some(team) = board.viewer().or(board.whole().players_team()) else { return };
    let solver = Solver::for_hint(board.whole(), team, scenario.start.par(), hint.script.clone());
    hint.text = solver.is_some().then(|| "Looking for a way…".into());
    (hint.job, hint.about) =
        (solver.map(|mut solver| Job::in_steps(move || solver.step())), Some(board.revision()));
}

fn answer(
    board: Res<Board>,
    mut scenario: ResMut<OpenScenario>,
    mut hint: ResMut<Hint>,
    mut focus: Focus,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if hint.about.is_some_and(|about| about != board.revision()) {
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
    let order = win.script.orders_for(&board).into_iter().next().unwrap_or(Command::NextTurn);
    hint.text = Some(format!("Hint: {}", order_in_words(&board, &order)));
    hint.script = win.script;
    scenario.bypass_change_detection().playthrough.is_hinted = true;
    hint.target = focus.on(&board, &order);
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
    pub fn on(&mut self, board: &Board, order: &Command) -> Option<Tile> {
        let mut pieces = Vec::new();
        order.clone().map_units(|id| board.entity(id).inspect(|&piece| pieces.push(piece)));
        self.group.set(pieces, &mut self.selected);
        let (Command::Go(_, target) | Command::GoTogether(_, target)) = *order else { return None };
        self.rig.bring_into_view(board, board.tile_to_world(target));
        Some(target)
    }
}

fn mark_target(board: Res<Board>, hint: Res<Hint>, mut stamps: ResMut<Stamps>) {
    if let Some(tile) = hint.target {
        point_out(&mut stamps, board.tile_to_world(tile));
    }
}
