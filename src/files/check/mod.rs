//! `marchland check`: reads a file, and places each warning in it.

pub(super) mod warnings;

use std::path::Path;

use warnings::{Subject, no_route};

use super::{
    FileError, Scenario, Source,
    error::MOST_WARNINGS,
    ron::{
        scenario::{RawScenario, RawUnit},
        terrain::{RawTerrain, RawTileType},
    },
    source::Kind,
};
use crate::rules::{Terrain, shown};

/// Reads a file of any kind, and returns the warnings about it.
pub(crate) fn check(path: &Path) -> Result<Vec<FileError>, FileError> {
    let source = Source::read_given(path)?;
    match source.kind()? {
        Kind::Terrain => source.missing_images(&source.terrain_file()?),
        Kind::Scenario => source.scenario_warnings(),
        Kind::Tiled => {
            let (scenario, mut warnings) = source.tiled()?;
            let found = warnings::warnings(&scenario.game, scenario.par).into_iter();
            warnings.extend(found.map(|(_, warning)| FileError::new(path, warning)));
            Ok(warnings)
        }
        Kind::SavedGame | Kind::MovingAi => source.playable().map(|_| Vec::new()),
    }
}

#[cfg(feature = "images")]
fn decode(path: &Path) -> Result<(), String> {
    super::Drawing::load(path).map(drop)
}

#[cfg(not(feature = "images"))]
fn decode(path: &Path) -> Result<(), String> {
    super::disk::read(path).map(drop).map_err(|error| error.to_string())
}

impl Source {
    fn missing_images(&self, terrain: &Terrain) -> Result<Vec<FileError>, FileError> {
        let file = self.value::<RawTerrain>(self.whole())?;
        let mut warnings = Vec::new();
        for (raw, tile_type) in file.tile_types.into_iter().zip(terrain.tile_types()) {
            if let (Some(raw), Some(path)) =
                (self.value::<RawTileType>(raw)?.image, &tile_type.image)
                && let Err(cause) = decode(path)
            {
                let name = shown(tile_type.name());
                let path = path.display();
                let warning =
                    format!("{name} will be drawn plain, as {path} cannot be read: {cause}");
                warnings.push(self.fault(raw.0, warning));
            }
        }
        Ok(warnings)
    }

    fn scenario_warnings(&self) -> Result<Vec<FileError>, FileError> {
        let Scenario { game, par, terrain_file, .. } = self.scenario(self.whole(), None)?;
        let file = self.value::<RawScenario>(self.whole())?;
        let found = warnings::warnings(&game, par);
        let mut warnings = self.links_of_no_team(&game, &file)?;
        for (index, (&raw, (id, unit))) in file.units.iter().zip(game.units()).enumerate() {
            let is_stuck = || {
                found.iter().any(|warning| matches!(warning.0, Subject::Unit(it) if it == index))
            };
            if let (Some(to), None) =
                (self.value::<RawUnit>(raw)?.destination, game.destination(id))
                && warnings.len() < MOST_WARNINGS
                && !is_stuck()
            {
                warnings.push(self.fault(to.0, no_route(unit)));
            }
        }
        for (subject, warning) in found {
            let raw = match subject {
                Subject::Unit(index) => file.units[index],
                Subject::Flag(index) => file.flags[index],
                Subject::Level => file.name,
                Subject::Par => file.par.unwrap_or(file.name),
            };
            warnings.push(self.fault(raw.0, warning));
        }
        warnings.truncate(MOST_WARNINGS);
        let problem = game.map().artwork.as_ref().and_then(|art| art.problem.as_ref());
        warnings.extend(problem.map(|problem| FileError::new(&self.path, problem)));
        warnings.extend(Source::read(&terrain_file)?.missing_images(game.map().terrain())?);
        Ok(warnings)
    }
}
