//! Mute, which the profile remembers by whether it has a file.

use bevy::prelude::*;

use crate::app::{
    input::{Action, Switches},
    profile::{Storage, Subject, Writer},
};

const FILE: &str = "muted";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(flip).add_systems(
        Startup,
        |storage: Res<Storage>, mut switches: ResMut<Switches>| {
            switches.set(Action::Mute, storage.has(FILE));
        },
    );
}

fn flip(action: On<Action>, mut switches: ResMut<Switches>, mut writer: ResMut<Writer>) {
    if *action == Action::Mute {
        switches.flip(Action::Mute);
        let is_muted = switches.is_on(&Action::Mute);
        writer.queue(Subject::Mute, move |storage| {
            if is_muted { storage.write(FILE, "") } else { storage.remove(FILE) }.map(|()| None)
        });
    }
}
