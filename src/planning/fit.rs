//! Follows a way that was found with no thought of time, and mends it where it meets other units.

use super::{
    search::{ScheduleSearch, Target},
    walker::{WalkState, Walker},
};
use crate::{routing::Traffic, rules::Clock, state::Move};

/// In turns.
const LONG_MARCH: u64 = 24;

/// How hard to look for a way round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Takes the nearest way round, or queues.
    Quick,
    /// Looks farther for as long as any time is lost.
    Thorough,
}

struct Fitting<'a> {
    walker: &'a Walker<'a>,
    /// The moves as they would be with nobody in the way.
    ideal: &'a [Move],
    effort: Effort,
    /// The end of the turn in which the last friend leaves the destination, if that is after
    /// the ideal arrival.
    free_from: Clock,
    /// The outset, and every move so far.
    done: Vec<WalkState>,
    /// The first of the ideal moves that is still to make.
    next: usize,
}

/// Replaces the moves after the first `keep`, and goes on with the ideal move `next`.
struct Detour {
    keep: usize,
    path: Vec<WalkState>,
    next: usize,
    /// How far behind the ideal it ends.
    lag: u64,
}

/// A schedule that keeps as close to the `ideal` moves as other units allow.
pub(super) fn fit(walker: &Walker, ideal: &[Move], effort: Effort) -> Option<Vec<Move>> {
    let mut fitted = fit_as_timed(walker, ideal, effort);
    // A pass that an army has booked for long is better waited for at home than at its mouth.
    for turns in [16, 64, 256, 1024].into_iter().filter(|_| effort == Effort::Quick) {
        fitted = fitted.or_else(|| {
            let (pace, Move { to, ends }) = (walker.pace(), walker.outset().as_move());
            let later = |time: Clock, turns| Clock(time.0 + pace.end_of_turn(turns).0);
            let waits = (1..=turns).map(|turn| Move { to, ends: later(ends, turn) });
            let moves = ideal.iter().map(|step| Move { ends: later(step.ends, turns), ..*step });
            fit_as_timed(walker, &waits.chain(moves).collect::<Vec<_>>(), effort)
        });
    }
    fitted
}

fn fit_as_timed(walker: &Walker, ideal: &[Move], effort: Effort) -> Option<Vec<Move>> {
    let end = ideal.last().copied().unwrap_or(walker.outset().as_move());
    let last_needed = walker.last_needed(end.to)?;
    let must_wait = last_needed > walker.turn_of(end.ends);
    let free_from = if must_wait { walker.end_of_turn(last_needed) } else { Clock::START };
    let attempt = |effort| {
        let mut done = Vec::with_capacity(ideal.len() + 8);
        done.push(walker.outset());
        let mut fitting = Fitting { walker, ideal, effort, free_from, done, next: 0 };
        let mended = fitting.mend().is_some();
        let mended = if effort == Effort::Thorough { fitting.search_whole(mended) } else { mended };
        mended.then(|| fitting.done[1..].iter().map(WalkState::as_move).collect())
    };
    match effort {
        // To look far round each of many meetings would take seconds.
        Effort::Thorough if walker.pace().turn_of(end.ends) > LONG_MARCH => {
            attempt(Effort::Quick).or_else(|| attempt(effort))
        }
        _ => attempt(effort),
    }
}

impl Fitting<'_> {
    fn now(&self) -> &WalkState {
        &self.done[self.done.len() - 1]
    }

    /// Where and when the unit would be after so many of the ideal moves.
    fn ideal_after(&self, count: usize) -> Move {
        let outset = self.done[0].as_move();
        count.checked_sub(1).map_or(outset, |last| self.ideal[last])
    }

    /// Goes on to the end, with a detour wherever the next move is not allowed.
    fn mend(&mut self) -> Option<()> {
        loop {
            while let Some(step) = self.ideal.get(self.next)
                && let Some(after) = self.walker.make_move(self.now(), step.to)
            {
                self.done.push(after);
                self.next += 1;
            }
            if self.next == self.ideal.len() && self.walker.may_stay(self.now()) {
                return Some(());
            }
            self.take(self.best_detour()?);
        }
    }

    /// Each detour was the best for its own stretch, which need not be the best in all. Looks for a
    /// schedule that ends a turn sooner, or for any if the way could not be `mended`.
    fn search_whole(&mut self, mended: bool) -> bool {
        let (walker, end) = (self.walker, self.ideal.len());
        let (due, arrives) = (walker.turn_of(self.due(end)), walker.turn_of(self.now().time));
        if mended && (arrives <= due || walker.pace().turn_of(self.due(end)) > LONG_MARCH) {
            return true;
        }
        let whole = self.detour(1, end, mended.then(|| walker.end_of_turn(arrives - 1)));
        whole.map(|whole| self.take(whole)).is_some() || mended
    }

    fn take(&mut self, Detour { keep, path, next, .. }: Detour) {
        self.done.truncate(keep);
        self.done.extend(path);
        self.next = next;
    }

    /// How far behind the ideal the unit is.
    fn lag(&self) -> u64 {
        self.now().time.0.saturating_sub(self.ideal_after(self.next).ends.0)
    }

    fn best_detour(&self) -> Option<Detour> {
        let speed = self.walker.pace().speed.0;
        let lag = self.lag();
        let (widths, tolerated): (&[u64], _) = match self.effort {
            Effort::Quick => (&[0, 1], lag + speed),
            Effort::Thorough => (&[1, 4, 16], lag),
        };
        let mut best: Option<Detour> = None;
        for &width in widths {
            let (keep, next) = self.window(width);
            let most_lag =
                best.as_ref().map_or(lag + (2 * width).max(1) * speed, |best| best.lag - 1);
            best = self.detour(keep, next, Some(Clock(self.due(next).0 + most_lag))).or(best);
            let is_whole = keep == 1 && next == self.ideal.len();
            if best.as_ref().is_some_and(|best| best.lag <= tolerated || is_whole || width >= 4) {
                break;
            }
        }
        // With no way round nearby, the unit keeps close to its way and queues for as long as it takes.
        let queue = |width| self.detour(self.window(width).0, self.window(1).1, None);
        best.or_else(|| [1, 4].into_iter().filter(|_| self.effort == Effort::Quick).find_map(queue))
    }

    /// The soonest that so many of the ideal moves can be done.
    fn due(&self, count: usize) -> Clock {
        let free_from = if count == self.ideal.len() { self.free_from } else { Clock::START };
        self.ideal_after(count).ends.max(free_from)
    }

    /// How many moves to keep and which to go on with, so as to search `width` turns either side.
    fn window(&self, width: u64) -> (usize, usize) {
        let turn = self.now().turn.saturating_sub(width);
        let keep = self.done.partition_point(|progress| progress.turn <= turn);
        // A fault may lie with the last move made as well as with the next.
        let keep = keep.min(self.done.len() - 1).max(1);
        let ends = self.ideal_after(self.next).ends.0 + width * self.walker.pace().speed.0;
        let is_open = |step: &Move| {
            step.ends.0 >= ends
                && self.walker.obstacles.is_free(step.to)
                && self.walker.draft.bound_for(self.walker.unit, step.to).is_none()
        };
        let rejoins = self.ideal[self.next..].iter().position(is_open);
        (keep, rejoins.map_or(self.ideal.len(), |skipped| self.next + skipped + 1))
    }

    fn detour(&self, keep: usize, next: usize, deadline: Option<Clock>) -> Option<Detour> {
        let (walker, tile) = (self.walker, self.ideal_after(next).to);
        let is_last = next == self.ideal.len();
        let passes = |passed, step: &Move| {
            passed + usize::from(walker.waypoints.get(passed) == Some(&step.to))
        };
        let waypoints_passed =
            self.ideal[self.next..next].iter().fold(self.now().waypoints_passed, passes);
        let not_before = if is_last { self.free_from } else { Clock::START };
        let (from, due) = (self.done[keep - 1].clone(), self.due(next).0);

        let target = Target { tile, waypoints_passed, not_before };
        let steps = walker.draft.view.grid().distance(from.at, tile).max(1);
        let span = self.ideal_after(next).ends.0 + self.lag() - from.time.0;
        let mut search = ScheduleSearch::new(walker, from, Some(target));
        if self.effort == Effort::Quick {
            (search.guess_per_step, search.budget) = (span / u64::from(steps), 150);
        }
        search.deadline = deadline.unwrap_or(search.deadline);
        if self.effort == Effort::Quick && deadline.is_none() {
            let made = self.done[keep - 1..].iter().map(|progress| progress.at);
            let stretch = made.chain(self.ideal[self.next..next].iter().map(|step| step.to));
            let grid = walker.draft.view.grid();
            search.corridor = Some(stretch.flat_map(|tile| grid.around(tile, 1)).collect());
            search.budget = 3_000;
        }
        let found = search.find(|now| {
            (now.at, now.waypoints_passed) == (tile, waypoints_passed)
                && (!is_last || walker.may_stay(now))
        })?;
        let path = search.path(found);
        let lag = path.last().unwrap_or(&self.done[keep - 1]).time.0.saturating_sub(due);
        Some(Detour { keep, path, next, lag })
    }
}
