//! Makes a file safe for the `tiled` crate, which trusts the sizes in it and reads only some encodings.
//!
//! Every map is passed on as an infinite one, since only for those does the crate check that a layer
//! has all its tiles. Every property is passed on as text, so that a bad one can be named later.

use std::path::Path;

use quick_xml::{
    Reader, Writer,
    events::{BytesEnd, BytesStart, BytesText, Event},
};

use super::json;
use crate::{
    files::{FileError, Source, disk},
    rules::{MAX_SIDE, Refusal},
};

pub(super) const SAVE_AGAIN: &str = "open the file in Tiled and save it again";
/// The crate drops a tileset's `<grid>`, so the width and height of an isometric one are passed on as
/// this property of the tileset.
pub(super) const ISOMETRIC_GRID: &str = "isometric grid";
const DEEPEST: usize = 40;
const MOST_TILES_IN_SET: u64 = 1 << 18;
/// The most cells in all the layers together.
const MOST_CELLS: u64 = 64 << 20;
const FARTHEST_CHUNK: u64 = 1 << 20;

/// What the `tiled` crate does not pass on from a map.
pub(super) struct Facts {
    pub is_infinite: bool,
    /// The id of the first tile of each tileset.
    pub first_gids: Vec<u32>,
}

#[derive(Default)]
struct Rewriting {
    first_gids: Vec<u32>,
    isometric_grid: Option<String>,
    depth: usize,
    is_infinite: bool,
    /// The width and height of the layer that is being read.
    layer_size: [u64; 2],
    cells: u64,
    /// In a layer that has an element for each tile: whether one has come yet.
    listed: Option<bool>,
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.unescape_value().ok()?.into_owned())
}

fn number(tag: &BytesStart, name: &str) -> u64 {
    attribute(tag, name).and_then(|text| text.trim_start_matches('-').parse().ok()).unwrap_or(0)
}

fn with(tag: &BytesStart, name: &str, value: &str) -> BytesStart<'static> {
    let others = tag.attributes().flatten().filter(|it| it.key.as_ref() != name.as_bytes());
    let tag_name = String::from_utf8_lossy(tag.name().as_ref()).into_owned();
    let mut new = BytesStart::new(tag_name);
    for other in others {
        let key = String::from_utf8_lossy(other.key.as_ref());
        let value = other.unescape_value();
        new.push_attribute((&*key, &*value.unwrap_or_default()));
    }
    new.with_attributes([(name, value)])
}

/// The size of an image. Tiled measures the file, which may have grown since the map was saved. An
/// SVG has only the size that Tiled gave it, and without that any will do.
fn image_size(tag: &BytesStart, file: &Path) -> [u64; 2] {
    let measured = || {
        let bytes = disk::read(&disk::beside(file, &attribute(tag, "source")?)).ok()?;
        let reader = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format();
        reader.ok()?.into_dimensions().ok().map(|(width, height)| [width, height].map(u64::from))
    };
    let given = ["width", "height"].map(|side| number(tag, side));
    measured().unwrap_or(if given.contains(&0) { [1024; 2] } else { given })
}

/// Sets the sizes that follow from a picture. `rest` is the file from the tag on.
fn with_sizes<'a>(tag: BytesStart<'a>, rest: &str, file: &Path) -> BytesStart<'a> {
    let sizes = match tag.name().as_ref() {
        b"image" => {
            let [width, height] = image_size(&tag, file);
            [("width", width), ("height", height)]
        }
        b"tileset" if attribute(&tag, "source").is_none() => {
            let mut ahead = Reader::from_str(rest);
            let events = std::iter::from_fn(|| ahead.read_event().ok()).take(1024);
            let is_end =
                |event: &Event| matches!(event, Event::End(it) if it.name().as_ref() == b"tileset");
            let first = events.take_while(|event| !is_end(event)).filter_map(|event| match event {
                Event::Start(it) | Event::Empty(it) => Some(it),
                _ => None,
            });
            // A collection has its images in its tiles, and no columns.
            let sheet = first
                .take_while(|it| it.name().as_ref() != b"tile")
                .find(|it| it.name().as_ref() == b"image");
            if sheet.is_none()
                && attribute(&tag, "columns").and(attribute(&tag, "tilecount")).is_some()
            {
                return tag;
            }
            let [width, height] = sheet.map_or([0; 2], |it| image_size(&it, file));
            let [margin, spacing] = ["margin", "spacing"].map(|name| number(&tag, name));
            let count = |length: u64, side| {
                let pitch = number(&tag, side).saturating_add(spacing).max(1);
                length.saturating_add(spacing).saturating_sub(margin) / pitch
            };
            let columns = count(width, "tilewidth");
            let tiles = columns.saturating_mul(count(height, "tileheight"));
            [("columns", columns), ("tilecount", tiles)]
        }
        _ => return tag,
    };
    sizes.into_iter().fold(tag, |tag, (name, size)| with(&tag, name, &size.to_string()))
}

pub(super) fn prepare(source: &Source) -> Result<(Vec<u8>, Facts), FileError> {
    if json::is_json(source) {
        // A place in the XML would mean nothing to the designer.
        return prepare(&json::to_xml(source)?)
            .map_err(|error| FileError::new(&source.path, error.cause()));
    }
    let mut reader = Reader::from_str(&source.text);
    let mut writer = Writer::new(Vec::new());
    let mut state = Rewriting::default();
    let mut opened = None;
    reader.expand_empty_elements(true);
    loop {
        let rest = source.text.get(reader.buffer_position()..).unwrap_or(&source.text);
        let fault = |cause| source.fault(rest.split_inclusive('>').next().unwrap_or(rest), cause);
        let event = reader
            .read_event()
            .map_err(|error| fault(format!("this is not sound XML: {error}; {SAVE_AGAIN}")))?;
        let event = match event {
            // Only Tiled's brushes need these, and the crate refuses their older form.
            Event::Start(tag) if tag.name().as_ref() == b"wangsets" => {
                reader.read_to_end(tag.name()).map_err(|error| fault(error.to_string()))?;
                continue;
            }
            Event::Start(tag) => Event::Start(with_sizes(tag, rest, &source.path)),
            other => other,
        };
        if event == Event::Eof {
            return Ok((
                writer.into_inner(),
                Facts { is_infinite: state.is_infinite, first_gids: state.first_gids },
            ));
        }
        for event in state.rewrite(event).map_err(fault)? {
            // The crate stops reading a map at the end tag of an external tileset, so
            // an element with nothing in it is written without one.
            let events = match (opened.take(), event) {
                (Some(tag), Event::End(_)) => [Some(Event::Empty(tag)), None],
                (before, Event::Start(tag)) => {
                    opened = Some(tag);
                    [before.map(Event::Start), None]
                }
                (before, other) => [before.map(Event::Start), Some(other)],
            };
            for event in events.into_iter().flatten() {
                writer.write_event(event).map_err(|error| fault(error.to_string()))?;
            }
        }
    }
}

impl Rewriting {
    fn rewrite<'a>(&mut self, event: Event<'a>) -> Result<Vec<Event<'a>>, String> {
        Ok(match event {
            Event::Start(tag) => {
                self.depth += 1;
                self.check(&tag)?;
                self.open(tag)
            }
            Event::End(tag) => {
                self.depth = self.depth.saturating_sub(1);
                match tag.name().as_ref() {
                    b"tile" if self.listed.is_some() => Vec::new(),
                    b"tileset" if let Some(size) = self.isometric_grid.take() => {
                        let property = [("name", ISOMETRIC_GRID), ("value", &size)];
                        vec![
                            Event::Start(BytesStart::new("properties")),
                            Event::Empty(BytesStart::new("property").with_attributes(property)),
                            Event::End(BytesEnd::new("properties")),
                            Event::End(tag),
                        ]
                    }
                    b"data" => {
                        self.listed = None;
                        let chunk = (!self.is_infinite).then(|| Event::End(BytesEnd::new("chunk")));
                        chunk.into_iter().chain([Event::End(tag)]).collect()
                    }
                    _ => vec![Event::End(tag)],
                }
            }
            Event::Text(text) if self.listed.is_some() || text.trim_ascii().is_empty() => {
                Vec::new()
            }
            other => vec![other],
        })
    }

    fn open<'a>(&mut self, tag: BytesStart<'a>) -> Vec<Event<'a>> {
        let tag = match attribute(&tag, "visible").as_deref() {
            Some("true") => with(&tag, "visible", "1"),
            Some("false") => with(&tag, "visible", "0"),
            _ => tag,
        };
        let is_simple = |kind: String| !["class", "list"].contains(&&*kind);
        match (tag.name().as_ref(), &mut self.listed) {
            (b"map", _) => {
                self.is_infinite = number(&tag, "infinite") == 1;
                return vec![Event::Start(with(&tag, "infinite", "1"))];
            }
            (b"property", _) if attribute(&tag, "type").is_some_and(is_simple) => {
                return vec![Event::Start(with(&tag, "type", "string"))];
            }
            // The crate lets a template's empty `type` hide the `class` that Tiled 1.9 writes.
            (b"object", _) if let Some(class) = attribute(&tag, "class") => {
                return vec![Event::Start(with(&tag, "type", &class))];
            }
            (b"tileset", _) => self.first_gids.push(number(&tag, "firstgid") as u32),
            (b"grid", _) if attribute(&tag, "orientation").is_some_and(|it| it == "isometric") => {
                self.isometric_grid =
                    Some(format!("{} {}", number(&tag, "width"), number(&tag, "height")));
            }
            (b"layer", _) => self.layer_size = ["width", "height"].map(|side| number(&tag, side)),
            (b"data", listed) => {
                let encoding = attribute(&tag, "encoding");
                *listed = encoding.is_none().then_some(false);
                let [width, height] = self.layer_size.map(|side| side.to_string());
                let place = [("x", "0"), ("y", "0"), ("width", &width), ("height", &height)];
                let chunk =
                    (!self.is_infinite).then(|| BytesStart::new("chunk").with_attributes(place));
                let data = with(&tag, "encoding", encoding.as_deref().unwrap_or("csv"));
                return [data].into_iter().chain(chunk).map(Event::Start).collect();
            }
            (b"chunk", Some(has_come)) => *has_come = false,
            (b"tile", Some(has_come)) => {
                let comma = if std::mem::replace(has_come, true) { "," } else { "" };
                return vec![Event::Text(BytesText::from_escaped(format!(
                    "{comma}{}",
                    number(&tag, "gid")
                )))];
            }
            _ => {}
        }
        vec![Event::Start(tag)]
    }

    fn check(&mut self, tag: &BytesStart) -> Result<(), String> {
        let [width, height] = ["width", "height"].map(|side| number(tag, side));
        let is_huge = width.max(height) > MAX_SIDE as u64;
        match tag.name().as_ref() {
            _ if self.depth > DEEPEST => {
                return Err("these groups lie too deep in one another".into());
            }
            b"map" if number(tag, "infinite") == 1 => {}
            b"layer" if self.is_infinite => {}
            b"map" | b"layer" | b"chunk" if is_huge => {
                let refusal = Refusal::MapTooLarge(width as usize, height as usize);
                return Err(format!("{refusal}; in Tiled choose Map > Resize Map"));
            }
            b"chunk" if number(tag, "x").max(number(tag, "y")) > FARTHEST_CHUNK => {
                return Err(
                    "these tiles lie too far out; move them toward the middle of the map".into()
                );
            }
            // The crate keeps tiles in squares of 16.
            b"layer" | b"chunk" => {
                self.cells += width.next_multiple_of(16) * height.next_multiple_of(16)
            }
            b"tileset"
                if ["tilecount", "tilewidth", "tileheight", "margin", "spacing"]
                    .iter()
                    .any(|it| number(tag, it) > MOST_TILES_IN_SET) =>
            {
                return Err(
                    "this tileset is too large: the limit is 262,144 tiles; split it".into()
                );
            }
            _ => {}
        }
        if self.cells > MOST_CELLS {
            return Err("the layers have over 64 million cells in all; merge or remove some".into());
        }
        Ok(())
    }
}
