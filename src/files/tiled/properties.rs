//! Tiled's custom properties, whose names and words match in any letter case.

use std::fmt::{Debug, Display};

use tiled::PropertyValue;

use super::{Mistake, project::Project};
use crate::rules::{LONGEST_NAME, Points, Refusal, folded, shown};

#[derive(Clone)]
pub(super) struct Properties {
    /// The names, and the values as text.
    values: Vec<(String, String)>,
    /// The same for the defaults of classes, which come after all that is given.
    defaults: Vec<(String, String)>,
    /// Whose properties they are, for messages, such as `the layer "Ground"`.
    pub owner: String,
}

/// `Movement Cost` and `movementCost` are `movement_cost` too.
fn key(name: &str) -> String {
    folded(name).replace(['_', ' ', '-'], "")
}

/// The members of a property that is a class count as properties too, after the plain ones.
fn flattened(given: &tiled::Properties, project: &Project) -> Vec<(String, String)> {
    let mut plain = Vec::new();
    let mut members = Vec::new();
    for (name, value) in given.iter().collect::<std::collections::BTreeMap<_, _>>() {
        match value {
            PropertyValue::StringValue(text) => plain.push((name.clone(), text.trim().to_owned())),
            PropertyValue::ClassValue { property_type, properties } => {
                members.extend(flattened(properties, project));
                members.extend(project.defaults(property_type));
            }
            _ => plain.push((name.clone(), "a list".into())),
        }
    }
    [plain, members].concat()
}

impl Properties {
    /// Reads the given properties, and adds the default values of the owner's `class`.
    pub fn new(given: &tiled::Properties, class: &str, project: &Project, owner: String) -> Self {
        let [values, defaults] = [flattened(given, project), project.defaults(class)]
            .map(|pairs| pairs.into_iter().filter(|(_, text)| !text.is_empty()).collect());
        Self { values, defaults, owner }
    }

    pub fn without_defaults(&self) -> Self {
        Self { defaults: Vec::new(), ..self.clone() }
    }

    fn all(&self) -> impl Iterator<Item = &(String, String)> {
        self.values.iter().chain(&self.defaults)
    }

    /// The names of those that are true.
    pub fn true_ones(&self) -> impl Iterator<Item = &str> {
        let names = self.all().map(|(name, _)| name.as_str());
        names.filter(|name| self.flag(name) == Ok(Some(true)))
    }

    /// Adds the properties of `other` that these lack.
    pub fn or(mut self, other: &Self) -> Self {
        self.values.extend_from_slice(&other.values);
        self.defaults.extend_from_slice(&other.defaults);
        self
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.all().find(|value| key(&value.0) == key(name)).map(|value| value.1.clone())
    }

    pub fn blame<T>(&self, name: &str, result: Result<T, impl Display>) -> Result<T, Mistake> {
        result.map_err(|cause| format!("{}, property `{name}`: {cause}", self.owner))
    }

    pub fn read<T, E: Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Mistake> {
        self.blame(name, self.text(name).as_deref().map(parse).transpose())
    }

    pub fn name(&self, name: &str) -> Result<Option<String>, Mistake> {
        self.read(name, |text| match text.chars().count() {
            ..=LONGEST_NAME => Ok(text.to_owned()),
            _ => Err(format!("a name can have {LONGEST_NAME} characters")),
        })
    }

    pub fn points(&self, name: &str) -> Result<Option<Points>, Mistake> {
        self.read(name, |text| text.parse().and_then(Points::positive))
    }

    pub fn whole(&self, name: &str) -> Result<Option<u32>, Mistake> {
        self.read(name, |text| {
            text.parse()
                .map_err(|_| format!("\"{}\" is not a whole number, such as 3", shown(text)))
        })
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, Mistake> {
        self.read(name, |text| match &*key(text) {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(format!("\"{}\" is neither `true` nor `false`", shown(text))),
        })
    }

    /// Choices are spelt as in a scenario file.
    pub fn choice<T: Copy + Debug>(&self, name: &str, choices: &[T]) -> Result<Option<T>, Mistake> {
        let names: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
        self.read(name, |text| {
            let found =
                names.iter().position(|name| key(name) == key(text)).map(|index| choices[index]);
            found.ok_or_else(|| {
                Refusal::unknown_name("choice", text, names.iter().map(String::as_str))
            })
        })
    }

    /// A map may have properties for other programs, so only what looks like a typo is pointed out.
    pub fn near_misses(&self, known: &[&str]) -> Vec<Mistake> {
        let miss = |(name, _): &(String, String)| {
            let distance =
                |other: &&&str| strsim::damerau_levenshtein(&key(&shown(name)), &key(other));
            let meant =
                known.iter().min_by_key(distance).filter(|it| it.len() > 4 && distance(it) == 1)?;
            Some(format!(
                "{}: the property `{}` is not read; did you mean `{meant}`?",
                self.owner,
                shown(name)
            ))
        };
        self.all().filter_map(miss).collect()
    }
}
