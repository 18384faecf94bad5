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
    /// The flags on which a line of the player's ends a turn, in vain.
    pub setbacks: Vec<Setback>,
    /// The team of the computer's that would win, and in how many turns that is certain.
    pub loss: Option<(String, u64)>,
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

/// A unit whose line gets to a flag in so many `turns`, and who does not take it then.
pub(crate) struct Setback {
    pub flag: Tile,
    pub unit: UnitId,
    pub turns: u64,
}

impl Outlook {
    pub fn taking(&self, flag: Tile) -> Option<&Taking> {
        self.flags.iter().find(|taking| taking.flag == flag)
    }
}

pub(crate) fn outlook(game: &Game, par: Option<u64>) -> Outlook {
    let Some(mut race) = game.players_team().and_then(|it| Race::new(game, it, Budget::QUICK))
    else {
        return Outlook::default();
    };
    let misses_par = par.is_some_and(|par| soonest_win(&mut race, par).is_none_or(|it| it > par));
    let mut ahead = race.game.clone();
    let mut flags = Vec::new();
    let mut loss = None;
    let mut turns_played = 0;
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
        turns_played = turns;
        loss = loss.or_else(|| winning_rival(&ahead).map(|team| (team.to_owned(), turns)));
        if events.len() == 1 && ahead.units().all(|(id, _)| ahead.destination(id).is_none()) {
            break;
        }
    }
    let mut outlook = Outlook { flags, setbacks: Vec::new(), loss, misses_par };
    let is_vain = |line: &Setback| match outlook.taking(line.flag) {
        Some(taking) => taking.turns > line.turns || !game.are_allied(taking.unit, line.unit),
        None => line.turns <= turns_played || ahead.is_over() && outlook.loss.is_some(),
    };
    outlook.setbacks =
        race.units.iter().flat_map(|&unit| flags_on_line(game, unit)).filter(is_vain).collect();
    outlook
}

/// The free flags on which a unit's line ends a turn, waypoints too.
fn flags_on_line(game: &Game, unit: UnitId) -> Vec<Setback> {
    let Some(route) = game.route(unit) else { return Vec::new() };
    let ends =
        route.turn_ends().filter_map(|end| Some(Setback { flag: end.at, unit, turns: end.turn? }));
    ends.filter(|end| game.has_flag(end.flag) && game.free_flags().any(|flag| flag == end.flag))
        .collect()
}

fn winning_rival(game: &Game) -> Option<&str> {
    let has_most = |team| {
        2 * game.flags().iter().filter(|flag| flag.team() == Some(team)).count()
            > game.flags().len()
    };
    game.teams().find(|&team| {
        game.is_computer_team(team) && (game.winner() == Some(team) || has_most(team))
    })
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
