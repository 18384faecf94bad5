//! Draws the units and the flags.

use bevy::prelude::*;

use super::ui::theme;
use crate::{
    Game, Unit,
    files::shipped,
    plugins::{
        Board, Group, Piece, Selected, Slide, TILE, place_in_stack,
        screen::{Drawing, INK, Layer, Stage, Stamp, Stamps, View},
    },
    rules::folded,
};

const EMBLEMS: [&str; 5] = ["walk", "hover", "fly", "sail", "other"];
const PAID: Color = Color::srgb(0.1, 0.62, 0.25);
const PLAYER_COLORS: [Color; 3] =
    [Color::srgb(0.17, 0.42, 0.86), Color::srgb(0.08, 0.6, 0.56), Color::srgb(0.5, 0.33, 0.8)];
const RIVAL_COLORS: [Color; 3] =
    [Color::srgb(0.84, 0.22, 0.18), Color::srgb(0.88, 0.5, 0.08), Color::srgb(0.78, 0.24, 0.6)];
pub(super) const FREE_FLAG: Color = Color::srgb(1.0, 0.97, 0.86);

/// Cool colours for the player's teams, and warm ones for the computer's.
pub(crate) fn team_color(game: &Game, team: &str) -> Color {
    let computer = game.teams().any(|(_, name, computer)| name == team && computer);
    let rank = game
        .teams()
        .filter(|other| other.2 == computer)
        .position(|other| other.1 == team)
        .unwrap_or(0);
    let colors = if computer { RIVAL_COLORS } else { PLAYER_COLORS };
    colors[rank % 3].rotate_hue(137.0 * (rank / 3) as f32)
}

#[derive(Resource)]
pub(super) struct PieceArt {
    pub token: Handle<Image>,
    pub flag: Handle<Image>,
    emblems: [Handle<Image>; 5],
}

impl FromWorld for PieceArt {
    fn from_world(world: &mut World) -> Self {
        let mut load = |name: &str| {
            let drawing = Drawing::load(&shipped(format!("art/{name}.svg")));
            world.add_asset(
                drawing.map_or_else(|_| Image::default(), |drawing| drawing.to_image(192)),
            )
        };
        Self {
            token: load("token"),
            flag: load("flag"),
            emblems: EMBLEMS.map(|name| load(&format!("emblem-{name}"))),
        }
    }
}

impl PieceArt {
    /// The emblem of a unit's movement type, and the initial to write in one that has none.
    pub fn emblem(&self, unit: &Unit) -> (&Handle<Image>, Option<String>) {
        let movement = folded(unit.movement());
        match EMBLEMS[..4].iter().position(|&name| name == movement) {
            Some(index) => (&self.emblems[index], None),
            None => (
                &self.emblems[4],
                movement.chars().next().map(|initial| initial.to_uppercase().collect()),
            ),
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PieceArt>()
        .add_systems(Update, (draw_flags, draw_units).chain().in_set(Stage::Draw));
}

fn draw_flags(board: Res<Board>, view: Res<View>, art: Res<PieceArt>, mut stamps: ResMut<Stamps>) {
    let size = (TILE * 0.8).max(20.0 * view.pixel);
    for flag in board.flags() {
        let at = board.tile_to_world(flag.at());
        let color = flag.team().map_or(FREE_FLAG, |team| team_color(&board, team));
        // It stands aside for a unit, so that both can be seen.
        let aside = if board.units_at(flag.at()).is_empty() {
            Vec2::new(0.02, 0.08)
        } else {
            Vec2::new(0.48, 0.28)
        };
        stamps.image(Stamp::new(Layer::Pieces, at + aside * size, size, color), &art.flag);
    }
}

fn draw_units(
    (board, view, selected, art): (Res<Board>, Res<View>, Res<Selected>, Res<PieceArt>),
    group: Res<Group>,
    pieces: Query<(Entity, &Piece, &Slide, &Transform)>,
    mut stamps: ResMut<Stamps>,
) {
    let in_view = pieces
        .iter()
        .filter(|(.., place)| view.copies(place.translation.xy(), TILE).next().is_some());
    let mut in_view: Vec<_> =
        in_view.filter_map(|piece| Some((board.id(piece.0)?, piece))).collect();
    in_view.sort_by_key(|&(id, (entity, _, slide, _))| {
        (Some(entity) == selected.0, slide.is_moving(), id)
    });
    let members = group.with(*selected);
    let smallest = if in_view.len() > 200 { 7.0 } else { 16.0 };
    for (id, (entity, piece, slide, place)) in in_view {
        let (mut at, mut size) = (place.translation.xy(), TILE * 0.8);
        let stack = board.units_at(piece.at());
        if stack.len() > 1 && !slide.is_moving() {
            at += place_in_stack(
                stack.iter().position(|&other| other == id).unwrap_or(0),
                stack.len(),
            );
            size *= if stack.len() > 4 { 0.5 } else { 0.66 };
        }
        let size = size.max(smallest * view.pixel);
        let stamp = |size, color| Stamp::new(Layer::Pieces, at, size, color);
        if members.contains(&entity) {
            stamps.disc(stamp(size * 1.14, INK.with_alpha(0.6)));
            stamps.disc(stamp(size * 1.08, theme::GOLD));
        }
        stamps.image(stamp(size, team_color(&board, piece.team())), &art.token);
        if !view.is_near() {
            continue;
        }
        let (emblem, initial) = art.emblem(piece);
        stamps.image(stamp(size, Color::WHITE), emblem);
        if let Some(initial) = initial {
            stamps.label(
                Stamp::new(Layer::Pieces, at + Vec2::Y * size * 0.06, size * 0.42, FREE_FLAG),
                initial,
            );
        }
        if let Some((toward, paid, cost)) = board.carried(id).filter(|_| !slide.is_moving()) {
            let heading = board.map().grid().stride(piece.at(), toward).normalize_or_zero();
            draw_progress(
                &mut stamps,
                board.tile_to_world(piece.at()),
                heading,
                (paid.to_f64() / cost.to_f64()) as f32,
            );
        }
    }
}

/// A gauge across the side that the unit is paying to cross.
fn draw_progress(stamps: &mut Stamps, from: Vec2, heading: Vec2, share: f32) {
    let middle = from + heading * TILE * 0.56;
    let along = heading.perp() * if heading.perp().element_sum() < 0.0 { -TILE } else { TILE };
    let [start, end] = [-0.3, 0.3].map(|part| middle + along * part);
    let rim = along * 0.03;
    stamps.bar(Layer::Marker, [start - rim, end + rim], 11.0, INK);
    stamps.bar(Layer::Marker, [start, end], 7.0, theme::TEXT);
    stamps.bar(Layer::Marker, [start, start.lerp(end, share.min(1.0))], 7.0, PAID);
}
