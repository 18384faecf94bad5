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
    window::WindowEvent,
};

use super::{Board, screen::CameraView};

/// A press that moves farther than this, in logical pixels, is a drag and no click.
pub(crate) const DRAG_THRESHOLD: f32 = 7.0;

const DOUBLE_CLICK: Duration = Duration::from_millis(500);

/// The press that is under way, or else the last one.
#[derive(Resource, Default)]
pub(crate) struct Gesture {
    is_down: bool,
    has_dragged: bool,
    /// When and where it began, if that was not on the board.
    on_interface: Option<(Instant, Vec2)>,
}

impl Gesture {
    pub fn is_dragging(&self) -> bool {
        self.is_down && self.has_dragged
    }
}

/// A piece of a drag that began on the board, in logical pixels.
#[derive(Event)]
pub(crate) struct BoardDrag {
    pub from: Vec2,
    pub to: Vec2,
    pub button: PointerButton,
}

/// The point of the world under the mouse, unless the interface is in between.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Cursor(pub Option<Vec2>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gesture>()
        .init_resource::<Cursor>()
        .add_observer(begin_gesture)
        .add_observer(|_: On<Pointer<Release>>, mut gesture: ResMut<Gesture>| {
            gesture.is_down = false
        })
        .add_observer(drag);
}

type Surface<'a> = (&'a BackgroundColor, Has<Button>, Option<&'a Pickable>);

/// The board is no entity. It gets what bubbles up to the window through nothing solid.
#[derive(SystemParam)]
pub(crate) struct BoardPicker<'w, 's> {
    view: Res<'w, CameraView>,
    surfaces: Query<'w, 's, Surface<'static>>,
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
        let on_board =
            self.windows.contains(event.entity) && self.blocks(target) && self.is_clear(target);
        on_board.then(|| self.view.to_world(event.pointer_location.position))
    }

    fn blocks(&self, entity: Entity) -> bool {
        let pickable = self.surfaces.get(entity).ok().and_then(|surface| surface.2);
        pickable.is_none_or(|pickable| pickable.should_block_lower)
    }

    fn is_clear(&self, entity: Entity) -> bool {
        let is_solid = |entity| {
            let surface = self.surfaces.get(entity);
            surface.is_ok_and(|(fill, is_button, _)| is_button || !fill.0.is_fully_transparent())
                && self.blocks(entity)
        };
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
        self.picker.point(click).filter(|_| !self.gesture.has_dragged)
    }
}

fn is_pinching(touches: Option<Res<Touches>>) -> bool {
    touches.is_some_and(|touches| touches.iter().count() > 1)
}

fn begin_gesture(
    press: On<Pointer<Press>>,
    (picker, touches): (BoardPicker, Option<Res<Touches>>),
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
    let on_interface = (!picker.is_clear(press.entity)).then(|| (Instant::now(), at));
    let is_void = is_second && on_interface.is_none();
    *gesture =
        Gesture { is_down: true, has_dragged: is_void || is_pinching(touches), on_interface };
}

fn drag(
    drag: On<Pointer<Drag>>,
    picker: BoardPicker,
    (_board, touches): (If<Res<Board>>, Option<Res<Touches>>),
    mut gesture: ResMut<Gesture>,
    mut commands: Commands,
) {
    if picker.point(&drag).is_some()
        && (gesture.has_dragged || drag.distance.length() > DRAG_THRESHOLD)
    {
        let moved = if gesture.has_dragged { drag.delta } else { drag.distance };
        let to = drag.pointer_location.position;
        gesture.has_dragged = true;
        if !is_pinching(touches) {
            commands.trigger(BoardDrag { from: to - moved, to, button: drag.button });
        }
    }
}

pub(super) fn follow_cursor(
    picker: BoardPicker,
    hovered: If<Res<HoverMap>>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    mut events: MessageReader<WindowEvent>,
    (mut cursor, mut has_left): (ResMut<Cursor>, Local<bool>),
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
    let on_board = !*has_left && under.all(|&entity| picker.is_clear(entity));
    cursor
        .set_if_neq(Cursor(mouse.filter(|_| on_board).map(|it| picker.view.to_world(it.position))));
}
