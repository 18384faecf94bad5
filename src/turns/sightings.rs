//! What follows when units look round in fog: events, and new plans for the teams that learnt
//! something.

use super::{command::Event, commit::replan};
use crate::{
    planning::{Changes, Displaces, Opened},
    rules::Tile,
    state::{Duty, Order, Sighting, State, TeamId, UnitId},
};

/// Reports who has come and gone.
pub(super) fn report(state: &State, sightings: Vec<(TeamId, Sighting)>) -> Vec<Event> {
    let report = |(team, sighting): (TeamId, _)| {
        let by = state.teams[team.0].name.to_string();
        match sighting {
            Sighting::Appears { unit, at, .. } => Event::Sighted { unit, at, by },
            Sighting::Vanishes(unit) => Event::LostFromSight { unit, by },
        }
    };
    sightings.into_iter().map(report).collect()
}

/// Gives each of these explorers of an alliance something to look for, or ends its work.
pub(super) fn explore(state: &mut State, alliance: TeamId, units: &[UnitId]) -> Vec<Event> {
    let mut finished = Vec::new();
    let mut events =
        replan(state, alliance, |planner| finished = planner.explore(units, Displaces::Unpromised));
    for unit in finished {
        state.update(unit, |mover| mover.duty = None);
        events.push(Event::Explored { unit });
    }
    events
}

/// [`explore`] for all the explorers of an alliance that have no line to keep to.
pub(super) fn keep_exploring(state: &mut State, alliance: TeamId) -> Vec<Event> {
    if !state.rules.fog {
        return Vec::new();
    }
    let teams = state.teams.iter().filter(|team| team.alliance == alliance);
    let mut units: Vec<_> = teams.flat_map(|team| &team.units).copied().collect();
    units.retain(|&id| {
        let mover = state.mover(id);
        mover.duty == Some(Duty::Explore) && !mover.order.as_ref().is_some_and(Order::is_promised)
    });
    units.sort_unstable();
    explore(state, alliance, &units)
}

/// How often each team has seen something change.
pub(super) fn changes_seen(state: &State) -> Vec<usize> {
    state.team_ids().map(|team| state.knowledge(team).map_or(0, |it| it.changes)).collect()
}

/// Lets every unit look round after an edit, and brings the orders up to date with what is seen.
pub(super) fn follow_edit(state: &mut State, tiles: &[Tile]) -> Vec<Event> {
    let before = changes_seen(state);
    if state.rules.map_known {
        state.announce_edit(tiles);
    }
    let sightings = state.look_round();
    state.drop_void_points(state.movers().map(|(id, _)| id).collect());
    let after = changes_seen(state);
    let mut events = report(state, sightings);
    for alliance in state.alliances() {
        if before[alliance.0] != after[alliance.0] {
            let changes = Changes::outside_turn(Opened::Nothing);
            events.extend(replan(state, alliance, |planner| planner.review_all(changes)));
            events.extend(keep_exploring(state, alliance));
        }
    }
    events
}
