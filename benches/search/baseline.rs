//! The `pathfinding` crate's A* and Dijkstra, given every advantage that needs no search of its own: tiles as
//! indices, each step's cost looked up in a table, and the exact open-ground distance.

use marchland::{Diagonal, Game, Layout, Tile};

use crate::measure::Query;

const POINT: f64 = 30_000.0;

pub struct Baseline {
    width: i32,
    layout: Layout,
    /// The steps of tile `n` are `steps[first[n]..first[n + 1]]`: where to, and at what cost.
    first: Vec<u32>,
    steps: Vec<(u32, u32)>,
    cheapest: u32,
    cheapest_diagonal: u32,
}

impl Baseline {
    /// For a walker on an unwrapped `Square8` or `Hex(OddRows)` map.
    pub fn new(game: &Game) -> Self {
        let map = game.map();
        let grid = game.map().grid();
        let rules = game.rules();
        let price = |name: &str| Some(map.terrain().cost("walk", name).ok()??.to_f64() * POINT);
        let prices: Vec<_> =
            map.terrain().tile_types().iter().map(|t| (t.symbol(), price(t.name()))).collect();
        let cost = |tile| {
            prices.iter().find(|(symbol, _)| map.tile_type(tile).unwrap().symbol() == *symbol)?.1
        };
        let edge = |a, b| map.edge_type(a, b).map_or(Some(0.0), |edge| price(edge.name()));
        let slant = if rules.diagonal == Diagonal::Euclidean { 2_f64.sqrt() } else { 1.0 };
        let step = |from: Tile, to: Tile| {
            if grid.layout() != Layout::Square8 || from.x == to.x || from.y == to.y {
                return Some(cost(to)? + edge(from, to)?);
            }
            let corners = [Tile::new(from.x, to.y), Tile::new(to.x, from.y)];
            let clear = rules.cut_corners || corners.iter().all(|&corner| cost(corner).is_some());
            let round =
                corners.iter().filter_map(|&corner| Some(edge(from, corner)? + edge(corner, to)?));
            Some(cost(to).filter(|_| clear)? * slant + round.reduce(f64::min)?)
        };
        let mut first = vec![0];
        let mut steps = Vec::new();
        for from in grid.tiles() {
            let open =
                grid.neighbours(from).filter_map(|to| Some((to, cost(from).and(step(from, to))?)));
            steps.extend(
                open.map(|(to, cost)| ((to.y * grid.width() + to.x) as u32, cost.round() as u32)),
            );
            first.push(steps.len() as u32);
        }
        let cheapest = grid.tiles().filter_map(cost).fold(f64::MAX, f64::min);
        let [cheapest, cheapest_diagonal] =
            [cheapest, cheapest * slant].map(|cost| cost.round() as u32);
        Self {
            width: grid.width(),
            layout: grid.layout(),
            first,
            steps,
            cheapest,
            cheapest_diagonal,
        }
    }

    fn index(&self, tile: Tile) -> u32 {
        (tile.y * self.width + tile.x) as u32
    }

    fn successors(&self, index: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        let [first, end] = [index, index + 1].map(|it| self.first[it as usize] as usize);
        self.steps[first..end].iter().copied()
    }

    /// The tiles that can be reached, the cheapest first.
    pub fn flood(&self, from: Tile) -> impl Iterator<Item = u32> {
        let successors = |&index: &u32| self.successors(index);
        pathfinding::directed::dijkstra::dijkstra_reach(&self.index(from), successors)
            .map(|it| it.node)
    }

    /// Floods until it has come to all the targets.
    pub fn find_all(&self, from: Tile, targets: &[Tile]) {
        let mut is_wanted = vec![false; self.first.len()];
        let is_new =
            |&&tile: &&Tile| !std::mem::replace(&mut is_wanted[self.index(tile) as usize], true);
        let count = targets.iter().filter(is_new).count();
        std::hint::black_box(
            self.flood(from).filter(|&it| is_wanted[it as usize]).take(count).count(),
        );
    }

    /// The cost of the cheapest route.
    pub fn cost(&self, (from, to): Query) -> Option<f64> {
        let [start, goal] = [from, to].map(|tile| self.index(tile));
        let successors = |&index: &u32| self.successors(index);
        let estimate = |&n: &u32| {
            let x = n as i32 % self.width;
            let y = n as i32 / self.width;
            if self.layout == Layout::Square8 {
                let dx = x.abs_diff(to.x);
                let dy = y.abs_diff(to.y);
                dx.abs_diff(dy) * self.cheapest + dx.min(dy) * self.cheapest_diagonal
            } else {
                let dq = (x - y / 2) - (to.x - to.y / 2);
                let dr = y - to.y;
                (dq.abs() + dr.abs() + (dq + dr).abs()) as u32 / 2 * self.cheapest
            }
        };
        let (_, cost) =
            pathfinding::directed::astar::astar(&start, successors, estimate, |&n| n == goal)?;
        Some(f64::from(cost) / POINT)
    }
}
