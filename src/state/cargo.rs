//! Who is aboard whom. Cargo has its carrier's tile, but is in no index of who stands where.

use super::{Order, State, Unit, UnitId};
use crate::rules::is_same_name;

impl State {
    pub fn cargo(
        &self,
        carrier: UnitId,
    ) -> impl ExactSizeIterator<Item = UnitId> + Clone + use<'_> {
        self.cargo.get(&carrier).map_or(&[][..], Vec::as_slice).iter().copied()
    }

    pub fn has_any_cargo(&self) -> bool {
        !self.cargo.is_empty()
    }

    /// Whether two units are of one team or alliance. Neither need be in the game yet.
    pub fn are_friends(&self, a: &Unit, b: &Unit) -> bool {
        let alliance = |unit: &Unit| self.find_team(&unit.team).map(|team| self.alliance(team));
        is_same_name(&a.team, &b.team) || alliance(a).is_some() && alliance(a) == alliance(b)
    }

    /// Whether a unit is of a kind that a carrier takes, if that has room.
    pub fn is_fit_cargo(&self, carrier: &Unit, cargo: &Unit) -> bool {
        let is_listed = |name: &String| is_same_name(name, &cargo.movement);
        carrier.capacity > 0
            && (carrier.carries.is_empty() || carrier.carries.iter().any(is_listed))
            && self.are_friends(carrier, cargo)
    }

    /// Whether a carrier has room for a unit besides so many `others`. Cargo carries nothing itself.
    pub fn may_board(&self, unit: UnitId, carrier: UnitId, others: usize) -> bool {
        let Some(boat) = self.get(carrier).filter(|it| it.aboard.is_none()) else { return false };
        let load = self.cargo(carrier).filter(|&id| id != unit).count() + others;
        unit != carrier
            && load < boat.unit.capacity as usize
            && self.cargo(unit).len() == 0
            && self.is_fit_cargo(&boat.unit, &self.mover(unit).unit)
    }

    /// Keeps the index in step with a unit that has gone from one carrier, or none, to another.
    pub(super) fn note_carrier(&mut self, id: UnitId, old: Option<UnitId>, new: Option<UnitId>) {
        if let Some(carrier) = old {
            let cargo = self.cargo.entry(carrier).or_default();
            cargo.retain(|&other| other != id);
            if cargo.is_empty() {
                self.cargo.remove(&carrier);
            }
        }
        if let Some(carrier) = new {
            let cargo = self.cargo.entry(carrier).or_default();
            cargo.insert(cargo.partition_point(|&other| other < id), id);
        }
    }

    /// Brings a carrier's cargo to its tile. Their schedules began elsewhere, and are void.
    pub(super) fn move_cargo(&mut self, carrier: UnitId) {
        let Some(at) = self.get(carrier).map(|mover| mover.unit.at) else { return };
        let left_behind: Vec<_> =
            self.cargo(carrier).filter(|&id| self.mover(id).unit.at != at).collect();
        for id in left_behind {
            self.update(id, |cargo| {
                cargo.unit.at = at;
                cargo.carried = None;
                cargo.order = cargo.order.as_ref().map(Order::unplanned);
            });
        }
    }
}
