//! What follows from a look round in fog: events, and new plans for the teams that learnt something.

use super::{
    command::Event,
    orders::{Blame, replan},
};
use crate::{
    rules::Tile,
    state::{Duty, Sighting, State, TeamId, UnitId},
};

/// Reports who has come and gone, and plans again the orders that new ground spoils.
pub(super) fn react(state: &mut State, sightings: Vec<(TeamId, Sighting)>) -> Vec<Event> {
    let mut events = Vec::new();
    for (team, sighting) in sightings {
        let by = state.teams[team.0].name.to_string();
        match sighting {
            Sighting::Appears(unit, at) => events.push(Event::Sighted { unit, at, by }),
            Sighting::Vanishes(unit) => events.push(Event::LostFromSight { unit, by }),
            Sighting::Ground(tiles) => events.extend(follow_discovery(state, team, &tiles)),
        }
    }
    events
}

fn follow_discovery(state: &mut State, team: TeamId, tiles: &[Tile]) -> Vec<Event> {
    let mut events = replan(state, team, Blame::Fog, |draft| draft.follow_discovery(tiles));
    events.extend(explore(state, team));
    events
}

/// Gives each of a team's explorers something to look for, or ends its work.
pub(super) fn explore(state: &mut State, team: TeamId) -> Vec<Event> {
    let is_explorer = |&id: &UnitId| state.mover(id).duty == Some(Duty::Explore);
    let explorers: Vec<_> = state.teams[team.0].units.iter().copied().filter(is_explorer).collect();
    let mut events = Vec::new();
    for unit in explorers {
        let mut goes_on = false;
        events.extend(replan(state, team, Blame::Friends, |draft| goes_on = draft.explore(unit)));
        if !goes_on {
            state.update(unit, |mover| mover.duty = None);
            events.push(Event::Explored { unit });
        }
    }
    events
}

/// How often each team has seen something change.
pub(super) fn changes_seen(state: &State) -> Vec<usize> {
    state.team_ids().map(|team| state.knowledge(team).map_or(0, |it| it.changes)).collect()
}

/// Reviews the orders of the teams that have seen something change since `before`.
pub(super) fn review_since(state: &mut State, before: &[usize]) -> Vec<Event> {
    let (now, mut events) = (changes_seen(state), Vec::new());
    for team in state.team_ids().filter(|team| before.get(team.0) != now.get(team.0)) {
        events.extend(replan(state, team, Blame::Rivals, |draft| draft.review_near(None)));
    }
    events
}

/// Lets every unit look round after an edit, and brings the orders up to date with what is seen.
pub(super) fn look_round(state: &mut State) -> Vec<Event> {
    let (before, sightings) = (changes_seen(state), state.look_round());
    state.drop_void_points(state.movers().map(|(id, _)| id).collect());
    [react(state, sightings), review_since(state, &before)].concat()
}
