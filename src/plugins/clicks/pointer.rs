//! Tells `bevy_picking`'s events on the board from those on the interface, and clicks from drags.

use std::time::Duration;

use bevy::{
    ecs::system::SystemParam,
    picking::{
        hover::HoverMap,
        pointer::{PointerId, PointerLocation},
    },
    platform::time::Instant,
    prelude::*,
    window::{RequestRedraw, WindowEvent},
};

use crate::plugins::{Board, screen::BoardView};

/// A press that moves farther than this, in logical pixels, is a drag and no click.
const DRAG_THRESHOLD: f32 = 7.0;

const DOUBLE_CLICK: Duration = Duration::from_millis(500);
/// A finger that rests on the board this long points, as a mouse does, and gives no order.
const LONG_PRESS: Duration = Duration::from_millis(450);

/// The most that one frame counts toward a long press. Events have no times of their own, and the
/// finger may have been lifted early in a slow frame.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// The press that is under way, or else the last one.
#[derive(Resource, Default)]
pub(crate) struct Gesture {
    is_down: bool,
    has_dragged: bool,
    /// When and where it began, if that was not on the board.
    on_interface: Option<(Instant, Vec2)>,
    /// How long a finger has rested on the board, and where it is.
    finger: Option<(Duration, Vec2)>,
    is_long_press: bool,
}

impl Gesture {
    pub fn is_dragging(&self) -> bool {
        self.is_down && self.has_dragged
    }
}

/// An event for each piece of a drag that began on the board and draws no box: to pan the camera by,
/// or to paint with.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoardDrag {
    /// How far the pointer has moved on screen, in logical pixels.
    pub delta: Vec2,
    /// The point of the world that it is now over.
    pub point: Vec2,
    /// The button that is held.
    pub button: PointerButton,
}

/// A piece of any drag that began on the board, in logical pixels.
#[derive(Event)]
pub(super) struct Dragged {
    pub from: Vec2,
    pub to: Vec2,
    pub button: PointerButton,
}

/// The point of the world under the mouse or a resting finger, unless the interface is in between.
#[derive(Resource, Default, PartialEq)]
pub struct BoardCursor(pub Option<Vec2>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gesture>()
        .init_resource::<BoardCursor>()
        .add_observer(begin_gesture)
        .add_observer(|_: On<Pointer<Release>>, mut gesture: ResMut<Gesture>| {
            gesture.is_down = false
        })
        .add_observer(drag);
}

type Filled = Or<(
    With<Button>,
    With<ImageNode>,
    With<Text>,
    With<TextSpan>,
    With<BackgroundGradient>,
    With<ViewportNode>,
)>;

type Surface<'a> = (&'a BackgroundColor, &'a BorderColor, &'a ComputedNode, &'a UiGlobalTransform);

/// Tells the pointer's events on the board from those on the interface. The board is no entity, and
/// gets what bubbles up to the window through nothing solid. So use it in a global observer.
#[derive(SystemParam)]
pub struct BoardPicker<'w, 's> {
    view: Res<'w, BoardView>,
    surfaces: Query<'w, 's, Surface<'static>>,
    filled: Query<'w, 's, (), Filled>,
    pickables: Query<'w, 's, &'static Pickable>,
    parents: Query<'w, 's, &'static ChildOf>,
    windows: Query<'w, 's, (), With<Window>>,
}

impl BoardPicker<'_, '_> {
    /// Where in the world an event is, if it is on the board.
    pub fn point<E: std::fmt::Debug + Clone + Reflect>(
        &self,
        event: &On<Pointer<E>>,
    ) -> Option<Vec2> {
        // What lies beneath a node that does not block gets an event of its own.
        let target = event.original_event_target();
        let at = event.pointer_location.position;
        let on_board =
            self.windows.contains(event.entity) && self.blocks(target) && self.is_clear(target, at);
        on_board.then(|| self.in_view(at))?
    }

    fn in_view(&self, at: Vec2) -> Option<Vec2> {
        Some(self.view.to_world(at)).filter(|&point| self.view.area.contains(point))
    }

    fn blocks(&self, entity: Entity) -> bool {
        self.pickables.get(entity).ok().is_none_or(|pickable| pickable.should_block_lower)
    }

    fn is_drawn(&self, entity: Entity, at: Vec2) -> bool {
        let is_painted = |(fill, border, node, place): Surface| {
            let inside = Rect {
                min: node.border.min_inset - node.size / 2.0,
                max: node.size / 2.0 - node.border.max_inset,
            };
            let at = place.inverse().transform_point2(at * self.view.scale_factor);
            !fill.0.is_fully_transparent()
                || !(border.is_fully_transparent() || inside.contains(at))
        };
        self.filled.contains(entity) || self.surfaces.get(entity).is_ok_and(is_painted)
    }

    fn is_clear(&self, entity: Entity, at: Vec2) -> bool {
        let is_solid = |entity| self.is_drawn(entity, at) && self.blocks(entity);
        !is_solid(entity) && !self.parents.iter_ancestors(entity).any(is_solid)
    }
}

/// The modifier keys that are held.
#[derive(SystemParam)]
pub(crate) struct Modifiers<'w>(Option<Res<'w, ButtonInput<KeyCode>>>);

impl Modifiers<'_> {
    pub fn shift(&self) -> bool {
        self.0
            .as_ref()
            .is_some_and(|keys| keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]))
    }

    /// Ctrl, or Command on a Mac.
    pub fn control(&self) -> bool {
        use KeyCode::{ControlLeft, ControlRight, SuperLeft, SuperRight};
        self.0.as_ref().is_some_and(|keys| {
            keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight])
        })
    }
}

/// A click or tap on the board that was not the end of a drag.
#[derive(SystemParam)]
pub(crate) struct BoardClicks<'w, 's> {
    picker: BoardPicker<'w, 's>,
    gesture: Res<'w, Gesture>,
}

impl BoardClicks<'_, '_> {
    pub fn point(&self, click: &On<Pointer<Click>>) -> Option<Vec2> {
        if self.gesture.has_dragged || self.gesture.is_long_press {
            None
        } else {
            self.picker.point(click)
        }
    }
}

fn is_pinching(touches: Option<Res<Touches>>) -> bool {
    touches.is_some_and(|touches| touches.iter().count() > 1)
}

fn begin_gesture(
    press: On<Pointer<Press>>,
    picker: BoardPicker,
    touches: Option<Res<Touches>>,
    mut gesture: ResMut<Gesture>,
) {
    if press.entity != press.original_event_target() {
        return;
    }
    // A double click on a button must not fall through to the board when the button goes away.
    let at = press.pointer_location.position;
    let is_second = gesture.on_interface.is_some_and(|(when, first)| {
        when.elapsed() < DOUBLE_CLICK && first.distance(at) <= DRAG_THRESHOLD
    });
    let on_interface = (!picker.is_clear(press.entity, at)).then(|| (Instant::now(), at));
    let is_void = is_second && on_interface.is_none();
    let finger =
        (press.pointer_id.is_touch() && on_interface.is_none()).then_some((Duration::ZERO, at));
    let has_dragged = is_void || is_pinching(touches);
    *gesture = Gesture { is_down: true, has_dragged, on_interface, finger, is_long_press: false };
}

fn drag(
    drag: On<Pointer<Drag>>,
    picker: BoardPicker,
    _board: If<Res<Board>>,
    touches: Option<Res<Touches>>,
    mut gesture: ResMut<Gesture>,
    mut commands: Commands,
) {
    let is_long_press = gesture.is_long_press;
    if let (Some((_, at)), true) = (&mut gesture.finger, is_long_press) {
        *at = drag.pointer_location.position;
    } else if picker.point(&drag).is_some()
        && (gesture.has_dragged || drag.distance.length() > DRAG_THRESHOLD)
    {
        let moved = if gesture.has_dragged { drag.delta } else { drag.distance };
        let to = drag.pointer_location.position;
        gesture.has_dragged = true;
        if !is_pinching(touches) {
            commands.trigger(Dragged { from: to - moved, to, button: drag.button });
        }
    }
}

pub(super) fn notice_long_press(
    time: Res<Time<Real>>,
    mut gesture: ResMut<Gesture>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    if let Some((rested, at)) = gesture.finger
        && gesture.is_down
        && !(gesture.has_dragged || gesture.is_long_press)
    {
        gesture.is_long_press = rested >= LONG_PRESS;
        gesture.finger = Some((rested + time.delta().min(LONGEST_FRAME), at));
        redraw.write(RequestRedraw);
    }
}

pub(super) fn follow_cursor(
    gesture: Res<Gesture>,
    picker: BoardPicker,
    hovered: If<Res<HoverMap>>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    mut events: MessageReader<WindowEvent>,
    mut cursor: ResMut<BoardCursor>,
    mut has_left: Local<bool>,
) {
    // Picking keeps the last position of a mouse that has left the window.
    for event in events.read() {
        match event {
            WindowEvent::CursorLeft(_) => *has_left = true,
            WindowEvent::CursorMoved(_) => *has_left = false,
            _ => {}
        }
    }
    let mouse = pointers.iter().find(|(id, _)| id.is_mouse()).and_then(|(_, it)| it.location());
    let mut under = hovered.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys());
    let at = if *has_left { None } else { mouse.map(|it| it.position) };
    let at = at.filter(|&at| under.all(|&entity| picker.is_clear(entity, at)));
    // It stays after the finger is lifted, which may have hidden the route.
    let at = match gesture.finger {
        Some((_, finger)) if gesture.is_long_press => Some(finger),
        _ => at,
    };
    cursor.set_if_neq(BoardCursor(at.and_then(|at| picker.in_view(at))));
}
