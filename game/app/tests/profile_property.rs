//! Seeded sequences of play, saves, loads, restarts and quits in two windows on one profile.

use std::collections::BTreeSet;

use bevy::{input::keyboard::Key, prelude::*};

use super::{
    Player,
    profile::{RACE, stored_records},
};
use crate::app::{
    input::Action,
    profile::Entry,
    scenario::{Fingerprint, GameId, OpenScenario},
    states::Overlay,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Deed {
    NextTurn,
    Undo,
    Save,
    Load,
    Restart,
    Continue,
    /// Next Turn, and the end of the program so many frames later.
    Quit(usize),
}

/// The game on the board and its turn, unless it is over or nothing has happened in it.
fn open_game(player: &Player) -> Option<(GameId, u64)> {
    let playthrough = &player.app.world().resource::<OpenScenario>().playthrough;
    let is_unfinished = playthrough.has_progress && !player.board().is_over();
    is_unfinished.then_some((playthrough.id, player.board().turns_played()))
}

fn contents<'a>(entries: impl Iterator<Item = &'a Entry>) -> BTreeSet<(String, Fingerprint)> {
    entries.map(|entry| (entry.file.clone(), entry.revision)).collect()
}

#[test]
fn every_unfinished_game_is_still_offered_and_every_win_is_recorded() {
    let mut wins = 0;
    let mut forks = 0;
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let data = tempfile::tempdir().unwrap();
        let start = || Player::with_data(RACE, Some(data.path().into()));
        let mut windows = [start(), start()];
        let mut is_won = false;
        for step in 0..50 {
            let player = &mut windows[rng.usize(..2)];
            let before = player.entries();
            let deed = match rng.u8(..14) {
                0..5 => Deed::NextTurn,
                5 => Deed::Undo,
                6 | 7 => Deed::Save,
                8 => Deed::Load,
                9 => Deed::Restart,
                10..13 => Deed::Continue,
                _ => Deed::Quit(rng.usize(..4)),
            };
            let playthrough = &player.app.world().resource::<OpenScenario>().playthrough;
            let own_entry = playthrough.entry.0.lock().unwrap().clone();
            let position = |it: &Player| (open_game(it), it.board().is_over());
            let was = position(player);
            match deed {
                Deed::NextTurn => player.key(Key::Space),
                Deed::Undo => player.keys("z"),
                Deed::Save => player.key(Key::F5),
                Deed::Load => player.key(Key::F9),
                Deed::Restart => player.act(Action::Restart),
                Deed::Continue if before.is_empty() => {}
                Deed::Continue => player
                    .act(Action::Continue(before[rng.usize(..before.len().min(2))].file.clone())),
                Deed::Quit(frames) => {
                    player.strike(Key::Space);
                    player.frames(frames);
                }
            }
            let now = position(player);
            let game = player.app.world().resource::<OpenScenario>().playthrough.id;
            if now.1 && !was.1 && deed != Deed::Load {
                is_won = true;
                wins += 1;
            }
            if matches!(deed, Deed::Quit(_)) {
                *player = start();
            }
            player.app.world_mut().resource_mut::<NextState<Overlay>>().set(Overlay::None);
            player.frames(2);

            let after = player.entries();
            let context = format!("seed {seed}, step {step}: {deed:?}");
            if let Some((game, turns)) = now.0.filter(|_| now != was) {
                let is_offered =
                    |it: &Entry| it.game() == Some(game) && it.heading.turns_played == turns;
                assert!(after.iter().any(is_offered), "{context}");
            }
            // Only the entry as this window last saw it may change, or on a load one of that game's.
            let is_safe = |it: &&Entry| {
                let is_own = own_entry == Some((it.file.clone(), it.revision));
                it.game() != Some(game) || !(is_own || deed == Deed::Load)
            };
            assert!(
                contents(before.iter().filter(is_safe)).is_subset(&contents(after.iter())),
                "{context}"
            );
            assert!(after.len() <= before.len() + 1, "{context}");
            let games: BTreeSet<_> = after.iter().map(Entry::game).collect();
            forks += usize::from(games.len() < after.len());
            assert_eq!(stored_records(data.path()).star_count(), usize::from(is_won), "{context}");
        }
    }
    assert!(wins > 5 && forks > 5, "the sequences are too tame: {wins} wins, {forks} forks");
}
