//! A plan: for each unit, where it goes and in what order.

use marchland::{Tile, UnitId};

use super::race::Race;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Objective {
    /// The unit takes the flag with this index among the free ones.
    Flag(usize),
    /// The unit goes to a tile, and stays until this turn has been played.
    Guard(Tile, u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Itinerary {
    pub objectives: Vec<Objective>,
    /// The turns in which the unit moves at once, ahead of every rival.
    pub goes_now: TurnSet,
}

/// Some of the turns to come, as bits. The next turn is 0, and 63 stands for all from there on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TurnSet(u64);

impl TurnSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn only(turn: u64) -> Self {
        Self(1 << turn.min(63))
    }

    pub fn contains(self, turn: u64) -> bool {
        self.0 & Self::only(turn).0 != 0
    }

    pub fn toggle(&mut self, turns: Self) {
        self.0 ^= turns.0;
    }
}

/// An itinerary for each of the team's units.
pub(crate) type Plan = Vec<Itinerary>;

impl Race {
    pub fn tile_of(&self, objective: Objective) -> Tile {
        match objective {
            Objective::Flag(flag) => self.flags[flag],
            Objective::Guard(tile, _) => tile,
        }
    }

    /// The soonest turn in which a unit could be done with an objective, if it leaves a tile, or else its
    /// own, after turn `leaves`.
    pub fn done_with(
        &mut self,
        unit: UnitId,
        from: Option<Tile>,
        leaves: u64,
        objective: Objective,
    ) -> u64 {
        match objective {
            Objective::Flag(flag) => leaves + self.turns_to_flags(unit, from)[flag],
            Objective::Guard(_, until) => leaves.max(until),
        }
    }

    /// The same for the last flag among several objectives. 0 if there is none.
    pub fn last_flag(
        &mut self,
        unit: UnitId,
        from: Option<Tile>,
        leaves: u64,
        objectives: &[Objective],
    ) -> u64 {
        let mut from = from;
        let mut turn = leaves;
        let mut last = 0;
        for &objective in objectives {
            turn = self.done_with(unit, from, turn, objective);
            from = Some(self.tile_of(objective));
            if matches!(objective, Objective::Flag(_)) {
                last = turn;
            }
        }
        last
    }

    /// The fewest turns that each unit needs for its flags.
    pub fn turns_taken(&mut self, plan: &Plan) -> Vec<u64> {
        let now = self.now();
        let units = self.units.clone();
        let turns = |(unit, it): (_, &Itinerary)| {
            self.last_flag(unit, None, now, &it.objectives).saturating_sub(now)
        };
        units.into_iter().zip(plan).map(turns).collect()
    }

    /// The soonest turn in which a plan could have taken its flags.
    pub fn due(&mut self, plan: &Plan) -> u64 {
        self.now() + self.turns_taken(plan).into_iter().max().unwrap_or(0).max(1)
    }
}
