//! The facts of a game, and the indexes that are kept in step with them. Nothing here decides.

mod cargo;
mod crowd;
mod flag;
mod fog;
mod ids;
mod leg;
mod marching;
mod meeting;
mod order;
mod reservations;
mod schedule;
mod unit;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use cargo::Carriers;
pub(crate) use cargo::Room;
pub(crate) use crowd::{Crowd, LastSeen, Remembered};
pub use flag::Flag;
pub(crate) use fog::{Knowledge, MOST_TEAMS_IN_FOG, Sight, Sighting};
pub use ids::UnitId;
pub(crate) use ids::{LayerId, TeamId};
pub(crate) use leg::{Aim, Leg};
pub(crate) use marching::{MARCH_TURNS, Marching};
pub use meeting::{Meeting, MeetingRule};
pub use order::Cause;
pub(crate) use order::{Avoids, Order, Setbacks, Status};
pub(crate) use reservations::{Reservation, Reservations};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use schedule::{FOR_GOOD, Move, Schedule, Visit};
pub use unit::Unit;
pub(crate) use unit::{Duty, LONGEST_STUN, MOST_UNITS, Mover, PLAYER};

use crate::{
    routing::{Carried, Router, Tables},
    rules::{ExtraCosts, Extras, Map, Points, Rules, Shortfall, Tile, folded},
};

/// All that orders and turns change. Undo keeps copies of this, and not of the map.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Position {
    /// Copies share each unit until it changes, so a step of undo holds little but what changed.
    movers: FxHashMap<UnitId, Arc<Mover>>,
    /// The keys of `movers`, in order.
    ids: BTreeSet<UnitId>,
    pub next_id: u32,
    pub extra_costs: FxHashMap<TeamId, Arc<ExtraCosts>>,
    pub meetings: Arc<[MeetingRule]>,
    pub flags: Vec<Flag>,
    pub turns_played: u64,
    pub marching: Marching,
    /// In fog: how long the log of what each team has learnt is.
    pub learnt: Vec<usize>,
    /// In fog: the rivals that each team remembers.
    pub remembered: Vec<Remembered>,
}

impl Position {
    pub fn size(&self) -> usize {
        self.movers.len() + self.flags.len()
    }
}

#[derive(Clone)]
pub(crate) struct Team {
    pub name: Arc<str>,
    pub computer: bool,
    /// The first team of its alliance, which may be itself.
    pub alliance: TeamId,
    pub units: BTreeSet<UnitId>,
    /// The units with orders. An alliance is planned as one, so its first team holds these and the
    /// reservations for all.
    pub ordered: BTreeSet<UnitId>,
    /// Those of them that are promised nothing, or have no move scheduled.
    pub waiting: BTreeSet<UnitId>,
    pub reservations: Arc<Reservations>,
    /// `None` without fog, when it knows all.
    pub knowledge: Option<Arc<Knowledge>>,
}

#[derive(Clone)]
pub(crate) struct State {
    pub map: Arc<Map>,
    pub rules: Rules,
    pub tables: Tables,
    pub teams: Vec<Team>,
    /// By folded name.
    team_index: FxHashMap<String, TeamId>,
    /// By folded name.
    layers: FxHashMap<String, LayerId>,
    pub position: Position,
    pub crowd: Crowd,
    carriers: Carriers,
    /// The tiles of the flags.
    pub flagged: Arc<FxHashSet<Tile>>,
    /// In fog: what a team knows that has seen nothing. All of those share its map.
    ignorance: Option<Arc<Knowledge>>,
}

impl State {
    pub fn new(map: Arc<Map>, rules: Rules) -> Self {
        let crowd = Crowd::new(*map.grid());
        let (tables, teams, position, flagged, team_index, layers, carriers) = Default::default();
        let ignorance = rules.fog.then(|| Arc::new(Knowledge::new(&map, &rules)));
        Self {
            map,
            rules,
            tables,
            teams,
            position,
            crowd,
            carriers,
            flagged,
            team_index,
            layers,
            ignorance,
        }
    }

    /// The same teams, flags and turn, with no units, on this map and under these rules.
    pub fn emptied(&self, map: Arc<Map>, rules: Rules) -> Self {
        // The tables are of the true map, so fog does not bear on them.
        let is_same_ground =
            Arc::ptr_eq(&map, &self.map) && Rules { fog: rules.fog, ..self.rules } == rules;
        let mut state = Self::new(map, rules);
        if is_same_ground {
            state.tables = self.tables.clone();
        }
        for team in &self.teams {
            let id = state.team_called(&team.name);
            (state.teams[id.0].computer, state.teams[id.0].alliance) =
                (team.computer, team.alliance);
        }
        state.position.next_id = self.position.next_id;
        state.position.extra_costs = self.position.extra_costs.clone();
        state.position.meetings = self.position.meetings.clone();
        state.layers = self.layers.clone();
        state.flagged = self.flagged.clone();
        state.position.flags = self.position.flags.clone();
        state.position.turns_played = self.position.turns_played;
        state
    }

    pub fn get(&self, id: UnitId) -> Option<&Mover> {
        self.position.movers.get(&id).map(Arc::as_ref)
    }

    #[inline]
    pub fn mover(&self, id: UnitId) -> &Mover {
        self.get(id).expect("ids are checked at the door")
    }

    pub fn movers(&self) -> impl Iterator<Item = (UnitId, &Mover)> {
        self.position.ids.iter().map(|&id| (id, self.mover(id)))
    }

    pub fn unit_count(&self) -> usize {
        self.position.ids.len()
    }

    pub fn unused_id(&self) -> UnitId {
        UnitId(self.position.next_id)
    }

    pub fn router(&self, id: UnitId) -> Router<'_> {
        self.router_at_speed(id, self.mover(id).unit.speed)
    }

    pub fn router_at_speed(&self, id: UnitId, speed: Points) -> Router<'_> {
        let mover = self.mover(id);
        let (map, tables) = self
            .knowledge(mover.team)
            .map_or((&self.map, &self.tables), |it| (&it.map, &it.tables));
        let router = tables.router(map, &self.rules, mover.movement, speed);
        let router = router.with_limits(self.extras(mover), &mover.unit.team);
        if !self.has_carriers() {
            return router;
        }
        router.with_carriers(move |tile| self.carriers_for(id, tile).next().is_some())
    }

    pub fn extras<'a>(&'a self, mover: &'a Mover) -> Extras<'a> {
        let costs = [mover.extra_costs.as_ref(), self.position.extra_costs.get(&mover.team)];
        Extras { costs, leaves: mover.aboard.map(|_| mover.unit.at), boards: None }
    }

    pub fn team_ids(&self) -> impl Iterator<Item = TeamId> + use<> {
        (0..self.teams.len()).map(TeamId)
    }

    /// The first team of each alliance.
    pub fn alliances(&self) -> Vec<TeamId> {
        self.team_ids().filter(|&team| self.alliance(team) == team).collect()
    }

    #[inline]
    pub fn alliance(&self, team: TeamId) -> TeamId {
        self.teams[team.0].alliance
    }

    /// Every unit that has an order.
    pub fn ordered(&self) -> Vec<UnitId> {
        self.teams.iter().flat_map(|team| &team.ordered).copied().collect()
    }

    pub fn find_team(&self, name: &str) -> Option<TeamId> {
        self.team_index.get(&folded(name)).copied()
    }

    /// The team of this name, which is founded if there is none.
    pub fn team_called(&mut self, name: &str) -> TeamId {
        self.find_team(name).unwrap_or_else(|| {
            let (units, ordered, waiting, reservations) = Default::default();
            self.team_index.insert(folded(name), TeamId(self.teams.len()));
            self.teams.push(Team {
                name: name.into(),
                computer: false,
                alliance: TeamId(self.teams.len()),
                units,
                ordered,
                waiting,
                reservations,
                knowledge: self.ignorant(),
            });
            TeamId(self.teams.len() - 1)
        })
    }

    /// The folded names of the layers that units have or had, or that have been added, in order.
    pub fn layer_names(&self) -> BTreeSet<&str> {
        self.layers.keys().map(String::as_str).filter(|name| !name.is_empty()).collect()
    }

    pub fn layer_called(&mut self, name: &str) -> LayerId {
        let new = LayerId(self.layers.len() as u32);
        *self.layers.entry(folded(name)).or_insert(new)
    }

    /// Adds, replaces or removes a unit, with no check. Returns what was there.
    pub fn put(&mut self, id: UnitId, mut new: Option<Mover>) -> Option<Mover> {
        if let Some(cargo) = &mut new
            && let Some(carrier) = cargo.aboard.and_then(|carrier| self.get(carrier))
        {
            cargo.unit.at = carrier.unit.at;
        }
        let position = &mut self.position;
        let rules = &self.rules;
        position.next_id = position.next_id.max(id.0 + 1);
        let old = position.movers.remove(&id).map(Arc::unwrap_or_clone);
        if let Some(old) = &old {
            self.teams[old.team.0].units.remove(&id);
            let team = first_ally(&mut self.teams, old.team);
            team.note_order(id, None);
            team.reserve(
                id,
                old.layer,
                old.reserved(rules, old.order.as_ref()),
                std::iter::empty(),
            );
            position.ids.remove(&id);
        }
        if let Some(new) = &new {
            self.teams[new.team.0].units.insert(id);
            let team = first_ally(&mut self.teams, new.team);
            team.note_order(id, new.order.as_ref());
            team.reserve(
                id,
                new.layer,
                std::iter::empty(),
                new.reserved(rules, new.order.as_ref()),
            );
            position.ids.insert(id);
        }
        let [from, to] = [&old, &new].map(|mover| mover.as_ref().and_then(Mover::stands_on));
        self.carriers.replace(id, old.as_ref(), new.as_ref());
        position.movers.extend(new.map(|new| (id, Arc::new(new))));
        self.crowd.shift(id, from, to);
        self.move_cargo(id);
        old
    }

    /// Changes a unit within its team.
    pub fn update(&mut self, id: UnitId, change: impl FnOnce(&mut Mover)) {
        self.update_without_cargo(id, change);
        self.move_cargo(id);
    }

    fn update_without_cargo(&mut self, id: UnitId, change: impl FnOnce(&mut Mover)) {
        let Some(new) = self.position.movers.get_mut(&id) else { return };
        let old = Mover::clone(new);
        let new = Arc::make_mut(new);
        let rules = &self.rules;
        let team = first_ally(&mut self.teams, new.team);
        change(new);
        self.crowd.shift(id, old.stands_on(), new.stands_on());
        team.note_order(id, new.order.as_ref());
        if (old.unit.at, old.aboard, &old.order) != (new.unit.at, new.aboard, &new.order) {
            let before = old.reserved(rules, old.order.as_ref());
            team.reserve(id, new.layer, before, new.reserved(rules, new.order.as_ref()));
        }
        self.carriers.replace(id, Some(&old), Some(new));
    }

    /// Makes these teams allies of each other and of nobody else.
    pub fn ally(&mut self, members: &BTreeSet<TeamId>) {
        self.position.marching.clear();
        let ordered = self.ordered();
        let movers: Vec<_> = ordered.into_iter().map(|id| (id, self.put(id, None))).collect();
        // Each alliance goes by its first team, and that may be one that is leaving.
        let mut firsts = BTreeMap::new();
        for (id, team) in self.team_ids().zip(&mut self.teams) {
            let alliance = (!members.contains(&id)).then_some(team.alliance);
            team.alliance = *firsts.entry(alliance).or_insert(id);
        }
        movers.into_iter().for_each(|(id, mover)| _ = self.put(id, mover));
    }

    /// Takes away points that were carried toward a step that is gone.
    pub fn drop_void_points(&mut self, units: Vec<UnitId>) {
        let carriers = units.into_iter().filter_map(|id| Some((id, self.mover(id).carried?)));
        let void: Vec<_> = carriers.filter(|&(id, carried)| !self.may_carry(id, carried)).collect();
        void.into_iter().for_each(|(id, _)| self.update(id, |mover| mover.carried = None));
    }

    pub fn may_carry(&self, id: UnitId, carried: Carried) -> bool {
        let price = || self.router(id).ground.price(self.mover(id).unit.at, carried.toward);
        self.rules.shortfall == Shortfall::Carry && price().is_some_and(|price| !price.is_turn())
    }

    /// Goes to another position of the same units.
    pub fn restore(&mut self, position: &Position) {
        for &id in &position.ids {
            let then = &position.movers[&id];
            if !self.position.movers.get(&id).is_some_and(|now| Arc::ptr_eq(now, then)) {
                self.update_without_cargo(id, |now| now.clone_from(then));
            }
        }
        self.position.movers.clone_from(&position.movers);
        self.position.extra_costs = position.extra_costs.clone();
        self.position.meetings = position.meetings.clone();
        self.position.flags = position.flags.clone();
        self.position.turns_played = position.turns_played;
        self.position.marching = position.marching.clone();
        self.restore_knowledge(position);
    }
}

impl Team {
    fn note_order(&mut self, id: UnitId, order: Option<&Order>) {
        let is_waiting = order.is_some_and(|it| !it.is_promised() || it.schedule.is_empty());
        for (units, belongs) in
            [(&mut self.ordered, order.is_some()), (&mut self.waiting, is_waiting)]
        {
            if belongs {
                units.insert(id);
            } else {
                units.remove(&id);
            }
        }
    }

    fn reserve(
        &mut self,
        id: UnitId,
        layer: LayerId,
        old: impl Iterator<Item = Visit>,
        new: impl Iterator<Item = Visit>,
    ) {
        let mut old = old.peekable();
        let mut new = new.peekable();
        // A clone of the game may share the reservations, so they are not copied for nothing.
        if old.peek().or(new.peek()).is_some() {
            Arc::make_mut(&mut self.reservations).replace(id, layer, old, new);
        }
    }
}

fn first_ally(teams: &mut [Team], team: TeamId) -> &mut Team {
    &mut teams[teams[team.0].alliance.0]
}
