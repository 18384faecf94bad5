//! The level's par: typed, or the solver's, or that of a test play.

use bevy::{prelude::*, window::RequestRedraw};

use super::history::EditHistory;
use crate::{
    app::{
        input::Action,
        job::Job,
        scenario::OpenScenario,
        ui::{Dialog, count, theme},
    },
    solver::{Budget, Incremental, Solution, Solver},
};

#[derive(Event, Clone)]
pub(super) struct AskPar;

#[derive(Event, Clone)]
struct TypedPar(String);

/// The text that tells what the solver has found.
#[derive(Component)]
struct Verdict(Option<Job<Solution>>);

pub(super) fn plugin(app: &mut App) {
    let begin = |_: On<AskPar>, scenario: Res<OpenScenario>, mut commands: Commands| {
        let par = scenario.start.par().map_or(String::new(), |par| par.to_string());
        ask(&mut commands, &scenario, &par, None);
    };
    app.add_observer(begin)
        .add_observer(set_typed)
        .add_observer(use_as_par)
        .add_systems(Update, await_verdict);
}

fn ask(commands: &mut Commands, scenario: &OpenScenario, par: &str, refusal: Option<&str>) {
    let job = Solver::new(&scenario.start.game, Budget::THOROUGH)
        .map(|mut solver| Job::in_steps(move || solver.step()));
    let text = if job.is_some() {
        "The solver is looking for a win…"
    } else {
        "There is nothing to win without a flag and a unit of the player's."
    };
    let mut dialog = Dialog::question(commands, "Par");
    dialog.show((Verdict(job), theme::PLAIN.sized(14.0).text(text)));
    dialog.field("Turns", par, refusal).answer("Done", TypedPar).cancel("Cancel");
}

fn await_verdict(
    verdict: Single<(&mut Verdict, &mut Text)>,
    mut field: Single<&mut bevy::text::EditableText>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (mut verdict, mut text) = verdict.into_inner();
    if verdict.0.is_some() {
        redraw.write(RequestRedraw);
    }
    let Some(solution) = Job::poll(&mut verdict.0) else { return };
    text.0 = in_words(&solution);
    if let Some(turns) = solution.turns()
        && field.value().to_string().is_empty()
    {
        field.queue_edit(bevy::text::TextEdit::Insert(turns.to_string().into()));
        field.queue_edit(bevy::text::TextEdit::SelectAll);
    }
}

fn in_words(solution: &Solution) -> String {
    match (solution.turns(), solution.is_proved) {
        (Some(turns), true) => {
            format!("The solver wins in {}, and no win is quicker.", count(turns, "turn"))
        }
        (Some(turns), false) => {
            format!("The solver wins in {}. A quicker win may exist.", count(turns, "turn"))
        }
        (None, true) => "This level cannot be won.".into(),
        (None, false) => "The solver finds no way to win.".into(),
    }
}

fn set_typed(
    typed: On<TypedPar>,
    mut scenario: ResMut<OpenScenario>,
    mut history: ResMut<EditHistory>,
    mut commands: Commands,
) {
    match typed.0.parse() {
        Err(_) if !typed.0.is_empty() => {
            ask(
                &mut commands,
                &scenario,
                &typed.0,
                Some("Par is a whole number of turns, or nothing."),
            );
        }
        par => history.record(&mut scenario, |start| start.par = par.ok()),
    }
}

fn use_as_par(
    action: On<Action>,
    mut scenario: ResMut<OpenScenario>,
    mut history: ResMut<EditHistory>,
    mut commands: Commands,
) {
    if let Action::UseAsPar(turns) = *action {
        history.record(&mut scenario, |start| start.par = Some(turns));
        commands.trigger(Action::EditOrPlay);
    }
}
