//! What can be typed after `marchland`.

use std::path::PathBuf;

use marchland::{Layout, Tile, Wrap};

use crate::puzzles::Grade;

const EXAMPLES: &str = "\
Examples:
  marchland                                      play the campaign
  marchland ford.ron                             play a scenario, a .tmx, a .map or a saved game
  marchland check ford.ron terrain.ron           look for mistakes
  marchland route ford.ron --to 5,1 --json       the fastest route of the first unit
  marchland simulate ford.ron --turns 10         press Next Turn ten times
  marchland solve ford.ron                       the quickest win, turn by turn
  marchland generate --size 64x48 --seed 7 --grid 'Hex(OddRows)' -o world.ron

Exit status: 0 done, 1 no route or no win, 2 bad input.";

/// A turn-based tile-map game in which the route is always the fastest.
#[derive(clap::Parser)]
#[command(name = "marchland", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub(super) struct Arguments {
    /// A scenario, a level code, a Tiled .tmx, a Moving AI .map or a saved game to play [default: the first scenario]
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
}

#[derive(clap::Subcommand)]
pub(super) enum Subcommand {
    /// Check scenario and terrain files, and warn of likely mistakes
    Check {
        /// The files to check
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Find a unit's fastest route
    Route(RouteQuery),
    /// Press Next Turn, and report every unit after each turn
    Simulate {
        /// A scenario, a Tiled .tmx, a .map or a saved game
        file: PathBuf,
        /// How many turns to play, unless the game ends first
        #[arg(long, value_name = "N")]
        turns: u64,
        /// Play each turn for one team alone; give it again for teams that take turns
        #[arg(long = "team", value_name = "NAME")]
        teams: Vec<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Look for the quickest win against the computer
    Solve {
        /// A scenario, a Tiled .tmx or a saved game
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a level's code, which stands in for its file in any command
    Code {
        /// A scenario on the shipped terrain
        file: PathBuf,
    },
    /// Make a puzzle, and write it as a scenario file
    Puzzle {
        #[arg(long, value_name = "G", ignore_case = true)]
        grade: Grade,
        /// The same seed gives the same puzzle
        #[arg(long, value_name = "N")]
        seed: u64,
        /// Write a list of so many, from the seed on: a line for each, with its win
        #[arg(long, value_name = "N")]
        count: Option<u64>,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Write a random world as a scenario file
    Generate {
        /// Columns and rows, up to 2048x2048
        #[arg(long, value_name = "WxH", value_parser = size)]
        size: (usize, usize),
        /// The same seed gives the same world
        #[arg(long, value_name = "N")]
        seed: u64,
        /// Square8, Square4, or Hex(OddRows), Hex(EvenRows), Hex(OddColumns), Hex(EvenColumns)
        #[arg(long, value_name = "G", default_value = "Square8", value_parser = layout)]
        grid: Layout,
        /// Off, EastWest, NorthSouth or Both
        #[arg(long, value_name = "W", default_value = "Off", value_parser = wrap)]
        wrap: Wrap,
        /// Play it in fog of war
        #[arg(long)]
        fog: bool,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
pub(super) struct RouteQuery {
    /// A scenario, a Tiled .tmx, a .map or a saved game
    pub file: PathBuf,
    /// The destination [default: print the unit's standing order]
    #[arg(long, value_name = "X,Y", value_parser = tile, allow_hyphen_values = true)]
    pub to: Option<Tile>,
    /// End on any tile at most this many steps from the destination
    #[arg(long, value_name = "STEPS", requires = "to")]
    pub within: Option<u32>,
    /// The unit to plan for [default: the first]
    #[arg(long, value_name = "NAME")]
    pub unit: Option<String>,
    /// Put the unit here first
    #[arg(long, value_name = "X,Y", value_parser = tile, allow_hyphen_values = true, requires = "to")]
    pub from: Option<Tile>,
    /// Print JSON, not the map
    #[arg(long)]
    pub json: bool,
    /// A file with one `X,Y X,Y` (from, to) a line; prints a line of JSON for each
    #[arg(long, value_name = "QUERIES", conflicts_with_all = ["to", "from"])]
    pub batch: Option<PathBuf>,
}

fn pair<T: std::str::FromStr>(text: &str, separators: &[char]) -> Option<(T, T)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

pub(super) fn tile(text: &str) -> Result<Tile, &'static str> {
    let bare = text.trim().trim_start_matches('(').trim_end_matches(')');
    pair::<i32>(bare, &[',']).map(Tile::from).ok_or("a position is two whole numbers, like 3,0")
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("a size is two whole numbers, like 64x48")
}

fn layout(text: &str) -> Result<Layout, String> {
    choice(text, &Layout::ALL)
}

fn wrap(text: &str) -> Result<Wrap, String> {
    choice(text, &Wrap::ALL)
}

/// Choices are spelt as in a scenario file.
fn choice<T: Copy + std::fmt::Debug>(text: &str, choices: &[T]) -> Result<T, String> {
    let names: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    let found = names.iter().position(|name| name == text).map(|index| choices[index]);
    found.ok_or_else(|| match names.iter().find(|name| name.eq_ignore_ascii_case(text)) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the choices are `{}`", names.join("`, `")),
    })
}
