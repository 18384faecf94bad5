//! What the left button does to the board.

use std::collections::BTreeSet;

use bevy::prelude::*;
use marchland::{
    Command, DrawAs, Game, Layout, Refusal, Tile, Unit, UnitId,
    plugins::{
        Board, BoardCursor, BoardDrag, BoardLayer, BoardPicker, BoardSystems, BoardView,
        HoveredTile, Selected, Stamps, TileClick, TileShade,
    },
};

use super::{
    lattice::Lattice,
    toolbox::{BRUSH_RADII, Choose, Tool, Toolbox},
    trail::{Along, Trail},
};
use crate::{
    app::{
        input::Modifiers,
        lookups::{TILE, stride, tile_index, type_index},
        states::Screen,
        ui::{Notices, sentence, theme},
    },
    news::news,
    questions::GridExt,
};

enum StrokeKind {
    Drawing(Trail),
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

    /// Has these tiles painted in this frame, as if by the brush.
    pub fn add_tiles(&mut self, tiles: Vec<Tile>) {
        self.tiles.extend(tiles);
    }

    /// Turns the trail into paint, but for its last few steps.
    fn lay_down(&mut self, board: &Board, toolbox: &Toolbox, but: usize) {
        let Some(StrokeKind::Drawing(trail)) = &mut self.kind else { return };
        for step in trail.lay_down(but) {
            if trail.along == Along::Corners {
                self.sides.extend(side_at(board, step));
            } else if let Some(centre) = board.world_to_tile(step[1]) {
                self.tiles.extend(brush(board, toolbox, centre));
            }
        }
    }
}

#[derive(Component)]
#[require(TileShade = TileShade { fill: theme::GOLD.with_alpha(0.25), ..default() })]
struct Brush;

pub(super) fn plugin(app: &mut App) {
    let systems = (
        (click_side, paint).chain().in_set(BoardSystems::Act),
        shade_brush.in_set(BoardSystems::Think),
        select_carried.in_set(BoardSystems::React),
        show_aim.in_set(BoardSystems::Draw),
    );
    app.init_resource::<Stroke>()
        .add_systems(Update, systems.run_if(in_state(Screen::Editing)))
        .add_systems(OnExit(Screen::Editing), |mut stroke: ResMut<Stroke>| *stroke = default())
        .add_observer(begin.run_if(in_state(Screen::Editing)))
        .add_systems(OnEnter(Screen::Editing), |mut commands: Commands| {
            commands.spawn((Brush, DespawnOnExit(Screen::Editing)));
        })
        .add_observer(drag)
        .add_observer(finish);
}

fn begin(
    event: On<Pointer<Press>>,
    picker: BoardPicker,
    toolbox: Res<Toolbox>,
    selected: Res<Selected>,
    mut board: ResMut<Board>,
    mut stroke: ResMut<Stroke>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let Some(point) = picker.point(&event) else {
        return;
    };
    let PointerButton::Primary = event.button else {
        return;
    };
    let model = selected.unit(&board).and_then(|id| board.unit(id)).cloned();
    if let (Tool::Pick, Some(tile)) = (toolbox.tool, board.world_to_tile(point)) {
        commands.trigger(Choose::Ground(type_index(board.map(), tile).unwrap_or_default()));
    } else if let Err(refusal) = press(&mut board, &toolbox, &mut stroke, point, model) {
        notices.warn(sentence(&refusal));
    }
}

fn finish(
    _: On<Pointer<Release>>,
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    mut stroke: ResMut<Stroke>,
) {
    stroke.lay_down(&board, &toolbox, 0);
    stroke.kind = None;
}

fn click_side(
    mut clicks: MessageReader<TileClick>,
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    mut stroke: ResMut<Stroke>,
) {
    for click in clicks.read() {
        if toolbox.tool == Tool::Edge && click.button == PointerButton::Primary {
            stroke.sides.extend(side_at(&board, Lattice::of(&board).nearest_side(click.point())));
        }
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
    let paint = board.map().terrain().tile_types().get(toolbox.ground);
    let is_road = toolbox.brush == 0 && paint.is_some_and(|it| it.draw_as() == DrawAs::Road);
    let along = match toolbox.tool {
        Tool::Edge => Some(Along::Corners),
        Tool::Brush => Some(if is_road { Along::Road } else { Along::Tiles }),
        _ => None,
    };
    stroke.kind =
        along.map(|along| StrokeKind::Drawing(Trail::new(Lattice::of(board), along, point)));
    let Some(tile) = board.world_to_tile(point) else { return Ok(()) };
    let symbol = |tile| board.map().tile_type(tile).map(|it| it.symbol());
    let ground = symbol(tile);
    let unit = board.units_at(tile).last().copied();
    match (toolbox.tool, unit) {
        (Tool::Brush, _) => stroke.tiles.extend(brush(board, toolbox, tile)),
        (Tool::Fill, _) => {
            let mut seen = vec![false; grid.area()];
            let alike = |tile| {
                symbol(tile) == ground
                    && !std::mem::replace(&mut seen[tile_index(&grid, tile)], true)
            };
            stroke.tiles = grid.flood(tile, alike).into_iter().collect();
        }
        (Tool::Alike, _) => stroke.tiles.extend(super::pricing::tiles_alike(board.map(), tile)),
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
        (Tool::Pick | Tool::Edge | Tool::Link | Tool::Rules | Tool::Map, _) => {}
    }
    Ok(())
}

/// A unit like the `model`, or else of the first movement type that can stand there.
fn add_unit(game: &mut Game, at: Tile, model: Option<Unit>) -> Result<UnitId, Refusal> {
    let mut names = (game.units().count() + 1..).map(|number| format!("Unit {number}"));
    let name = names.find(|name| game.unit_named(name).is_err()).unwrap_or_default();
    let unit = model.map_or(Unit::new(&name, at), |model| model.with_name(&name).with_position(at));
    game.add_unit(unit.clone()).or_else(|refusal| {
        let map = game.shared_map();
        map.terrain()
            .movement_names()
            .find_map(|movement| game.add_unit(unit.clone().with_movement(movement)).ok())
            .ok_or(refusal)
    })
}

fn drag(
    drag: On<BoardDrag>,
    toolbox: Res<Toolbox>,
    keys: Modifiers,
    mut board: ResMut<Board>,
    mut stroke: ResMut<Stroke>,
) {
    let to = drag.point;
    match (&mut stroke.kind, board.world_to_tile(to)) {
        (Some(StrokeKind::Drawing(trail)), _) => {
            trail.follow(to, keys.shift());
            // The next step may show the last to be unmeant.
            let unsettled =
                if keys.shift() { usize::MAX } else { usize::from(trail.along != Along::Tiles) };
            stroke.lay_down(&board, &toolbox, unsettled);
        }
        (&mut Some(StrokeKind::CarryingUnit(id)), Some(tile)) => {
            if let Some(unit) = board.unit(id).filter(|unit| unit.at() != tile).cloned() {
                // It waits on the last tile where it could stand.
                board.edit(|game| game.replace_unit(id, unit.with_position(tile))).ok();
            }
        }
        (&mut Some(StrokeKind::CarryingFlag(at)), Some(tile))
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
    let mut edits = Vec::new();
    let map = board.map();
    let terrain = map.terrain();
    if let Some(ground) = terrain.tile_types().get(toolbox.ground) {
        paint
            .tiles
            .retain(|&tile| map.tile_type(tile).is_some_and(|it| it.symbol() != ground.symbol()));
        for (_, unit) in board.units() {
            if paint.tiles.contains(&unit.at())
                && terrain.cost(unit.movement(), ground.name()) == Ok(None)
            {
                paint.tiles.remove(&unit.at());
                notices.warn(format!(
                    "{} cannot stand on {}, so its tile is left.",
                    unit.name(),
                    ground.name()
                ));
            }
        }
        if !paint.tiles.is_empty() {
            edits.push(Command::SetTiles(paint.tiles.into_iter().collect(), ground.name().into()));
        }
    }
    let edge = terrain.edge_types().get(toolbox.edge).map(|edge| edge.name().to_owned());
    edits.extend(paint.sides.into_iter().map(|(a, b)| Command::SetEdge(a, b, edge.clone())));

    let mut events = Vec::new();
    for edit in edits {
        events.extend(board.edit(|game| game.apply(edit))?);
    }
    events.iter().filter_map(|event| news(board, event)).for_each(|text| notices.warn(text));
    Ok(())
}

fn brush(board: &Board, toolbox: &Toolbox, centre: Tile) -> Vec<Tile> {
    let radius = BRUSH_RADII[toolbox.brush];
    let mut tiles = board.map().grid().tiles_within(centre, radius);
    if board.map().grid().layout() == Layout::Square8 {
        let length = |tile| (board.slant().inverse() * stride(board, centre, tile)).length();
        tiles.retain(|&tile| length(tile) <= (radius as f32 + 0.5) * TILE);
    }
    tiles
}

/// The tiles on either hand of the side that runs between two corners, if one does.
fn side_at(board: &Board, [a, b]: [Vec2; 2]) -> Option<(Tile, Tile)> {
    let [left, right] = [2.0, -2.0]
        .map(|hand| board.world_to_tile(a.midpoint(b) + (b - a).perp().normalize_or_zero() * hand));
    left.zip(right).filter(|&(left, right)| {
        a.distance(b) > 1.0 && board.map().grid().across_sides(left).any(|it| it == right)
    })
}

fn show_aim(
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    stroke: Res<Stroke>,
    view: Res<BoardView>,
    cursor: Res<BoardCursor>,
    hovered: Res<HoveredTile>,
    mut stamps: ResMut<Stamps>,
) {
    let mut bar = |ends| stamps.bar(BoardLayer::Marker, ends, 4.0 * view.pixel, theme::GOLD);
    if let Some(StrokeKind::Drawing(trail)) = &stroke.kind {
        trail.pending().for_each(bar);
    } else if let Some(at) = cursor.0
        && hovered.tile().is_some()
        && toolbox.tool == Tool::Edge
    {
        bar(Lattice::of(&board).nearest_side(at));
    }
}

fn shade_brush(
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    hovered: Res<HoveredTile>,
    mut shade: Single<&mut TileShade, With<Brush>>,
) {
    let centre = hovered.tile().filter(|_| toolbox.tool == Tool::Brush);
    shade.tiles = centre.map_or(Vec::new(), |centre| brush(&board, &toolbox, centre));
}
