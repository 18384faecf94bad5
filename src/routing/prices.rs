//! Every step's price for one movement type, remembered in a byte.

use crate::rules::{
    Diagonal, Direction, Extras, Layout, Map, MovementId, Points, Rules, Shortfall, StepPrice,
    Tile, TileId, price_step,
};

/// The code of a step that cannot be taken.
pub(super) const SHUT: u8 = 0;
/// The code of a step that is priced afresh each time: one across a seam, or one whose price
/// found no code free. The entrance of a link has it too, so that the search looks closely there.
pub(super) const UNLISTED: u8 = 127;
/// Added to the first code of a tile in the middle of even ground: see `pruning`.
pub(super) const EVEN: u8 = 128;

/// A cache of [`price_step`].
#[derive(Clone)]
pub(super) struct StepPrices {
    pub movement: MovementId,
    /// For each tile, a code for each direction.
    pub cells: Vec<[u8; 8]>,
    /// The price of each code.
    pub by_code: Box<[Points; 256]>,
    codes_used: u8,
    /// No tile on the map is cheaper, nor any step between neighbours.
    pub cheapest_tile: Points,
    /// No step on the map is dearer, but for those that take a turn.
    pub dearest_step: Points,
    /// Every price is a multiple of this.
    pub measure: Points,
    /// Whether any of the terrain's step rules is for this movement type, and any that takes a turn.
    pub has_rule: bool,
    pub has_turn_rule: bool,
}

impl StepPrices {
    pub fn new(map: &Map, rules: &Rules, movement: MovementId) -> Self {
        let grid = map.grid();
        let step_rules = || map.terrain().steps().of(movement);
        let mut prices = Self {
            movement,
            cells: Vec::with_capacity(grid.area()),
            by_code: Box::new([Points::ZERO; 256]),
            codes_used: 0,
            cheapest_tile: Points::MOST,
            dearest_step: Points::ZERO,
            measure: Points::ZERO,
            has_rule: step_rules().next().is_some(),
            has_turn_rule: step_rules().any(|rule| rule.price == StepPrice::Turn),
        };
        // Most tiles have the same surroundings as one seen lately.
        let mut lately = vec![(u128::MAX, [SHUT; 8]); (grid.area() / 16).clamp(1, 1 << 14)];
        for tile in grid.tiles() {
            let cell = match surroundings(map, tile) {
                None => prices.price_steps(map, rules, tile),
                Some(key) => {
                    let mixed =
                        (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    let slot = ((mixed >> 32) * lately.len() as u64) >> 32;
                    let slot = &mut lately[slot as usize];
                    if slot.0 != key {
                        *slot = (key, prices.price_steps(map, rules, tile));
                    }
                    slot.1
                }
            };
            prices.cells.push(cell);
        }
        map.links().for_each(|(from, ..)| prices.note_links(map, from));
        prices
    }

    fn note_links(&mut self, map: &Map, from: Tile) {
        if map.terrain().tile_cost(self.movement, map.id_at(from)).is_none() {
            return;
        }
        for to in map.link_table().exits(from) {
            self.code_for(map.link_table().price(from, to).unwrap_or_default());
            self.cells[map.grid().index(from)][0] = UNLISTED;
        }
    }

    /// No step is cheaper, whether between neighbours or along a link.
    pub fn cheapest_step(&self) -> Points {
        let listed = &self.by_code[1..=usize::from(self.codes_used)];
        let has_unlisted = self.codes_used + 1 == UNLISTED;
        if has_unlisted {
            Points::LEAST
        } else {
            listed.iter().copied().fold(self.cheapest_tile, Points::min)
        }
    }

    /// Prices again the steps that a change to `tile` or its edges can touch.
    pub fn refresh(&mut self, map: &Map, rules: &Rules, tile: Tile) {
        for near in map.grid().block(tile, 1) {
            self.cells[map.grid().index(near)] = self.price_steps(map, rules, near);
            self.note_links(map, near);
        }
    }

    fn price_steps(&mut self, map: &Map, rules: &Rules, tile: Tile) -> [u8; 8] {
        let layout = map.grid().layout();
        let mut cell = [SHUT; 8];
        let Some(own_cost) = map.terrain().tile_cost(self.movement, map.id_at(tile)) else {
            return cell;
        };
        self.cheapest_tile = self.cheapest_tile.min(own_cost);
        for direction in layout.directions() {
            if let Some((to, price)) =
                price_step(map, rules, (self.movement, Extras::default()), tile, direction)
            {
                self.cheapest_tile = self.cheapest_tile.min(price);
                let code = self.code_for(price);
                cell[direction.0] =
                    if to == layout.beside(tile, direction) { code } else { UNLISTED };
            }
        }
        if ![SHUT, UNLISTED].contains(&cell[0]) && is_even_ground(map, rules, tile) {
            cell[0] += EVEN;
        }
        cell
    }

    fn code_for(&mut self, price: Points) -> u8 {
        if let Some(code) = (1..=self.codes_used).find(|&c| self.by_code[usize::from(c)] == price) {
            return code;
        }
        if !price.is_turn() {
            self.dearest_step = self.dearest_step.max(price);
            self.measure = self.measure.common_measure(price);
        }
        if self.codes_used + 1 == UNLISTED {
            return UNLISTED;
        }
        self.codes_used += 1;
        self.by_code[usize::from(self.codes_used)] = price;
        self.by_code[usize::from(self.codes_used + EVEN)] = price;
        self.codes_used
    }

    /// Like one of the `cells`, for the steps from each neighbour into the tile.
    #[inline(always)]
    pub fn cell_into(&self, map: &Map, tile: Tile) -> [u8; 8] {
        let grid = map.grid();
        let mut cell = self.cells[map.grid().index(tile)];
        if !map.link_table().is_empty() && map.link_table().entrances(tile).next().is_some() {
            return [UNLISTED; 8];
        }
        for way in grid.layout().directions().filter(move |_| cell[0] < EVEN) {
            let from = grid.neighbour(tile, way).map(|from| self.cells[grid.index(from)]);
            cell[way.0] = from.map_or(SHUT, |from| from[way.opposite().0] & !EVEN);
        }
        cell
    }

    /// The same answer as [`price_step`], for a tile on which the unit can stand.
    #[inline]
    pub fn step(
        &self,
        map: &Map,
        rules: &Rules,
        from: Tile,
        direction: Direction,
    ) -> Option<(Tile, Points)> {
        match self.cells[map.grid().index(from)][direction.0] {
            SHUT => None,
            UNLISTED => price_step(map, rules, (self.movement, Extras::default()), from, direction),
            code => {
                Some((map.grid().layout().beside(from, direction), self.by_code[usize::from(code)]))
            }
        }
    }
}

/// Whether every step in the block of nine round a tile is alike, and their order cannot matter.
fn is_even_ground(map: &Map, rules: &Rules, tile: Tile) -> bool {
    let one_price = rules.diagonal == Diagonal::One || map.grid().layout() != Layout::Square8;
    (one_price || rules.shortfall == Shortfall::Carry)
        && surroundings(map, tile).is_some()
        && map.grid().block(tile, 1).all(|near| map.id_at(near) == map.id_at(tile))
}

/// All that decides a tile's steps, where it has no border or edge nearby.
#[inline]
fn surroundings(map: &Map, tile: Tile) -> Option<u128> {
    let grid = map.grid();
    if tile.x == 0 || tile.y == 0 || tile.x == grid.width() - 1 || tile.y == grid.height() - 1 {
        return None;
    }
    let mut key = grid.layout().shift(tile) as u128;
    for dy in -1..=1 {
        let first = grid.index(Tile::new(tile.x - 1, tile.y + dy));
        let &[TileId(a), TileId(b), TileId(c)] = map.ids()[first..].first_chunk()?;
        if (first..first + 3).any(|index| map.owns_edge(index)) {
            return None;
        }
        key = key << 24 | u128::from(u32::from_le_bytes([a, b, c, 0]));
    }
    Some(key)
}
