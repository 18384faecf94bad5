//! How one team stands toward another: alliances, and peace that may be one-sided.

use marchland::{Command, Event, Game, MeetingRule, Refusal, UnitId};

use crate::questions::GameExt;

/// More teams than this do not fit the panel.
const MOST_LISTED: usize = 12;

/// What a team allows another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    War,
    Peace,
    Alliance,
}

fn peace(host: &str, guest: &str) -> MeetingRule {
    MeetingRule::default().mover(guest).meets(host).pass(true).zone(false)
}

fn any_unit_of(game: &Game, team: &str) -> Option<UnitId> {
    game.units().map(|(id, _)| id).find(|&id| game.is_of(id, team))
}

fn are_allied(game: &Game, a: &str, b: &str) -> bool {
    any_unit_of(game, a).zip(any_unit_of(game, b)).is_some_and(|(a, b)| game.are_allied(a, b))
}

/// Each other team, and what the `host` allows it.
pub(super) fn of_team<'a>(
    game: &'a Game,
    host: &'a str,
) -> impl Iterator<Item = (&'a str, Relation)> {
    let guests = game.teams().filter(move |&team| team != host).take(MOST_LISTED);
    guests.map(move |guest| (guest, relation(game, host, guest)))
}

fn relation(game: &Game, host: &str, guest: &str) -> Relation {
    if are_allied(game, host, guest) {
        Relation::Alliance
    } else if game.meetings().contains(&peace(host, guest)) {
        Relation::Peace
    } else {
        Relation::War
    }
}

/// Goes from war to peace, from there to an alliance, and back to war.
pub(super) fn step(game: &mut Game, host: &str, guest: &str) -> Result<Vec<Event>, Refusal> {
    let mut meetings = game.meetings().to_vec();
    match relation(game, host, guest) {
        Relation::War => {
            meetings.insert(0, peace(host, guest));
            game.apply(Command::SetMeetings(meetings))
        }
        Relation::Peace => {
            let before = game.clone();
            let allies = before.teams().filter(|team| are_allied(&before, host, team));
            game.set_alliance(&allies.chain([guest]).collect::<Vec<_>>())?;
            meetings.retain(|rule| *rule != peace(host, guest));
            game.apply(Command::SetMeetings(meetings))
        }
        Relation::Alliance => game.set_alliance(&[guest]),
    }
}

/// For each unit, whether it is allied with the first unit of each team that the panel can list.
pub(super) fn alliances(game: &Game) -> Vec<bool> {
    let leaders: Vec<_> =
        game.teams().take(MOST_LISTED + 1).filter_map(|team| any_unit_of(game, team)).collect();
    let allies = |id| leaders.iter().map(move |&leader| game.are_allied(id, leader));
    game.units().flat_map(|(id, _)| allies(id)).collect()
}
