//! Stars and streaks, where storage fails, links come early and levels borrow names.

use std::fs;

use bevy::input::keyboard::Key;
use chrono::Days;
use marchland::{Scenario, files::level_files};

use super::{
    Player,
    profile::{RACE, stored_records},
    sharing::paste,
};
use crate::{
    app::{
        input::Action,
        scenario::{Fingerprint, OpenScenario, Puzzle, today},
    },
    paths::shipped,
};

impl Player {
    /// Makes every write to the profile fail, or lets them succeed again.
    fn break_storage(&mut self, is_broken: bool) {
        self.entries();
        let data = self.path("data");
        if is_broken {
            fs::remove_dir_all(&data).and_then(|()| fs::write(&data, "a file")).unwrap();
        } else {
            fs::remove_file(data).unwrap();
        }
    }

    fn follow_link(&mut self, date: chrono::NaiveDate) {
        paste(self, &format!("https://example.org/#{date}"));
    }

    fn level_name(&self) -> &str {
        self.app.world().resource::<OpenScenario>().start.name()
    }
}

#[test]
fn a_star_that_could_not_be_stored_is_owed_until_it_is_and_leaving_says_so() {
    let mut player = Player::new(RACE);
    player.turns(2);
    player.break_storage(true);
    player.turns(1);
    player.comes_to_see("could not be stored");
    player.act(Action::Open(shipped("scenarios/01-the-marches.ron")));
    assert!(player.sees("Your latest results could not be stored"));
    player.press("Leave it");
    player.break_storage(false);
    player.key(Key::F5);
    player.entries();
    assert_eq!(stored_records(&player.path("data")).star_count(), 1);
    player.frames(2);
    player.act(Action::Restart);
    assert!(!player.sees("Leave this game?"));
}

#[test]
fn a_profile_that_cannot_be_stored_says_what_is_missing() {
    let mut player = Player::new(RACE);
    player.break_storage(true);
    player.act(Action::Open("tests/formats/v5/profile.ron".into()));
    assert!(player.sees("Missing: its stars and 1 game.") && !player.sees(".ron"));
    player.break_storage(false);
    player.act(Action::Open("tests/formats/v5/profile.ron".into()));
    assert!(player.sees("adds 1 game") && stored_records(&player.path("data")).star_count() == 2);
}

#[test]
fn a_win_within_a_day_of_its_date_counts_and_a_later_puzzle_says_when_it_comes() {
    let mut player = Player::new(RACE);
    let later = today() + Days::new(2);
    player.follow_link(later);
    assert!(
        player.sees(&later.format("comes on %A %-d").to_string()) && player.level_name() == "Test"
    );
    for date in [today() + Days::new(1), today(), today() - Days::new(1)] {
        player.key(Key::Escape);
        player.follow_link(date);
        player.win();
    }
    player.entries();
    assert_eq!(stored_records(&player.path("data")).streak(today() + Days::new(1)), 3);
}

#[test]
fn a_link_that_is_opened_again_offers_the_game_in_progress_and_the_result_owns_up_to_an_undo() {
    let mut player = Player::new(RACE);
    player.follow_link(today());
    player.turns(1);
    let mut next = player.beside(RACE);
    next.follow_link(today());
    next.press("Go on with it");
    assert_eq!(next.board().turns_played(), 1);

    player.keys("z");
    player.win();
    assert!(player.sees("Won at the first try, with turns taken back."));
}

#[test]
fn a_level_with_a_puzzle_s_name_earns_neither_its_star_nor_a_streak() {
    let mut player = Player::new(RACE);
    let daily = Puzzle::Daily(today());
    player.rewrite("s.ron", "Test", &daily.name());
    player.until(|player| player.level_name() == daily.name());
    player.turns(3);
    assert!(player.stored_note().is_some() && !player.sees("Share"));
    let records = stored_records(&player.path("data"));
    assert_eq!((records.of_puzzle(daily), records.streak(today())), (None, 0));
}

#[test]
fn the_records_of_a_newer_release_are_left_alone() {
    let data = tempfile::tempdir().unwrap();
    let newer = "(version: 99, levels: [], hinted: [], medals: [3])";
    fs::write(data.path().join("records.ron"), newer).unwrap();
    let mut player = Player::with_data(RACE, Some(data.path().into()));
    assert!(player.sees("newer release"));
    player.turns(3);
    player.entries();
    assert_eq!(fs::read_to_string(data.path().join("records.ron")).unwrap(), newer);
}

#[test]
fn continue_opens_the_game_that_was_last_on_screen_though_it_has_had_no_move() {
    let mut player = Player::new(RACE);
    player.turns(2);
    let older = player.entries().remove(0).file;
    player.act(Action::Restart);
    player.turns(1);
    player.act(Action::Continue(older));
    let mut next = player.beside(RACE);
    next.continue_last_game();
    assert_eq!(next.board().turns_played(), 2);

    next.follow_link(today());
    let mut last = next.beside(RACE);
    last.continue_last_game();
    assert_eq!(last.level_name(), Puzzle::Daily(today()).name());
}

/// If this fails, every player would lose their star for a level. A level that must change gets a new line.
#[test]
fn each_shipped_level_keeps_its_id() {
    let line = |file| {
        let level = Scenario::load(file).unwrap();
        format!(
            "{} {}\n",
            ron::to_string(&Fingerprint::of(&level.setup_text())).unwrap(),
            level.name()
        )
    };
    let ids: String = level_files(&shipped("scenarios")).into_iter().map(line).collect();
    assert_eq!(ids, fs::read_to_string("tests/formats/level-ids.txt").unwrap());
}
