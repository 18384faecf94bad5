//! Mouse, touch and keys as one stream, in the order that they happened.
//!
//! A frame takes at most one click or key, so each acts on the state and the layout that the one
//! before it left, however slow the frames are.

use std::collections::VecDeque;

use bevy::{
    ecs::system::SystemParam,
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::MouseScrollUnit,
        touch::TouchPhase,
    },
    prelude::*,
    ui::UiStack,
    window::{PrimaryWindow, RequestRedraw, WindowEvent},
};

/// A press that moves farther than this, in logical pixels, is a drag and no click.
const DRAG_THRESHOLD: f32 = 7.0;
const PIXELS_PER_NOTCH: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Target {
    #[default]
    Board,
    Ui(Entity),
}

/// Positions are in logical pixels. `on` is what was under the pointer when it was pressed.
#[derive(Message, Clone, Debug, PartialEq)]
pub(crate) enum Input {
    Press {
        at: Vec2,
        button: MouseButton,
        on: Target,
        shift: bool,
    },
    Drag {
        from: Vec2,
        to: Vec2,
        button: MouseButton,
        on: Target,
    },
    Release,
    Click {
        at: Vec2,
        button: MouseButton,
        on: Target,
        shift: bool,
    },
    /// The wheel, or a pinch.
    Scroll {
        at: Vec2,
        notches: f32,
        on: Target,
    },
    /// `key` has Latin letters in lower case, whatever the layout, and `text` is what was typed.
    Key {
        key: Key,
        text: Option<String>,
        shift: bool,
        control: bool,
        repeat: bool,
    },
}

struct Press {
    button: MouseButton,
    on: Target,
    /// Where the press or the last piece of drag ended.
    at: Vec2,
    dragged: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Pointer {
    pub at: Option<Vec2>,
    pub over: Target,
    pub shift: bool,
    pub control: bool,
    press: Option<Press>,
    fingers: Vec<(u64, Vec2)>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>().add_message::<Input>().add_systems(PreUpdate, read_input);
}

type Solidity<'a> =
    (&'a BackgroundColor, Has<Button>, Option<&'a Pickable>, &'a InheritedVisibility);
type Bounds<'a> = (&'a ComputedNode, &'a UiGlobalTransform, Option<&'a CalculatedClip>);

#[derive(SystemParam)]
struct Ui<'w, 's> {
    stack: Option<Res<'w, UiStack>>,
    nodes: Query<'w, 's, (Solidity<'static>, Bounds<'static>)>,
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
}

impl Ui<'_, '_> {
    fn target(&self, at: Vec2) -> Target {
        let point = at * self.window.scale_factor();
        let is_hit = |&&entity: &&Entity| {
            self.nodes.get(entity).is_ok_and(
                |((fill, is_button, pickable, visible), (node, place, clip))| {
                    (is_button || !fill.0.is_fully_transparent())
                        && pickable.is_none_or(|pickable| pickable.should_block_lower)
                        && visible.get()
                        && node.contains_point(*place, point)
                        && clip.is_none_or(|clip| clip.clip.contains(point))
                },
            )
        };
        let top = self.stack.iter().flat_map(|stack| stack.uinodes.iter().rev()).find(is_hit);
        top.map_or(Target::Board, |&entity| Target::Ui(entity))
    }
}

fn read_input(
    ui: Ui,
    mut pointer: ResMut<Pointer>,
    mut waiting: Local<VecDeque<WindowEvent>>,
    mut events: MessageReader<WindowEvent>,
    mut inputs: MessageWriter<Input>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    // A held key must not pile up repeats that go on after it is let go.
    let behind = !waiting.is_empty();
    let is_repeat =
        |event: &&WindowEvent| matches!(event, WindowEvent::KeyboardInput(key) if key.repeat);
    waiting.extend(events.read().filter(|event| !(behind && is_repeat(event))).cloned());
    let mut heard = Vec::new();
    while !matches!(heard.last(), Some(Input::Click { .. } | Input::Key { .. }))
        && let Some(event) = waiting.pop_front()
    {
        pointer.hear(event, &ui, &mut heard);
    }
    inputs.write_batch(heard);
    pointer.over = pointer.at.map_or(Target::Board, |at| ui.target(at));
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

impl Pointer {
    pub fn is_dragging(&self) -> bool {
        self.press.as_ref().is_some_and(|press| press.dragged)
    }

    fn hear(&mut self, event: WindowEvent, ui: &Ui, heard: &mut Vec<Input>) {
        match event {
            WindowEvent::CursorMoved(cursor) => self.move_to(cursor.position, heard),
            WindowEvent::CursorLeft(_) if self.press.is_none() => self.at = None,
            WindowEvent::MouseButtonInput(mouse) if mouse.state.is_pressed() => {
                self.press(mouse.button, ui, heard)
            }
            WindowEvent::MouseButtonInput(mouse) => self.release(mouse.button, ui, heard),
            WindowEvent::MouseWheel(wheel) => {
                let per_notch =
                    if wheel.unit == MouseScrollUnit::Line { 1.0 } else { PIXELS_PER_NOTCH };
                heard.extend(self.at.map(|at| Input::Scroll {
                    at,
                    notches: wheel.y / per_notch,
                    on: ui.target(at),
                }));
            }
            WindowEvent::PinchGesture(pinch) => {
                heard.extend(self.at.map(|at| Input::Scroll {
                    at,
                    notches: pinch.0 * 6.0,
                    on: ui.target(at),
                }));
            }
            WindowEvent::TouchInput(touch) => self.touch(touch, ui, heard),
            WindowEvent::KeyboardInput(key) => heard.extend(self.key(key)),
            WindowEvent::KeyboardFocusLost(_) => (self.shift, self.control) = (false, false),
            _ => {}
        }
    }

    fn move_to(&mut self, to: Vec2, heard: &mut Vec<Input>) {
        self.at = Some(to);
        if let Some(press) = &mut self.press
            && (press.dragged || press.at.distance(to) > DRAG_THRESHOLD)
        {
            heard.push(Input::Drag { from: press.at, to, button: press.button, on: press.on });
            (press.at, press.dragged) = (to, true);
        }
    }

    fn press(&mut self, button: MouseButton, ui: &Ui, heard: &mut Vec<Input>) {
        if let Some(at) = self.at {
            let on = ui.target(at);
            self.press = Some(Press { button, on, at, dragged: false });
            heard.push(Input::Press { at, button, on, shift: self.shift });
        }
    }

    fn release(&mut self, button: MouseButton, ui: &Ui, heard: &mut Vec<Input>) {
        if let Some(Press { on, at, dragged, .. }) =
            self.press.take_if(|press| press.button == button)
        {
            // A panel may have been rebuilt since the press.
            let on = if on == Target::Board { on } else { ui.target(at) };
            heard.push(Input::Release);
            heard.extend((!dragged).then_some(Input::Click { at, button, on, shift: self.shift }));
        }
    }

    /// One finger is the left button, and two pinch.
    fn touch(&mut self, touch: TouchInput, ui: &Ui, heard: &mut Vec<Input>) {
        let before = self
            .fingers
            .iter()
            .position(|finger| finger.0 == touch.id)
            .map(|n| self.fingers.remove(n).1);
        match (
            touch.phase,
            self.fingers.first().map(|other| other.1).zip(before.or(Some(touch.position))),
        ) {
            (TouchPhase::Started, None) => {
                self.at = Some(touch.position);
                self.press(MouseButton::Left, ui, heard);
            }
            (TouchPhase::Moved, None) => self.move_to(touch.position, heard),
            (TouchPhase::Ended, None) => self.release(MouseButton::Left, ui, heard),
            (_, pinch) => {
                heard.extend(self.press.take().map(|_| Input::Release));
                heard.extend(pinch.map(|(other, before)| {
                    let growth =
                        other.distance(touch.position).max(1.0) / other.distance(before).max(1.0);
                    Input::Scroll {
                        at: other.midpoint(before),
                        notches: growth.ln() * 6.0,
                        on: Target::Board,
                    }
                }));
            }
        }
        match touch.phase {
            TouchPhase::Started | TouchPhase::Moved => {
                self.fingers.push((touch.id, touch.position))
            }
            TouchPhase::Ended | TouchPhase::Canceled => self.at = None,
        }
    }

    fn key(&mut self, input: KeyboardInput) -> Option<Input> {
        let pressed = input.state.is_pressed();
        let key = match (input.key_code, input.logical_key) {
            (KeyCode::ShiftLeft | KeyCode::ShiftRight, _) => {
                self.shift = pressed;
                return None;
            }
            (
                KeyCode::ControlLeft
                | KeyCode::ControlRight
                | KeyCode::SuperLeft
                | KeyCode::SuperRight,
                _,
            ) => {
                self.control = pressed;
                return None;
            }
            (_, Key::Character(text)) if text.is_ascii() => {
                Key::Character(text.to_lowercase().into())
            }
            // On a layout with no Latin letters, a key stands for the one in its place.
            (code, Key::Character(_)) => {
                Key::Character(format!("{code:?}").trim_start_matches("Key").to_lowercase().into())
            }
            (_, named) => named,
        };
        let (text, shift, control) = (input.text.map(Into::into), self.shift, self.control);
        pressed.then_some(Input::Key { key, text, shift, control, repeat: input.repeat })
    }
}
