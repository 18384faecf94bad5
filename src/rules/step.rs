//! The price of a step, and when a unit that pays it arrives.
//!
//! The search, the reach, the turn markers and Next Turn all get their numbers from here.

use super::{
    Diagonal, Direction, Extras, Map, MovementId, Points, Rules, Shortfall, StepPrice, StepRule,
    Tile, TileId,
};

/// Where a step leads and what it costs, or `None` if the terrain shuts it.
pub(crate) fn price_step(
    map: &Map,
    rules: &Rules,
    (movement, extras): (MovementId, Extras),
    from: Tile,
    direction: Direction,
) -> Option<(Tile, Points)> {
    let (to, price, _) = explain_step(map, rules, (movement, extras), from, direction)?;
    Some((to, price))
}

/// The rule from which a step between neighbours has its price, if it is from one.
pub(crate) fn rule_of_step<'a>(
    map: &'a Map,
    rules: &Rules,
    movement: MovementId,
    [from, to]: [Tile; 2],
) -> Option<&'a StepRule> {
    explain_step(map, rules, (movement, Extras::default()), from, map.grid().direction(from, to)?)?
        .2
}

#[inline]
fn explain_step<'a>(
    map: &'a Map,
    rules: &Rules,
    (movement, extras): (MovementId, Extras),
    from: Tile,
    direction: Direction,
) -> Option<(Tile, Points, Option<&'a StepRule>)> {
    let terrain = map.terrain();
    let to = map.grid().neighbour(from, direction)?;
    let types = [from, to].map(|tile| map.id_at(tile));
    let explain = |types| explain_between(map, rules, (movement, extras), from, direction, types);
    let Some(unknown) = terrain.unknown().filter(|unknown| types.contains(unknown)) else {
        return explain(types);
    };
    // Unknown ground is taken for the first type that makes the step possible.
    let mut guesses = terrain.guesses(movement).iter();
    guesses.find_map(|&guess| explain(types.map(|id| if id == unknown { guess } else { id })))
}

/// [`explain_step`], with the two tiles taken to be of these `types`.
#[inline]
fn explain_between<'a>(
    map: &'a Map,
    rules: &Rules,
    (movement, extras): (MovementId, Extras),
    from: Tile,
    direction: Direction,
    types: [TileId; 2],
) -> Option<(Tile, Points, Option<&'a StepRule>)> {
    let grid = map.grid();
    let terrain = map.terrain();
    let tile_cost = |tile| extras.at(tile).and(terrain.tile_cost(movement, map.id_at(tile)));
    let to = grid.neighbour(from, direction)?;
    let entry = extras.entry(to, terrain.tile_cost(movement, types[1]))?;
    let extra = extras.at(to)?;
    let crossing = |tile, side| map.crossing(movement, tile, side, types);
    let price = |entry: Points, crossed: [(_, Points); 2]| {
        let rule = terrain.steps().find(movement, types, crossed.map(|(edge, _)| edge));
        let price = match rule.map(|rule| rule.price) {
            None => entry + crossed[0].1 + crossed[1].1 + extra,
            Some(StepPrice::Points(points)) => points + extra,
            Some(StepPrice::Turn) => Points::TURN,
            Some(StepPrice::Shut) => return None,
        };
        Some((to, price, rule))
    };
    if !grid.layout().is_diagonal(direction) {
        return price(entry, [crossing(from, direction)?, (None, Points::ZERO)]);
    }

    let (dx, dy) = grid.layout().moves(0)[direction.0];
    let across = Direction(usize::from(dx < 0));
    let down = Direction(2 + usize::from(dy < 0));
    let beside = Tile::new(to.x, from.y);
    let below = Tile::new(from.x, to.y);
    let top_left =
        Tile::new(if dx < 0 { to.x } else { from.x }, if dy < 0 { to.y } else { from.y });
    crossing(top_left, Direction::CORNER)?;
    if !rules.cut_corners {
        tile_cost(beside).and(tile_cost(below))?;
    }
    let round_corner = |first, via, second| {
        price(rules.diagonal_cost(entry), [crossing(from, first)?, crossing(via, second)?])
    };
    let ways = [round_corner(across, beside, down), round_corner(down, below, across)];
    ways.into_iter().flatten().min_by_key(|&(_, price, _)| price)
}

/// What the link between two tiles costs. Its price takes the place of the tile's.
pub(crate) fn price_link(
    map: &Map,
    (movement, extras): (MovementId, Extras),
    from: Tile,
    to: Tile,
) -> Option<Points> {
    let link = map.link_table().get(from, to)?;
    let terrain = map.terrain();
    extras.entry(to, terrain.tile_cost(movement, map.id_at(to)))?;
    let price = link.price + extras.at(to)?;
    link.is_for_movement(terrain.movement_name(movement)).then_some(price)
}

impl Map {
    /// Whether a walker can take a diagonal step there and back.
    #[cfg(feature = "tiled")]
    pub(crate) fn is_diagonal_open(&self, rules: &Rules, a: Tile, b: Tile) -> bool {
        [(a, b), (b, a)].into_iter().all(|(from, to)| {
            let price =
                |way| price_step(self, rules, (MovementId(0), Extras::default()), from, way);
            self.grid().direction(from, to).and_then(price).is_some()
        })
    }
}

impl Rules {
    /// What a tile of this cost comes to when entered by a diagonal.
    pub(crate) fn diagonal_cost(&self, cost: Points) -> Points {
        match self.diagonal {
            Diagonal::One => cost,
            Diagonal::Euclidean => cost.times_root_two(),
        }
    }
}

/// Time for one unit, as points elapsed: whole turns × speed + points spent.
///
/// The end of one turn and the start of the next are the same instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Clock(pub u64);

impl Clock {
    pub const START: Self = Self(0);
    /// Later than any route on the largest map ends, with room above it for a few more steps.
    pub const NEVER: Self = Self(1 << 54);
}

/// How a unit turns points into time. Leaving later never arrives sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pace {
    pub speed: Points,
    pub shortfall: Shortfall,
}

impl Pace {
    /// When a step begun at `now` ends: `Clock::NEVER` or later if it cannot be taken.
    #[inline]
    pub fn after(self, now: Clock, cost: Points) -> Clock {
        self.departing(now)(cost)
    }

    /// [`Self::after`] for several steps that begin at the same time.
    #[inline(always)]
    pub fn departing(self, now: Clock) -> impl Fn(Points) -> Clock {
        let left = if self.shortfall == Shortfall::Carry { 0 } else { self.in_hand(now).0 };
        move |Points(cost)| {
            let taken = match self.shortfall {
                Shortfall::Carry | Shortfall::Wait if Points(cost).is_turn() => self.in_hand(now).0,
                Shortfall::Carry => cost,
                Shortfall::Enter => cost.min(left),
                Shortfall::Wait if cost > self.speed.0 => Clock::NEVER.0,
                Shortfall::Wait => cost + if cost > left { left } else { 0 },
            };
            Clock(now.0 + taken)
        }
    }

    /// [`Self::after`] on a clock that runs back from the end of a turn: how long before that a
    /// step must begin if it is to be over `by` then.
    #[inline(always)]
    pub fn before(self, by: Clock, cost: Points) -> Clock {
        let left = self.in_hand(by);
        match self.shortfall {
            // The last step of a turn needs only the least of points.
            Shortfall::Enter if left == self.speed || cost > left => Clock(self.rested(by).0 + 1),
            _ if cost.is_turn() => Clock(self.rested(by).0 + 1),
            _ => self.after(by, cost),
        }
    }

    /// The points to hand for a step begun at `now`: all of them when a turn has just ended.
    #[inline]
    pub fn in_hand(self, now: Clock) -> Points {
        Points(self.speed.0 - now.0 % self.speed.0)
    }

    /// The turn in which something that ends at `time` ends; 0 for the start.
    pub fn turn_of(self, time: Clock) -> u64 {
        time.0.div_ceil(self.speed.0)
    }

    pub fn end_of_turn(self, turn: u64) -> Clock {
        Clock(turn.saturating_mul(self.speed.0))
    }

    /// `time` with the rest of its turn given up.
    pub fn rested(self, time: Clock) -> Clock {
        self.end_of_turn(self.turn_of(time))
    }

    /// What a unit that arrives at `time` has left.
    pub fn left_at(self, time: Clock) -> Points {
        if time == Clock::START { self.speed } else { Points(self.rested(time).0 - time.0) }
    }
}
