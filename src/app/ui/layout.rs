//! The panels round the table, which each screen fills, laid out for the window's shape.

use bevy::{prelude::*, ui_widgets::ScrollArea, window::PrimaryWindow};

use super::{
    theme,
    widgets::{column, growing, row},
};
use crate::{app::states::Screen, plugins::screen::Stage};

/// The room that [`Shape::Wide`] needs. Only the editor is scaled down to keep to it.
const WIDE_ROOM: Vec2 = Vec2::new(800.0, 520.0);
const AMPLE_ROOM: Vec2 = Vec2::new(1440.0, 810.0);

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Wide,
    /// As a phone held sideways: a slim sidebar.
    Short,
    /// As a phone held upright: the sidebar lies under the table.
    Narrow,
}

/// Leaves a node out in these shapes.
#[derive(Component)]
#[require(Node)]
pub(crate) struct HiddenIn(pub &'static [Shape]);

pub(crate) const ONLY_WIDE: HiddenIn = HiddenIn(&[Shape::Short, Shape::Narrow]);

/// Gives a node its layout for each shape.
#[derive(Component)]
#[require(Node)]
pub(crate) struct Shaped(pub fn(Shape) -> Node);

/// The part of the window that is left for the board.
#[derive(Component)]
pub(crate) struct Table;

#[derive(Resource)]
pub(crate) struct Panels {
    pub top: Entity,
    /// At the foot of the table.
    pub offers: Entity,
    pub bottom: Entity,
    /// Over the bottom bar, so that news hides none of the board.
    pub news: Entity,
    /// This and the rest are the sidebar, from the top down.
    pub minimap: Entity,
    pub details: Entity,
    pub roster: Entity,
    pub list: Entity,
    pub above_corner: Entity,
    pub corner: Entity,
}

pub(super) fn plugin(app: &mut App) {
    // The first screen is entered before `Startup`.
    app.init_resource::<Panels>()
        .init_resource::<Shape>()
        .add_systems(Update, (fit_to_window.before(Stage::Act), follow_shape.after(Stage::Flush)));
}

fn panel(node: fn(Shape) -> Node) -> impl Bundle {
    (Shaped(node), BackgroundColor(theme::PANEL), theme::sheen(), BorderColor::all(theme::BRASS))
}

fn add(world: &mut World, parent: Entity, bundle: impl Bundle) -> Entity {
    world.spawn((bundle, ChildOf(parent))).id()
}

fn fixed(node: Node) -> Node {
    Node { flex_shrink: 0.0, ..node }
}

fn top_bar(shape: Shape) -> Node {
    let padding = UiRect::horizontal(px(if shape == Shape::Wide { 12 } else { 6 }));
    Node { height: px(48), padding, border: UiRect::bottom(px(2)), ..fixed(row(0.0)) }
}

fn below_top_bar(shape: Shape) -> Node {
    growing(if shape == Shape::Narrow { column(0.0) } else { default() })
}

fn bottom_bar(shape: Shape) -> Node {
    let (height, down) = match shape {
        Shape::Wide => (70, 7),
        Shape::Short => (28, 0),
        Shape::Narrow => (44, 0),
    };
    let (padding, border) = (UiRect::axes(px(12), px(down)), UiRect::top(px(2)));
    let justify_content = JustifyContent::Center;
    Node { min_height: px(height), padding, border, justify_content, ..fixed(column(0.0)) }
}

fn news(shape: Shape) -> Node {
    // Where there is room, the hint stays in sight.
    let bottom = px(if shape == Shape::Wide { 25 } else { 0 });
    let (left, right, top) = (px(0), px(0), px(0));
    let over = Node { position_type: PositionType::Absolute, left, right, top, bottom, ..row(6.0) };
    let (flex_wrap, align_content) = (FlexWrap::WrapReverse, AlignContent::FlexStart);
    Node { flex_wrap, align_content, row_gap: px(2), padding: UiRect::axes(px(6), px(2)), ..over }
}

fn sidebar(shape: Shape) -> Node {
    let (border, padding) = (UiRect::left(px(2)), UiRect::all(px(6)));
    fixed(match shape {
        Shape::Wide => Node { width: px(224), padding: UiRect::all(px(10)), border, ..column(8.0) },
        Shape::Short => Node { width: px(200), padding, border, ..column(5.0) },
        Shape::Narrow => Node { padding, flex_wrap: FlexWrap::Wrap, row_gap: px(6), ..row(6.0) },
    })
}

fn minimap(shape: Shape) -> Node {
    let frame = Node { overflow: Overflow::clip(), ..fixed(default()) };
    match shape {
        Shape::Wide => Node { height: vh(17), max_height: px(150), ..frame },
        Shape::Short => Node { display: Display::None, ..frame },
        Shape::Narrow => Node { width: percent(40), height: px(98), ..frame },
    }
}

fn details(shape: Shape) -> Node {
    if shape == Shape::Narrow { growing(column(0.0)) } else { fixed(column(0.0)) }
}

fn list(shape: Shape) -> Node {
    let node = Node { overflow: Overflow::scroll_y(), ..column(0.0) };
    if shape == Shape::Narrow {
        Node { width: percent(100), height: px(24), ..node }
    } else {
        growing(node)
    }
}

impl FromWorld for Panels {
    fn from_world(world: &mut World) -> Self {
        let whole = Node { width: percent(100), height: percent(100), ..column(0.0) };
        let whole = world.spawn(whole).id();
        let top = add(world, whole, panel(top_bar));
        let below = add(world, whole, Shaped(below_top_bar));

        let left = add(world, below, growing(column(0.0)));
        let table = add(world, left, (Table, growing(default())));
        let at_foot = Node {
            position_type: PositionType::Absolute,
            bottom: px(0),
            width: percent(100),
            padding: UiRect::all(px(8)),
            align_items: AlignItems::Center,
            ..column(4.0)
        };
        let offers = add(world, table, (at_foot, Pickable::IGNORE));
        let bottom = add(world, left, panel(bottom_bar));
        let news = add(world, bottom, (Shaped(news), ZIndex(1), Pickable::IGNORE));

        let side = add(world, below, panel(sidebar));
        let minimap = add(world, side, (Shaped(minimap), BackgroundColor(theme::WELL)));
        let details = add(world, side, Shaped(details));
        let roster = add(world, side, (fixed(column(0.0)), ONLY_WIDE));
        let list = add(world, side, (ScrollArea, Shaped(list)));
        let above_corner = add(world, side, (fixed(column(0.0)), ONLY_WIDE));
        let corner = add(world, side, Node { width: percent(100), ..fixed(column(0.0)) });
        Self { top, news, offers, bottom, minimap, details, roster, list, above_corner, corner }
    }
}

fn fit_to_window(
    window: Single<&Window, With<PrimaryWindow>>,
    screen: Res<State<Screen>>,
    mut shape: ResMut<Shape>,
    mut scale: ResMut<UiScale>,
) {
    // In steps, since each size of a font has an atlas of its own.
    let room =
        |wanted: Vec2, step: f32| ((window.size() / wanted).min_element() / step).floor() * step;
    let (fitting, size) = match room(WIDE_ROOM, 0.125) {
        1.0.. => (Shape::Wide, room(AMPLE_ROOM, 0.25).max(1.0)),
        less if *screen == Screen::Editing => (Shape::Wide, less.max(0.375)),
        _ if window.width() > window.height() => (Shape::Short, 1.0),
        _ => (Shape::Narrow, 1.0),
    };
    shape.set_if_neq(fitting);
    scale.reborrow().map_unchanged(|scale| &mut scale.0).set_if_neq(size);
}

fn follow_shape(
    shape: Res<Shape>,
    mut shaped: Query<(Ref<Shaped>, &mut Node), Without<HiddenIn>>,
    mut hidden: Query<(Ref<HiddenIn>, &mut Node)>,
) {
    for (layout, mut node) in shaped.iter_mut().filter(|it| shape.is_changed() || it.0.is_added()) {
        *node = layout.0(*shape);
    }
    for (hidden, mut node) in hidden.iter_mut().filter(|it| shape.is_changed() || it.0.is_added()) {
        node.display = if hidden.0.contains(&shape) { Display::None } else { Display::Flex };
    }
}
