//! The panels round the board, laid out for the window's shape. Each screen fills them.

use bevy::{prelude::*, window::PrimaryWindow};
use marchland::plugins::BoardSystems;

use super::{
    scrolling::scrolling,
    theme,
    widgets::{column, growing, row, set_shown},
};
use crate::app::states::Screen;

/// The room that [`Shape::Wide`] needs. Only the editor is scaled down to keep to it.
const WIDE_ROOM: Vec2 = Vec2::new(800.0, 520.0);
const AMPLE_ROOM: Vec2 = Vec2::new(1440.0, 810.0);
pub(super) const TOP_BAR_HEIGHT: f32 = 48.0;
pub(super) const SIDEBAR_WIDTH: f32 = 224.0;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Wide,
    /// A phone held sideways, which gets a slim sidebar.
    Short,
    /// A phone held upright, where the sidebar lies under the board.
    Narrow,
}

impl Shape {
    pub const ALL: [Self; 3] = [Self::Wide, Self::Short, Self::Narrow];
}

/// Leaves a node out in some shapes.
#[derive(Component)]
#[require(Node)]
pub(crate) struct HiddenIn {
    shapes: [bool; 3],
    pub is_hidden_in_all: bool,
}

impl HiddenIn {
    pub fn of(shapes: impl IntoIterator<Item = Shape>) -> Self {
        let mut hidden = Self { shapes: [false; 3], is_hidden_in_all: false };
        shapes.into_iter().for_each(|shape| hidden.shapes[shape as usize] = true);
        hidden
    }
}

pub(crate) const ONLY_WIDE: HiddenIn =
    HiddenIn { shapes: [false, true, true], is_hidden_in_all: false };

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
    /// Problems and progress, over the foot of the board.
    pub offers: Entity,
    /// Where the news is while a dialog is open.
    pub over_dialogs: Entity,
    /// These four are the bottom bar. News lies over the briefing, or on a small screen over the
    /// hint line, and so hides none of the board.
    pub briefing: Entity,
    pub news: Entity,
    pub hint: Entity,
    pub beside_hint: Entity,
    /// This and the rest are the sidebar.
    pub minimap: Entity,
    pub card: Entity,
    pub details: Entity,
    /// These two scroll.
    pub roster: Entity,
    pub list: Entity,
    pub corner: Entity,
}

pub(super) fn plugin(app: &mut App) {
    // The first screen is entered before `Startup`.
    app.init_resource::<Panels>().init_resource::<Shape>().add_systems(
        Update,
        (
            fit_to_window.before(BoardSystems::Act),
            (follow_shape, size_hint).chain().after(BoardSystems::Flush),
            place_minimap.run_if(resource_changed::<Shape>),
        ),
    );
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
    Node { height: px(TOP_BAR_HEIGHT), padding, border: UiRect::bottom(px(2)), ..fixed(row(0.0)) }
}

fn below_top_bar(shape: Shape) -> Node {
    growing(if shape == Shape::Narrow { column(0.0) } else { default() })
}

fn bottom_bar(shape: Shape) -> Node {
    let (height, across, down) = match shape {
        Shape::Wide => (70, 12, 7),
        Shape::Short => (40, 8, 0),
        Shape::Narrow => (54, 8, 2),
    };
    let padding = UiRect::axes(px(across), px(down));
    let border = UiRect::top(px(2));
    Node { min_height: px(height), padding, border, ..fixed(row(8.0)) }
}

fn briefing(shape: Shape) -> Node {
    if shape == Shape::Wide { Node { min_height: px(34), ..column(2.0) } } else { covering() }
}

/// The hint line's height is fixed, or the board would move with each hint.
fn hint(shape: Shape) -> Node {
    let height = match shape {
        Shape::Wide => 16,
        Shape::Short => 38,
        Shape::Narrow => 52,
    };
    Node { height: px(height), justify_content: JustifyContent::Center, ..column(0.0) }
}

fn covering() -> Node {
    let position_type = PositionType::Absolute;
    let whole = percent(100);
    Node { position_type, bottom: px(0), width: whole, min_height: whole, ..row(6.0) }
}

fn sidebar(shape: Shape) -> Node {
    let border = UiRect::left(px(2));
    let padding = UiRect::all(px(6));
    fixed(match shape {
        Shape::Wide => {
            Node { width: px(SIDEBAR_WIDTH), padding: UiRect::all(px(10)), border, ..column(6.0) }
        }
        Shape::Short => Node { width: px(236), padding: UiRect::all(px(4)), border, ..column(3.0) },
        Shape::Narrow => Node { padding, flex_wrap: FlexWrap::Wrap, row_gap: px(5), ..row(6.0) },
    })
}

fn minimap(shape: Shape) -> Node {
    let frame = Node { overflow: Overflow::clip(), ..fixed(default()) };
    match shape {
        Shape::Wide => Node { height: vh(14), max_height: px(150), ..frame },
        Shape::Short => Node { display: Display::None, ..frame },
        Shape::Narrow => Node { width: px(92), height: px(54), ..frame },
    }
}

fn card(shape: Shape) -> Node {
    match shape {
        Shape::Wide => fixed(column(4.0)),
        Shape::Short => Node { height: px(54), ..fixed(column(0.0)) },
        Shape::Narrow => Node { height: px(54), ..growing(column(0.0)) },
    }
}

fn whole_row(node: Node) -> Node {
    Node { width: percent(100), ..fixed(node) }
}

/// The roster and the list share the room that is left, each by how much it has to show.
fn roster(shape: Shape) -> Node {
    let display = if shape == Shape::Wide { Display::Flex } else { Display::None };
    Node { display, min_height: px(0), max_height: px(180), ..column(0.0) }
}

fn list(shape: Shape) -> Node {
    match shape {
        Shape::Narrow => Node { height: vh(7.4), ..whole_row(column(0.0)) },
        _ => Node { flex_grow: 1.0, min_height: px(0), ..column(0.0) },
    }
}

fn corner(shape: Shape) -> Node {
    whole_row(if shape == Shape::Wide { column(6.0) } else { row(6.0) })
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
        let align_self = AlignSelf::Stretch;
        let justify_content = JustifyContent::Center;
        let words =
            add(world, bottom, Node { align_self, justify_content, ..growing(column(2.0)) });
        let briefing = add(world, words, (Shaped(briefing), ZIndex(1), Pickable::IGNORE));
        let news = add(world, briefing, (covering(), ZIndex(1), Pickable::IGNORE));
        let hint = add(world, words, Shaped(hint));
        let beside_hint = add(world, bottom, fixed(row(6.0)));

        let side = add(world, below, panel(sidebar));
        let minimap = add(world, side, (Shaped(minimap), BackgroundColor(theme::WELL)));
        let card = add(world, side, Shaped(card));
        let details = add(world, side, whole_row(column(4.0)));
        let [roster, list] = [roster, list].map(|node| {
            let frame = add(world, side, Shaped(node));
            scrolling(&mut world.commands(), frame)
        });
        let corner = add(world, side, Shaped(corner));
        let at_head = Node {
            position_type: PositionType::Absolute,
            top: px(TOP_BAR_HEIGHT + 6.0),
            width: percent(100),
            padding: UiRect::horizontal(px(8)),
            align_items: AlignItems::Center,
            ..column(6.0)
        };
        let over_dialogs = world.spawn((at_head, GlobalZIndex(2), Pickable::IGNORE)).id();
        world.flush();
        Self {
            top,
            offers,
            over_dialogs,
            briefing,
            news,
            hint,
            beside_hint,
            minimap,
            card,
            details,
            roster,
            list,
            corner,
        }
    }
}

fn fit_to_window(
    window: Single<&Window, With<PrimaryWindow>>,
    screen: Res<State<Screen>>,
    mut shape: ResMut<Shape>,
    mut scale: ResMut<UiScale>,
) {
    // The scale goes in steps, since each size of a font has an atlas of its own.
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

/// The minimap comes and goes with the zoom, so in a column it lies where it pushes no button along.
fn place_minimap(
    shape: Res<Shape>,
    panels: Res<Panels>,
    parents: Query<&ChildOf>,
    children: Query<&Children>,
    mut commands: Commands,
) {
    let Ok(sidebar) = parents.get(panels.minimap).map(ChildOf::parent) else { return };
    let before_corner = children.get(sidebar).map_or(0, |parts| parts.len() - 2);
    commands
        .entity(sidebar)
        .insert_child(if *shape == Shape::Wide { before_corner } else { 0 }, panels.minimap);
}

/// A small desktop window needs two lines for a hint. The editor's take what they need.
fn size_hint(
    window: Single<&Window, With<PrimaryWindow>>,
    shape: Res<Shape>,
    screen: Res<State<Screen>>,
    panels: Res<Panels>,
    mut nodes: Query<&mut Node>,
) {
    if let Ok(node) = nodes.get_mut(panels.hint)
        && *shape == Shape::Wide
    {
        let height = match screen.get() {
            Screen::Editing => auto(),
            _ if window.width() < 1200.0 => px(32),
            _ => px(16),
        };
        node.map_unchanged(|node| &mut node.height).set_if_neq(height);
    }
}

fn follow_shape(
    shape: Res<Shape>,
    mut shaped: Query<(Ref<Shaped>, &mut Node), Without<HiddenIn>>,
    mut hidden: Query<(&HiddenIn, &mut Node)>,
) {
    for (layout, mut node) in shaped.iter_mut().filter(|it| shape.is_changed() || it.0.is_added()) {
        *node = layout.0(*shape);
    }
    for (hidden, node) in &mut hidden {
        set_shown(node, !hidden.is_hidden_in_all && !hidden.shapes[*shape as usize]);
    }
}
