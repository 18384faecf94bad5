//! Choosing a size, grid and wrap in a dialog.

use bevy::{prelude::*, ui_widgets::Activate};

use super::{dialog::Dialog, theme, widgets::Sendable};
use crate::{Grid, Layout, Refusal, Wrap, plugins::screen::Stage};

/// All are even, so that any grid can wrap.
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
pub(crate) fn after<T: Clone + PartialEq>(choices: &[T], current: &T) -> T {
    let next = choices.iter().position(|choice| choice == current).map_or(0, |index| index + 1);
    choices.get(next).or(choices.first()).unwrap_or(current).clone()
}

#[derive(Resource, Clone, Copy)]
pub(crate) struct GridChoice {
    size: (usize, usize),
    layout: Layout,
    wrap: Wrap,
}

impl Default for GridChoice {
    fn default() -> Self {
        Self { size: SIZES[2], layout: Layout::default(), wrap: Wrap::default() }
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
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<GridChoice>().add_systems(Update, show_settings.in_set(Stage::Draw));
}

/// Opens a dialog that sets the [`GridChoice`], and then triggers `make`.
pub(crate) fn ask_for_grid(commands: &mut Commands, title: &str, make: impl Sendable) {
    let mut dialog = Dialog::question(commands, title);
    dialog.choice("Make it", "", make);
    for (label, setting) in
        [("Size", GridSetting::Size), ("Grid", GridSetting::Grid), ("Wrap", GridSetting::Wrap)]
    {
        let step = move |_: On<Activate>, mut choice: ResMut<GridChoice>| match setting {
            GridSetting::Size => choice.size = after(&SIZES, &choice.size),
            GridSetting::Grid => choice.layout = after(&Layout::ALL, &choice.layout),
            GridSetting::Wrap => choice.wrap = after(&Wrap::ALL, &choice.wrap),
        };
        dialog.row(label, (setting, theme::FAINT.line(""))).observe(step);
    }
    dialog.cancel("Cancel");
}

fn show_settings(choice: Res<GridChoice>, mut notes: Query<(&GridSetting, &mut Text)>) {
    for (setting, mut text) in &mut notes {
        text.set_if_neq(Text(match setting {
            GridSetting::Size => format!("{} × {}  ›", choice.size.0, choice.size.1),
            GridSetting::Grid => format!("{:?}  ›", choice.layout),
            GridSetting::Wrap => format!("{:?}  ›", choice.wrap),
        }));
    }
}
