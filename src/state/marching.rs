//! Which units are on the march: seen to step in this turn or in their last.

use rustc_hash::FxHashMap;

use super::{State, TeamId, UnitId};

/// A step counts for the turn in which it is made, and for the unit's next.
pub(crate) const MARCH_TURNS: u8 = 2;

/// The alliance that saw a step. `None` without fog, where everybody did.
type Witness = Option<TeamId>;

/// For each witness and unit, the unit's turns that must end before it counts as standing.
pub(crate) type Marching = FxHashMap<(Witness, UnitId), u8>;

impl State {
    pub fn witness(&self, team: TeamId) -> Witness {
        self.rules.fog.then(|| self.alliance(team))
    }

    /// Tells those who see a unit now that it has just made a step.
    pub fn note_step(&mut self, unit: UnitId) {
        if !self.rules.fog {
            self.position.marching.insert((None, unit), MARCH_TURNS);
            return;
        }
        let own = self.alliance(self.mover(unit).team);
        for team in self.team_ids() {
            if self.alliance(team) != own && self.sees(team, unit) {
                self.position.marching.insert((self.witness(team), unit), MARCH_TURNS);
            }
        }
    }

    /// Ends a turn for the teams that `played` it. A rival that went out of sight on the march is
    /// remembered so.
    pub fn age_marches(&mut self, played: impl Fn(TeamId) -> bool) {
        let mut marching = std::mem::take(&mut self.position.marching);
        marching.retain(|&(witness, unit), turns| {
            let knowledge = witness.and_then(|team| self.knowledge(team));
            if let Some(knowledge) = knowledge.filter(|it| !it.seen.contains_key(&unit)) {
                return knowledge.crowd.remembered().contains_key(&unit);
            }
            let Some(mover) = self.get(unit) else { return false };
            if played(mover.team) {
                *turns -= 1;
            }
            *turns > 0
        });
        self.position.marching = marching;
    }
}
