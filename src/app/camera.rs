//! Fits, pans and zooms the view, and keeps the map in it.

use bevy::{
    input::{gestures::PinchGesture, mouse::MouseScrollUnit},
    prelude::*,
    window::{PrimaryWindow, RequestRedraw},
};

use super::{
    actions::{Action, selected_unit},
    scenario::ScenarioOpened,
    states::Overlay,
    ui::Table,
};
use crate::plugins::{
    Board, BoardDrag, BoardPicker, LeftButtonTaken, Modifiers, Selected, TILE, screen::Stage,
};

const PIXELS_PER_NOTCH: f32 = 60.0;
const ZOOM_PER_NOTCH: f32 = 1.18;
const KEY_PIXELS_PER_SECOND: f32 = 700.0;
/// The sizes of a tile on screen: at the closest, in a fitted map at most, and on finding a unit.
const CLOSEST: f32 = 190.0;
const LARGEST_FITTED: f32 = 96.0;
const COMFORTABLE: f32 = 40.0;

#[derive(Resource)]
pub(super) struct CameraRig {
    /// The point of the world in the middle of the table.
    centre: Vec2,
    /// The world units in a logical pixel.
    pixel: f32,
    /// Until the player moves the view, it follows the window's size.
    fitted: bool,
    /// The part of the window that the HUD leaves clear.
    table: Rect,
}

impl CameraRig {
    /// The part of the world that is on the table.
    pub fn area(&self) -> Rect {
        Rect::from_center_size(self.centre, self.table.size() * self.pixel)
    }

    pub fn look_at(&mut self, point: Vec2) {
        (self.centre, self.fitted) = (point, false);
    }

    pub fn bring_into_view(&mut self, board: &Board, point: Vec2) {
        let point = board.map().grid().copy_nearest(point, self.centre);
        if !self.area().inflate(-TILE / 2.0).contains(point) {
            self.look_at(point);
        }
    }

    fn pan(&mut self, pixels: Vec2) {
        self.look_at(self.centre - pixels * Vec2::new(1.0, -1.0) * self.pixel);
    }

    fn fitting(&self, board: &Board) -> f32 {
        let room = (self.table.size() - 24.0).max(Vec2::ONE);
        ((board.map().grid().extent().size() + TILE * 0.4) / room)
            .max_element()
            .max(TILE / LARGEST_FITTED)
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
        fitted: true,
        table: Rect::default(),
    })
    .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
    .add_systems(
        Update,
        ((pinch, follow_keys).run_if(in_state(Overlay::None)), place).chain().in_set(Stage::React),
    )
    .add_observer(drag)
    .add_observer(scroll)
    .add_observer(follow_actions)
    .add_observer(|opened: On<ScenarioOpened>, mut rig: ResMut<CameraRig>| {
        rig.fitted |= !opened.keep_view
    });
}

fn drag(
    drag: On<BoardDrag>,
    keys: Modifiers,
    taken: Res<LeftButtonTaken>,
    mut rig: ResMut<CameraRig>,
) {
    if drag.button != PointerButton::Primary || !(taken.0 || keys.shift()) {
        rig.pan(drag.to - drag.from);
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

/// With two fingers on a screen, or on a trackpad.
fn pinch(
    (board, touches, window): (Res<Board>, Res<Touches>, Single<&Window, With<PrimaryWindow>>),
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

fn follow_keys(
    (keys, modifiers, time): (Res<ButtonInput<KeyCode>>, Modifiers, Res<Time>),
    mut rig: ResMut<CameraRig>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let held = |codes| f32::from(keys.any_pressed(codes) || keys.any_just_pressed(codes));
    let way = Vec2::new(
        held([KeyA, ArrowLeft]) - held([KeyD, ArrowRight]),
        held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
    );
    if way != Vec2::ZERO && !modifiers.control() {
        rig.pan(way.normalize() * KEY_PIXELS_PER_SECOND * time.delta_secs());
        redraw.write(RequestRedraw);
    }
}

fn follow_actions(
    action: On<Action>,
    board: Res<Board>,
    selected: Res<Selected>,
    mut rig: ResMut<CameraRig>,
) {
    let (middle, unit) =
        (rig.table.center(), selected_unit(&board, &selected).and_then(|id| board.unit(id)));
    match (&*action, unit) {
        (Action::FitMap, _) => rig.fitted = true,
        (Action::Zoom(steps), _) => rig.zoom(&board, middle, 2.0 * steps),
        (Action::FindUnit, Some(unit)) => {
            rig.pixel = rig.pixel.min(TILE / COMFORTABLE);
            rig.look_at(board.tile_to_world(unit.at()));
        }
        _ => {}
    }
}

fn place(
    board: Res<Board>,
    window: Single<&Window, With<PrimaryWindow>>,
    table: Single<(&ComputedNode, &UiGlobalTransform), With<Table>>,
    mut camera: Single<&mut Transform, With<Camera2d>>,
    mut rig: ResMut<CameraRig>,
) {
    let (grid, scale) = (board.map().grid(), window.scale_factor());
    rig.table = Rect::from_center_size(table.1.translation / scale, table.0.size() / scale);
    if rig.fitted {
        (rig.centre, rig.pixel) = (grid.extent().center(), rig.fitting(&board));
    }
    rig.centre = grid
        .copy_nearest(rig.centre, grid.extent().center())
        .clamp(grid.extent().min, grid.extent().max);
    let off_centre = (window.size() / 2.0 - rig.table.center()) * Vec2::new(1.0, -1.0) * rig.pixel;
    let place = Transform::from_translation((rig.centre + off_centre).extend(0.0));
    camera.set_if_neq(place.with_scale(Vec3::new(rig.pixel, rig.pixel, 1.0)));
}
