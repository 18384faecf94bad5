//! What the solver does for the player: hints, "Show me", puzzles and the race.

use bevy::input::keyboard::Key;

use super::Player;
use crate::app::{
    assist::Forecast,
    menus::first_game,
    profile::Storage,
    scenario::{OpenScenario, Puzzle},
};

/// Won in 3 by way of the middle flag. The near one first is too slow.
pub(super) const RACE: &str = r#"rules: (end_when_certain: true), computer: ["Rival"], par: 3,
    map: ["..........", ".........."], flags: [(0, 1), (5, 0), (7, 1)],
    units: [(name: "A", at: (2, 0)), (name: "R", at: (9, 0), team: "Rival", speed: "1/2")]"#;
pub(super) const LOST: &str = r#"computer: ["Rival"], par: 2, map: [".........."], flags: [(4, 0)],
    units: [(name: "A", at: (0, 0)), (name: "R", at: (7, 0), team: "Rival", speed: 1)]"#;

#[test]
fn hints_lead_to_par_and_that_earns_no_star_even_after_a_save() {
    let mut player = Player::new(LOST);
    player.press("Hint");
    player.comes_to_see("earns no ★");
    player.press("Show the hint");
    assert!(player.sees("Somebody must make for the ringed flag") && !player.sees("Send A"));
    player.keys("i");
    player.comes_to_see("Hint: Send A to the flag at (4, 0)");
    player.click((4, 0));
    player.keys("i");
    player.comes_to_see("Hint: Press Next Turn");
    [Key::Space, Key::F5, Key::F9, Key::Space].into_iter().for_each(|key| player.key(key));
    player.comes_to_see("on par. With a hint it earns no ★");
    player.key(Key::Escape);
    player.key(Key::Escape);
    assert!(player.sees("Resume") && !player.sees("1 star"));
}

#[test]
fn a_hint_that_is_declined_or_only_says_next_turn_costs_nothing() {
    let mut player = Player::new(LOST);
    player.press("Hint");
    player.comes_to_see("Take a hint?");
    player.press("Not now");
    player.click((4, 0));
    player.keys("i");
    player.comes_to_see("Hint: Press Next Turn");
    (0..2).for_each(|_| player.key(Key::Space));
    player.comes_to_see("on par. ★");
}

#[test]
fn the_hud_says_when_the_race_is_lost_and_a_hint_when_there_is_no_way_to_par() {
    let mut player = Player::new(RACE);
    let first_to = |player: &Player, flag: (i32, i32)| {
        let flags = &player.app.world().resource::<Forecast>().outlook.flags;
        flags.iter().find(|it| it.flag == flag.into()).map(|it| (it.team.clone(), it.turns))
    };
    assert_eq!(first_to(&player, (7, 1)), Some(("Rival".into(), 2)));
    player.click((5, 0));
    assert_eq!(first_to(&player, (5, 0)), Some(("Player".into(), 2)));
    assert!(player.sees("you lose to Rival"));
    player.key(Key::Space);
    player.keys("i");
    player.comes_to_see("no way to par");
}

#[test]
fn after_a_loss_show_me_plays_the_win_and_records_nothing() {
    let mut player = Player::new(LOST);
    (0..3).for_each(|_| player.key(Key::Space));
    player.comes_to_see("You lost");
    assert!(player.sees("decided it for Rival in turn 3") && !player.sees("against a par"));
    let flag = player.on_screen((4, 0));
    let title = player.find(|it| it == "Retry").unwrap();
    assert!((flag.x < 640.0) != (title.x < 640.0), "the panel is on the other side");
    player.press("Show me");
    player.comes_to_see("The solver plays: Send A to the flag at (4, 0). That is to take a flag.");
    player.comes_to_see("The solver's win");
    assert_eq!((player.board().winner(), player.board().turns_played()), (Some("Player"), 2));
    player.entries();
    assert!(!super::profile::stored_records(&player.path("data")).has_any_named("Test"));
}

#[test]
fn the_fog_lifts_at_the_end_for_good() {
    let mut player = Player::new(
        r#"rules: (fog: true), map: [".......^"], flags: [(1, 0)], units: [(name: "A", at: (0, 0), speed: 1)]"#,
    );
    player.click((1, 0));
    assert!(!player.rows()[0].contains('^'));
    player.key(Key::Space);
    assert!(player.rows()[0].contains('^') && !player.board().can_undo());
}

#[test]
fn the_menu_keeps_the_stars_of_puzzles_and_the_days_in_a_row() {
    let mut player = Player::new(LOST);
    let today = chrono::Local::now().date_naive();
    let earlier = [1, 2, 4].map(|ago| Puzzle::Daily(today - chrono::Days::new(ago)).name());
    let results: Vec<_> = earlier.iter().map(|name| format!("{name:?}: 9")).collect();
    std::fs::create_dir_all(player.path("data")).unwrap();
    std::fs::write(player.path("data/results.ron"), format!("{{{}}}", results.join(","))).unwrap();
    player.key(Key::Escape);
    assert!(player.sees("2 days in a row"));
    player.press("Easy puzzles");
    player.press("Easy puzzle 1");
    player.comes_to_see("Take three of the five flags");

    player.win();
    player.comes_to_see("on par. ★");
    assert!(player.sees("Next: Easy puzzle 2"));
    player.key(Key::Escape);
    player.key(Key::Escape);
    assert!(player.sees("1 star") && player.sees("★ 1 of 50"));
}

#[test]
fn a_new_start_opens_the_first_scenario_without_a_star() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage { folder: folder.path().into() };
    storage.write("results.ron", r#"{"The Marches": 5, "The King's Road": 9}"#).unwrap();
    assert_eq!(first_game(None, &storage).unwrap().start.name(), "The King's Road");
}

#[test]
fn the_editor_offers_a_par_warns_of_a_loose_one_and_takes_one_from_a_test_play() {
    let mut player = Player::new(&LOST.replace("par: 2,", ""));
    let par = |player: &Player| player.app.world().resource::<OpenScenario>().start.par();
    player.keys("e");
    player.press("Map");
    player.press("Par");
    player.comes_to_see("The solver wins in 2 turns, and no win is quicker");
    player.key(Key::Enter);
    assert_eq!(par(&player), Some(2));
    player.press("Par");
    player.keys("7");
    player.key(Key::Enter);
    player.comes_to_see("A par of 7 can be beaten");

    player.keys("e");
    player.click((4, 0));
    (0..2).for_each(|_| player.key(Key::Space));
    player.comes_to_see("Back to the editor");
    player.press("Use as par");
    assert!(par(&player) == Some(2) && player.sees("Editing Test"));
    player.keys("e");
    assert_eq!(player.board().turns_played(), 0);
}

#[test]
fn the_editor_opens_a_recent_file_and_its_estimates_ignore_the_fog() {
    let mut player = Player::new(
        r#"rules: (fog: true), map: ["....~~~~."], units: [(name: "A", at: (0, 0), destination: (8, 0))]"#,
    );
    let turns = |player: &Player| {
        player.board().route(player.board().unit_named("A").unwrap()).unwrap().turns()
    };
    assert_eq!(turns(&player), Some(4));
    player.keys("e");
    assert!(player.sees("Lift the fog?") && turns(&player) == Some(4));
    player.press("Open the editor");
    assert_eq!(turns(&player), Some(6));
    player.keys("n");
    player.key(Key::Enter);
    player.until(|player| player.path("data/recent.ron").exists());
    player.press("Open");
    let recent = player.find(|text| text.starts_with("s.ron, in ")).unwrap();
    player.tap(recent);
    assert!(player.sees("Editing Test"));
}

#[test]
fn enter_makes_the_world_after_a_click_on_an_arrow() {
    let mut player = Player::new(LOST);
    player.key(Key::Escape);
    player.press("Random world");
    assert!(player.sees("Seed"));
    player.keys("7");
    player.press("▶");
    player.key(Key::Enter);
    player.comes_to_see("World 7");
    assert!(player.sees("Par is"));
}
