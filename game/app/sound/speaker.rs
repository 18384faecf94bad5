//! Plays each `Sound` through Bevy's audio. That holds the device for as long as its app lasts, so it
//! has a small app of its own, from the first sound until Mute.

#[cfg(target_os = "linux")]
use bevy::audio as bevy_audio;
use bevy::prelude::*;
use bevy_audio::{AudioPlayer, AudioPlugin, AudioSink, AudioSource, PlaybackSettings};

use crate::app::{
    input::{Action, Switches},
    ui::Sound,
};

#[derive(Default)]
struct Speaker(Option<App>);

pub(in crate::app) fn plugin(app: &mut App) {
    app.init_non_send::<Speaker>().add_observer(play).add_observer(close);
}

fn open() -> App {
    let mut app = App::new();
    app.add_plugins((AssetPlugin::default(), AudioPlugin::default()));
    app
}

fn play(sound: On<Sound>, switches: Res<Switches>, mut speaker: NonSendMut<Speaker>) {
    if switches.is_on(&Action::Mute) {
        return;
    }
    let app = speaker.0.get_or_insert_with(open);
    let source = app.world_mut().add_asset(AudioSource { bytes: sound.wav().into() });
    let player = app.world_mut().spawn((AudioPlayer::new(source), PlaybackSettings::DESPAWN)).id();
    app.update();
    // With no device the sound never begins, and so would never end.
    if app.world().get::<AudioSink>(player).is_none() {
        app.world_mut().try_despawn(player).ok();
    }
}

fn close(action: On<Action>, mut speaker: NonSendMut<Speaker>) {
    if *action == Action::Mute {
        speaker.0 = None;
    }
}
