//! Carries out each `Request` in turn, and reports what came of it.

use std::{sync::Arc, time::Duration};

use bevy::{prelude::*, window::RequestRedraw};

use super::{
    Board, Refused, Report, Request,
    background::{Job, Queue},
    messages::report,
};
use crate::{Command, Event, Game, Refusal};

type Answer = Result<Vec<Event>, Refusal>;

/// The requests that are yet to be answered.
#[derive(Resource, Default)]
pub(crate) struct RequestQueue {
    /// How long a frame waits for a request, which then goes on in the background. With `None` each
    /// is answered in its frame, as [`MovementSystems`](super::MovementSystems) promises.
    pub patience: Option<Duration>,
    /// Each job applies its request to a copy of the game, and hands that back.
    queue: Queue<Request, (Game, Answer)>,
    /// The game of which the running job has a copy.
    original: Option<Arc<Game>>,
}

impl RequestQueue {
    /// The request that is being worked on.
    pub fn running(&self) -> Option<&Request> {
        self.queue.running()
    }

    /// Works on until there is an answer, or no more to do in this frame.
    fn next_answer(&mut self, board: &mut ResMut<Board>) -> Option<(Request, Answer)> {
        if self.patience.is_none() && self.running().is_none() {
            let request = self.queue.waiting.pop_front()?;
            let answer = command(board, &request).and_then(|it| board.edit(|game| game.apply(it)));
            return Some((request, answer));
        }
        let start = |request: &mut Request| {
            let command = command(board, request);
            let mut game = board.whole().clone();
            self.original = Some(board.shared_game().clone());
            Job::start(move || {
                let answer = command.and_then(|command| game.apply(command));
                (game, answer)
            })
        };
        let patience = self.patience.unwrap_or_default();
        let (request, (game, answer)) = self.queue.next_answer(patience, start)?;
        self.original = None;
        board.replace_game(game);
        Some((request, answer))
    }
}

fn command(board: &Board, request: &Request) -> Result<Command, Refusal> {
    request.clone().map_units(|piece| board.id(piece)).ok_or(Refusal::NoSuchUnit)
}

pub(super) fn apply_requests(
    mut board: ResMut<Board>,
    mut pending: ResMut<RequestQueue>,
    mut requests: MessageReader<Request>,
    mut reports: MessageWriter<Report>,
    mut refusals: MessageWriter<Refused>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if pending.original.take_if(|game| !Arc::ptr_eq(game, board.shared_game())).is_some() {
        for request in pending.queue.abandon() {
            let refusal = Refusal::GameChanged;
            refusals.write(Refused { piece: None, refusal, request: Some(request) });
        }
    }
    pending.queue.waiting.extend(requests.read().cloned());
    while let Some((request, answer)) = pending.next_answer(&mut board) {
        match answer {
            Ok(events) => report(&board, events, &mut reports),
            Err(refusal) => {
                let piece = subject(&board, &request, &refusal);
                refusals.write(Refused { piece, refusal, request: Some(request) });
            }
        }
    }
    if pending.running().is_some() {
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
