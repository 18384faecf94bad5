//! Events in words, for those that a player must be told of.

use marchland::{Cause, Command, Event, Game, NoRoute, Outcome, Route, Tile, UnitId};

use crate::words::shown;

/// A sentence about an order that is held up or lost, or a flag that is taken.
pub(crate) fn news(game: &Game, event: &Event) -> Option<String> {
    let name = |id| Some(shown(game.unit(id)?.name()));
    Some(match *event {
        Event::Delayed {
            unit, cause: cause @ (Cause::Discovery | Cause::UnitsInTheWay), ..
        } => {
            format!("{} takes another way, and is late: {}.", name(unit)?, reason(cause))
        }
        Event::Delayed { unit, cause, .. } => {
            format!("{} is delayed: {}.", name(unit)?, reason(cause))
        }
        Event::Blocked { unit, cause, .. } => {
            format!("{} is blocked: {}.", name(unit)?, reason(cause))
        }
        Event::Dropped { unit, destination, cause: Cause::Terrain, .. }
        | Event::Ordered { unit, destination, outcome: Outcome::NoRoute, .. } => {
            why_no_route(game, unit, destination)?
        }
        Event::Dropped { unit, cause, .. } => {
            format!("{} has halted: {}.", name(unit)?, reason(cause))
        }
        Event::FlagTaken { unit, at, .. } => {
            let team = shown(game.flags().iter().find(|flag| flag.at() == at)?.team()?);
            format!("{} takes a flag for {team}.", name(unit).unwrap_or("An unseen unit".into()))
        }
        Event::Explored { unit, .. } => {
            format!("{} can reach no more unknown ground.", name(unit)?)
        }
        _ => return None,
    })
}

/// A sentence about the friends whom a previewed order would delay.
pub(crate) fn delays(game: &Game, route: &Route) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let each = route.delays().iter().take(MOST_NAMED).filter_map(|delay| {
        let name = shown(game.unit(delay.unit)?.name());
        Some(match delay.turns {
            Some(1) => format!("delays {name} by 1 turn"),
            Some(turns) => format!("delays {name} by {turns} turns"),
            None if game.destination(delay.unit) == Some(route.destination()) => {
                format!("takes the tile that {name} is bound for")
            }
            None => format!("blocks {name}"),
        })
    });
    let others = route.delays().len().saturating_sub(MOST_NAMED);
    let parts: Vec<_> =
        each.chain((others > 0).then(|| format!("holds up {others} more"))).collect();
    (!parts.is_empty()).then(|| format!("This {}.", parts.join(", ")))
}

pub(crate) fn why_no_route(game: &Game, id: UnitId, to: Tile) -> Option<String> {
    let unit = game.unit(id)?;
    let view = game.view(unit.team()).ok()?;
    let ground = view.map().tile_type(to)?.name();
    let cost = view.map().terrain().cost(unit.movement(), ground).ok()?;
    let cost = cost.zip(game.extra_cost(id, to)).map(|(cost, extra)| cost + extra);
    let ground = shown(ground);
    let name = shown(unit.name());
    let why = game.preview(id, to).ok()?.why_no_route();
    Some(match (why, cost) {
        (Some(NoRoute::CannotEnter), _) => format!("{name} cannot enter {ground}."),
        (Some(NoRoute::TooDear), Some(cost)) if cost > unit.speed() => {
            format!("{ground} costs {cost}, more than {name} has in a turn.")
        }
        (Some(NoRoute::TooDear), _) => {
            format!("Every way there has a step that costs more than {name} has in a turn.")
        }
        _ => format!("{name} has no route there: the terrain cuts it off."),
    })
}

pub(crate) fn reason(cause: Cause) -> &'static str {
    match cause {
        Cause::Terrain => "the terrain allows no route",
        Cause::DestinationTaken => "another unit has its destination",
        Cause::UnitsInTheWay => "other units are in the way",
        Cause::Discovery => "the ground ahead is worse than it hoped",
        Cause::Closed => "the way is closed to it",
        Cause::Traffic => "friends on the march need the way",
        Cause::CarrierFull => "its carrier is full",
        Cause::CarrierAway => "its carrier is out of its reach",
        Cause::Aboard => "it waits for its carrier to take it across",
        Cause::Sighting => "it has stopped at the sight of a rival",
        Cause::OffPath => "it has been moved off its path",
        _ => "something is in its way",
    }
}

/// A unit's place, from 1, in the order in which units move: the fastest first, and equals by id.
#[cfg(feature = "game")]
pub(crate) fn move_rank(game: &Game, id: UnitId) -> usize {
    let own = game.unit(id).map(|unit| (std::cmp::Reverse(unit.speed()), id));
    1 + game.units().filter(|&(id, unit)| Some((std::cmp::Reverse(unit.speed()), id)) < own).count()
}

/// Why one unit gets to a tile before another that is due there in the same turn, if it is by the
/// order of moving.
#[cfg(feature = "game")]
pub(crate) fn why_first(game: &Game, first: UnitId, second: UnitId) -> Option<&'static str> {
    let is_faster = game.unit(first)?.speed() > game.unit(second)?.speed();
    let why = if is_faster { "it is faster" } else { "it is as fast, and moves earlier" };
    (move_rank(game, first) < move_rank(game, second)).then_some(why)
}

/// An order of the kinds that the solver gives, as advice.
pub(crate) fn order_in_words(game: &Game, order: &Command) -> String {
    let name = |id| shown(game.unit(id).map_or("", |unit| unit.name()));
    let place = |to| if game.has_flag(to) { format!("the flag at {to}") } else { to.to_string() };
    match *order {
        Command::Go(unit, to) => format!("Send {} to {}.", name(unit), place(to)),
        Command::GoTogether(_, to) => format!("Send all your units together to {}.", place(to)),
        Command::Cross(ref crossing) => {
            let names: Vec<_> = crossing.passengers.iter().map(|&unit| name(unit)).collect();
            format!(
                "Send {} to {}, by {}.",
                names.join(" and "),
                place(crossing.to),
                name(crossing.carrier)
            )
        }
        Command::Stop(unit) => format!("Clear the order of {}.", name(unit)),
        Command::MoveNow(unit) => format!("Let {} go now, before the rivals move.", name(unit)),
        _ => "Press Next Turn.".into(),
    }
}
