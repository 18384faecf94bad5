//! The note that appears beside a button when the mouse rests on it.

use bevy::{
    picking::hover::Hovered,
    prelude::*,
    ui::Pressed,
    ui_widgets::popover::{Popover, PopoverAlign, PopoverPlacement, PopoverSide},
    window::RequestRedraw,
};
use marchland::plugins::BoardSystems;

use super::{theme, touch::ByTouch, widgets::padded};
use crate::app::ui::theme::INK;

const DELAY_SECONDS: f32 = 0.5;

#[derive(Component)]
pub(crate) struct Tooltip(String);

impl Tooltip {
    /// What a button does, and the names of any keys that do the same.
    pub fn new(effect: &str, keys: &str) -> Self {
        Self(if keys.is_empty() { effect.into() } else { format!("{effect}  [{keys}]") })
    }
}

/// The button under the mouse.
#[derive(Default)]
struct Resting {
    on: Option<Entity>,
    /// The seconds until its note appears. `None` once it has, or the button or a key has been pressed.
    wait: Option<f32>,
}

#[derive(Component)]
struct Note;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_tooltip.in_set(BoardSystems::Draw));
}

fn show_tooltip(
    time: Res<Time>,
    by_touch: Res<ByTouch>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Query<(Entity, &Tooltip, &Hovered, Has<Pressed>)>,
    notes: Query<Entity, With<Note>>,
    mut resting: Local<Resting>,
    mut commands: Commands,
) {
    let hovered = buttons.iter().find(|(_, _, hovered, _)| hovered.get() && !by_touch.0);
    let on = hovered.map(|(button, ..)| button);
    let is_pressed =
        keys.get_just_pressed().len() > 0 || hovered.is_some_and(|(.., is_pressed)| is_pressed);
    if on != resting.on || is_pressed {
        notes.iter().for_each(|note| commands.entity(note).try_despawn());
        *resting = Resting { on, wait: (!is_pressed).then_some(DELAY_SECONDS) };
    }
    let Some(((button, tooltip, ..), wait)) = hovered.zip(resting.wait) else { return };
    commands.write_message(RequestRedraw);
    resting.wait = Some(wait - time.delta_secs()).filter(|&left| left > 0.0);
    if resting.wait.is_none() {
        let note = note(tooltip.0.clone());
        commands
            .entity(button)
            .queue_silenced(|mut button: EntityWorldMut| _ = button.with_child(note));
    }
}

fn note(text: String) -> impl Bundle {
    let places = [PopoverSide::Bottom, PopoverSide::Top].map(|side| {
        [PopoverAlign::Center, PopoverAlign::End, PopoverAlign::Start]
            .map(|align| PopoverPlacement { side, align, gap: 6.0 })
    });
    (
        Note,
        Node { position_type: PositionType::Absolute, ..padded(default(), 8.0, 4.0) },
        Popover { positions: places.concat(), window_margin: 4.0 },
        (BackgroundColor(theme::TEXT), GlobalZIndex(2), OverrideClip, Pickable::IGNORE),
        children![(
            Text(text),
            theme::SMALL.font(),
            TextColor(INK),
            TextLayout::no_wrap(),
            Pickable::IGNORE
        )],
    )
}
