//! A unit's tile changes at once, and its picture follows through every tile of the way.

use std::collections::VecDeque;

use bevy::{ecs::entity::EntityHashMap, prelude::*, window::RequestRedraw};

use super::{
    Board, Piece, Report,
    screen::{self, CameraView, Stage},
};
use crate::{Points, Tile};

/// However many steps are waiting, the picture catches up in the time of this many.
const MOST_STEPS: f32 = 7.0;
/// The computer's units set off this many steps after the player's, so that the eye can follow both.
const RIVAL_DELAY: f32 = 2.0;

/// Slides the x and y of each [`Piece`]'s `Transform` from tile to tile. Its z is left alone,
/// and so is all of it while the piece stands still. A piece that has slid out of the sight of the
/// [`Board::viewer`] is hidden.
#[derive(Default)]
pub struct SlidePlugin;

impl Plugin for SlidePlugin {
    fn build(&self, app: &mut App) {
        screen::stages(app);
        app.register_required_components::<Piece, Slide>()
            .register_type::<Slide>()
            .register_type::<SlideSpeed>()
            .add_message::<SlideFinished>()
            .init_resource::<SlideSpeed>()
            .init_resource::<Gliding>()
            .add_systems(Update, (advance, add_legs, place).chain().in_set(Stage::Animate));
    }
}

/// The tiles that a piece slides in a second: 5 by default. Unless it is above 0, pieces jump.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, no_auto_register)]
pub struct SlideSpeed(pub f32);

impl Default for SlideSpeed {
    fn default() -> Self {
        Self(5.0)
    }
}

impl SlideSpeed {
    fn step_seconds(self) -> f32 {
        if self.0 > 0.0 { self.0.recip().min(1e6) } else { 0.0 }
    }
}

/// A message that a piece's picture has caught up with its unit.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SlideFinished {
    /// The piece.
    pub piece: Entity,
}

/// How long a turn lasts when turns pass by themselves. Units then glide through all of it.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Gliding(pub Option<f32>);

/// The slide of a [`Piece`], which [`SlidePlugin`] adds to each.
#[derive(Component, Reflect, Default)]
#[reflect(Component, no_auto_register)]
pub struct Slide {
    at: Vec2,
    legs: VecDeque<Leg>,
    /// The tile at the end of the legs, and the centre of the copy of it that they lead to.
    end: Option<(Tile, Vec2)>,
    /// Where the `Transform` was last put: `at`, or on a wrapped map the copy of it that is in view.
    pub(crate) shown: Option<Vec2>,
    was_moving: bool,
    pub(crate) is_hidden: bool,
}

#[derive(Reflect)]
#[reflect(no_auto_register)]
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
        self.legs.clear();
        (self.at, self.end, self.shown) = (at, Some((tile, at)), None);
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
    (gliding, speed): (Res<Gliding>, Res<SlideSpeed>),
    mut reports: MessageReader<Report>,
    mut slides: Query<(&Piece, &mut Slide)>,
) {
    let (reports, step_seconds): (Vec<_>, _) = (reports.read().collect(), speed.step_seconds());
    // The points over which a glide is spread: those spent, so that it never stands waiting.
    let mut turn_points = EntityHashMap::<Points>::default();
    for &report in &reports {
        match *report {
            Report::Stepped { unit, spent, .. } | Report::Paid { unit, spent, .. } => {
                *turn_points.entry(unit).or_default() += spent;
            }
            Report::Arrived { unit, .. } => _ = turn_points.remove(&unit),
            _ => {}
        }
    }
    for &report in &reports {
        let (unit, from, to, share, spent) = match *report {
            Report::Stepped { unit, from, to, spent } => (unit, Some(from), to, 1.0, spent),
            Report::Placed { unit, from, to } => (unit, Some(from), to, 1.0, Points::ZERO),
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
        // A link or a forced move may be long.
        let stretch = (board.map().grid().distance(tile, to) as f32).sqrt();
        let seconds =
            gliding.0.filter(|_| spent > Points::ZERO).map_or(step_seconds * stretch, |turn| {
                turn * (spent.to_f64() / turn_points.get(&unit).unwrap_or(&piece.speed()).to_f64())
                    as f32
            });
        if gliding.0.is_none()
            && !slide.is_moving()
            && board.id(unit).is_some_and(|id| board.is_computer(id))
        {
            slide.legs.push_back(Leg { to: centre, seconds: RIVAL_DELAY * step_seconds });
        }
        let target = centre + board.map().grid().stride(tile, to) * share;
        slide.legs.push_back(Leg { to: target, seconds });
        slide.end = from.map(|_| (to, target)).or(slide.end);
    }
    for (_, mut slide) in
        slides.iter_mut().filter(|(_, slide)| !reports.is_empty() && slide.is_moving())
    {
        // A little longer than a turn, so that the next one's legs always come in time.
        slide.finish_within(gliding.0.map_or(MOST_STEPS * step_seconds, |turn| turn * 1.15));
    }
}

fn place(
    board: Res<Board>,
    (gliding, speed): (Res<Gliding>, Res<SlideSpeed>),
    view: Option<Res<CameraView>>,
    mut pieces: Query<(Entity, &Piece, &mut Slide, &mut Transform, &mut Visibility)>,
    (mut redraw, mut finished): (MessageWriter<RequestRedraw>, MessageWriter<SlideFinished>),
) {
    let (grid, mut moving) = (board.map().grid(), false);
    let middle = view.map_or(grid.extent().center(), |view| view.area.center());
    for (entity, piece, mut slide, mut transform, mut visibility) in &mut pieces {
        let part_paid = || board.id(entity).and_then(|id| board.known(id).ok()?.carried).is_some();
        match slide.end.filter(|&(tile, _)| tile == piece.at()) {
            _ if !piece.is_seen() => {}
            None => slide.jump(&board, piece.at()),
            Some((_, to))
                if !slide.is_moving()
                    && slide.at != to
                    && !(gliding.0.is_some() && part_paid()) =>
            {
                slide.legs.push_back(Leg { to, seconds: speed.step_seconds() });
            }
            Some(_) => {}
        }
        moving |= slide.is_moving();
        if slide.is_hidden == (piece.is_seen() || slide.is_moving()) {
            slide.is_hidden ^= true;
            *visibility = if slide.is_hidden { Visibility::Hidden } else { Visibility::Inherited };
        }
        if slide.was_moving != slide.is_moving() {
            slide.was_moving ^= true;
            finished.write_batch((!slide.was_moving).then_some(SlideFinished { piece: entity }));
        }
        let at = grid.copy_nearest(slide.at, middle);
        if slide.shown != Some(at) {
            (slide.shown, transform.translation) = (Some(at), at.extend(transform.translation.z));
        }
    }
    if moving {
        redraw.write(RequestRedraw);
    }
}
