//! The panels round the table, and the slots in them that others fill.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    window::{PrimaryWindow, RequestRedraw},
};

use super::{Operate, Widget, theme};
use crate::plugins::screen::{Fonts, Input, Stage, Target};

const SIDEBAR: f32 = 224.0;
/// The HUD is laid out for at least this much room, and is scaled down in less.
const LEAST_ROOM: Vec2 = Vec2::new(800.0, 600.0);
const AMPLE_ROOM: Vec2 = Vec2::new(1440.0, 810.0);

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Top,
    Notices,
    Bottom,
    /// Under the minimap.
    Details,
    /// Scrolls.
    List,
    Corner,
    Dialog,
}

/// The part of the window that is left for the board.
#[derive(Component)]
pub(crate) struct Table;

#[derive(Component)]
pub(crate) struct MinimapFrame;

#[derive(Resource, Default)]
pub(crate) struct Panels {
    wanted: HashMap<Slot, Vec<Widget>>,
    built: HashMap<Slot, Vec<Widget>>,
}

impl Panels {
    pub fn show(&mut self, slot: Slot, widgets: impl IntoIterator<Item = Widget>) {
        self.wanted.insert(slot, widgets.into_iter().collect());
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Panels>().add_systems(Startup, lay_out).add_systems(
        Update,
        (scroll_list.in_set(Operate), (fit_to_window, rebuild).in_set(Stage::Flush)),
    );
}

fn lay_out(mut commands: Commands) {
    let column =
        |gap: f32| Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() };
    let rest = |node| Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        min_width: px(0),
        min_height: px(0),
        ..node
    };
    let panel = |border: UiRect, node| {
        (
            Node { border, flex_shrink: 0.0, ..node },
            BackgroundColor(theme::PANEL),
            BorderColor::all(theme::RULE),
        )
    };
    let padding = UiRect::axes(px(12), px(8));

    let top = Node {
        height: px(44),
        padding,
        column_gap: px(6),
        align_items: AlignItems::Center,
        ..default()
    };
    let notices = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        padding,
        align_items: AlignItems::Center,
        ..column(4.0)
    };
    let table_and_bottom = children![
        (Table, rest(Node::default()), children![(Slot::Notices, notices)]),
        (
            Slot::Bottom,
            panel(
                UiRect::top(px(1)),
                Node {
                    padding,
                    min_height: px(62),
                    justify_content: JustifyContent::Center,
                    ..column(3.0)
                }
            )
        ),
    ];
    let minimap = Node {
        height: vh(17),
        max_height: px(150),
        flex_shrink: 0.0,
        overflow: Overflow::clip(),
        ..default()
    };
    let sidebar = children![
        (MinimapFrame, minimap, BackgroundColor(theme::TABLE)),
        (Slot::Details, Node { flex_shrink: 0.0, ..column(8.0) }),
        (Slot::List, Node { overflow: Overflow::scroll_y(), ..rest(column(0.0)) }),
        (Slot::Corner, Node { flex_shrink: 0.0, ..column(5.0) }),
    ];
    let whole = Node { width: percent(100), height: percent(100), ..column(0.0) };
    commands.spawn((
        whole.clone(),
        children![
            (Slot::Top, panel(UiRect::bottom(px(1)), top)),
            (
                rest(Node::default()),
                children![
                    (rest(column(0.0)), table_and_bottom),
                    (
                        panel(
                            UiRect::left(px(1)),
                            Node {
                                width: px(SIDEBAR),
                                padding: UiRect::all(px(10)),
                                ..column(8.0)
                            }
                        ),
                        sidebar
                    ),
                ]
            ),
        ],
    ));
    commands.spawn((
        Slot::Dialog,
        Node { position_type: PositionType::Absolute, ..whole },
        GlobalZIndex(1),
    ));
}

fn fit_to_window(window: Single<&Window, With<PrimaryWindow>>, mut scale: ResMut<UiScale>) {
    let room = |wanted: Vec2| (window.size() / wanted).min_element();
    let fitting =
        room(LEAST_ROOM).clamp(0.4, 1.0) * ((room(AMPLE_ROOM) * 4.0).floor() / 4.0).max(1.0);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(fitting);
}

fn rebuild(
    mut commands: Commands,
    fonts: Res<Fonts>,
    slots: Query<(Entity, &Slot)>,
    mut panels: ResMut<Panels>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for (entity, slot) in &slots {
        let wanted = panels.wanted.remove(slot).unwrap_or_default();
        if panels.built.get(slot) != Some(&wanted) {
            commands.entity(entity).despawn_children();
            wanted.iter().for_each(|widget| widget.spawn(&mut commands, entity, &fonts));
            panels.built.insert(*slot, wanted);
            redraw.write(RequestRedraw);
        }
    }
}

fn scroll_list(
    mut inputs: MessageReader<Input>,
    dialog: Res<super::Dialog>,
    mut slots: Query<(&Slot, &ComputedNode, &mut ScrollPosition)>,
) {
    let Some((_, node, mut position)) = slots.iter_mut().find(|(slot, ..)| **slot == Slot::List)
    else {
        return;
    };
    for input in inputs.read().filter(|_| !dialog.is_open()) {
        position.y -= match *input {
            Input::Scroll { notches, on: Target::Ui(_), .. } => notches * 40.0,
            Input::Drag { from, to, on: Target::Ui(_), .. } => to.y - from.y,
            _ => continue,
        };
        position.y = position
            .y
            .min((node.content_size.y - node.size.y) * node.inverse_scale_factor)
            .max(0.0);
    }
}
