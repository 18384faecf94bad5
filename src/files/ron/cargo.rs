//! Reads who is aboard whom, and puts a file's carriers before their cargo.

use rustc_hash::FxHashMap;

use super::scenario::RawUnit;
use crate::{
    files::{FileError, Source, source::Raw},
    rules::{Tile, folded, is_same_name},
    state::UnitId,
    turns::Game,
};

/// The places of a list's units, each after that of its carrier. The error is the place of a unit
/// that would be inside itself.
pub(in crate::files) fn carriers_first(carrier_of: &[Option<usize>]) -> Result<Vec<usize>, usize> {
    let mut cargo_of = vec![Vec::new(); carrier_of.len()];
    let mut order = Vec::new();
    for (place, &carrier) in carrier_of.iter().enumerate() {
        carrier.map_or(&mut order, |carrier| &mut cargo_of[carrier]).push(place);
    }
    let mut done = 0;
    while let Some(&carrier) = order.get(done) {
        order.append(&mut cargo_of[carrier]);
        done += 1;
    }
    cargo_of.into_iter().flatten().min().map_or(Ok(order), Err)
}

impl Source {
    /// The places of a scenario's units, in an order in which they can be added.
    pub(super) fn loading_order(&self, units: &[RawUnit]) -> Result<Vec<usize>, FileError> {
        let mut by_name = FxHashMap::default();
        for (place, unit) in units.iter().enumerate() {
            // In a save several units may have a name, and one on the map is added before any cargo.
            let first = by_name.entry(folded(&self.value::<String>(unit.name)?)).or_insert(place);
            if unit.aboard.is_none() {
                *first = place;
            }
        }
        let carrier = |unit: &RawUnit| {
            let raw = unit.aboard?;
            let named = || by_name.get(&folded(&self.value::<String>(raw).ok()?)).copied();
            raw.0.parse().ok().filter(|&place| place < units.len()).or_else(named)
        };
        let carrier_of: Vec<_> = units.iter().map(carrier).collect();
        let mut order = carriers_first(&carrier_of).map_err(|place| {
            let raw = units[place].aboard.unwrap_or(units[place].name);
            self.fault(raw.0, "no carrier can be inside itself")
        })?;
        // A unit whose carrier is misspelt comes last, so that its error can name all the others.
        order.sort_by_key(|&place| units[place].aboard.is_some() && carrier_of[place].is_none());
        Ok(order)
    }

    /// The units on a tile that an `aboard` may mean: by name, or in a save by place in the list.
    pub(super) fn carriers_meant(
        &self,
        game: &Game,
        raw: Raw,
        at: Tile,
    ) -> Result<Vec<UnitId>, FileError> {
        if let Some(id) = raw.0.parse().ok().map(UnitId).filter(|&id| game.unit(id).is_some()) {
            return Ok(vec![id]);
        }
        let name: String = self.value(raw)?;
        let mut carriers = game.all_units_at(at);
        carriers.retain(|&id| game.unit(id).is_some_and(|unit| is_same_name(unit.name(), &name)));
        if carriers.is_empty() {
            self.blame(raw, game.unit_named(&name))?;
            let cause = format!("this carrier is not at {at}; give its cargo the same `at`");
            return Err(self.fault(raw.0, cause));
        }
        Ok(carriers)
    }
}
