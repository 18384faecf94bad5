//! Saves, and files that change under the running game.

use std::fs;

use bevy::input::keyboard::Key;

use super::Player;

const LANE: &str = r#"grid: Square4, map: ["......", ".~~~~.", "......"], units: [(name: "A", at: (0, 1), destination: (5, 1))]"#;

impl Player {
    fn way(&self) -> usize {
        self.board().route(self.board().unit_named("A").unwrap()).unwrap().steps().len()
    }
}

#[test]
fn a_save_opens_after_its_files_are_gone_and_can_be_restarted() {
    let mut player = Player::new(LANE);
    player.key(Key::Space);
    let saved_at = player.at("A");
    player.key(Key::F5);
    player.key(Key::Space);
    ["s.ron", "t.ron"].into_iter().for_each(|name| fs::remove_file(player.path(name)).unwrap());
    player.key(Key::F9);
    assert!(player.sees("turn 3, and that is not saved") && player.at("A") != saved_at);
    player.key(Key::Enter);
    assert_eq!((player.at("A"), player.destination("A")), (saved_at, Some((5, 1))));
    assert!(player.sees("Turn 2") && !player.sees("cannot read") && !player.sees("Cannot read"));
    player.key(Key::Escape);
    player.press("Restart");
    assert_eq!(player.at("A"), (0, 1));
}

#[test]
fn the_autosave_is_the_board_as_it_last_stood_and_outlasts_stray_keys() {
    let mut first = Player::new(LANE);
    first.key(Key::Space);
    first.key(Key::Space);
    first.keys("z");
    first.click((0, 0));
    let holds_it =
        |text: String| text.contains("turns_played: 1") && text.contains("stops:[(at:(0,0))]");
    first.until(|player| fs::read_to_string(player.path("data/autosave.ron")).is_ok_and(holds_it));

    let mut second = Player::with_data(LANE, Some(first.path("data")));
    second.keys("z");
    second.key(Key::Space);
    second.press("Continue your last game");
    assert_eq!((second.at("A"), second.destination("A")), (first.at("A"), Some((0, 0))));
    assert!(!second.sees("Continue your last game"));
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_never_overwritten() {
    for (old, new, words) in
        [("version: 3", "version: 9", "newer"), ("progress: (", "progress: ", "is damaged")]
    {
        let mut player = Player::new(LANE);
        player.key(Key::F5);
        player.rewrite("data/save.ron", old, new);
        let unreadable = player.read("data/save.ron");
        player.key(Key::Space);
        player.key(Key::F9);
        assert!(player.sees(words) && player.board().turns_played() == 1);
        player.key(Key::Escape);
        for key in [Key::F5, Key::Space, Key::F9, Key::Enter] {
            player.key(key);
        }
        assert_eq!((player.read("data/save.ron"), player.board().turns_played()), (unreadable, 1));
    }
}

#[test]
fn a_failure_to_save_is_shown() {
    let mut player = Player::new(LANE);
    fs::write(player.path("data"), "a file where the folder should be").unwrap();
    player.key(Key::F5);
    assert!(player.sees("Not saved"));
}

#[test]
fn a_terrain_change_keeps_the_game_going_and_a_broken_one_is_shown_until_mended() {
    let mut player = Player::new(LANE);
    assert_eq!(player.way(), 7);
    player.rewrite("t.ron", "movement_cost: 2", "movement_cost: 0.5");
    player.comes_to_see("0.5");
    assert_eq!(player.way(), 5);
    player.key(Key::Space);
    player.rewrite("t.ron", "0.5", "oops");
    player.comes_to_see("line 3");
    assert_eq!(player.way(), 1);
    player.rewrite("t.ron", "movement_cost: oops", "walkable: false");
    player.comes_to_see("A cannot stand on Swamp");
    assert!(player.sees("line 3"));
    player.key(Key::Space);
    assert!(!player.sees("cannot stand") && player.board().turns_played() == 2);
    assert_eq!(player.board().map().terrain().cost("walk", "Swamp"), Ok(None));
}

#[test]
fn a_scenario_change_restarts_it_with_the_camera_where_it_was() {
    let mut player = Player::new(LANE);
    player.key(Key::Space);
    player.drag(&[(3, 0), (4, 1)]);
    let corner = player.on_screen((0, 0));
    player.rewrite("s.ron", ".~~~~.", ".~~~~");
    player.comes_to_see("has 5 tiles");
    assert_eq!(player.board().turns_played(), 1);
    player.rewrite("s.ron", ".~~~~", "......");
    player.comes_to_see("Turn 1");
    assert_eq!(
        (player.board().turns_played(), player.way(), player.on_screen((0, 0))),
        (0, 5, corner)
    );
    assert!(!player.sees("has 5 tiles"));
}

#[test]
fn a_missing_image_is_named_until_it_appears() {
    let mut player = Player::new(LANE);
    player.rewrite("t.ron", "movement_cost: 2", "image: \"bog.svg\"");
    player.comes_to_see("bog.svg");
    fs::copy("assets/art/swamp.svg", player.path("bog.svg")).unwrap();
    player.until(|player| !player.sees("bog.svg"));
}

#[test]
fn loading_gives_the_newest_save_after_a_damaged_one_is_deleted() {
    let mut player = Player::new(LANE);
    player.key(Key::F5);
    player.rewrite("data/save.ron", "progress: (", "progress: ");
    player.key(Key::F5);
    fs::remove_file(player.path("data/save.ron")).unwrap();
    for key in [Key::Space, Key::F5, Key::Space, Key::F9, Key::Enter] {
        player.key(key);
    }
    assert_eq!(player.board().turns_played(), 1);
}

#[test]
fn saving_over_another_game_asks_first() {
    let mut first = Player::new(LANE);
    [Key::Space, Key::F5, Key::Space, Key::F5].into_iter().for_each(|key| first.key(key));
    let save = first.read("data/save.ron");
    assert!(save.contains("turns_played: 2"));

    let mut second = Player::with_data(LANE, Some(first.path("data")));
    second.key(Key::F5);
    assert!(second.sees("Test, turn 3, would be lost"));
    second.press("Cancel");
    assert_eq!(first.read("data/save.ron"), save);
    second.shortcut("s");
    second.press("Save over it");
    assert!(first.read("data/save.ron").contains("turns_played: 0"));
}

#[test]
fn edits_outlive_a_kill_and_go_back_to_their_own_file() {
    let mut killed = Player::new(LANE);
    killed.keys("e");
    killed.press("Mountain");
    killed.click((2, 0));
    killed.until(|it| {
        fs::read_to_string(it.path("data/draft.ron")).is_ok_and(|text| text.contains("..^..."))
    });

    let mut next = Player::with_data(r#"map: ["."], units: []"#, Some(killed.path("data")));
    next.press("Restore the edits");
    assert!(next.sees("Editing Test •") && next.rows()[0] == "..^...");
    next.shortcut("s");
    assert!(killed.read("s.ron").contains("..^..."));
    next.until(|_| !killed.path("data/draft.ron").exists());
}

#[test]
fn text_in_a_drawing_is_warned_of() {
    let mut player = Player::new(LANE);
    let drawing =
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><text>B</text></svg>"#;
    fs::write(player.path("bog.svg"), drawing).unwrap();
    player.rewrite("t.ron", "movement_cost: 2", "image: \"bog.svg\"");
    player.comes_to_see("Turn the text into paths");
}
