//! The images of a map, for telling a blank tile from a painted one.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use resvg::tiny_skia::{Pixmap, Transform};

use crate::{files::Drawing, rules::Picture};

/// Decodes each file once.
#[derive(Default)]
pub(super) struct Drawings(HashMap<PathBuf, Result<Drawing, String>>);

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
