//! What is on screen at a glance: the buttons, the race and the result.

use bevy::{input::keyboard::Key, prelude::*, ui_widgets::Button, window::RequestRedraw};

use super::{Player, answers::LOST, playing::FIELD};
use crate::{
    app::{board::Confetti, input::Action, states::Overlay, ui::Tooltip},
    paths::shipped,
};

const TIE: &str = r#"computer: ["Rival"], par: 2, map: ["...........", "^^^^^^^^^^^", "..........."], flags: [(4, 0), (2, 2), (0, 2)],
    units: [(name: "Ann", at: (0, 0)), (name: "Bo", at: (9, 2)), (name: "Raider", at: (10, 0), team: "Rival", speed: 3)]"#;

impl Player {
    /// Whether each button on screen has a tooltip.
    fn buttons(&mut self) -> Vec<bool> {
        let world = self.app.world_mut();
        let mut buttons = world
            .query_filtered::<(&ComputedNode, &InheritedVisibility, Has<Tooltip>), With<Button>>();
        buttons.iter(world).filter(|it| !it.0.is_empty() && it.1.get()).map(|it| it.2).collect()
    }

    fn is_at_rest(&mut self) -> bool {
        self.app.world_mut().resource_mut::<Messages<RequestRedraw>>().clear();
        self.frames(1);
        self.app.world().resource::<Messages<RequestRedraw>>().is_empty()
    }
}

#[test]
fn the_first_level_opens_with_few_buttons_and_the_rest_come_when_they_matter() {
    let mut player = Player::new(FIELD);
    player.act(Action::Open(shipped("scenarios/01-the-marches.ron")));
    assert!(player.sees("Next Turn") && player.buttons().len() <= 6, "{}", player.buttons().len());
    player.click((4, 7));
    assert!(
        player.sees("Undo")
            && player.sees("Clear")
            && !player.sees("Rivals")
            && !player.sees("Several")
    );
    player.act(Action::Open(shipped("scenarios/09-the-muster.ron")));
    assert!(player.sees("Several") && player.buttons().into_iter().all(|has_tooltip| has_tooltip));
}

#[test]
fn a_tooltip_names_the_key_once_the_mouse_has_rested() {
    let mut player = Player::new(FIELD);
    let position = player.find(|text| text == "Next Turn").unwrap();
    player.send(CursorMoved { window: player.window, position, delta: None });
    player.frames(5);
    assert!(!player.sees("[Space]"));
    player.frames(30);
    assert!(player.sees("End the turn  [Space]") && player.is_at_rest());
}

#[test]
fn a_flag_has_one_mark_and_a_tie_is_explained_before_and_after() {
    let mut player = Player::new(TIE);
    assert_eq!(player.labels(), ["2", "A", "B", "R"]);
    assert!(player.sees("moves 2nd"));
    player.click((4, 0));
    assert_eq!(player.labels(), ["1", "2!", "A", "B", "R"]);
    assert!(player.sees("Raider will get to the flag before Ann: it is faster."));
    (0..2).for_each(|_| player.key(Key::Space));
    player.comes_to_see("Raider takes the flag before Ann: it is faster.");
}

#[test]
fn a_rival_s_whole_line_is_shown_only_while_it_is_pointed_at() {
    let mut player = Player::new(TIE);
    let position = player.on_screen((10, 0));
    player.send(CursorMoved { window: player.window, position, delta: None });
    player.frames(4);
    assert_eq!(player.labels(), ["1", "2", "A", "B", "R"]);
}

#[test]
fn par_is_not_judged_while_a_unit_lacks_orders() {
    let mut player = Player::new(&format!("{FIELD}, flags: [(2, 0)], par: 1"));
    player.click((0, 2));
    assert!(!player.sees("miss the par"));
    player.key(Key::Tab);
    player.click((1, 3));
    assert!(player.sees("your orders miss the par of 1"));
}

#[test]
fn a_win_bursts_comes_to_rest_and_leaves_the_menu_and_undo_alive() {
    let mut player = Player::new(LOST);
    player.win();
    let has_confetti = |player: &Player| player.app.world().contains_resource::<Confetti>();
    assert!(
        has_confetti(&player)
            && player.sees("Retry")
            && player.sees("Levels")
            && player.sees("Next: ")
    );
    player.until(Player::is_at_rest);
    assert!(!has_confetti(&player));
    player.press("Undo");
    assert!(!player.sees("You won"));

    player.key(Key::Space);
    player.comes_to_see("You won");
    player.app.world_mut().write_message(bevy::input::mouse::MouseButtonInput {
        button: MouseButton::Left,
        state: bevy::input::ButtonState::Pressed,
        window: player.window,
    });
    player.frames(2);
    assert!(!has_confetti(&player));
    player.press("Menu");
    assert_eq!(*player.app.world().resource::<State<Overlay>>(), Overlay::Menu);
}

#[test]
fn the_last_level_leads_to_the_ending() {
    let mut player = Player::new(FIELD);
    std::fs::create_dir_all(player.path("data")).unwrap();
    std::fs::write(player.path("data/results.ron"), r#"{"The Last March": 7}"#).unwrap();
    player.act(Action::Open(shipped("scenarios/15-the-last-march.ron")));
    while !player.board().is_over() {
        player.key(Key::Space);
    }
    player.comes_to_see("You lost");
    player.press("Next: the end of the road");
    assert!(
        player.sees("You won 1 of the 20 levels") && player.sees("A star is left in The Marches")
    );
}

#[test]
fn on_a_phone_the_result_leaves_the_deciding_flag_in_sight() {
    for (width, height) in [(360.0, 640.0), (568.0, 320.0)] {
        let mut player = Player::new(FIELD);
        player.act(Action::Open(shipped("scenarios/02-the-kings-road.ron")));
        player.resize(width, height, 1.0);
        (0..3).for_each(|_| player.key(Key::Space));
        player.comes_to_see("You lost");
        let flag = player.on_screen((10, 5));
        let title = player.find(|text| text == "You lost").unwrap();
        assert!(
            flag.cmpgt(Vec2::splat(70.0)).all() && (title - flag).max_element() > 100.0,
            "{flag} {title}"
        );
    }
}
