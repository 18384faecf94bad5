//! A team's orders as they would be after some changes, which can be tried and taken back.

use rustc_hash::{FxHashMap, FxHashSet};

use super::view::{Occupant, View};
use crate::{
    routing::{Presence, Standing, Traffic},
    rules::{OtherUnits, Tile},
    state::{FOR_GOOD, Order, Reservation, Reservations, UnitId, needs_reservation},
};

#[derive(Clone)]
enum OrderChange {
    /// The unit is about to be planned. Until then friends take no notice of it.
    Pending,
    Order(Option<Order>),
}

impl OrderChange {
    fn order(&self) -> Option<&Order> {
        match self {
            Self::Pending => None,
            Self::Order(order) => order.as_ref(),
        }
    }
}

pub(crate) struct Draft<'a> {
    pub(super) view: View<'a>,
    changes: FxHashMap<UnitId, OrderChange>,
    /// Those of the changed orders.
    reservations: Reservations,
    /// Leaves a blocked order where it stands and without a way, if no friend is the worse for it.
    /// That spares two searches.
    pub skips_blocked_ways: bool,
    /// The tiles on which units are to end a turn, where those are not the ones that they have.
    pub pauses: FxHashMap<UnitId, Vec<Tile>>,
    /// What each change replaced.
    log: Vec<(UnitId, Option<OrderChange>)>,
}

/// A moment to which a draft can go back.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl<'a> Draft<'a> {
    pub fn new(view: View<'a>) -> Self {
        let (changes, reservations, pauses, log) = Default::default();
        Self { view, changes, reservations, pauses, log, skips_blocked_ways: false }
    }

    /// For the question of what a new order to this unit could do.
    pub fn for_new_order(view: View<'a>, unit: UnitId) -> Self {
        Self { pauses: [(unit, Vec::new())].into_iter().collect(), ..Self::new(view) }
    }

    pub fn pauses(&self, id: UnitId) -> &[Tile] {
        self.pauses.get(&id).unwrap_or(&self.view.friend(id).pauses)
    }

    pub fn changed(&self) -> Vec<UnitId> {
        let mut units: Vec<_> = self.changes.keys().copied().collect();
        units.sort_unstable();
        units
    }

    /// The new orders, by unit.
    pub fn into_changes(self) -> Vec<(UnitId, Option<Order>)> {
        self.changed().into_iter().map(|id| (id, self.order(id).cloned())).collect()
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

    /// About how many units have orders.
    pub(super) fn marchers(&self) -> usize {
        self.view.ordered().len().max(self.changes.len())
    }

    pub(super) fn is_changed(&self, id: UnitId) -> bool {
        self.changes.contains_key(&id)
    }

    fn is_pending(&self, id: UnitId) -> bool {
        matches!(self.changes.get(&id), Some(OrderChange::Pending))
    }

    /// Whether a friend is going nowhere and has no order.
    pub(super) fn is_idle(&self, id: UnitId) -> bool {
        self.order(id).is_none() && !self.is_pending(id)
    }

    pub(super) fn set(&mut self, id: UnitId, order: Option<Order>) {
        let replaced = self.swap(id, Some(OrderChange::Order(order)));
        self.log.push((id, replaced));
    }

    pub(super) fn set_pending(&mut self, id: UnitId) {
        let replaced = self.swap(id, Some(OrderChange::Pending));
        self.log.push((id, replaced));
    }

    /// Takes no notice of these units until they are planned or restored.
    pub fn absent(&mut self, units: impl Iterator<Item = UnitId>) {
        units.for_each(|unit| self.set_pending(unit));
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.log.len())
    }

    /// Whether a unit that had a promise at the checkpoint has been planned again since.
    pub(super) fn broke_promise_since(&self, checkpoint: Checkpoint) -> bool {
        let mut seen = FxHashSet::default();
        self.log[checkpoint.0..].iter().filter(|(id, _)| seen.insert(*id)).any(|(id, replaced)| {
            let before =
                replaced.as_ref().map_or(self.view.friend(*id).order.as_ref(), OrderChange::order);
            before.is_some_and(Order::is_promised)
        })
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        for (id, change) in self.log.split_off(checkpoint.0).into_iter().rev() {
            self.swap(id, change);
        }
    }

    fn swap(&mut self, id: UnitId, new: Option<OrderChange>) -> Option<OrderChange> {
        let old = self.changes.remove(&id);
        let (at, rule) = (self.at(id), self.view.rules().other_units);
        if self.view.units().len() > 1 {
            let [before, after] = [&old, &new].map(|change| {
                let order = change.as_ref().and_then(OrderChange::order);
                let visits = order.into_iter().flat_map(move |order| order.schedule.visits(at));
                visits.filter(move |visit| needs_reservation(rule, visit))
            });
            self.reservations.replace(id, before, after);
        }
        self.changes.extend(new.map(|change| (id, change)));
        old
    }

    pub(super) fn has_reservations(&self) -> bool {
        self.view.units().len() > 1
            && !(self.view.reservations().is_empty() && self.reservations.is_empty())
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
        let in_time = move |held: &&Reservation| held.enters <= last;
        let old = self.view.reservations().since(tile, first).iter().take_while(in_time);
        let new = self.reservations.since(tile, first).iter().take_while(in_time);
        let current = old.filter(|held| !self.is_changed(held.unit));
        current.chain(new).copied().filter(move |held| held.unit != me)
    }

    /// The turn in which the earliest of [`Self::reserved`] from `first` on begins.
    pub(super) fn first_reserved(&self, me: UnitId, tile: Tile, first: u64) -> Option<u64> {
        let mut old = self.view.reservations().since(tile, first).iter();
        let old = old.find(|held| held.unit != me && !self.is_changed(held.unit));
        let new = self.reservations.since(tile, first).iter().find(|held| held.unit != me);
        old.into_iter().chain(new).map(|held| held.enters).min()
    }

    /// The friend whose schedule ends on a tile.
    pub(super) fn bound_for(&self, me: UnitId, tile: Tile) -> Option<UnitId> {
        self.reserved(me, tile, FOR_GOOD, FOR_GOOD).next().map(|held| held.unit)
    }

    /// The friends who must make their move of a turn before this unit makes its own: those whom
    /// it follows, and under `Block` those who cross the tile on which it stops.
    pub fn leaders(&self, id: UnitId, turn: u64) -> Vec<UnitId> {
        let Some(order) = self.order(id) else { return Vec::new() };
        let mut tiles = order.schedule.tiles_in(turn).rev();
        let stop = tiles.next().into_iter().flat_map(|tile| self.reserved(id, tile, turn, turn));
        let blocks = self.view.rules().other_units == OtherUnits::Block;
        let passed = tiles.filter(|_| blocks).flat_map(|tile| self.reserved(id, tile, turn, turn));
        stop.chain(passed.filter(|held| held.enters < turn)).map(|held| held.unit).collect()
    }

    pub fn obstacles(&self, me: UnitId, counted: Counted) -> Obstacles<'_> {
        Obstacles { draft: self, me, counted, pauses: self.pauses(me) }
    }
}

/// The friends who count as obstacles. Other teams always do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    None,
    /// Those with no order.
    Idle,
    /// Those with no move scheduled.
    Standing,
    /// Those too who will come to a stand, on the tile where they will.
    Arriving,
}

/// The units that one unit's way must pass or go round, whenever it gets there.
pub(crate) struct Obstacles<'a> {
    draft: &'a Draft<'a>,
    me: UnitId,
    counted: Counted,
    /// These end its turn as zones of control do.
    pauses: &'a [Tile],
}

/// Among more units than this, a search is not kept from one preview to the next.
const MOST_LISTED: usize = 500;

impl Obstacles<'_> {
    fn counts(&self, friend: UnitId) -> bool {
        let draft = self.draft;
        friend != self.me
            && match self.counted {
                Counted::None => false,
                Counted::Idle => draft.is_idle(friend),
                Counted::Standing | Counted::Arriving => match draft.order(friend) {
                    Some(order) => order.schedule.is_empty(),
                    None => !draft.is_pending(friend),
                },
            }
    }
}

impl Traffic for Obstacles<'_> {
    #[inline]
    fn presence(&self, tile: Tile) -> Presence {
        let is_friend = match self.draft.view.occupant(tile) {
            Some(Occupant::Rival) => false,
            Some(Occupant::Ally) => true,
            Some(Occupant::Friend(id)) if self.counts(id) => true,
            _ if self.counted == Counted::Arriving
                && tile != self.draft.at(self.me)
                && self.draft.bound_for(self.me, tile).is_some() =>
            {
                true
            }
            _ => return Presence::Free,
        };
        match self.draft.view.rules().other_units {
            OtherUnits::Stack => Presence::Free,
            OtherUnits::PassAll => Presence::Passable,
            OtherUnits::PassFriends if is_friend => Presence::Passable,
            OtherUnits::PassFriends | OtherUnits::Block => Presence::Shut,
        }
    }

    #[inline(always)]
    fn is_clear_round(&self, tile: Tile) -> bool {
        let is_far = |&pause: &Tile| self.draft.view.grid().distance(tile, pause) > 2;
        self.counted != Counted::Arriving
            && self.draft.view.is_quiet(tile)
            && self.pauses.iter().all(is_far)
    }

    #[inline]
    fn in_zone(&self, tile: Tile) -> bool {
        self.draft.view.in_zone(tile) || self.pauses.contains(&tile)
    }

    fn standing(&self) -> Option<Standing> {
        let (view, occupied) = (self.draft.view, self.draft.view.occupied());
        let is_listed = occupied.len() <= MOST_LISTED
            && self.counted != Counted::Arriving
            && self.pauses.is_empty();
        is_listed.then(|| {
            occupied.map(|tile| (tile, self.presence(tile), view.has_rival(tile))).collect()
        })
    }
}
