//! Messages: news that passes, under the table, and problems that stay on it until they are mended.

use std::{collections::VecDeque, time::Duration};

use bevy::{platform::time::Instant, prelude::*};

use super::{
    layout::{Panels, Shape},
    theme,
    widgets::padded,
    words::describe,
};
use crate::{
    FileError,
    plugins::{Preparation, Request, RequestQueue, TileArt, screen::Stage},
};

const SHOWN_FOR: Duration = Duration::from_secs(5);
const MOST_SHOWN: usize = 3;

#[derive(Resource, Default)]
pub(crate) struct Notices {
    passing: VecDeque<(String, Color, Instant)>,
    pub problem: Option<FileError>,
    /// What is amiss in the level that is being edited.
    pub warnings: Vec<String>,
    /// What the player is waiting for.
    pub working: Option<String>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.add(text.into(), theme::BUTTON);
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

type Cards = Vec<(String, Color)>;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_systems(Update, (show_news, show_problems).in_set(Stage::Draw));
}

fn card((text, color): (String, Color)) -> impl Bundle {
    let node = Node { max_width: percent(100), ..padded(default(), 10.0, 3.0) };
    (node, BackgroundColor(color), Pickable::IGNORE, children![theme::PLAIN.text(text)])
}

fn show_news(
    mut notices: ResMut<Notices>,
    mut commands: Commands,
    panels: Res<Panels>,
    shape: Res<Shape>,
    mut shown: Local<Cards>,
) {
    notices.passing.retain(|notice| notice.2 > Instant::now());
    let most = if *shape == Shape::Wide { MOST_SHOWN } else { 1 };
    let newest = notices.passing.iter().skip(notices.passing.len().saturating_sub(most));
    let cards: Cards = newest.map(|(text, color, _)| (text.clone(), *color)).collect();
    if cards != *shown {
        shown.clone_from(&cards);
        let cover = BackgroundColor(if cards.is_empty() { Color::NONE } else { theme::PANEL });
        let cards = Children::spawn(SpawnIter(cards.into_iter().map(card)));
        commands.entity(panels.news).despawn_children().insert((cover, cards));
    }
}

#[derive(Component)]
struct Problem;

fn show_problems(
    art: Res<TileArt>,
    preparation: Res<Preparation>,
    notices: Res<Notices>,
    mut commands: Commands,
    panels: Res<Panels>,
    queue: Res<RequestQueue>,
    old: Query<Entity, With<Problem>>,
    mut shown: Local<Cards>,
) {
    let problems = notices.problem.iter().map(describe).chain(art.problems.iter().take(2).cloned());
    let survey = preparation.percent_done().filter(|&done| done > 0);
    let work = match queue.running() {
        Some(Request::NextTurn) => Some("Playing the turn…".into()),
        Some(_) => Some("Planning the routes…".into()),
        None => {
            notices.working.clone().or(survey.map(|done| format!("Surveying the map… {done}%")))
        }
    };
    let problems =
        problems.chain(notices.warnings.iter().cloned()).map(|text| (text, theme::WARNING));
    let cards: Cards = problems.chain(work.map(|text| (text, theme::PANEL))).collect();
    if cards != *shown {
        old.iter().for_each(|old| commands.entity(old).despawn());
        for problem in cards.clone() {
            commands.spawn((Problem, card(problem), ChildOf(panels.offers)));
        }
        *shown = cards;
    }
}
