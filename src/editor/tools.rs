//! What the left button does to the board.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::editing;
use crate::{
    Command, Game, Layout, Refusal, Tile, Unit, UnitId,
    app::ui::{Notices, sentence, theme},
    plugins::{
        Board, Hovered, Selected, TILE, TileArt,
        screen::{Input, Layer, Pointer, Stage, Stamp, Stamps, Target, View},
    },
    rules::TileId,
};

pub(super) const BRUSH_RADII: [u32; 5] = [0, 1, 2, 5, 12];
/// A stroke is sampled this often along its length, so a fast one leaves no gaps.
const SAMPLE_SPACING: f32 = TILE / 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Brush,
    Fill,
    Pick,
    Edge,
    Unit,
    Flag,
    Remove,
    /// The rules panel is open, and the pointer changes nothing.
    Rules,
}

#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Painting,
    /// The corner that the line has got to.
    Edging(Vec2),
    CarryingUnit(UnitId),
    CarryingFlag(Tile),
}

#[derive(Resource, Default)]
pub(super) struct Kit {
    pub tool: Tool,
    pub ground: TileId,
    /// An index into [`BRUSH_RADII`].
    pub brush: usize,
    /// An index into the edge types. Past their end is the eraser.
    pub edge: usize,
    pub stroke: Option<Stroke>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Kit>().add_systems(
        Update,
        (use_tool.in_set(Stage::Act), show_aim.in_set(Stage::Draw)).run_if(editing),
    );
}

/// What this frame's input has painted. It is applied at once, so routes are planned once.
#[derive(Default)]
struct Paint {
    tiles: BTreeSet<Tile>,
    sides: Vec<(Tile, Tile)>,
}

fn use_tool(
    view: Res<View>,
    (mut board, mut kit, mut selected): (ResMut<Board>, ResMut<Kit>, ResMut<Selected>),
    mut inputs: MessageReader<Input>,
    mut notices: ResMut<Notices>,
    mut newcomer: Local<Option<UnitId>>,
) {
    if let Some(piece) = newcomer.take().and_then(|id| board.entity(id)) {
        selected.0 = Some(piece);
    }
    let (mut paint, mut outcome) = (Paint::default(), Ok(()));
    for input in inputs.read() {
        match *input {
            Input::Press { at, button: MouseButton::Left, on: Target::Board, .. } => {
                let model = selected.0.and_then(|piece| board.unit(board.id(piece)?)).cloned();
                outcome = press(&mut board, &mut kit, &mut paint, view.to_world(at), model);
                if let Some(Stroke::CarryingUnit(id)) = kit.stroke {
                    *newcomer = Some(id);
                }
            }
            Input::Drag { from, to, button: MouseButton::Left, .. } => {
                drag(&mut board, &mut kit, &mut paint, [from, to].map(|at| view.to_world(at)));
            }
            Input::Click { at, button: MouseButton::Left, on: Target::Board, .. }
                if kit.tool == Tool::Edge =>
            {
                paint.sides.extend(side_at(
                    &board,
                    nearest_side(board.map().grid().layout(), view.to_world(at)),
                ));
            }
            Input::Release => kit.stroke = None,
            _ => {}
        }
    }
    if let Err(refusal) = apply(&mut board, &kit, paint, &mut notices).and(outcome) {
        notices.warn(sentence(&refusal));
    }
}

fn press(
    board: &mut ResMut<Board>,
    kit: &mut Kit,
    paint: &mut Paint,
    point: Vec2,
    model: Option<Unit>,
) -> Result<(), Refusal> {
    let grid = *board.map().grid();
    if kit.tool == Tool::Edge {
        kit.stroke = Some(Stroke::Edging(nearest_corner(grid.layout(), point)));
    } else if kit.tool == Tool::Brush {
        kit.stroke = Some(Stroke::Painting);
    }
    let Some(tile) = board.world_to_tile(point) else { return Ok(()) };
    let (ground, unit) = (board.map().id_at(tile), board.units_at(tile).last().copied());
    match (kit.tool, unit) {
        (Tool::Brush, _) => paint.tiles.extend(brush(board, kit, tile)),
        (Tool::Fill, _) => {
            let mut seen = vec![false; grid.area()];
            let alike = |tile| {
                board.map().id_at(tile) == ground
                    && !std::mem::replace(&mut seen[grid.index(tile)], true)
            };
            paint.tiles = grid.flood(vec![tile], usize::MAX, alike).into_iter().collect();
        }
        (Tool::Pick, _) => (kit.ground, kit.tool) = (ground, Tool::Brush),
        (Tool::Unit, Some(id)) => kit.stroke = Some(Stroke::CarryingUnit(id)),
        (Tool::Unit, None) => {
            kit.stroke = Some(Stroke::CarryingUnit(board.edit(|game| add_unit(game, tile, model))?))
        }
        (Tool::Flag, _) => {
            board.edit(|game| game.add_flag(tile)).ok();
            kit.stroke = Some(Stroke::CarryingFlag(tile));
        }
        (Tool::Remove, Some(id)) => _ = board.edit(|game| game.remove_unit(id))?,
        (Tool::Remove, None) => board.edit(|game| game.remove_flag(tile)),
        (Tool::Edge | Tool::Rules, _) => {}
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

fn drag(board: &mut ResMut<Board>, kit: &mut Kit, paint: &mut Paint, [from, to]: [Vec2; 2]) {
    let (layout, samples) =
        (board.map().grid().layout(), (from.distance(to) / SAMPLE_SPACING).ceil());
    let points = (1..=samples as u32).map(|sample| from.lerp(to, sample as f32 / samples));
    match (kit.stroke, board.world_to_tile(to)) {
        (Some(Stroke::Painting), _) => {
            let centres: BTreeSet<_> =
                points.filter_map(|point| board.world_to_tile(point)).collect();
            paint.tiles.extend(centres.into_iter().flat_map(|centre| brush(board, kit, centre)));
        }
        (Some(Stroke::Edging(mut corner)), _) => {
            for next in points.map(|point| nearest_corner(layout, point)) {
                // Straight across a square, the line goes round by one of its other corners.
                let by = if layout.is_hex() { next } else { Vec2::new(corner.x, next.y) };
                paint.sides.extend(
                    [[corner, by], [by, next]].into_iter().filter_map(|ends| side_at(board, ends)),
                );
                corner = next;
            }
            kit.stroke = Some(Stroke::Edging(corner));
        }
        (Some(Stroke::CarryingUnit(id)), Some(tile)) => {
            if let Some(unit) = board.unit(id).filter(|unit| unit.at() != tile).cloned() {
                // It waits on the last tile where it could stand.
                board.edit(|game| game.replace_unit(id, unit.with_position(tile))).ok();
            }
        }
        (Some(Stroke::CarryingFlag(at)), Some(tile))
            if at != tile && board.edit(|game| game.add_flag(tile)).is_ok() =>
        {
            board.edit(|game| game.remove_flag(at));
            kit.stroke = Some(Stroke::CarryingFlag(tile));
        }
        _ => {}
    }
}

fn apply(
    board: &mut ResMut<Board>,
    kit: &Kit,
    mut paint: Paint,
    notices: &mut Notices,
) -> Result<(), Refusal> {
    let terrain = board.map().shared_terrain();
    let mut events = Vec::new();
    if let Some(ground) = terrain.tile_types().get(usize::from(kit.ground.0)) {
        paint.tiles.retain(|&tile| board.map().id_at(tile) != kit.ground);
        for (_, piece) in board
            .movers()
            .filter(|(_, piece)| terrain.tile_cost(piece.movement, kit.ground).is_none())
        {
            if paint.tiles.remove(&piece.unit.at()) {
                notices.warn(format!(
                    "{} cannot stand on {}, so its tile is left.",
                    piece.unit.name(),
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
        let edge = terrain.edge_types().get(kit.edge).map(|edge| edge.name());
        events = board.edit(|game| game.set_edges(&paint.sides, edge))?;
    }
    events
        .iter()
        .filter_map(|event| crate::turns::news(board, event))
        .for_each(|news| notices.warn(news));
    Ok(())
}

fn brush(board: &Board, kit: &Kit, centre: Tile) -> impl Iterator<Item = Tile> + use<> {
    let (grid, radius) = (*board.map().grid(), BRUSH_RADII[kit.brush]);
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
    (board, kit, art): (Res<Board>, Res<Kit>, Res<TileArt>),
    (view, pointer, hovered): (Res<View>, Res<Pointer>, Res<Hovered>),
    mut stamps: ResMut<Stamps>,
) {
    let layout = board.map().grid().layout();
    let Some((tile, at)) = hovered.tile.zip(pointer.at) else { return };
    if kit.tool == Tool::Edge {
        stamps.bar(
            Layer::Marker,
            nearest_side(layout, view.to_world(at)),
            4.0 * view.pixel,
            theme::GOLD,
        );
    }
    for tile in brush(&board, &kit, tile).filter(|_| kit.tool == Tool::Brush) {
        let stamp = Stamp::new(
            Layer::Ground,
            layout.to_world(tile),
            TileArt::span(layout),
            theme::GOLD.with_alpha(0.25),
        );
        stamps.image(stamp, &art.blank);
    }
}
