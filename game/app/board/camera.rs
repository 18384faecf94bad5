//! Fits, pans and zooms the view, and keeps the map in it.

use bevy::{
    input::{gestures::PinchGesture, keyboard::Key, mouse::MouseScrollUnit},
    prelude::*,
    window::{PrimaryWindow, RequestRedraw},
};
use marchland::{
    Tile,
    plugins::{Board, BoardDrag, BoardPicker, BoardSystems, ClickSettings, Selected},
};

use crate::app::{
    input::{Action, KeyPress, Modifiers},
    lookups::TILE,
    scenario::ScenarioOpened,
    states::Overlay,
    ui::{Docked, Shape, Table},
};

use crate::questions::GameExt;

const PIXELS_PER_NOTCH: f32 = 60.0;
const ZOOM_PER_NOTCH: f32 = 1.18;
const KEY_PIXELS_PER_SECOND: f32 = 700.0;
/// A tile's size on screen in logical pixels: the limit of the zoom, the limit of a fitted map, and
/// the size to which finding a unit zooms in.
const CLOSEST: f32 = 190.0;
const LARGEST_FITTED: f32 = 96.0;
const COMFORTABLE: f32 = 40.0;
const LEAST_TAPPED: f32 = 32.0;
const LEAST_IN_FOG: f32 = 16.0;

#[derive(Resource)]
pub(crate) struct CameraRig {
    /// The point of the world in the middle of `table`.
    centre: Vec2,
    /// The world units in a logical pixel.
    pixel: f32,
    /// How the view follows the window's size. It is `None` once the player has moved the view.
    fit: Option<Fit>,
    /// The keys that are moving the view, and which way.
    held: Vec<(KeyCode, Vec2)>,
    /// The part of the window that the HUD leaves clear.
    table: Rect,
}

#[derive(Clone, Copy, PartialEq)]
enum Fit {
    WholeMap,
    /// A level's first view. It is the whole map, but on a small screen or a large map in fog it is a close-up.
    Opening(Option<Openings>),
}

/// The parts of the world that a close-up may show, the best first: all units and flags, the player's units and
/// the flags, the player's units, and the selected one.
#[derive(Clone, Copy, PartialEq)]
struct Openings([Rect; 4]);

impl Openings {
    fn of(board: &Board, selected: Tile) -> Self {
        let area = |tile| Rect::from_center_size(board.tile_to_world(tile), Vec2::splat(TILE));
        let units = |of_computer| {
            board
                .units()
                .filter(move |&(id, _)| board.is_computer(id) == of_computer)
                .map(|it| area(it.1.at()))
        };
        let own = units(false).fold(area(selected), |all, one| all.union(one));
        let with_flags = board.free_flags().map(area).fold(own, |all, one| all.union(one));
        let everything = units(true).fold(with_flags, |all, one| all.union(one));
        Self([everything, with_flags, own, area(selected)])
    }
}

impl CameraRig {
    /// Centres the view on a point, and zooms in if tiles are too small to play on.
    pub fn look_closely_at(&mut self, point: Vec2) {
        self.pixel = self.pixel.min(TILE / COMFORTABLE);
        self.look_at(point);
    }

    /// The part of the world that shows between the panels.
    pub fn area(&self) -> Rect {
        Rect::from_center_size(self.centre, self.table.size() * self.pixel)
    }

    pub fn shows_all_of(&self, board: &Board) -> bool {
        let map = board.area();
        self.area().inflate(TILE / 4.0).intersect(map) == map
    }

    pub fn look_at(&mut self, point: Vec2) {
        (self.centre, self.fit) = (point, None);
    }

    pub fn bring_into_view(&mut self, board: &Board, point: Vec2) {
        let point = board.nearest_copy(point, self.centre);
        if !self.area().inflate(-TILE / 2.0).contains(point) {
            self.look_at(point);
        }
    }

    fn pan(&mut self, pixels: Vec2) {
        self.look_at(self.centre - pixels * Vec2::new(1.0, -1.0) * self.pixel);
    }

    fn fitting(&self, board: &Board) -> f32 {
        let room = (self.table.size() - 24.0).max(Vec2::ONE);
        ((board.area().size() + TILE * 0.4) / room).max_element().max(TILE / LARGEST_FITTED)
    }

    fn zoom(&mut self, board: &Board, at: Vec2, notches: f32) {
        let from_centre = at - self.table.center();
        self.pan(-from_centre);
        self.pixel = (self.pixel / ZOOM_PER_NOTCH.powf(notches))
            .clamp(TILE / CLOSEST, self.fitting(board) * 1.3);
        self.pan(from_centre);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(CameraRig {
        centre: Vec2::ZERO,
        pixel: 1.0,
        fit: Some(Fit::Opening(None)),
        held: Vec::new(),
        table: Rect::default(),
    })
    .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
    .add_systems(
        Update,
        ((pinch, follow_keys).run_if(in_state(Overlay::None)), place)
            .chain()
            .in_set(BoardSystems::React),
    )
    .add_observer(drag)
    .add_observer(scroll)
    .add_observer(press_key)
    .add_observer(follow_actions)
    .add_observer(reset_view);
}

fn reset_view(opened: On<ScenarioOpened>, shape: Res<Shape>, mut rig: ResMut<CameraRig>) {
    // A phone shows only part of the map, and a restart may put the units far from it.
    let would_lose_units = opened.is_restart && *shape != Shape::Wide;
    if !opened.keep_view || would_lose_units {
        rig.fit = Some(Fit::Opening(None));
    }
}

fn drag(drag: On<BoardDrag>, clicks: Res<ClickSettings>, mut rig: ResMut<CameraRig>) {
    // In the editor the primary button paints, and so must not pan.
    let is_for_tool = drag.button == PointerButton::Primary && clicks.select_with.is_none();
    if !is_for_tool {
        rig.pan(drag.delta);
    }
}

fn scroll(
    scroll: On<Pointer<Scroll>>,
    picker: BoardPicker,
    board: Res<Board>,
    mut rig: ResMut<CameraRig>,
) {
    let per_notch = if scroll.unit == MouseScrollUnit::Line { 1.0 } else { PIXELS_PER_NOTCH };
    if picker.point(&scroll).is_some() {
        rig.zoom(&board, scroll.pointer_location.position, scroll.y / per_notch);
    }
}

/// Zooms with two fingers, on a screen or a trackpad.
fn pinch(
    board: Res<Board>,
    touches: Res<Touches>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut gestures: MessageReader<PinchGesture>,
    mut rig: ResMut<CameraRig>,
    mut last_gap: Local<Option<f32>>,
) {
    for (gesture, at) in gestures.read().filter_map(|it| Some((it, window.cursor_position()?))) {
        rig.zoom(&board, at, gesture.0 * 6.0);
    }
    let mut fingers = touches.iter().map(|touch| touch.position());
    let pair = fingers.next().zip(fingers.next());
    let gap = pair.map(|(a, b)| a.distance(b).max(1.0));
    if let (Some((a, b)), Some(gap), Some(before)) =
        (pair, gap, std::mem::replace(&mut *last_gap, gap))
    {
        rig.zoom(&board, a.midpoint(b), (gap / before).ln() * 6.0);
    }
}

/// Starts a pan. Keys go by letter, as all shortcuts do, so that no layout gives one key two jobs.
fn press_key(press: On<KeyPress>, mut rig: ResMut<CameraRig>) {
    let way = match (press.letter, &press.key) {
        _ if press.control || press.repeat => return,
        (Some('a'), _) | (_, Key::ArrowLeft) => Vec2::X,
        (Some('d'), _) | (_, Key::ArrowRight) => Vec2::NEG_X,
        (Some('w'), _) | (_, Key::ArrowUp) => Vec2::Y,
        (Some('s'), _) | (_, Key::ArrowDown) => Vec2::NEG_Y,
        _ => return,
    };
    rig.held.push((press.code, way));
}

fn follow_keys(
    keys: Res<ButtonInput<KeyCode>>,
    modifiers: Modifiers,
    time: Res<Time>,
    mut rig: ResMut<CameraRig>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    // A browser on a Mac reports no key release while Command is down.
    rig.held.retain(|&(code, _)| keys.pressed(code) && !modifiers.control());
    if let Some(way) = rig.held.iter().map(|held| held.1).sum::<Vec2>().try_normalize() {
        rig.pan(way * KEY_PIXELS_PER_SECOND * time.delta_secs());
        redraw.write(RequestRedraw);
    }
}

fn follow_actions(action: On<Action>, board: Res<Board>, mut rig: ResMut<CameraRig>) {
    let middle = rig.table.center();
    match *action {
        Action::FitMap => rig.fit = Some(Fit::WholeMap),
        Action::Zoom(steps) => rig.zoom(&board, middle, 2.0 * steps),
        _ => {}
    }
}

fn place(
    board: Res<Board>,
    selected: Res<Selected>,
    shape: Res<Shape>,
    overlay: Res<State<Overlay>>,
    window: Single<&Window, With<PrimaryWindow>>,
    table: Single<(&ComputedNode, &UiGlobalTransform), With<Table>>,
    sheet: Option<Single<(&ComputedNode, &UiGlobalTransform), With<Docked>>>,
    mut camera: Single<&mut Transform, With<Camera2d>>,
    mut rig: ResMut<CameraRig>,
) {
    let map = board.area();
    let scale = window.scale_factor();
    rig.table = Rect::from_center_size(table.1.translation / scale, table.0.size() / scale);
    // On a phone a docked dialog takes its room from the board's, so that it covers none of the map.
    if let Some(sheet) = sheet.filter(|_| *shape != Shape::Wide) {
        let corner = (sheet.1.translation - sheet.0.size() / 2.0) / scale;
        let axis = usize::from(*shape == Shape::Narrow);
        rig.table.max[axis] = rig.table.max[axis].min(corner[axis]).max(rig.table.min[axis]);
    }
    if rig.fit.is_some() {
        (rig.centre, rig.pixel) = (map.center(), rig.fitting(&board));
    }
    if let Some(Fit::Opening(openings @ None)) = &mut rig.fit {
        *openings =
            selected.unit(&board).and_then(|id| Some(Openings::of(&board, board.unit(id)?.at())));
    }
    let is_all_dark = board.viewer().is_some() && rig.pixel > TILE / LEAST_IN_FOG;
    let zooms_in = (*shape != Shape::Wide || is_all_dark) && *overlay != Overlay::Briefing;
    if let Some(Fit::Opening(Some(Openings(areas)))) = rig.fit
        && zooms_in
    {
        let filling = (map.size() / rig.table.size().max(Vec2::ONE)).min_element();
        let needed = |area: Rect| (area.size() / rig.table.size().max(Vec2::ONE)).max_element();
        let area =
            areas.into_iter().find(|&area| needed(area) <= TILE / LEAST_TAPPED).unwrap_or(areas[3]);
        let close_up = filling.clamp(TILE / COMFORTABLE, TILE / LEAST_TAPPED).max(needed(area));
        rig.pixel = rig.pixel.min(close_up);
        let slack = (map.half_size() - rig.area().half_size()).max(Vec2::ZERO);
        rig.centre = area.center().clamp(rig.centre - slack, rig.centre + slack);
    }
    rig.centre = board.nearest_copy(rig.centre, map.center()).clamp(map.min, map.max);
    let off_centre = (window.size() / 2.0 - rig.table.center()) * Vec2::new(1.0, -1.0) * rig.pixel;
    let place = Transform::from_translation((rig.centre + off_centre).extend(0.0));
    camera.set_if_neq(place.with_scale(Vec3::new(rig.pixel, rig.pixel, 1.0)));
}
