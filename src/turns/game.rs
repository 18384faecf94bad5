//! The type `Game`. Its methods are in the other files, by topic.

use std::{fmt, sync::Arc};

use super::{command::Event, history::History};
use crate::{
    planning::{Planner, View},
    rules::{Map, Rules},
    state::{Sight, State, UnitId},
};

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
pub struct Game {
    pub(super) state: State,
    pub(super) history: History,
    /// What adding and removing units has caused, until it is reported.
    pub(super) unreported: Vec<Event>,
    /// For the view that a `Board` shows: the whole game. That is the one that is cloned and saved,
    /// and that answers about the rules, sight and undo.
    pub(super) whole: Option<Arc<Self>>,
    /// For a view: what its team saw when it was made.
    pub(super) sight: Option<Arc<Sight>>,
}

impl Clone for Game {
    fn clone(&self) -> Self {
        self.whole().copy()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut game = f.debug_struct("Game");
        game.field("grid", self.map().grid()).field("rules", self.rules());
        game.field("position", &self.state.position).finish_non_exhaustive()
    }
}

impl Game {
    /// A game with no units yet.
    pub fn new(map: Map, rules: Rules) -> Self {
        Self::of(State::new(Arc::new(map), rules))
    }

    pub(super) fn of(state: State) -> Self {
        Self {
            state,
            history: History::default(),
            unreported: Vec::new(),
            whole: None,
            sight: None,
        }
    }

    /// A clone of this game itself. `clone` gives the whole game for a `Board`'s view.
    pub(super) fn copy(&self) -> Self {
        let state = self.state.clone();
        let history = self.history.clone();
        Self {
            state,
            history,
            unreported: self.unreported.clone(),
            whole: None,
            sight: self.sight.clone(),
        }
    }

    /// Makes a view answer questions in the place of a `whole` game, which is still the one that
    /// is cloned and saved.
    #[cfg(feature = "movement")]
    pub(crate) fn standing_in_for(self, whole: Arc<Self>) -> Self {
        Self { whole: Some(whole), ..self }
    }

    pub(crate) fn whole(&self) -> &Self {
        self.whole.as_deref().unwrap_or(self)
    }

    /// The map.
    pub fn map(&self) -> &Map {
        &self.state.map
    }

    /// The map as a shared pointer. While it is held any change makes a new map, so the address
    /// tells versions apart.
    pub fn shared_map(&self) -> Arc<Map> {
        self.state.map.clone()
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.whole().state.rules
    }

    /// How many turns have been played.
    pub fn turns_played(&self) -> u64 {
        self.state.position.turns_played
    }

    /// The orders of a unit's team, as they stand.
    pub(super) fn planner(&self, unit: UnitId) -> Option<Planner<'_>> {
        Some(Planner::new(View::new(&self.state, self.state.get(unit)?.team)))
    }
}
