//! Reads a scenario file.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use serde::Deserialize;

use crate::{
    files::{
        FileError, Scenario, Source,
        disk::beside,
        source::{Entries, Raw},
    },
    rules::{Artwork, Grid, Layout, Map, Points, Refusal, Rules, Terrain, Tile, Wrap},
    state::{Order, PLAYER, Unit, UnitId},
    turns::{Command, Game, Target, Whom},
};

#[derive(Deserialize)]
#[serde(rename = "Scenario", deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct RawScenario<'a> {
    version: Raw<'a>,
    pub name: Raw<'a>,
    #[serde(default)]
    briefing: String,
    pub terrain: Option<Raw<'a>>,
    pub art: Option<String>,
    #[serde(default)]
    keep_art: bool,
    #[serde(default)]
    grid: Layout,
    wrap: Option<Raw<'a>>,
    #[serde(default)]
    rules: Rules,
    map: Raw<'a>,
    #[serde(default)]
    edges: Entries<Raw<'a>, Vec<Raw<'a>>>,
    #[serde(default)]
    pub links: Vec<Raw<'a>>,
    #[serde(default)]
    alliances: Vec<Vec<Raw<'a>>>,
    #[serde(default)]
    meetings: Vec<Raw<'a>>,
    #[serde(default)]
    extra_costs: Entries<Raw<'a>, Raw<'a>>,
    pub units: Vec<Raw<'a>>,
    #[serde(default)]
    computer: Vec<Raw<'a>>,
    #[serde(default)]
    pub flags: Vec<Raw<'a>>,
    pub par: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Unit", deny_unknown_fields, bound = "'de: 'a")]
pub(crate) struct RawUnit<'a> {
    pub(super) name: Raw<'a>,
    at: Raw<'a>,
    speed: Option<Raw<'a>>,
    movement: Option<Raw<'a>>,
    team: Option<Raw<'a>>,
    pub destination: Option<Raw<'a>>,
    within: Option<Raw<'a>>,
    sight: Option<Raw<'a>>,
    layer: Option<Raw<'a>>,
    #[serde(default)]
    ignores_zones: bool,
    exerts_zone: Option<bool>,
    seen_within: Option<Raw<'a>>,
    #[serde(default)]
    capacity: u32,
    #[serde(default)]
    carries: Vec<Raw<'a>>,
    pub(super) aboard: Option<Raw<'a>>,
    stunned: Option<Raw<'a>>,
    hold: Option<Raw<'a>>,
    extra_costs: Option<Raw<'a>>,
}

/// Gives a map the pictures of a Tiled map. If that cannot be read the scenario still loads, with a
/// warning.
fn dress(map: &mut Map, file: &Path) {
    let read = Source::read(file).and_then(|source| source.tiled());
    let read = read.map_err(|error| error.cause().to_owned());
    let cause = match read {
        Ok((other, _))
            if other.game.map().grid().layout().staggered() == map.grid().layout().staggered()
                && !(other.game.map().grid().cell.is_isometric
                    && map.grid().wrap() != Wrap::Off) =>
        {
            return map.dress_like(other.game.map());
        }
        Ok(_) => "its grid is another one".into(),
        Err(cause) => cause,
    };
    let problem =
        Some(format!("The map is drawn without the pictures of {}: {cause}", file.display()));
    map.artwork = Some(Artwork { file: file.to_owned(), problem, ..Artwork::default() }.into());
}

impl Source {
    /// Reads a scenario. Inside a saved game, `of_save` gives the terrain and the order of the
    /// teams, and units may share names. Any other scenario names a terrain file.
    pub(in crate::files) fn scenario(
        &self,
        whole: Raw,
        of_save: Option<(Terrain, &[String])>,
    ) -> Result<Scenario, FileError> {
        let file: RawScenario = self.value(whole)?;
        let version = self.check_version(file.version)?;
        let (own_terrain, teams) = of_save.unzip();
        let version = if own_terrain.is_some() { 1 } else { version };
        self.check_name(file.name, version)?;
        let name: String = self.value(file.name)?;
        if name.trim().is_empty() {
            return Err(self.fault(file.name.0, Refusal::EmptyName));
        }
        let terrain_file = self.terrain_named(file.terrain)?;
        let terrain = match (own_terrain, file.terrain) {
            (Some(terrain), _) => terrain,
            (None, None) => Terrain::read(&terrain_file)?,
            (None, Some(raw)) => Terrain::read(&terrain_file).map_err(|error| {
                let unplaced = format!("{}: {}", error.path().display(), error.cause());
                if error.position().is_some() { error } else { self.fault(raw.0, unplaced) }
            })?,
        };
        let mut map = self.map(&file, terrain)?;
        file.art.iter().for_each(|name| dress(&mut map, &beside(&self.path, name)));
        map.keeps_art = file.keep_art;
        self.lay_edges(&mut map, &file.edges)?;
        file.links.iter().try_for_each(|&link| self.lay_link(&mut map, link))?;

        let mut game = Game::new(map, file.rules);
        for team in teams.into_iter().flatten() {
            self.blame(file.name, game.add_team(team))?;
        }
        // Allies may share a tile, so the teams come before the units.
        for &raw in &file.units {
            let raw: RawUnit = self.value(raw)?;
            let team = self.optional::<String>(raw.team)?;
            self.blame(
                raw.team.unwrap_or(raw.name),
                game.add_team(team.as_deref().unwrap_or(PLAYER)),
            )?;
        }
        self.form_alliances(&mut game, &file.alliances)?;
        // Earlier versions let a link wait for a team that a program adds, so there it is a warning.
        if version >= 4
            && let Some(error) = self.links_of_no_team(&game, &file)?.into_iter().next()
        {
            return Err(error);
        }
        self.set_meetings(&mut game, &file.meetings)?;
        let is_save = teams.is_some();
        let units =
            file.units.iter().map(|&raw| self.value(raw)).collect::<Result<Vec<RawUnit>, _>>()?;
        // Each unit keeps the id of its place in the file.
        let places = self.loading_order(&units)?.into_iter();
        let units: Vec<_> = places.map(|place| (UnitId(place as u32), &units[place])).collect();
        let mut names = HashSet::new();
        for (id, raw) in &units {
            [Some(raw.name), raw.team, raw.layer]
                .into_iter()
                .flatten()
                .try_for_each(|name| self.check_name(name, version))?;
            self.add_unit(&mut game, *id, raw, &mut names)?;
            if is_save {
                names.clear();
            } else {
                self.blame(raw.layer.unwrap_or(raw.name), game.check_layer_count())?;
            }
        }
        if !is_save {
            self.check_names_in_meetings(&game, &file.meetings)?;
        }
        let mut orders = Vec::new();
        for (id, raw) in &units {
            orders.extend(self.first_order(&game, *id, raw)?.map(|order| (*id, order)));
        }
        let (mut played, mut burdened) = Default::default();
        for &team in &file.computer {
            let (_, team) = self.name_once(team, &mut played, |team| game.team_named(team))?;
            game.hand_over(team, true);
        }
        for &(team, list) in &file.extra_costs.0 {
            let (team, _) = self.name_once(team, &mut burdened, |team| game.team_named(team))?;
            self.add_extra_costs(&mut game, Whom::Team(team), list)?;
        }
        for &flag in &file.flags {
            self.blame(flag, game.add_flag(self.tile(flag)?))?;
        }
        let par = self.optional(file.par)?;
        game.give_first_orders(orders);
        game.take_events();
        Ok(Scenario { name, briefing: file.briefing, par, terrain_file, game })
    }

    fn first_order(
        &self,
        game: &Game,
        id: UnitId,
        unit: &RawUnit,
    ) -> Result<Option<Order>, FileError> {
        let to = unit.destination.map(|to| self.tile_on(game.map().grid(), to)).transpose()?;
        match (to, unit.within) {
            (Some(to), Some(radius)) => {
                let near =
                    self.blame(radius, game.near(id, Target::Tile(to), self.value(radius)?))?;
                Ok(Some(Order::new(near)))
            }
            (None, Some(radius)) => Err(self.fault(radius.0, "`within` needs a `destination`")),
            (to, None) => Ok(to.map(|to| Order::new(game.leg_to(id, to)))),
        }
    }

    pub(super) fn tile_on(&self, grid: &Grid, raw: Raw) -> Result<Tile, FileError> {
        self.blame(raw, grid.check(self.tile(raw)?))
    }

    fn terrain_named(&self, raw: Option<Raw>) -> Result<PathBuf, FileError> {
        let name = self.optional::<String>(raw)?;
        Ok(name.map_or_else(Scenario::shipped_terrain_file, |name| beside(&self.path, &name)))
    }

    fn tile(&self, raw: Raw) -> Result<Tile, FileError> {
        let cause = "a position is two whole numbers in round brackets, like (3, 0)";
        self.value(raw).map_err(|_| self.fault(raw.0, cause))
    }

    fn map(&self, file: &RawScenario, terrain: Terrain) -> Result<Map, FileError> {
        let raw_rows: Vec<Raw> = self.value(file.map)?;
        let rows =
            raw_rows.iter().map(|&row| self.value(row)).collect::<Result<Vec<String>, _>>()?;
        let wrap: Wrap = self.optional(file.wrap)?.unwrap_or_default();
        Map::from_rows(terrain, file.grid, wrap, &rows).map_err(|refusal| {
            let part = match refusal {
                Refusal::UnevenRow { row, .. } => raw_rows[row].0,
                Refusal::UnknownSymbol { symbol, at, .. } => {
                    let row = raw_rows[at.y as usize].0;
                    let inside = row.split_once('"').map_or(row, |(_, inside)| inside);
                    inside.matches(symbol).next().unwrap_or(row)
                }
                Refusal::WrapTooShort(_) | Refusal::WrapUneven(_) => {
                    file.wrap.unwrap_or(file.map).0
                }
                _ => file.map.0,
            };
            self.fault(part, refusal)
        })
    }

    fn lay_edges(&self, map: &mut Map, edges: &Entries<Raw, Vec<Raw>>) -> Result<(), FileError> {
        let mut names = HashSet::new();
        for (name, sides) in &edges.0 {
            let (_, id) = self.name_once(*name, &mut names, |name| map.terrain().edge_id(name))?;
            for &side in sides {
                let cause = "an edge is a pair of positions, like ((3, 0), (4, 0))";
                let (a, b) = self.value(side).map_err(|_| self.fault(side.0, cause))?;
                if map.edge_type(a, b).is_some() {
                    let cause = format!("the edge between {a} and {b} is given twice");
                    return Err(self.fault(side.0, cause));
                }
                self.blame(side, map.put_edge(a, b, Some(id)))?;
            }
        }
        Ok(())
    }

    fn add_unit(
        &self,
        game: &mut Game,
        id: UnitId,
        raw: &RawUnit,
        names: &mut HashSet<String>,
    ) -> Result<(), FileError> {
        let (name, ()) = self.name_once(raw.name, names, |_| Ok(()))?;
        let mut unit = Unit::new(&name, self.tile(raw.at)?)
            .with_layer(&self.optional::<String>(raw.layer)?.unwrap_or_default())
            .with_ignores_zones(raw.ignores_zones)
            .with_exerts_zone(raw.exerts_zone.unwrap_or(true));
        if let Some(speed) = raw.speed {
            unit = unit.with_speed(self.points(speed, Points::positive)?);
        }
        if let Some(movement) = self.optional::<String>(raw.movement)? {
            unit = unit.with_movement(&movement);
        }
        if let Some(team) = self.optional::<String>(raw.team)? {
            unit = unit.with_team(&team);
        }
        if let Some(sight) = self.optional(raw.sight)? {
            unit = unit.with_sight(sight);
        }
        unit.seen_within = self.optional(raw.seen_within)?;
        unit.capacity = raw.capacity;
        for &movement in &raw.carries {
            let name: String = self.value(movement)?;
            self.blame(movement, game.map().terrain().movement_id(&name))?;
            unit.carries.push(name);
        }
        let carriers =
            raw.aboard.map(|name| self.carriers_meant(game, name, unit.at)).transpose()?;
        let added = game.put_from_file(id, unit, &carriers.unwrap_or_default());
        let part = match added {
            Err(Refusal::UnknownName { .. }) => raw.movement,
            Err(Refusal::SightOutOfRange(_)) => raw.sight,
            Err(Refusal::NeverSeen) => raw.seen_within,
            Err(Refusal::CannotCarry { .. }) => raw.aboard,
            Err(Refusal::EmptyName) if !name.trim().is_empty() => raw.team,
            Err(Refusal::EmptyName | Refusal::TooMany(..)) => None,
            _ => Some(raw.at),
        };
        self.blame(part.unwrap_or(raw.name), added)?;
        if let Some(turns) = raw.stunned {
            self.blame(turns, game.apply(Command::Stun(id, self.value(turns)?)))?;
        }
        if let Some(hold) = raw.hold
            && self.value(hold)?
        {
            if raw.destination.is_some() {
                return Err(self.fault(hold.0, "a unit that holds cannot have a `destination` too"));
            }
            self.blame(hold, game.apply(Command::Hold(id)))?;
        }
        raw.extra_costs.map(|list| self.add_extra_costs(game, Whom::Unit(id), list)).transpose()?;
        Ok(())
    }
}
