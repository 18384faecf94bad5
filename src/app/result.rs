//! The end screen.

use bevy::prelude::*;

use super::{
    Action, Mode, Session, Storage, campaign,
    hud::scores,
    pieces::PieceArt,
    ui::{Dialog, Does, Page, Widget, count, describe},
};
use crate::plugins::{Board, Slide, screen::Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_result.in_set(Stage::Think).run_if(resource_equals(Mode::Playing)),
    );
}

fn show_result(
    (board, session, storage, art): (Res<Board>, Res<Session>, Res<Storage>, Res<PieceArt>),
    slides: Query<&Slide>,
    mut actions: MessageReader<Action>,
    mut dialog: ResMut<Dialog>,
    mut shown: Local<bool>,
) {
    let asked = actions.read().filter(|&action| *action == Action::NextTurn).count() > 0;
    *shown &= board.is_over() && !asked && !session.is_changed();
    if *shown || !board.is_over() || dialog.is_open() || slides.iter().any(Slide::is_moving) {
        return;
    }
    *shown = true;

    let turns = board.turns_played();
    let winner = board.teams().find(|team| Some(team.1) == board.winner());
    let won = winner.is_some_and(|(.., computer)| !computer);
    let title = match winner {
        Some((_, team, _)) if won && board.teams().filter(|team| !team.2).count() > 1 => {
            format!("{team} wins")
        }
        Some(_) if won => "You won".into(),
        Some(_) => "You lost".into(),
        None => "A draw".into(),
    };
    let against_par = match session.start.par() {
        Some(par) if won && turns < par => format!(": {} under par. ★", par - turns),
        Some(par) if won && turns == par => ": on par. ★".into(),
        Some(par) => format!(", against a par of {par}."),
        None => ".".into(),
    };
    let mut page = Page::new(title)
        .show(Widget::row(scores(&board, &art)).gap(16.0))
        .say(format!("{}{against_par}", count(turns, "turn")));
    match won.then(|| campaign::record_win(&storage, session.start.name(), turns)) {
        Some(Ok(Some(best))) if turns < best => {
            page = page.say(format!("That beats your best of {best}."))
        }
        Some(Err(error)) => {
            page = page.say(format!("The result was not recorded. {}", describe(&error)))
        }
        _ => {}
    }

    let mut later = campaign::scenarios(&storage)
        .into_iter()
        .skip_while(|entry| entry.name != session.start.name());
    let next = match later.nth(1) {
        Some(entry) => ("Next", entry.name, Action::Open(entry.path)),
        None => ("Next", "a random world".into(), Action::ChooseWorld),
    };
    let retry = ("Retry", String::new(), Action::Restart);
    for (label, note, action) in if won { [next, retry] } else { [retry, next] } {
        page = page.noted(label, note, Does::send(action));
    }
    dialog.open(page.noted("Look at the board", "Esc", Does::nothing()));
}
