//! Short animations. A click ends them all, and reduced motion leaves them out.

use bevy::{ecs::system::SystemParam, prelude::*, window::RequestRedraw};
use marchland::plugins::{BoardSystems, SlideSpeed};

#[derive(Resource)]
struct ReducedMotion(bool);

/// The clock of an animation.
#[derive(SystemParam)]
pub(crate) struct Animation<'w> {
    time: Res<'w, Time>,
    reduced: Res<'w, ReducedMotion>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    touches: Res<'w, Touches>,
    redraw: MessageWriter<'w, RequestRedraw>,
}

impl Animation<'_> {
    /// Adds this frame to the seconds that have `elapsed`, up to the `length`. Until they get there it
    /// keeps the game awake.
    pub fn advance(&mut self, elapsed: &mut f32, length: f32) {
        let is_clicked = self.mouse.get_just_pressed().len() > 0 || self.touches.any_just_pressed();
        let is_skipped = self.reduced.0 || is_clicked;
        if *elapsed < length {
            self.redraw.write(RequestRedraw);
        }
        *elapsed =
            if is_skipped { length } else { (*elapsed + self.time.delta_secs()).min(length) };
    }
}

/// Makes a node fall into place from a larger size. It is hidden until then.
#[derive(Component)]
#[require(UiTransform, Visibility::Hidden)]
pub(crate) struct Landing {
    from_scale: f32,
    /// Below 0 while it waits.
    elapsed: f32,
}

impl Landing {
    const SECONDS: f32 = 0.45;

    /// For a node that is simply there.
    pub const NONE: Self = Self { from_scale: 1.0, elapsed: Self::SECONDS };

    pub fn new(from_scale: f32, delay: f32) -> Self {
        Self { from_scale, elapsed: -delay }
    }
}

pub(super) fn plugin(app: &mut App) {
    let is_reduced = super::matches_media("(prefers-reduced-motion: reduce)");
    app.insert_resource(ReducedMotion(is_reduced))
        .add_systems(Update, land.in_set(BoardSystems::Flush));
    if is_reduced {
        app.insert_resource(SlideSpeed(0.0));
    }
}

fn land(
    mut nodes: Query<(&mut Landing, &mut UiTransform, &mut Visibility)>,
    mut animation: Animation,
) {
    for (mut landing, mut transform, mut visibility) in &mut nodes {
        animation.advance(&mut landing.elapsed, Landing::SECONDS);
        let fallen = EaseFunction::BounceOut.sample_clamped(landing.elapsed / Landing::SECONDS);
        transform
            .set_if_neq(UiTransform::from_scale(Vec2::splat(landing.from_scale.lerp(1.0, fallen))));
        visibility.set_if_neq(if landing.elapsed < 0.0 {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
    }
}
