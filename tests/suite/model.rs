//! The rules played by brute force: every legal move, turn by turn. It shares no code with the
//! product, not even the geometry, and counts in 693,000ths of a point.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use marchland::{Diagonal, HexLayout, Layout, OtherUnits, Rules, Shortfall, Wrap, Zones};

pub type At = (i32, i32);
/// Where a turn begins, and the tile toward which so much has been paid.
pub type State = (At, Option<(At, u64)>);
/// For each tile, the fewest turns and then the most points left.
pub type Arrivals = BTreeMap<At, (u64, u64)>;

/// A price from here up takes the rest of the turn.
pub const TURN: u64 = 1 << 50;

/// One of the terrain's `steps`.
#[derive(Clone)]
pub struct Rule {
    pub from: BTreeSet<At>,
    pub to: BTreeSet<At>,
    pub across: Option<String>,
    pub price: Option<u64>,
}

/// The world as one unit finds it.
#[derive(Clone)]
pub struct Model {
    pub size: At,
    pub layout: Layout,
    pub wrap: Wrap,
    pub rules: Rules,
    pub speed: u64,
    /// Only the tiles that it can enter.
    pub costs: BTreeMap<At, u64>,
    /// For each direction; `None` is a wall.
    pub edges: BTreeMap<(At, At), Option<u64>>,
    /// By entrance and exit.
    pub links: BTreeMap<(At, At), u64>,
    pub extras: BTreeMap<At, u64>,
    /// The points for the first turn, and for how many turns it cannot move.
    pub left: u64,
    pub stunned: u64,
    pub steps: Vec<Rule>,
    pub edge_names: BTreeMap<(At, At), String>,
    /// The rivals whose zones it heeds.
    pub zone_holders: Vec<At>,
    /// The friends of any layer.
    pub escorts: Vec<At>,
    /// Those of its own layer, with allies.
    pub friends: Vec<At>,
    /// The rivals on whom it may not stop, and those of them whom it may not pass either.
    pub enemies: Vec<At>,
    pub barring: Vec<At>,
    /// The tiles that extra costs shut to it, with what they would cost, or 0 if the terrain shuts them too.
    pub closed: BTreeMap<At, u64>,
    /// The tile of a carrier that it is to board.
    pub carrier: Option<At>,
}

/// The one shortcut: to be in the same place again with no more points is not played on from.
fn is_record<K: Ord>(records: &mut BTreeMap<K, Option<u64>>, place: K, points: u64) -> bool {
    let record = records.entry(place).or_default();
    let beaten = Some(points) > *record;
    *record = (*record).max(Some(points));
    beaten
}

impl Model {
    pub fn neighbours(&self, (x, y): At) -> Vec<At> {
        let straight = [(1, 0), (-1, 0), (0, 1), (0, -1)];
        let lean = |shifted: bool| if shifted { 1 } else { -1 };
        let slanted = match self.layout {
            Layout::Square8 => vec![(1, 1), (1, -1), (-1, 1), (-1, -1)],
            Layout::Hex(HexLayout::OddRows) => vec![(lean(y % 2 == 1), 1), (lean(y % 2 == 1), -1)],
            Layout::Hex(HexLayout::EvenRows) => vec![(lean(y % 2 == 0), 1), (lean(y % 2 == 0), -1)],
            Layout::Hex(HexLayout::OddColumns) => {
                vec![(1, lean(x % 2 == 1)), (-1, lean(x % 2 == 1))]
            }
            Layout::Hex(_) => vec![(1, lean(x % 2 == 0)), (-1, lean(x % 2 == 0))],
            _ => vec![],
        };
        let on_axis = |at: i32, side: i32, wraps: bool| {
            (wraps || (0..side).contains(&at)).then(|| at.rem_euclid(side))
        };
        let east = matches!(self.wrap, Wrap::EastWest | Wrap::Both);
        let south = matches!(self.wrap, Wrap::NorthSouth | Wrap::Both);
        let on_map =
            |(dx, dy)| on_axis(x + dx, self.size.0, east).zip(on_axis(y + dy, self.size.1, south));
        straight.into_iter().chain(slanted).filter_map(on_map).collect()
    }

    pub fn is_diagonal(&self, a: At, b: At) -> bool {
        self.layout == Layout::Square8 && a.0 != b.0 && a.1 != b.1
    }

    pub fn price(&self, from: At, to: At) -> Option<u64> {
        let edge = |a, b| *self.edges.get(&(a, b)).unwrap_or(&Some(0));
        let gangway =
            (self.carrier == Some(to) && !self.closed.contains_key(&to)).then_some(&693_000);
        let cost = *self.costs.get(&to).or(gangway)?;
        let extra = *self.extras.get(&to).unwrap_or(&0);
        if !self.neighbours(from).contains(&to) {
            return Some(self.links.get(&(from, to))? + extra);
        }
        let along = |way: &[At], cost: u64| {
            let edges: Option<u64> = way.windows(2).map(|side| edge(side[0], side[1])).sum();
            let matches = |rule: &&Rule| {
                let crosses = |name| {
                    way.windows(2).any(|it| self.edge_names.get(&(it[0], it[1])) == Some(name))
                };
                rule.from.contains(&from)
                    && rule.to.contains(&to)
                    && rule.across.as_ref().is_none_or(crosses)
            };
            let usual = cost + edges?;
            Some(self.steps.iter().find(matches).map_or(Some(usual), |rule| rule.price)? + extra)
        };
        if !self.is_diagonal(from, to) {
            return along(&[from, to], cost);
        }
        let corners = [(from.0, to.1), (to.0, from.1)];
        // A wall on a corner lies along one of its two diagonals.
        edge(from, to).and(edge(corners[0], corners[1]))?;
        if !self.rules.cut_corners && !corners.iter().all(|corner| self.costs.contains_key(corner))
        {
            return None;
        }
        let factor = if self.rules.diagonal == Diagonal::Euclidean { 2_f64.sqrt() } else { 1.0 };
        let cost = (cost as f64 * factor).round() as u64;
        corners.iter().filter_map(|&corner| along(&[from, corner, to], cost)).min()
    }

    fn has_friend(&self, at: At) -> bool {
        self.friends.contains(&at) && self.carrier != Some(at)
    }

    fn is_free(&self, at: At) -> bool {
        let stacks = matches!(self.rules.other_units, OtherUnits::Stack | OtherUnits::StackFriends);
        !self.enemies.contains(&at) && (stacks || !self.has_friend(at))
    }

    fn may_pass(&self, at: At) -> bool {
        !(self.barring.contains(&at)
            || self.rules.other_units == OtherUnits::Block && self.has_friend(at))
    }

    /// Whether zones make a step end the turn, or `None` if they forbid it.
    pub fn ends_turn(&self, from: At, to: At) -> Option<bool> {
        let beside = |at| -> Vec<At> {
            self.neighbours(at)
                .into_iter()
                .filter(|near| self.zone_holders.contains(near))
                .collect()
        };
        let (before, after) = (beside(from), beside(to));
        match self.rules.zones {
            Zones::StopOnEntry => Some(!after.is_empty()),
            Zones::StopAlongside => Some(after.iter().any(|rival| before.contains(rival))),
            _ => (before.is_empty() || after.is_empty() || self.escorts.contains(&to))
                .then_some(false),
        }
    }

    /// Every way in which a turn can end, with the points left.
    fn play_turn(&self, start: State, points: u64) -> Vec<(State, u64)> {
        let (mut ends, mut seen) = (Vec::new(), BTreeMap::new());
        let mut pending = VecDeque::from([(start, points)]);
        while let Some((state @ (at, carried), left)) = pending.pop_front() {
            if !is_record(&mut seen, state, left) {
                continue;
            }
            if self.is_free(at) {
                ends.push((state, left));
            }
            let exits = self.links.keys().filter(|link| link.0 == at).map(|link| link.1);
            for to in self
                .neighbours(at)
                .into_iter()
                .chain(exits)
                .filter(|&to| left > 0 && self.may_pass(to))
            {
                let Some(price) = self.price(at, to) else { continue };
                // A step that has become cheaper than what was paid still takes a moment.
                let paid =
                    carried.filter(|carried| carried.0 == to).map_or(0, |it| it.1.min(price - 1));
                let Some(in_zone) = self.ends_turn(at, to) else { continue };
                if price >= TURN {
                    pending.push_back(((to, None), 0));
                } else if price - paid <= left || self.rules.shortfall == Shortfall::Enter {
                    let left = if in_zone { 0 } else { left.saturating_sub(price - paid) };
                    pending.push_back(((to, None), left));
                } else if self.rules.shortfall == Shortfall::Carry
                    && self.is_free(at)
                    && self.is_free(to)
                {
                    ends.push(((at, Some((to, paid + left))), 0));
                }
            }
        }
        ends
    }

    pub fn arrivals(&self, start: State) -> Arrivals {
        let mut best = Arrivals::from([(start.0, (0, self.left))]);
        let (mut seen, mut states) = (BTreeMap::new(), vec![start]);
        for turn in 1 + self.stunned.. {
            let points = if turn == 1 { self.left } else { self.speed };
            if states.is_empty() {
                break;
            }
            for (state, left) in
                std::mem::take(&mut states).into_iter().flat_map(|s| self.play_turn(s, points))
            {
                let known = best.entry(state.0).or_insert((turn, left));
                if known.0 == turn {
                    known.1 = known.1.max(left);
                }
                let (toward, paid) = state.1.unzip();
                states.extend(
                    is_record(&mut seen, (state.0, toward), paid.unwrap_or(0)).then_some(state),
                );
            }
        }
        best
    }

    pub fn alone(&self) -> Self {
        let (friends, enemies, barring, zone_holders) = Default::default();
        Self { friends, enemies, barring, zone_holders, ..self.clone() }
    }

    pub fn without_extra_costs(&self) -> Self {
        let mut model = Self { extras: BTreeMap::new(), closed: BTreeMap::new(), ..self.clone() };
        model.costs.extend(self.closed.iter().filter(|it| *it.1 > 0));
        model
    }

    /// The tiles of `among` that are fewest steps from `target` on an empty grid.
    pub fn nearest(&self, target: At, among: &Arrivals) -> Vec<At> {
        let mut ball = BTreeSet::from([target]);
        while !ball.iter().any(|at| among.contains_key(at)) {
            ball.extend(ball.clone().into_iter().flat_map(|at| self.neighbours(at)));
        }
        ball.into_iter().filter(|at| among.contains_key(at)).collect()
    }
}
