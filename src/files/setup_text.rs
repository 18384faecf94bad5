//! Tells levels apart by all that bears on how they are played, and by nothing else.
//!
//! Players' records are kept under a hash of this text. So every piece of it is spelt out here, and
//! none comes from a message or a derived `Debug` that might be reworded.

use std::{collections::BTreeSet, fmt::Display};

use super::Scenario;
use crate::rules::{DrawAs, StepPrice, StepRule, TileId, is_same_name};

impl Scenario {
    /// A text that two levels share only if they play alike, and that no later release changes. Hash
    /// it to keep records by level.
    ///
    /// It stays the same when the name, briefing, par or pictures change, or when the terrain gains a
    /// type that the level does not use.
    pub fn setup_text(&self) -> String {
        let map = self.game.map();
        let terrain = map.terrain();
        let movements: BTreeSet<_> = self.game.movers().map(|(_, mover)| mover.movement).collect();
        let mut is_used = [false; 256];
        map.ids().iter().for_each(|id| is_used[usize::from(id.0)] = true);
        let edges: BTreeSet<_> = map.edges().map(|(.., id)| id).collect();

        let mut facts = BTreeSet::new();
        for &movement in &movements {
            let name = terrain.movement_name(movement);
            for id in (0..=u8::MAX).filter(|&id| is_used[usize::from(id)]).map(TileId) {
                let ground = terrain.tile_type(id);
                let cost = optional(terrain.tile_cost(movement, id));
                let bridges = matches!(ground.draw_as, DrawAs::Road | DrawAs::Town);
                let in_fog = format!("({}, {})", ground.blocks_sight, ground.hides_units);
                let fog = optional(self.game.rules().fog.then_some(in_fog));
                let tags = quoted(&ground.tags);
                facts.insert(format!("{name} {} {cost} {bridges} {fog} [{tags}]", ground.symbol));
            }
            for &id in &edges {
                let edge = terrain.edge_type(id);
                let costs = terrain.edge_costs(movement, id);
                let [there, back] = costs.map(optional);
                facts.insert(format!("{name} {} [{there}, {back}] {}", edge.name(), edge.bridged));
            }
            for (rank, rule) in terrain.steps().of(movement).enumerate() {
                facts.insert(format!("{name} {rank} {}", step(rule)));
            }
        }
        format!("{}{{{}}}", self.setup_to_ron(), quoted(&facts))
    }
}

fn optional(text: Option<impl Display>) -> String {
    text.map_or("None".into(), |text| format!("Some({text})"))
}

/// As string literals, with commas between.
fn quoted<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| format!("{text:?}")).collect::<Vec<_>>().join(", ")
}

fn step(rule: &StepRule) -> String {
    let ends = match (&rule.from, &rule.to) {
        (Some(from), Some(to)) if is_same_name(from, to) => format!("along {from} "),
        (Some(from), Some(to)) => format!("{from} to {to} "),
        (Some(from), None) => format!("out of {from} "),
        (None, Some(to)) => format!("into {to} "),
        (None, None) if rule.across.is_none() => "any step ".into(),
        (None, None) => String::new(),
    };
    let across = rule.across.as_ref().map_or(String::new(), |edge| format!("across {edge} "));
    match rule.price {
        StepPrice::Points(cost) => format!("{ends}{across}Points({cost})"),
        StepPrice::Turn => format!("{ends}{across}Turn"),
        StepPrice::Shut => format!("{ends}{across}Shut"),
    }
}
