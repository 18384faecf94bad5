//! The rules as settings, in plain words.

use marchland::{
    Diagonal, Game, Layout, OtherUnits, Rules, Shortfall, Unreachable, WhenBlocked, Zones,
};

use super::settings::{Change, Setting};

/// A value, its name, and what it does.
type Choice<T> = (T, &'static str, &'static str);

#[rustfmt::skip]
mod choices {
    use super::*;

    pub const SHORTFALL: &[Choice<Shortfall>] = &[
        (Shortfall::Enter, "step anyway", "A unit with any points left can enter a tile that costs more."),
        (Shortfall::Carry, "save up", "Points left over are paid toward the next step."),
        (Shortfall::Wait, "wait", "A step is paid in full within one turn, or not taken."),
    ];
    pub const DIAGONAL: &[Choice<Diagonal>] = &[
        (Diagonal::One, "the same", "A diagonal step costs no more than a straight one."),
        (Diagonal::Euclidean, "1.41 times", "A diagonal step costs its true length."),
    ];
    pub const CUT_CORNERS: &[Choice<bool>] = &[
        (true, "can be cut", "A diagonal step may brush past an impassable tile."),
        (false, "must be rounded", "A diagonal step needs both tiles beside it open."),
    ];
    pub const OTHER_UNITS: &[Choice<OtherUnits>] = &[
        (OtherUnits::PassFriends, "pass friends", "A unit walks through friends, and ends its turn on a free tile."),
        (OtherUnits::PassAll, "pass anybody", "A unit walks through anybody, and ends its turn on a free tile."),
        (OtherUnits::Block, "block", "No unit walks through another."),
        (OtherUnits::Stack, "share tiles", "Any number of units may stand on one tile."),
        (OtherUnits::StackFriends, "friends share", "Any number of friends may stand on one tile, and no rival."),
    ];
    pub const ZONE_OF_CONTROL: &[Choice<bool>] = &[
        (false, "walk on", "Rivals stop nobody from passing next to them."),
        (true, "a zone", "The tiles next to a rival hinder a unit."),
    ];
    pub const ZONES: &[Choice<Zones>] = &[
        (Zones::StopOnEntry, "stops on entry", "A step next to a rival ends the turn."),
        (Zones::StopAlongside, "stops alongside", "A step from beside a rival to beside the same one ends the turn."),
        (Zones::NoStepBetween, "no step within", "No step leads from a zone into a zone, unless a friend stands there."),
    ];
    pub const MAP_KNOWN: &[Choice<bool>] = &[
        (false, "everything", "Ground must be explored."),
        (true, "only units", "All the ground is known from the start."),
    ];
    pub const STOP_ON_SIGHTING: &[Choice<bool>] = &[
        (false, "walk on", "A unit that sights a rival keeps to its order."),
        (true, "stop", "A unit that sights a rival stops, and keeps its order."),
    ];
    pub const WHEN_BLOCKED: &[Choice<WhenBlocked>] = &[
        (WhenBlocked::Reroute, "go round", "A unit whose way is barred finds another."),
        (WhenBlocked::Halt, "halt", "A unit whose way is barred stops, and drops its order."),
    ];
    pub const UNREACHABLE: &[Choice<Unreachable>] = &[
        (Unreachable::Cancel, "stay", "An order to a tile that cannot be reached is refused."),
        (Unreachable::Approach, "go near", "Such an order leads to the nearest tile that can be reached."),
    ];
    pub const END_WHEN_CERTAIN: &[Choice<bool>] = &[
        (false, "at the last flag", "The game goes on until every flag is taken."),
        (true, "once decided", "The game ends once a team is certain of the most flags."),
    ];
    pub const FOG: &[Choice<bool>] = &[
        (false, "off", "Every team sees the whole map."),
        (true, "on", "A team knows only what its units have seen."),
    ];
}

/// A rule that steps to the next of its `choices`.
fn rule<T: Copy + PartialEq>(
    mut rules: Rules,
    label: &'static str,
    field: fn(&mut Rules) -> &mut T,
    choices: &[Choice<T>],
) -> Setting {
    let index = choices.iter().position(|choice| choice.0 == *field(&mut rules)).unwrap_or(0);
    let (_, value, remark) = choices[index];
    *field(&mut rules) = choices[(index + 1) % choices.len()].0;
    Setting { remark, ..Setting::new(label, value, Change::Rules(rules)) }
}

/// Those that mean something on the game's grid, and under its other rules.
pub(super) fn of_rules(game: &Game) -> impl Iterator<Item = Setting> + use<> {
    use choices::*;
    let rules = *game.rules();
    let has_diagonals = game.map().grid().layout() == Layout::Square8;
    let settings = [
        (true, rule(rules, "Fog", |it| &mut it.fog, FOG)),
        (rules.fog, rule(rules, "The fog hides", |it| &mut it.map_known, MAP_KNOWN)),
        (rules.fog, rule(rules, "On a sighting", |it| &mut it.stop_on_sighting, STOP_ON_SIGHTING)),
        (true, rule(rules, "Short of points", |it| &mut it.shortfall, SHORTFALL)),
        (true, rule(rules, "Units", |it| &mut it.other_units, OTHER_UNITS)),
        (true, rule(rules, "Next to a rival", |it| &mut it.zone_of_control, ZONE_OF_CONTROL)),
        (rules.zone_of_control, rule(rules, "A zone", |it| &mut it.zones, ZONES)),
        (true, rule(rules, "When blocked", |it| &mut it.when_blocked, WHEN_BLOCKED)),
        (true, rule(rules, "With no way there", |it| &mut it.unreachable, UNREACHABLE)),
        (true, rule(rules, "Ends", |it| &mut it.end_when_certain, END_WHEN_CERTAIN)),
        (has_diagonals, rule(rules, "Diagonals cost", |it| &mut it.diagonal, DIAGONAL)),
        (has_diagonals, rule(rules, "Corners", |it| &mut it.cut_corners, CUT_CORNERS)),
    ];
    settings.into_iter().filter(|&(applies, _)| applies).map(|(_, setting)| setting)
}
