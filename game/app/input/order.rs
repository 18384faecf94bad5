//! Lets at most one press, release or key into each frame, and keeps the rest for later ones.
//!
//! Bevy picks once a frame, and hears keys apart from the pointer. At five frames a second a quick
//! "click, Space, click" would be partly lost and partly out of order. This way each acts on the
//! board and the layout that the one before it left.

use std::{collections::VecDeque, time::Duration};

use bevy::{
    ecs::message::{MessageCursor, MessageUpdateSystems},
    input::{keyboard::KeyboardInput, mouse::MouseScrollUnit, touch::TouchPhase},
    picking::PickingSystems,
    prelude::*,
    time::TimeSystems,
    window::{RequestRedraw, WindowEvent},
};

use crate::app::ui::Shade;

pub(crate) const DOUBLE_CLICK: Duration = Duration::from_millis(500);

/// How far apart a double click's halves may be, in logical pixels. A finger is less steady than a
/// mouse.
const DOUBLE_CLICK_REACH: f32 = 12.0;

/// Drops the second half of a double click whose first half has closed a dialog. It would land on
/// whatever lay beneath.
#[derive(Default)]
struct DoubleClick {
    pointer: Vec2,
    /// Where the last input was, if it was a click.
    clicked: Option<Vec2>,
    /// When and where a click last closed a dialog.
    closed: Option<(Duration, Vec2)>,
    is_dropping: bool,
}

impl DoubleClick {
    fn lets_in(&mut self, event: &WindowEvent, now: Duration) -> bool {
        let (is_press, is_release) = match event {
            WindowEvent::CursorMoved(moved) => {
                self.pointer = moved.position;
                return true;
            }
            WindowEvent::MouseButtonInput(it) => (it.state.is_pressed(), !it.state.is_pressed()),
            WindowEvent::TouchInput(touch) => {
                self.pointer = touch.position;
                let is_over = matches!(touch.phase, TouchPhase::Ended | TouchPhase::Canceled);
                (touch.phase == TouchPhase::Started, is_over)
            }
            WindowEvent::KeyboardInput(_) => {
                (self.clicked, self.closed) = (None, None);
                return true;
            }
            _ => return true,
        };
        if is_press {
            self.is_dropping = self.closed.take().is_some_and(|(then, at)| {
                now - then < DOUBLE_CLICK && at.distance(self.pointer) < DOUBLE_CLICK_REACH
            });
        }
        let lets_in = !self.is_dropping;
        if is_release {
            (self.clicked, self.is_dropping) = (Some(self.pointer), false);
        }
        lets_in
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        First,
        hold_back.after(MessageUpdateSystems).after(TimeSystems).before(PickingSystems::Input),
    );
}

fn hold_back(
    mut events: ResMut<Messages<WindowEvent>>,
    mut keys: ResMut<Messages<KeyboardInput>>,
    mut heard: Local<MessageCursor<WindowEvent>>,
    mut waiting: Local<VecDeque<WindowEvent>>,
    windows: Query<&Window>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut double_click: Local<DoubleClick>,
    mut closed_dialogs: RemovedComponents<Shade>,
    time: Res<Time<Real>>,
) {
    if closed_dialogs.read().count() > 0 {
        double_click.closed = double_click.clicked.map(|at| (time.elapsed(), at));
    }
    // A held key must not pile up repeats that go on after it is let go.
    let is_behind = !waiting.is_empty();
    let is_repeat =
        |event: &WindowEvent| matches!(event, WindowEvent::KeyboardInput(key) if key.repeat);
    waiting.extend(heard.read(&events).filter(|event| !(is_behind && is_repeat(event))).cloned());
    events.clear();
    keys.clear();

    let count = waiting.iter().position(acts).map_or(waiting.len(), |last| last + 1);
    for mut event in waiting.drain(..count) {
        if !double_click.lets_in(&event, time.elapsed()) {
            continue;
        }
        match &mut event {
            WindowEvent::KeyboardInput(key) => _ = keys.write(key.clone()),
            // A trackpad scrolls in physical pixels, and Bevy's lists take them for logical ones.
            WindowEvent::MouseWheel(wheel) if wheel.unit == MouseScrollUnit::Pixel => {
                let scale = windows.get(wheel.window).map_or(1.0, Window::scale_factor);
                (wheel.x, wheel.y) = (wheel.x / scale, wheel.y / scale);
            }
            _ => {}
        }
        events.write(event);
    }
    heard.clear(&events);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

fn acts(event: &WindowEvent) -> bool {
    match event {
        WindowEvent::MouseButtonInput(_) => true,
        WindowEvent::TouchInput(touch) => touch.phase != TouchPhase::Moved,
        WindowEvent::KeyboardInput(key) => key.state.is_pressed(),
        _ => false,
    }
}
