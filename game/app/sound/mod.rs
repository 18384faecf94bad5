//! The sounds of selecting, ordering, walking and taking flags, and what plays every `Sound`.

mod cues;
mod mute;
#[cfg(any(feature = "sound", not(target_os = "linux")))]
mod speaker;

use bevy::prelude::*;

#[cfg(any(feature = "sound", not(target_os = "linux")))]
pub(super) use speaker::plugin as speaker_plugin;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((cues::plugin, mute::plugin));
}
