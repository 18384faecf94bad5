//! Saved games: the terrain, the scenario as it began, and where everything stands now.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{FileError, Scenario, Source, source::Raw};
use crate::{
    routing::Carried,
    rules::{Points, Tile},
    turns::{Course, Game, Order},
};

/// Far more than anybody plays, and far from overflowing a count.
const MOST_TURNS: u64 = 1 << 40;

#[derive(Clone)]
pub(crate) struct SavedGame {
    pub start: Scenario,
    /// The file that the scenario came from. It need not exist any more.
    pub origin: Option<PathBuf>,
    /// The same map, units and flags as in `start`.
    pub game: Game,
}

#[derive(Deserialize)]
#[serde(rename = "SavedGame", deny_unknown_fields, bound = "'de: 'a")]
struct RawSave<'a> {
    version: Raw<'a>,
    origin: Option<PathBuf>,
    progress: RawProgress<'a>,
    terrain: Raw<'a>,
    scenario: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
struct RawProgress<'a> {
    turns_played: Raw<'a>,
    flags: Raw<'a>,
    units: Raw<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitProgress {
    at: Tile,
    /// The tile, and the 693,000ths of a point paid toward it.
    #[serde(skip_serializing_if = "Option::is_none")]
    carried: Option<(Tile, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<OrderProgress>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OrderProgress {
    stops: Vec<Tile>,
    course: Course,
    /// A digit for the direction of each step, which keeps 10,000 long routes within a file.
    way: String,
}

impl SavedGame {
    pub fn at_start(start: Scenario, origin: Option<PathBuf>) -> Self {
        Self { game: start.game.clone(), start, origin }
    }

    pub fn resumed(self) -> Scenario {
        Scenario { game: self.game, ..self.start }
    }

    pub fn to_ron(&self) -> String {
        use super::writer::{Fields, column, terrain_to_ron, to_ron};
        let grid = self.game.map().grid();
        let units = self.game.pieces().map(|(_, piece)| {
            let at = piece.unit.at();
            let order = piece.order.as_ref().map(|order| {
                let steps = [&at].into_iter().chain(order.way()).zip(order.way());
                let directions = steps.filter_map(|(&from, &to)| grid.direction(from, to));
                let way =
                    directions.map(|direction| char::from(b'0' + direction.0 as u8)).collect();
                OrderProgress { stops: order.stops(), course: order.course, way }
            });
            let carried = piece.carried.map(|carried| (carried.toward, carried.paid.0 as u32));
            to_ron(&UnitProgress { at, carried, order })
        });
        let flags: Vec<_> = self.game.flags().iter().map(|flag| &flag.taken).collect();
        let progress = Fields::default()
            .with("turns_played", self.game.turns_played())
            .with("flags", to_ron(&flags))
            .with("units", column(&units.collect::<Vec<_>>()));
        let fields = Fields::versioned()
            .maybe(
                "origin",
                self.origin.as_ref().map(|path| to_ron(&super::disk::name_from(None, path))),
            )
            .with("progress", progress.block())
            .with("terrain", terrain_to_ron(self.game.map().terrain()))
            .with("scenario", self.start.to_ron(None).trim_end());
        fields.block() + "\n"
    }
}

impl Source {
    pub(super) fn saved_game(&self) -> Result<SavedGame, FileError> {
        let RawSave { version, origin, progress, terrain, scenario } = self.value(self.whole())?;
        self.check_version(version)?;
        let start = self.scenario(scenario, Some(self.terrain(terrain)?))?;
        let damaged =
            |raw: Raw, what: &str| self.fault(raw.0, format!("this save is damaged: {what}"));

        let raw_units: Vec<Raw> = self.value(progress.units)?;
        if raw_units.len() != start.game.units().count() {
            return Err(damaged(progress.units, "these are not the scenario's units"));
        }
        let mut game = start.game.without_units();
        for (raw, (_, unit)) in raw_units.into_iter().zip(start.game.units()) {
            let saved: UnitProgress = self.value(raw)?;
            let id = self.blame(raw, game.add_unit(unit.clone().with_position(saved.at)))?;
            let carried =
                saved.carried.map(|(toward, paid)| Carried { toward, paid: Points(paid.into()) });
            let impossible = || damaged(raw, "no unit could have this order");
            let order =
                saved.order.map(|order| restore(&game, saved.at, order).ok_or_else(impossible));
            if !game.resume_unit(id, carried, order.transpose()?) {
                return Err(impossible());
            }
        }

        let turns_played: u64 = self.value(progress.turns_played)?;
        if turns_played > MOST_TURNS {
            return Err(damaged(progress.turns_played, "no game is this long"));
        }
        let flags: Vec<Option<(String, u64)>> = self.value(progress.flags)?;
        let is_team = |name: &str| game.teams().any(|(_, team, _)| team == name);
        if flags.len() != game.flags().len() || flags.iter().flatten().any(|flag| !is_team(&flag.0))
        {
            return Err(damaged(progress.flags, "these are not the scenario's flags and teams"));
        }
        game.resume(turns_played, flags);
        Ok(SavedGame { start, origin, game })
    }
}

fn restore(game: &Game, mut at: Tile, saved: OrderProgress) -> Option<Order> {
    let grid = game.map().grid();
    let way = saved.way.chars().map(|digit| {
        at = grid.neighbour(at, grid.layout().directions().nth(digit.to_digit(10)? as usize)?)?;
        Some(at)
    });
    Order::new(saved.stops, way.collect::<Option<_>>()?, saved.course)
}
