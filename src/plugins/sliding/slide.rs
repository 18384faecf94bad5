//! A unit's tile changes at once, and its picture slides after it through every tile of the way.

use std::collections::VecDeque;

use bevy::{prelude::*, window::RequestRedraw};

use super::SlideFinished;
use crate::{
    Tile,
    plugins::{Board, screen::ViewCentre},
};

/// Moves each picture along its legs by this frame's time.
pub(super) fn advance(time: Res<Time>, mut slides: Query<&mut Slide>) {
    for mut slide in slides.iter_mut().filter(|slide| slide.is_moving()) {
        let Slide { at, legs, .. } = &mut *slide;
        let mut seconds = time.delta_secs();
        while let Some(leg) = legs.pop_front_if(|leg| leg.seconds <= seconds) {
            *at = leg.to;
            seconds -= leg.seconds;
        }
        if let Some(leg) = legs.front_mut() {
            *at = at.lerp(leg.to, seconds / leg.seconds);
            leg.seconds -= seconds;
        }
    }
}

/// Puts each `Transform` where its slide has got to.
pub(super) fn place(
    board: Res<Board>,
    centre: Res<ViewCentre>,
    mut pieces: Query<(Entity, &mut Slide, &mut Transform)>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut finished: MessageWriter<SlideFinished>,
) {
    let grid = board.map().grid();
    let middle = centre.0.unwrap_or(grid.extent().center());
    for (piece, mut slide, mut transform) in &mut pieces {
        // A wrapped map repeats, and the piece is shown on the copy that is in view.
        let at = grid.copy_nearest(slide.at, middle);
        if slide.shown != Some(at) {
            slide.shown = Some(at);
            transform.translation = at.extend(transform.translation.z);
        }
        if slide.was_moving != slide.is_moving() {
            slide.was_moving = slide.is_moving();
            if !slide.was_moving {
                finished.write(SlideFinished { piece });
            }
        }
    }
    if pieces.iter().any(|(_, slide, _)| slide.is_moving()) {
        redraw.write(RequestRedraw);
    }
}

/// The slide of a [`Piece`](crate::plugins::Piece), which [`SlidePlugin`](super::SlidePlugin) adds
/// to each.
#[derive(Component, Reflect, Default)]
#[reflect(Component, no_auto_register)]
pub struct Slide {
    pub(super) at: Vec2,
    pub(super) legs: VecDeque<Leg>,
    /// The tile at the end of the legs, and the centre of the copy of it that they lead to.
    pub(super) end: Option<(Tile, Vec2)>,
    /// Where the `Transform` was last put.
    shown: Option<Vec2>,
    was_moving: bool,
    pub(super) is_hidden: bool,
}

#[derive(Reflect)]
#[reflect(no_auto_register)]
pub(super) struct Leg {
    pub to: Vec2,
    pub seconds: f32,
    /// Whether the piece spends it aboard a carrier, and so out of sight.
    pub is_ride: bool,
}

impl Leg {
    pub fn new(to: Vec2, seconds: f32) -> Self {
        Self { to, seconds, is_ride: false }
    }
}

impl Slide {
    /// Whether the picture is still on its way to the unit's tile.
    pub fn is_moving(&self) -> bool {
        !self.legs.is_empty()
    }

    /// Where the picture is in the world, once it has been placed. Add any offset of your own to this.
    pub fn position(&self) -> Option<Vec2> {
        self.shown
    }

    /// Whether the picture has yet to get to a tile that the unit has entered.
    pub fn is_short_of(&self, board: &Board, tile: Tile) -> bool {
        let is_there = |leg: &Leg| {
            let centre = board.map().grid().copy_nearest(board.tile_to_world(tile), leg.to);
            centre.distance(leg.to) < 0.1
        };
        self.legs.iter().any(is_there)
    }

    /// Where the picture is, and the points that it has still to pass on the way to the unit's tile.
    #[cfg(feature = "plugins")]
    pub(in crate::plugins) fn way_left(&self) -> Vec<Vec2> {
        let centre = self.end.map(|(_, centre)| centre);
        let legs =
            self.legs.iter().rposition(|leg| Some(leg.to) == centre).map_or(0, |last| last + 1);
        [self.at].into_iter().chain(self.legs.iter().take(legs).map(|leg| leg.to)).collect()
    }

    pub(super) fn jump(&mut self, board: &Board, tile: Tile) {
        let at = board.tile_to_world(tile);
        self.legs.clear();
        (self.at, self.end, self.shown) = (at, Some((tile, at)), None);
    }

    pub(super) fn seconds_left(&self) -> f32 {
        self.legs.iter().map(|leg| leg.seconds).sum()
    }

    /// Cuts the time of every leg to a `share`, if that is less than all of it.
    pub(super) fn hurry(&mut self, share: f32) {
        self.legs.iter_mut().for_each(|leg| leg.seconds *= share.min(1.0));
    }
}
