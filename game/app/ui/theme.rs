//! The colours and type round the board.

use bevy::{asset::uuid_handle, prelude::*};

/// The colour of outlines, and of text on gold.
pub(crate) const INK: Color = Color::srgb(0.12, 0.11, 0.13);

pub(crate) const TABLE: Color = Color::srgb(0.105, 0.078, 0.062);
pub(crate) const PANEL: Color = Color::srgb(0.19, 0.135, 0.1);
/// The background of a part that is sunk into a panel.
pub(crate) const WELL: Color = Color::srgb(0.14, 0.1, 0.075);
pub(crate) const BRASS: Color = Color::srgb(0.55, 0.41, 0.22);
pub(crate) const BUTTON: Color = Color::srgb(0.32, 0.225, 0.15);
pub(crate) const TEXT: Color = Color::srgb(0.97, 0.92, 0.81);
pub(crate) const GREY: Color = Color::srgb(0.76, 0.67, 0.55);
pub(crate) const GOLD: Color = Color::srgb(0.98, 0.8, 0.28);
pub(crate) const GOOD: Color = Color::srgb(0.62, 0.9, 0.5);
pub(crate) const WARNING: Color = Color::srgb(0.55, 0.17, 0.11);

/// Tints a star into its own shadow.
pub(crate) const UNEARNED: Color = Color::srgba(0.0, 0.0, 0.0, 0.45);
pub(crate) const DEFEAT: Color = Color::srgb(0.13, 0.12, 0.14);
pub(crate) const BAD: Color = Color::srgb(0.95, 0.45, 0.38);

pub(crate) const BOLD: Handle<Font> = uuid_handle!("8e57b1c4-2a90-4d6f-a3c8-0f7b9d41e265");
const SERIF: Handle<Font> = uuid_handle!("c2f4a9d1-3e6b-4f70-b8a2-95d07e1c6b33");

#[derive(Clone, Copy)]
enum Face {
    Regular,
    Bold,
    Serif,
}

pub(crate) const PLAIN: Style = Style { size: 13.0, face: Face::Regular, color: TEXT };
pub(crate) const STRONG: Style = Style { face: Face::Bold, ..PLAIN };
pub(crate) const SMALL: Style = PLAIN.sized(12.0);
pub(crate) const FAINT: Style = SMALL.colored(GREY);
pub(crate) const HEADING: Style = STRONG.sized(10.0).colored(GREY);
pub(crate) const TITLE: Style = Style { size: 16.0, face: Face::Serif, color: TEXT };
pub(crate) const BIG: Style = TITLE.sized(19.0);

/// A text's font and colour. It stays on the text, so that a button can restore the colour.
#[derive(Component, Clone, Copy)]
pub(crate) struct Style {
    size: f32,
    face: Face,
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
        TextFont::from_font_size(self.size).with_font(match self.face {
            Face::Regular => default(),
            Face::Bold => BOLD,
            Face::Serif => SERIF,
        })
    }

    pub fn text<S: Into<String>>(self, text: S) -> impl Bundle + use<S> {
        self.breaking(text.into(), LineBreak::WordOrCharacter)
    }

    /// A text that does not wrap.
    pub fn line<S: Into<String>>(self, text: S) -> impl Bundle + use<S> {
        (self.breaking(text.into(), LineBreak::NoWrap), Node { flex_shrink: 0.0, ..default() })
    }

    pub fn breaking(self, text: String, linebreak: LineBreak) -> impl Bundle {
        let layout = TextLayout::linebreak(linebreak);
        (Text(text), self.font(), TextColor(self.color), layout, Pickable::IGNORE, self)
    }
}

/// Light from above, over whatever colour a node has.
pub(crate) fn sheen() -> BackgroundGradient {
    let stops = [Color::srgba(1.0, 0.85, 0.6, 0.025), Color::BLACK.with_alpha(0.22)];
    LinearGradient::to_bottom(stops.map(ColorStop::auto).into()).into()
}

pub(super) fn plugin(app: &mut App) {
    // Bevy's own font has only ASCII, and names may be in any script.
    app.add_systems(Startup, |mut fonts: ResMut<Assets<Font>>| -> Result {
        fonts.insert(&BOLD, Font::from_bytes(dejavu::sans::bold().to_vec()))?;
        fonts.insert(&SERIF, Font::from_bytes(dejavu::serif::bold().to_vec()))?;
        Ok(fonts.insert(AssetId::default(), Font::from_bytes(dejavu::sans::regular().to_vec()))?)
    });
}
