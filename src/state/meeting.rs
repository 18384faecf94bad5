//! What a unit may do about another that it meets. `State::meeting` alone decides it.

use serde::{Deserialize, Serialize};

use super::{State, Unit};
use crate::rules::{OtherUnits, Refusal, Rules, is_same_name};

/// What a moving unit may do about another: see [`Game::meeting`](crate::Game::meeting).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Meeting {
    /// Whether it may pass through the other's tile.
    pub pass: bool,
    /// Whether it may end a turn there.
    pub stop: bool,
    /// Whether it minds the other's zone of control.
    pub zone: bool,
}

/// An exception to the rules, for units that are not allied. Whatever it leaves out is as the rules
/// have it. Start from the default, which matches every meeting and changes nothing.
///
/// ```
/// # use marchland::MeetingRule;
/// let open_borders = MeetingRule::default().mover("Player").meets("Elves").pass(true).zone(false);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MeetingRule {
    pub(crate) mover: Option<String>,
    pub(crate) meets: Option<String>,
    pub(crate) pass: Option<bool>,
    pub(crate) stop: Option<bool>,
    pub(crate) zone: Option<bool>,
}

impl MeetingRule {
    /// Only for moving units of this team or layer.
    #[must_use]
    pub fn mover(self, name: &str) -> Self {
        Self { mover: Some(name.into()), ..self }
    }

    /// Only when they meet a unit of this team or layer.
    #[must_use]
    pub fn meets(self, name: &str) -> Self {
        Self { meets: Some(name.into()), ..self }
    }

    /// Sets whether the mover may pass. One that may not cannot stop there either.
    #[must_use]
    pub fn pass(self, pass: bool) -> Self {
        Self { pass: Some(pass), ..self }
    }

    /// Sets whether the mover may stop on the other. One that may can pass it too.
    #[must_use]
    pub fn stop(self, stop: bool) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Sets whether the mover minds the other's zone, whatever the rules and the two units say.
    #[must_use]
    pub fn zone(self, zone: bool) -> Self {
        Self { zone: Some(zone), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        if self.names().any(|name| name.trim().is_empty()) {
            return Err(Refusal::EmptyName);
        }
        if self.stop == Some(true) && self.pass == Some(false) {
            return Err(Refusal::StopWithoutPass);
        }
        Ok(())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.mover.iter().chain(&self.meets).map(String::as_str)
    }

    fn matches(&self, mover: &Unit, other: &Unit) -> bool {
        let fits =
            |name: &Option<String>, unit: &Unit| name.as_ref().is_none_or(|it| unit.answers_to(it));
        fits(&self.mover, mover) && fits(&self.meets, other)
    }

    fn over(&self, usual: Meeting) -> Meeting {
        let stop = self.stop.unwrap_or(usual.stop && self.pass != Some(false));
        let pass = self.pass.unwrap_or(usual.pass || stop);
        Meeting { pass, stop, zone: self.zone.unwrap_or(usual.zone) }
    }
}

impl Rules {
    /// The meeting of two friends of one layer. It is the same for all, so one set of reservations
    /// serves a whole alliance.
    #[inline]
    pub(crate) fn among_friends(&self) -> Meeting {
        let pass = self.other_units != OtherUnits::Block;
        let stop = matches!(self.other_units, OtherUnits::Stack | OtherUnits::StackFriends);
        Meeting { pass, stop, zone: false }
    }
}

impl State {
    #[inline]
    pub fn meeting(&self, mover: &Unit, other: &Unit, are_allied: bool) -> Meeting {
        if are_allied && is_same_name(&mover.layer, &other.layer) {
            return self.rules.among_friends();
        }
        if are_allied {
            return Meeting { pass: true, stop: true, zone: false };
        }
        self.meeting_under(self.exception(mover, other), mover, other)
    }

    /// The place among the meetings of the exception that holds between two rivals. It depends only on their teams and layers.
    pub fn exception(&self, mover: &Unit, other: &Unit) -> Option<usize> {
        self.position.meetings.iter().position(|rule| rule.matches(mover, other))
    }

    /// The meeting of two rivals between whom this `exception` holds.
    #[inline]
    pub fn meeting_under(&self, exception: Option<usize>, mover: &Unit, other: &Unit) -> Meeting {
        let usual = Meeting {
            pass: matches!(self.rules.other_units, OtherUnits::PassAll | OtherUnits::Stack),
            stop: self.rules.other_units == OtherUnits::Stack,
            zone: self.rules.zone_of_control && other.exerts_zone && !mover.ignores_zones,
        };

        exception.map_or(usual, |place| self.position.meetings[place].over(usual))
    }

    /// False only if no meeting has a zone.
    pub fn has_zones(&self) -> bool {
        self.rules.zone_of_control
            || self.position.meetings.iter().any(|rule| rule.zone == Some(true))
    }
}
