//! Which actions are switched on, so that their buttons can be lit.

use bevy::prelude::*;

use super::action::Action;

/// The actions that are switched on. Each feature keeps its own up to date.
#[derive(Resource, Default)]
pub(crate) struct Switches(Vec<Action>);

impl Switches {
    pub fn set(&mut self, action: Action, is_on: bool) {
        self.0.retain(|other| *other != action);
        self.0.extend(is_on.then_some(action));
    }

    pub fn flip(&mut self, action: Action) {
        let is_on = self.is_on(&action);
        self.set(action, !is_on);
    }

    pub fn is_on(&self, action: &Action) -> bool {
        self.0.contains(action)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Switches>();
}
