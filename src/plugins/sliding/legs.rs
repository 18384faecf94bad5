//! Turns the steps that are reported into the legs of slides, and paces them.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    Gliding, SlideSpeed,
    slide::{Leg, Slide},
};
use crate::{
    Points, Tile,
    plugins::{Board, Piece, Report},
};

/// However many steps are waiting, the picture catches up in the time of this many.
const MOST_STEPS: f32 = 7.0;
/// The computer's units set off this many steps after the player's, so that the eye can follow both.
const RIVAL_DELAY: f32 = 2.0;

/// Keeps carriers and their passengers in step, so that nobody lands before the ship has come.
#[derive(Default)]
struct Ferrying {
    /// The seconds until a carrier, and all who board it there, have come to a tile.
    ready: HashMap<Tile, f32>,
    /// The pieces whose legs are timed by each other's.
    pieces: EntityHashSet,
}

impl Ferrying {
    fn note_arrival(&mut self, piece: Entity, slide: &Slide, at: Tile) {
        let ready = self.ready.entry(at).or_default();
        *ready = ready.max(slide.seconds_left());
        self.pieces.insert(piece);
    }

    /// The seconds for which a piece must wait, once its legs are done, for the others on a tile.
    fn wait(&mut self, piece: Entity, slide: &Slide, at: Tile) -> Option<f32> {
        let seconds = self.ready.get(&at)? - slide.seconds_left();
        self.pieces.insert(piece);
        (seconds > 0.0).then_some(seconds)
    }
}

pub(super) fn add_legs(
    board: Res<Board>,
    gliding: Res<Gliding>,
    speed: Res<SlideSpeed>,
    mut reports: MessageReader<Report>,
    mut slides: Query<(Entity, &Piece, &mut Slide)>,
) {
    let reports: Vec<_> = reports.read().collect();
    if reports.is_empty() {
        return;
    }
    let step_seconds = speed.step_seconds();
    let turn_points = points_spent(&reports);
    let grid = board.map().grid();
    let mut ferrying = Ferrying::default();
    for report in reports {
        let (unit, from, to, share, spent) = match *report {
            Report::Stepped { unit, from, to, spent } => (unit, Some(from), to, 1.0, spent),
            Report::Placed { unit, from, to } => (unit, Some(from), to, 1.0, Points::ZERO),
            Report::Paid { unit, toward, spent, paid, cost } if gliding.0.is_some() => {
                (unit, None, toward, (paid.to_f64() / cost.to_f64()) as f32, spent)
            }
            Report::Boarded { unit, at } if let Ok((.., slide)) = slides.get(unit) => {
                ferrying.note_arrival(unit, slide, at);
                continue;
            }
            _ => continue,
        };
        let Ok((_, piece, mut slide)) = slides.get_mut(unit) else { continue };
        if let Some(from) = from.filter(|&from| slide.end.is_none_or(|(tile, _)| tile != from)) {
            match slide.end.zip(ferrying.wait(unit, &slide, from)) {
                Some(((tile, centre), seconds)) => {
                    let landing = centre + grid.stride(tile, from);
                    slide.legs.push_back(Leg { to: landing, seconds, is_ride: true });
                    slide.end = Some((from, landing));
                }
                None => slide.jump(&board, from),
            }
        }
        let Some((tile, centre)) = slide.end else { continue };
        let seconds = match gliding.0 {
            Some(turn_seconds) if spent > Points::ZERO => {
                let of_turn = turn_points.get(&unit).copied().unwrap_or(piece.speed());
                turn_seconds * (spent.to_f64() / of_turn.to_f64()) as f32
            }
            // A link or a forced move may be long.
            _ => step_seconds * (grid.distance(tile, to) as f32).sqrt(),
        };
        let is_rival = board.id(unit).is_some_and(|id| board.is_computer(id));
        if is_rival && gliding.0.is_none() && !slide.is_moving() {
            slide.legs.push_back(Leg::new(centre, RIVAL_DELAY * step_seconds));
        }
        for at in [tile, to] {
            let wait = ferrying.wait(unit, &slide, at);
            slide.legs.extend(wait.map(|seconds| Leg::new(centre, seconds)));
        }
        let target = centre + grid.stride(tile, to) * share;
        slide.legs.push_back(Leg::new(target, seconds));
        if from.is_some() {
            slide.end = Some((to, target));
            if piece.capacity() > 0 {
                ferrying.note_arrival(unit, &slide, to);
            }
        }
    }
    // A little longer than a turn, so that the next one's legs always come in time.
    let most = gliding.0.map_or(MOST_STEPS * step_seconds, |turn| turn * 1.15);
    let ferried = slides.iter_many(&ferrying.pieces).map(|(.., slide)| slide.seconds_left());
    let longest_ferried = ferried.fold(0.0, f32::max);
    for (entity, _, mut slide) in slides.iter_mut().filter(|(.., slide)| slide.is_moving()) {
        let is_ferried = ferrying.pieces.contains(&entity);
        let seconds = if is_ferried { longest_ferried } else { slide.seconds_left() };
        slide.hurry(most / seconds);
    }
}

/// The points over which a glide is spread, so that a piece that goes on never stands waiting.
fn points_spent(reports: &[&Report]) -> EntityHashMap<Points> {
    let mut points = EntityHashMap::<Points>::default();
    for &report in reports {
        match *report {
            Report::Stepped { unit, spent, .. } | Report::Paid { unit, spent, .. } => {
                *points.entry(unit).or_default() += spent;
            }
            Report::Arrived { unit, .. } => _ = points.remove(&unit),
            _ => {}
        }
    }
    points
}

/// Brings a picture to its unit's tile where no step tells the way, as after an undo.
pub(super) fn catch_up(
    board: Res<Board>,
    gliding: Res<Gliding>,
    speed: Res<SlideSpeed>,
    mut pieces: Query<(Entity, &Piece, &mut Slide)>,
) {
    for (entity, piece, mut slide) in pieces.iter_mut().filter(|(_, piece, _)| piece.is_seen()) {
        // A passenger is seen to board, though its carrier has sailed on since.
        if slide.is_moving() && board.id(entity).and_then(|id| board.carrier(id)).is_some() {
            continue;
        }
        let Some((_, to)) = slide.end.filter(|&(tile, _)| tile == piece.at()) else {
            slide.jump(&board, piece.at());
            continue;
        };
        if slide.is_moving() || slide.at == to {
            continue;
        }
        let carried = board.id(entity).and_then(|id| board.known(id).ok()?.carried);
        if gliding.0.is_none() || carried.is_none() {
            slide.legs.push_back(Leg::new(to, speed.step_seconds()));
        }
    }
}
