//! Reads a map made in Tiled as a scenario. The `tiled` crate parses it.

mod art;
mod ground;
mod layers;
mod objects;
mod properties;
mod xml;

use std::{
    cell::RefCell,
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{FileError, Scenario, Source, disk};
use crate::{
    rules::{
        Diagonal, Map, OtherUnits, Rules, Shortfall, Terrain, Unreachable, WhenBlocked, Zones,
    },
    turns::Game,
};
use layers::Level;
use properties::Properties;

/// Tilesets and templates can name each other in a ring.
const MOST_FILES: usize = 200;

/// A sentence that says where in the map the mistake is, and how to mend it.
type Mistake = String;

#[rustfmt::skip]
const MAP_PROPERTIES: [&str; 18] = [
    "name", "briefing", "par", "terrain", "computer", "grid", "wrap", "shortfall", "diagonal",
    "cut_corners", "other_units", "zone_of_control", "when_blocked", "unreachable", "fog",
    "zones", "map_known", "stop_on_sighting",
];

impl Source {
    /// The scenario, and the warnings about it.
    pub(super) fn tiled(&self) -> Result<(Scenario, Vec<FileError>), FileError> {
        let (tiled, facts, mut named_files) = self.parse_tiled()?;
        let mistake = |cause| FileError::new(&self.path, cause);
        let own = Properties::new(&tiled.properties, "the map".into());
        let terrain_file = own.text("terrain").map(|name| disk::beside(&self.path, &name));
        let terrain_file = terrain_file.unwrap_or_else(Scenario::shipped_terrain_file);
        let terrain = Terrain::read(&terrain_file).map_err(|error| match error.position() {
            Some(_) => error,
            None => mistake(format!(
                "the map's property `terrain`: {}: {}",
                error.path().display(),
                error.cause()
            )),
        })?;
        named_files.push(terrain_file.clone());

        let mut warnings = own.near_misses(&MAP_PROPERTIES);
        let level = Level::new(&tiled, &facts, &own).map_err(mistake)?;
        let game =
            self.game_of(&level, &own, (terrain, named_files), &mut warnings).map_err(mistake)?;
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = own.name("name").map_err(mistake)?.unwrap_or(stem.into());
        let (briefing, par) =
            (own.text("briefing").unwrap_or_default(), own.whole("par").map_err(mistake)?);
        let scenario = Scenario { name, briefing, par: par.map(u64::from), terrain_file, game };
        warnings.truncate(super::doubts::MOST_WARNINGS);
        Ok((scenario, warnings.into_iter().map(mistake).collect()))
    }

    /// With the files that it names.
    fn parse_tiled(&self) -> Result<(tiled::Map, xml::Facts, Vec<PathBuf>), FileError> {
        let (text, facts) = xml::prepare(self)?;
        let (own, named) = (RefCell::new(Some(text)), RefCell::new(Vec::new()));
        let read = |path: &Path| -> Result<_, FileError> {
            if let Some(text) = own.take() {
                return Ok(Cursor::new(text));
            }
            let path = disk::without_climbing(path.to_owned());
            named.borrow_mut().push(path.clone());
            let unreadable = |cause: io::Error| {
                let fix = "put the file there, or open the map in Tiled and point it to the file";
                FileError::new(
                    &self.path,
                    format!(
                        "the tileset or template {} cannot be read: {cause}; {fix}",
                        path.display()
                    ),
                )
            };
            if named.borrow().len() > MOST_FILES {
                return Err(FileError::new(
                    &self.path,
                    "it names over 200 tilesets and templates, or some name each other",
                ));
            }
            if ["tsj", "tj", "json"].contains(&&*disk::ending(&path)) {
                return Err(FileError::new(
                    &path,
                    "Tiled's JSON files are not read; in Tiled save this one as .tsx or .tx, and use that in the map",
                ));
            }
            disk::read(&path).map_err(unreadable)?;
            Ok(Cursor::new(xml::prepare(&Source::read(&path)?)?.0))
        };
        let map =
            tiled::Loader::with_reader(read).load_tmx_map(&self.path).map_err(
                |error| match error {
                    tiled::Error::ResourceLoadingError { err, .. } if err.is::<FileError>() => err
                        .downcast()
                        .map_or_else(|other| FileError::new(&self.path, other), |own| *own),
                    tiled::Error::InvalidTileFound => FileError::new(
                        &self.path,
                        format!("a layer has fewer tiles than its size says; {}", xml::SAVE_AGAIN),
                    ),
                    other => FileError::new(&self.path, format!("{other}; {}", xml::SAVE_AGAIN)),
                },
            )?;
        Ok((map, facts, named.into_inner()))
    }

    fn game_of(
        &self,
        level: &Level,
        own: &Properties,
        (mut terrain, mut named_files): (Terrain, Vec<PathBuf>),
        warnings: &mut Vec<Mistake>,
    ) -> Result<Game, Mistake> {
        let laid = ground::price_cells(level, &mut terrain, warnings)?;
        let mut artwork = art::gather(level, &laid, &terrain)?;
        let mut images: Vec<_> =
            artwork.pictures.iter().map(|picture| picture.image.clone()).collect();
        images.sort();
        images.dedup();
        for image in &images {
            let cause = super::Drawing::load(image).err();
            warnings.extend(cause.map(|cause| {
                format!(
                    "{} cannot be read, so its tiles will be drawn plain: {cause}",
                    image.display()
                )
            }));
        }
        named_files.extend(images);
        (artwork.file, artwork.named_files) = (self.path.clone(), named_files);

        let mut map = Map::of(level.grid, Arc::new(terrain), laid);
        map.artwork = Some(Arc::new(artwork));
        let mut game = Game::new(map, rules(own)?);
        objects::place(level, &mut game, warnings)?;
        game.take_events();
        for team in own.text("computer").iter().flat_map(|teams| teams.split(',')) {
            own.blame("computer", game.set_computer(team.trim(), true))?;
        }
        Ok(game)
    }
}

fn rules(own: &Properties) -> Result<Rules, Mistake> {
    use {OtherUnits::*, Shortfall::*, Unreachable::*, WhenBlocked::*, Zones::*};
    let usual = Rules::default();
    Ok(Rules {
        shortfall: own.choice("shortfall", &[Enter, Carry, Wait])?.unwrap_or(usual.shortfall),
        diagonal: own
            .choice("diagonal", &[Diagonal::One, Diagonal::Euclidean])?
            .unwrap_or(usual.diagonal),
        cut_corners: own.flag("cut_corners")?.unwrap_or(usual.cut_corners),
        other_units: own
            .choice("other_units", &[PassFriends, PassAll, Block, Stack, StackFriends])?
            .unwrap_or(usual.other_units),
        zone_of_control: own.flag("zone_of_control")?.unwrap_or(usual.zone_of_control),
        when_blocked: own.choice("when_blocked", &[Reroute, Halt])?.unwrap_or(usual.when_blocked),
        unreachable: own.choice("unreachable", &[Cancel, Approach])?.unwrap_or(usual.unreachable),
        zones: own
            .choice("zones", &[StopOnEntry, StopAlongside, NoStepBetween])?
            .unwrap_or(usual.zones),
        map_known: own.flag("map_known")?.unwrap_or(usual.map_known),
        stop_on_sighting: own.flag("stop_on_sighting")?.unwrap_or(usual.stop_on_sighting),
        fog: own.flag("fog")?.unwrap_or(usual.fog),
    })
}
