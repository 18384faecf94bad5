//! Level codes in the game, and the daily puzzle.

use std::collections::HashSet;

use bevy::{input::keyboard::Key, prelude::*};
use chrono::Days;

use super::{Player, playing::FIELD, profile::stored_records};
use crate::{
    app::{
        input::Action,
        menus::{CopyText, OpenText},
        scenario::{NUMBERED, Puzzle, today},
    },
    paths::shipped,
};

#[derive(Resource, Default)]
struct Copied(String);

fn player() -> Player {
    let mut player = Player::new(FIELD);
    player.app.init_resource::<Copied>().add_observer(
        |copy: On<CopyText>, mut copied: ResMut<Copied>| copied.0.clone_from(&copy.text),
    );
    player
}

fn copied(player: &Player) -> String {
    player.app.world().resource::<Copied>().0.clone()
}

pub(super) fn paste(player: &mut Player, text: &str) {
    player.app.world_mut().trigger(OpenText(text.into()));
    player.frames(6);
}

#[test]
fn a_level_is_copied_from_the_editor_or_the_menu_and_opened_from_a_message() {
    let mut designer = player();
    designer.act(Action::CopyCode);
    assert!(designer.sees("a terrain or pictures of its own"));
    designer.key(Key::Escape);
    designer.act(Action::Open(shipped("scenarios/02-the-kings-road.ron")));
    ["Menu", "Save or open", "Copy this level's code"]
        .into_iter()
        .for_each(|label| designer.press(label));
    let unedited = copied(&designer);
    designer.keys("e");
    designer.press("Swamp");
    designer.click((5, 0));
    ["Map", "Level code"].into_iter().for_each(|label| designer.press(label));
    assert!(unedited.starts_with("mlevel-") && copied(&designer) != unedited);

    let mut friend = player();
    paste(&mut friend, &unedited[..unedited.len() / 2]);
    assert!(friend.sees("cut short"));
    friend.key(Key::Escape);
    paste(
        &mut friend,
        &format!("Try this: https://example.org/#{} and tell me!", copied(&designer)),
    );
    assert!(
        friend.rows() == designer.rows()
            && friend.entries().len() == 1
            && !friend.sees("level code")
    );
}

#[test]
fn every_day_of_a_year_has_its_own_puzzle_and_then_they_go_round() {
    let places: HashSet<_> = today()
        .iter_days()
        .take(371)
        .map(|date| format!("{:?}", Puzzle::Daily(date).place()))
        .collect();
    assert_eq!(places.len(), 371);
    for date in (today() - Days::new(9)).iter_days().take(371) {
        let puzzle = Puzzle::Daily(date);
        assert!(
            puzzle.place().1 > NUMBERED
                && puzzle.place() == Puzzle::Daily(date + Days::new(371)).place()
        );
        assert_eq!(Puzzle::named(puzzle.load().unwrap().name()), Some(puzzle));
    }
    assert_eq!(format!("{:?}", Puzzle::Daily("2027-01-03".parse().unwrap()).place()), "(Hard, 52)");
}

#[test]
fn the_day_s_win_counts_its_tries_and_its_streak_and_is_shared_and_an_earlier_day_s_adds_no_streak()
{
    let mut player = player();
    ["Menu", "Today's puzzle", "Next Turn"].into_iter().for_each(|label| player.press(label));
    player.act(Action::Restart);
    player.win();
    assert!(player.sees("Won at the 2nd try. 1 day in a row."));
    player.press("Share");
    let shared = copied(&player);
    assert!(
        shared.contains(&Puzzle::Daily(today()).name())
            && shared.contains("on par. ★")
            && shared.contains("2nd try")
    );

    let earlier = today() - Days::new(2);
    player.key(Key::Escape);
    paste(&mut player, &format!("https://example.org/#{earlier}"));
    player.win();
    player.entries();
    let records = stored_records(&player.path("data"));
    assert!(
        records.of_puzzle(Puzzle::Daily(earlier)).is_some()
            && records.streak(today() - Days::new(1)) == 0
    );
    ["Levels", "Calendar"].into_iter().for_each(|label| player.press(label));
    assert!(player.find(|text| text == "★").is_some() && player.sees("Wed"));
}
