//! The colours and type round the board.

use bevy::prelude::*;

use crate::plugins::screen::BOLD;

pub(crate) const TABLE: Color = Color::srgb(0.1, 0.125, 0.14);
pub(crate) const PANEL: Color = Color::srgb(0.15, 0.18, 0.2);
pub(crate) const RULE: Color = Color::srgb(0.27, 0.31, 0.33);
pub(crate) const BUTTON: Color = Color::srgb(0.23, 0.275, 0.3);
pub(crate) const TEXT: Color = Color::srgb(0.95, 0.93, 0.87);
pub(crate) const GREY: Color = Color::srgb(0.66, 0.7, 0.7);
pub(crate) const GOLD: Color = Color::srgb(0.98, 0.8, 0.28);
pub(crate) const GOOD: Color = Color::srgb(0.5, 0.92, 0.5);
pub(crate) const WARNING: Color = Color::srgb(0.5, 0.17, 0.13);

pub(crate) const PLAIN: Style = Style { size: 13.0, bold: false, color: TEXT };
pub(crate) const STRONG: Style = Style { bold: true, ..PLAIN };
pub(crate) const SMALL: Style = PLAIN.sized(12.0);
pub(crate) const FAINT: Style = SMALL.colored(GREY);
pub(crate) const HEADING: Style = STRONG.sized(10.0).colored(GREY);
pub(crate) const TITLE: Style = STRONG.sized(15.0);
pub(crate) const BIG: Style = STRONG.sized(18.0);

/// A text keeps its style, so that a button can give it its colour back.
#[derive(Component, Clone, Copy)]
pub(crate) struct Style {
    size: f32,
    bold: bool,
    pub color: Color,
}

impl Style {
    pub const fn sized(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub const fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub fn font(self) -> TextFont {
        TextFont::from_font_size(self.size).with_font(if self.bold { BOLD } else { default() })
    }

    pub fn text<S: Into<String>>(self, text: S) -> impl Bundle + use<S> {
        self.breaking(text.into(), LineBreak::WordOrCharacter)
    }

    /// A text that does not wrap.
    pub fn line<S: Into<String>>(self, text: S) -> impl Bundle + use<S> {
        (self.breaking(text.into(), LineBreak::NoWrap), Node { flex_shrink: 0.0, ..default() })
    }

    fn breaking(self, text: String, linebreak: LineBreak) -> impl Bundle {
        let layout = TextLayout::linebreak(linebreak);
        (Text(text), self.font(), TextColor(self.color), layout, Pickable::IGNORE, self)
    }
}

pub(super) fn plugin(app: &mut App) {
    // Bevy's own font has only ASCII, and names may be in any script.
    app.add_systems(Startup, |mut fonts: ResMut<Assets<Font>>| -> Result {
        Ok(fonts.insert(AssetId::default(), Font::from_bytes(dejavu::sans::regular().to_vec()))?)
    });
}
