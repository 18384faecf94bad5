//! Builds the search's tables on another thread whenever a large board lacks them.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::prelude::*;

use super::{Board, background::Job};
use crate::{Points, routing::TablesId, rules::MovementId};

/// On a smaller map every search is quick without tables.
const SMALLEST_AREA: usize = 128 * 128;
/// Edits tend to come in runs, and each would void the work.
const PAUSE_AFTER_EDIT: Duration = Duration::from_millis(300);

/// The work of [`Game::prepare`](crate::Game::prepare), which [`MovementPlugin`](super::MovementPlugin) does in the
/// background for a large board. The board can be played meanwhile.
#[derive(Resource, Default)]
pub struct Preparation {
    /// Set it while a map is painted, since each stroke would void the work.
    pub is_paused: bool,
    /// What the latest tables are for.
    subject: Option<(TablesId, BTreeSet<(MovementId, Points)>)>,
    job: Option<Job<()>>,
    /// The job stops once this is no longer the one that it was given.
    percent: Arc<AtomicU8>,
}

impl Preparation {
    /// How far it has got, while it is under way.
    pub fn percent_done(&self) -> Option<u8> {
        self.job.as_ref().map(|_| self.percent.load(Relaxed))
    }
}

pub(super) fn prepare(board: Res<Board>, mut preparation: ResMut<Preparation>) {
    Job::poll(&mut preparation.job);
    if !board.is_changed() {
        return;
    }
    let movers = board.movers().map(|(_, piece)| (piece.movement, piece.unit.speed())).collect();
    let is_wanted = !(preparation.is_paused || board.rules().fog);
    let subject = is_wanted.then(|| (board.tables().id(), movers));
    if preparation.subject == subject {
        return;
    }
    let was_edited = std::mem::replace(&mut preparation.subject, subject).is_some();
    preparation.job = None;
    preparation.percent = default();
    // In a browser the work would stall the page, so the search does without tables.
    if !is_wanted || board.map().grid().area() < SMALLEST_AREA || cfg!(target_family = "wasm") {
        return;
    }
    let game = board.snapshot();
    let percent = Arc::downgrade(&preparation.percent);
    preparation.job = Some(Job::start(move || {
        if was_edited {
            std::thread::sleep(PAUSE_AFTER_EDIT);
        }
        let proceed = |done: f32| {
            let Some(percent) = percent.upgrade() else { return false };
            percent.store((done * 100.0) as u8, Relaxed);
            true
        };
        if proceed(0.0) {
            game.prepare_while(proceed);
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Grid, Layout, Map, Terrain, Unit, Wrap, plugins::MovementPlugin};

    #[test]
    fn a_large_board_gets_its_tables() {
        let grid = Grid::new(130, 130, Layout::Square8, Wrap::Off).unwrap();
        let mut game =
            Game::new(Map::filled(Terrain::shipped(), grid, "Grassland").unwrap(), default());
        game.add_unit(Unit::new("Scout", (60, 60))).unwrap();
        let mut app = App::new();
        app.add_plugins(MovementPlugin).insert_resource(Board::new(game)).update();
        while app.world().resource::<Preparation>().percent_done().is_some() {
            app.update();
        }
        assert!(app.world().resource::<Board>().tables().has_landmarks());
    }
}
