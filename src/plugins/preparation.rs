//! Builds the search's tables on another thread whenever a large board lacks them.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU8, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::prelude::*;

use super::Board;
use crate::{Points, routing::TablesId, rules::MovementId};

/// On a smaller map every search is quick without tables.
const SMALLEST_AREA: usize = 128 * 128;
/// Edits tend to come in runs, and each would void the work.
const PAUSE_AFTER_EDIT: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Progress {
    percent: AtomicU8,
    unwanted: AtomicBool,
}

#[derive(Resource, Default)]
pub(crate) struct Preparation {
    /// While a map is painted, each stroke would void the work.
    pub is_paused: bool,
    /// What the latest tables are for.
    subject: Option<(TablesId, BTreeSet<(MovementId, Points)>)>,
    running: Option<(JoinHandle<()>, Arc<Progress>)>,
}

impl Preparation {
    pub fn percent_done(&self) -> Option<u8> {
        let (thread, progress) = self.running.as_ref()?;
        (!thread.is_finished()).then(|| progress.percent.load(Relaxed))
    }
}

pub(super) fn prepare(board: Res<Board>, mut preparation: ResMut<Preparation>) {
    if !board.is_changed() {
        return;
    }
    let movers = board.movers().map(|(_, piece)| (piece.movement, piece.unit.speed())).collect();
    let subject = (!preparation.is_paused).then(|| (board.tables().id(), movers));
    if preparation.subject == subject {
        return;
    }
    let edited = std::mem::replace(&mut preparation.subject, subject).is_some();
    if let Some((_, progress)) = preparation.running.take() {
        progress.unwanted.store(true, Relaxed);
    }
    if preparation.is_paused
        || board.map().grid().area() < SMALLEST_AREA
        || board.whole().rules().fog
    {
        return;
    }
    let (game, progress) = (board.snapshot(), Arc::new(Progress::default()));
    let shared = progress.clone();
    // Where there are no threads, as in a browser, the search does without tables.
    let spawned = thread::Builder::new().spawn(move || {
        thread::sleep(if edited { PAUSE_AFTER_EDIT } else { Duration::ZERO });
        let proceed = |done: f32| {
            shared.percent.store((done * 100.0) as u8, Relaxed);
            !shared.unwanted.load(Relaxed)
        };
        if proceed(0.0) {
            game.prepare_while(proceed);
        }
    });
    preparation.running = spawned.ok().map(|thread| (thread, progress));
}
