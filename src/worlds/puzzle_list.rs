//! Lists of puzzles. Each line is a whole scenario, and then a comment with a win at its par.

use super::Grade;
use crate::files::{FileError, Scenario, Source, shipped};

impl Grade {
    /// Makes the line of a seed's puzzle.
    pub fn make_line(self, seed: u64) -> Result<String, FileError> {
        let (scenario, win) = self.make_puzzle(seed)?;
        let level: String = scenario.to_ron(None).lines().map(str::trim).collect();
        let win = ron::to_string(&win.commands(0)).expect("commands always serialise");
        Ok(format!("{level} // win: {win}\n"))
    }

    /// The puzzle of this number, from 1, in the list that the game ships.
    pub fn shipped_puzzle(self, number: u64) -> Result<Scenario, FileError> {
        let list = Source::read(&shipped(format!("puzzles/{self:?}.txt").to_lowercase()))?;
        let line = (1..).zip(list.text.lines()).find(|&(index, _)| index == number);
        let missing = || FileError::new(&list.path, format!("there is no puzzle {number}"));
        let (_, line) = line.ok_or_else(missing)?;
        Ok(Source::new(&list.path, line).playable()?.start)
    }
}
