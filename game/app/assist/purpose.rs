//! What one of the solver's orders is for, in words.

use marchland::{Command, Game, Tile};

/// The most rivals whose routes are looked at.
const MOST_RIVALS: usize = 16;

pub(super) struct Purpose {
    /// The hint that comes before the order itself.
    pub idea: &'static str,
    /// What the replay adds to the order.
    pub remark: &'static str,
    pub place: Option<Tile>,
}

pub(super) fn purpose(game: &Game, order: &Command) -> Purpose {
    let (idea, remark, place) = match *order {
        Command::Go(_, to) if game.has_flag(to) => {
            ("Somebody must make for the ringed flag.", "That is to take a flag.", Some(to))
        }
        Command::Go(_, to) if is_in_a_rivals_way(game, to) => (
            "Somebody must hold the ringed tile against the rivals.",
            "That is to bar a rival.",
            Some(to),
        ),
        Command::Go(_, to) => {
            ("Somebody must go by way of the ringed tile.", "That is a stage on its way.", Some(to))
        }
        Command::Cross(ref crossing) => (
            "Somebody must cross the water to the ring.",
            "That takes a carrier.",
            Some(crossing.to),
        ),
        Command::GoTogether(_, to) => (
            "All must set out for the ring together.",
            "That is to take the flags there.",
            Some(to),
        ),
        Command::MoveNow(unit) => (
            "Somebody must move before the rivals do.",
            "That is to get ahead of them.",
            game.destination(unit),
        ),
        Command::Stop(unit) => (
            "Somebody must stand still.",
            "That is to keep its tile.",
            game.unit(unit).map(|it| it.at()),
        ),
        _ => ("", "", None),
    };
    Purpose { idea, remark, place }
}

fn is_in_a_rivals_way(game: &Game, tile: Tile) -> bool {
    let is_near = |at| game.map().grid().distance(at, tile) <= 1;
    game.forecast(MOST_RIVALS)
        .iter()
        .any(|(_, route)| route.steps().iter().any(|step| is_near(step.at)))
}
