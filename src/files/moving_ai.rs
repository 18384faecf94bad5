//! Reads a Moving AI `.map` file as a scenario.

use super::{FileError, Scenario, Source, disk::shipped};
use crate::{
    rules::{Diagonal, Grid, Layout, Map, Rules, Shortfall, Terrain, Wrap},
    state::Unit,
    turns::Game,
};

const OPEN: [char; 3] = ['.', 'G', 'S'];

impl Source {
    pub(super) fn moving_ai(&self) -> Result<Scenario, FileError> {
        let mut lines = self.text.trim_end().lines().map(str::trim_end);
        let end = &self.text[self.text.len()..];
        let mut header = |word: &str| {
            let line = lines.next().unwrap_or(end);
            let cause =
                format!("expected `{word}` here; the header is `type`, `height`, `width`, `map`");
            line.strip_prefix(word).map(str::trim).ok_or_else(|| self.fault(line, cause))
        };
        let [_, height, width, _] =
            [header("type")?, header("height")?, header("width")?, header("map")?];
        let number =
            |text: &str| text.parse().map_err(|_| self.fault(text, "expected a whole number"));
        let (columns, row_count): (usize, usize) = (number(width)?, number(height)?);
        Grid::new(columns, row_count, Layout::Square8, Wrap::Off).map_err(|refusal| {
            self.fault(if columns > row_count { width } else { height }, refusal)
        })?;

        let known =
            |symbol| if OPEN.contains(&symbol) || "TW".contains(symbol) { symbol } else { '@' };
        let read_row = |line: &str| match line.chars().count() {
            found if found == columns => Ok(line.chars().map(known).collect::<String>()),
            found => {
                Err(self
                    .fault(line, format!("this row has {found} tiles, but the width is {columns}")))
            }
        };
        let found = lines.clone().count();
        let rows = lines.take(row_count).map(read_row).collect::<Result<Vec<_>, _>>()?;
        if found != row_count {
            return Err(
                self.fault(height, format!("the height is {row_count}, but {found} rows follow"))
            );
        }
        let first_open =
            rows.iter().zip(0..).find_map(|(row, y)| Some((row.find(OPEN)? as i32, y)));
        let start =
            first_open.ok_or_else(|| FileError::new(&self.path, "no tile of this map is open"))?;

        let terrain_file = shipped("moving-ai.ron");
        let refused = |refusal| FileError::new(&self.path, refusal);
        let map = Map::from_rows(Terrain::read(&terrain_file)?, Layout::Square8, Wrap::Off, &rows);
        let rules = Rules {
            shortfall: Shortfall::Carry,
            diagonal: Diagonal::Euclidean,
            cut_corners: false,
            ..Rules::default()
        };
        let mut game = Game::new(map.map_err(refused)?, rules);
        game.add_unit(Unit::new("Scout", start)).map_err(refused)?;
        let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Scenario { terrain_file, ..Scenario::new(name, game) })
    }
}
