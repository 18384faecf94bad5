//! Tells levels apart by all that bears on how they are played, and by nothing else.

use std::collections::BTreeSet;

use crate::{DrawAs, Scenario, app::scenario::Fingerprint, rules::TileId};

/// Records are kept under this, so it must stay the same from release to release. A level keeps it
/// when its briefing, par or pictures change, or when its terrain gains a type that it does not use.
pub(super) fn level_id(level: &Scenario) -> Fingerprint {
    let map = level.game.map();
    let terrain = map.terrain();
    let movements: BTreeSet<_> = level.game.movers().map(|(_, mover)| mover.movement).collect();
    let mut is_used = [false; 256];
    map.ids().iter().for_each(|id| is_used[usize::from(id.0)] = true);
    let edges: BTreeSet<_> = map.edges().map(|(.., id)| id).collect();

    let mut facts = BTreeSet::new();
    for &movement in &movements {
        let name = terrain.movement_name(movement);
        for id in (0..=u8::MAX).filter(|&id| is_used[usize::from(id)]).map(TileId) {
            let ground = terrain.tile_type(id);
            let cost = terrain.tile_cost(movement, id);
            let bridges = matches!(ground.draw_as, DrawAs::Road | DrawAs::Town);
            let fog = level.game.rules().fog.then_some((ground.blocks_sight, ground.hides_units));
            facts.insert(format!(
                "{name} {} {cost:?} {bridges} {fog:?} {:?}",
                ground.symbol, ground.tags
            ));
        }
        for &id in &edges {
            let edge = terrain.edge_type(id);
            let costs = terrain.edge_costs(movement, id);
            facts.insert(format!("{name} {} {costs:?} {}", edge.name(), edge.bridged));
        }
        for (rank, rule) in terrain.steps().of(movement).enumerate() {
            facts.insert(format!("{name} {rank} {} {:?}", rule.describe(), rule.price));
        }
    }
    Fingerprint::of(&format!("{}{facts:?}", level.setup_to_ron()))
}
