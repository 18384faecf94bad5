//! Carries out each `Request` in turn, and reports what came of it.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use bevy::{prelude::*, window::RequestRedraw};

use super::{Board, Refused, Report, Request, background::Job, messages::report};
use crate::{Command, Event, Game, Refusal};

type Answer = Result<Vec<Event>, Refusal>;

/// The requests that are yet to be answered. Give it a `patience`, and a slow order or turn goes on
/// in the background while the window stays alive.
///
/// ```
/// # use std::time::Duration;
/// # use bevy::prelude::*;
/// # use marchland::plugins::RequestQueue;
/// fn set_up(mut queue: ResMut<RequestQueue>) {
///     queue.patience = Some(Duration::from_millis(50));
/// }
///
/// fn show_hourglass(queue: Res<RequestQueue>, mut label: Single<&mut Text>) {
///     label.0 = if queue.running().is_some() { "Thinking…" } else { "" }.into();
/// }
/// ```
#[derive(Resource, Default)]
pub struct RequestQueue {
    /// How long a frame waits for a request. With `None`, the default, each is answered in its frame.
    ///
    /// Requests are still answered in order. If the [`Board`] is edited meanwhile, those that are left
    /// are [`Refused`]. A browser has no other thread, so leave it `None` there.
    pub patience: Option<Duration>,
    waiting: VecDeque<Request>,
    /// The request of the job, and the game of which the job has a copy.
    running: Option<(Request, Arc<Game>)>,
    /// It applies its request to that copy, and hands it back.
    job: Option<Job<(Game, Answer)>>,
}

impl RequestQueue {
    /// The request that is being worked on in the background, if the board is busy.
    pub fn running(&self) -> Option<&Request> {
        self.running.as_ref().map(|(request, _)| request)
    }

    /// Works on until there is an answer, or no more to do in this frame.
    fn next_answer(&mut self, board: &mut ResMut<Board>) -> Option<(Request, Answer)> {
        if self.running.is_none() {
            let request = self.waiting.pop_front()?;
            let command = command(board, &request);
            let Some(patience) = self.patience else {
                return Some((request, command.and_then(|it| board.edit(|game| game.apply(it)))));
            };
            let mut game = board.whole().clone();
            self.running = Some((request, board.shared_game().clone()));
            let job = Job::start(move || {
                let answer = command.and_then(|command| game.apply(command));
                (game, answer)
            });
            self.job.insert(job).wait(patience);
        }
        let (game, answer) = Job::poll(&mut self.job)?;
        board.replace_game(game);
        Some((self.running.take()?.0, answer))
    }

    /// Drops every request if the board is no longer the one that the job began with.
    fn drop_if_stale(&mut self, board: &Board) -> Vec<Request> {
        let stale = self.running.take_if(|(_, game)| !Arc::ptr_eq(game, board.shared_game()));
        let Some((request, _)) = stale else { return Vec::new() };
        self.job = None;
        [request].into_iter().chain(self.waiting.drain(..)).collect()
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
    for request in pending.drop_if_stale(&board) {
        let refusal = Refusal::GameChanged;
        refusals.write(Refused { piece: None, refusal, request: Some(request) });
    }
    pending.waiting.extend(requests.read().cloned());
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
