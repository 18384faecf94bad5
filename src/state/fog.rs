//! What each team knows in fog: the map as it was last seen, the units that are in sight, and
//! the rivals that were.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Crowd, LastSeen, Mover, Position, Remembered, State, TeamId, Unit, UnitId};
use crate::{
    routing::Tables,
    rules::{Map, Rules, Tile, TileMemory, seen_from},
};

/// The most teams with units in fog, where each has a map of its own.
pub(crate) const MOST_TEAMS_IN_FOG: usize = 32;

#[derive(Clone)]
pub(crate) struct Knowledge {
    pub map: Arc<Map>,
    pub tables: Tables,
    /// The team's own units, and the others that are in sight or remembered.
    pub crowd: Crowd,
    /// The units in sight, by id.
    pub seen: FxHashMap<UnitId, LastSeen>,
    /// What each unit of the team and its allies sees.
    eyes: FxHashMap<UnitId, Eye>,
    /// Those of the units that see each tile, some more than once.
    in_sight: FxHashMap<Tile, Vec<UnitId>>,
    /// Each tile that it has learnt or corrected, with what it knew before unless that was nothing.
    /// Those past `learnt` have been undone.
    log: Vec<(Tile, Option<Box<TileMemory>>)>,
    learnt: usize,
    /// Goes up whenever the map or a rival is seen to change.
    pub changes: usize,
    /// Goes up whenever new ground or a rival comes into sight, or one is found to have gone.
    pub revelations: usize,
}

/// What one unit sees.
#[derive(Clone)]
struct Eye {
    at: Tile,
    tiles: Vec<Tile>,
    /// Those of the tiles that it sees past other units, as if it stood next to them.
    glimpsed: Vec<Tile>,
}

/// From how many steps at most a unit on its tile of a map is seen, if it is hidden.
fn seen_within(map: &Map, unit: &Unit) -> Option<u32> {
    let terrain = map.terrain();
    let flies = || terrain.movement_id(&unit.movement).is_ok_and(|id| terrain.is_above_ground(id));
    if terrain.tile_type(map.id_at(unit.at)).hides_units && !flies() {
        Some(1)
    } else {
        unit.seen_within
    }
}

/// The tiles that a team sees at one moment.
pub(crate) struct Sight {
    pub team: TeamId,
    pub tiles: BTreeSet<Tile>,
}

/// Another team's unit comes into sight, or goes out of it.
#[derive(Clone, PartialEq)]
pub(crate) enum Sighting {
    Appears {
        unit: UnitId,
        at: Tile,
        /// Whether the team remembered it on this very tile.
        was_expected: bool,
    },
    Vanishes(UnitId),
}

impl Knowledge {
    pub fn new(truth: &Arc<Map>, rules: &Rules) -> Self {
        Self {
            map: if rules.map_known { truth.clone() } else { Arc::new(truth.unexplored()) },
            tables: Tables::default(),
            crowd: Crowd::new(*truth.grid()),
            seen: FxHashMap::default(),
            eyes: FxHashMap::default(),
            in_sight: FxHashMap::default(),
            log: Vec::new(),
            learnt: 0,
            changes: 0,
            revelations: 0,
        }
    }

    pub fn is_in_sight(&self, tile: Tile) -> bool {
        self.in_sight.contains_key(&tile)
    }

    pub fn tiles_in_sight(&self) -> impl Iterator<Item = Tile> {
        self.in_sight.keys().copied()
    }

    /// The units of the team and its allies that see a tile, some more than once.
    pub fn watchers(&self, tile: Tile) -> &[UnitId] {
        self.in_sight.get(&tile).map_or(&[], Vec::as_slice)
    }

    /// Whether the team would see this rival, if it stood where it says.
    fn would_see(&self, rival: &Unit) -> bool {
        let at = rival.at;
        if !self.is_in_sight(at) {
            return false;
        }
        let Some(range) = seen_within(&self.map, rival) else { return true };
        let links = self.map.link_table();
        let is_linked = |other| links.get(at, other).or(links.get(other, at)).is_some();
        self.watchers(at).iter().map(|id| &self.eyes[id]).any(|eye| {
            let is_near = self.map.grid().distance(eye.at, at) <= range || is_linked(eye.at);
            is_near || eye.glimpsed.contains(&at)
        })
    }

    /// The known tiles, some of them more than once.
    pub fn logged_tiles(&self) -> impl Iterator<Item = Tile> {
        self.log[..self.learnt].iter().map(|&(tile, _)| tile)
    }

    /// The known tiles, in order of their indexes.
    pub fn explored(&self) -> Vec<Tile> {
        let mut tiles: Vec<_> = self.logged_tiles().collect();
        tiles.sort_unstable_by_key(|&tile| self.map.grid().index(tile));
        tiles.dedup();
        tiles
    }

    /// Takes these tiles over from a map.
    pub fn learn(&mut self, source: &Map, rules: &Rules, tiles: &[Tile]) {
        let mut touched = Vec::new();
        for &tile in tiles {
            if self.map.agrees_at(source, tile) {
                continue;
            }
            let before = self.map.memory_of(tile);
            let is_blank = before == self.map.blank_memory(tile);
            self.log.truncate(self.learnt);
            self.log.push((tile, (!is_blank).then(|| Box::new(before))));
            self.learnt += 1;
            touched.extend(Arc::make_mut(&mut self.map).recall(&source.memory_of(tile)));
        }
        if !touched.is_empty() {
            self.tables.edit(&self.map, rules, &touched, true);
            self.note_revelation();
        }
    }

    /// Undoes or redoes the log up to its entry `count`. The `truth` has not changed meanwhile.
    fn go_to(&mut self, count: usize, truth: &Map, rules: &Rules) {
        let map = Arc::make_mut(&mut self.map);
        let mut touched = Vec::new();
        for (tile, before) in self.log[..self.learnt].iter().skip(count).rev() {
            let blank = map.blank_memory(*tile);
            touched.extend(map.recall(before.as_deref().unwrap_or(&blank)));
        }
        for &(tile, _) in self.log[..count].iter().skip(self.learnt) {
            touched.extend(map.recall(&truth.memory_of(tile)));
        }
        self.tables.edit(map, rules, &touched, true);
        self.learnt = count;
    }

    fn note_revelation(&mut self) {
        (self.changes, self.revelations) = (self.changes + 1, self.revelations + 1);
    }

    /// Swaps what a unit sees. Returns the tiles that have come into sight or gone out of it.
    fn set_eye(&mut self, id: UnitId, eye: Option<Eye>) -> Vec<Tile> {
        let mut changed = Vec::new();
        for &tile in eye.iter().flat_map(|eye| &eye.tiles) {
            let watchers = self.in_sight.entry(tile).or_default();
            changed.extend(watchers.is_empty().then_some(tile));
            watchers.push(id);
        }
        let old = match eye {
            Some(eye) => self.eyes.insert(id, eye),
            None => self.eyes.remove(&id),
        };
        for tile in old.into_iter().flat_map(|eye| eye.tiles) {
            let watchers = self.in_sight.entry(tile).or_default();
            if let Some(place) = watchers.iter().position(|&other| other == id) {
                watchers.swap_remove(place);
            }
            if watchers.is_empty() {
                self.in_sight.remove(&tile);
                changed.push(tile);
            }
        }
        changed
    }

    /// Notes how a unit is seen now, if it is. Returns where it was seen before.
    fn put(&mut self, id: UnitId, new: Option<LastSeen>, turn: u64) -> Option<Tile> {
        let old = self.seen.remove(&id);
        let was_at = old.as_ref().map(|seen| seen.unit.at);
        let [from, to] =
            [&old, &new].map(|seen| seen.as_ref().filter(|it| !it.is_aboard).map(|it| it.unit.at));
        self.crowd.shift(id, from, to);
        if let Some(new) = new {
            self.crowd.forget(id);
            self.seen.insert(id, new);
        } else if let Some(old) = old.filter(|old| !old.is_aboard && !self.would_see(&old.unit)) {
            self.crowd.remember(id, LastSeen { turn, ..old });
        }
        was_at
    }

    /// Forgets the rivals who are remembered on a tile, and would be seen if they were still there.
    fn forget_at(&mut self, tile: Tile) {
        let mut gone = self.crowd.remembered_at(tile).to_vec();
        gone.retain(|id| self.would_see(&self.crowd.remembered()[id].unit));
        for id in gone {
            self.crowd.forget(id);
            self.note_revelation();
        }
    }
}

impl State {
    #[inline]
    pub fn knowledge(&self, team: TeamId) -> Option<&Knowledge> {
        self.teams[team.0].knowledge.as_deref()
    }

    pub(super) fn ignorant(&self) -> Option<Arc<Knowledge>> {
        let blank = self.ignorance.as_deref()?;
        let map = if self.rules.map_known { &self.map } else { &blank.map };
        Some(Arc::new(Knowledge { map: map.clone(), tables: Tables::default(), ..blank.clone() }))
    }

    /// Where all the ground is known: tells every team of a change to these tiles.
    pub fn announce_edit(&mut self, tiles: &[Tile]) {
        let known = self.teams.iter_mut().filter_map(|team| team.knowledge.as_mut());
        for knowledge in known.map(Arc::make_mut) {
            knowledge.map = self.map.clone();
            knowledge.tables.edit(&self.map, &self.rules, tiles, true);
            knowledge.note_revelation();
        }
    }

    /// A team that has lost all its units keeps its map only while there is room for it. The
    /// oldest such teams forget first.
    pub fn forget_for_teams_that_are_gone(&mut self) {
        let has_map = |&team: &TeamId| self.knowledge(team).is_some_and(|it| it.learnt > 0);
        let mut teams: Vec<_> = self.team_ids().filter(has_map).collect();
        let spare = teams.len().saturating_sub(MOST_TEAMS_IN_FOG);
        teams.retain(|&team| {
            let mut allies = self.teams.iter().filter(|it| it.alliance == self.alliance(team));
            allies.all(|ally| ally.units.is_empty())
        });
        for team in teams.into_iter().take(spare) {
            self.teams[team.0].knowledge = self.ignorant();
        }
    }

    /// Whether a team can see a unit.
    pub fn sees(&self, team: TeamId, id: UnitId) -> bool {
        self.knowledge(team).map_or(self.get(id).is_some(), |it| it.seen.contains_key(&id))
    }

    /// Brings every team's knowledge up to date, once these units have come, gone or moved. Until
    /// they look again they see the `glimpsed` tiles too.
    pub fn look(&mut self, units: &[UnitId], glimpsed: &[Tile]) -> Vec<(TeamId, Sighting)> {
        if !self.rules.fog {
            return Vec::new();
        }
        let eye = |&id: &UnitId| {
            let mover = self.get(id)?;
            let at = mover.unit.at;
            // Cargo sees only what it glimpses as it is about to step off.
            let field = mover
                .stands_on()
                .map(|at| seen_from(&self.map, mover.movement, at, mover.unit.sight));
            let tiles = field.into_iter().flatten().chain(glimpsed.iter().copied());
            let eye = Eye { at, tiles: tiles.collect(), glimpsed: glimpsed.to_vec() };
            Some((self.alliance(mover.team), eye))
        };
        let eyes: Vec<_> = units.iter().map(|id| (*id, eye(id))).collect();
        // While the position shares the remembered rivals, each change would copy them all.
        self.position.remembered.clear();
        let mut sightings = Vec::new();
        for team in self.team_ids() {
            let Some(mut shared) = self.teams[team.0].knowledge.take() else { continue };
            let knowledge = Arc::make_mut(&mut shared);
            let alliance = self.teams[team.0].alliance;
            let mut changed = BTreeSet::from_iter(units.iter().copied());
            let mut tiles = Vec::new();
            // Whether a hidden unit is seen can change while its tile stays in sight.
            let mut occupied = Vec::new();
            for (id, eye) in &eyes {
                let eye = eye.as_ref().filter(|it| it.0 == alliance).map(|it| it.1.clone());
                let field = eye.iter().chain(knowledge.eyes.get(id)).flat_map(|eye| &eye.tiles);
                occupied.extend(
                    field.filter(|&&it| {
                        self.crowd.is_occupied(it) || knowledge.crowd.is_occupied(it)
                    }),
                );
                knowledge.learn(&self.map, &self.rules, eye.as_ref().map_or(&[], |eye| &eye.tiles));
                tiles.extend(knowledge.set_eye(*id, eye));
            }
            let is_hidden = |id: &&UnitId| seen_within(&self.map, &self.mover(**id).unit).is_some();
            changed.extend(tiles.iter().flat_map(|&tile| self.crowd.at(tile)));
            changed.extend(occupied.iter().flat_map(|&tile| self.crowd.at(tile)).filter(is_hidden));
            sightings.extend(
                changed.into_iter().filter_map(|id| Some((team, self.spot(knowledge, team, id)?))),
            );
            for tile in occupied {
                knowledge.forget_at(tile);
            }
            self.teams[team.0].knowledge = Some(shared);
        }
        self.note_knowledge();
        sightings
    }

    /// Puts what undo needs of the teams' knowledge into the position.
    fn note_knowledge(&mut self) {
        let known = || self.teams.iter().filter_map(|team| team.knowledge.as_deref());
        self.position.learnt = known().map(|it| it.learnt).collect();
        self.position.remembered = known().map(|it| it.crowd.remembered().clone()).collect();
    }

    fn spot(&self, knowledge: &mut Knowledge, team: TeamId, id: UnitId) -> Option<Sighting> {
        let is_seen = |mover: &&Mover| {
            self.alliance(mover.team) == self.alliance(team)
                || mover.aboard.is_none() && knowledge.would_see(&mover.unit)
        };
        let mover = self.get(id).filter(is_seen);
        let owner = mover.map(|it| it.team).or(knowledge.seen.get(&id).map(|it| it.team))?;
        let at = mover.map(|mover| mover.unit.at);
        let was_expected = at.is_some_and(|at| knowledge.crowd.remembered_at(at).contains(&id));
        let turn = self.position.turns_played;
        let seen = mover.map(|it| LastSeen {
            unit: it.unit.clone(),
            team: owner,
            is_aboard: it.aboard.is_some(),
            turn,
        });
        let old = knowledge.put(id, seen, turn);
        let is_allied = self.alliance(owner) == self.alliance(team);
        if is_allied {
            knowledge.crowd.forget(id);
        }
        if old == at || owner == team {
            return None;
        }
        knowledge.changes += usize::from(!is_allied);
        knowledge.revelations += usize::from(old.is_none());
        match (old, at) {
            (None, Some(at)) => Some(Sighting::Appears { unit: id, at, was_expected }),
            (_, None) => Some(Sighting::Vanishes(id)),
            _ => None,
        }
    }

    /// [`Self::look`] for every unit.
    pub fn look_round(&mut self) -> Vec<(TeamId, Sighting)> {
        if !self.rules.fog {
            return Vec::new();
        }
        let all: Vec<_> = self.movers().map(|(id, _)| id).collect();
        self.look(&all, &[])
    }

    /// Tells a team of these tiles, as they are on a map.
    pub fn teach(&mut self, team: TeamId, source: &Map, tiles: &[Tile]) {
        if let Some(knowledge) = &mut self.teams[team.0].knowledge {
            Arc::make_mut(knowledge).learn(source, &self.rules, tiles);
        }
        self.note_knowledge();
    }

    /// Makes a team remember these rivals, but for those that what it sees now rules out.
    pub fn remind(&mut self, team: TeamId, remembered: &Remembered) {
        let Some(knowledge) = self.knowledge(team) else { return };
        let mut remembered = remembered.clone();
        Arc::make_mut(&mut remembered).retain(|id, seen| {
            self.alliance(seen.team) != self.alliance(team)
                && !(knowledge.seen.contains_key(id) || knowledge.would_see(&seen.unit))
        });
        if let Some(knowledge) = &mut self.teams[team.0].knowledge {
            Arc::make_mut(knowledge).crowd.set_remembered(&remembered);
        }
        self.note_knowledge();
    }

    /// Makes a team and its allies forget where they last saw a rival.
    pub fn forget_rival(&mut self, team: TeamId, rival: UnitId) {
        let alliance = self.alliance(team);
        let allies = self.teams.iter_mut().filter(|it| it.alliance == alliance);
        for knowledge in allies.filter_map(|it| it.knowledge.as_mut()) {
            Arc::make_mut(knowledge).crowd.forget(rival);
        }
        self.note_knowledge();
    }

    /// Goes back or forward to what each team knew in a position.
    pub(super) fn restore_knowledge(&mut self, position: &Position) {
        for (team, &count) in self.teams.iter_mut().zip(&position.learnt) {
            if let Some(knowledge) = team.knowledge.as_mut().filter(|it| it.learnt != count) {
                Arc::make_mut(knowledge).go_to(count, &self.map, &self.rules);
            }
        }
        self.look_round();
        for (team, remembered) in self.team_ids().zip(&position.remembered) {
            self.remind(team, remembered);
        }
    }
}
