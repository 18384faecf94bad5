//! One unit's schedule, with every friend's left as it is.

use super::{
    draft::{Counted, Draft},
    fit::{Effort, fit},
    walker::Walker,
    way::{Sought, mended, seek, timed},
};
use crate::{
    routing::{Nobody, Traffic},
    rules::Tile,
    state::{Cause, Move, Near, Order, Schedule, Setbacks, Status, UnitId},
};

/// A team with no more orders than this is planned thoroughly, and so is any march of no more steps.
pub(super) const FEW_ORDERS: usize = 16;
const SHORT_MARCH: u32 = 32;

/// What is known of an order's way.
#[derive(Clone)]
pub(crate) enum Way {
    Unknown,
    /// It was the fastest but for some units, and spares an army a search.
    Known(Vec<Tile>),
    /// It is to be kept if it is open.
    Fixed(Vec<Tile>),
}

/// An order that is to be planned.
#[derive(Clone)]
pub(crate) struct OrderRequest {
    /// The waypoints and then the destination.
    pub stops: Vec<Tile>,
    /// If there is this, the one stop is chosen afresh each time that the order is planned.
    pub near: Option<Near>,
    pub way: Way,
    pub setbacks: Setbacks,
}

impl OrderRequest {
    pub fn new(stops: Vec<Tile>) -> Self {
        Self { stops, near: None, way: Way::Unknown, setbacks: Setbacks::default() }
    }

    pub fn near(near: Near) -> Self {
        Self { near: Some(near), ..Self::new(vec![near.centre]) }
    }

    /// The same order, with nothing known of its way.
    pub fn afresh(order: &Order) -> Self {
        Self { near: order.near, ..Self::new(order.stops()) }
    }

    pub(super) fn again(order: &Order) -> Self {
        let is_known = order.is_promised() && !order.way.is_empty();
        let way = if is_known { Way::Known(order.way.to_vec()) } else { Way::Unknown };
        Self { way, setbacks: order.setbacks, ..Self::afresh(order) }
    }

    pub(super) fn order(&self, status: Status) -> Option<Order> {
        Some(Order { near: self.near, setbacks: self.setbacks, ..Order::new(&self.stops, status)? })
    }
}

pub(super) enum Planned {
    Promised(Order),
    /// With the stops as `Approach` has left them.
    Blocked(OrderRequest, Cause),
    NoRoute,
}

impl Draft<'_> {
    pub(super) fn effort(&self, unit: UnitId, stops: &[Tile]) -> Effort {
        let legs = [self.at(unit)].into_iter().chain(stops.iter().copied()).zip(stops);
        let steps: u32 = legs.map(|(from, &to)| self.view.grid().distance(from, to)).sum();
        let is_cheap = self.marchers() <= FEW_ORDERS || steps <= SHORT_MARCH;
        if is_cheap { Effort::Thorough } else { Effort::Quick }
    }

    pub(super) fn schedule(&self, unit: UnitId, moves: Vec<Move>) -> Schedule {
        Schedule::new(moves, self.view.turns_played(), self.view.friend(unit).unit.speed)
    }

    pub(super) fn plan(&self, unit: UnitId, request: &OrderRequest) -> Planned {
        let effort = self.effort(unit, &request.stops);
        let soon_found = match &request.way {
            Way::Fixed(way) => self.along(unit, request, way, true),
            _ if request.near.is_some() => None,
            _ if effort == Effort::Quick => self.in_an_army(unit, request),
            _ => None,
        };
        match (soon_found, request.near) {
            (Some(order), _) => Planned::Promised(order),
            (None, Some(near)) => self.up_to(unit, request, self.view.followed(near)),
            (None, None) => self.thoroughly(unit, request),
        }
    }

    fn seek(&self, unit: UnitId, stops: &[Tile], traffic: &impl Traffic) -> Option<Sought> {
        let (router, start) = (self.view.router(unit), self.view.friend(unit).start());
        seek(&router, start, traffic, stops, self.view.rules().unreachable)
    }

    /// The fastest way past rivals and the `counted` friends.
    pub(super) fn seek_past(
        &self,
        unit: UnitId,
        stops: &[Tile],
        counted: Counted,
    ) -> Option<Sought> {
        if self.view.is_deserted() && self.pauses(unit).is_empty() {
            return self.seek(unit, stops, &Nobody);
        }
        self.seek(unit, stops, &self.obstacles(unit, counted))
    }

    /// Takes the fastest way on an empty map, and searches again only where units are met.
    fn in_an_army(&self, unit: UnitId, request: &OrderRequest) -> Option<Order> {
        let walker = Walker::new(self, unit, request.stops.split_last()?.1);
        if !request.stops.iter().all(|&stop| walker.obstacles.is_free(stop)) {
            return None;
        }
        walker.last_needed(*request.stops.last()?)?;
        let way = match &request.way {
            Way::Known(way) => way.clone(),
            _ => {
                self.seek(unit, &request.stops, &Nobody).filter(|s| s.stops == request.stops)?.way?
            }
        };
        let (router, start, obstacles) = (&walker.router, walker.start, &walker.obstacles);
        let is_affected = |tile| !obstacles.is_free(tile) || obstacles.in_zone(tile);
        let mended =
            mended(router, start, obstacles, &way, walker.waypoints, is_affected, &[2, 8, 32])?;
        let (ideal, true) = timed(router, &start, obstacles, &mended) else { return None };
        let alone = || router.ground.timetable(&start, &Nobody, &way).arrival;
        let hindered = ideal.last().is_some_and(|last| Some(last.ends) > alone());
        self.promise(&walker, request, way, &ideal, hindered, Effort::Quick)
    }

    pub(super) fn thoroughly(&self, unit: UnitId, request: &OrderRequest) -> Planned {
        let Some(Sought { stops, way, hindered }) =
            self.seek_past(unit, &request.stops, Counted::Standing)
        else {
            return Planned::NoRoute;
        };
        let request = OrderRequest { stops, way: Way::Unknown, ..*request };
        let destination = request.stops[request.stops.len() - 1];
        if !self.obstacles(unit, Counted::Standing).is_free(destination)
            || self.bound_for(unit, destination).is_some()
        {
            return Planned::Blocked(request, Cause::DestinationTaken);
        }
        let Some(way) = way else { return Planned::Blocked(request, Cause::UnitsInTheWay) };
        // Friends who come to a stand may shut a pass, and the next pass may be far off.
        let long_way_round = || {
            let sought = self.seek_past(unit, &request.stops, Counted::Arriving)?;
            let other =
                sought.way.filter(|other| *other != way && sought.stops == request.stops)?;
            self.along(unit, &request, &other, true)
        };
        match self.along(unit, &request, &way, hindered).or_else(long_way_round) {
            Some(order) => Planned::Promised(order),
            None => Planned::Blocked(request, Cause::Traffic),
        }
    }

    /// The order that keeps to a way, if standing units leave it open.
    pub(super) fn along(
        &self,
        unit: UnitId,
        request: &OrderRequest,
        way: &[Tile],
        hindered: bool,
    ) -> Option<Order> {
        let walker = Walker::new(self, unit, request.stops.split_last()?.1);
        let (ideal, true) = timed(&walker.router, &walker.start, &walker.obstacles, way) else {
            return None;
        };
        self.promise(&walker, request, way.to_vec(), &ideal, hindered, Effort::Thorough)
    }

    fn promise(
        &self,
        walker: &Walker,
        request: &OrderRequest,
        way: Vec<Tile>,
        ideal: &[Move],
        hindered: bool,
        effort: Effort,
    ) -> Option<Order> {
        let is_alone = effort == Effort::Thorough && !walker.minds_friends;
        let moves = if is_alone { ideal.to_vec() } else { fit(walker, ideal, effort)? };
        let arrival = |moves: &[Move]| moves.last().map(|last| last.ends);
        let hindered = hindered || arrival(&moves) > arrival(ideal);
        let order = request.order(Status::Promised { hindered })?;
        Some(Order { schedule: self.schedule(walker.unit, moves), way: way.into(), ..order })
    }
}
