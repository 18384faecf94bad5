//! What each tile and edge type on this map costs the selected unit.

use std::sync::Arc;

use bevy::prelude::*;
use marchland::{
    Map, Points, StepPrice, Terrain,
    plugins::{Board, BoardSystems, Selected, TileArt, TileTypes},
};

use crate::{
    app::{
        states::Screen,
        ui::{ONLY_WIDE, Panels, Shape, Shaped, icon, row, sentence_case, swatch, theme, wrapping},
    },
    words::rounded,
};

const ROW: f32 = 20.0;

/// The legend, with the map and the movement type that it was last drawn for.
#[derive(Component, Default)]
struct Legend(Option<(Arc<Map>, String)>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, update.in_set(BoardSystems::Draw));
}

pub(super) fn movement<'a>(board: &'a Board, selected: &Selected) -> &'a str {
    selected.unit(board).and_then(|id| board.unit(id)).map_or("walk", |unit| unit.movement())
}

const IMPASSABLE: &str = "impassable";

/// An edge's price as text. The cheaper direction comes first, which is where its arrowhead points.
pub(super) fn edge_price(terrain: &Terrain, movement: &str, edge: &str) -> String {
    let there = terrain.cost(movement, edge).ok().flatten();
    let back = terrain.cost_back(movement, edge).ok().flatten();
    match there.into_iter().chain(back).collect::<Vec<_>>()[..] {
        [a, b] if a == b => format!("+{}", rounded(a)),
        [a, b] => format!("+{}, back +{}", rounded(a.min(b)), rounded(a.max(b))),
        [Points::ZERO] => "one way".into(),
        [only] => format!("+{} one way", rounded(only)),
        _ => IMPASSABLE.into(),
    }
}

pub(super) fn step_price(price: StepPrice) -> String {
    match price {
        StepPrice::Points(points) => rounded(points),
        StepPrice::Turn => "turn".into(),
        _ => IMPASSABLE.into(),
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
    // A word is broken only if it is too long for any row.
    let has_long_word = name.split(' ').any(|word| word.chars().count() > 20);
    let linebreak =
        if has_long_word { LineBreak::WordOrCharacter } else { LineBreak::WordBoundary };
    let name = wrapping(theme::SMALL.sized(11.0).breaking(name.to_owned(), linebreak));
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
    let before = legend.1.0.replace((map.clone(), movement.into()));
    if !art.is_changed() && before.is_some_and(|old| Arc::ptr_eq(&old.0, &map) && old.1 == movement)
    {
        return;
    }
    let used_tiles = map.tile_types_in_use();
    let rules = types.step_rules(movement).unwrap_or_default();
    commands.entity(legend.0).despawn_children().with_children(|list| {
        let heading = format!("Costs to {movement} · ✕ {IMPASSABLE}").to_uppercase();
        let line = Node { width: percent(100), min_height: px(ROW), ..row(0.0) };
        list.spawn((line, ONLY_WIDE, children![theme::HEADING.sized(9.0).text(heading)]));
        // Edges, step rules and links come before tile types, since they are what varies between
        // maps.
        for edge in map.edge_types_in_use() {
            let price = edge_price(&types, movement, edge.name());
            let mut crossed = rules.iter().filter_map(|rule| rule.edge_type());
            let has_rule = crossed.any(|name| name.to_lowercase() == edge.name().to_lowercase());
            // The rule's own line has the price.
            let price = if has_rule && price == "+0" { String::new() } else { price };
            list.spawn(entry(swatch(edge.color()), edge.name(), price));
        }
        for rule in rules {
            let arrow =
                (Node { width: px(ROW - 1.0), ..default() }, children![theme::FAINT.line("→")]);
            list.spawn(entry(arrow, &sentence_case(&rule.to_string()), step_price(rule.price())));
        }
        let prices = || map.links().map(|(.., price)| price);
        if let Some((least, most)) = prices().min().zip(prices().max()) {
            let or_more =
                if most > least { format!("–{}", rounded(most)) } else { String::new() };
            let color = TileArt::LINK_COLOR.to_srgba().to_u8_array_no_alpha();
            list.spawn(entry(swatch(color), "Link", format!("{}{or_more}", rounded(least))));
        }
        let tiles = types.tile_types().iter().zip(&art.icons);
        for (tile, image) in tiles.filter(|(tile, _)| used_tiles.contains(tile)) {
            let cost = types.cost(movement, tile.name()).ok().flatten();
            let price = cost.map_or(IMPASSABLE.into(), rounded);
            list.spawn(entry(icon(image, ROW - 1.0, Color::WHITE), tile.name(), price));
        }
    });
}
