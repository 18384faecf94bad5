//! What each tile and edge type on this map costs the selected unit.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;

use crate::{
    Map, Points, StepPrice,
    app::{
        states::Screen,
        ui::{ONLY_WIDE, Panels, Shape, Shaped, icon, row, sentence_case, swatch, theme, wrapping},
    },
    plugins::{Board, LINK, Selected, TileArt, TileTypes, screen::Stage},
    rules::{MovementId, TileId, folded},
};

const ROW: f32 = 20.0;

/// The legend, with the map and the movement type that it was last drawn for.
#[derive(Component, Default)]
struct Legend(Option<(Arc<Map>, MovementId)>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, update.in_set(Stage::Draw));
}

pub(super) fn movement(board: &Board, selected: &Selected) -> MovementId {
    let mover = selected.unit(board).and_then(|id| board.known(id).ok());
    mover.map_or(default(), |mover| mover.movement)
}

const IMPASSABLE: &str = "impassable";

/// An edge's price as text. The cheaper direction comes first, which is where its arrowhead points.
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

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let list = Node { flex_shrink: 0.0, flex_wrap: FlexWrap::Wrap, ..row(8.0) };
    commands.spawn((Legend::default(), list, ChildOf(panels.list), DespawnOnExit(Screen::Playing)));
}

/// The layout of an entry: two to a row, or one if it is long. An upright phone has as many as fit.
fn entry_node(shape: Shape, share: f32) -> Node {
    let width = if shape == Shape::Narrow { auto() } else { percent(share) };
    Node { width, max_width: percent(100), min_height: px(ROW), ..row(4.0) }
}

/// A line of the legend. An impassable type gets a cross, which the heading explains.
fn entry<P: Bundle>(picture: P, name: &str, price: String) -> impl Bundle + use<P> {
    let node = match name.chars().count() + price.replace(IMPASSABLE, "").chars().count() {
        ..=10 => Shaped(|shape| entry_node(shape, 47.5)),
        _ => Shaped(|shape| entry_node(shape, 100.0)),
    };
    let name = wrapping(theme::SMALL.sized(11.0).text(name.to_owned()));
    let price = theme::STRONG.sized(12.0).line(price.replace(IMPASSABLE, "✕"));
    (node, children![picture, name, price])
}

fn update(
    mut commands: Commands,
    board: Res<Board>,
    selected: Res<Selected>,
    types: Res<TileTypes>,
    art: Res<TileArt>,
    mut legend: Single<(Entity, &mut Legend)>,
) {
    let map = board.shared_map();
    let movement = movement(&board, &selected);
    let before = legend.1.0.replace((map.clone(), movement));
    if !art.is_changed() && before.is_some_and(|old| Arc::ptr_eq(&old.0, &map) && old.1 == movement)
    {
        return;
    }
    let mut used_tiles = [false; 256];
    let mut used_edges = BTreeSet::new();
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
        let heading =
            format!("Costs to {} · ✕ {IMPASSABLE}", types.movement_name(movement)).to_uppercase();
        let line = Node { width: percent(100), min_height: px(ROW), ..row(0.0) };
        list.spawn((line, ONLY_WIDE, children![theme::HEADING.sized(9.0).text(heading)]));
        // Edges, step rules and links come before tile types, since they are what varies between
        // maps.
        for id in used_edges {
            let edge = types.edge_type(id);
            let price = edge_price(types.edge_costs(movement, id));
            let has_rule = types
                .steps()
                .of(movement)
                .any(|rule| rule.across.as_deref().map(folded) == Some(folded(edge.name())));
            // The rule's own line has the price.
            let price = if has_rule && price == "+0" { String::new() } else { price };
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
        let tiles = (0..=u8::MAX).zip(types.tile_types()).zip(&art.icons);
        for ((id, tile), image) in tiles.filter(|((id, _), _)| used_tiles[usize::from(*id)]) {
            let cost = types.tile_cost(movement, TileId(id));
            let price = cost.map_or(IMPASSABLE.into(), |cost| cost.rounded().to_string());
            list.spawn(entry(icon(image, ROW - 1.0, Color::WHITE), tile.name(), price));
        }
    });
}
