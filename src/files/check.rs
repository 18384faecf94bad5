//! Reads a file of any kind, and places each warning in it.

use std::path::Path;

use super::{
    FileError, Scenario, Source,
    error::MOST_WARNINGS,
    ron::{
        scenario::{RawScenario, RawUnit},
        terrain::{RawTerrain, RawTileType},
    },
    source::Kind,
};
use crate::{
    rules::{Terrain, shown},
    state::Unit,
};

/// The part of a scenario that a warning is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The level as a whole.
    Level,
    /// Its par.
    Par,
    /// The unit at this place in the list.
    Unit(usize),
    /// The flag at this place in the list.
    Flag(usize),
}

type Findings = Vec<(Part, String)>;

pub(super) fn no_route(unit: &Unit) -> String {
    format!("{} has no route to its destination, so it starts with no order", shown(unit.name()))
}

#[cfg(feature = "images")]
fn problem(tile_type: &str, path: &Path) -> Option<String> {
    super::Drawing::problem(&super::Drawing::load(path), tile_type, path)
}

#[cfg(not(feature = "images"))]
fn problem(tile_type: &str, path: &Path) -> Option<String> {
    let cause = super::disk::read(path).err()?;
    Some(format!("{tile_type} will be drawn plain, as {} cannot be read: {cause}", path.display()))
}

impl Source {
    /// Reads a file of any kind, and returns the warnings about it: of images that cannot be read,
    /// of destinations with no route, and whatever `judge` finds in a level by your game's own rules.
    pub fn check(
        &self,
        judge: impl FnOnce(&Scenario) -> Vec<(Part, String)>,
    ) -> Result<Vec<FileError>, FileError> {
        match self.kind()? {
            Kind::Terrain => self.missing_images(&self.terrain_file()?),
            Kind::Scenario => {
                let scenario = self.scenario(self.whole(), None)?;
                let found = judge(&scenario);
                self.scenario_warnings(scenario, found)
            }
            Kind::Tiled => {
                let (scenario, mut warnings) = self.tiled()?;
                let found = judge(&scenario).into_iter();
                warnings.extend(found.map(|(_, warning)| FileError::new(&self.path, warning)));
                Ok(warnings)
            }
            Kind::SavedGame | Kind::MovingAi => self.playable().map(|_| Vec::new()),
        }
    }

    fn missing_images(&self, terrain: &Terrain) -> Result<Vec<FileError>, FileError> {
        let file = self.value::<RawTerrain>(self.whole())?;
        let mut warnings = Vec::new();
        for (raw, tile_type) in file.tile_types.into_iter().zip(terrain.tile_types()) {
            if let (Some(raw), Some(path)) =
                (self.value::<RawTileType>(raw)?.image, &tile_type.image)
                && let Some(warning) = problem(&shown(tile_type.name()), path)
            {
                warnings.push(self.fault(raw.0, warning));
            }
        }
        Ok(warnings)
    }

    fn scenario_warnings(
        &self,
        scenario: Scenario,
        found: Findings,
    ) -> Result<Vec<FileError>, FileError> {
        let Scenario { game, terrain_file, .. } = scenario;
        let file = self.value::<RawScenario>(self.whole())?;

        let mut warnings = self.links_of_no_team(&game, &file)?;
        for (index, (&raw, (id, unit))) in file.units.iter().zip(game.units()).enumerate() {
            let is_stuck = || found.iter().any(|warning| warning.0 == Part::Unit(index));
            if let (Some(to), None) =
                (self.value::<RawUnit>(raw)?.destination, game.destination(id))
                && warnings.len() < MOST_WARNINGS
                && !is_stuck()
            {
                warnings.push(self.fault(to.0, no_route(unit)));
            }
        }
        for (part, warning) in found {
            let raw = match part {
                Part::Unit(index) => file.units.get(index).copied(),
                Part::Flag(index) => file.flags.get(index).copied(),
                Part::Level => None,
                Part::Par => file.par,
            };
            warnings.push(self.fault(raw.unwrap_or(file.name).0, warning));
        }
        warnings.truncate(MOST_WARNINGS);
        let problem = game.map().artwork.as_ref().and_then(|art| art.problem.as_ref());
        warnings.extend(problem.map(|problem| FileError::new(&self.path, problem)));
        warnings.extend(Source::read(&terrain_file)?.missing_images(game.map().terrain())?);
        Ok(warnings)
    }
}
