//! Fits, pans and zooms the view, and keeps the map in it.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, RequestRedraw},
};

use super::{
    Action, Mode, Started,
    ui::{Dialog, Table},
};
use crate::plugins::{
    Board, Selected, TILE,
    screen::{Input, Pointer, Stage, Target},
};

const ZOOM_PER_NOTCH: f32 = 1.18;
const KEY_PIXELS_PER_SECOND: f32 = 700.0;
/// The sizes of a tile on screen: at the closest, in a fitted map at most, and on finding a unit.
const CLOSEST: f32 = 190.0;
const LARGEST_FITTED: f32 = 96.0;
const COMFORTABLE: f32 = 40.0;

#[derive(Resource)]
pub(super) struct Rig {
    /// The point of the world in the middle of the table.
    centre: Vec2,
    /// The world units in a logical pixel.
    pixel: f32,
    /// Until the player moves the view, it follows the window's size.
    fitted: bool,
    /// The part of the window that the HUD leaves clear.
    table: Rect,
}

impl Rig {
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
    app.insert_resource(Rig {
        centre: Vec2::ZERO,
        pixel: 1.0,
        fitted: true,
        table: Rect::default(),
    })
    .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
    .add_systems(
        Update,
        (follow_pointer, follow_keys, follow_actions, place).chain().in_set(Stage::React),
    );
}

fn follow_pointer(
    board: Res<Board>,
    (mode, pointer): (Res<Mode>, Res<Pointer>),
    mut inputs: MessageReader<Input>,
    mut rig: ResMut<Rig>,
) {
    for input in inputs.read() {
        match *input {
            Input::Drag { button: MouseButton::Left, .. }
                if *mode == Mode::Tool || pointer.shift => {}
            Input::Drag { from, to, on: Target::Board, .. } => rig.pan(to - from),
            Input::Scroll { at, notches, on: Target::Board } => rig.zoom(&board, at, notches),
            _ => {}
        }
    }
}

fn follow_keys(
    keys: Res<ButtonInput<KeyCode>>,
    (time, pointer, dialog): (Res<Time>, Res<Pointer>, Res<Dialog>),
    mut rig: ResMut<Rig>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let held = |codes| f32::from(keys.any_pressed(codes) || keys.any_just_pressed(codes));
    let way = Vec2::new(
        held([KeyA, ArrowLeft]) - held([KeyD, ArrowRight]),
        held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
    );
    if way != Vec2::ZERO && !dialog.is_open() && !pointer.control {
        rig.pan(way.normalize() * KEY_PIXELS_PER_SECOND * time.delta_secs());
        redraw.write(RequestRedraw);
    }
}

fn follow_actions(
    board: Res<Board>,
    selected: Res<Selected>,
    mut actions: MessageReader<Action>,
    mut starts: MessageReader<Started>,
    mut rig: ResMut<Rig>,
) {
    rig.fitted |= starts.read().filter(|started| !started.keep_view).count() > 0;
    for action in actions.read() {
        let (middle, unit) =
            (rig.table.center(), selected.0.and_then(|piece| board.unit(board.id(piece)?)));
        match (action, unit) {
            (Action::FitMap, _) => rig.fitted = true,
            (Action::Zoom(steps), _) => rig.zoom(&board, middle, 2.0 * steps),
            (Action::FindUnit, Some(unit)) => {
                rig.pixel = rig.pixel.min(TILE / COMFORTABLE);
                rig.look_at(board.tile_to_world(unit.at()));
            }
            _ => {}
        }
    }
}

fn place(
    board: Res<Board>,
    window: Single<&Window, With<PrimaryWindow>>,
    table: Single<(&ComputedNode, &UiGlobalTransform), With<Table>>,
    mut camera: Single<&mut Transform, With<Camera2d>>,
    mut rig: ResMut<Rig>,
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
