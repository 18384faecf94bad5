//! A small picture of a map, for a menu.

use bevy::prelude::*;
use resvg::tiny_skia::{
    self as skia, FillRule, FilterQuality, LineCap, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke,
};

use super::{
    ROAD,
    art::scatter,
    roads,
    scenery::{Placed, Scenery},
};
use crate::{
    Map, Tile,
    plugins::{
        geometry::TILE,
        screen::{Drawing, INK, texture},
    },
    rules::DrawAs,
};

/// Of a larger map only this many tiles across are shown.
const MOST_TILES: f32 = 24.0;
/// The pixels along a side of a tile's drawing.
const SIDE: u32 = 32;

struct Canvas {
    pixels: Pixmap,
    from_world: skia::Transform,
}

fn paint(color: Color) -> Paint<'static> {
    let [red, green, blue, alpha] = color.to_srgba().to_u8_array();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn path(points: &[Vec2]) -> Option<skia::Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.x, points.first()?.y);
    points.iter().for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}

impl Canvas {
    fn fill(&mut self, points: &[Vec2], color: Color) -> Option<()> {
        let paint = Paint { anti_alias: false, ..paint(color) };
        self.pixels.fill_path(&path(points)?, &paint, FillRule::Winding, self.from_world, None);
        Some(())
    }

    fn draw(&mut self, picture: &Pixmap, &Placed { corners: [a, b, _, d], tint, .. }: &Placed) {
        let right = (b - a) / picture.width() as f32;
        let down = (d - a) / picture.height() as f32;
        let place = skia::Transform::from_row(right.x, right.y, down.x, down.y, a.x, a.y);
        let paint =
            PixmapPaint { quality: FilterQuality::Bilinear, opacity: tint.alpha, ..default() };
        self.pixels.draw_pixmap(
            0,
            0,
            picture.as_ref(),
            &paint,
            self.from_world.pre_concat(place),
            None,
        );
    }

    fn stroke(&mut self, ends: [Vec2; 2], width: f32, color: Color) -> Option<()> {
        let stroke = Stroke { width, line_cap: LineCap::Round, ..default() };
        self.pixels.stroke_path(&path(&ends)?, &paint(color), &stroke, self.from_world, None);
        Some(())
    }
}

/// A picture of a map for a menu, of this `size` in pixels. The `dots` stand for units and flags, and
/// of a large map it shows the part round the first. `None` if the size is empty.
pub fn thumbnail(map: &Map, dots: &[(Tile, Color)], size: UVec2) -> Option<Image> {
    let grid = map.grid();
    let plane = map.grid().plane();
    let layout = map.grid().layout();
    let size = size.as_vec2();
    let whole = grid.extent().inflate(if layout.is_hex() { -TILE / 2.0 } else { 0.0 });
    let scale = (size / whole.size().max(Vec2::splat(TILE)))
        .max_element()
        .max(size.x / (MOST_TILES * TILE));
    let half = size / scale / 2.0;
    let aim = dots.first().map(|dot| plane.to_world(dot.0));
    let slack = (whole.half_size() - half).max(Vec2::ZERO);
    let centre = aim.unwrap_or_default().clamp(whole.center() - slack, whole.center() + slack);
    let from_world = skia::Transform::from_translate(half.x - centre.x, -half.y - centre.y)
        .post_scale(scale, -scale);
    let mut canvas = Canvas { pixels: Pixmap::new(size.x as u32, size.y as u32)?, from_world };

    let area = Rect::from_center_half_size(centre, half);
    let scenery = Scenery::load(map, 2.0 * scale, &mut Vec::new());
    let has_own = |tile| scenery.as_ref().is_some_and(|it| it.cell(map, tile).is_some());
    let seen = plane.tiles_touching(area);
    let tiles = (seen.min.y..=seen.max.y)
        .flat_map(|y| (seen.min.x..=seen.max.x).map(move |x| Tile::new(x, y)));
    let tiles: Vec<_> = tiles
        .filter(|&tile| grid.contains(tile))
        .map(|tile| (tile, plane.to_world(tile)))
        .collect();
    if let Some(scenery) = &scenery {
        for placed in scenery.placed(map, &scenery.tiles(map, area), area) {
            scenery.cuttings[placed.picture].iter().for_each(|it| canvas.draw(&it.pixels, &placed));
        }
    }
    let mut drawings = vec![None; map.terrain().tile_types().len()];
    for &(tile, at) in tiles.iter().filter(|it| !has_own(it.0)) {
        let ground = map.tile_type(tile)?;
        let corners = plane.corners();
        canvas.fill(
            &corners.into_iter().map(|corner| at + corner).collect::<Vec<_>>(),
            Color::srgb_u8(ground.color[0], ground.color[1], ground.color[2]),
        );
        let variants: &Vec<_> = drawings[usize::from(map.id_at(tile).0)].get_or_insert_with(|| {
            let drawing = ground.image.as_deref().and_then(|file| Drawing::load(file).ok());
            drawing
                .iter()
                .flat_map(|it| (0..it.variants().min(4)).filter_map(|n| it.render(n, SIDE)))
                .collect()
        });
        if let Some(drawing) = variants.get(scatter(tile) as usize % variants.len().max(1)) {
            let corners = [[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]]
                .map(|it| at + plane.reshaped(Vec2::from(it) * TILE));
            canvas.draw(drawing, &Placed { picture: 0, corners, tint: Srgba::WHITE });
        }
    }
    for &(tile, at) in &tiles {
        for side in layout.sides() {
            if let Some([red, green, blue]) =
                map.edge_at(tile, side).map(|id| map.terrain().edge_type(id).color)
            {
                canvas.stroke(
                    plane.side_ends(side).map(|end| at + end),
                    13.0,
                    Color::srgb_u8(red, green, blue),
                );
            }
        }
        let is_road = !has_own(tile) && roads::look(map, tile) == DrawAs::Road;
        for way in layout.directions().filter(|&way| is_road && roads::joins(map, tile, way)) {
            canvas.stroke(
                [at, at + plane.stride(way) / 2.0],
                15.0,
                Color::srgb_u8(ROAD[0], ROAD[1], ROAD[2]),
            );
        }
    }
    for &(tile, color) in dots {
        let at = plane.to_world(tile);
        for (radius, color) in [(TILE * 0.4, INK), (TILE * 0.3, color)] {
            let disc = PathBuilder::from_circle(at.x, at.y, radius)?;
            canvas.pixels.fill_path(&disc, &paint(color), FillRule::Winding, from_world, None);
        }
    }
    Some(texture(size.as_uvec2(), vec![canvas.pixels.data().as_chunks().0.to_vec()]))
}
