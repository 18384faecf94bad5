//! Gives each unit its sprites.

use std::collections::HashMap;

use bevy::prelude::*;
use marchland::{
    DrawAs, Game, Points, Unit, UnitId,
    plugins::{
        Board, BoardLayer, BoardSystems, BoardView, FogOnScreen, Piece, Selected, Slide, Stamp,
        Stamps, place_in_stack,
    },
};

use super::initials::initials;
use crate::{
    app::{
        lookups::{TILE, remembered_rivals, stride},
        ui::{
            load_art,
            theme::{self, BOLD, INK},
        },
    },
    questions::GameExt,
};

const EMBLEMS: [&str; 7] = ["walk", "hover", "fly", "sail", "other", "ride", "plod"];
const SIZE: f32 = TILE * 0.8;
const LOWEST_Z: f32 = 10.0;
const REMEMBERED_ALPHA: f32 = 0.5;
const PAID: Color = Color::srgb(0.1, 0.62, 0.25);
const PLAYER_COLORS: [Color; 3] =
    [Color::srgb(0.17, 0.42, 0.86), Color::srgb(0.08, 0.6, 0.56), Color::srgb(0.5, 0.33, 0.8)];
const RIVAL_COLORS: [Color; 3] =
    [Color::srgb(0.84, 0.22, 0.18), Color::srgb(0.88, 0.5, 0.08), Color::srgb(0.78, 0.24, 0.6)];
pub(crate) const FREE_FLAG: Color = Color::srgb(1.0, 0.97, 0.86);

/// Cool colours for the player's teams, and warm ones for the computer's.
pub(crate) fn team_color(game: &Game, team: &str) -> Color {
    let computer = game.is_computer_team(team);
    let mut alike = game.team_names().filter(|other| game.is_computer_team(other) == computer);
    let rank = alike.position(|other| other == team).unwrap_or(0);
    let colors = if computer { RIVAL_COLORS } else { PLAYER_COLORS };
    colors[rank % 3].rotate_hue(137.0 * (rank / 3) as f32)
}

#[derive(Resource)]
pub(crate) struct UnitArt {
    pub token: Handle<Image>,
    pub flag: Handle<Image>,
    boat: Handle<Image>,
    emblems: [Handle<Image>; 7],
}

impl FromWorld for UnitArt {
    fn from_world(world: &mut World) -> Self {
        let mut load = |name: &str| load_art(world, name, 192);
        Self {
            token: load("token"),
            flag: load("flag"),
            boat: load("boat"),
            emblems: EMBLEMS.map(|name| load(&format!("emblem-{name}"))),
        }
    }
}

impl UnitArt {
    /// The emblem of a unit's movement type or a walker's speed, and the initial to write in one that has none.
    pub fn emblem(&self, unit: &Unit) -> (&Handle<Image>, Option<String>) {
        let movement = unit.movement().to_lowercase();
        match EMBLEMS[..4].iter().position(|&name| name == movement) {
            Some(0) if unit.speed() >= Points::whole(3) => (&self.emblems[5], None),
            Some(0) if unit.speed() < Points::whole(2) => (&self.emblems[6], None),
            Some(index) => (&self.emblems[index], None),
            None => (
                &self.emblems[4],
                movement.chars().next().map(|initial| initial.to_uppercase().collect()),
            ),
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UnitArt>()
        .add_observer(dress)
        .add_systems(Update, arrange.in_set(BoardSystems::Think))
        .add_systems(
            Update,
            (restyle, show_parts, draw_remembered, draw_extras).chain().in_set(BoardSystems::Draw),
        );
}

/// In fog, each rival that is out of sight, faded, where it was last seen.
fn draw_remembered(
    board: Res<Board>,
    art: Res<UnitArt>,
    fog: Res<FogOnScreen>,
    mut stamps: ResMut<Stamps>,
) {
    for (_, unit) in remembered_rivals(&board) {
        // The faded copy fades in as the fog closes over the piece. A hidden unit's tile stays clear.
        let stays_clear = board.viewer().is_some_and(|team| board.is_in_sight(team, unit.at()));
        let alpha =
            REMEMBERED_ALPHA * if stays_clear { 1.0 } else { 1.0 - fog.clearness(unit.at()) };
        let at = board.tile_to_world(unit.at());
        let stamp =
            |color: Color| Stamp::new(BoardLayer::UnderPieces, at, SIZE, color.with_alpha(alpha));
        stamps.image(stamp(team_color(&board, unit.team())), &art.token);
        stamps.image(stamp(Color::WHITE), art.emblem(unit).0);
    }
}

/// The children of a unit's sprite.
#[derive(Component, Clone, Copy, PartialEq)]
enum Part {
    Emblem,
    /// The initial of a movement type that has no emblem of its own.
    Initial,
}

fn sprite(image: &Handle<Image>, size: f32, color: Color) -> Sprite {
    Sprite { color, custom_size: Some(Vec2::splat(size)), ..Sprite::from_image(image.clone()) }
}

fn dress(added: On<Add, Piece>, art: Res<UnitArt>, mut commands: Commands) {
    // The text is set large and scaled down, so that it is sharp from close by.
    let font = TextFont::from_font_size(SIZE * 1.26).with_font(BOLD);
    let on_emblem = Transform::from_xyz(0.0, SIZE * 0.06, 0.002).with_scale(Vec3::splat(1.0 / 3.0));
    commands.entity(added.entity).insert((
        sprite(&art.token, SIZE, Color::WHITE),
        children![
            (
                Part::Emblem,
                sprite(&art.token, SIZE, Color::WHITE),
                Transform::from_xyz(0.0, 0.0, 0.001)
            ),
            (Part::Initial, Text2d::default(), font, TextColor(FREE_FLAG), on_emblem),
        ],
    ));
}

type Look<'a> = (&'a Part, Option<&'a mut Sprite>, Option<&'a mut Text2d>);

/// Gives each unit the colour of its team and the emblem of its movement type.
fn restyle(
    board: Res<Board>,
    art: Res<UnitArt>,
    mut units: Query<(&Piece, &mut Sprite, &Children)>,
    mut parts: Query<Look, Without<Piece>>,
) {
    if !board.is_changed() {
        return;
    }
    for (piece, mut token, children) in &mut units {
        token.color = team_color(&board, piece.team());
        let (emblem, initial) = art.emblem(piece);
        for child in children {
            match parts.get_mut(*child) {
                Ok((Part::Emblem, Some(mut sprite), _)) => sprite.image = emblem.clone(),
                Ok((Part::Initial, _, Some(text))) => {
                    text.map_unchanged(|text| &mut text.0)
                        .set_if_neq(initial.clone().unwrap_or_default());
                }
                _ => {}
            }
        }
    }
}

/// Spreads a stack out, keeps units visible from afar, and puts the selected and the moving on top.
fn arrange(
    board: Res<Board>,
    view: Res<BoardView>,
    selected: Res<Selected>,
    fog: Res<FogOnScreen>,
    mut units: Query<(Entity, &Piece, &Slide, &Visibility, &mut Transform)>,
) {
    let in_view = units
        .iter()
        .filter(|(.., shown, place)| {
            **shown != Visibility::Hidden && view.area.contains(place.translation.xy())
        })
        .count();
    let smallest = if in_view > 200 { 7.0 } else { 16.0 } * view.pixel / SIZE;
    for (entity, piece, slide, _, mut place) in &mut units {
        let Some((id, mut at)) = board.id(entity).zip(slide.position()) else { continue };
        let mut scale = 1.0;
        let stack = board.units_at(piece.at());
        if stack.len() > 1 && !slide.is_moving() {
            at += place_in_stack(stack.partition_point(|&other| other < id), stack.len());
            scale = if stack.len() > 4 { 0.5 } else { 0.66 };
        }
        let rank = if Some(entity) == selected.0 { 2.0 } else { f32::from(slide.is_moving()) };
        let z = LOWEST_Z + 20.0 * rank + (entity.index_u32() % 2000) as f32 * 0.01;
        // A rival grows into view as the fog lifts from its tile.
        let is_own = board.viewer().is_none_or(|team| board.is_of(id, team));
        let clearness = match board.world_to_tile(at) {
            Some(tile) if !is_own => fog.clearness(tile),
            _ => 1.0,
        };
        let scale = Vec2::splat(smallest.max(scale) * clearness).extend(1.0);
        place.set_if_neq(Transform::from_translation(at.extend(z)).with_scale(scale));
    }
}

fn show_parts(view: Res<BoardView>, mut parts: Query<&mut Visibility, With<Part>>) {
    let wanted = if view.is_near() { Visibility::Inherited } else { Visibility::Hidden };
    parts.iter_mut().for_each(|mut visibility| _ = visibility.set_if_neq(wanted));
}

/// Draws each unit's boat, its initial, its count of cargo, its gauge of carried points, and its other copies on a wrapped map.
fn draw_extras(
    board: Res<Board>,
    view: Res<BoardView>,
    art: Res<UnitArt>,
    units: Query<(Entity, &Piece, &Slide, &Sprite, &Transform, &Visibility)>,
    mut letters: Local<HashMap<UnitId, String>>,
    mut stamps: ResMut<Stamps>,
) {
    if board.is_changed() {
        *letters = initials(&board);
    }
    for (entity, piece, slide, token, place, _) in
        units.iter().filter(|it| it.5 != Visibility::Hidden)
    {
        let at = place.translation.xy();
        if view.copies(at, TILE).nth(1).is_some() {
            let stamp =
                |color| Stamp::new(BoardLayer::UnderPieces, at, SIZE * place.scale.x, color);
            stamps.image(stamp(token.color), &art.token);
            stamps.image(stamp(Color::WHITE), art.emblem(piece).0);
        }
        let ground = board.world_to_tile(at).and_then(|tile| board.map().tile_type(tile));
        let is_aloft = ["fly", "hover"].contains(&&*piece.movement().to_lowercase());
        if view.is_near() && !is_aloft && ground.is_some_and(|it| it.draw_as() == DrawAs::Water) {
            stamps.image(
                Stamp::new(BoardLayer::OverPieces, at, SIZE * 1.3 * place.scale.x, Color::WHITE),
                &art.boat,
            );
        }
        if let Some(initial) = board.id(entity).and_then(|id| letters.get(&id))
            && view.tile_pixels() * place.scale.x >= 30.0
            && view.area.inflate(TILE).contains(at)
        {
            let font = 0.68 * (SIZE * 0.36 * place.scale.x).max(14.0 * view.pixel);
            let size = font * (0.95 + 0.52 * initial.chars().count() as f32);
            let corner = at + Vec2::new(-0.34, -0.3) * SIZE * place.scale.x;
            let stamp = |size, color| Stamp::new(BoardLayer::OverPieces, corner, size, color);
            stamps.disc(stamp(size + 2.5 * view.pixel, theme::TEXT));
            stamps.disc(stamp(size, token.color.darker(0.12)));
            stamps.label(stamp(font, Color::WHITE), initial.clone());
        }
        let aboard = board.id(entity).map_or(0, |id| board.cargo(id).count());
        if aboard > 0 && view.is_near() {
            let size = (SIZE * 0.4 * place.scale.x).max(15.0 * view.pixel);
            let corner = at + Vec2::new(0.36, 0.34) * SIZE * place.scale.x;
            let stamp = |size, color| Stamp::new(BoardLayer::OverPieces, corner, size, color);
            stamps.disc(stamp(size + 2.5 * view.pixel, INK));
            stamps.disc(stamp(size, theme::TEXT));
            stamps.label(stamp(size * 0.62, INK), format!("+{aboard}"));
        }
        if view.is_near()
            && !slide.is_moving()
            && let Some((toward, paid, cost)) = board.id(entity).and_then(|id| board.carried(id))
        {
            let heading = stride(&board, piece.at(), toward).normalize_or_zero();
            let share = (paid.to_f64() / cost.to_f64()) as f32;
            draw_progress(&mut stamps, board.tile_to_world(piece.at()), heading, share);
        }
    }
}

/// A gauge across the side that the unit is paying to cross.
fn draw_progress(stamps: &mut Stamps, from: Vec2, heading: Vec2, share: f32) {
    let middle = from + heading * TILE * 0.56;
    let along = heading.perp() * if heading.perp().element_sum() < 0.0 { -TILE } else { TILE };
    let [start, end] = [-0.3, 0.3].map(|part| middle + along * part);
    let rim = along * 0.03;
    stamps.bar(BoardLayer::Marker, [start - rim, end + rim], 11.0, INK);
    stamps.bar(BoardLayer::Marker, [start, end], 7.0, theme::TEXT);
    stamps.bar(BoardLayer::Marker, [start, start.lerp(end, share.min(1.0))], 7.0, PAID);
}
