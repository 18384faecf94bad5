//! Carries out each `Request` in turn, and reports what came of it.

use std::{
    collections::VecDeque,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*, window::RequestRedraw};

use super::{Board, Refused, Report, Request, messages::report};
use crate::{Command, Event, Game, Refusal};

type Answer = Result<Vec<Event>, Refusal>;

/// A command that another thread is applying to a copy of the game.
struct Running {
    request: Request,
    original: Arc<Game>,
    thread: JoinHandle<(Game, Answer)>,
}

/// The requests that are yet to be answered.
#[derive(Resource, Default)]
pub(crate) struct RequestQueue {
    /// How long a frame waits for a request, which then goes on in the background. With `None` each
    /// is answered in its frame, as [`MovementSystems`](super::MovementSystems) promises.
    pub patience: Option<Duration>,
    waiting: VecDeque<Request>,
    running: Option<Running>,
}

impl RequestQueue {
    /// The request that is being worked on.
    pub fn running(&self) -> Option<&Request> {
        self.running.as_ref().map(|running| &running.request)
    }

    /// Works on until there is an answer, or no more to do in this frame.
    fn next_answer(&mut self, board: &mut ResMut<Board>) -> Option<(Request, Answer)> {
        if self.running.is_none() {
            let request = self.waiting.pop_front()?;
            let Some(command) = request.clone().map_units(|piece| board.id(piece)) else {
                return Some((request, Err(Refusal::NoSuchUnit)));
            };
            if self.patience.is_some() {
                self.running = start(board, &request, command.clone());
            }
            if self.running.is_none() {
                return Some((request, board.edit(|game| game.apply(command))));
            }
            let (began, patience) = (Instant::now(), self.patience.unwrap_or_default());
            while began.elapsed() < patience && !self.running.as_ref()?.thread.is_finished() {
                thread::sleep(Duration::from_micros(200));
            }
        }
        let Running { request, thread, .. } = self.running.take_if(|it| it.thread.is_finished())?;
        let (game, answer) = thread.join().ok()?;
        board.replace_game(game);
        Some((request, answer))
    }
}

/// `None` where there are no threads, as in a browser.
fn start(board: &Board, request: &Request, command: Command) -> Option<Running> {
    let mut game = board.whole().clone();
    let apply = move || {
        let answer = game.apply(command);
        (game, answer)
    };
    let thread = thread::Builder::new().spawn(apply).ok()?;
    Some(Running { request: request.clone(), original: board.shared_game().clone(), thread })
}

pub(super) fn apply_requests(
    mut board: ResMut<Board>,
    mut queue: ResMut<RequestQueue>,
    mut requests: MessageReader<Request>,
    mut reports: MessageWriter<Report>,
    mut refusals: MessageWriter<Refused>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    // What was asked of a game that has since been replaced is void.
    if queue.running.take_if(|it| !Arc::ptr_eq(&it.original, board.shared_game())).is_some() {
        queue.waiting.clear();
    }
    queue.waiting.extend(requests.read().cloned());
    while let Some((request, answer)) = queue.next_answer(&mut board) {
        match answer {
            Ok(events) => report(&board, events, &mut reports),
            Err(refusal) => {
                let piece = subject(&board, &request, &refusal);
                refusals.write(Refused { piece, refusal, request: Some(request) });
            }
        }
    }
    if queue.running.is_some() {
        redraw.write(RequestRedraw);
    }
}

/// The piece that a refusal is about.
fn subject(board: &Board, request: &Request, refusal: &Refusal) -> Option<Entity> {
    // The last that the request names, or the first that is not on the board.
    let mut named = None;
    request.clone().map_units(|piece| board.id(*named.insert(piece)));
    let (Refusal::CannotStand { unit, at, .. } | Refusal::Occupied { unit, at, .. }) = refusal
    else {
        return named;
    };
    let candidates: Vec<_> = match request {
        Request::Place(places) => {
            places.iter().filter(|it| it.1 == *at).filter_map(|it| board.id(it.0)).collect()
        }
        _ => board.whole().units_at(*at).to_vec(),
    };
    let is_named = |&id: &_| board.whole().unit(id).is_some_and(|it| it.name() == unit);
    candidates.into_iter().find(is_named).and_then(|id| board.entity(id)).or(named)
}
