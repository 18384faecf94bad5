//! Saved games: the terrain, the scenario as it began, and where everything stands now.

use std::path::PathBuf;

use serde::Deserialize;

use super::{
    FileError, Scenario, Source,
    saved_unit::{self, OrderText, OrderText1, UnitText},
    source::Raw,
};
use crate::turns::{Game, SavedUnit};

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
        let units = self
            .game
            .movers()
            .map(|(_, mover)| to_ron(&saved_unit::write(grid, mover, self.game.turns_played())));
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
        let version = self.check_version(version)?;
        let start = self.scenario(scenario, Some(self.terrain(terrain)?))?;
        let damaged =
            |raw: Raw, what: &str| self.fault(raw.0, format!("this save is damaged: {what}"));

        let turns_played: u64 = self.value(progress.turns_played)?;
        if turns_played > MOST_TURNS {
            return Err(damaged(progress.turns_played, "no game is this long"));
        }
        let raw_units: Vec<Raw> = self.value(progress.units)?;
        if raw_units.len() != start.game.units().count() {
            return Err(damaged(progress.units, "these are not the scenario's units"));
        }
        let (mut game, mut units) = (start.game.without_units(), Vec::new());
        let impossible = |raw| damaged(raw, "no unit could have this order or these points");
        for (&raw, (_, unit)) in raw_units.iter().zip(start.game.units()) {
            let grid = *game.map().grid();
            let read = match version {
                1 => self.value::<UnitText<OrderText1>>(raw)?.read(&grid, turns_played),
                _ => self.value::<UnitText<OrderText>>(raw)?.read(&grid, turns_played),
            };
            let (at, carried, order) = read.ok_or_else(|| impossible(raw))?;
            let id = self.blame(raw, game.add_unit(unit.clone().with_position(at)))?;
            units.push(SavedUnit { id, carried, order });
        }

        let flags: Vec<Option<(String, u64)>> = self.value(progress.flags)?;
        let is_team = |name: &str| game.teams().any(|(_, team, _)| team == name);
        if flags.len() != game.flags().len() || flags.iter().flatten().any(|flag| !is_team(&flag.0))
        {
            return Err(damaged(progress.flags, "these are not the scenario's flags and teams"));
        }
        if flags.iter().flatten().any(|(_, turn)| !(1..=turns_played).contains(turn)) {
            return Err(damaged(
                progress.flags,
                "a flag was taken in a turn that has not been played",
            ));
        }
        game.resume_flags(turns_played, flags);
        game.resume_units(units).map_err(|id| impossible(raw_units[id.0 as usize]))?;
        Ok(SavedGame { start, origin, game })
    }
}
