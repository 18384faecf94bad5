//! Which sounds each event asks for, and what is in their files.

use bevy::{input::keyboard::Key, prelude::*};

use super::{Player, answers::LOST, playing::FIELD};
use crate::app::{
    input::{Action, Switches},
    ui::Sound::{self, *},
};

#[derive(Resource, Default)]
struct Heard(Vec<Sound>);

fn listening(fields: &str) -> Player {
    let mut player = Player::new(fields);
    player
        .app
        .init_resource::<Heard>()
        .add_observer(|sound: On<Sound>, mut heard: ResMut<Heard>| heard.0.push(*sound));
    player
}

fn heard(player: &mut Player) -> Vec<Sound> {
    player.frames(150);
    std::mem::take(&mut player.app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn selecting_ordering_and_a_refusal_each_have_a_sound_and_a_restart_has_none() {
    let mut player = listening(FIELD);
    for (tile, sound) in [((0, 3), Select), ((5, 3), Order), ((3, 1), Refusal)] {
        player.click(tile);
        assert_eq!(heard(&mut player), [sound]);
    }
    player.act(Action::Restart);
    assert_eq!(heard(&mut player), []);
}

#[test]
fn steps_sound_of_their_ground_and_a_win_of_its_flag_and_star() {
    let mut player = listening(FIELD);
    let level = r#"(version: 4, name: "T", map: ["..=wT."], flags: [(5, 0)], par: 1,
        units: [(name: "A", at: (0, 0), speed: 9, movement: "fly", destination: (5, 0))])"#;
    std::fs::write(player.path("l.ron"), level).unwrap();
    player.act(Action::Open(player.path("l.ron")));
    player.key(Key::Space);
    assert_eq!(heard(&mut player), [Step, RoadStep, WaterStep, RoughStep, Step, Flag, Win, Star]);
}

#[test]
fn a_loss_sounds_of_the_rival_s_flag() {
    let mut player = listening(LOST);
    (0..3).for_each(|_| player.key(Key::Space));
    assert!(heard(&mut player).ends_with(&[RivalFlag, Loss]));
}

#[test]
fn mute_is_remembered() {
    let data = tempfile::tempdir().unwrap();
    for was_muted in [false, true, false] {
        let mut player = Player::with_data(FIELD, Some(data.path().into()));
        assert_eq!(player.app.world().resource::<Switches>().is_on(&Action::Mute), was_muted);
        player.keys("v");
    }
}

#[test]
fn no_sound_clips_or_clicks_even_beside_two_others() {
    const HEADER: usize = 44;
    for sound in [
        Select, Order, Refusal, Step, RoadStep, RoughStep, WaterStep, Flag, RivalFlag, Ambush, Win,
        Loss, Star,
    ] {
        let samples: Vec<_> = sound.wav()[HEADER..]
            .as_chunks()
            .0
            .iter()
            .map(|&it| i16::from_le_bytes(it).abs())
            .collect();
        let peak = *samples.iter().max().unwrap();
        assert!((1000..i16::MAX / 3).contains(&peak), "{sound:?}");
        let ends = samples[..3].iter().chain(&samples[samples.len() - 3..]);
        assert!(ends.into_iter().all(|&it| it < peak / 20), "{sound:?}");
    }
}
