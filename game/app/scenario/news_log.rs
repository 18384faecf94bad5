//! A game's news, which undo takes back and redo brings again with the move that made it.

use marchland::Game;

use super::save::News;

const MOST_LOGGED: usize = 300;

/// Each piece of news is kept with the game's history depth just after it happened.
#[derive(Clone, Default)]
pub(crate) struct NewsLog {
    standing: Vec<(usize, News)>,
    undone: Vec<(usize, News)>,
}

impl NewsLog {
    /// A save has no history, so none of its news can be undone.
    pub fn of_save(news: &[News]) -> Self {
        let newest = &news[news.len().saturating_sub(MOST_LOGGED)..];
        Self { standing: newest.iter().map(|it| (0, it.clone())).collect(), undone: Vec::new() }
    }

    /// The news, the oldest first.
    pub fn all(&self) -> impl Iterator<Item = &News> {
        self.standing.iter().map(|(_, news)| news)
    }

    pub fn is_empty(&self) -> bool {
        self.standing.is_empty()
    }

    /// Logs news of the game's last move.
    pub fn add(&mut self, game: &Game, news: News) {
        self.standing.push((game.history_depth(), news));
        self.standing.drain(..self.standing.len().saturating_sub(MOST_LOGGED));
    }

    /// Follows an undo or a redo.
    pub fn restore(&mut self, game: &Game) {
        self.standing.append(&mut self.undone);
        let standing = self.standing.partition_point(|&(depth, _)| depth <= game.history_depth());
        self.undone = self.standing.split_off(standing);
    }

    /// Drops the news of undone moves, once they can no longer be redone.
    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }
}
