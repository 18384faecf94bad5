//! Lets at most one press, release or key into each frame, and keeps the rest for later ones.
//!
//! Bevy picks once a frame, and hears keys apart from the pointer. At five frames a second a quick
//! "click, Space, click" would be partly lost and partly out of order. This way each acts on the
//! board and the layout that the one before it left.

use std::collections::VecDeque;

use bevy::{
    ecs::message::{MessageCursor, MessageUpdateSystems},
    input::{keyboard::KeyboardInput, mouse::MouseScrollUnit, touch::TouchPhase},
    picking::PickingSystems,
    prelude::*,
    window::{RequestRedraw, WindowEvent},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, hold_back.after(MessageUpdateSystems).before(PickingSystems::Input));
}

fn hold_back(
    (mut events, mut keys): (ResMut<Messages<WindowEvent>>, ResMut<Messages<KeyboardInput>>),
    mut heard: Local<MessageCursor<WindowEvent>>,
    mut waiting: Local<VecDeque<WindowEvent>>,
    (windows, mut redraw): (Query<&Window>, MessageWriter<RequestRedraw>),
) {
    // A held key must not pile up repeats that go on after it is let go.
    let is_behind = !waiting.is_empty();
    let is_repeat =
        |event: &WindowEvent| matches!(event, WindowEvent::KeyboardInput(key) if key.repeat);
    waiting.extend(heard.read(&events).filter(|event| !(is_behind && is_repeat(event))).cloned());
    events.clear();
    keys.clear();

    let count = waiting.iter().position(acts).map_or(waiting.len(), |last| last + 1);
    for mut event in waiting.drain(..count) {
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
