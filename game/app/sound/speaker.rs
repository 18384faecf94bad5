//! Plays each `Sound` through Bevy's audio.

#[cfg(target_os = "linux")]
use bevy::audio as bevy_audio;
use bevy::prelude::*;
use bevy_audio::{AudioPlayer, AudioPlugin, AudioSource, PlaybackSettings};

use crate::app::{
    input::{Action, Switches},
    ui::Sound,
};

pub(in crate::app) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<AudioPlugin>() {
        app.add_plugins(AudioPlugin::default());
    }
    app.add_observer(play);
}

fn play(
    sound: On<Sound>,
    switches: Res<Switches>,
    mut sources: ResMut<Assets<AudioSource>>,
    mut commands: Commands,
) {
    if !switches.is_on(&Action::Mute) {
        let source = sources.add(AudioSource { bytes: sound.wav().into() });
        commands.spawn((AudioPlayer::new(source), PlaybackSettings::DESPAWN));
    }
}
