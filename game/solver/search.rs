//! Plays the likeliest plan that is left, again and again, and keeps the quickest win.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    ops::ControlFlow::{self, Break, Continue},
};

use marchland::{Command, Tile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Incremental, Script, Solution, Win, assignments, bound, guards,
    plan::{Objective, Plan, TurnSet},
    playout::{Playout, Strategy},
    race::{Budget, Race},
};

const MOST_ASSIGNMENTS: usize = 300;
/// The most flags to which the search tries sending all the units as a group.
const MOST_GATHERINGS: usize = 16;
/// A plan may take this many turns more than twice the bound.
const SLACK: u64 = 8;
/// How much later a plan is tried for each turn that it takes beyond the bound, for each of its
/// guards, and for each of its flags that a rival would get to first.
const PER_TURN: u64 = 1;
const PER_GUARD: u64 = 2;
const PER_CONTESTED_FLAG: u64 = 2;
/// Going at once in one turn only is seldom what a plan lacks, so it is tried late.
const PER_SINGLE_GO_NOW: u64 = 8;

enum Task {
    Begin,
    Play(Strategy),
    ListAssignments { due: u64 },
    Mend(Plan, Playout),
}

pub(super) struct Search {
    race: Race,
    /// The tasks to do, by rank and then in the order that they were added.
    tasks: BTreeMap<(u64, usize), Task>,
    tasks_made: usize,
    at_least: Option<u64>,
    /// The last turn in which a win is still of interest.
    pub deadline: u64,
    pub stops_at_first: bool,
    best: Option<Win>,
    /// The turn in which a rival takes each flag if the team does nothing.
    lost_in: FxHashMap<Tile, u64>,
    plans_seen: FxHashSet<u64>,
    failures_seen: FxHashSet<u64>,
    has_skipped_plans: bool,
}

impl Search {
    pub fn new(race: Race) -> Self {
        Self {
            race,
            tasks: BTreeMap::from([((0, 0), Task::Begin)]),
            tasks_made: 0,
            at_least: Some(0),
            deadline: u64::MAX,
            stops_at_first: false,
            best: None,
            lost_in: FxHashMap::default(),
            plans_seen: FxHashSet::default(),
            failures_seen: FxHashSet::default(),
            has_skipped_plans: false,
        }
    }

    pub fn try_first(&mut self, script: Script) {
        self.add(0, Task::Play(Strategy::Script(script)));
    }

    /// What to do in this turn if no win has been found.
    pub fn fallback_orders(&mut self) -> Vec<Command> {
        let game = self.race.game.clone();
        let budget = self.race.budget;
        self.race.budget = Budget::QUICK;
        let orders = self.race.orders(&Strategy::SoonestPairs, &game);
        self.race.budget = budget;
        orders
    }

    /// The work spent. It is at least a turn's worth, so that a game in fog that goes nowhere comes
    /// to an end.
    pub fn work_done(&mut self) -> u64 {
        self.race.afford_a_turn();
        self.race.budget.spent()
    }

    fn add(&mut self, rank: u64, task: Task) {
        self.tasks_made += 1;
        self.tasks.insert((rank, self.tasks_made), task);
    }

    fn add_plan(&mut self, plan: Plan, penalty: u64) {
        if self.race.due(&plan) <= self.deadline && self.plans_seen.insert(digest(&plan)) {
            let rank = self.rank(&plan) + penalty;
            self.add(rank, Task::Play(Strategy::Plan(plan)));
        }
    }

    fn rank(&mut self, plan: &Plan) -> u64 {
        let mut rank =
            1 + PER_TURN * self.race.due(plan).saturating_sub(self.at_least.unwrap_or(0));
        for (index, itinerary) in plan.iter().enumerate() {
            let mut from = None;
            let mut turn = self.race.now();
            for &objective in &itinerary.objectives {
                turn = self.race.done_with(self.race.units[index], from, turn, objective);
                from = Some(self.race.tile_of(objective));
                let is_contested =
                    from.and_then(|at| self.lost_in.get(&at)).is_some_and(|&it| it < turn);
                rank += match objective {
                    Objective::Guard(..) => PER_GUARD,
                    Objective::Flag(_) if is_contested => PER_CONTESTED_FLAG,
                    Objective::Flag(_) => 0,
                };
            }
        }
        rank
    }

    fn begin(&mut self) {
        if self.race.game.is_over() {
            let has_won = self.race.game.winner() == Some(&self.race.team);
            self.at_least = has_won.then_some(self.race.now());
            self.best = self.at_least.map(|turns| Win { turns, script: Script::default() });
            return;
        }
        self.at_least = bound::at_least(&mut self.race);
        let Some(at_least) = self.at_least else { return };
        self.deadline = self.deadline.min(2 * at_least - self.race.now() + SLACK);
        self.add(0, Task::Play(Strategy::Script(Script::default())));
        self.add(0, Task::ListAssignments { due: at_least });
        self.add(1, Task::Play(Strategy::SoonestPairs));
        if self.race.units.len() > 2 {
            for flag in self.race.flags.clone().into_iter().take(MOST_GATHERINGS) {
                let together = Command::GoTogether(self.race.units.clone(), flag);
                let script = Script(vec![(self.race.now() + 1, together)]);
                self.add(1, Task::Play(Strategy::Script(script)));
            }
        }
    }

    fn list_assignments(&mut self, due: u64) {
        if due > self.deadline {
            return;
        }
        let is_first = Some(due) == self.at_least;
        let turns = if is_first { 0..=due } else { due..=due };
        let most_flags = self.race.most_flags_of_use();
        let found = assignments::due_in(&mut self.race, turns, most_flags, MOST_ASSIGNMENTS);
        if is_first && let Some(likeliest) = found.plans.first() {
            self.add(0, Task::Play(Strategy::Plan(likeliest.clone())));
        }
        self.has_skipped_plans |= !found.is_complete;
        let has_rivals = self.race.game.units().count() > self.race.units.len();
        for mut plan in found.plans {
            self.add_plan(plan.clone(), 0);
            plan.iter_mut().for_each(|itinerary| itinerary.goes_now = TurnSet::ALL);
            if has_rivals {
                self.add_plan(plan, 1);
            }
        }
        let late = (due + 1).saturating_sub(self.at_least.unwrap_or(0));
        self.add(1 + PER_TURN * late, Task::ListAssignments { due: due + 1 });
    }

    fn play(&mut self, strategy: Strategy) {
        if let Strategy::Plan(plan) = &strategy
            && self.race.due(plan) > self.deadline
        {
            return;
        }
        let mut playout = self.race.play_out(&strategy, self.deadline);
        if let Some(win) = playout.win.take() {
            self.deadline = win.turns - 1;
            self.best = Some(win);
        }
        match strategy {
            Strategy::Script(script) if script.0.is_empty() => {
                let lost = playout.flags.iter().filter(|it| !self.race.units.contains(&it.2));
                self.lost_in = lost.map(|&(flag, turn, _)| (flag, turn)).collect();
            }
            Strategy::Plan(plan) => {
                let is_flag = |objective: &&Objective| matches!(objective, Objective::Flag(_));
                let flags = plan.iter().map(|it| {
                    (it.goes_now == TurnSet::ALL, it.objectives.iter().filter(is_flag).collect())
                });
                let flags: Vec<(_, Vec<_>)> = flags.collect();
                // A guard or a Go now that has changed nothing for the rivals is not built upon.
                let failure = digest((flags, &playout.rival_steps, &playout.flags));
                if self.failures_seen.insert(failure) {
                    let rank = self.rank(&plan) + PER_GUARD;
                    self.add(rank, Task::Mend(plan, playout));
                }
            }
            _ => {}
        }
    }

    fn mend(&mut self, plan: Plan, failure: &Playout) {
        if self.race.due(&plan) > self.deadline {
            return;
        }
        for (mended, penalty) in guards::with_a_guard(&mut self.race, &plan, failure, self.deadline)
        {
            self.add_plan(mended, penalty);
        }
        if failure.rival_steps.is_empty() {
            return;
        }
        let single_turns = (0..failure.last_turn - self.race.now())
            .map(|turn| (TurnSet::only(turn), PER_SINGLE_GO_NOW));
        for (turns, penalty) in [(TurnSet::ALL, PER_GUARD + 1)].into_iter().chain(single_turns) {
            for index in 0..plan.len() {
                let mut other = plan.clone();
                other[index].goes_now.toggle(turns);
                self.add_plan(other, penalty);
            }
        }
    }

    /// Leaves out each order that the win can do without.
    fn tidy(&mut self, mut win: Win) -> Win {
        self.race.budget = Budget::of(self.race.budget.spent().max(50_000) / 2);
        for index in (0..win.script.0.len()).rev() {
            let mut shorter = win.script.clone();
            if index < shorter.0.len() && !self.race.budget.is_spent() {
                shorter.0.remove(index);
                win = self.race.play_out(&Strategy::Script(shorter), win.turns).win.unwrap_or(win);
            }
        }
        win
    }
}

/// A hash of 64 bits on every platform. `FxHash` has 32 in a browser, where two plans could collide.
fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Incremental for Search {
    type Output = Solution;

    fn step(&mut self) -> ControlFlow<Solution> {
        let is_settled = self.at_least.is_none_or(|at_least| at_least > self.deadline)
            || self
                .best
                .as_ref()
                .is_some_and(|win| self.stops_at_first || Some(win.turns) == self.at_least);
        let is_cut_short = self.race.budget.is_spent();
        if !is_settled
            && !is_cut_short
            && let Some((_, task)) = self.tasks.pop_first()
        {
            match task {
                Task::Begin => self.begin(),
                Task::Play(strategy) => self.play(strategy),
                Task::ListAssignments { due } => self.list_assignments(due),
                Task::Mend(plan, failure) => self.mend(plan, &failure),
            }
            return Continue(());
        }
        let budget = self.race.budget;
        let win = self.best.take().map(|win| self.tidy(win));
        self.race.budget = budget;
        Break(Solution {
            is_proved: win.as_ref().map(|win| win.turns) == self.at_least,
            is_complete: is_settled || !is_cut_short && !self.has_skipped_plans,
            at_least: self.at_least,
            win,
        })
    }
}
