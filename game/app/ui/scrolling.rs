//! Lists that scroll by wheel, finger or scrollbar, and show the bar whenever there is more.

use bevy::{
    prelude::*,
    ui::Pressed,
    ui_widgets::{ControlOrientation, ScrollArea, Scrollbar, ScrollbarThumb},
};
use marchland::plugins::BoardSystems;

use super::{
    theme,
    widgets::{column, set_shown},
};

const BAR: f32 = 6.0;
/// A press that moves farther than this, in logical pixels, scrolls and presses no button.
const DRAG_THRESHOLD: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_bars.in_set(BoardSystems::Flush)).add_observer(drag_list);
}

/// Fills a frame with a list that scrolls. Returns the node that its content goes into.
pub(crate) fn scrolling(commands: &mut Commands, frame: Entity) -> Entity {
    let area =
        Node { overflow: Overflow::scroll_y(), flex_grow: 1.0, min_height: px(0), ..column(0.0) };
    let area = commands.spawn((area, ScrollArea, ChildOf(frame))).id();
    let track = Node {
        display: Display::None,
        position_type: PositionType::Absolute,
        right: px(0),
        width: px(BAR),
        height: percent(100),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    let thumb = ScrollbarThumb { border_radius: BorderRadius::MAX, ..default() };
    commands.spawn((
        track,
        Scrollbar::new(area, ControlOrientation::Vertical, 14.0),
        BackgroundColor(theme::WELL),
        children![(thumb, BackgroundColor(theme::BRASS.lighter(0.1)))],
        ChildOf(frame),
    ));
    area
}

/// How far a list can scroll, in logical pixels.
pub(crate) fn hidden_height(list: &ComputedNode) -> f32 {
    ((list.content_size.y - list.size.y) * list.inverse_scale_factor).max(0.0)
}

fn show_bars(
    mut bars: Query<(&Scrollbar, &mut Node)>,
    mut lists: Query<(&ComputedNode, &mut Node), Without<Scrollbar>>,
) {
    for (bar, node) in &mut bars {
        let Ok((computed, list)) = lists.get_mut(bar.target) else { continue };
        let has_more = hidden_height(computed) > 1.0;
        set_shown(node, has_more);
        let room = px(if has_more { BAR + 3.0 } else { 0.0 });
        list.map_unchanged(|list| &mut list.margin.right).set_if_neq(room);
    }
}

/// Scrolls a list by dragging. Bevy's scroll area follows only the wheel.
fn drag_list(
    drag: On<Pointer<Drag>>,
    scale: Res<UiScale>,
    mut lists: Query<(&ComputedNode, &mut ScrollPosition), With<ScrollArea>>,
    mut commands: Commands,
) {
    let Ok((node, mut position)) = lists.get_mut(drag.entity) else { return };
    let hidden = hidden_height(node);
    if hidden > 0.0 && drag.distance.length() > DRAG_THRESHOLD {
        position.y = (position.y - drag.delta.y / scale.0).clamp(0.0, hidden);
        commands.entity(drag.original_event_target()).try_remove::<Pressed>();
    }
}
