//! An alliance's orders as they would be after some changes, which can be tried and taken back.

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{budget::NodeBudget, tuning::HORIZON, view::View};
use crate::{
    routing::Nobody,
    rules::{Tile, next_to},
    state::{Cause, FOR_GOOD, Move, Order, Reservation, Reservations, Schedule, UnitId},
};

enum Change {
    /// The unit is about to be planned. Until then friends take no notice of it.
    Pending,
    Order(Option<Order>),
}

impl Change {
    fn order(&self) -> Option<&Order> {
        match self {
            Self::Pending => None,
            Self::Order(order) => order.as_ref(),
        }
    }
}

/// An alliance's orders while they are being planned. No two of its schedules conflict.
pub(crate) struct Planner<'a> {
    pub view: View<'a>,
    /// While one team moves alone, its allies cannot be relied on to make way. They then count as
    /// standing units, whose lines are kept too.
    pub allies_stand: bool,
    changes: FxHashMap<UnitId, Change>,
    /// The reservations of the changed orders.
    reservations: Reservations,
    /// For each carrier, the units whose changed orders lead aboard it, or did.
    boarders: FxHashMap<UnitId, BTreeSet<UnitId>>,
    /// What each change replaced.
    log: Vec<(UnitId, Option<Change>)>,
    /// Why an order was planned again, where that was not for a friend's sake.
    pub(super) causes: FxHashMap<UnitId, Cause>,
    pub(super) budget: NodeBudget,
    /// The units that a player is giving an order.
    clicked: Vec<UnitId>,
    /// The answers of [`Self::within_horizon`].
    horizons: RefCell<FxHashMap<UnitId, Rc<FxHashSet<Tile>>>>,
}

/// A moment to which a planner can go back.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl<'a> Planner<'a> {
    pub fn new(view: View<'a>) -> Self {
        Self {
            view,
            allies_stand: false,
            changes: FxHashMap::default(),
            reservations: Reservations::default(),
            boarders: FxHashMap::default(),
            log: Vec::new(),
            causes: FxHashMap::default(),
            budget: NodeBudget::for_turn(),
            clicked: Vec::new(),
            horizons: RefCell::default(),
        }
    }

    /// Starts a player's order to these units. Everything planned from here on shares one click's
    /// budget.
    pub fn begin_click(&mut self, units: &[UnitId]) {
        self.budget = NodeBudget::for_click();
        self.clicked = units.to_vec();
    }

    /// The unit goes to look at a remembered rival only if that was last seen before this turn.
    pub(super) fn looks_before(&self, id: UnitId) -> u64 {
        let since = self.view.friend(id).looking_since.filter(|_| !self.clicked.contains(&id));
        since.unwrap_or(self.view.turns_played())
    }

    /// The tiles from which a rival could hinder a unit within [`HORIZON`] turns.
    pub(super) fn within_horizon(&self, id: UnitId) -> Rc<FxHashSet<Tile>> {
        let flood = || {
            let start = self.view.friend(id).start();
            let reach = self.view.router(id).within(&start, &Nobody, HORIZON);
            let reach = reach.into_iter().map(|(tile, _)| tile).chain([start.at]);
            let near_units = reach.filter(|&tile| !self.view.is_quiet(tile));
            let mut tiles: FxHashSet<_> = next_to(self.view.map(), start.at).collect();
            for tile in near_units {
                tiles.insert(tile);
                if self.view.has_zones() {
                    tiles.extend(self.view.grid().neighbours(tile));
                }
            }
            Rc::new(tiles)
        };
        self.horizons.borrow_mut().entry(id).or_insert_with(flood).clone()
    }

    pub fn changed(&self) -> Vec<UnitId> {
        let mut units: Vec<_> = self.changes.keys().copied().collect();
        units.sort_unstable();
        units
    }

    /// The new orders by unit, each with what is to blame if it is worse than the old.
    pub fn into_changes(self) -> Vec<(UnitId, Option<Order>, Cause)> {
        let cause = |id| self.causes.get(&id).copied().unwrap_or(Cause::Traffic);
        self.changed().into_iter().map(|id| (id, self.order(id).cloned(), cause(id))).collect()
    }

    pub fn order(&self, id: UnitId) -> Option<&Order> {
        match self.changes.get(&id) {
            Some(change) => change.order(),
            None => self.view.friend(id).order.as_ref(),
        }
    }

    pub(super) fn at(&self, id: UnitId) -> Tile {
        self.view.friend(id).unit.at
    }

    pub(super) fn schedule(&self, unit: UnitId, moves: Vec<Move>) -> Schedule {
        Schedule::new(moves, self.view.turns_played(), self.view.friend(unit).unit.speed)
    }

    pub(super) fn is_changed(&self, id: UnitId) -> bool {
        self.changes.contains_key(&id)
    }

    pub(super) fn is_promised(&self, id: UnitId) -> bool {
        self.order(id).is_some_and(Order::is_promised)
    }

    /// Whether a friend has no order, and is not about to get one.
    pub(super) fn is_idle(&self, id: UnitId) -> bool {
        self.order(id).is_none() && !matches!(self.changes.get(&id), Some(Change::Pending))
    }

    /// Whether a friend has no move scheduled.
    pub(super) fn is_standing(&self, id: UnitId) -> bool {
        self.order(id).map_or_else(|| self.is_idle(id), |order| order.schedule.is_empty())
    }

    /// Whether any other friend has an order but no move, and so may be asked to make way.
    pub(super) fn has_standing_order_besides(&self, unit: UnitId) -> bool {
        let may_make_way = |&id: &UnitId| id != unit && self.is_standing(id) && !self.is_idle(id);
        self.view.waiting().iter().chain(self.changes.keys()).any(may_make_way)
    }

    /// Every friend whose order leads aboard a carrier, and perhaps some others.
    pub(super) fn may_be_boarding(&self, carrier: UnitId) -> impl Iterator<Item = UnitId> {
        let old = self.view.boarders(carrier).iter().filter(|&&id| !self.is_changed(id));
        let new =
            self.boarders.get(&carrier).into_iter().flatten().filter(|&&id| self.is_changed(id));
        old.filter(|&&id| self.view.ordered().contains(&id)).chain(new).copied()
    }

    pub(super) fn set(&mut self, id: UnitId, order: Option<Order>) {
        if let Some((carrier, _)) = order.as_ref().and_then(Order::boards) {
            self.boarders.entry(carrier).or_default().insert(id);
        }
        let replaced = self.swap(id, Some(Change::Order(order)));
        self.log.push((id, replaced));
    }

    /// Takes no notice of a unit until it is planned, and returns the order that it had.
    pub(super) fn withdraw(&mut self, id: UnitId) -> Option<Order> {
        let order = self.order(id).cloned();
        let replaced = self.swap(id, Some(Change::Pending));
        self.log.push((id, replaced));
        order
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.log.len())
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        for (id, change) in self.log.split_off(checkpoint.0).into_iter().rev() {
            self.swap(id, change);
        }
    }

    fn swap(&mut self, id: UnitId, new: Option<Change>) -> Option<Change> {
        let old = self.changes.remove(&id);
        if !self.view.is_deserted() {
            let mover = self.view.friend(id);
            let orders = [&old, &new].map(|change| change.as_ref().and_then(Change::order));
            let [before, after] = orders.map(|order| mover.reserved(self.view.rules(), order));
            self.reservations.replace(id, mover.layer, before, after);
        }
        self.changes.extend(new.map(|change| (id, change)));
        old
    }

    pub(super) fn has_reservations(&self) -> bool {
        !(self.view.reservations().is_empty() && self.reservations.is_empty())
    }

    /// The reservations of a tile that touch the turns from `first` to `last`, but for those of `me`.
    #[inline]
    pub(super) fn reserved(
        &self,
        me: UnitId,
        tile: Tile,
        first: u64,
        last: u64,
    ) -> impl Iterator<Item = Reservation> {
        let in_time = move |reservation: &&Reservation| reservation.enters <= last;
        let layer = self.view.friend(me).layer;
        let old = self.view.reservations().since(tile, layer, first).iter();
        let old = old.filter(|reservation| !self.is_changed(reservation.unit)).take_while(in_time);
        let new = self.reservations.since(tile, layer, first).iter().take_while(in_time);
        old.chain(new).copied().filter(move |reservation| reservation.unit != me)
    }

    /// The friend whose schedule ends on a tile.
    pub(super) fn bound_for(&self, me: UnitId, tile: Tile) -> Option<UnitId> {
        self.reserved(me, tile, FOR_GOOD, FOR_GOOD).next().map(|reservation| reservation.unit)
    }

    /// The friends who must make their move of a turn before this unit makes its own: those whom
    /// it follows, and under `Block` those who cross the tile on which it stops.
    pub fn leaders(&self, id: UnitId, turn: u64) -> Vec<UnitId> {
        let Some(order) = self.order(id) else { return Vec::new() };
        let reserved = |tile| self.reserved(id, tile, turn, turn);
        let stop = self.view.friend(id).stops_on(order, turn);
        let mut met: Vec<_> = stop.into_iter().flat_map(reserved).collect();
        if !self.view.rules().among_friends().pass {
            let passed = order.schedule.tiles_in(turn).rev().skip(1);
            met.extend(passed.flat_map(reserved).filter(|reservation| reservation.enters < turn));
        }
        met.into_iter().map(|reservation| reservation.unit).collect()
    }
}
