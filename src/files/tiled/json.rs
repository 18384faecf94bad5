//! Writes Tiled's JSON maps, tilesets and templates as the XML that says the same.

use std::fmt::Write;

use quick_xml::escape::escape;
use serde_json::Value;

use crate::files::{FileError, Source};

/// Fields that become elements or text of their own.
const NOT_ATTRIBUTES: [&str; 5] = ["data", "encoding", "compression", "image", "point"];

pub(super) fn is_json(source: &Source) -> bool {
    source.text.trim_start().starts_with('{')
}

pub(super) fn to_xml(source: &Source) -> Result<Source, FileError> {
    let root: Value = serde_json::from_str(&source.text).map_err(|error| {
        let line = source.text.lines().nth(error.line().saturating_sub(1));
        source.fault(line.unwrap_or(&source.text), format!("this is not sound JSON: {error}"))
    })?;
    let tag = match (&root["layers"], &root["object"]) {
        (Value::Array(_), _) => "map",
        (_, Value::Object(_)) => "template",
        _ => "tileset",
    };
    Ok(Source::new(&source.path, &element(tag, &root)))
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(escape(text).replace('\n', "&#10;")),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(on) => Some(u8::from(*on).to_string()),
        _ => None,
    }
}

/// The items of a list, or of the object keyed by name or id that older versions of Tiled write.
fn items(list: &Value, key: &str, wrap: fn(&Value) -> Value) -> Vec<Value> {
    let Value::Object(by_key) = list else { return list.as_array().cloned().unwrap_or_default() };
    let item = |(name, value): (&String, &Value)| {
        let mut item = wrap(value);
        item.as_object_mut()?.insert(key.into(), name.as_str().into());
        Some(item)
    };
    by_key.iter().filter_map(item).collect()
}

fn attributes<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a Value)>) -> String {
    let attribute = |(name, value): (&str, _)| {
        let value = text(value)?;
        name.bytes().all(|it| it.is_ascii_lowercase()).then(|| format!(" {name}=\"{value}\""))
    };
    pairs.into_iter().filter_map(attribute).collect()
}

fn element(tag: &str, it: &Value) -> String {
    let fields = it.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value));
    // Only on an object or a tile is `type` its class.
    let is_attribute = |&(name, _): &(&str, _)| {
        !NOT_ATTRIBUTES.contains(&name) && (name != "type" || ["object", "tile"].contains(&tag))
    };
    let mut xml = format!("<{tag}{}>", attributes(fields.filter(is_attribute)));
    xml += &properties(&it["properties"]);
    if it["image"].as_str().is_some_and(|name| !name.is_empty()) {
        let names = [
            ("source", "image"),
            ("width", "imagewidth"),
            ("height", "imageheight"),
            ("trans", "transparentcolor"),
        ];
        write!(xml, "<image{}/>", attributes(names.map(|(ours, theirs)| (ours, &it[theirs])))).ok();
    }
    for child in ["tileoffset", "grid", "objectgroup", "tileset", "object"] {
        if it[child].is_object() {
            xml += &element(child, &it[child]);
        }
    }
    for (list, child) in [("tilesets", "tileset"), ("objects", "object")] {
        xml.extend(it[list].as_array().into_iter().flatten().map(|item| element(child, item)));
    }
    xml.extend(tiles(it).iter().map(|tile| element("tile", tile)));
    for layer in it["layers"].as_array().into_iter().flatten() {
        xml += &match layer["type"].as_str() {
            Some(kind @ ("objectgroup" | "imagelayer" | "group")) => element(kind, layer),
            _ => element("layer", layer),
        };
    }
    match tag {
        "layer" => xml += &data(it),
        "object" => xml += &shape(it),
        _ => {}
    }
    xml + &format!("</{tag}>")
}

/// Older versions keep the tiles' properties apart from the rest of what is said of them.
fn tiles(tileset: &Value) -> Vec<Value> {
    let mut by_id = tileset["tiles"].clone();
    for (id, properties) in tileset["tileproperties"].as_object().into_iter().flatten() {
        if by_id.is_null() || by_id.is_object() && (by_id[id].is_null() || by_id[id].is_object()) {
            by_id[id]["properties"] = properties.clone();
        }
    }
    items(&by_id, "id", Value::clone)
}

fn properties(list: &Value) -> String {
    let property = |it: &Value| {
        let named = attributes([("name", &it["name"]), ("propertytype", &it["propertytype"])]);
        match text(&it["value"]) {
            Some(_) if it["value"].is_boolean() => {
                format!("<property{named} value=\"{}\"/>", it["value"])
            }
            Some(value) => format!("<property{named} value=\"{value}\"/>"),
            None if it["value"].is_object() => {
                format!("<property{named} type=\"class\">{}</property>", properties(&it["value"]))
            }
            None => String::new(),
        }
    };
    let all = items(list, "name", |value| serde_json::json!({ "value": value }));
    if all.is_empty() {
        return String::new();
    }
    format!("<properties>{}</properties>", all.iter().map(property).collect::<String>())
}

fn data(layer: &Value) -> String {
    let content = |it: &Value| match &it["data"] {
        Value::Array(ids) => ids.iter().filter_map(text).collect::<Vec<_>>().join(","),
        other => text(other).unwrap_or_default(),
    };
    let chunk = |it: &Value| {
        let place = attributes(["x", "y", "width", "height"].map(|name| (name, &it[name])));
        format!("<chunk{place}>{}</chunk>", content(it))
    };
    let chunks: String = layer["chunks"].as_array().into_iter().flatten().map(chunk).collect();
    let encoding = text(&layer["encoding"]).unwrap_or("csv".into());
    let compression = text(&layer["compression"]).filter(|name| !name.is_empty());
    let compression = compression.map_or(String::new(), |name| format!(" compression=\"{name}\""));
    format!("<data encoding=\"{encoding}\"{compression}>{}{chunks}</data>", content(layer))
}

fn shape(object: &Value) -> String {
    for kind in ["polygon", "polyline"] {
        if let Some(points) = object[kind].as_array() {
            let point = |it: &Value| Some(format!("{},{}", it["x"].as_f64()?, it["y"].as_f64()?));
            let points: Vec<_> = points.iter().filter_map(point).collect();
            return format!("<{kind} points=\"{}\"/>", points.join(" "));
        }
    }
    if object["text"].is_object() {
        return "<text>text</text>".into();
    }
    let kind = ["ellipse", "capsule", "point"].into_iter().find(|&kind| object[kind] == true);
    kind.map_or(String::new(), |kind| format!("<{kind}/>"))
}
