//! Decodes an image file, for the game to draw and for `check` to vouch for.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use resvg::{
    tiny_skia::{ColorU8, Pixmap, Transform},
    usvg::{self, roxmltree},
};

use super::disk;
use crate::rules::Picture;

/// An image file. One that is n times as wide as it is high holds n variants side by side.
pub(crate) enum Drawing {
    /// An SVG, and whether it has text or bitmaps, which are not drawn.
    Vector(Box<usvg::Tree>, bool),
    Raster(Pixmap),
}

impl Drawing {
    pub fn load(path: &Path) -> Result<Self, String> {
        Self::decode(path, &disk::read(path).map_err(|error| error.to_string())?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let decoded = if disk::ending(path) == "svg" { vector(bytes) } else { raster(bytes) };
        decoded.map_err(|error| error.to_string())
    }
}

/// Decodes each file once.
#[derive(Default)]
pub(crate) struct Drawings(HashMap<PathBuf, Result<Drawing, String>>);

impl Drawings {
    pub fn get(&mut self, path: &Path) -> &Result<Drawing, String> {
        self.0.entry(path.to_owned()).or_insert_with(|| Drawing::load(path))
    }

    /// Whether a picture is known to be wholly transparent.
    pub fn is_blank(&mut self, picture: &Picture) -> bool {
        let [left, top, width, height] = picture.crop;
        let shows = |image: &Pixmap, x, y| {
            let pixel = image.pixel(x, y).filter(|pixel| pixel.alpha() > 0);
            pixel.is_some_and(|it| picture.clear != Some([it.red(), it.green(), it.blue()]))
        };
        match self.get(&picture.image) {
            Ok(Drawing::Raster(image)) => {
                let columns = left..left.saturating_add(width).min(image.width());
                let mut rows = top..top.saturating_add(height).min(image.height());
                !rows.any(|y| columns.clone().any(|x| shows(image, x, y)))
            }
            Ok(Drawing::Vector(tree, _)) => Pixmap::new(32, 32).is_some_and(|mut small| {
                let [across, down] = picture.sheet.map(|side| side as f32);
                let place = Transform::from_scale(32.0 / width as f32, 32.0 / height as f32)
                    .pre_translate(-(left as f32), -(top as f32))
                    .pre_scale(across / tree.size().width(), down / tree.size().height());
                resvg::render(tree, place, &mut small.as_mut());
                small.pixels().iter().all(|pixel| pixel.alpha() == 0)
            }),
            Err(_) => false,
        }
    }
}

type Decoded = Result<Drawing, Box<dyn std::error::Error>>;

fn vector(bytes: &[u8]) -> Decoded {
    let text = String::from_utf8_lossy(bytes);
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(&text, options)?;
    let tree = usvg::Tree::from_xmltree(&xml, &usvg::Options::default())?;
    let is_left_out =
        |node: roxmltree::Node| matches!(node.tag_name().name(), "text" | "flowRoot" | "image");
    Ok(Drawing::Vector(Box::new(tree), xml.descendants().any(is_left_out)))
}

fn raster(bytes: &[u8]) -> Decoded {
    if image::guess_format(bytes).is_err() {
        return Err("it is no SVG, PNG, JPEG, BMP or GIF".into());
    }
    let image = image::load_from_memory(bytes)?.into_rgba8();
    let mut canvas = Pixmap::new(image.width(), image.height()).ok_or("it has no pixels")?;
    for (pixel, &image::Rgba([red, green, blue, alpha])) in
        canvas.pixels_mut().iter_mut().zip(image.pixels())
    {
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    Ok(Drawing::Raster(canvas))
}
