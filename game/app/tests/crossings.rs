//! Ferries, ambushes, neighbours and real time, as a finger meets them.

use bevy::{input::keyboard::Key, prelude::*};
use marchland::plugins::{HoveredTile, TileShade};

use super::{Player, playing::FIELD};
use crate::{
    app::{input::Action, ui::Sound},
    paths::shipped,
};

const STRAIT: &str = r#"map: ["...wwww...", "...wwww...", "...wwww..."], flags: [(9, 0), (9, 2)],
    units: [(name: "Ann", at: (0, 0)), (name: "Bo", at: (0, 1)), (name: "Cy", at: (0, 2)),
    (name: "Ferry", at: (3, 1), movement: "sail", speed: 3, capacity: 2)]"#;

impl Player {
    /// Plays a level on the shipped terrain.
    pub(super) fn on_shipped_terrain(fields: &str) -> Self {
        let mut player = Self::new(FIELD);
        std::fs::write(player.path("l.ron"), format!(r#"(version: 5, name: "T", {fields})"#))
            .unwrap();
        player.act(Action::Open(player.path("l.ron")));
        player
    }

    fn next_turn(&mut self) {
        self.key(Key::Space);
        self.frames(100);
    }
}

#[test]
fn one_click_crosses_as_previewed_and_one_undo_takes_both_orders_back() {
    let mut player = Player::on_shipped_terrain(STRAIT);
    let position = player.on_screen((9, 0));
    player.send(CursorMoved { window: player.window, position, delta: None });
    player.frames(4);
    let previews = player.app.world().resource::<HoveredTile>().routes().to_vec();
    player.click((9, 0));
    assert!(
        previews.len() == 2
            && previews.iter().all(|(id, line)| player.board().route(*id).as_ref() == Some(line))
    );
    player.keys("z");
    assert_eq!((player.destination("Ann"), player.destination("Ferry")), (None, None));
    player.keys("y");
    (0..previews[0].1.turns().unwrap()).for_each(|_| player.next_turn());
    assert_eq!(player.at("Ann"), (9, 0));
}

#[test]
fn a_group_crosses_as_far_as_there_is_room_and_the_rest_are_told_why() {
    let mut player = Player::on_shipped_terrain(STRAIT);
    player.press("All");
    player.click((9, 1));
    let sent = ["Ann", "Bo", "Cy"].iter().filter(|name| player.destination(name).is_some()).count();
    assert!(sent == 2 && player.sees("cannot walk there, and Ferry has no room or"));
}

#[test]
fn one_finger_boards_picks_a_passenger_and_lands() {
    let mut player = Player::on_shipped_terrain(STRAIT);
    player.resize(390.0, 844.0, 1.0);
    player.tap_on("Board");
    player.tap_tile((0, 1));
    player.tap_on("Board");
    (0..2).for_each(|_| player.next_turn());
    player.tap_tile((3, 1));
    assert!(player.sees("2 of 2 aboard") && player.sees("Tap the shore to land its passengers"));
    for name in ["Ann", "Bo", "Ferry"] {
        player.tap_tile((3, 1));
        assert_eq!(player.selected(), name);
    }
    player.tap_tile((8, 1));
    (0..3).for_each(|_| player.next_turn());
    assert!(player.at("Ann").0 >= 7 && player.at("Bo").0 >= 7);
}

#[test]
fn an_ambush_has_its_news_its_mark_and_its_sound() {
    #[derive(Resource)]
    struct Heard;
    let mut player = Player::new(FIELD);
    player.app.add_observer(|sound: On<Sound>, mut commands: Commands| {
        if *sound == Sound::Ambush {
            commands.insert_resource(Heard);
        }
    });
    player.act(Action::Open(shipped("scenarios/the-hollow-way.ron")));
    player.click((10, 4));
    while !player.app.world().contains_resource::<Heard>() {
        assert!(player.board().turns_played() < 2);
        player.next_turn();
    }
    assert!(player.labels().contains(&"!!".into()));
    player.keys("n");
    assert!(player.sees("Ambush! Lurker stops Courier."));
}

#[test]
fn a_neighbour_who_lets_us_pass_says_so_and_has_no_red_wash() {
    let mut player = Player::new(FIELD);
    player.act(Action::Open(shipped("scenarios/the-abbey-lands.ron")));
    for (name, is_at_peace) in [("West porter", true), ("Raider", false)] {
        player.click(player.at(name));
        assert_eq!(player.sees("Lets you pass"), is_at_peace);
        let world = player.app.world_mut();
        let mut shades = world.query::<&TileShade>();
        let is_red =
            |shade: &TileShade| !shade.tiles.is_empty() && shade.fill.to_srgba().blue < 0.5;
        assert_eq!(shades.iter(world).any(is_red), !is_at_peace);
    }
}

#[test]
fn real_time_is_offered_for_a_long_march_and_pauses_when_the_player_is_needed() {
    let lane = r#"map: ["...................."], units: [(name: "A", at: (0, 0))"#;
    let arrives = format!("{lane}]");
    let sights = format!(
        r#"rules: (fog: true), {lane}, (name: "R", at: (9, 0), team: "R")], computer: ["R"]"#
    );
    for (level, to, turns) in [(arrives, 8, 4), (sights, 19, 4)] {
        let mut player = Player::new(&level);
        player.click((4, 0));
        assert!(!player.sees("nothing to decide"));
        player.click((to, 0));
        assert!(player.sees("nothing to decide"));
        player.press("Real time");
        player.frames(400);
        assert!(player.board().turns_played() == turns && player.sees("Resume"));
    }
}

#[test]
fn after_a_random_world_comes_the_offer_of_another() {
    let mut player = Player::new(FIELD);
    player.act(Action::ChooseWorld);
    player.keys("7");
    player.key(Key::Enter);
    player.comes_to_see("World 7");
    [Key::F5, Key::F9].into_iter().for_each(|key| player.key(key));
    player.win();
    player.press("Another world");
    assert!(player.sees("Seed"));
}
