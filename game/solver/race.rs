//! What is to be solved, how far each unit is from each flag, and the work that may be spent.

use std::sync::Arc;

use marchland::{Game, Tile, UnitId};
use rustc_hash::FxHashMap;

use crate::questions::{GameExt, GridExt};

/// The turns to a flag that cannot be reached.
pub(super) const NEVER: u64 = 1 << 32;

/// Work is counted and never timed, so that every machine finds the same. A unit is about 0.2 µs.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    allowed: u64,
    spent: u64,
}

impl Budget {
    /// The budget of a warning, which must not keep a designer waiting.
    pub const QUICK: Self = Self::of(500_000);
    pub const THOROUGH: Self = Self::of(10_000_000);

    pub const fn of(allowed: u64) -> Self {
        Self { allowed, spent: 0 }
    }

    pub(super) fn share(self, parts: u64) -> Self {
        Self::of(self.allowed / parts)
    }

    pub(super) fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    pub(super) fn spent(self) -> u64 {
        self.spent
    }

    pub(super) fn is_spent(self) -> bool {
        self.spent >= self.allowed
    }
}

pub(crate) struct Race {
    pub game: Game,
    pub team: String,
    /// The team's units. Plans name them by their place here.
    pub units: Vec<UnitId>,
    /// The free flags.
    pub flags: Vec<Tile>,
    /// The fewest free flags with which the team could win.
    pub needed: usize,
    pub budget: Budget,
    /// About how many tiles a search covers.
    field: u64,
    to_flags: FxHashMap<(UnitId, Option<Tile>), Arc<[u64]>>,
}

impl Race {
    pub fn new(game: &Game, team: &str, budget: Budget) -> Option<Self> {
        if game.flags().is_empty() {
            return None;
        }
        let mut game = game.clone();
        game.drop_history();
        let units = game.units().map(|(id, _)| id).filter(|&id| game.is_of(id, team)).collect();
        let flags: Vec<_> = game.free_flags().collect();
        let needed = flags_needed(&game, team, flags.len());
        let field = field(&game);
        let team = team.to_owned();
        let to_flags = FxHashMap::default();
        Some(Self { game, team, units, flags, needed, budget, field, to_flags })
    }

    pub fn now(&self) -> u64 {
        self.game.turns_played()
    }

    /// The most flags that a plan needs. Against one rival, a game that ends early is won with just
    /// `needed`.
    pub fn most_flags_of_use(&self) -> usize {
        let ends_at_needed =
            self.game.rules().end_when_certain && self.game.team_names().count() == 2;
        if ends_at_needed { self.needed } else { self.flags.len() }
    }

    pub fn spend_on_flood(&mut self) {
        self.budget.spend(30 + self.field / 4);
    }

    /// Counts the work of a turn before it is played, since with a huge army one is too many.
    pub fn afford_a_turn(&mut self) -> bool {
        self.budget.spend((160 + self.field / 8) * self.game.units().count() as u64);
        !self.budget.is_spent()
    }

    /// From now on, takes each unit of the team's to carry out the order that it has first.
    #[cfg(feature = "game")]
    pub fn keep_to_orders(&mut self) {
        for unit in self.units.clone() {
            let Some(route) = self.game.route(unit) else { continue };
            let Some(due) = route.turns() else { continue };
            let onward = self.turns_to_flags(unit, Some(route.destination()));
            let mut turns: Vec<_> = onward.iter().map(|turns| due + turns).collect();
            for (flag, turns) in self.flags.iter().zip(&mut turns) {
                let on_the_way = route.turn_ends().find(|end| end.at == *flag);
                *turns = on_the_way.and_then(|end| end.turn).unwrap_or(*turns).min(NEVER);
            }
            self.to_flags.insert((unit, None), turns.into());
        }
    }

    /// A hopeful guess at the turns to a flag that a unit cannot walk to, if its team has a carrier.
    fn by_carrier(&self, unit: UnitId, from: Option<Tile>, flag: Tile) -> Option<u64> {
        let map = self.game.map();
        let walker = self.game.unit(unit)?;
        map.terrain().cost(walker.movement(), map.tile_type(flag)?.name()).ok()??;
        let own = self.units.iter().filter_map(|&id| self.game.unit(id));
        let ship = own.filter(|it| it.capacity() > 0).map(|it| it.speed()).max()?;
        let steps = map.grid().distance(from.unwrap_or(walker.at()), flag);
        Some((f64::from(steps) / (ship + walker.speed()).to_f64()).ceil().max(1.0) as u64)
    }

    /// The fewest turns from a tile, or from where the unit is, to the end of a turn on each flag.
    pub fn turns_to_flags(&mut self, unit: UnitId, from: Option<Tile>) -> Arc<[u64]> {
        if let Some(known) = self.to_flags.get(&(unit, from)) {
            return known.clone();
        }
        if self.budget.is_spent() {
            // One turn is a lower bound for any flag, so the solver's bound still holds.
            return vec![1; self.flags.len()].into();
        }
        self.spend_on_flood();
        self.budget.spend(self.flags.len() as u64);
        let turns = self.game.turns_alone(unit, from, &self.flags);
        let or_by_carrier =
            |(turns, &flag): (Option<u64>, _)| turns.or_else(|| self.by_carrier(unit, from, flag));
        let turns: Arc<[u64]> = turns
            .into_iter()
            .zip(&self.flags)
            .map(|it| or_by_carrier(it).unwrap_or(NEVER))
            .collect();
        self.to_flags.insert((unit, from), turns.clone());
        turns
    }
}

fn flags_needed(game: &Game, team: &str, free: usize) -> usize {
    let mut held = FxHashMap::<_, usize>::default();
    game.flags().iter().for_each(|flag| *held.entry(flag.team()).or_default() += 1);
    let held = |name| held.get(&Some(name)).copied().unwrap_or(0);
    let others = game.team_names().filter(|&other| other != team);
    let (own, others): (_, Vec<_>) = (held(team), others.map(held).collect());
    let best = others.iter().max();
    let sum = others.iter().sum::<usize>();
    // At best the other teams share out the rest, and each stays just behind.
    let is_enough = |&taken: &usize| {
        let score = own + taken;
        best.is_none_or(|&best| score > best)
            && taken + others.len() * score.saturating_sub(1) >= free + sum
    };
    (0..=free).find(is_enough).unwrap_or(free + 1)
}

fn field(game: &Game) -> u64 {
    let places =
        || game.units().map(|(_, unit)| unit.at()).chain(game.flags().iter().map(|flag| flag.at()));
    let span = |axis: fn(Tile) -> i32| {
        let [least, most] = [places().map(axis).min(), places().map(axis).max()];
        2 * u64::from(most.unwrap_or(0).abs_diff(least.unwrap_or(0))) + 8
    };
    let side = span(|tile| tile.x).max(span(|tile| tile.y));
    (side * side).min(game.map().grid().area() as u64)
}
