//! What loads but cannot be meant.

use std::path::Path;

use super::{
    FileError, Source, disk,
    scenario_reader::{RawScenario, RawUnit},
    source::Kind,
    terrain_reader::{RawTerrain, RawTileType},
};
use crate::{
    rules::{Rules, Terrain, Tile, shown},
    state::Unit,
    turns::Game,
};

const MOST_WARNINGS: usize = 50;

/// Reads a file of any kind, and returns the warnings about it.
pub(crate) fn check(path: &Path) -> Result<Vec<FileError>, FileError> {
    let source = Source::read(path)?;
    match source.kind()? {
        Kind::Terrain => source.missing_images(&source.terrain_file()?),
        Kind::Scenario => source.doubts(),
        Kind::SavedGame | Kind::MovingAi => source.playable().map(|_| Vec::new()),
    }
}

impl Source {
    fn missing_images(&self, terrain: &Terrain) -> Result<Vec<FileError>, FileError> {
        let (file, mut warnings) = (self.value::<RawTerrain>(self.whole())?, Vec::new());
        for (raw, tile_type) in file.tile_types.into_iter().zip(terrain.tile_types()) {
            if let (Some(raw), Some(path)) =
                (self.value::<RawTileType>(raw)?.image, &tile_type.image)
                && let Err(cause) = disk::read_named(path)
            {
                let (name, path) = (shown(tile_type.name()), path.display());
                let doubt =
                    format!("{name} will be drawn plain, as {path} cannot be read: {cause}");
                warnings.push(self.fault(raw.0, doubt));
            }
        }
        Ok(warnings)
    }

    fn doubts(&self) -> Result<Vec<FileError>, FileError> {
        let scenario = self.scenario(self.whole(), None)?;
        let (file, mut game) = (self.value::<RawScenario>(self.whole())?, scenario.game);
        // These are questions about the map as it is.
        if game.rules().fog {
            game.set_rules(Rules { fog: false, ..*game.rules() }).ok();
        }
        let game = &game;
        let mut doubts = Vec::new();
        for (&raw, (id, unit)) in file.units.iter().zip(game.units()) {
            let name = shown(unit.name());
            let exits = game.map().link_table().exits(unit.at());
            let mut neighbours = game.map().grid().neighbours(unit.at()).chain(exits);
            if !neighbours.any(|tile| game.can_reach_alone(id, tile, u64::MAX)) {
                doubts.push((
                    raw,
                    format!("{name} can never move: every step from {} is shut to it", unit.at()),
                ));
            } else if let (Some(to), None) =
                (self.value::<RawUnit>(raw)?.destination, game.destination(id))
            {
                doubts.push((
                    to,
                    format!("{name} has no route to its destination, so it starts with no order"),
                ));
            }
        }
        let (mut never_ends, mut is_in_reach) =
            (game.flags().is_empty(), anybody_reaches(game, u64::MAX));
        for (&raw, flag) in file.flags.iter().zip(game.flags()) {
            // More would not be shown, and each of them tries every unit.
            if doubts.len() < MOST_WARNINGS && !is_in_reach(flag.at()) {
                doubts.push((
                    raw,
                    format!("nobody can reach the flag at {}, so the game cannot end", flag.at()),
                ));
                never_ends = true;
            }
        }
        if let (Some(raw), Some(par)) = (file.par, scenario.par) {
            let why = if never_ends {
                Some("this game never ends".into())
            } else {
                beyond_par(game, par)
            };
            doubts.extend(why.map(|why| (raw, format!("a par of {par} is impossible: {why}"))));
        }
        let placed =
            doubts.into_iter().take(MOST_WARNINGS).map(|(raw, doubt)| self.fault(raw.0, doubt));
        let images = Source::read(&scenario.terrain_file)?.missing_images(game.map().terrain())?;
        Ok(placed.chain(images).collect())
    }
}

/// Asks of one tile after another whether any unit could reach it within so many turns.
fn anybody_reaches(game: &Game, turns: u64) -> impl FnMut(Tile) -> bool {
    let mut last_to_reach = None;
    move |tile| {
        let nearby = game.map().grid().block(tile, 2).flat_map(|near| game.units_at(near)).copied();
        let distance = move |(_, unit): &(_, &Unit)| game.map().grid().distance(unit.at(), tile);
        let nearest = std::iter::once_with(|| game.units().min_by_key(distance)).flatten();
        let mut likeliest =
            nearby.chain(last_to_reach).chain(nearest.chain(game.units()).map(|(id, _)| id));
        last_to_reach = likeliest.find(|&id| game.can_reach_alone(id, tile, turns));
        last_to_reach.is_some()
    }
}

/// Why the game certainly cannot be over in `par` turns.
fn beyond_par(game: &Game, par: u64) -> Option<String> {
    let (flags, units) = (game.flags().len() as u64, game.units().count() as u64);
    if flags > units.saturating_mul(par) {
        return Some(format!(
            "a unit takes one flag a turn at most, and there are {flags} to take"
        ));
    }
    let mut is_in_reach = anybody_reaches(game, par);
    let too_far = game.flags().iter().find(|flag| !is_in_reach(flag.at()))?;
    Some(format!("nobody can reach the flag at {} that soon", too_far.at()))
}
