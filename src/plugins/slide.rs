//! A unit's tile changes at once, and its picture follows through every tile of the way.

use std::collections::VecDeque;

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::RequestRedraw};

use super::{
    Board, Piece, Report,
    screen::{self, CameraView, Stage},
};
use crate::{Points, Tile};

const STEP_SECONDS: f32 = 0.2;
/// However many steps are waiting, the picture catches up within this time.
const MOST_SECONDS: f32 = 1.4;
/// The computer's units set off after the player's, so that the eye can follow both.
const RIVAL_DELAY: f32 = 0.4;

/// Slides the x and y of each [`Piece`]'s `Transform` from tile to tile. Its z is left alone.
#[derive(Default)]
pub struct SlidePlugin;

impl Plugin for SlidePlugin {
    fn build(&self, app: &mut App) {
        screen::stages(app);
        app.register_required_components::<Piece, Slide>()
            .init_resource::<Gliding>()
            .add_systems(Update, (advance, add_legs, place).chain().in_set(Stage::Animate));
    }
}

/// How long a turn lasts when turns pass by themselves. Units then glide through all of it.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Gliding(pub Option<f32>);

/// The slide of a [`Piece`], which [`SlidePlugin`] adds to each.
#[derive(Component, Default)]
pub struct Slide {
    at: Vec2,
    legs: VecDeque<Leg>,
    /// The tile at the end of the legs, and the centre of the copy of it that they lead to.
    end: Option<(Tile, Vec2)>,
}

struct Leg {
    to: Vec2,
    seconds: f32,
}

impl Slide {
    /// Whether the picture is still on its way to the unit's tile.
    pub fn is_moving(&self) -> bool {
        !self.legs.is_empty()
    }

    /// Whether the picture has yet to get to a tile that the unit has entered.
    pub(crate) fn is_short_of(&self, board: &Board, tile: Tile) -> bool {
        let is_there = |leg: &Leg| {
            let centre = board.map().grid().copy_nearest(board.tile_to_world(tile), leg.to);
            centre.distance(leg.to) < 0.1
        };
        self.legs.iter().any(is_there)
    }

    /// Where the picture is, and the points that it has still to pass on the way to the unit's tile.
    pub(super) fn way_left(&self) -> Vec<Vec2> {
        let centre = self.end.map(|(_, centre)| centre);
        let legs =
            self.legs.iter().rposition(|leg| Some(leg.to) == centre).map_or(0, |last| last + 1);
        [self.at].into_iter().chain(self.legs.iter().take(legs).map(|leg| leg.to)).collect()
    }

    fn jump(&mut self, board: &Board, tile: Tile) {
        let at = board.tile_to_world(tile);
        *self = Self { at, legs: VecDeque::new(), end: Some((tile, at)) };
    }

    fn finish_within(&mut self, seconds: f32) {
        let total: f32 = self.legs.iter().map(|leg| leg.seconds).sum();
        self.legs.iter_mut().for_each(|leg| leg.seconds *= (seconds / total).min(1.0));
    }
}

fn advance(time: Res<Time>, mut slides: Query<&mut Slide>) {
    for mut slide in slides.iter_mut().filter(|slide| slide.is_moving()) {
        let (Slide { at, legs, .. }, mut left) = (&mut *slide, time.delta_secs());
        while let Some(leg) = legs.pop_front_if(|leg| leg.seconds <= left) {
            (*at, left) = (leg.to, left - leg.seconds);
        }
        if let Some(leg) = legs.front_mut() {
            *at = at.lerp(leg.to, left / leg.seconds);
            leg.seconds -= left;
        }
    }
}

fn add_legs(
    board: Res<Board>,
    gliding: Res<Gliding>,
    mut reports: MessageReader<Report>,
    mut slides: Query<(&Piece, &mut Slide)>,
) {
    let reports: Vec<_> = reports.read().collect();
    // The points over which a glide is spread: those spent, so that it never stands waiting.
    let mut turn_points = EntityHashMap::<Points>::default();
    for &report in &reports {
        match *report {
            Report::Stepped { unit, spent, .. } | Report::Paid { unit, spent, .. } => {
                turn_points.entry(unit).and_modify(|sum| *sum = *sum + spent).or_insert(spent);
            }
            Report::Arrived { unit, .. } => _ = turn_points.remove(&unit),
            _ => {}
        }
    }
    for &report in &reports {
        let (unit, from, to, share, spent) = match *report {
            Report::Stepped { unit, from, to, spent } => (unit, Some(from), to, 1.0, spent),
            Report::Paid { unit, toward, spent, paid, cost } if gliding.0.is_some() => {
                (unit, None, toward, (paid.to_f64() / cost.to_f64()) as f32, spent)
            }
            _ => continue,
        };
        let Ok((piece, mut slide)) = slides.get_mut(unit) else { continue };
        if let Some(from) = from.filter(|&from| slide.end.is_none_or(|(tile, _)| tile != from)) {
            slide.jump(&board, from);
        }
        let Some((tile, centre)) = slide.end else { continue };
        let seconds = gliding.0.map_or(STEP_SECONDS, |turn| {
            turn * (spent.to_f64() / turn_points.get(&unit).unwrap_or(&piece.speed()).to_f64())
                as f32
        });
        if gliding.0.is_none()
            && !slide.is_moving()
            && board.id(unit).is_some_and(|id| board.is_computer(id))
        {
            slide.legs.push_back(Leg { to: centre, seconds: RIVAL_DELAY });
        }
        let target = centre + board.map().grid().stride(tile, to) * share;
        slide.legs.push_back(Leg { to: target, seconds });
        slide.end = from.map(|_| (to, target)).or(slide.end);
    }
    for (_, mut slide) in
        slides.iter_mut().filter(|(_, slide)| !reports.is_empty() && slide.is_moving())
    {
        // A little longer than a turn, so that the next one's legs always come in time.
        slide.finish_within(gliding.0.map_or(MOST_SECONDS, |turn| turn * 1.15));
    }
}

fn place(
    board: Res<Board>,
    gliding: Res<Gliding>,
    view: Option<Res<CameraView>>,
    mut pieces: Query<(Entity, &Piece, &mut Slide, &mut Transform)>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (grid, mut moving) = (board.map().grid(), false);
    let middle = view.map_or(grid.extent().center(), |view| view.area.center());
    for (entity, piece, mut slide, mut transform) in &mut pieces {
        let part_paid = || board.id(entity).and_then(|id| board.known(id).ok()?.carried).is_some();
        match slide.end.filter(|&(tile, _)| tile == piece.at()) {
            None => slide.jump(&board, piece.at()),
            Some((_, to))
                if !slide.is_moving()
                    && slide.at != to
                    && !(gliding.0.is_some() && part_paid()) =>
            {
                slide.legs.push_back(Leg { to, seconds: STEP_SECONDS });
            }
            Some(_) => {}
        }
        moving |= slide.is_moving();
        let translation = grid.copy_nearest(slide.at, middle).extend(transform.translation.z);
        transform.set_if_neq(Transform { translation, ..*transform });
    }
    if moving {
        redraw.write(RequestRedraw);
    }
}
