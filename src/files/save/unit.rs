//! A unit's line in a saved game. These types are the file format, and change only with its version.

use serde::{Deserialize, Serialize};

use crate::{
    routing::Carried,
    rules::{Grid, Points, Tile},
    state::{Aim, Avoids, Cause, Duty, Leg, Mover, Order, Setbacks, Status, UnitId},
    turns::{SavedOrder, SavedUnit},
};

#[derive(Serialize, Deserialize)]
#[serde(rename = "UnitProgress", deny_unknown_fields)]
pub(super) struct UnitText<O> {
    /// The unit's id, written only if it does not follow the previous unit's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<UnitId>,
    at: Tile,
    #[serde(skip_serializing_if = "Option::is_none")]
    aboard: Option<UnitId>,
    /// The points spent in this turn, in 693,000ths.
    #[serde(skip_serializing_if = "Option::is_none")]
    spent: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stunned: Option<u32>,
    /// The tile, and the 693,000ths of a point paid toward it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carried: Option<(Tile, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<O>,
    /// In version 2: the waypoints on which the order ends a turn.
    #[serde(default, skip_serializing)]
    pauses: Vec<Tile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duty: Option<Duty>,
    /// The turn in which it set out to look at remembered rivals.
    #[serde(skip_serializing_if = "Option::is_none")]
    looking_since: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Order", deny_unknown_fields)]
pub(super) struct OrderText<S> {
    stops: Vec<S>,
    /// In version 2: the tile that it is to get near, how near, and the unit that it follows there.
    #[serde(skip_serializing)]
    near: Option<(Tile, u32, Option<UnitId>)>,
    state: StateText,
    /// A digit for the direction of each step and a dot for each wait, which keeps 10,000 long
    /// routes within a file. A link is the tile that it leads to, as `(3,4)`.
    moves: String,
    /// The route that the unit would take if no others were there. Only an order with no promise has
    /// one.
    #[serde(skip_serializing_if = "Option::is_none")]
    way: Option<String>,
    /// In version 4: whether `way` is a path that was given step by step.
    #[serde(default, skip_serializing)]
    path: bool,
    /// Which rivals the route avoids, written only if that is not all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    avoids: Option<AvoidsText>,
    /// In version 3: the friends who made it late. Nothing depends on them now.
    #[serde(default, skip_serializing, rename = "behind")]
    _behind: Vec<UnitId>,
    /// How often rivals have set it back, on which tile, and whether it has yet to move on.
    #[serde(skip_serializing_if = "Option::is_none")]
    setbacks: Option<(u32, Tile, bool)>,
}

#[derive(Serialize, Deserialize)]
enum AvoidsText {
    Likely,
    Seen,
}

/// A leg. Until version 3 it was only the tile on which it ends.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Stop", deny_unknown_fields)]
pub(super) struct StopText {
    at: Tile,
    /// The tile that was asked for, written only if the unit stops on another.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Tile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aim: Option<AimText>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pause: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    waits: bool,
}

#[derive(Serialize, Deserialize)]
enum AimText {
    Shared,
    /// The radius in steps, and the unit that is followed.
    Within(u32, Option<UnitId>),
    Board(UnitId),
    /// The steps from where the leg begins, written as `moves` are, and the carrier that they lead onto.
    Path(String, Option<UnitId>),
}

impl From<Tile> for StopText {
    fn from(at: Tile) -> Self {
        Self { at, target: None, aim: None, pause: false, waits: false }
    }
}

impl StopText {
    fn new(grid: &Grid, from: Tile, leg: &Leg) -> Self {
        let aim = match leg.aim {
            Aim::Exact => None,
            Aim::Shared => Some(AimText::Shared),
            Aim::Board(carrier) => Some(AimText::Board(carrier)),
            Aim::Within { radius, unit } => Some(AimText::Within(radius, unit)),
            Aim::Path { ref steps, onto } => {
                Some(AimText::Path(digits(grid, from, steps.iter().copied()), onto))
            }
        };
        Self {
            at: leg.end,
            target: (leg.target != leg.end).then_some(leg.target),
            aim,
            pause: leg.pause,
            waits: leg.waits,
        }
    }

    fn read(self, grid: &Grid, from: Tile) -> Option<Leg> {
        let aim = match self.aim {
            None => Aim::Exact,
            Some(AimText::Shared) => Aim::Shared,
            Some(AimText::Board(carrier)) => Aim::Board(carrier),
            Some(AimText::Within(radius, unit)) => Aim::Within { radius, unit },
            Some(AimText::Path(steps, onto)) => {
                Aim::Path { steps: tiles(grid, from, &steps)?.into(), onto }
            }
        };
        let end = grid.check(self.at).ok()?;
        Some(Leg {
            target: self.target.unwrap_or(end),
            aim,
            pause: self.pause,
            waits: self.waits,
            end,
        })
    }
}

/// `None` if there are no stops, or one is damaged.
fn order_through(grid: &Grid, at: Tile, stops: Vec<impl Into<StopText>>) -> Option<Order> {
    let mut legs: Vec<Leg> = Vec::new();
    for stop in stops {
        legs.push(stop.into().read(grid, legs.last().map_or(at, |leg| leg.end))?);
    }
    (!legs.is_empty()).then(|| Order::of(legs))
}

#[derive(Serialize, Deserialize)]
enum StateText {
    Fastest,
    Hindered,
    Blocked(Cause),
    /// Until version 5 these six stood for `Blocked`.
    DestinationTaken,
    UnitsInTheWay,
    Traffic,
    Terrain,
    Discovery,
    Closed,
    Obstructed,
    /// Until version 4: it gave a rival one turn to clear its next tile.
    Waiting,
    /// The turns for which it still gives way.
    GivingWay(u32),
}

#[derive(Deserialize)]
#[serde(rename = "OrderProgress", deny_unknown_fields)]
pub(super) struct OrderText1 {
    stops: Vec<Tile>,
    course: CourseText1,
    way: String,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "what was promised is worked out again")]
enum CourseText1 {
    Promised { due: u64, unhindered: bool },
    Obstructed,
    Waiting,
    Blocked { advance: usize },
}

pub(super) trait ReadOrder {
    fn read(self, grid: &Grid, at: Tile, turns_played: u64) -> Option<SavedOrder>;
}

impl<O: ReadOrder> UnitText<O> {
    pub fn read(
        self,
        grid: &Grid,
        turns_played: u64,
        next_id: UnitId,
    ) -> Option<(Tile, SavedUnit)> {
        let carried =
            self.carried.map(|(toward, paid)| Carried { toward, paid: Points(paid.into()) });
        let mut order = match self.order {
            Some(order) => Some(order.read(grid, grid.check(self.at).ok()?, turns_played)?),
            None => None,
        };
        let waypoints =
            order.iter_mut().flat_map(|saved| saved.order.legs.iter_mut().rev().skip(1));
        waypoints.for_each(|leg| leg.pause |= self.pauses.contains(&leg.end));
        let spent = Points(self.spent.unwrap_or(0).into());
        let stunned = self.stunned.unwrap_or(0);
        Some((
            self.at,
            SavedUnit {
                id: self.id.unwrap_or(next_id),
                aboard: self.aboard,
                spent,
                stunned,
                carried,
                order,
                duty: self.duty,
                looking_since: self.looking_since,
            },
        ))
    }
}

impl ReadOrder for OrderText1 {
    fn read(self, grid: &Grid, at: Tile, _: u64) -> Option<SavedOrder> {
        let way = tiles(grid, at, &self.way)?;
        let is_blocked = matches!(self.course, CourseText1::Blocked { .. });
        let way = if is_blocked { Vec::new() } else { way };
        Some(SavedOrder {
            order: Order { way: way.into(), ..order_through(grid, at, self.stops)? },
            moves: None,
        })
    }
}

impl<S: Into<StopText>> ReadOrder for OrderText<S> {
    fn read(self, grid: &Grid, at: Tile, turns_played: u64) -> Option<SavedOrder> {
        let status = match self.state {
            StateText::Fastest => Status::Promised { detour: false },
            StateText::Hindered => Status::Promised { detour: true },
            StateText::Blocked(cause) => Status::Blocked(cause),
            StateText::DestinationTaken => Status::Blocked(Cause::DestinationTaken),
            StateText::UnitsInTheWay => Status::Blocked(Cause::UnitsInTheWay),
            StateText::Traffic => Status::Blocked(Cause::Traffic),
            StateText::Terrain => Status::Blocked(Cause::Terrain),
            StateText::Discovery => Status::Blocked(Cause::Discovery),
            StateText::Closed => Status::Blocked(Cause::Closed),
            StateText::Obstructed | StateText::Waiting => Status::Obstructed,
            StateText::GivingWay(turns) => {
                Status::GivingWay { until: turns_played + u64::from(turns) }
            }
        };
        let avoids = match self.avoids {
            None => Avoids::All,
            Some(AvoidsText::Likely) => Avoids::Likely,
            Some(AvoidsText::Seen) => Avoids::Seen,
        };
        let mut order = Order { status, avoids, ..order_through(grid, at, self.stops)? };
        let way = tiles(grid, at, &self.way.unwrap_or_else(|| self.moves.replace('.', "")))?;
        if self.path {
            let leg = order.legs.first_mut()?;
            leg.aim = Aim::Path { steps: way.clone().into(), onto: leg.carrier() };
        }
        if !order.is_promised() {
            order.way = way.into();
        }
        let (count, mark, is_recent) = self.setbacks.unwrap_or_default();
        order.setbacks = Setbacks { count, mark, is_recent };
        if let Some((target, radius, unit)) = self.near {
            let last = order.legs.last_mut()?;
            (last.target, last.aim) = (target, Aim::Within { radius, unit });
        }
        Some(SavedOrder { order, moves: Some(tiles(grid, at, &self.moves)?) })
    }
}

pub(crate) fn write(
    grid: &Grid,
    mover: &Mover,
    turns_played: u64,
) -> UnitText<OrderText<StopText>> {
    let at = mover.unit.at();
    let order = mover.order.as_ref().map(|order| {
        let state = match order.status {
            Status::Promised { detour: false } => StateText::Fastest,
            Status::Promised { detour: true } => StateText::Hindered,
            Status::Blocked(cause) => StateText::Blocked(cause),
            Status::Obstructed => StateText::Obstructed,
            Status::GivingWay { until } => StateText::GivingWay(
                until.saturating_sub(turns_played).try_into().unwrap_or(u32::MAX),
            ),
        };
        let moves = digits(grid, at, order.schedule.moves_after(turns_played).map(|step| step.to));
        let way = digits(grid, at, order.way.iter().copied());
        let Setbacks { count, mark, is_recent } = order.setbacks;
        let starts = [at].into_iter().chain(order.legs.iter().map(|leg| leg.end));
        OrderText {
            stops: starts
                .zip(&order.legs)
                .map(|(from, leg)| StopText::new(grid, from, leg))
                .collect(),
            near: None,
            avoids: match order.avoids {
                Avoids::All => None,
                Avoids::Likely => Some(AvoidsText::Likely),
                Avoids::Seen => Some(AvoidsText::Seen),
            },
            _behind: Vec::new(),
            state,
            way: (!order.is_promised()).then_some(way),
            path: false,
            moves,
            setbacks: (count > 0).then_some((count, mark, is_recent)),
        }
    });
    let carried = mover.carried.map(|carried| (carried.toward, carried.paid.0 as u32));
    let [spent, stunned] = [mover.spent.0 as u32, mover.stunned].map(|it| (it > 0).then_some(it));
    UnitText {
        id: None,
        at,
        aboard: mover.aboard,
        spent,
        stunned,
        carried,
        order,
        pauses: Vec::new(),
        duty: mover.duty,
        looking_since: mover.looking_since,
    }
}

fn digits(grid: &Grid, mut at: Tile, tiles: impl Iterator<Item = Tile>) -> String {
    let mut text = String::new();
    for to in tiles {
        match grid.direction(at, to) {
            Some(direction) => text.push(char::from(b'0' + direction.0 as u8)),
            None if to == at => text.push('.'),
            None => text += &format!("({},{})", to.x, to.y),
        }
        at = to;
    }
    text
}

fn tiles(grid: &Grid, mut at: Tile, digits: &str) -> Option<Vec<Tile>> {
    let mut rest = digits.chars();
    let mut tiles = Vec::new();
    while let Some(digit) = rest.next() {
        at = match digit {
            '.' => at,
            '(' => {
                let mut number =
                    |end| rest.by_ref().take_while(|&c| c != end).collect::<String>().parse().ok();
                grid.check(Tile::new(number(',')?, number(')')?)).ok()?
            }
            _ => {
                grid.neighbour(at, grid.layout().directions().nth(digit.to_digit(10)? as usize)?)?
            }
        };
        tiles.push(at);
    }
    Some(tiles)
}
