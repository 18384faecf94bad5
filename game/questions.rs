//! What our game often asks, put together from the library's answers.

use marchland::{Command, Game, Grid, Layout, Tile, UnitId};

/// The teams of our own levels.
pub(crate) const PLAYER: &str = "Player";
pub(crate) const RIVAL: &str = "Rival";

pub(crate) trait GameExt {
    fn is_of(&self, unit: UnitId, team: &str) -> bool;

    /// The teams that have units, and that the computer does not play.
    fn human_teams(&self) -> impl Iterator<Item = &str>;

    fn players_team(&self) -> Option<&str> {
        self.human_teams().next()
    }

    fn free_flags(&self) -> impl Iterator<Item = Tile>;

    fn has_carriers(&self) -> bool;

    /// The same units on the same tiles, with no orders.
    fn without_orders(&self) -> Game;
}

impl GameExt for Game {
    fn is_of(&self, unit: UnitId, team: &str) -> bool {
        self.unit(unit).is_some_and(|unit| unit.team() == team)
    }

    fn human_teams(&self) -> impl Iterator<Item = &str> {
        self.teams().filter(|team| !self.is_computer_team(team))
    }

    fn free_flags(&self) -> impl Iterator<Item = Tile> {
        self.flags().iter().filter(|flag| flag.team().is_none()).map(|flag| flag.at())
    }

    fn has_carriers(&self) -> bool {
        self.units().any(|(_, unit)| unit.capacity() > 0)
    }

    fn without_orders(&self) -> Game {
        let ordered = self.units().map(|(id, _)| id).filter(|&id| self.destination(id).is_some());
        let mut game = self.clone();
        game.drop_history();
        // It is refused only in a game that is over, where no order matters.
        game.apply(Command::Batch(ordered.map(Command::Stop).collect())).ok();
        game
    }
}

pub(crate) trait GridExt {
    fn area(&self) -> usize;

    /// The neighbours that share a side with a tile.
    fn across_sides(&self, tile: Tile) -> impl Iterator<Item = Tile> + use<Self>;

    /// The tiles that are joined by sides to the first, and that `admit` lets in, the nearest first.
    /// It must let in none twice.
    fn flood(&self, first: Tile, mut admit: impl FnMut(Tile) -> bool) -> Vec<Tile> {
        let mut tiles = Vec::from_iter(admit(first).then_some(first));
        let mut done = 0;
        while done < tiles.len() {
            tiles.extend(self.across_sides(tiles[done]).filter(|&next| admit(next)));
            done += 1;
        }
        tiles
    }
}

impl GridExt for Grid {
    fn area(&self) -> usize {
        (self.width() * self.height()) as usize
    }

    fn across_sides(&self, tile: Tile) -> impl Iterator<Item = Tile> + use<> {
        let has_corners = self.layout() == Layout::Square8;
        self.neighbours(tile)
            .filter(move |near| !has_corners || near.x == tile.x || near.y == tile.y)
    }
}
