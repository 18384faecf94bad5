//! Fonts, drawings and plain shapes, as Bevy assets.

use std::path::Path;

use bevy::{
    asset::{RenderAssetUsages, uuid_handle},
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use resvg::tiny_skia::{self, FilterQuality, Pixmap, PixmapPaint};

use crate::FileError;
pub(crate) use crate::files::Drawing;

/// The colour of outlines.
pub(crate) const INK: Color = Color::srgb(0.12, 0.11, 0.13);
const SMALLEST_MIP: u32 = 8;

pub(crate) const BOLD: Handle<Font> = uuid_handle!("6d0c1f0e-53b7-4c0b-9d59-1f3a6be2c7a4");

pub(super) fn load_font(mut fonts: ResMut<Assets<Font>>) -> Result {
    Ok(fonts.insert(&BOLD, Font::from_bytes(dejavu::sans::bold().to_vec()))?)
}

impl Drawing {
    /// `None` if its pixels cannot be read, as when they are compressed.
    pub fn from_image(image: &Image) -> Option<Self> {
        let mut canvas = Pixmap::new(image.width(), image.height())?;
        for (n, pixel) in (0..).zip(canvas.pixels_mut()) {
            let color = image.get_color_at(n % image.width(), n / image.width()).ok()?;
            let [red, green, blue, alpha] = color.to_srgba().to_u8_array();
            *pixel = tiny_skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        }
        Some(Self::Raster(canvas))
    }

    pub fn size(&self) -> Vec2 {
        match self {
            Self::Vector(tree, _) => Vec2::new(tree.size().width(), tree.size().height()),
            Self::Raster(image) => Vec2::new(image.width() as f32, image.height() as f32),
        }
    }

    pub fn variants(&self) -> usize {
        ((self.size().x / self.size().y).round() as usize).max(1)
    }

    /// One variant as a square of premultiplied pixels.
    pub fn render(&self, variant: usize, side: u32) -> Option<Pixmap> {
        let one = self.size() / Vec2::new(self.variants() as f32, 1.0);
        self.part(Vec2::X * one.x * variant as f32, one, UVec2::splat(side))
    }

    /// The part of this size, from this top left corner, drawn with so many `pixels`.
    pub fn part(&self, corner: Vec2, size: Vec2, pixels: UVec2) -> Option<Pixmap> {
        let mut canvas = Pixmap::new(pixels.x, pixels.y)?;
        let scale = pixels.as_vec2() / size;
        let place =
            tiny_skia::Transform::from_scale(scale.x, scale.y).pre_translate(-corner.x, -corner.y);
        match self {
            Self::Vector(tree, _) => resvg::render(tree, place, &mut canvas.as_mut()),
            Self::Raster(image) => {
                // Pixel art that is blown up stays sharp.
                let quality = if scale.y > 2.0 || scale == Vec2::ONE {
                    FilterQuality::Nearest
                } else {
                    FilterQuality::Bicubic
                };
                canvas.draw_pixmap(
                    0,
                    0,
                    image.as_ref(),
                    &PixmapPaint { quality, ..default() },
                    place,
                    None,
                );
            }
        }
        Some(canvas)
    }

    /// All that is drawn of it, as large as fits a square.
    pub fn to_icon(&self, side: u32) -> Image {
        let mut drawn = Rect::from_corners(Vec2::ZERO, self.size());
        if let Self::Raster(image) = self {
            let solid = (0..).zip(image.pixels()).filter(|(_, pixel)| pixel.alpha() > 0);
            let points =
                solid.map(|(n, _)| UVec2::new(n % image.width(), n / image.width()).as_vec2());
            drawn = points
                .map(|at| Rect::from_corners(at, at + 1.0))
                .reduce(|a, b| a.union(b))
                .unwrap_or(drawn);
        }
        let size = Vec2::splat(drawn.size().max_element());
        square(self.part(drawn.center() - size / 2.0, size, UVec2::splat(side)), side)
    }
}

/// Reads an SVG, PNG, JPEG, BMP or GIF file as a square image with mipmaps, `side` pixels across.
/// Of several variants side by side it takes the first.
pub fn load_picture(path: &Path, side: u32) -> Result<Image, FileError> {
    let drawing = Drawing::load(path).map_err(|cause| FileError::new(path, cause))?;
    let side = side.clamp(1, 4096);
    Ok(square(drawing.render(0, side), side))
}

fn square(canvas: Option<Pixmap>, side: u32) -> Image {
    let pixels = canvas.iter().flat_map(Pixmap::pixels).map(|pixel| pixel.demultiply());
    texture(
        UVec2::splat(side),
        vec![pixels.map(|c| [c.red(), c.green(), c.blue(), c.alpha()]).collect()],
    )
}

/// A white square image whose opacity `cover` gives, for points from -1 to 1 with y up.
pub(crate) fn shape(side: u32, cover: impl Fn(Vec2) -> f32) -> Image {
    let point = |n: u32| {
        (Vec2::new((n % side) as f32, (side - 1 - n / side) as f32) + 0.5) / side as f32 * 2.0 - 1.0
    };
    let pixels = (0..side * side).map(|n| [255, 255, 255, (cover(point(n)) * 255.0) as u8]);
    texture(UVec2::splat(side), vec![pixels.collect()])
}

/// A texture with its mipmaps, which keep it from shimmering when it is drawn small.
pub(crate) fn texture(size: UVec2, layers: Vec<Vec<[u8; 4]>>) -> Image {
    let extent =
        Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers.len() as u32 };
    let usage = RenderAssetUsages::default();
    let mut image =
        Image::new_uninit(extent, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, usage);
    let levels = 1 + (size.min_element() / SMALLEST_MIP).max(1).ilog2();
    let mut data = Vec::with_capacity(layers.len() * size.element_product() as usize * 16 / 3 + 64);
    for mut pixels in layers {
        for level in 0..levels {
            data.extend_from_slice(pixels.as_flattened());
            pixels = halved(&pixels, (size.x >> level) as usize);
        }
    }
    (image.data, image.sampler, image.texture_descriptor.mip_level_count) =
        (Some(data), ImageSampler::linear(), levels);
    image
}

fn halved(pixels: &[[u8; 4]], width: usize) -> Vec<[u8; 4]> {
    let mut half = Vec::with_capacity(pixels.len() / 4);
    for (upper, lower) in pixels.chunks_exact(2 * width).map(|rows| rows.split_at(width)) {
        for (&[a, b], &[c, d]) in upper.as_chunks().0.iter().zip(lower.as_chunks().0) {
            half.push(mean([a, b, c, d]));
        }
    }
    half
}

#[inline]
fn mean(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    let [a, b, c, d] = pixels;
    let channel = |n: usize| {
        ((u16::from(a[n]) + u16::from(b[n]) + u16::from(c[n]) + u16::from(d[n]) + 2) / 4) as u8
    };
    [channel(0), channel(1), channel(2), channel(3)]
}

/// Changes a pixel of a [`texture`] of one layer, and its mipmaps with it.
pub(crate) fn set_pixel(image: &mut Image, mut at: UVec2, mut color: [u8; 4]) {
    let mut size = image.size();
    let levels = image.texture_descriptor.mip_level_count;
    let mut rest = image.data.as_deref_mut().unwrap_or_default().as_chunks_mut().0;
    for _ in 0..levels {
        let Some((level, smaller)) = rest.split_at_mut_checked(size.element_product() as usize)
        else {
            return;
        };
        let index = move |at: UVec2| (at.y * size.x + at.x) as usize;
        level[index(at)] = color;
        (at, size, rest) = (at / 2, size / 2, smaller);
        if at.cmpge(size).any() {
            return;
        }
        color = mean(
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
                .map(|corner| level[index(at * 2 + corner)]),
        );
    }
}
