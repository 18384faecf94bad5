//! What the left button does to the board.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::toolbox::{BRUSH_RADII, Choose, Tool, Toolbox};
use crate::{
    Command, Game, Layout, Refusal, Tile, Unit, UnitId,
    app::{
        Screen, selected_unit,
        ui::{Notices, sentence, theme},
    },
    plugins::{
        Board, BoardClicks, BoardDrag, BoardPicker, Cursor, HoveredTile, Selected, TILE, TileArt,
        screen::{CameraView, Layer, Stage, Stamp, Stamps},
    },
    turns::news,
};

/// A stroke is sampled this often along its length, so a fast one leaves no gaps.
const SAMPLE_SPACING: f32 = TILE / 6.0;

#[derive(Clone, Copy)]
enum StrokeKind {
    Painting,
    /// The corner that the line has got to.
    Edging(Vec2),
    CarryingUnit(UnitId),
    CarryingFlag(Tile),
}

/// What the held button is doing. Its paint is applied once a frame, so routes are planned once.
#[derive(Resource, Default)]
pub(super) struct Stroke {
    kind: Option<StrokeKind>,
    tiles: BTreeSet<Tile>,
    sides: Vec<(Tile, Tile)>,
}

impl Stroke {
    pub fn is_under_way(&self) -> bool {
        self.kind.is_some()
    }
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        paint.in_set(Stage::Act),
        select_carried.in_set(Stage::React),
        show_aim.in_set(Stage::Draw),
    );
    app.init_resource::<Stroke>()
        .add_systems(Update, systems.run_if(in_state(Screen::Editing)))
        .add_systems(OnExit(Screen::Editing), |mut stroke: ResMut<Stroke>| *stroke = default())
        .add_observer(begin.run_if(in_state(Screen::Editing)))
        .add_observer(click_side.run_if(in_state(Screen::Editing)))
        .add_observer(drag)
        .add_observer(|_: On<Pointer<Release>>, mut stroke: ResMut<Stroke>| stroke.kind = None);
}

fn begin(
    event: On<Pointer<Press>>,
    (picker, toolbox, selected): (BoardPicker, Res<Toolbox>, Res<Selected>),
    (mut board, mut stroke, mut notices): (ResMut<Board>, ResMut<Stroke>, ResMut<Notices>),
    mut commands: Commands,
) {
    let Some(point) = picker.point(&event).filter(|_| event.button == PointerButton::Primary)
    else {
        return;
    };
    let model = selected_unit(&board, &selected).and_then(|id| board.unit(id)).cloned();
    if let (Tool::Pick, Some(tile)) = (toolbox.tool, board.world_to_tile(point)) {
        commands.trigger(Choose::Ground(board.map().id_at(tile)));
    } else if let Err(refusal) = press(&mut board, &toolbox, &mut stroke, point, model) {
        notices.warn(sentence(&refusal));
    }
}

fn click_side(
    click: On<Pointer<Click>>,
    (clicks, board, toolbox): (BoardClicks, Res<Board>, Res<Toolbox>),
    mut stroke: ResMut<Stroke>,
) {
    if let (Some(point), Tool::Edge, PointerButton::Primary) =
        (clicks.point(&click), toolbox.tool, click.button)
    {
        stroke.sides.extend(side_at(&board, nearest_side(board.map().grid().layout(), point)));
    }
}

/// A unit that has just been placed has no entity until `MovementSystems` has run.
fn select_carried(board: Res<Board>, stroke: Res<Stroke>, mut selected: ResMut<Selected>) {
    if let Some(StrokeKind::CarryingUnit(id)) = stroke.kind {
        selected.set_if_neq(Selected(board.entity(id)));
    }
}

fn paint(
    mut board: ResMut<Board>,
    toolbox: Res<Toolbox>,
    mut stroke: ResMut<Stroke>,
    mut notices: ResMut<Notices>,
) {
    let paint = Stroke {
        kind: None,
        tiles: std::mem::take(&mut stroke.tiles),
        sides: std::mem::take(&mut stroke.sides),
    };
    if let Err(refusal) = apply(&mut board, &toolbox, paint, &mut notices) {
        notices.warn(sentence(&refusal));
    }
}

fn press(
    board: &mut ResMut<Board>,
    toolbox: &Toolbox,
    stroke: &mut Stroke,
    point: Vec2,
    model: Option<Unit>,
) -> Result<(), Refusal> {
    let grid = *board.map().grid();
    if toolbox.tool == Tool::Edge {
        stroke.kind = Some(StrokeKind::Edging(nearest_corner(grid.layout(), point)));
    } else if toolbox.tool == Tool::Brush {
        stroke.kind = Some(StrokeKind::Painting);
    }
    let Some(tile) = board.world_to_tile(point) else { return Ok(()) };
    let (ground, unit) = (board.map().id_at(tile), board.units_at(tile).last().copied());
    match (toolbox.tool, unit) {
        (Tool::Brush, _) => stroke.tiles.extend(brush(board, toolbox, tile)),
        (Tool::Fill, _) => {
            let mut seen = vec![false; grid.area()];
            let alike = |tile| {
                board.map().id_at(tile) == ground
                    && !std::mem::replace(&mut seen[grid.index(tile)], true)
            };
            stroke.tiles = grid.flood(vec![tile], usize::MAX, alike).into_iter().collect();
        }
        (Tool::Unit, Some(id)) => stroke.kind = Some(StrokeKind::CarryingUnit(id)),
        (Tool::Unit, None) => {
            stroke.kind =
                Some(StrokeKind::CarryingUnit(board.edit(|game| add_unit(game, tile, model))?))
        }
        (Tool::Flag, _) => {
            board.edit(|game| game.add_flag(tile)).ok();
            stroke.kind = Some(StrokeKind::CarryingFlag(tile));
        }
        (Tool::Remove, Some(id)) => _ = board.edit(|game| game.remove_unit(id))?,
        (Tool::Remove, None) => board.edit(|game| game.remove_flag(tile)),
        (Tool::Pick | Tool::Edge | Tool::Link | Tool::Rules, _) => {}
    }
    Ok(())
}

/// A unit like the `model`, or else of the first movement type that can stand there.
fn add_unit(game: &mut Game, at: Tile, model: Option<Unit>) -> Result<UnitId, Refusal> {
    let mut names = (game.units().count() + 1..).map(|number| format!("Unit {number}"));
    let name = names.find(|name| game.unit_named(name).is_err()).unwrap_or_default();
    let unit =
        Unit { name: name.as_str().into(), at, ..model.unwrap_or_else(|| Unit::new(&name, at)) };
    game.add_unit(unit.clone()).or_else(|refusal| {
        let terrain = game.map().shared_terrain();
        terrain
            .movement_names()
            .find_map(|movement| game.add_unit(unit.clone().with_movement(movement)).ok())
            .ok_or(refusal)
    })
}

fn drag(
    drag: On<BoardDrag>,
    (view, toolbox): (Res<CameraView>, Res<Toolbox>),
    mut board: ResMut<Board>,
    mut stroke: ResMut<Stroke>,
) {
    let ([from, to], board, toolbox) =
        ([drag.from, drag.to].map(|at| view.to_world(at)), &mut board, &*toolbox);
    let (layout, samples) =
        (board.map().grid().layout(), (from.distance(to) / SAMPLE_SPACING).ceil());
    let points = (1..=samples as u32).map(|sample| from.lerp(to, sample as f32 / samples));
    match (stroke.kind, board.world_to_tile(to)) {
        (Some(StrokeKind::Painting), _) => {
            let centres: BTreeSet<_> =
                points.filter_map(|point| board.world_to_tile(point)).collect();
            stroke
                .tiles
                .extend(centres.into_iter().flat_map(|centre| brush(board, toolbox, centre)));
        }
        (Some(StrokeKind::Edging(mut corner)), _) => {
            for next in points.map(|point| nearest_corner(layout, point)) {
                // Straight across a square, the line goes round by one of its other corners.
                let by = if layout.is_hex() { next } else { Vec2::new(corner.x, next.y) };
                stroke.sides.extend(
                    [[corner, by], [by, next]].into_iter().filter_map(|ends| side_at(board, ends)),
                );
                corner = next;
            }
            stroke.kind = Some(StrokeKind::Edging(corner));
        }
        (Some(StrokeKind::CarryingUnit(id)), Some(tile)) => {
            if let Some(unit) = board.unit(id).filter(|unit| unit.at() != tile).cloned() {
                // It waits on the last tile where it could stand.
                board.edit(|game| game.replace_unit(id, unit.with_position(tile))).ok();
            }
        }
        (Some(StrokeKind::CarryingFlag(at)), Some(tile))
            if at != tile && board.edit(|game| game.add_flag(tile)).is_ok() =>
        {
            board.edit(|game| game.remove_flag(at));
            stroke.kind = Some(StrokeKind::CarryingFlag(tile));
        }
        _ => {}
    }
}

fn apply(
    board: &mut ResMut<Board>,
    toolbox: &Toolbox,
    mut paint: Stroke,
    notices: &mut Notices,
) -> Result<(), Refusal> {
    let terrain = board.map().shared_terrain();
    let mut events = Vec::new();
    if let Some(ground) = terrain.tile_types().get(usize::from(toolbox.ground.0)) {
        paint.tiles.retain(|&tile| board.map().id_at(tile) != toolbox.ground);
        for (_, mover) in board
            .movers()
            .filter(|(_, mover)| terrain.tile_cost(mover.movement, toolbox.ground).is_none())
        {
            if paint.tiles.remove(&mover.unit.at()) {
                notices.warn(format!(
                    "{} cannot stand on {}, so its tile is left.",
                    mover.unit.name(),
                    ground.name()
                ));
            }
        }
        if !paint.tiles.is_empty() {
            events = board.edit(|game| {
                game.apply(Command::SetTiles(
                    paint.tiles.into_iter().collect(),
                    ground.name().into(),
                ))
            })?;
        }
    }
    if !paint.sides.is_empty() {
        let edge = terrain.edge_types().get(toolbox.edge).map(|edge| edge.name());
        events = board.edit(|game| game.set_edges(&paint.sides, edge))?;
    }
    events.iter().filter_map(|event| news(board, event)).for_each(|text| notices.warn(text));
    Ok(())
}

fn brush(board: &Board, toolbox: &Toolbox, centre: Tile) -> impl Iterator<Item = Tile> + use<> {
    let (grid, radius) = (*board.map().grid(), BRUSH_RADII[toolbox.brush]);
    grid.around(centre, radius)
        .filter(move |&tile| grid.stride(centre, tile).length() <= (radius as f32 + 0.5) * TILE)
}

fn sides_round(layout: Layout, point: Vec2) -> impl Iterator<Item = [Vec2; 2]> {
    let centre = layout.to_world(layout.to_tile(point));
    layout.sides().map(move |side| layout.side_ends(side).map(|end| centre + end))
}

fn nearest_corner(layout: Layout, point: Vec2) -> Vec2 {
    let corners = sides_round(layout, point).flatten();
    corners.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
}

fn nearest_side(layout: Layout, point: Vec2) -> [Vec2; 2] {
    let distance = |[a, b]: &[Vec2; 2]| a.midpoint(*b).distance(point);
    sides_round(layout, point)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or([point; 2])
}

/// The tiles on either hand of the side that runs between two corners, if one does.
fn side_at(board: &Board, [a, b]: [Vec2; 2]) -> Option<(Tile, Tile)> {
    let [left, right] =
        [0.3, -0.3].map(|hand| board.world_to_tile(a.midpoint(b) + (b - a).perp() * hand));
    left.zip(right)
        .filter(|&(left, right)| a.distance(b) > 1.0 && board.map().side(left, right).is_ok())
}

fn show_aim(
    (board, toolbox, art): (Res<Board>, Res<Toolbox>, Res<TileArt>),
    (view, cursor, hovered): (Res<CameraView>, Res<Cursor>, Res<HoveredTile>),
    mut stamps: ResMut<Stamps>,
) {
    let layout = board.map().grid().layout();
    let Some((tile, at)) = hovered.tile.zip(cursor.0) else { return };
    if toolbox.tool == Tool::Edge {
        stamps.bar(Layer::Marker, nearest_side(layout, at), 4.0 * view.pixel, theme::GOLD);
    }
    for tile in brush(&board, &toolbox, tile).filter(|_| toolbox.tool == Tool::Brush) {
        let stamp = Stamp::new(
            Layer::Ground,
            layout.to_world(tile),
            TileArt::span(layout),
            theme::GOLD.with_alpha(0.25),
        );
        stamps.image(stamp, &art.blank);
    }
}
