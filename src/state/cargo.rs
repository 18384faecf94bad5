//! Carriers: who is aboard whom, and whether there is room for one more. Cargo has its carrier's
//! tile, but is in no index of who stands where.

use rustc_hash::FxHashMap;

use super::{Cause, Mover, Order, State, Status, Unit, UnitId};
use crate::rules::{Tile, is_same_name};

/// What a carrier has for a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Room {
    Free,
    Full,
    /// It is no friend's carrier, or takes no unit of this kind.
    Unfit,
}

/// For each carrier, some units in the order of their ids.
#[derive(Clone, Default)]
struct ByCarrier(FxHashMap<UnitId, Vec<UnitId>>);

impl ByCarrier {
    fn of(&self, carrier: UnitId) -> &[UnitId] {
        self.0.get(&carrier).map_or(&[], Vec::as_slice)
    }

    fn shift(&mut self, id: UnitId, [from, to]: [Option<UnitId>; 2]) {
        if from == to {
            return;
        }
        if let Some(carrier) = from {
            let units = self.0.entry(carrier).or_default();
            units.retain(|&other| other != id);
            if units.is_empty() {
                self.0.remove(&carrier);
            }
        }
        if let Some(carrier) = to {
            let units = self.0.entry(carrier).or_default();
            units.insert(units.partition_point(|&other| other < id), id);
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Carriers {
    /// How many units have a capacity.
    count: usize,
    cargo: ByCarrier,
    /// The units whose orders lead aboard.
    boarders: ByCarrier,
}

impl Carriers {
    /// Follows a unit that has come, gone or changed.
    pub fn replace(&mut self, id: UnitId, old: Option<&Mover>, new: Option<&Mover>) {
        let [was_carrier, is_carrier] =
            [old, new].map(|it| it.is_some_and(|it| it.unit.capacity > 0));
        self.count = self.count + usize::from(is_carrier) - usize::from(was_carrier);
        self.cargo.shift(id, [old, new].map(|mover| mover?.aboard));
        self.boarders.shift(id, [old, new].map(|mover| Some(mover?.order.as_ref()?.boards()?.0)));
    }
}

impl State {
    /// Whether a `carrier` with so many places `taken` has room for a unit. Planning, the march and
    /// the placing of units all ask this.
    pub fn room(&self, carrier: &Unit, taken: usize, unit: &Unit) -> Room {
        let is_listed = |name: &String| is_same_name(name, &unit.movement);
        let takes_its_kind = carrier.carries.is_empty() || carrier.carries.iter().any(is_listed);
        if carrier.capacity == 0 || !takes_its_kind || !self.are_friends(carrier, unit) {
            Room::Unfit
        } else if taken < carrier.capacity as usize {
            Room::Free
        } else {
            Room::Full
        }
    }

    /// [`Self::room`] among the units of the game, with so many places `promised` to others.
    pub fn room_aboard(&self, carrier: UnitId, promised: usize, id: UnitId) -> Room {
        let Some(host) = self.get(carrier).filter(|_| carrier != id) else { return Room::Unfit };
        let guest = self.mover(id);
        let taken = match guest.aboard {
            Some(own) if own == carrier => 0,
            _ => self.cargo(carrier).len() + promised,
        };
        self.room(&host.unit, taken, &guest.unit)
    }

    /// The carriers on a tile that take a unit's kind, with room or without. One that is itself
    /// aboard is not among them, so no carrier ever comes to be inside itself.
    pub fn carriers_for(&self, id: UnitId, tile: Tile) -> impl Iterator<Item = UnitId> {
        let standing = self.crowd.at(tile).iter().copied();
        standing.filter(move |&carrier| self.room_aboard(carrier, 0, id) != Room::Unfit)
    }

    pub fn has_carriers(&self) -> bool {
        self.carriers.count > 0
    }

    pub fn cargo(&self, carrier: UnitId) -> &[UnitId] {
        self.carriers.cargo.of(carrier)
    }

    /// A carrier's cargo, then the cargo of that, and so on.
    pub fn all_cargo(&self, carrier: UnitId) -> Vec<UnitId> {
        let mut all = self.cargo(carrier).to_vec();
        let mut done = 0;
        while let Some(&unit) = all.get(done) {
            all.extend(self.cargo(unit));
            done += 1;
        }
        all
    }

    /// The units whose orders lead aboard a carrier.
    pub fn boarders(&self, carrier: UnitId) -> &[UnitId] {
        self.carriers.boarders.of(carrier)
    }

    /// The unit on the map that has this one aboard, directly or not, or else the unit itself.
    pub fn outermost(&self, id: UnitId) -> UnitId {
        std::iter::successors(Some(id), |&id| self.get(id)?.aboard).last().unwrap_or(id)
    }

    /// Whether two units are of one team or alliance. Neither need be in the game yet.
    pub fn are_friends(&self, a: &Unit, b: &Unit) -> bool {
        let alliance = |unit: &Unit| self.find_team(&unit.team).map(|team| self.alliance(team));
        is_same_name(&a.team, &b.team) || alliance(a).is_some() && alliance(a) == alliance(b)
    }

    /// Brings a carrier's cargo to its tile. Their schedules began elsewhere, and are void.
    pub(super) fn move_cargo(&mut self, carrier: UnitId) {
        let Some(&first) = self.cargo(carrier).first() else { return };
        let Some(at) = self.get(carrier).map(|mover| mover.unit.at) else { return };
        if self.mover(first).unit.at == at {
            return;
        }
        let waiting =
            |order: &Order| Order { status: Status::Blocked(Cause::Aboard), ..order.unplanned() };
        for id in self.all_cargo(carrier) {
            self.update_without_cargo(id, |cargo| {
                cargo.unit.at = at;
                cargo.carried = None;
                cargo.order = cargo.order.as_ref().map(waiting);
            });
        }
    }
}
