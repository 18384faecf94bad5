//! The state of a game, and the one door through which commands change it.

use std::{fmt, sync::Arc};

use super::{Command, Event, Flag, Piece, TeamId, Unit, UnitId, crowd::Crowd, history::History};
use crate::{
    routing::{Atlas, Planner},
    rules::{Map, Refusal, Rules, Tile},
};

/// All that orders and turns change. Undo keeps copies of this, and not of the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Position {
    /// By id; a removed unit leaves a gap.
    pub pieces: Vec<Option<Piece>>,
    pub flags: Vec<Flag>,
    pub turns_played: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Team {
    pub name: Arc<str>,
    pub key: String,
    pub computer: bool,
    pub units: usize,
}

/// A map, its rules, and the units on it.
///
/// The same commands give the same game on every run and platform. A clone shares the map, so it
/// is cheap enough to hand to another thread.
///
/// ```
/// use marchland::{Command, Game, Layout, Map, Rules, Terrain, Tile, Unit, Wrap};
///
/// let map = Map::from_rows(Terrain::shipped(), Layout::Square8, Wrap::Off, &["....~."])?;
/// let mut game = Game::new(map, Rules::default());
/// let scout = game.add_unit(Unit::new("Scout", (0, 0)))?;
///
/// game.apply(Command::Go(scout, Tile::new(5, 0)))?;
/// assert_eq!(game.route(scout).and_then(|route| route.turns()), Some(3));
///
/// game.apply(Command::NextTurn)?;
/// assert_eq!(game.unit(scout).map(Unit::at), Some(Tile::new(2, 0)));
/// # Ok::<(), marchland::Refusal>(())
/// ```
#[derive(Clone)]
pub struct Game {
    pub(super) map: Arc<Map>,
    pub(super) rules: Rules,
    pub(super) teams: Vec<Team>,
    pub(super) position: Position,
    pub(super) crowd: Crowd,
    pub(super) atlas: Atlas,
    pub(super) history: Option<History>,
    pub(super) unit_count: usize,
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut game = f.debug_struct("Game");
        game.field("grid", self.map.grid()).field("rules", &self.rules);
        game.field("position", &self.position).finish_non_exhaustive()
    }
}

impl Game {
    /// A game with no units yet.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self {
            crowd: Crowd::new(*map.grid()),
            map: Arc::new(map),
            rules,
            teams: Vec::new(),
            position: Position::default(),
            atlas: Atlas::default(),
            history: None,
            unit_count: 0,
        }
    }

    /// Carries out a command and reports what happened, in order.
    pub fn apply(&mut self, command: Command) -> Result<Vec<Event>, Refusal> {
        let mut events = Vec::new();
        match command {
            Command::Go(unit, to) | Command::GoOn(unit, to) => {
                let stops = self.stops_for(unit, to, matches!(command, Command::GoOn(..)))?;
                self.play(|game| game.give_order(unit, stops, &mut events))?;
            }
            Command::Stop(unit) => {
                if self.known(unit)?.order.is_some() {
                    self.play(|game| game.piece_mut(unit).order = None)?;
                }
            }
            Command::NextTurn => self.play(|game| game.next_turn(&mut events))?,
            Command::SetTiles(tiles, name) => return self.set_tiles(&tiles, &name),
            Command::SetEdge(a, b, name) => return self.set_edges(&[(a, b)], name.as_deref()),
            Command::Undo => return self.undo(),
            Command::Redo => return self.redo(),
        }
        Ok(events)
    }

    /// Makes a move that undo can take back.
    fn play(&mut self, make_move: impl FnOnce(&mut Self)) -> Result<(), Refusal> {
        if self.is_over() {
            return Err(Refusal::GameOver);
        }
        if let Some(history) = &mut self.history {
            history.record(&self.position);
        }
        make_move(self);
        Ok(())
    }

    /// The map.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// While this is held, a change to the map makes a new one, so its address tells them apart.
    pub(crate) fn shared_map(&self) -> Arc<Map> {
        self.map.clone()
    }

    pub(crate) fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How many turns have been played.
    pub fn turns_played(&self) -> u64 {
        self.position.turns_played
    }

    /// A unit, unless it has been removed.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.known(id).ok().map(|piece| &piece.unit)
    }

    /// Every unit, in the order they were added.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.pieces().map(|(id, piece)| (id, &piece.unit))
    }

    /// The units on a tile.
    pub fn units_at(&self, tile: Tile) -> &[UnitId] {
        if self.map.grid().contains(tile) { self.crowd.at(tile) } else { &[] }
    }

    /// The first unit with this name, in any letter case.
    pub fn unit_named(&self, name: &str) -> Result<UnitId, Refusal> {
        let key = crate::rules::folded(name);
        let found = self.units().find(|(_, unit)| crate::rules::folded(unit.name()) == key);
        let names = self.units().map(|(_, unit)| unit.name());
        found.map(|(id, _)| id).ok_or_else(|| Refusal::unknown_name("unit", name, names))
    }

    /// Where a unit's order ends, if it has one.
    pub fn destination(&self, id: UnitId) -> Option<Tile> {
        Some(self.known(id).ok()?.order.as_ref()?.destination)
    }

    /// Whether the computer plays this unit's team.
    pub fn is_computer(&self, id: UnitId) -> bool {
        self.known(id).is_ok_and(|piece| self.teams[piece.team.0].computer)
    }

    /// Builds tables that make long searches several times faster, for the units there now.
    ///
    /// It takes about a second and 64 MB for each movement type on a 1024×1024 map, and never
    /// changes a route. Clones share the tables until one's map or rules change, so call this on
    /// a clone in another thread and carry on.
    pub fn prepare(&self) {
        self.prepare_while(|_| true);
    }

    /// [`Self::prepare`], telling `proceed` the share that is done and stopping if it says so.
    pub(crate) fn prepare_while(&self, proceed: impl FnMut(f32) -> bool) {
        let movers = self.pieces().map(|(_, piece)| (piece.movement, piece.unit.speed));
        self.atlas.prepare(&self.map, &self.rules, movers, proceed);
    }

    /// [`Self::prepare`] for one unit alone.
    pub(crate) fn prepare_for(&self, id: UnitId) {
        let mover = self.known(id).map(|piece| (piece.movement, piece.unit.speed));
        self.atlas.prepare(&self.map, &self.rules, mover.into_iter(), |_| true);
    }

    /// A copy without the history, and without the tables, which are large.
    pub(crate) fn without_tables(&self) -> Self {
        Self { atlas: Atlas::default(), history: None, ..self.clone() }
    }

    /// The teams that have units, in order of first appearance.
    pub(crate) fn teams(&self) -> impl Iterator<Item = (TeamId, &str, bool)> {
        let teams = self.teams.iter().enumerate().filter(|(_, team)| team.units > 0);
        teams.map(|(id, team)| (TeamId(id), &*team.name, team.computer))
    }

    pub(crate) fn known(&self, id: UnitId) -> Result<&Piece, Refusal> {
        self.position.pieces.get(id.0 as usize).and_then(Option::as_ref).ok_or(Refusal::NoSuchUnit)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (UnitId, &Piece)> {
        let slots = (0..).map(UnitId).zip(&self.position.pieces);
        slots.filter_map(|(id, piece)| Some((id, piece.as_ref()?)))
    }

    #[inline]
    pub(super) fn piece(&self, id: UnitId) -> &Piece {
        self.position.pieces[id.0 as usize].as_ref().expect("ids are checked at the door")
    }

    pub(super) fn piece_mut(&mut self, id: UnitId) -> &mut Piece {
        self.position.pieces[id.0 as usize].as_mut().expect("ids are checked at the door")
    }

    pub(super) fn planner(&self, id: UnitId) -> Planner<'_> {
        let piece = self.piece(id);
        self.atlas.planner(&self.map, &self.rules, piece.movement, piece.unit.speed)
    }

    /// Puts a unit on a tile, with no check.
    pub(super) fn shift_to(&mut self, id: UnitId, to: Tile) {
        let piece = self.piece_mut(id);
        piece.carried = None;
        let from = std::mem::replace(&mut piece.unit.at, to);
        self.crowd.remove(id, from);
        self.crowd.add(id, to);
    }
}
