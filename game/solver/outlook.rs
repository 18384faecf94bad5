//! How the race goes if the player gives no more orders.

use marchland::{Command, Event, Game, Tile, UnitId};

use super::{
    bound,
    race::{Budget, Race},
};
use crate::questions::GameExt;

const MOST_TURNS: u64 = 40;

#[derive(Default)]
pub(crate) struct Outlook {
    /// Each free flag that would fall.
    pub flags: Vec<Taking>,
    /// The team of the computer's that would win.
    pub winning_rival: Option<String>,
    /// Whether there is certainly no win by par that lets each order run to its end.
    pub misses_par: bool,
}

pub(crate) struct Taking {
    pub flag: Tile,
    pub unit: UnitId,
    pub team: String,
    /// From now.
    pub turns: u64,
}

pub(crate) fn outlook(game: &Game, par: Option<u64>) -> Outlook {
    let Some(mut race) = game.players_team().and_then(|it| Race::new(game, it, Budget::QUICK))
    else {
        return Outlook::default();
    };
    let misses_par = par.is_some_and(|par| soonest_win(&mut race, par).is_none_or(|it| it > par));
    let mut ahead = race.game.clone();
    let mut flags = Vec::new();
    for turns in 1..=MOST_TURNS {
        if !race.afford_a_turn() {
            break;
        }
        let Ok(events) = ahead.apply(Command::NextTurn) else { break };
        for event in &events {
            if let Event::FlagTaken { unit, at, .. } = *event {
                flags.extend(ahead.unit(unit).map(|it| Taking {
                    flag: at,
                    unit,
                    team: it.team().into(),
                    turns,
                }));
            }
        }
        if events.len() == 1 && ahead.units().all(|(id, _)| ahead.destination(id).is_none()) {
            break;
        }
    }
    let has_most = |team: &str| {
        2 * ahead.flags().iter().filter(|flag| flag.team() == Some(team)).count()
            > ahead.flags().len()
    };
    let wins = |team: &str| ahead.winner() == Some(team) || has_most(team);
    let winning_rival = ahead.teams().find(|team| ahead.is_computer_team(team) && wins(team));
    Outlook { flags, winning_rival: winning_rival.map(String::from), misses_par }
}

/// Plays on for as long as the player has nothing to decide, and bounds the rest.
fn soonest_win(race: &mut Race, par: u64) -> Option<u64> {
    let mut game = race.game.clone();
    while !game.is_over()
        && game.turns_played() < par
        && race.units.iter().all(|&unit| game.destination(unit).is_some())
        && race.afford_a_turn()
    {
        game.apply(Command::NextTurn).ok()?;
    }
    if game.is_over() {
        return (game.winner() == Some(&race.team)).then_some(game.turns_played());
    }
    let mut rest = Race::new(&game, &race.team, race.budget.share(2))?;
    rest.keep_to_orders();
    bound::at_least(&mut rest)
}
