//! Warnings for a scenario that loads but is probably a mistake, such as a flag that no unit can
//! reach.

use marchland::{Game, Tile, Unit, files::Part};

use crate::{
    questions::GameExt,
    solver::{Budget, Incremental, Solver},
    words::shown,
};

/// More would not be read.
const MOST_WARNINGS: usize = 50;

pub(crate) fn warnings(game: &Game, par: Option<u64>) -> Vec<(Part, String)> {
    // Reachability is judged on the true map, without fog.
    let clear = without_fog(game);
    let mut warnings = if game.has_carriers() { Vec::new() } else { of_reach(&clear, par) };
    // Whether a level can be won is judged without fog, in which the solver proves nothing. The par is judged with fog.
    let is_foggy = game.rules().fog;
    if warnings.is_empty() {
        warnings.extend(of_solver(&clear, par.filter(|_| !is_foggy)));
    }
    if warnings.is_empty() && is_foggy && par.is_some() {
        warnings.extend(of_solver(game, par));
    }
    warnings
}

fn without_fog(game: &Game) -> Game {
    if !game.rules().fog {
        return game.clone();
    }
    let mut rules = *game.rules();
    rules.fog = false;
    let mut clear = game.without_orders();
    clear.set_rules(rules).ok();
    clear
}

fn of_solver(game: &Game, par: Option<u64>) -> Option<(Part, String)> {
    // With several human teams the solver proves nothing, since it lets all but the first stand
    // still.
    if game.human_teams().count() != 1 {
        return None;
    }
    let solution = Solver::new(game, Budget::QUICK)?.finish();
    Some(match (solution.turns(), solution.at_least, par) {
        (_, None, _) => {
            (Part::Level, "this level cannot be won: the player cannot reach enough flags".into())
        }
        (None, ..) if solution.is_complete => (
            Part::Level,
            "no win was found: in every plan that the solver tried, the rivals get there first"
                .into(),
        ),
        (Some(turns), _, Some(par)) if turns < par => {
            (Part::Par, format!("a par of {par} can be beaten: the solver wins in {turns}"))
        }
        (_, Some(least), Some(par)) if par < least => {
            (Part::Par, format!("a par of {par} is impossible: no win comes before turn {least}"))
        }
        _ => return None,
    })
}

fn of_reach(game: &Game, par: Option<u64>) -> Vec<(Part, String)> {
    let mut warnings = Vec::new();
    for (index, (id, unit)) in game.units().enumerate() {
        if game.steps(id, unit.at()).is_empty() {
            let name = shown(unit.name());
            let at = unit.at();
            warnings.push((
                Part::Unit(index),
                format!("{name} can never move: every step from {at} is impassable to it"),
            ));
        }
    }
    let mut never_ends = game.flags().is_empty();
    let mut is_in_reach = anybody_reaches(game, u64::MAX);
    for (index, flag) in game.flags().iter().enumerate() {
        // Each test may try every unit, so the tests stop once there are as many warnings as are
        // shown.
        if warnings.len() < MOST_WARNINGS && !is_in_reach(flag.at()) {
            if game.rules().end_when_certain {
                warnings.push((
                    Part::Flag(index),
                    format!("nobody can reach the flag at {}", flag.at()),
                ));
                continue;
            }
            let warning =
                format!("nobody can reach the flag at {}, so the game cannot end", flag.at());
            warnings.push((Part::Flag(index), warning));
            never_ends = true;
        }
    }
    if let Some(par) = par {
        let why = match never_ends {
            true => Some("this game never ends".into()),
            // The solver's bound knows which flags are needed.
            false if game.rules().end_when_certain => None,
            false => beyond_par(game, par),
        };
        warnings.extend(why.map(|why| (Part::Par, format!("a par of {par} is impossible: {why}"))));
    }
    warnings.truncate(MOST_WARNINGS);
    warnings
}

/// Returns a test of whether any unit could reach a tile within `turns`. It tries the likeliest
/// units first.
fn anybody_reaches(game: &Game, turns: u64) -> impl FnMut(Tile) -> bool {
    let mut last_to_reach = None;
    move |tile| {
        let nearby = game
            .map()
            .grid()
            .tiles_within(tile, 2)
            .into_iter()
            .flat_map(|near| game.units_at(near))
            .copied();
        let distance = move |(_, unit): &(_, &Unit)| game.map().grid().distance(unit.at(), tile);
        let nearest = std::iter::once_with(|| game.units().min_by_key(distance)).flatten();
        let mut likeliest =
            nearby.chain(last_to_reach).chain(nearest.chain(game.units()).map(|(id, _)| id));
        last_to_reach = likeliest.find(|&id| game.can_reach_alone(id, tile, turns));
        last_to_reach.is_some()
    }
}

/// Why the game certainly cannot be over in `par` turns.
fn beyond_par(game: &Game, par: u64) -> Option<String> {
    let flags = game.flags().len() as u64;
    let units = game.units().count() as u64;
    if flags > units.saturating_mul(par) {
        return Some(format!(
            "a unit takes one flag a turn at most, and there are {flags} to take"
        ));
    }
    let mut is_in_reach = anybody_reaches(game, par);
    let too_far = game.flags().iter().find(|flag| !is_in_reach(flag.at()))?;
    Some(format!("nobody can reach the flag at {} that soon", too_far.at()))
}
