//! Messages over the table: news that passes, and problems that stay until they are mended.

use std::{collections::VecDeque, time::Duration};

use bevy::{platform::time::Instant, prelude::*};

use super::{layout::Panels, theme, widgets::padded, words::describe};
use crate::{
    FileError,
    plugins::{Preparation, TileArt, screen::Stage},
};

const SHOWN_FOR: Duration = Duration::from_secs(5);
const MOST_SHOWN: usize = 4;

#[derive(Resource, Default)]
pub(crate) struct Notices {
    passing: VecDeque<(String, Color, Instant)>,
    pub problem: Option<FileError>,
    /// What the player is waiting for.
    pub working: Option<String>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.add(text.into(), theme::PANEL);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.add(text.into(), theme::WARNING);
    }

    pub fn clear(&mut self) {
        self.passing.clear();
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.passing.front().map(|notice| notice.2)
    }

    fn add(&mut self, text: String, color: Color) {
        self.passing.retain(|notice| notice.0 != text);
        self.passing.push_back((text, color, Instant::now() + SHOWN_FOR));
        self.passing.drain(..self.passing.len().saturating_sub(MOST_SHOWN));
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>().add_systems(Update, show.in_set(Stage::Draw));
}

fn show(
    art: Res<TileArt>,
    preparation: Res<Preparation>,
    mut notices: ResMut<Notices>,
    (mut commands, panels): (Commands, Res<Panels>),
    mut shown: Local<Vec<(String, Color)>>,
) {
    notices.passing.retain(|notice| notice.2 > Instant::now());
    let problems = notices.problem.iter().map(describe).chain(art.problems.iter().take(2).cloned());
    let survey = preparation
        .percent_done()
        .filter(|&done| done > 0)
        .map(|done| format!("Surveying the map… {done}%"));
    let standing = problems
        .map(|text| (text, theme::WARNING))
        .chain(notices.working.clone().or(survey).map(|text| (text, theme::PANEL)));
    let all = standing.chain(notices.passing.iter().map(|(text, color, _)| (text.clone(), *color)));
    let all: Vec<_> = all.collect();
    if all != *shown {
        commands.entity(panels.notices).despawn_children();
        for (text, color) in all.clone() {
            let card = Node { max_width: percent(100), ..padded(default(), 12.0, 6.0) };
            let (fill, words) =
                (BackgroundColor(color.with_alpha(0.94)), children![theme::PLAIN.text(text)]);
            commands.spawn((card, fill, words, Pickable::IGNORE, ChildOf(panels.notices)));
        }
        *shown = all;
    }
}
