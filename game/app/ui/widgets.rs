//! Nodes, and the look of Bevy's buttons.

use bevy::{
    ecs::event::GlobalTrigger,
    picking::hover::Hovered,
    prelude::*,
    ui::InteractionDisabled,
    ui_widgets::{Activate, Button, observe},
};
use marchland::plugins::BoardSystems;

use super::theme::{self, Style};
use crate::app::ui::theme::INK;

/// What lies round a dialog. The buttons behind it are out of reach, and look it.
#[derive(Component)]
pub(crate) struct Shade;

/// Whether a button is shown as chosen.
#[derive(Component, Default)]
#[require(Hovered, BackgroundGradient = theme::sheen())]
pub(crate) struct Lit(pub bool);

/// An event that a button can send.
pub(crate) trait Sendable: for<'a> Event<Trigger<'a> = GlobalTrigger> + Clone {}
impl<E: for<'a> Event<Trigger<'a> = GlobalTrigger> + Clone> Sendable for E {}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, paint_buttons.in_set(BoardSystems::Flush));
}

pub(crate) fn row(gap: f32) -> Node {
    Node { align_items: AlignItems::Center, column_gap: px(gap), min_width: px(0), ..default() }
}

pub(crate) fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), min_width: px(0), ..default() }
}

/// Takes the room that is left, and is the first to give it up.
pub(crate) fn growing(node: Node) -> Node {
    Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), min_height: px(0), ..node }
}

/// Takes the room that is left, and cuts its content off there.
pub(crate) fn clipped<B: Bundle>(content: B) -> impl Bundle + use<B> {
    (
        Node { overflow: Overflow::clip_x(), ..growing(row(0.0)) },
        Pickable::IGNORE,
        children![content],
    )
}

/// Takes the room that is left, and wraps its text there. A text takes its own `min_width` for its width.
pub(crate) fn wrapping<B: Bundle>(text: B) -> impl Bundle + use<B> {
    (Node { flex_grow: 1.0, ..row(0.0) }, Pickable::IGNORE, children![text])
}

pub(crate) fn padded(node: Node, across: f32, down: f32) -> Node {
    let padding = UiRect::axes(px(across), px(down));
    let border_radius = BorderRadius::all(px(6));
    Node { padding, border_radius, flex_shrink: 0.0, ..node }
}

pub(crate) fn icon(image: &Handle<Image>, side: f32, color: Color) -> impl Bundle + use<> {
    let node = Node { width: px(side), height: px(side), flex_shrink: 0.0, ..default() };
    (node, ImageNode::new(image.clone()).with_color(color), Pickable::IGNORE)
}

/// A short bar of an edge type's colour.
pub(crate) fn swatch([red, green, blue]: [u8; 3]) -> impl Bundle {
    let color = Color::srgb_u8(red, green, blue).lighter(0.08);
    (
        Node { width: px(19), ..padded(default(), 0.0, 3.0) },
        BackgroundColor(color),
        Pickable::IGNORE,
    )
}

pub(crate) fn pressable(node: Node) -> impl Bundle {
    (Button, Lit(false), rimmed(node))
}

fn rimmed(node: Node) -> Node {
    Node { border: UiRect::all(px(1)), ..node }
}

fn centred() -> Node {
    Node { justify_content: JustifyContent::Center, ..row(0.0) }
}

pub(crate) fn button(label: &str) -> impl Bundle + use<> {
    (pressable(padded(centred(), 9.0, 4.0)), children![theme::PLAIN.line(label.to_owned())])
}

/// One of a row of buttons that share the width.
pub(crate) fn wide_button(label: &str) -> impl Bundle + use<> {
    (
        pressable(Node {
            flex_basis: auto(),
            flex_shrink: 1.0,
            ..growing(padded(centred(), 3.0, 4.0))
        }),
        children![theme::SMALL.line(label.to_owned())],
    )
}

pub(crate) fn big_button_look() -> impl Bundle {
    (Lit(true), rimmed(Node { height: px(46), flex_grow: 1.0, ..padded(centred(), 9.0, 5.0) }))
}

/// Makes a button trigger an event.
pub(crate) fn sends<E: Sendable>(event: E) -> impl Bundle + use<E> {
    observe(move |_: On<Activate>, mut commands: Commands| commands.trigger(event.clone()))
}

pub(crate) fn set_shown(node: Mut<Node>, is_shown: bool) {
    let display = if is_shown { Display::Flex } else { Display::None };
    node.map_unchanged(|node| &mut node.display).set_if_neq(display);
}

pub(crate) fn set_enabled(commands: &mut Commands, button: Entity, enabled: bool) {
    match enabled {
        true => commands.entity(button).try_remove::<InteractionDisabled>(),
        false => commands.entity(button).try_insert_if_new(InteractionDisabled),
    };
}

type ButtonState<'a> = (Entity, &'a Lit, &'a Hovered, Has<InteractionDisabled>);

fn paint_buttons(
    mut buttons: Query<(ButtonState, &mut BackgroundColor, &mut BorderColor)>,
    shades: Query<(Entity, &ComputedNode, &UiGlobalTransform), With<Shade>>,
    places: Query<&UiGlobalTransform>,
    parents: Query<&ChildOf>,
    children: Query<&Children>,
    mut texts: Query<(&Style, &mut TextColor)>,
) {
    for ((button, lit, hovered, disabled), mut background, mut border) in &mut buttons {
        let is_behind = |(shade, node, place): (_, &ComputedNode, &UiGlobalTransform)| {
            parents.root_ancestor(button) != shade
                && places.get(button).is_ok_and(|at| node.contains_point(*place, at.translation))
        };
        let disabled = disabled || shades.iter().any(is_behind);
        let glow = if hovered.get() { 0.04 } else { 0.0 };
        let (fill, ink) = match (disabled, lit.0) {
            (true, _) => (theme::BUTTON.with_alpha(0.4), Some(theme::GREY.with_alpha(0.4))),
            (_, true) => (theme::GOLD.lighter(glow), Some(INK)),
            (_, false) => (theme::BUTTON.mix(&theme::GOLD, 3.0 * glow), None),
        };
        background.set_if_neq(BackgroundColor(fill));
        let rim = if lit.0 {
            theme::GOLD.lighter(0.2)
        } else {
            theme::BRASS.with_alpha(0.4 + 8.0 * glow)
        };
        border.set_if_neq(BorderColor::all(if disabled { Color::NONE } else { rim }));
        for child in children.iter_descendants(button) {
            if let Ok((style, mut color)) = texts.get_mut(child) {
                color.set_if_neq(TextColor(ink.unwrap_or(style.color)));
            }
        }
    }
}
