//! The panels round the table, which each screen fills.

use bevy::{prelude::*, ui_widgets::ScrollArea, window::PrimaryWindow};

use super::{
    theme,
    widgets::{column, growing, row},
};

const SIDEBAR: f32 = 224.0;
/// The HUD is laid out for at least this much room, and is scaled down in less.
const LEAST_ROOM: Vec2 = Vec2::new(800.0, 600.0);
const AMPLE_ROOM: Vec2 = Vec2::new(1440.0, 810.0);

/// The part of the window that is left for the board.
#[derive(Component)]
pub(crate) struct Table;

#[derive(Resource)]
pub(crate) struct Panels {
    pub top: Entity,
    pub notices: Entity,
    /// At the foot of the table.
    pub offers: Entity,
    pub bottom: Entity,
    /// This and the rest are the sidebar, from the top down.
    pub minimap: Entity,
    pub details: Entity,
    pub list: Entity,
    pub above_corner: Entity,
    pub corner: Entity,
}

pub(super) fn plugin(app: &mut App) {
    // The first screen is entered before `Startup`.
    app.init_resource::<Panels>().add_systems(Update, fit_to_window);
}

fn panel(border: UiRect, node: Node) -> impl Bundle {
    (
        Node { border, flex_shrink: 0.0, ..node },
        BackgroundColor(theme::PANEL),
        BorderColor::all(theme::RULE),
    )
}

fn add(world: &mut World, parent: Entity, bundle: impl Bundle) -> Entity {
    world.spawn((bundle, ChildOf(parent))).id()
}

impl FromWorld for Panels {
    fn from_world(world: &mut World) -> Self {
        let padding = UiRect::axes(px(12), px(8));
        let fixed = || Node { flex_shrink: 0.0, ..column(0.0) };
        let whole =
            world.spawn(Node { width: percent(100), height: percent(100), ..column(0.0) }).id();
        let top = add(
            world,
            whole,
            panel(UiRect::bottom(px(1)), Node { height: px(44), padding, ..row(0.0) }),
        );
        let below = add(world, whole, growing(default()));

        let left = add(world, below, growing(column(0.0)));
        let table = add(world, left, (Table, growing(default())));
        let over_table = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            padding,
            align_items: AlignItems::Center,
            ..column(4.0)
        };
        let offers =
            add(world, table, (Node { bottom: px(0), ..over_table.clone() }, Pickable::IGNORE));
        let notices = add(world, table, (over_table, Pickable::IGNORE));
        let bar = Node {
            padding,
            min_height: px(62),
            justify_content: JustifyContent::Center,
            ..column(0.0)
        };
        let bottom = add(world, left, panel(UiRect::top(px(1)), bar));

        let side = Node { width: px(SIDEBAR), padding: UiRect::all(px(10)), ..column(8.0) };
        let side = add(world, below, panel(UiRect::left(px(1)), side));
        let frame =
            Node { height: vh(17), max_height: px(150), overflow: Overflow::clip(), ..fixed() };
        let minimap = add(world, side, (frame, BackgroundColor(theme::TABLE)));
        let details = add(world, side, fixed());
        let list = add(
            world,
            side,
            (ScrollArea, Node { overflow: Overflow::scroll_y(), ..growing(column(0.0)) }),
        );
        let [above_corner, corner] = [(); 2].map(|()| add(world, side, fixed()));
        Self { top, notices, offers, bottom, minimap, details, list, above_corner, corner }
    }
}

fn fit_to_window(window: Single<&Window, With<PrimaryWindow>>, mut scale: ResMut<UiScale>) {
    let room = |wanted: Vec2| (window.size() / wanted).min_element();
    let fitting =
        room(LEAST_ROOM).clamp(0.4, 1.0) * ((room(AMPLE_ROOM) * 4.0).floor() / 4.0).max(1.0);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(fitting);
}
