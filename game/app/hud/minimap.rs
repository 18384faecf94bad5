//! The whole map in small, with the units, the flags and the view. A click moves the view.

use bevy::{prelude::*, window::PrimaryWindow};
use marchland::plugins::{Board, BoardSystems, MapOverview};

use crate::app::{
    board::{CameraRig, FREE_FLAG, FallingFlags, team_color},
    lookups::wrapped_axes,
    ui::{Panels, Shape, set_shown, theme::INK},
};

const MOST_DOTS: usize = 300;

#[derive(Component)]
struct Minimap;

#[derive(Component)]
struct Dots;

/// A wrapped view can run off one side and onto the other, so it has four outlines.
#[derive(Component)]
struct ViewOutline(Vec2);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (show_if_needed, fit, outline_view, dot).in_set(BoardSystems::Draw));
}

fn placed(area: Rect) -> Node {
    let [left, top, width, height] =
        [area.min.x, area.min.y, area.width(), area.height()].map(|share| percent(100.0 * share));
    Node { position_type: PositionType::Absolute, left, top, width, height, ..default() }
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let picture = ImageNode::default().with_mode(NodeImageMode::Stretch);
    let minimap = commands
        .spawn((Minimap, picture, ChildOf(panels.minimap)))
        .observe(move_view::<Press>)
        .observe(move_view::<Drag>)
        .id();
    commands.spawn((
        Dots,
        Pickable::IGNORE,
        placed(Rect::new(0.0, 0.0, 1.0, 1.0)),
        ChildOf(minimap),
    ));
    for copy in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        commands.spawn((
            ViewOutline(copy),
            Node::default(),
            Pickable::IGNORE,
            BorderColor::all(Color::WHITE),
            ChildOf(minimap),
        ));
    }
}

/// A point of the world as a share of the minimap, from its top left.
fn share(overview: &MapOverview, point: Vec2) -> Vec2 {
    (point - overview.area.center()) / overview.area.size() * Vec2::new(1.0, -1.0) + 0.5
}

fn show_if_needed(
    board: Res<Board>,
    rig: Res<CameraRig>,
    shape: Res<Shape>,
    panels: Res<Panels>,
    mut nodes: Query<&mut Node>,
) {
    if let Ok(frame) = nodes.get_mut(panels.minimap) {
        set_shown(frame, *shape != Shape::Short && !rig.shows_all_of(&board));
    }
}

fn fit(
    overview: Res<MapOverview>,
    panels: Res<Panels>,
    nodes: Query<&ComputedNode>,
    minimap: Single<(&mut Node, &mut ImageNode), With<Minimap>>,
) {
    let Ok(frame) = nodes.get(panels.minimap) else { return };
    let (mut node, picture) = minimap.into_inner();
    let stretch = overview.area.size() / frame.size().max(Vec2::ONE);
    let area = Rect::from_center_size(Vec2::splat(0.5), stretch / stretch.max_element());
    node.set_if_neq(Node { overflow: Overflow::clip(), ..placed(area) });
    picture.map_unchanged(|picture| &mut picture.image).set_if_neq(overview.image.clone());
}

fn outline_view(
    board: Res<Board>,
    overview: Res<MapOverview>,
    rig: Res<CameraRig>,
    mut outlines: Query<(&ViewOutline, &mut Node)>,
) {
    let seen =
        Rect::from_corners(share(&overview, rig.area().min), share(&overview, rig.area().max));
    let seen = Rect::from_center_size(
        seen.center(),
        seen.size().clamp(Vec2::splat(0.04), Vec2::splat(2.0)),
    );
    let wraps = Vec2::from(wrapped_axes(board.map().grid().wrap()).map(f32::from));
    for (ViewOutline(copy), mut node) in &mut outlines {
        let apart = *copy
            * wraps
            * (0.5 - seen.center()).signum()
            * Vec2::select(seen.size().cmplt(Vec2::ONE), Vec2::ONE, Vec2::ZERO);
        let area = Rect::from_center_size(seen.center() + apart, seen.size())
            .intersect(Rect::new(0.0, 0.0, 1.0, 1.0));
        let display = if area.is_empty() { Display::None } else { Display::Flex };
        node.set_if_neq(Node { display, border: UiRect::all(px(1)), ..placed(area) });
    }
}

fn dot(
    mut commands: Commands,
    board: Res<Board>,
    overview: Res<MapOverview>,
    dots: Single<Entity, With<Dots>>,
    falling: Res<FallingFlags>,
) {
    if !(board.is_changed() || falling.is_changed()) {
        return;
    }
    let flags = board
        .flags()
        .iter()
        .filter(|flag| falling.team(flag).is_none())
        .map(|flag| (flag.at(), FREE_FLAG));
    let units = board.units().map(|(_, unit)| (unit.at(), team_color(&board, unit.team())));
    commands.entity(*dots).despawn_children();
    for (tile, color) in flags.take(MOST_DOTS).chain(units.take(MOST_DOTS)) {
        let at = share(&overview, board.tile_to_world(tile));
        let size = px(6);
        let margin = UiRect::all(px(-3));
        let node = Node {
            width: size,
            height: size,
            margin,
            border: UiRect::all(px(1)),
            border_radius: BorderRadius::MAX,
            ..placed(Rect::from_corners(at, at))
        };
        commands.spawn((
            node,
            BackgroundColor(color),
            BorderColor::all(INK),
            Pickable::IGNORE,
            ChildOf(*dots),
        ));
    }
}

fn move_view<E: std::fmt::Debug + Clone + Reflect>(
    pointer: On<Pointer<E>>,
    overview: Res<MapOverview>,
    window: Single<&Window, With<PrimaryWindow>>,
    minimap: Single<(&ComputedNode, &UiGlobalTransform), With<Minimap>>,
    mut rig: ResMut<CameraRig>,
) {
    let (node, place) = *minimap;
    let at = pointer.pointer_location.position * window.scale_factor();
    let from_middle = (at - place.translation) / node.size().max(Vec2::ONE);
    rig.look_at(overview.area.center() + from_middle * Vec2::new(1.0, -1.0) * overview.area.size());
}
