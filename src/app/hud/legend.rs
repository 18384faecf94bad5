//! What each tile and edge type on this map costs the selected unit.

use std::{collections::BTreeSet, sync::Arc};

use bevy::{prelude::*, ui_widgets::ScrollArea};

use crate::{
    Map, Points, StepPrice,
    app::{
        actions::selected_unit,
        states::Screen,
        ui::{HiddenIn, ONLY_WIDE, Panels, Shape, Shaped, clipped, icon, row, swatch, theme},
    },
    plugins::{Board, LINK, Selected, TileArt, TileTypes, screen::Stage},
    rules::{MovementId, TileId},
};

const ROW: f32 = 20.0;

/// With what it was last drawn for.
#[derive(Component, Default)]
struct Legend(Option<(Arc<Map>, MovementId)>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (update, fit_whole_rows).in_set(Stage::Draw));
}

pub(super) fn movement(board: &Board, selected: &Selected) -> MovementId {
    let mover = selected_unit(board, selected).and_then(|id| board.known(id).ok());
    mover.map_or(default(), |mover| mover.movement)
}

const IMPASSABLE: &str = "impassable";

/// The cheaper way first, which is the way that its arrowhead points.
pub(super) fn edge_price([there, back]: [Option<Points>; 2]) -> String {
    match there.into_iter().chain(back).collect::<Vec<_>>()[..] {
        [a, b] if a == b => format!("+{}", a.rounded()),
        [a, b] => format!("+{}, back +{}", a.min(b).rounded(), a.max(b).rounded()),
        [Points::ZERO] => "one way".into(),
        [only] => format!("+{} one way", only.rounded()),
        _ => IMPASSABLE.into(),
    }
}

pub(super) fn step_price(price: StepPrice) -> String {
    match price {
        StepPrice::Points(points) => points.rounded().to_string(),
        StepPrice::Turn => "turn".into(),
        StepPrice::Shut => IMPASSABLE.into(),
    }
}

fn sentence_case(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let list = Node {
        flex_shrink: 0.0,
        flex_wrap: FlexWrap::Wrap,
        overflow: Overflow::scroll_y(),
        ..row(10.0)
    };
    let place = (ChildOf(panels.list), DespawnOnExit(Screen::Playing));
    commands.spawn((Legend::default(), list, ScrollArea, place));
}

/// A small screen has only each picture and its cost, side by side.
fn entry_node(shape: Shape) -> Node {
    let is_wide = shape == Shape::Wide;
    let width = if is_wide { percent(100) } else { auto() };
    Node { width, height: px(ROW), ..row(if is_wide { 8.0 } else { 2.0 }) }
}

fn entry<P: Bundle>(picture: P, name: &str, price: String) -> impl Bundle + use<P> {
    let name = (clipped(theme::PLAIN.line(name.to_owned())), ONLY_WIDE);
    let brief = (theme::SMALL.line(price.replace(IMPASSABLE, "✕")), HiddenIn(&[Shape::Wide]));
    (Shaped(entry_node), children![picture, name, (theme::STRONG.line(price), ONLY_WIDE), brief])
}

fn fit_whole_rows(
    panels: Res<Panels>,
    nodes: Query<&ComputedNode>,
    legend: Single<&mut Node, With<Legend>>,
) {
    let room = nodes.get(panels.list).map_or(0.0, |list| list.size.y * list.inverse_scale_factor);
    let height = px(((room + 0.5) / ROW).floor() * ROW);
    legend.into_inner().map_unchanged(|node| &mut node.max_height).set_if_neq(height);
}

fn update(
    mut commands: Commands,
    board: Res<Board>,
    selected: Res<Selected>,
    types: Res<TileTypes>,
    art: Res<TileArt>,
    mut legend: Single<(Entity, &mut Legend)>,
) {
    let (map, movement) = (board.shared_map(), movement(&board, &selected));
    let before = legend.1.0.replace((map.clone(), movement));
    if !art.is_changed() && before.is_some_and(|old| Arc::ptr_eq(&old.0, &map) && old.1 == movement)
    {
        return;
    }
    let (mut used_tiles, mut used_edges) = ([false; 256], BTreeSet::new());
    if let Some(knowledge) = board.knowledge()
        && types.unknown().is_some()
    {
        for tile in knowledge.logged_tiles() {
            used_tiles[usize::from(map.id_at(tile).0)] = true;
            used_edges
                .extend(map.grid().layout().sides().filter_map(|side| map.edge_at(tile, side)));
        }
    } else {
        map.ids().iter().for_each(|id| used_tiles[usize::from(id.0)] = true);
        used_edges.extend(map.edges().map(|(.., id)| id));
    }

    commands.entity(legend.0).despawn_children().with_children(|list| {
        let heading = format!("Costs to {}", types.movement_name(movement)).to_uppercase();
        let line = Node { width: percent(100), height: px(ROW), ..row(0.0) };
        list.spawn((line, ONLY_WIDE, children![theme::HEADING.line(heading)]));
        let tiles = (0..=u8::MAX).zip(types.tile_types()).zip(&art.icons);
        for ((id, tile), image) in tiles.filter(|((id, _), _)| used_tiles[usize::from(*id)]) {
            let cost = types.tile_cost(movement, TileId(id));
            let price = cost.map_or(IMPASSABLE.into(), |cost| cost.rounded().to_string());
            list.spawn(entry(icon(image, ROW - 1.0, Color::WHITE), tile.name(), price));
        }
        for id in used_edges {
            let (edge, price) = (types.edge_type(id), edge_price(types.edge_costs(movement, id)));
            list.spawn(entry(swatch(edge.color()), edge.name(), price));
        }
        for rule in types.steps().of(movement) {
            let arrow =
                (Node { width: px(ROW - 1.0), ..default() }, children![theme::FAINT.line("→")]);
            list.spawn(entry(arrow, &sentence_case(&rule.describe()), step_price(rule.price)));
        }
        let prices = || map.links().map(|(.., price)| price);
        if let Some((least, most)) = prices().min().zip(prices().max()) {
            let or_more =
                if most > least { format!("–{}", most.rounded()) } else { String::new() };
            let color = LINK.to_srgba().to_u8_array_no_alpha();
            list.spawn(entry(swatch(color), "Link", format!("{}{or_more}", least.rounded())));
        }
    });
}
