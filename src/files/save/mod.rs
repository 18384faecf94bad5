//! Saved games: the terrain, the scenario as it began, and where everything stands now.

mod fog;
mod unit;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    FileError, Heading, Scenario, Source,
    ron::{
        cargo::carriers_first,
        writer::{Fields, column, meeting_fields, terrain_to_ron, to_ron},
    },
    source::{Kind, Raw},
};
use crate::{
    rules::Tile,
    state::{MARCH_TURNS, Marching, Sight, TeamId, UnitId},
    turns::{Event, Game},
};
use fog::{KnownText, read_rivals, write_rivals};
use unit::{OrderText, OrderText1, StopText, UnitText};

/// Far more than anybody plays, and far from overflowing a count.
const MOST_TURNS: u64 = 1 << 40;

/// A game in progress, with the scenario that it began as, so that it can be restarted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedGame {
    /// The scenario as it began.
    pub start: Scenario,
    /// The file that the scenario came from. It need not exist any more.
    pub origin: Option<PathBuf>,
    /// Any text that your program keeps with the game. It is `None` in one that was read from a
    /// level, and never in one that was read from a save.
    pub notes: Option<String>,
    /// The game as it stands. It must have the map, units and flags of `start`.
    pub game: Game,
}

#[derive(Deserialize)]
#[serde(rename = "SavedGame", deny_unknown_fields, bound = "'de: 'a")]
struct RawSave<'a> {
    version: Raw<'a>,
    origin: Option<PathBuf>,
    notes: Option<String>,
    /// Until version 5 our game's notes were these two fields.
    stamp: Option<Raw<'a>>,
    news: Option<Raw<'a>>,
    progress: RawProgress<'a>,
    terrain: Raw<'a>,
    scenario: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
struct RawProgress<'a> {
    turns_played: Raw<'a>,
    flags: Raw<'a>,
    #[serde(default)]
    teams: Vec<String>,
    /// The layers that a meeting may name, whether or not a unit has them.
    #[serde(default)]
    layers: Vec<String>,
    /// In fog, one for each team.
    #[serde(default)]
    known: Vec<Raw<'a>>,
    /// The next three fields are for a saved view: whether its map has the tile type for the
    /// unknown, the rivals that it remembers, and the team with the tiles that it sees.
    #[serde(default)]
    has_unknown: bool,
    rivals: Option<Raw<'a>>,
    sight: Option<Raw<'a>>,
    /// For each unit on the march: the team that saw it step, if there is fog, and its turns until it
    /// counts as standing.
    marching: Option<Raw<'a>>,
    #[serde(default)]
    meetings: Vec<Raw<'a>>,
    #[serde(default)]
    unreported: Vec<Event>,
    units: Raw<'a>,
    next_id: Option<Raw<'a>>,
}

impl RawSave<'_> {
    fn notes(&self) -> String {
        match (&self.notes, self.stamp, self.news) {
            (Some(notes), ..) => notes.clone(),
            (None, None, None) => String::new(),
            (None, stamp, news) => {
                let fields = Fields::default().maybe("stamp", stamp.map(|raw| raw.0));
                fields.maybe("news", news.map(|raw| raw.0)).inline()
            }
        }
    }
}

impl SavedGame {
    /// A game that is yet to begin.
    pub fn new(start: Scenario, origin: Option<PathBuf>) -> Self {
        Self { game: start.game.clone(), start, origin, notes: None }
    }

    pub(super) fn resumed(self) -> Scenario {
        Scenario { game: self.game, ..self.start }
    }

    /// The text of a saved game, which [`Source::playable`] reads.
    pub fn to_ron(&self) -> String {
        let grid = self.game.map().grid();
        let mut units = Vec::new();
        let mut next_id = UnitId(0);
        for (id, mover) in self.game.movers() {
            let mut text = unit::write(grid, mover, self.game.turns_played());
            text.id = (id != next_id).then_some(id);
            text.carried.take_if(|_| !self.game.has_sound_carried_points(id));
            units.push(to_ron(&text));
            next_id = UnitId(id.0 + 1);
        }
        let teams: Vec<_> = self.game.all_teams().iter().map(|team| &team.name).collect();
        let layers = self.game.layer_names();
        let flags: Vec<_> = self.game.flags().iter().map(|flag| &flag.taken).collect();
        let knowledge = self.game.all_teams().iter().filter_map(|team| team.knowledge.as_ref());
        let known: Vec<_> =
            knowledge.map(|it| to_ron(&KnownText::new(it, self.game.map()))).collect();
        let terrain = self.game.map().terrain();
        let unreported = self.game.unreported();
        let rivals = write_rivals(self.game.remembered());
        let marching = write_marching(self.game.marching());
        let meetings: Vec<_> = self.game.meetings().iter().map(meeting_fields).collect();
        let progress = Fields::default()
            .with("turns_played", self.game.turns_played())
            .with("flags", to_ron(&flags))
            .with("teams", to_ron(&teams))
            .maybe("layers", (!layers.is_empty()).then(|| to_ron(&layers)))
            .maybe("known", (!known.is_empty()).then(|| column(&known)))
            .maybe("has_unknown", terrain.unknown().map(|_| true))
            .maybe("rivals", (!rivals.is_empty()).then(|| to_ron(&rivals)))
            .maybe("sight", self.game.sight().map(|it| to_ron(&(it.team.0, &it.tiles))))
            .maybe("marching", (!marching.is_empty()).then(|| to_ron(&marching)))
            .maybe("meetings", (!meetings.is_empty()).then(|| column(&meetings)))
            .maybe("unreported", (!unreported.is_empty()).then(|| to_ron(unreported)))
            .with("units", column(&units))
            .maybe("next_id", (next_id != self.game.next_id()).then_some(self.game.next_id().0));
        let fields = Fields::versioned()
            .maybe(
                "origin",
                self.origin.as_ref().map(|path| to_ron(&super::disk::name_from(None, path))),
            )
            .maybe("notes", self.notes.as_ref().filter(|notes| !notes.is_empty()).map(to_ron))
            .with("progress", progress.block())
            .with("terrain", terrain_to_ron(&terrain.without_unknown()))
            .with("scenario", self.start.to_ron_with(None, |_| true).trim_end());
        fields.block() + "\n"
    }
}

type MarchText = (UnitId, Option<usize>, u8);

fn write_marching(marching: &Marching) -> Vec<MarchText> {
    let text = |(&(witness, unit), &turns): (&(Option<TeamId>, _), _)| {
        (unit, witness.map(|team| team.0), turns)
    };
    let mut entries: Vec<_> = marching.iter().map(text).collect();
    entries.sort_unstable();
    entries
}

fn read_marching(entries: Vec<MarchText>, game: &Game) -> Option<Marching> {
    let read = |(unit, witness, turns): MarchText| {
        let is_sound = witness.is_none_or(|team| team < game.all_teams().len())
            && (1..=MARCH_TURNS).contains(&turns);
        is_sound.then_some(((witness.map(TeamId), unit), turns))
    };
    entries.into_iter().map(read).collect()
}

impl Game {
    /// The text of a saved game, which holds the terrain too. Only the undo history is left out.
    pub fn to_ron(&self) -> String {
        let start = Scenario::new("Saved game", self.whole().without_orders());
        SavedGame { start, origin: None, notes: None, game: self.clone() }.to_ron()
    }

    /// Reads a saved game of this or any earlier release. Its units keep their ids.
    pub fn from_ron(text: &str) -> Result<Self, FileError> {
        let source = Source::new(Path::new("saved game"), text);
        match source.kind()? {
            Kind::SavedGame => Ok(source.saved_game()?.game),
            _ => {
                Err(FileError::new(&source.path, "this is not a saved game: it has no `progress`"))
            }
        }
    }
}

/// As the one string of [`Game::to_ron`], so that it outlasts releases in any format.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_ron())
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_ron(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Source {
    pub(super) fn saved_game(&self) -> Result<SavedGame, FileError> {
        let file: RawSave = self.value(self.whole())?;
        let notes = Some(file.notes());
        let RawSave { version, origin, progress, terrain, scenario, .. } = file;
        let version = self.check_version(version)?;
        let mut terrain = self.terrain(terrain)?;
        if progress.has_unknown {
            terrain = terrain.with_unknown().0;
        }
        let start = self.scenario(scenario, Some((terrain, &progress.teams)))?;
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
        let mut game = start.game.without_units();
        self.set_meetings(&mut game, &progress.meetings)?;
        progress
            .layers
            .iter()
            .try_for_each(|name| self.blame(progress.units, game.add_layer(name)))?;
        let mut units = Vec::new();
        let mut rivals = Vec::new();
        for (team, &raw) in (0..).map(TeamId).zip(&progress.known) {
            let known = self.value::<KnownText>(raw)?.read(&game);
            let is_a_team = team.0 < game.all_teams().len();
            let Some((map, tiles, remembered)) = known else {
                return Err(damaged(raw, "no team could know this"));
            };
            if !is_a_team {
                return Err(damaged(raw, "no team could know this"));
            }
            game.resume_knowledge(team, &map, &tiles);
            rivals.push((team, remembered));
        }
        let impossible = |raw| damaged(raw, "no unit could have this order or these points");
        let out_of_order = |raw| damaged(raw, "the units' ids are out of order");
        let mut next_id = UnitId(0);
        let mut placed = Vec::new();
        for (&raw, (_, at_start)) in raw_units.iter().zip(start.game.movers()) {
            let grid = *game.map().grid();
            let id = next_id;
            let read = match version {
                1 => self.value::<UnitText<OrderText1>>(raw)?.read(&grid, turns_played, id),
                2 => self.value::<UnitText<OrderText<Tile>>>(raw)?.read(&grid, turns_played, id),
                _ => {
                    self.value::<UnitText<OrderText<StopText>>>(raw)?.read(&grid, turns_played, id)
                }
            };
            let (at, saved) = read.ok_or_else(|| impossible(raw))?;
            if saved.id < next_id || saved.id.0 == u32::MAX {
                return Err(out_of_order(raw));
            }
            next_id = UnitId(saved.id.0 + 1);
            placed.push((saved.aboard, saved.id, at, at_start, raw));
            units.push(saved);
        }
        let mut carrier_of = Vec::new();
        for &(aboard, .., raw) in &placed {
            let place = aboard.map(|carrier| placed.binary_search_by_key(&carrier, |it| it.1));
            carrier_of
                .push(place.transpose().map_err(|_| damaged(raw, "there is no such carrier"))?);
        }
        let order = carriers_first(&carrier_of)
            .map_err(|place| damaged(raw_units[place], "no carrier can be inside itself"))?;
        for place in order {
            let (aboard, id, at, at_start, raw) = placed[place];
            let unit = at_start.unit.clone().with_position(at);
            self.blame(raw, game.put_from_file(id, unit, aboard.as_slice()))?;
            game.copy_extra_costs(id, at_start);
        }
        rivals.iter().for_each(|(team, remembered)| game.resume_rivals(*team, remembered));
        if let Some(raw) = progress.rivals {
            let rivals = read_rivals(&self.value::<Vec<_>>(raw)?, &game);
            game.resume_view(&rivals.ok_or_else(|| damaged(raw, "no team could know this"))?);
        }
        if let Some(raw) = progress.sight {
            let (team, tiles) = self.value(raw)?;
            if team >= game.all_teams().len() {
                return Err(damaged(raw, "there is no such team"));
            }
            game.resume_sight(Sight { team: TeamId(team), tiles });
        }
        if let Some(raw) = progress.marching {
            let marching = read_marching(self.value(raw)?, &game);
            game.resume_marching(marching.ok_or_else(|| damaged(raw, "no team could know this"))?);
        }
        if let Some(raw) = progress.next_id {
            game.skip_to_id(self.value(raw)?).then_some(()).ok_or_else(|| out_of_order(raw))?;
        }

        let flags: Vec<Option<(String, u64)>> = self.value(progress.flags)?;
        let is_team = |name: &str| game.team_named(name).is_ok();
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
        let line_of = |game: &Game, id| raw_units[game.units().take_while(|it| it.0 != id).count()];
        game.resume_units(units).map_err(|id| impossible(line_of(&game, id)))?;
        game.set_unreported(progress.unreported);
        Ok(SavedGame { start, origin, notes, game })
    }

    pub(super) fn save_heading(&self) -> Result<Heading, FileError> {
        let file: RawSave = self.value(self.whole())?;
        let flags: Vec<Option<(String, u64)>> = self.value(file.progress.flags)?;
        Ok(Heading {
            turns_played: self.value(file.progress.turns_played)?,
            is_over: !flags.is_empty() && flags.iter().all(Option::is_some),
            notes: Some(file.notes()),
            ..self.scenario_heading(&self.value(file.scenario)?)?
        })
    }
}
