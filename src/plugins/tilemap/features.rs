//! What runs between tiles: shores, rivers, walls and roads, as meshes of soft-edged strokes.

use bevy::prelude::*;

use super::{
    ROAD, TileArt, TileWash,
    art::scatter,
    roads::{is_bridged, joins, look},
    triangles::Triangles,
};
use crate::{EdgeType, Map, Tile, plugins::screen::INK, rules::DrawAs};

const BEACH: Color = Color::srgb(0.89, 0.83, 0.62);
const SHALLOWS: Color = Color::srgb(0.47, 0.7, 0.84);
const TIMBER: Color = Color::srgb(0.7, 0.53, 0.33);

/// From the bottom up. Each is a mesh of its own, so that strokes join across chunks. A river runs
/// over a road, unless that bridges it.
#[derive(Default)]
struct Layers {
    shallows: Triangles,
    verges: Triangles,
    roads: Triangles,
    banks: Triangles,
    water: Triangles,
    outlines: Triangles,
    surfaces: Triangles,
    bridges: Triangles,
    shading: Triangles,
}

/// The meshes for these tiles, each given with its centre, and how high each mesh lies.
pub(super) fn meshes(
    map: &Map,
    tiles: impl Iterator<Item = (Vec2, Tile)>,
    art: &TileArt,
    shading: &TileWash,
) -> impl Iterator<Item = (f32, Mesh)> {
    let grid = map.grid();
    let mut layers = Layers::default();
    let plane = grid.plane();
    let corners = grid.plane().corners();
    for (centre, tile) in tiles {
        let drawn_as = if art.own_color(map, tile).is_some() { default() } else { look(map, tile) };
        for side in grid.layout().sides() {
            let Some(beyond) = grid.neighbour(tile, side) else { continue };
            let ends = plane.side_ends(side).map(|end| centre + end);
            if drawn_as == DrawAs::Water
                && look(map, beyond) != DrawAs::Water
                && map.is_known(beyond)
            {
                let inward = -plane.stride(side).normalize() * 3.5;
                // Its round ends would stick out into the fog.
                let is_by_fog = grid.neighbours(tile).any(|near| !map.is_known(near));
                let trim = (ends[1] - ends[0]).normalize() * if is_by_fog { 4.5 } else { 0.0 };
                let band = [ends[0] + trim, ends[1] - trim].map(|end| end + inward);
                layers.shallows.stroke(&band, 8.0, SHALLOWS);
                layers.banks.stroke(&wavy(ends, tile, 1.3), 5.5, BEACH);
            }
            if let Some(edge) = map.edge_at(tile, side)
                && side.0 % 2 == 0
            {
                let forward = plane.stride(side).normalize();
                let forward = if map.runs_against(tile, side) { -forward } else { forward };
                layers.edge(map.terrain().edge_type(edge), ends, forward, tile);
            }
        }
        if drawn_as == DrawAs::Road {
            layers.road(map, centre, tile);
        }
        if let Some(&[red, green, blue, alpha @ 1..=255]) =
            shading.0.as_ref().and_then(|wash| wash.get(grid.index(tile)))
        {
            let outline: Vec<_> =
                corners.iter().map(|&corner| (centre + corner, [0.5; 2])).collect();
            layers.shading.polygon(&outline, Color::srgba_u8(red, green, blue, alpha));
        }
    }
    let Layers { shallows, verges, roads, banks, water, outlines, surfaces, bridges, shading } =
        layers;
    let stacked = (1_u8..)
        .map(f32::from)
        .zip([shallows, verges, roads, banks, water, outlines, surfaces, bridges, shading]);
    stacked
        .filter(|(_, layer)| !layer.is_empty())
        .map(|(height, layer)| (height, layer.into_mesh()))
}

fn wavy([a, b]: [Vec2; 2], tile: Tile, sway: f32) -> [Vec2; 9] {
    let sway =
        (b - a).normalize().perp() * sway * [1.0, -1.0, 0.7, -0.6][scatter(tile) as usize % 4];
    std::array::from_fn(|n| {
        a.lerp(b, n as f32 / 8.0) + sway * (n as f32 / 8.0 * std::f32::consts::TAU).sin()
    })
}

impl Layers {
    /// An edge that walkers can cross both ways is drawn as a river, one way as a ledge, and
    /// neither way as a wall. An arrowhead points the cheaper way, if one is.
    fn edge(&mut self, edge: &EdgeType, ends @ [a, b]: [Vec2; 2], forward: Vec2, tile: Tile) {
        let color = Color::srgb_u8(edge.color[0], edge.color[1], edge.color[2]);
        let [there, back] = [edge.cost, edge.cost_back].map(|cost| (cost.is_none(), cost));
        let cheaper = if there < back { forward } else { -forward };
        if edge.cost.is_some() != edge.cost_back.is_some() {
            let crest = wavy(ends, tile, 1.5);
            let foot = cheaper * 9.0;
            self.shallows.stroke(
                &ends.map(|end| end + foot),
                12.0,
                Color::srgba(0.0, 0.0, 0.0, 0.2),
            );
            self.banks.stroke(&crest.map(|at| at + foot / 2.0), 11.0, color.darker(0.07));
            for &at in &crest[1..8] {
                self.water.stroke(&[at, at + foot], 1.8, color.darker(0.16));
            }
            self.outlines.stroke(&crest, 4.5, color.lighter(0.25));
        } else if edge.cost.is_some() {
            let course = wavy(ends, tile, a.distance(b) * 0.045);
            self.banks.stroke(&course, 12.0, color.darker(0.14));
            self.water.stroke(&course, 8.5, color.lighter(0.06));
            self.water.stroke(&course[3..5], 1.6, color.lighter(0.45));
        } else {
            self.outlines.stroke(&ends, 12.0, INK);
            self.surfaces.stroke(&ends, 8.5, color);
            let stones = (a.distance(b) / 15.0).round();
            for stone in (0..stones as u8).map(f32::from) {
                self.surfaces.stroke(
                    &[0.28, 0.72].map(|part| a.lerp(b, (stone + part) / stones)),
                    5.5,
                    color.lighter(0.2),
                );
            }
        }
        if edge.is_directed() {
            let wing = |hand: f32| a.midpoint(b) + cheaper.perp() * hand;
            let arrowhead = [wing(6.5), wing(0.0) + cheaper * 7.0, wing(-6.5)];
            self.surfaces.stroke(&arrowhead, 5.5, INK);
            self.surfaces.stroke(&arrowhead, 2.8, Color::WHITE);
        }
    }

    fn road(&mut self, map: &Map, centre: Vec2, tile: Tile) {
        let plane = map.grid().plane();
        let layout = map.grid().layout();
        let mut exits: Vec<_> =
            layout.directions().filter(|&direction| joins(map, tile, direction)).collect();
        for &way in exits.iter().filter(|&&way| is_bridged(map, tile, way)) {
            self.bridge(centre + plane.stride(way) / 2.0, plane.stride(way).normalize());
        }
        // A road that ends at the border runs on off the map.
        if let [only] = exits[..]
            && !layout.is_diagonal(only)
            && map.grid().neighbour(tile, only.opposite()).is_none()
        {
            exits.push(only.opposite());
        }
        let exits: Vec<_> =
            exits.into_iter().map(|direction| centre + plane.stride(direction) / 2.0).collect();
        let bend = |a: Vec2, b: Vec2| {
            (0..=6_u8)
                .map(|n| f32::from(n) / 6.0)
                .map(|t| a.lerp(centre, t).lerp(centre.lerp(b, t), t))
                .collect()
        };
        let stretches: Vec<Vec<_>> = match exits[..] {
            [] => vec![vec![centre - Vec2::X * 14.0, centre + Vec2::X * 14.0]],
            [a, b] => vec![bend(a, b)],
            _ => exits.iter().map(|&exit| vec![centre, exit]).collect(),
        };
        let color = Color::srgb_u8(ROAD[0], ROAD[1], ROAD[2]);
        for stretch in stretches {
            self.verges.stroke(&stretch, 17.0, Color::srgb(0.52, 0.42, 0.26));
            self.roads.stroke(&stretch, 13.0, color);
        }
    }

    fn bridge(&mut self, middle: Vec2, along: Vec2) {
        let at = |on: f32, aside: f32| middle + along * on + along.perp() * aside;
        let deck = [(-12.0, -9.0), (12.0, -9.0), (12.0, 9.0), (-12.0, 9.0)];
        self.bridges
            .polygon(&deck.map(|(on, aside)| (at(on, aside), [0.5; 2])), TIMBER.darker(0.12));
        for plank in [-9.6, -4.8, 0.0, 4.8, 9.6] {
            self.bridges.stroke(&[at(plank, -7.0), at(plank, 7.0)], 3.8, TIMBER.lighter(0.08));
        }
        for rail in [-9.5, 9.5] {
            self.bridges.stroke(&[at(-13.0, rail), at(13.0, rail)], 3.6, TIMBER.darker(0.2));
        }
    }
}
