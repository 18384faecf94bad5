//! Reads a map made in Tiled as a scenario. The `tiled` crate parses it.

mod art;
mod cells;
mod drawings;
mod ground;
mod json;
mod layers;
mod objects;
mod placement;
mod project;
mod properties;
mod wall_names;
mod xml;

use std::{
    cell::RefCell,
    collections::BTreeSet,
    io::{self, Cursor},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{FileError, Scenario, Source, disk, error::MOST_WARNINGS};
use crate::{
    rules::{
        Diagonal, EdgeId, EdgeType, Map, OtherUnits, Rules, Shortfall, Terrain, Tile, Unreachable,
        WhenBlocked, Zones,
    },
    turns::Game,
};
use cells::Cell;
use drawings::Drawings;
use ground::CellLayers;
use layers::Level;
use project::Project;
use properties::Properties;

/// Tilesets and templates can name each other in a ring.
const MOST_FILES: usize = 200;

const HOW_TO_PRICE: &str = "every painted cell costs 1; to price them, give tiles the class of a tile type, \
    such as Forest, or give a tile or a layer the property `movement_cost` or `walkable`";

/// A sentence that says where in the map the mistake is, and how to mend it.
type Mistake = String;

/// In Tiled's pixels.
type Point = [f32; 2];

#[rustfmt::skip]
const MAP_PROPERTIES: [&str; 19] = [
    "name", "briefing", "par", "terrain", "computer", "grid", "wrap", "shortfall", "diagonal",
    "cut_corners", "other_units", "zone_of_control", "when_blocked", "unreachable", "fog",
    "zones", "map_known", "stop_on_sighting", "end_when_certain",
];

impl Source {
    /// The scenario, and the warnings about it.
    pub(super) fn tiled(&self) -> Result<(Scenario, Vec<FileError>), FileError> {
        let (tiled, facts, mut named_files) = self.parse_tiled()?;
        let mistake = |cause| FileError::new(&self.path, cause);
        let project = Project::nearest(&self.path)?;
        let own = Properties::new(&tiled.properties, &tiled.user_type, &project, "the map".into());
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
        let level = Level::new(&tiled, &facts, &project, &own).map_err(mistake)?;
        let game =
            self.game_of(&level, &own, (terrain, named_files), &mut warnings).map_err(mistake)?;
        let (name, par) = self.name_and_par(&own)?;
        let briefing = own.text("briefing").unwrap_or_default();
        let scenario = Scenario { name, briefing, par, terrain_file, game };
        warnings.truncate(MOST_WARNINGS);
        Ok((scenario, warnings.into_iter().map(mistake).collect()))
    }

    /// The name and par, without pricing a cell or opening an image.
    pub(super) fn tiled_heading(&self) -> Result<(String, Option<u64>), FileError> {
        let (tiled, ..) = self.parse_tiled()?;
        let project = Project::nearest(&self.path)?;
        let own = Properties::new(&tiled.properties, &tiled.user_type, &project, "the map".into());
        self.name_and_par(&own)
    }

    fn name_and_par(&self, own: &Properties) -> Result<(String, Option<u64>), FileError> {
        let mistake = |cause| FileError::new(&self.path, cause);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = own.name("name").map_err(mistake)?.unwrap_or(stem.into());
        Ok((name, own.whole("par").map_err(mistake)?.map(u64::from)))
    }

    /// Parses the map, and lists the files that it names.
    fn parse_tiled(&self) -> Result<(tiled::Map, xml::Facts, Vec<PathBuf>), FileError> {
        let (text, facts) = xml::prepare(self)?;
        let own = RefCell::new(Some(text));
        let named = RefCell::new(Vec::new());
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
        level: &Level<'_>,
        own: &Properties,
        (mut terrain, mut named_files): (Terrain, Vec<PathBuf>),
        warnings: &mut Vec<Mistake>,
    ) -> Result<Game, Mistake> {
        let mut drawings = Drawings::default();
        let ground = CellLayers::read(level, &terrain, &mut drawings)?;
        let empty_cells = empty_cells(level, &ground.cells);
        let notes = notes_on_walls(&ground, empty_cells.len());
        let CellLayers {
            cells,
            names,
            walled_sides,
            crossed_diagonals,
            unread,
            warnings: found,
            ..
        } = ground;
        warnings.extend(notes.iter().cloned().chain(found));
        if cells.iter().all(Cell::is_silent) && walled_sides.is_empty() {
            warnings.push(HOW_TO_PRICE.into());
        }
        let laid = cells::tile_types(&cells, &names, &mut terrain)?;
        let has_walls = !(walled_sides.is_empty() && crossed_diagonals.is_empty());
        let wall = has_walls.then(|| wall_type(&mut terrain)).transpose()?;

        let mut artwork = art::gather(level, &laid, &terrain)?;
        let images: BTreeSet<_> = artwork.pictures.iter().map(|it| it.image.clone()).collect();
        for image in &images {
            if let Err(cause) = drawings.get(image) {
                let image = image.display();
                warnings.push(format!(
                    "{image} cannot be read, so its tiles will be drawn plain: {cause}"
                ));
            }
        }
        named_files.extend(images.into_iter().chain(level.project.file.clone()));
        (artwork.file, artwork.named_files, artwork.notes) =
            (self.path.clone(), named_files, notes);

        artwork.empty_cells = empty_cells;
        let mut map = Map::of(level.grid, Arc::new(terrain), laid);
        map.artwork = Some(Arc::new(artwork));
        map.keeps_art = true;
        for (a, b) in walled_sides {
            map.put_edge(a, b, wall).map_err(|refusal| refusal.to_string())?;
        }
        let rules = rules(own)?;
        // Most such diagonals are shut already, by the walls on both ways round their corner.
        let mut open_diagonals = crossed_diagonals;
        open_diagonals.retain(|&(a, b)| map.is_diagonal_open(&rules, a, b));
        for (a, b) in open_diagonals {
            let [left, right] = [a.x.min(b.x), a.x.max(b.x)];
            map.put_edge(Tile::new(left, a.y), Tile::new(right, b.y), wall)
                .map_err(|refusal| refusal.to_string())?;
        }
        let mut game = Game::new(map, rules);
        objects::place(level, &mut game, warnings).map_err(|mistake| match unread.first() {
Some(image) => format!("{mistake}. The picture {} cannot be read, so its blank tiles may have been taken for walls", image.display()),
None => mistake,
})?;
        game.take_events();
        for team in own.text("computer").iter().flat_map(|teams| teams.split(',')) {
            own.blame("computer", game.set_computer(team.trim(), true))?;
        }
        Ok(game)
    }
}

/// The cells on which nothing is painted. A staggered map has more on its slanting axes than Tiled shows,
/// and those are left out.
fn empty_cells(level: &Level, cells: &[Cell]) -> Vec<Tile> {
    let (mut empty, painted): (Vec<_>, Vec<_>) =
        level.grid.tiles().partition(|&tile| cells[level.grid.index(tile)].is_empty());
    if level.tiled.orientation == tiled::Orientation::Staggered {
        for axis in [0, 1] {
            let along = || painted.iter().map(|&tile| level.centre(tile)[axis]);
            let span = along().fold(f32::MAX, f32::min)..=along().fold(f32::MIN, f32::max);
            empty.retain(|&tile| span.contains(&level.centre(tile)[axis]));
        }
    }
    empty
}

/// What a designer must know of how the walls were found.
fn notes_on_walls(ground: &CellLayers, empty_cells: usize) -> Vec<String> {
    let walls = ground.walls();
    let mut notes = Vec::new();
    if !walls.is_empty() {
        notes.push(format!("taken for walls: {}", walls.join(", ")));
    }
    if !ground.unsure.is_empty() {
        let names =
            ground.unsure.iter().take(MOST_WARNINGS).cloned().collect::<Vec<_>>().join(", ");
        notes.push(format!(
            "not taken for walls: {names}; its property `walkable`, false or true, would settle that"
        ));
    }
    if empty_cells > 0 {
        notes.push(format!("empty cells are shut, and this map has {empty_cells}; the editor's Map tab can open them"));
    }
    notes
}

/// The terrain's first edge type that nobody can walk across, or else a new one.
fn wall_type(terrain: &mut Terrain) -> Result<EdgeId, Mistake> {
    let is_wall = |edge: &EdgeType| edge.cost.or(edge.cost_back).is_none() && !edge.bridged;
    let index = terrain.edge_types().iter().position(is_wall).unwrap_or(terrain.edge_types().len());
    if index == terrain.edge_types().len() {
        let new = EdgeType::new(terrain.unused_name_and_symbol("Wall", '#').0, [90, 83, 78], None);
        terrain.add_edge_type(new).map_err(|refusal| refusal.to_string())?;
    }
    Ok(EdgeId(index as u8))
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
        end_when_certain: own.flag("end_when_certain")?.unwrap_or(usual.end_when_certain),
        stop_on_sighting: own.flag("stop_on_sighting")?.unwrap_or(usual.stop_on_sighting),
        fog: own.flag("fog")?.unwrap_or(usual.fog),
    })
}
