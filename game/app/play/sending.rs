//! What a click on a tile orders in our game.

use marchland::{Command, Game, Tile, UnitId};

use crate::{news::why_no_route, questions::GameExt, words::shown};

/// In play, those who cannot walk to a tile go by carrier, and a unit that goes on from a free flag
/// first takes it.
pub(crate) fn order_in_play(game: &Game, command: Command) -> Command {
    let is_bound_for_flag =
        |&unit: &UnitId| game.free_flags().any(|flag| game.destination(unit) == Some(flag));
    match command {
        Command::GoOn(unit, to) if is_bound_for_flag(&unit) => Command::GoOnNextTurn(unit, to),
        Command::GoOnTogether(units, to) if units.iter().any(is_bound_for_flag) => {
            Command::GoOnTogetherNextTurn(units, to)
        }
        Command::Go(_, to) | Command::GoTogether(_, to) => {
            let mut walkers = units_of(&command);
            let crossings = game.crossings(&walkers, to);
            if crossings.is_empty() {
                return order_on_foot(game, command);
            }
            let mut orders: Vec<_> = crossings.into_iter().map(Command::Cross).collect();
            let crossing: Vec<_> = orders.iter().flat_map(units_of).collect();
            walkers.retain(|unit| !crossing.contains(unit) && game.may_be_sent(*unit, to));
            if !walkers.is_empty() {
                orders.push(Command::GoTogether(walkers, to));
            }
            Command::Batch(orders)
        }
        other => other,
    }
}

/// In the rules an impossible order clears the old one, so of a group only those are sent that can
/// get there.
pub(super) fn order_on_foot(game: &Game, command: Command) -> Command {
    let Command::GoTogether(ref units, to) = command else { return command };
    let able: Vec<_> = units.iter().copied().filter(|&unit| game.may_be_sent(unit, to)).collect();
    if able.is_empty() { command } else { Command::GoTogether(able, to) }
}

pub(super) fn units_of(command: &Command) -> Vec<UnitId> {
    let mut units = Vec::new();
    command.clone().map_units(|unit| {
        units.push(unit);
        Some(())
    });
    units
}

/// Why a unit is not sent to a tile.
pub(super) fn why_left(game: &Game, id: UnitId, to: Tile) -> Option<String> {
    let unit = game.unit(id)?;
    let ground = game.map().tile_type(to)?.name();
    let can_enter = matches!(game.map().terrain().cost(unit.movement(), ground), Ok(Some(_)));
    let Some(carrier) = carriers_for(game, id).next().filter(|_| can_enter) else {
        return why_no_route(game, id, to);
    };
    let name = shown(unit.name());
    let ship = shown(game.unit(carrier)?.name());
    Some(format!("{name} cannot walk there, and {ship} has no room or cannot take it now."))
}

/// The carriers that take a unit's kind, with room or without.
fn carriers_for(game: &Game, id: UnitId) -> impl Iterator<Item = UnitId> {
    let movement = game.unit(id).map(|unit| unit.movement().to_lowercase());
    let carriers = game.units().filter(move |&(carrier, host)| {
        let is_listed = |name: &String| Some(name.to_lowercase()) == movement;
        host.capacity() > 0
            && (host.carries().is_empty() || host.carries().iter().any(is_listed))
            && carrier != id
            && game.carrier(carrier).is_none()
            && game.are_allied(id, carrier)
    });
    carriers.map(|(carrier, _)| carrier)
}

/// The order that takes those of these units aboard that are ashore: to the nearest carrier with room.
pub(super) fn order_aboard(game: &Game, units: &[UnitId]) -> Option<Command> {
    let mut ashore = units.to_vec();
    ashore.retain(|&id| game.carrier(id).is_none() && carriers_for(game, id).next().is_some());
    let &first = ashore.first()?;
    let from = game.unit(first)?.at();
    let with_room = carriers_for(game, first).filter_map(|carrier| {
        let host = game.unit(carrier)?;
        (game.cargo(carrier).count() < host.capacity() as usize).then(|| host.at())
    });
    let to = with_room.min_by_key(|&at| game.map().grid().distance(from, at))?;
    Some(Command::GoTogether(ashore, to))
}
