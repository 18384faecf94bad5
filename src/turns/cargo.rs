//! Carriers and their cargo, as a game asks about them and as units are put on the map.

use rustc_hash::FxHashMap;

use super::{Game, meetings::cannot_carry};
use crate::{
    rules::{Refusal, Tile},
    state::{Room, Unit, UnitId},
};

/// A unit that is about to be put on the map, or aboard a carrier.
pub(crate) struct Placement {
    pub id: UnitId,
    pub unit: Unit,
    pub aboard: Option<UnitId>,
}

impl Game {
    /// The carrier that a unit is aboard.
    pub fn carrier(&self, unit: UnitId) -> Option<UnitId> {
        self.state.get(unit)?.aboard
    }

    /// The units aboard a carrier, in the order of their ids. They have its tile, but are not among
    /// the [`Self::units_at`] it. In fog a rival's view has none of them.
    pub fn cargo(&self, carrier: UnitId) -> impl Iterator<Item = UnitId> {
        self.state.cargo(carrier).iter().copied()
    }

    /// Whether a unit might get somewhere by a carrier, of which no search knows.
    pub(crate) fn has_carriers(&self) -> bool {
        self.state.has_carriers()
    }

    /// The units aboard a carrier, and those aboard them.
    pub(crate) fn all_cargo(&self, carrier: UnitId) -> Vec<UnitId> {
        self.state.all_cargo(carrier)
    }

    /// The units on a tile, and all that are aboard them.
    pub(crate) fn all_units_at(&self, tile: Tile) -> Vec<UnitId> {
        let standing = self.units_at(tile);
        standing.iter().copied().chain(standing.iter().flat_map(|&id| self.all_cargo(id))).collect()
    }

    /// Says of each new or changed unit whether it is aboard: it stays on its carrier unless it is
    /// moved off it, and it boards one on whose tile it is put.
    pub(super) fn with_carriers(
        &self,
        units: Vec<(UnitId, Unit)>,
    ) -> Result<Vec<Placement>, Refusal> {
        let state = &self.state;
        let changed: FxHashMap<_, _> = units.iter().map(|(id, unit)| (*id, unit)).collect();
        let as_it_will_be = |id| changed.get(&id).copied().unwrap_or(&state.mover(id).unit);
        let staying_aboard = |carrier| self.cargo(carrier).filter(|id| !changed.contains_key(id));
        let mut loads = FxHashMap::default();
        let mut placements = Vec::new();
        for (id, unit) in &units {
            for (index, cargo) in staying_aboard(*id).map(as_it_will_be).enumerate() {
                if state.room(unit, index, cargo) != Room::Free {
                    return Err(cannot_carry(unit, cargo));
                }
            }
            let old = state.get(*id);
            let has_moved = old.is_none_or(|old| old.unit.at != unit.at);
            let own = old
                .and_then(|old| old.aboard)
                .filter(|&it| !has_moved || as_it_will_be(it).at == unit.at);
            let on_tile = if has_moved { self.units_at(unit.at) } else { &[] };
            let others = on_tile.iter().copied().filter(|id| !changed.contains_key(id));
            let aboard = own.into_iter().chain(others).find(|&carrier| {
                let load = loads.entry(carrier).or_insert_with(|| staying_aboard(carrier).count());
                let has_room = state.room(as_it_will_be(carrier), *load, unit) == Room::Free;
                *load += usize::from(has_room);
                has_room
            });
            let at = aboard.map_or(unit.at, |carrier| as_it_will_be(carrier).at);
            placements.push(Placement { id: *id, unit: unit.clone().with_position(at), aboard });
        }
        Ok(placements)
    }

    /// Puts a unit of a file on the map under its id, or aboard the first of some `carriers` that
    /// has room for it.
    pub(crate) fn put_from_file(
        &mut self,
        id: UnitId,
        unit: Unit,
        carriers: &[UnitId],
    ) -> Result<(), Refusal> {
        let state = &self.state;
        let has_room = |&carrier: &UnitId| {
            let host = &state.mover(carrier).unit;
            host.at == unit.at && state.room(host, state.cargo(carrier).len(), &unit) == Room::Free
        };
        let aboard = carriers.iter().copied().find(has_room);
        if let (Some(&carrier), None) = (carriers.first(), aboard) {
            return Err(cannot_carry(&state.mover(carrier).unit, &unit));
        }
        self.check_unit_count(id)?;
        self.put_units(vec![Placement { id, unit, aboard }]).map(drop)
    }
}
