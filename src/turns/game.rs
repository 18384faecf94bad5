//! A game, and the one door through which commands change it.

use std::{fmt, sync::Arc};

use super::{
    command::{Command, Event},
    history::History,
    march,
    orders::{self, Instruction},
};
use crate::{
    routing::Tables,
    rules::{Map, Refusal, Rules, Tile, folded},
    state::{Duty, Mover, State, TeamId, Unit, UnitId},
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
    /// For the view that a `Board` shows: the game that is cloned and saved in its place.
    pub(super) whole: Option<Arc<Self>>,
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
        Self { state, history: History::default(), unreported: Vec::new(), whole: None }
    }

    /// A clone of this very game, even if it stands in for another.
    pub(super) fn copy(&self) -> Self {
        let (state, history) = (self.state.clone(), self.history.clone());
        Self { state, history, unreported: self.unreported.clone(), whole: None }
    }

    /// Makes a view answer questions in the place of a `whole` game, which is still the one that
    /// is cloned and saved.
    pub(crate) fn standing_in_for(self, whole: Arc<Self>) -> Self {
        Self { whole: Some(whole), ..self }
    }

    pub(crate) fn whole(&self) -> &Self {
        self.whole.as_deref().unwrap_or(self)
    }

    /// What [`Self::add_unit`] and [`Self::remove_unit`] have caused, such as a sighting or a
    /// blocked order. Whatever is not taken here, the next command reports before its own events.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = std::mem::take(&mut self.unreported);
        // A later change may have made it void.
        events.retain(|event| match *event {
            Event::Blocked { unit, .. } => {
                self.destination(unit).is_some() && self.turns_to_go(unit).is_none()
            }
            Event::Sighted { .. } | Event::LostFromSight { .. } => true,
            _ => event.unit().is_none_or(|unit| self.unit(unit).is_some()),
        });
        events
    }

    pub(crate) fn unreported(&self) -> &[Event] {
        &self.unreported
    }

    pub(crate) fn set_unreported(&mut self, events: Vec<Event>) {
        self.unreported = events;
    }

    /// Carries out a command and reports what happened, in order.
    pub fn apply(&mut self, command: Command) -> Result<Vec<Event>, Refusal> {
        if matches!(command, Command::Undo | Command::Redo) {
            return self.carry_out(command);
        }
        self.unreported = self.take_events();
        let events = self.carry_out(command)?;
        Ok([std::mem::take(&mut self.unreported), events].concat())
    }

    fn carry_out(&mut self, command: Command) -> Result<Vec<Event>, Refusal> {
        if let Some(instruction) = self.instruction(&command)? {
            return match instruction.checked(&self.state)? {
                Some(instruction) => self.play(|state| orders::give(state, &instruction)),
                None => Ok(Vec::new()),
            };
        }
        let (state, unreported) = (&mut self.state, &mut self.unreported);
        match command {
            Command::NextTurn => self.play_turn(None),
            Command::TeamTurn(team) => self.play_turn(Some(self.team_named(&team)?)),
            Command::MoveNow(unit) => self.move_now(unit),
            Command::Spend(unit, points) => self.spend(unit, points),
            Command::Stun(unit, turns) => self.stun(unit, turns),
            Command::Place(places) => self.place(&places),
            Command::SetExtraCosts(whom, costs) => self.set_extra_costs(whom, &costs),
            Command::SetLink(from, to, price) => self.set_link(from, to, price),
            Command::LimitLink(from, to, team, movement) => {
                self.limit_link([from, to], team.as_deref(), &movement)
            }
            Command::Forget(team, rival) => self.forget(&team, rival),
            Command::SetTiles(tiles, name) => self.set_tiles(&tiles, &name),
            Command::SetEdge(a, b, name) => self.set_edges(&[(a, b)], name.as_deref()),
            Command::Undo => self.history.undo(state, unreported).map(|()| vec![Event::Restored]),
            Command::Redo => self.history.redo(state, unreported).map(|()| vec![Event::Restored]),
            // The rest are orders.
            _ => Ok(Vec::new()),
        }
    }

    /// What a command tells units to do, if it is an order.
    pub(super) fn instruction(&self, command: &Command) -> Result<Option<Instruction>, Refusal> {
        let go_on =
            |units: &[UnitId], to, pause| Instruction::GoOn { units: units.to_vec(), to, pause };
        Ok(Some(match *command {
            Command::Go(unit, to) => Instruction::Go(vec![unit], to),
            Command::GoTogether(ref units, to) => Instruction::Go(units.clone(), to),
            Command::GoOn(unit, to) => go_on(&[unit], to, false),
            Command::GoOnNextTurn(unit, to) => go_on(&[unit], to, true),
            Command::GoOnTogether(ref units, to) => go_on(units, to, false),
            Command::GoOnTogetherNextTurn(ref units, to) => go_on(units, to, true),
            Command::GoNear(unit, target, radius) => {
                Instruction::GoNear(unit, self.near(unit, target, radius)?)
            }
            Command::Stop(unit) => Instruction::Stop(unit, None),
            Command::Hold(unit) => Instruction::Stop(unit, Some(Duty::Hold)),
            Command::Explore(unit) => Instruction::Stop(unit, Some(Duty::Explore)),
            _ => return Ok(None),
        }))
    }

    /// For one team, or for all.
    fn play_turn(&mut self, team: Option<TeamId>) -> Result<Vec<Event>, Refusal> {
        self.play(|state| march::play_turn(state, team))
    }

    fn move_now(&mut self, unit: UnitId) -> Result<Vec<Event>, Refusal> {
        if self.known(unit)?.order.is_none() {
            return Ok(Vec::new());
        }
        let (before, revelations) = (self.history.clone(), self.revelations());
        let events = self.play(|state| march::move_now(state, unit))?;
        if events.is_empty() && self.revelations() == revelations {
            self.history = before;
        }
        Ok(events)
    }

    /// Makes a move that undo can take back.
    pub(super) fn play(
        &mut self,
        act: impl FnOnce(&mut State) -> Vec<Event>,
    ) -> Result<Vec<Event>, Refusal> {
        if self.is_over() {
            return Err(Refusal::GameOver);
        }
        self.history.record(&self.state.position, &self.unreported);
        let (before, events) = (self.revelations(), act(&mut self.state));
        if self.revelations() != before {
            self.history.forget();
        }
        Ok(events)
    }

    /// Starts remembering orders and turns for [`Command::Undo`].
    ///
    /// A change to the map, the rules or the set of units cannot be undone, and starts the
    /// history afresh. So does a move that shows new ground or a hidden unit to a team that the
    /// computer does not play.
    pub fn keep_history(&mut self) {
        self.history.is_kept = true;
    }

    /// Whether there is something to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is something to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub(crate) fn forget_history(&mut self) {
        self.history.forget();
    }

    pub(crate) fn drop_history(&mut self) {
        self.history = History::default();
    }

    /// The map.
    pub fn map(&self) -> &Map {
        &self.state.map
    }

    /// While this is held, a change to the map makes a new one, so its address tells them apart.
    pub(crate) fn shared_map(&self) -> Arc<Map> {
        self.state.map.clone()
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.state.tables
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.state.rules
    }

    /// How many turns have been played.
    pub fn turns_played(&self) -> u64 {
        self.state.position.turns_played
    }

    /// A unit, unless it has been removed.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.state.get(id).map(|mover| &mover.unit)
    }

    /// Every unit, in the order they were added.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.movers().map(|(id, mover)| (id, &mover.unit))
    }

    /// The units on a tile.
    pub fn units_at(&self, tile: Tile) -> &[UnitId] {
        if self.map().grid().contains(tile) { self.state.crowd.at(tile) } else { &[] }
    }

    /// The first unit with this name, in any letter case.
    pub fn unit_named(&self, name: &str) -> Result<UnitId, Refusal> {
        let key = folded(name);
        let found = self.units().find(|(_, unit)| folded(unit.name()) == key);
        let names = self.units().map(|(_, unit)| unit.name());
        found.map(|(id, _)| id).ok_or_else(|| Refusal::unknown_name("unit", name, names))
    }

    /// Where a unit's order ends, if it has one.
    pub fn destination(&self, id: UnitId) -> Option<Tile> {
        Some(self.state.get(id)?.order.as_ref()?.destination())
    }

    /// Whether a unit's order has a step in this turn.
    pub(crate) fn can_go_now(&self, id: UnitId) -> bool {
        let order = self.state.get(id).and_then(|mover| mover.order.as_ref());
        order.is_some_and(|order| order.schedule.tiles_in(self.turns_played() + 1).next().is_some())
    }

    pub(crate) fn waypoint_count(&self, id: UnitId) -> usize {
        let order = self.state.get(id).and_then(|mover| mover.order.as_ref());
        order.map_or(0, |order| order.waypoints().len())
    }

    /// Builds tables that make long searches several times faster, for the units there now.
    ///
    /// It takes about a second and 64 MB for each movement type on a 1024×1024 map, up to 512 MB
    /// in all, and never changes a route. Clones share the tables until one's map or rules change,
    /// so call this on a clone in another thread and carry on.
    pub fn prepare(&self) {
        self.prepare_while(|_| true);
    }

    /// [`Self::prepare`], telling `proceed` the share that is done and stopping if it says so.
    pub(crate) fn prepare_while(&self, proceed: impl FnMut(f32) -> bool) {
        // In fog a team's map changes with every step, and the true one is never searched.
        if self.rules().fog {
            return;
        }
        let movers = self.movers().map(|(_, mover)| (mover.movement, mover.unit.speed));
        self.tables().prepare(self.map(), self.rules(), movers, proceed);
    }

    /// [`Self::prepare`] for one unit alone.
    pub(crate) fn prepare_for(&self, id: UnitId) {
        if self.rules().fog {
            return;
        }
        let mover = self.state.get(id).map(|mover| (mover.movement, mover.unit.speed));
        self.tables().prepare(self.map(), self.rules(), mover.into_iter(), |_| true);
    }

    /// A copy without the history, and without the tables, which are large.
    pub(crate) fn without_tables(&self) -> Self {
        let mut state = self.state.clone();
        state.tables = Tables::default();
        for knowledge in state.teams.iter_mut().filter_map(|team| team.knowledge.as_mut()) {
            Arc::make_mut(knowledge).tables = Tables::default();
        }
        Self::of(state)
    }

    pub(crate) fn known(&self, id: UnitId) -> Result<&Mover, Refusal> {
        self.state.get(id).ok_or(Refusal::NoSuchUnit)
    }

    pub(crate) fn movers(&self) -> impl Iterator<Item = (UnitId, &Mover)> {
        self.state.movers()
    }
}
