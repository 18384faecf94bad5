//! The burst of a win.

use std::f32::consts::TAU;

use bevy::prelude::*;
use marchland::plugins::{BoardLayer, BoardSystems, BoardView, Stamps};

use crate::app::ui::{Animation, theme};

const SECONDS: f32 = 1.8;
const SCRAPS: u64 = 110;
/// In logical pixels and seconds.
const TOP_SPEED: f32 = 620.0;
const GRAVITY: f32 = 230.0;

/// Inserting this throws confetti from a point of the world.
#[derive(Resource)]
pub(crate) struct Confetti {
    from: Vec2,
    team_color: Color,
    elapsed: f32,
}

impl Confetti {
    pub fn new(from: Vec2, team_color: Color) -> Self {
        Self { from, team_color, elapsed: 0.0 }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, scatter.in_set(BoardSystems::Draw).run_if(resource_exists::<Confetti>));
}

fn scatter(
    view: Res<BoardView>,
    mut confetti: ResMut<Confetti>,
    mut animation: Animation,
    mut stamps: ResMut<Stamps>,
    mut commands: Commands,
) {
    animation.advance(&mut confetti.elapsed, SECONDS);
    let time = confetti.elapsed;
    if time >= SECONDS {
        return commands.remove_resource::<Confetti>();
    }
    // The same seed in every frame gives each scrap the same flight.
    let mut rng = fastrand::Rng::with_seed(1);
    let colors = [theme::GOLD, confetti.team_color.lighter(0.1), Color::WHITE, theme::GOOD];
    let fade = (3.0 * (1.0 - time / SECONDS)).min(1.0);
    // The air slows the throw.
    let flown = (1.0 - (-2.5 * time).exp()) / 2.5;
    for (_, color) in (0..SCRAPS).zip(colors.into_iter().cycle()) {
        let throw = Vec2::from_angle(rng.f32() * TAU) * TOP_SPEED * rng.f32().sqrt()
            + Vec2::Y * TOP_SPEED / 3.0;
        let at =
            confetti.from + (throw * flown - Vec2::Y * GRAVITY * time * time / 2.0) * view.pixel;
        let half = Vec2::from_angle((rng.f32() - 0.5) * 20.0 * (time + 1.0)) * 6.0 * view.pixel;
        stamps.bar(
            BoardLayer::Marker,
            [at - half, at + half],
            6.0 * view.pixel,
            color.with_alpha(fade),
        );
    }
}
