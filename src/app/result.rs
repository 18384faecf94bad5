//! The end screen.

use bevy::prelude::*;

use super::{
    actions::Action,
    campaign,
    hud::scores,
    scenario::OpenScenario,
    states::{Overlay, Screen},
    storage::Storage,
    ui::{Dialog, count, describe, row},
    units::UnitArt,
};
use crate::plugins::{Board, Slide, screen::Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Result), spawn_result)
        .add_systems(Update, await_the_end.in_set(Stage::Think).run_if(in_state(Screen::Playing)));
}

/// Shows the result once, when the last units have slid into place.
fn await_the_end(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    slides: Query<&Slide>,
    overlay: Res<State<Overlay>>,
    mut next: ResMut<NextState<Overlay>>,
    mut shown: Local<bool>,
) {
    *shown = board.is_over() && !scenario.is_changed() && (*shown || *overlay == Overlay::Result);
    if board.is_over()
        && !*shown
        && *overlay == Overlay::None
        && !slides.iter().any(Slide::is_moving)
    {
        next.set(Overlay::Result);
    }
}

fn spawn_result(
    mut commands: Commands,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    storage: Res<Storage>,
    art: Res<UnitArt>,
) {
    let (board, turns) = (board.whole(), board.turns_played());
    let winner = board.manned_teams().find(|team| Some(&*team.name) == board.winner());
    let won = winner.is_some_and(|team| !team.computer);
    let title = match winner {
        Some(team) if won && board.manned_teams().filter(|team| !team.computer).count() > 1 => {
            format!("{} wins", team.name)
        }
        Some(_) if won => "You won".into(),
        Some(_) => "You lost".into(),
        None => "A draw".into(),
    };
    let against_par = match scenario.start.par() {
        Some(par) if won && turns < par => format!(": {} under par. ★", par - turns),
        Some(par) if won && turns == par => ": on par. ★".into(),
        Some(par) => format!(", against a par of {par}."),
        None => ".".into(),
    };
    let mut dialog = Dialog::new(&mut commands, Overlay::Result, &title).without_focus();
    dialog
        .show((row(16.0), scores(board, &art, &default())))
        .say(format!("{}{against_par}", count(turns, "turn")));
    if won && (scenario.has_unsaved_edits || campaign::is_altered(&storage, &scenario.start)) {
        dialog.say("The map has been edited, so the result is not recorded.");
    } else if won {
        match campaign::record_win(&storage, scenario.start.name(), turns) {
            Ok(Some(best)) if turns < best => {
                _ = dialog.say(format!("That beats your best of {best}."))
            }
            Ok(_) => {}
            Err(error) => {
                _ = dialog.say(format!("The result was not recorded. {}", describe(&error)))
            }
        }
    }

    let mut later = campaign::scenarios(&storage)
        .into_iter()
        .skip_while(|entry| entry.name != scenario.start.name());
    let next = match later.nth(1) {
        Some(entry) => ("Next: ", entry.name, Action::Open(entry.path)),
        None => ("Next: ", "a random world".into(), Action::ChooseWorld),
    };
    let retry = ("Retry", String::new(), Action::Restart);
    for (label, note, action) in if won { [next, retry] } else { [retry, next] } {
        dialog.choice(&format!("{label}{note}"), "", action);
    }
    dialog.cancel("Look at the board");
}
