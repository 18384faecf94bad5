//! Choosing a size, grid, wrap and fog in a dialog.

use bevy::{
    input_focus::{FocusCause, InputFocus, tab_navigation::TabIndex},
    prelude::*,
    text::EditableText,
    ui_widgets::{Activate, observe},
};
use marchland::{Grid, HexLayout, Layout, Refusal, Wrap, plugins::BoardSystems};

use super::{
    dialog::Dialog,
    theme,
    widgets::{button, growing, row},
};
use crate::app::lookups::wrapped_axes;

/// The sizes on offer. All are even, so that any grid can wrap.
const SIZES: [(usize, usize); 9] = [
    (12, 8),
    (20, 14),
    (32, 24),
    (48, 32),
    (64, 48),
    (128, 96),
    (256, 256),
    (512, 512),
    (1024, 1024),
];

/// The choice after this one, and after the last the first.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn after<T: Clone + PartialEq>(choices: &[T], current: &T) -> T {
    stepped(choices, current, 1)
}

fn stepped<T: Clone + PartialEq>(choices: &[T], current: &T, step: isize) -> T {
    let index = choices.iter().position(|choice| choice == current);
    let next = index.map_or(0, |index| (index as isize + step).rem_euclid(choices.len() as isize));
    choices.get(next as usize).unwrap_or(current).clone()
}

#[derive(Resource, Clone, Copy)]
pub(crate) struct GridChoice {
    pub size: (usize, usize),
    layout: Layout,
    wrap: Wrap,
    pub fog: bool,
}

impl Default for GridChoice {
    fn default() -> Self {
        Self { size: SIZES[1], layout: Layout::default(), wrap: Wrap::default(), fog: false }
    }
}

impl GridChoice {
    pub fn grid(self) -> Result<Grid, Refusal> {
        Grid::new(self.size.0, self.size.1, self.layout, self.wrap)
    }
}

#[derive(Component, Clone, Copy)]
enum GridSetting {
    Size,
    Grid,
    Wrap,
    Fog,
}

const SETTINGS: [(&str, GridSetting); 4] = [
    ("Size", GridSetting::Size),
    ("Tiles", GridSetting::Grid),
    ("Edges", GridSetting::Wrap),
    ("Fog", GridSetting::Fog),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GridChoice>().add_systems(Update, show_settings.in_set(BoardSystems::Draw));
}

/// Adds the lines that set the [`GridChoice`].
pub(crate) fn choose_grid(dialog: &mut Dialog) {
    add_lines(dialog, &SETTINGS);
}

/// Adds those lines but the size's, for a dialog in which the size is typed.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn choose_tiles(dialog: &mut Dialog) {
    add_lines(dialog, &SETTINGS[1..]);
}

/// Columns and rows, from a text such as `20 x 14`.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn typed_size(text: &str) -> Result<(usize, usize), String> {
    let parts = text.split(['x', 'X', '×', '*', ',', ' ']).filter(|part| !part.is_empty());
    match parts.map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(width), Ok(height)] => Ok((width, height)),
        _ => Err("A size is columns by rows, such as 20 x 14.".into()),
    }
}

fn add_lines(dialog: &mut Dialog, settings: &[(&'static str, GridSetting)]) {
    use GridSetting::{Fog, Grid, Size, Wrap as Edges};
    for &(label, setting) in settings {
        let arrow = |label, step| {
            let turn = move |_: On<Activate>, mut choice: ResMut<GridChoice>| match setting {
                Size => choice.size = stepped(&SIZES, &choice.size, step),
                Grid => choice.layout = stepped(&Layout::ALL, &choice.layout, step),
                Edges => choice.wrap = stepped(&Wrap::ALL, &choice.wrap, step),
                Fog => choice.fog ^= true,
            };
            (button(label), TabIndex(0), observe(turn), observe(return_to_field))
        };
        let label = (
            Node { width: px(46), flex_shrink: 0.0, ..default() },
            children![theme::FAINT.line(label)],
        );
        let value = (growing(row(0.0)), children![(setting, theme::PLAIN.text(""))]);
        dialog.line((row(4.0), children![label, value, arrow("◀", -1), arrow("▶", 1)]));
    }
}

/// Gives the focus back to the text field after a click, so that Enter still confirms the dialog.
fn return_to_field(
    _: On<Pointer<Release>>,
    field: Single<Entity, With<EditableText>>,
    mut focus: ResMut<InputFocus>,
) {
    focus.set(*field, FocusCause::Navigated);
}

fn show_settings(choice: Res<GridChoice>, mut notes: Query<(&GridSetting, &mut Text)>) {
    for (setting, mut text) in &mut notes {
        text.set_if_neq(match setting {
            GridSetting::Size => Text(format!("{} × {}", choice.size.0, choice.size.1)),
            GridSetting::Grid => Text::new(match choice.layout {
                Layout::Square4 => "Squares, no diagonals",
                Layout::Square8 => "Squares, with diagonals",
                Layout::Hex(HexLayout::OddRows) => "Hexes, odd rows set in",
                Layout::Hex(HexLayout::EvenRows) => "Hexes, even rows set in",
                Layout::Hex(HexLayout::OddColumns) => "Hexes, odd columns lower",
                Layout::Hex(HexLayout::EvenColumns) => "Hexes, even columns lower",
                _ => "Other tiles",
            }),
            GridSetting::Fog => Text::new(if choice.fog { "Only what units see" } else { "None" }),
            GridSetting::Wrap => Text::new(match wrapped_axes(choice.wrap) {
                [false, false] => "The world has edges",
                [true, false] => "East meets west",
                [false, true] => "North meets south",
                [true, true] => "It wraps both ways",
            }),
        });
    }
}
