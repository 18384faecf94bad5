//! Draws each link: a stone ring at either end, and between them a trail of arrowheads or dots.

use bevy::prelude::*;

use crate::plugins::{
    Board,
    geometry::TILE,
    screen::{BoardLayer, BoardView, INK, Stamp, Stamps},
};

const LINK: Color = super::TileArt::LINK_COLOR;
/// With more links than this in view, their trails would hide the map.
const MOST_TRAILS: usize = 24;
const MOST_MARKS: f32 = 60.0;

pub(super) fn draw(board: Res<Board>, view: Res<BoardView>, mut stamps: ResMut<Stamps>) {
    let map = board.map();
    let is_seen = |tile| view.copies(board.tile_to_world(tile), TILE).next().is_some();
    let mut links: Vec<_> = map.links().filter(|it| is_seen(it.0) || is_seen(it.1)).collect();
    let is_two_way = |from, to| map.link_table().price(to, from).is_some();
    links.retain(|&(from, to, _)| from < to || !is_two_way(from, to));
    let size = (TILE * 0.66).max(7.0 * view.pixel);
    for &(from, to, _) in &links {
        let [start, end] = [from, to].map(|tile| board.tile_to_world(tile));
        for (at, is_entrance) in [(start, true), (end, is_two_way(from, to))] {
            let stamp = |share: f32, color| Stamp::new(BoardLayer::Ground, at, size * share, color);
            if is_entrance {
                stamps.disc(stamp(1.0, LINK.darker(0.42).with_alpha(0.85)));
                stamps.ring(stamp(0.58, LINK.with_alpha(0.7)));
                stamps.disc(stamp(0.2, Color::WHITE));
            }
            stamps.ring(stamp(1.08, INK.with_alpha(0.7)));
            stamps.ring(stamp(1.0, LINK));
        }
        if links.len() <= MOST_TRAILS && view.is_near() {
            trail(&mut stamps, start, map.grid().stride(from, to), is_two_way(from, to));
        }
    }
}

fn trail(stamps: &mut Stamps, start: Vec2, stride: Vec2, is_two_way: bool) {
    let (heading, length) = stride.normalize_and_length();
    let count = ((length - TILE) / (TILE * 0.36)).clamp(1.0, MOST_MARKS).round();
    for mark in (0..=count as u8).map(f32::from) {
        let at = start + heading * (TILE / 2.0 + (length - TILE) * mark / count);
        for (width, color) in [(5.0, INK.with_alpha(0.55)), (2.6, LINK)] {
            if is_two_way {
                stamps.disc(Stamp::new(BoardLayer::Ground, at, width + 3.0, color));
                continue;
            }
            for hand in [heading.perp(), -heading.perp()] {
                stamps.bar(
                    BoardLayer::Ground,
                    [at + heading * 3.5, at + (hand - heading * 0.6) * 6.0],
                    width,
                    color,
                );
            }
        }
    }
}
