//! Saves, and files that change under the running game.

use std::fs;

use bevy::input::keyboard::Key;

use super::Player;
use crate::app::profile::Storage;

const LANE: &str = r#"grid: Square4, map: ["......", ".~~~~.", "......"], units: [(name: "A", at: (0, 1), destination: (5, 1))]"#;

impl Player {
    /// The texts of the `.ron` files in its data folder whose names begin so.
    fn stored(&self, prefix: &str) -> Vec<String> {
        let storage = self.app.world().resource::<Storage>();
        let files = storage.files(prefix).into_iter().filter(|file| file.ends_with(".ron"));
        files.filter_map(|file| Some(storage.read(&file).ok()?.text)).collect()
    }

    /// Ends the program with no `AppExit`, and returns its folder.
    pub(super) fn end(self) -> tempfile::TempDir {
        self.folder
    }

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
    first.until(|player| player.stored("autosave").into_iter().any(holds_it));

    let mut second = Player::with_data(LANE, Some(first.path("data")));
    second.keys("z");
    second.continue_last_game();
    assert_eq!((second.at("A"), second.destination("A")), (first.at("A"), Some((0, 0))));
    assert!(!second.sees("Continue last game"));
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_never_overwritten() {
    for (old, new, words) in
        [("version: 5", "version: 9", "newer"), ("progress: (", "progress: ", "is damaged")]
    {
        let mut player = Player::new(LANE);
        player.key(Key::F5);
        player.rewrite("data/save.ron", old, new);
        let unreadable = player.read("data/save.ron");
        player.key(Key::Space);
        player.key(Key::F9);
        assert!(player.sees(words) && player.board().turns_played() == 1);
        player.key(Key::Escape);
        for key in [Key::F5, Key::Space, Key::F9] {
            player.key(key);
        }
        assert_eq!((player.read("data/save.ron"), player.board().turns_played()), (unreadable, 1));
    }
}

#[test]
fn a_failure_to_save_is_shown() {
    let mut player = Player::new(LANE);
    player.until(|player| player.path("data/recent.ron").exists());
    fs::remove_dir_all(player.path("data")).unwrap();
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
    for key in [Key::Space, Key::F5, Key::Space, Key::F9] {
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
    killed.until(|it| it.stored("draft").iter().any(|text| text.contains("..^...")));
    let mut beside = Player::with_data(LANE, Some(killed.path("data")));
    assert!(!beside.sees("Unsaved edits"));
    let killed = killed.end();

    let mut next = Player::with_data(r#"map: ["."], units: []"#, Some(killed.path().join("data")));
    next.press("Not now");
    next.keys("e");
    next.press("Swamp");
    next.click((0, 0));
    next.key(Key::Escape);
    next.press("Unsaved edits…");
    next.press("Restore the edits to Test");
    next.frames(30);
    next.press("Discard the edits");
    assert!(next.sees("Editing Test •") && next.rows()[0] == "..^...");
    next.shortcut("s");
    assert!(fs::read_to_string(killed.path().join("s.ron")).unwrap().contains("..^..."));
    next.until(|next| next.stored("draft").is_empty());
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

#[test]
fn no_restart_or_second_window_destroys_an_unfinished_game() {
    let mut first = Player::new(LANE);
    [Key::Space, Key::Space, Key::Escape].into_iter().for_each(|key| first.key(key));
    first.press("Restart");
    first.key(Key::Space);
    first.until(|player| player.stored("autosave").len() == 2);

    // Both play on from the same autosave.
    let mut second = Player::with_data(LANE, Some(first.path("data")));
    second.continue_last_game();
    second.click((0, 0));
    second.until(|it| it.stored("autosave").iter().any(|text| text.contains("at:(0,0))]")));
    first.click((0, 2));
    let folder = first.end();
    assert_eq!(second.stored("autosave").len(), 3);

    fs::copy("tests/formats/v2/save.ron", folder.path().join("data/autosave.ron")).unwrap();
    second.key(Key::Escape);
    assert!(second.sees("Unfinished games") && second.sees("2 earlier…"));
    second.press("Sample");
    assert_eq!(second.at("Punt"), (6, 1));
}

#[test]
fn whether_saving_asks_goes_by_what_is_stored_now() {
    let mut a = Player::new(LANE);
    [Key::Space, Key::F5].into_iter().for_each(|key| a.key(key));
    a.until(|player| !player.stored("autosave").is_empty());
    let mut b = Player::with_data(LANE, Some(a.path("data")));
    b.continue_last_game();
    [Key::Space, Key::F5].into_iter().for_each(|key| b.key(key));
    assert!(b.sees("Saved."));
    a.key(Key::F5);
    assert!(a.sees("Save over a later turn?"));
    a.key(Key::Escape);

    b.key(Key::Escape);
    b.press("Restart");
    b.key(Key::F5);
    b.frames(30);
    b.press("Save over it");
    a.key(Key::F5);
    assert!(a.sees("Save over another game?"));
}

#[test]
fn a_game_goes_to_a_file_and_back() {
    let mut player = Player::new(LANE);
    let file = player.path("carried.ron").display().to_string();
    for (key, choice) in [(Key::Space, "Save to a file"), (Key::Space, "Open a file")] {
        player.key(key);
        player.key(Key::Escape);
        player.press("Save or open");
        player.press(choice);
        player.key(Key::Character(file.as_str().into()));
        player.key(Key::Enter);
    }
    assert_eq!(player.board().turns_played(), 1);
}

#[test]
fn the_second_half_of_a_double_click_on_a_dialog_does_nothing() {
    let rows = [r#""................","#; 12].concat();
    let mut player = Player::new(&format!(r#"map: [{rows}], units: [(name: "A", at: (0, 0))]"#));
    Player::with_data(LANE, Some(player.path("data"))).key(Key::F5);
    player.key(Key::F5);
    let button = player.find(|text| text == "Cancel").unwrap();
    for _ in 0..2 {
        player.gesture(bevy::input::mouse::MouseButton::Left, &[button]);
        player.frames(2);
        // What the button does may take long, as opening a scenario does.
        std::thread::sleep(std::time::Duration::from_millis(600));
    }
    player.frames(10);
    assert_eq!(player.destination("A"), None);
    player.gesture(bevy::input::mouse::MouseButton::Left, &[button]);
    player.frames(6);
    assert!(player.destination("A").is_some());
}

#[test]
fn files_are_followed_after_their_folder_is_removed_and_made_again() {
    let mut player = Player::with_data(LANE, Some(tempfile::tempdir().unwrap().path().into()));
    let texts = ["s.ron", "t.ron"].map(|name| (name, player.read(name)));
    fs::remove_dir_all(player.path("")).unwrap();
    player.comes_to_see("read this file");
    fs::create_dir(player.path("")).unwrap();
    texts.iter().for_each(|(name, text)| fs::write(player.path(name), text).unwrap());
    player.until(|player| !player.sees("read this file"));
    player.rewrite("t.ron", "movement_cost: 2", "movement_cost: 0.5");
    player.comes_to_see("0.5");
}
