//! Works a dialog by keyboard.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::{
        FocusCause, FocusedInput, InputFocus,
        tab_navigation::{NavAction, TabIndex, TabNavigation},
    },
    prelude::*,
    text::EditableText,
    ui_widgets::{Activate, ScrollIntoView},
};
use marchland::plugins::BoardSystems;

use super::{
    dialog::{Card, FirstChoice, TextArea},
    scrolling::hidden_height,
    widgets::Lit,
};
use crate::app::states::Overlay;

const SCROLL_STEP: f32 = 40.0;
const MOST_CHOICES: usize = 32;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_keys)
        .add_observer(scroll_by_key)
        .add_systems(Update, show_focus.in_set(BoardSystems::Draw));
}

/// Handles arrows, Esc, and Enter in a field. Bevy handles Tab, and Enter or Space on a button.
fn take_keys(
    event: On<FocusedInput<KeyboardInput>>,
    first: Single<Entity, With<FirstChoice>>,
    cards: Query<(), With<Card>>,
    navigation: TabNavigation,
    mut focus: ResMut<InputFocus>,
    fields: Query<&EditableText>,
    overlay: Res<State<Overlay>>,
    mut commands: Commands,
) {
    let input = &event.input;
    let field = fields.get(event.focused_entity).ok();
    let is_new = event.focused_entity == event.original_event_target();
    if !is_new || !input.state.is_pressed() || field.is_some_and(EditableText::is_composing) {
        return;
    }
    let next = match (&input.logical_key, field) {
        (Key::ArrowDown, _) => navigation.navigate(&focus, NavAction::Next).ok(),
        (Key::ArrowUp, _) => navigation.navigate(&focus, NavAction::Previous).ok(),
        (Key::ArrowLeft, None) if cards.contains(event.focused_entity) => {
            let before = navigation.navigate(&focus, NavAction::Previous).ok();
            before.filter(|&before| cards.contains(before)).or(Some(*first))
        }
        (Key::ArrowRight, None) if !cards.is_empty() => {
            let after = |&entity: &Entity| {
                navigation.navigate(&InputFocus::from_entity(entity), NavAction::Next).ok()
            };
            let later = std::iter::successors(Some(event.focused_entity), after).skip(1);
            later.take(MOST_CHOICES).find(|&entity| cards.contains(entity))
        }
        _ if input.repeat => None,
        (Key::Escape, _) => return commands.set_state(Overlay::None),
        (Key::Character(letter), None) if letter == "h" && *overlay == Overlay::Controls => {
            return commands.set_state(Overlay::None);
        }
        (Key::Enter, Some(_)) => return commands.trigger(Activate { entity: *first }),
        _ => None,
    };
    next.into_iter().for_each(|next| focus.set(next, FocusCause::Navigated));
}

fn scroll_by_key(
    event: On<FocusedInput<KeyboardInput>>,
    area: Single<(&ComputedNode, &mut ScrollPosition), With<TextArea>>,
) {
    let (node, mut position) = area.into_inner();
    let page = node.size.y * node.inverse_scale_factor - SCROLL_STEP;
    let step = match event.input.logical_key {
        Key::ArrowDown => SCROLL_STEP,
        Key::ArrowUp => -SCROLL_STEP,
        Key::PageDown => page,
        Key::PageUp => -page,
        Key::End => f32::MAX,
        Key::Home => f32::MIN,
        _ => return,
    };
    if event.focused_entity == event.original_event_target() && event.input.state.is_pressed() {
        position.y = (position.y + step).clamp(0.0, hidden_height(node));
    }
}

fn show_focus(
    focus: Res<InputFocus>,
    mut choices: Query<(Entity, &mut Lit, &ComputedNode), With<TabIndex>>,
    mut commands: Commands,
) {
    for (entity, mut lit, node) in &mut choices {
        let was_lit = std::mem::replace(&mut lit.0, focus.get() == Some(entity));
        if lit.0 && !was_lit && !node.is_empty() {
            commands.trigger(ScrollIntoView { entity });
        }
    }
}
