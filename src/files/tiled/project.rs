//! The default values of classes, which Tiled keeps in a project file and leaves out of its maps.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::Value;

use crate::files::{FileError, Source, disk};

#[derive(Deserialize)]
struct ProjectFile {
    #[serde(default, rename = "propertyTypes")]
    types: Vec<PropertyType>,
}

#[derive(Deserialize)]
struct PropertyType {
    name: String,
    #[serde(default)]
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    #[serde(default)]
    value: Value,
    #[serde(rename = "propertyType")]
    class: Option<String>,
    #[serde(default, rename = "type")]
    kind: String,
}

#[derive(Default)]
pub(super) struct Project {
    pub file: Option<PathBuf>,
    classes: BTreeMap<String, Vec<Member>>,
}

impl Project {
    /// The project file in the map's folder, or else in the nearest folder above it.
    pub fn nearest(map: &Path) -> Result<Self, FileError> {
        let real = disk::on_disk(map).and_then(|map| std::fs::canonicalize(map).ok());
        let project_in = |folder: &Path| {
            let files = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
            files
                .filter(|file| disk::ending(file) == "tiled-project" && !disk::is_hidden(file))
                .min()
        };
        let Some(file) = real.and_then(|map| map.ancestors().skip(1).find_map(project_in)) else {
            return Ok(Self::default());
        };
        let read: ProjectFile =
            serde_json::from_str(&Source::read(&file)?.text).map_err(|error| {
                FileError::new(&file, format!("this project cannot be read: {error}"))
            })?;
        let classes = read.types.into_iter().map(|class| (class.name, class.members)).collect();
        Ok(Self { file: Some(file), classes })
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes.contains_key(class)
    }

    /// The members of a class by name, and those of its members that are classes too.
    pub fn defaults(&self, class: &str) -> Vec<(String, String)> {
        let mut values = Vec::new();
        let mut classes = vec![class];
        let mut done = 0;
        while let Some(class) = classes.get(done) {
            for member in self.classes.get(*class).into_iter().flatten() {
                match (&self.file, member.value.as_str()) {
                    (Some(project), Some(name)) if member.kind == "file" && !name.is_empty() => {
                        values.push((
                            member.name.clone(),
                            disk::beside(project, name).display().to_string(),
                        ));
                    }
                    _ => flatten(&member.name, &member.value, &mut values),
                }
                classes.extend(member.class.as_deref().filter(|inner| !classes.contains(inner)));
            }
            done += 1;
        }
        values
    }
}

fn flatten(name: &str, value: &Value, values: &mut Vec<(String, String)>) {
    match value {
        Value::Object(members) => members.iter().for_each(|(name, it)| flatten(name, it, values)),
        Value::String(text) => values.push((name.into(), text.trim().into())),
        // A number that is left at Tiled's default has not been set.
        Value::Number(number) if number.as_f64() == Some(0.0) => {}
        Value::Number(_) | Value::Bool(_) => values.push((name.into(), value.to_string())),
        Value::Null | Value::Array(_) => {}
    }
}
