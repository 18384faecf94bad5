//! The rules as settings, in plain words.

use super::settings::{Change, Setting};
use crate::{Diagonal, Game, Layout, OtherUnits, Rules, Shortfall, Unreachable, WhenBlocked};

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
        (true, "can be cut", "A diagonal step may brush past a shut tile."),
        (false, "must be rounded", "A diagonal step needs both tiles beside it open."),
    ];
    pub const OTHER_UNITS: &[Choice<OtherUnits>] = &[
        (OtherUnits::PassFriends, "pass friends", "A unit walks through friends, and ends its turn on a free tile."),
        (OtherUnits::PassAll, "pass anybody", "A unit walks through anybody, and ends its turn on a free tile."),
        (OtherUnits::Block, "block", "No unit walks through another."),
        (OtherUnits::Stack, "share tiles", "Any number of units may stand on one tile."),
    ];
    pub const ZONE_OF_CONTROL: &[Choice<bool>] = &[
        (false, "walk on", "Rivals stop nobody from passing next to them."),
        (true, "stop", "A step next to a rival ends the turn."),
    ];
    pub const WHEN_BLOCKED: &[Choice<WhenBlocked>] = &[
        (WhenBlocked::Reroute, "go round", "A unit whose way is barred finds another."),
        (WhenBlocked::Halt, "halt", "A unit whose way is barred stops, and drops its order."),
    ];
    pub const UNREACHABLE: &[Choice<Unreachable>] = &[
        (Unreachable::Cancel, "stay", "An order to a tile that cannot be reached is refused."),
        (Unreachable::Approach, "go near", "Such an order leads to the nearest tile that can be reached."),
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

/// Those that mean something on the game's grid.
pub(super) fn of_rules(game: &Game) -> impl Iterator<Item = Setting> + use<> {
    use choices::*;
    let (rules, has_diagonals) = (*game.rules(), game.map().grid().layout() == Layout::Square8);
    let diagonals = [
        rule(rules, "Diagonals cost", |it| &mut it.diagonal, DIAGONAL),
        rule(rules, "Corners", |it| &mut it.cut_corners, CUT_CORNERS),
    ];
    let everywhere = [
        rule(rules, "Fog", |it| &mut it.fog, FOG),
        rule(rules, "Short of points", |it| &mut it.shortfall, SHORTFALL),
        rule(rules, "Units", |it| &mut it.other_units, OTHER_UNITS),
        rule(rules, "Next to a rival", |it| &mut it.zone_of_control, ZONE_OF_CONTROL),
        rule(rules, "When blocked", |it| &mut it.when_blocked, WHEN_BLOCKED),
        rule(rules, "With no way there", |it| &mut it.unreachable, UNREACHABLE),
    ];
    everywhere.into_iter().chain(diagonals.into_iter().filter(move |_| has_diagonals))
}
