//! What a team knows, in a saved game. This type is the file format, and changes only with its version.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    rules::{Link, Map, Points, Tile},
    state::{Knowledge, LastSeen, Remembered, Unit, UnitId},
    turns::Game,
};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Known", deny_unknown_fields)]
pub(super) struct KnownText {
    /// Row by row: so many unknown tiles, then so many known ones, and so on.
    runs: Vec<u32>,
    /// This field and the next three hold what the team remembers, where the map has changed since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<(Tile, String)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edges: Vec<(Tile, Tile, Option<String>)>,
    /// Links, each with its price in 693,000ths of a point.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    links: Vec<(Tile, Tile, Option<u32>)>,
    /// For those of the links that are not open to all: the team, and the movement types.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    link_limits: Vec<(Tile, Tile, Option<String>, Vec<String>)>,
    /// The rivals that are out of sight, as they were last seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rivals: Vec<RivalText>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rival", deny_unknown_fields)]
pub(super) struct RivalText {
    id: UnitId,
    name: String,
    at: Tile,
    /// In 693,000ths of a point.
    speed: u32,
    movement: String,
    team: String,
    sight: u32,
    layer: String,
    ignores_zones: bool,
    exerts_zone: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seen_within: Option<u32>,
    /// Its capacity, and the movement types that it carries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    carries: Option<(u32, Vec<String>)>,
    /// The turns that had been played when it was last seen.
    #[serde(default)]
    turn: u64,
}

impl RivalText {
    fn new((&id, LastSeen { unit, turn, .. }): (&UnitId, &LastSeen)) -> Self {
        let [name, movement, team] = [unit.name(), unit.movement(), unit.team()].map(Into::into);
        Self {
            id,
            name,
            at: unit.at,
            speed: unit.speed.0 as u32,
            movement,
            team,
            sight: unit.sight,
            layer: unit.layer().into(),
            ignores_zones: unit.ignores_zones,
            exerts_zone: unit.exerts_zone,
            seen_within: unit.seen_within,
            carries: (unit.capacity > 0).then(|| (unit.capacity, unit.carries.clone())),
            turn: *turn,
        }
    }

    fn read(&self, game: &Game) -> Option<(UnitId, LastSeen)> {
        let mut unit = Unit::new(&self.name, game.map().grid().check(self.at).ok()?)
            .with_speed(Points(self.speed.into()))
            .with_movement(&self.movement)
            .with_team(&self.team)
            .with_sight(self.sight)
            .with_layer(&self.layer)
            .with_ignores_zones(self.ignores_zones)
            .with_exerts_zone(self.exerts_zone)
            .with_seen_within(self.seen_within);
        (unit.capacity, unit.carries) = self.carries.clone().unwrap_or_default();
        Some((
            self.id,
            LastSeen {
                unit,
                team: game.team_named(&self.team).ok()?,
                is_aboard: false,
                turn: self.turn,
            },
        ))
    }
}

pub(super) fn write_rivals(remembered: &Remembered) -> Vec<RivalText> {
    remembered.iter().map(RivalText::new).collect()
}

pub(super) fn read_rivals(rivals: &[RivalText], game: &Game) -> Option<Remembered> {
    rivals.iter().map(|rival| rival.read(game)).collect::<Option<BTreeMap<_, _>>>().map(Into::into)
}

impl KnownText {
    pub fn new(knowledge: &Knowledge, truth: &Map) -> Self {
        let map = &*knowledge.map;
        let grid = truth.grid();
        let mut known = knowledge.explored();
        let mut runs = Vec::new();
        let mut end = 0;
        for run in known.chunk_by(|&a, &b| grid.index(a) + 1 == grid.index(b)) {
            runs.extend([grid.index(run[0]) - end, run.len()].map(|count| count as u32));
            end = grid.index(run[0]) + run.len();
        }

        known.retain(|&tile| !map.agrees_at(truth, tile));
        let name = |tile| Some((tile, map.tile_type(tile)?.name().to_owned()));
        let edge = |a, side| {
            let b = grid.neighbour(a, side)?;
            let name = map.edge_type(a, b).map(|edge| edge.name().to_owned());
            Some(if map.leads_into(a, side) { (b, a, name) } else { (a, b, name) })
        };
        let edges = known
            .iter()
            .flat_map(|&tile| grid.layout().sides().filter_map(move |side| edge(tile, side)));
        let ends: BTreeSet<_> =
            map.links().chain(truth.links()).map(|(from, to, _)| (from, to)).collect();
        let link = |(from, to)| {
            let [remembered, real] = [map, truth].map(|it| it.link_table().get(from, to));
            let differs = remembered != real && (map.is_known(from) || map.is_known(to));
            differs.then_some((from, to, remembered.map(|link| link.price.0 as u32)))
        };
        let mut links: Vec<_> = ends.into_iter().filter_map(link).collect();
        // Removals come first, so that the links that are added stay within the limit.
        links.sort_by_key(|link| link.2.is_some());
        let limits = |&(from, to, _): &(Tile, Tile, _)| {
            let (team, movement) = map.link_limits(from, to)?;
            let is_limited = team.is_some() || !movement.is_empty();
            is_limited.then(|| (from, to, team.map(Into::into), movement.to_vec()))
        };
        Self {
            runs,
            link_limits: links.iter().filter_map(limits).collect(),
            tiles: known.iter().copied().filter_map(name).collect(),
            edges: edges.collect(),
            links,
            rivals: write_rivals(knowledge.crowd.remembered()),
        }
    }

    /// The map as it is remembered, the tiles of it that are known, and the rivals. `None` if it
    /// is damaged.
    pub fn read(self, game: &Game) -> Option<(Map, Vec<Tile>, Remembered)> {
        let truth = game.map();
        let mut map = truth.clone();
        let mut tiles = truth.grid().tiles();
        let mut known = Vec::new();
        for (run, count) in self.runs.into_iter().enumerate() {
            for _ in 0..count {
                let tile = tiles.next()?;
                if run % 2 == 1 {
                    known.push(tile);
                }
            }
        }
        self.tiles.iter().try_for_each(|(tile, name)| map.set_tile(*tile, name)).ok()?;
        self.edges
            .iter()
            .try_for_each(|(a, b, name)| map.set_edge(*a, *b, name.as_deref()))
            .ok()?;
        for (from, to, price) in self.links {
            let link = price.map(|price| Link { price: Points(price.into()), ..Link::default() });
            map.put_link(from, to, link).ok()?;
        }
        for (from, to, team, movement) in &self.link_limits {
            map.limit_link(*from, *to, team.as_deref(), movement).ok()?;
        }
        Some((map, known, read_rivals(&self.rivals, game)?))
    }
}
