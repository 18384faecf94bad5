//! The whole profile as one file, to take to another browser or machine.

use marchland::{
    FileError,
    files::{Source, VERSION},
};
use serde::{Deserialize, Serialize};

use super::{entries, records::Records, saves, storage::Storage};
use crate::app::{
    scenario::SaveHeading,
    ui::{count, sentence},
};

/// Each game is the text of a saved game.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Profile", deny_unknown_fields)]
struct ProfileFile {
    version: u64,
    records: Records,
    games: Vec<String>,
    save: Option<String>,
}

pub(super) fn export(storage: &Storage, records: &Records) -> Result<String, FileError> {
    let mut records = records.clone();
    records.refresh(storage);
    // A damaged game stays behind, or the other side would refuse the whole file.
    let sound = |read: Result<Source, _>| {
        read.ok().filter(|it| SaveHeading::read(it).is_ok()).map(|it| it.text)
    };
    let listed = entries::list(storage);
    let games =
        listed.iter().filter_map(|it| sound(entries::read_game(storage, &it.file))).collect();
    let save = saves::read_save(storage).and_then(sound);
    let file = ProfileFile { version: VERSION, records, games, save };
    let text = ron::ser::to_string_pretty(&file, ron::ser::PrettyConfig::default().depth_limit(3));
    Ok(format!("Profile{}\n", text.map_err(|error| FileError::new(&storage.folder, error))?))
}

pub(super) fn is_profile(source: &Source) -> bool {
    source.text.trim_start().starts_with("Profile(")
}

fn read(source: &Source) -> Result<ProfileFile, FileError> {
    #[derive(Deserialize)]
    #[serde(rename = "Profile")]
    struct Versioned {
        version: u64,
    }

    let damaged =
        |_| FileError::new(&source.path, "this profile is cut short or damaged; export it again");
    if ron::from_str::<Versioned>(&source.text).map_err(damaged)?.version > VERSION {
        return Err(FileError::new(
            &source.path,
            "this profile is from a newer release; update Marchland",
        ));
    }
    ron::from_str(&source.text).map_err(damaged)
}

/// What an import has done, in words.
pub(super) enum Imported {
    Whole(String),
    Part(String),
}

/// Adds all that an exported profile has to this one, and says what was new. Nothing is replaced,
/// so a game that differs on the two sides is then there twice.
pub(super) fn import(
    storage: &Storage,
    records: &mut Records,
    source: &Source,
) -> Result<Imported, FileError> {
    let file: ProfileFile = read(source)?;
    let as_source = |text: &String| Source::new(&source.path, text);
    let mut games: Vec<_> = file.games.iter().map(as_source).collect();
    let save = file.save.as_ref().map(as_source);
    for game in games.iter().chain(&save) {
        let damaged =
            |error: FileError| format!("a game in this profile is damaged: {}", error.cause());
        SaveHeading::read(game).map_err(|error| FileError::new(&source.path, damaged(error)))?;
    }

    let stars = records.star_count();
    records.merge(&file.records);
    let stars = (records.star_count() - stars) as u64;
    let stored = records.clone().store(storage);
    match (save, saves::read_save(storage)) {
        (Some(save), None) if saves::write_first_save(storage, &save).is_ok() => {}
        (Some(save), Some(Ok(own))) if own.text == save.text => {}
        (save, _) => games.extend(save),
    }
    let outcomes: Vec<_> = games.iter().map(|game| entries::add(storage, game)).collect();
    let added = outcomes.iter().filter(|it| **it == Ok(true)).count() as u64;
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    let Some(failure) = stored.as_ref().err().or(failures.first()) else {
        return Ok(Imported::Whole(format!(
            "The profile adds {} and {}.",
            count(added, "game"),
            count(stars, "star")
        )));
    };
    let games = (!failures.is_empty()).then(|| count(failures.len() as u64, "game"));
    let missing: Vec<_> =
        stored.is_err().then(|| "its stars".to_owned()).into_iter().chain(games).collect();
    Ok(Imported::Part(format!(
        "Missing: {}. {} Opening the profile again adds only what is missing.",
        missing.join(" and "),
        sentence(&failure.cause())
    )))
}
