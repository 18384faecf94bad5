//! The schedules of one alliance, indexed by tile.

use rustc_hash::FxHashMap;

use super::{
    Mover, Order,
    ids::{LayerId, UnitId},
    schedule::Visit,
};
use crate::rules::{Rules, Tile};

/// One unit's claim to a tile. It ends there every turn from `enters` to just before `leaves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reservation {
    pub leaves: u64,
    pub enters: u64,
    pub unit: UnitId,
}

/// For each tile and layer, its reservations in order of time. They never overlap.
#[derive(Clone, Default)]
pub(crate) struct Reservations(FxHashMap<(Tile, LayerId), Vec<Reservation>>);

impl Mover {
    /// The visits of an order of this unit's that restrict where friends may go. A carrier's tile is
    /// the carrier's to reserve.
    pub fn reserved<'a>(
        &'a self,
        rules: &Rules,
        order: Option<&'a Order>,
    ) -> impl Iterator<Item = Visit> + use<'a> {
        let friends = rules.among_friends();
        let at = self.unit.at;

        let visits = order.into_iter().flat_map(move |order| order.schedule.visits(at));
        visits.filter(move |visit| {
            let ends_a_turn = visit.enters < visit.leaves;
            !friends.stop
                && (ends_a_turn || !friends.pass)
                && !order.is_some_and(|order| self.is_aboard_during(order, visit))
        })
    }
}

impl Reservations {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The reservations of a tile that last into `turn` or begin after it.
    #[inline]
    pub fn since(&self, tile: Tile, layer: LayerId, turn: u64) -> &[Reservation] {
        let Some(all) = self.0.get(&(tile, layer)) else { return &[] };
        &all[all.partition_point(|reservation| reservation.leaves < turn)..]
    }

    /// Swaps some of a unit's visits for others. Both are in order of time.
    pub fn replace(
        &mut self,
        unit: UnitId,
        layer: LayerId,
        old: impl Iterator<Item = Visit>,
        new: impl Iterator<Item = Visit>,
    ) {
        let mut old = old.peekable();
        let mut new = new.peekable();
        loop {
            // A schedule that is mended keeps most of its visits.
            if old.next_if(|visit| new.next_if_eq(visit).is_some()).is_some() {
                continue;
            }
            let next_new = new.peek().map_or(u64::MAX, |visit| visit.enters);
            if let Some(visit) = old.next_if(|visit| visit.enters <= next_new) {
                self.remove(unit, layer, visit);
            } else if let Some(visit) = new.next() {
                self.add(unit, layer, visit);
            } else {
                break;
            }
        }
    }

    fn add(&mut self, unit: UnitId, layer: LayerId, Visit { tile, enters, leaves }: Visit) {
        let all = self.0.entry((tile, layer)).or_default();
        let new = Reservation { leaves, enters, unit };
        all.insert(all.partition_point(|&reservation| reservation < new), new);
    }

    fn remove(&mut self, unit: UnitId, layer: LayerId, Visit { tile, enters, leaves }: Visit) {
        let Some(all) = self.0.get_mut(&(tile, layer)) else { return };
        if let Ok(index) = all.binary_search(&Reservation { leaves, enters, unit }) {
            all.remove(index);
        }
        if all.is_empty() {
            self.0.remove(&(tile, layer));
        }
    }
}
