//! What each tile and edge type costs the selected unit.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;

use crate::{
    Map, Points,
    app::{
        actions::selected_unit,
        states::Screen,
        ui::{Panels, clipped, column, icon, row, swatch, theme},
    },
    plugins::{Board, Selected, TileArt, TileTypes, screen::Stage},
    rules::{EdgeId, MovementId, TileId},
};

/// With what it was last drawn for.
#[derive(Component, Default)]
struct Legend(Option<(Arc<Map>, MovementId)>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, update.in_set(Stage::Draw));
}

pub(super) fn movement(board: &Board, selected: &Selected) -> MovementId {
    let mover = selected_unit(board, selected).and_then(|id| board.known(id).ok());
    mover.map_or(default(), |mover| mover.movement)
}

pub(super) fn price(cost: Option<Points>, sign: &str) -> String {
    cost.map_or("shut".into(), |cost| format!("{sign}{}", cost.rounded()))
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let list = Node { flex_shrink: 0.0, ..column(0.0) };
    commands.spawn((Legend::default(), list, ChildOf(panels.list), DespawnOnExit(Screen::Playing)));
}

fn entry<P: Bundle>(picture: P, name: &str, cost: String, is_used: bool) -> impl Bundle + use<P> {
    let color = if is_used { theme::TEXT } else { theme::GREY.with_alpha(0.55) };
    let (name, cost) = (
        theme::PLAIN.colored(color).line(name.to_owned()),
        theme::STRONG.colored(color).line(cost),
    );
    (Node { height: px(23), ..row(8.0) }, children![picture, clipped(name), cost])
}

fn update(
    mut commands: Commands,
    (board, selected, types, art): (Res<Board>, Res<Selected>, Res<TileTypes>, Res<TileArt>),
    mut legend: Single<(Entity, &mut Legend)>,
) {
    let (map, movement) = (board.shared_map(), movement(&board, &selected));
    let before = legend.1.0.replace((map.clone(), movement));
    if !art.is_changed() && before.is_some_and(|old| Arc::ptr_eq(&old.0, &map) && old.1 == movement)
    {
        return;
    }
    let mut used_tiles = [false; 256];
    map.ids().iter().for_each(|id| used_tiles[usize::from(id.0)] = true);
    let used_edges: BTreeSet<_> = map.edges().map(|(.., id)| id).collect();

    commands.entity(legend.0).despawn_children().with_children(|list| {
        let heading = format!("Costs to {}", types.movement_name(movement)).to_uppercase();
        list.spawn((Node { height: px(16), ..default() }, children![theme::HEADING.line(heading)]));
        for is_used in [true, false] {
            for ((id, tile), image) in (0..=u8::MAX).zip(types.tile_types()).zip(&art.icons) {
                if used_tiles[usize::from(id)] == is_used {
                    let cost = price(types.tile_cost(movement, TileId(id)), "");
                    list.spawn(entry(icon(image, 21.0, Color::WHITE), tile.name(), cost, is_used));
                }
            }
            for (id, edge) in (0..=u8::MAX).map(EdgeId).zip(types.edge_types()) {
                if used_edges.contains(&id) == is_used {
                    let cost = price(types.edge_cost(movement, id), "+");
                    list.spawn(entry(swatch(edge.color()), edge.name(), cost, is_used));
                }
            }
        }
    });
}
