//! The sounds that any part of the game can ask for. `app::sound` plays them.

use bevy::prelude::*;

#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sound {
    Select,
    Order,
    Refusal,
    Step,
    RoadStep,
    RoughStep,
    WaterStep,
    Flag,
    RivalFlag,
    Ambush,
    Win,
    Loss,
    Star,
}

impl Sound {
    /// `sounds/make.py` writes these files. They are built in, since Bevy panics on one that it cannot decode.
    #[cfg(any(test, feature = "sound", not(target_os = "linux")))]
    pub fn wav(self) -> &'static [u8] {
        match self {
            Self::Select => include_bytes!("../../../sounds/select.wav"),
            Self::Order => include_bytes!("../../../sounds/order.wav"),
            Self::Refusal => include_bytes!("../../../sounds/refusal.wav"),
            Self::Step => include_bytes!("../../../sounds/step.wav"),
            Self::RoadStep => include_bytes!("../../../sounds/road-step.wav"),
            Self::RoughStep => include_bytes!("../../../sounds/rough-step.wav"),
            Self::WaterStep => include_bytes!("../../../sounds/water-step.wav"),
            Self::Flag => include_bytes!("../../../sounds/flag.wav"),
            Self::RivalFlag => include_bytes!("../../../sounds/rival-flag.wav"),
            Self::Ambush => include_bytes!("../../../sounds/ambush.wav"),
            Self::Win => include_bytes!("../../../sounds/win.wav"),
            Self::Loss => include_bytes!("../../../sounds/loss.wav"),
            Self::Star => include_bytes!("../../../sounds/star.wav"),
        }
    }
}
