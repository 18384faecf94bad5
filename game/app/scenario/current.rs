//! The scenario that is open.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use marchland::{
    Artwork, FileError, Game, Scenario,
    files::{SavedGame, Source},
    plugins::Board,
};

use super::{playthrough::Playthrough, save::Notes};
use crate::app::{
    states::Screen,
    ui::{Notices, sentence},
};

/// The one owner of the scenario. The [`Board`] shows a game of it, or in the editor its start.
#[derive(Resource, Clone)]
pub(crate) struct OpenScenario {
    pub start: Scenario,
    pub origin: Option<PathBuf>,
    /// The origin's text when it was last read or written. A saved game follows no file.
    pub text_on_disk: Option<String>,
    pub has_unsaved_edits: bool,
    /// Whether the scenario has been in the editor.
    pub is_test_play: bool,
    /// Whether it has been edited since it was opened. Games of it are then not stored.
    pub is_edited: bool,
    /// The draft from which the unsaved edits were restored, if they were.
    #[cfg(not(target_family = "wasm"))]
    pub restored_from: Option<String>,
    pub is_random_world: bool,
    /// Whether it has just come from a link or a code, which a reload would lose.
    pub is_linked: bool,
    pub playthrough: Playthrough,
    /// The game in progress, while it is not on the board. An edit does away with it.
    pub set_aside: Option<Game>,
}

/// A new board has been laid out.
#[derive(Event, Default)]
pub(crate) struct ScenarioOpened {
    pub keep_view: bool,
    pub is_restart: bool,
}

impl OpenScenario {
    pub fn new(start: Scenario) -> Self {
        Self {
            start,
            origin: None,
            text_on_disk: None,
            has_unsaved_edits: false,
            is_test_play: false,
            is_edited: false,
            #[cfg(not(target_family = "wasm"))]
            restored_from: None,
            is_random_world: false,
            is_linked: false,
            playthrough: Playthrough::new(),
            set_aside: None,
        }
    }

    pub fn from_source(source: Source) -> Result<Self, FileError> {
        let saved = source.playable()?;
        let notes = saved.notes.as_deref().map(Notes::read);
        let is_random_world = notes.as_ref().is_some_and(|notes| notes.is_random_world);
        let playthrough = match notes {
            Some(notes) => Playthrough::of_save(notes, &source.text),
            None => Playthrough::new(),
        };
        let SavedGame { start, origin, game, .. } = saved;
        let text_on_disk = (origin.as_ref() == Some(&source.path)).then_some(source.text);
        Ok(Self {
            origin,
            text_on_disk,
            is_random_world,
            playthrough,
            set_aside: Some(game),
            ..Self::new(start)
        })
    }

    /// The file that the scenario is reloaded from when it changes.
    pub fn file(&self) -> Option<&Path> {
        self.text_on_disk.as_ref().and(self.origin.as_deref())
    }

    /// The pictures of the file, if that is a map made in Tiled.
    fn tiled_map(&self) -> Option<&Artwork> {
        self.start.game.map().artwork().filter(|art| art.files().next() == self.file())
    }

    /// Whether the terrain is reloaded from its file. A saved game brings its own terrain, and a
    /// Tiled map adds to it.
    #[cfg(not(target_family = "wasm"))]
    pub fn follows_terrain_file(&self) -> bool {
        (self.text_on_disk.is_some() || self.origin.is_none()) && self.tiled_map().is_none()
    }

    /// The game to put on the board: when playing the one in progress, and in the editor the start.
    pub fn game_for(&mut self, screen: Screen) -> Game {
        let resumed = self.set_aside.take_if(|_| screen == Screen::Playing);
        if resumed.is_none() && screen == Screen::Playing {
            self.playthrough = Playthrough::new();
        }
        self.playthrough.has_progress |= std::mem::take(&mut self.is_linked);
        let mut game = resumed.unwrap_or_else(|| self.start.game.clone());
        match screen {
            Screen::Playing => game.keep_history(),
            Screen::Editing => game.drop_history(),
        }
        game
    }

    pub fn saved(&self, game: &Game) -> SavedGame {
        let stamp = Some(self.playthrough.stamp());
        let news = self.playthrough.news.all().cloned().collect();
        let mut saved = SavedGame::new(self.start.clone(), self.origin.clone());
        saved.notes = Some(Notes { stamp, news, is_random_world: self.is_random_world }.to_text());
        saved.game = game.clone();
        saved
    }

    /// Puts this scenario on the board, in place of any that is open.
    pub(crate) fn lay_out(mut self, world: &mut World, opened: ScenarioOpened) {
        let game = self.game_for(**world.resource::<State<Screen>>());
        let notes = self.tiled_map().map_or(Vec::new(), |art| art.notes().to_vec());
        world.insert_resource(Board::new(game));
        world.insert_resource(self);
        let mut notices = world.resource_mut::<Notices>();
        notices.clear();
        notes.iter().rev().for_each(|note| notices.tell(sentence(note)));
        world.trigger(opened);
    }
}
