//! The colours round the board.

use bevy::prelude::*;

pub(crate) const TABLE: Color = Color::srgb(0.1, 0.125, 0.14);
pub(crate) const PANEL: Color = Color::srgb(0.15, 0.18, 0.2);
pub(crate) const RULE: Color = Color::srgb(0.27, 0.31, 0.33);
pub(crate) const BUTTON: Color = Color::srgb(0.23, 0.275, 0.3);
pub(crate) const TEXT: Color = Color::srgb(0.95, 0.93, 0.87);
pub(crate) const FAINT: Color = Color::srgb(0.66, 0.7, 0.7);
pub(crate) const GOLD: Color = Color::srgb(0.98, 0.8, 0.28);
pub(crate) const GOOD: Color = Color::srgb(0.5, 0.92, 0.5);
pub(crate) const WARNING: Color = Color::srgb(0.5, 0.17, 0.13);
