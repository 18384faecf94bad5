//! No game, hint or star is lost, whatever is pressed and whenever the program ends.

use std::{fs, path::Path};

use bevy::{ecs::system::RunSystemOnce, input::keyboard::Key, prelude::*};
use marchland::{Scenario, files::level_files, plugins::Request};

use super::Player;
use crate::{
    app::{
        input::Action,
        profile::{Entry, Profile, Records, Storage},
        scenario::{OpenScenario, Puzzle},
    },
    paths::shipped,
    puzzles::Grade,
    solver::{Budget, Incremental, Solver},
};

/// Three presses of Space win it at par.
pub(super) const RACE: &str = r#"grid: Square4, map: ["........", "........"], par: 3,
    units: [(name: "A", at: (0, 0), destination: (6, 0))], flags: [(6, 0)]"#;
const ENDLESS: &str = r#"map: ["......"], units: [(name: "A", at: (0, 0))]"#;

impl Player {
    pub(super) fn entries(&mut self) -> Vec<Entry> {
        self.app.world_mut().run_system_once(|mut profile: Profile| profile.entries()).unwrap()
    }

    /// The turns played in each unfinished game, the fewest first.
    pub(super) fn unfinished(&mut self) -> Vec<u64> {
        let mut turns: Vec<_> = self.entries().iter().map(|it| it.heading.turns_played).collect();
        turns.sort_unstable();
        turns
    }

    pub(super) fn turns(&mut self, count: usize) {
        (0..count).for_each(|_| self.key(Key::Space));
    }

    /// Another window on the same profile.
    pub(super) fn beside(&mut self, fields: &str) -> Self {
        self.entries();
        Self::with_data(fields, Some(self.app.world().resource::<Storage>().folder.clone()))
    }

    /// What the profile on the disk says of the open level.
    pub(super) fn stored_note(&mut self) -> Option<String> {
        self.entries();
        let level = &self.app.world().resource::<OpenScenario>().start;
        let records = stored_records(&self.app.world().resource::<Storage>().folder);
        Some(records.of(level)?.note(level.par()))
    }

    fn take_hint(&mut self) {
        // With its order standing, the hint would only be to press Next Turn, which is free.
        self.key(Key::Backspace);
        self.keys("i");
        self.comes_to_see("Take a hint?");
        self.press("Show the hint");
        self.until(|it| it.app.world().resource::<OpenScenario>().playthrough.is_hinted);
        self.keys("z");
    }
}

pub(super) fn stored_records(data: &Path) -> Records {
    let mut records = Records::default();
    records.refresh(&Storage { folder: data.into() });
    records
}

#[test]
fn loading_again_and_again_keeps_one_entry_and_every_other_game() {
    let mut player = Player::new(ENDLESS);
    for turns in 1..=12 {
        player.act(Action::Restart);
        player.turns(turns.min(3));
    }
    player.key(Key::F5);
    for _ in 0..10 {
        player.key(Key::F9);
        player.turns(1);
    }
    assert_eq!(player.unfinished(), [1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4]);

    player.key(Key::F9);
    let mut next = player.beside(ENDLESS);
    next.continue_last_game();
    assert_eq!(next.board().turns_played(), 3);
}

#[test]
fn an_opened_save_is_stored_at_once_and_only_once() {
    let mut player = Player::new(ENDLESS);
    for version in ["v1", "v2", "v3", "v4", "v1", "v3"] {
        player.act(Action::Open(format!("tests/formats/{version}/save.ron").into()));
    }
    assert_eq!(player.entries().len(), 4);
}

#[test]
fn a_save_of_a_game_that_has_gone_on_keeps_the_later_turn_unless_told_not_to() {
    for (answer, left) in [(None, &[1, 4][..]), (Some("Go on from the save alone"), &[1])] {
        let mut first = Player::new(ENDLESS);
        first.turns(1);
        first.key(Key::F5);
        first.turns(3);
        let mut next = first.beside(ENDLESS);
        next.key(Key::F9);
        match answer {
            Some(label) => next.press(label),
            None => next.key(Key::Enter),
        }
        assert_eq!(next.unfinished(), left);
    }
}

#[test]
fn won_games_replays_and_test_plays_are_not_listed() {
    let mut player = Player::new(RACE);
    player.turns(2);
    assert_eq!(player.unfinished(), [2]);
    player.turns(1);
    assert!(player.entries().is_empty());

    player.act(Action::ShowSolution);
    player.until(|it| it.board().turns_played() == 1);
    assert!(player.entries().is_empty());

    player.keys("e");
    player.press("Swamp");
    player.click((0, 1));
    player.keys("e");
    player.turns(1);
    assert_eq!((player.board().turns_played(), player.entries().len()), (1, 0));
}

#[test]
fn a_look_at_the_editor_does_not_stop_a_game_being_stored() {
    let mut player = Player::new(RACE);
    player.keys("ee");
    player.act(Action::Restart);
    player.turns(1);
    assert_eq!(player.unfinished(), [1]);
}

#[test]
fn two_windows_on_one_game_never_write_over_each_other() {
    let mut a = Player::new(RACE);
    a.turns(1);
    let mut b = a.beside(RACE);
    b.continue_last_game();
    b.click((2, 1));
    b.key(Key::F5);
    b.entries();
    a.key(Key::F5);
    assert!(a.sees("Save over another window's save?"));
    a.key(Key::Escape);

    a.turns(1);
    assert_eq!(a.unfinished(), [1, 2]);
    a.comes_to_see("Another window has played on");
    a.turns(1);
    assert_eq!(a.unfinished(), [1]);
}

#[test]
fn a_game_that_another_window_has_finished_is_not_called_damaged() {
    let mut a = Player::new(RACE);
    a.turns(2);
    let mut b = a.beside(RACE);
    let file = b.entries().remove(0).file;
    a.turns(1);
    a.entries();
    b.act(Action::Continue(file));
    assert!(b.sees("has been finished") && !b.sees("damaged"));
}

#[test]
fn a_card_can_be_deleted_and_brought_back_and_earlier_attempts_lie_under_the_newest() {
    let mut player = Player::new(ENDLESS);
    player.turns(3);
    player.act(Action::Restart);
    player.turns(1);
    player.key(Key::Escape);
    assert!(player.sees("turn 2, ") && player.sees("1 earlier…") && !player.sees("turn 4, "));
    player.press("Delete");
    assert_eq!(player.unfinished(), [3]);
    assert!(player.sees("turn 4, "));
    player.frames(30);
    player.press("Bring it back");
    assert_eq!(player.unfinished(), [1, 3]);
    player.frames(30);
    player.press("1 earlier…");
    assert!(player.sees("Your games") && player.sees("turn 4, ") && player.sees("Download"));
}

#[test]
fn a_game_that_cannot_be_stored_says_so_and_restart_asks_first() {
    let mut player = Player::new(ENDLESS);
    player.entries();
    fs::remove_dir_all(player.path("data")).unwrap();
    fs::write(player.path("data"), "a file where the folder should be").unwrap();
    player.turns(1);
    player.comes_to_see("could not be stored");
    assert!(player.sees("Download this game") && !player.sees("make room"));
    player.key(Key::Escape);
    player.act(Action::Restart);
    assert!(player.sees("Leave this game?") && player.board().turns_played() == 1);
}

#[test]
fn listing_reads_only_the_first_line_and_old_autosaves_are_given_one() {
    let mut player = Player::new(ENDLESS);
    player.entries();
    let file = player.path("data/autosave-1.ron");
    fs::copy("tests/formats/v3/save.ron", &file).unwrap();
    let old = fs::read_to_string(&file).unwrap();
    let listed = player.entries().remove(0).heading.name;
    let (heading, game) = player
        .read("data/autosave-1.ron")
        .split_once('\n')
        .map(|(a, b)| (a.to_owned(), b.to_owned()))
        .unwrap();
    assert_eq!(game, old);
    fs::write(&file, heading + "\nnot a game").unwrap();
    assert_eq!(player.entries()[0].heading.name, listed);
}

#[test]
fn winning_each_shipped_level_leaves_its_star() {
    let mut player = Player::new(ENDLESS);
    let levels = level_files(&shipped("scenarios"));
    for (index, file) in levels.iter().enumerate() {
        let level = Scenario::load(file).unwrap();
        let solver =
            Solver::new(&level.game, Budget::THOROUGH).unwrap().by_turn(level.par().unwrap());
        player.act(Action::Open(file.clone()));
        // Half of them are won after a save and a load, which must not make them another level.
        if index % 2 == 0 {
            player.act(Action::Export);
            let save = player.path(&format!("{index}.ron"));
            player.key(Key::Character(save.to_str().unwrap().into()));
            player.key(Key::Enter);
            player.act(Action::Open(save));
        }
        for command in solver.finish().win.unwrap().commands(0) {
            let request: Request = command.map_units(|id| player.board().entity(id)).unwrap();
            player.app.world_mut().write_message(request);
            player.frames(1);
        }
        player.entries();
        let record = stored_records(&player.path("data")).of(&level);
        assert!(record.is_some_and(|it| it.has_star(None)), "{}", level.name());
    }
    assert_eq!(stored_records(&player.path("data")).star_count(), levels.len());
}

#[test]
fn a_win_is_recorded_whatever_is_pressed_next() {
    for next in [Key::Escape, Key::Character("e".into())] {
        let mut player = Player::new(RACE);
        player.turns(2);
        player.strike(Key::Space);
        player.strike(next);
        player.frames(3);
        assert_eq!(player.stored_note().as_deref(), Some("★ best 3, par 3"));
    }
}

#[test]
fn a_hint_outlasts_quitting_and_loading() {
    let mut quitter = Player::new(RACE);
    quitter.turns(1);
    quitter.take_hint();
    let folder = quitter.end();
    let mut next = Player::with_data(RACE, Some(folder.path().join("data")));
    next.continue_last_game();
    next.turns(2);
    assert_eq!(next.stored_note().as_deref(), Some("✓ with a hint"));

    let mut loader = Player::new(RACE);
    loader.key(Key::F5);
    loader.take_hint();
    loader.key(Key::F9);
    loader.turns(3);
    assert_eq!(loader.stored_note().as_deref(), Some("✓ with a hint"));
}

#[test]
fn a_star_belongs_to_the_level_as_it_was_played() {
    let mut player = Player::new(RACE);
    player.turns(3);
    let reworded = format!("briefing: \"Run.\", {RACE}");
    assert!(player.beside(&reworded).stored_note().is_some());
    assert_eq!(player.beside(&RACE.replacen("........", "...~....", 1)).stored_note(), None);
    assert_eq!(
        player.beside(&RACE.replace("at: (0, 0)", "at: (0, 0), speed: 3")).stored_note(),
        None
    );
}

/// If this fails, the way that levels are told apart has changed, and every player would lose their stars.
#[test]
fn the_records_of_each_release_still_count() {
    let sample = Scenario::load("tests/formats/v3/scenario.ron").unwrap();
    let data = tempfile::tempdir().unwrap();
    for version in ["v4", "v5"] {
        fs::copy(format!("tests/formats/{version}/records.ron"), data.path().join("records.ron"))
            .unwrap();
        assert_eq!(stored_records(data.path()).of(&sample).and_then(|it| it.best), Some(7));
    }
}

#[test]
fn old_results_are_read_into_one_file_and_a_damaged_one_hides_nothing_else() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("results.ron"), r#"{"The Marches": 1, "Easy puzzle 1": 3}"#)
        .unwrap();
    fs::write(data.path().join("marks.ron"), r#"{"Easy puzzle 1": Sta"#).unwrap();
    let mut player = Player::with_data(RACE, Some(data.path().into()));
    player.comes_to_see("marks.ron is damaged");
    assert!(
        data.path().join("damaged-1-marks.ron").exists()
            && !data.path().join("results.ron").exists()
    );

    let records = stored_records(data.path());
    let first = Scenario::load(&level_files(&shipped("scenarios"))[0]).unwrap();
    assert!(records.of(&first).unwrap().has_star(None));
    assert_eq!(records.of_puzzle(Puzzle::Numbered(Grade::Easy, 1)).unwrap().best, Some(3));
    let namesake = Scenario::new("The Marches", player.board().whole().clone());
    assert_eq!(records.of(&namesake), None);

    let text = fs::read_to_string(data.path().join("records.ron")).unwrap();
    fs::write(data.path().join("records.ron"), text.replacen("best", "b\0st", 1)).unwrap();
    let mut next = Player::with_data(RACE, Some(data.path().into()));
    next.turns(3);
    assert!(next.stored_note().is_some() && data.path().join("damaged-1-records.ron").exists());
    assert!(stored_records(data.path()).of(&first).is_some());
}

#[test]
fn an_exported_profile_merges_and_loses_nothing_on_either_side() {
    let mut here = Player::new(RACE);
    here.turns(3);
    here.act(Action::Restart);
    here.turns(1);
    here.act(Action::Save);
    here.act(Action::ExportProfile);
    let file = here.path("profile.ron");
    here.key(Key::Character(file.to_str().unwrap().into()));
    here.key(Key::Enter);

    let mut there = Player::new(ENDLESS);
    there.turns(5);
    there.key(Key::F5);
    let own_save = there.read("data/save.ron");
    there.act(Action::Open(file.clone()));
    assert!(there.sees("adds 2 games and 1 star"));
    there.act(Action::Open(file.clone()));
    assert!(there.sees("adds 0 games and 0 stars"));
    assert_eq!((there.unfinished(), there.read("data/save.ron")), (vec![1, 1, 5], own_save));

    let text = fs::read_to_string(&file).unwrap();
    for (bad, cause) in [
        (text.replacen("version: 5", "version: 9", 1), "newer"),
        (text[..text.len() / 2].into(), "cannot be opened"),
    ] {
        fs::write(&file, bad).unwrap();
        there.act(Action::Open(file.clone()));
        assert!(there.sees(cause));
    }
    there.act(Action::Open("docs/pictures/route.png".into()));
    assert!(there.sees("it may be a picture"));
    there.act(Action::Open("tests/formats/v4/profile.ron".into()));
    assert!(there.sees("adds 1 game and 1 star"));
}

#[test]
fn news_is_undone_redone_and_continued_with_its_game() {
    let mut player = Player::new(
        r#"map: ["......", "......"], units: [(name: "A", at: (0, 0), destination: (2, 0))], flags: [(2, 0), (5, 1)]"#,
    );
    let news =
        |it: &Player| it.app.world().resource::<OpenScenario>().playthrough.news.all().count();
    player.turns(1);
    player.click((0, 1));
    let mut counts = vec![news(&player)];
    for key in ["z", "z", "y"] {
        player.keys(key);
        counts.push(news(&player));
    }
    assert_eq!(counts, [1, 1, 0, 1]);

    let mut next = player.beside(ENDLESS);
    next.continue_last_game();
    next.keys("n");
    assert!(next.sees("A takes a flag"));

    // Another move takes the place of the turn that was undone, and its news with it.
    player.keys("z");
    player.click((0, 1));
    player.keys("zy");
    assert_eq!(news(&player), 0);
}
