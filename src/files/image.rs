//! Decodes an image file, for the game to draw and for `check` to vouch for.

use std::path::Path;

use resvg::{
    tiny_skia::{ColorU8, Pixmap},
    usvg::{self, roxmltree},
};

use super::disk;

/// An image file. One that is n times as wide as it is high holds n variants side by side.
pub(crate) enum Drawing {
    /// An SVG, and whether it has text or bitmaps, which are not drawn.
    Vector(Box<usvg::Tree>, bool),
    Raster(Pixmap),
}

impl Drawing {
    /// What is amiss with the image of a tile type, if anything is.
    pub fn problem(read: &Result<Self, String>, tile_type: &str, path: &Path) -> Option<String> {
        let path = path.display();
        match read {
            Err(cause) => {
                Some(format!("{tile_type} will be drawn plain, as {path} cannot be read: {cause}"))
            }
            Ok(Self::Vector(_, true)) => Some(format!(
                "The text and bitmaps in {path} are not drawn. Turn the text into paths, or export a .png."
            )),
            Ok(_) => None,
        }
    }

    pub fn load(path: &Path) -> Result<Self, String> {
        Self::decode(path, &disk::read(path).map_err(|error| error.to_string())?)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let decoded = if disk::ending(path) == "svg" { vector(bytes) } else { raster(bytes) };
        decoded.map_err(|error| error.to_string())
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
