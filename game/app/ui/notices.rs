//! Messages to the player: notices that pass, under the board or over a dialog, and problems that stay over it until
//! they are mended.

use std::{collections::VecDeque, time::Duration};

use bevy::{platform::time::Instant, prelude::*, ui_widgets::Button};
use marchland::{
    FileError, Tile,
    plugins::{BoardSystems, Preparation, Request, RequestQueue, TileArt},
};

use super::{
    layout::{Panels, Shape},
    sounds::Sound,
    theme,
    widgets::{padded, sends},
    words::describe,
};

use crate::app::states::Overlay;

const SHOWN_FOR: Duration = Duration::from_secs(5);
/// How long a notice is shown while others are waiting.
const SHOWN_AT_LEAST: Duration = Duration::from_secs(2);
const MOST_SHOWN: usize = 3;
/// News past this many waiting notices goes only to the log.
const MOST_WAITING: usize = 8;

#[derive(Clone, PartialEq)]
pub(crate) struct Notice {
    pub text: String,
    pub is_warning: bool,
    pub place: Option<Tile>,
}

impl Notice {
    fn is_refusal(&self) -> bool {
        self.is_warning && self.place.is_none()
    }
}

/// Brings a tile into view, and points it out.
#[derive(Event, Clone)]
pub(crate) struct ShowPlace(pub Tile);

#[derive(Resource, Default)]
pub(crate) struct Notices {
    /// The notices on show or waiting, each with the time at which it was first shown.
    passing: VecDeque<(Notice, Option<Instant>)>,

    pub problem: Option<FileError>,
    /// What is amiss in the level that is being edited.
    pub warnings: Vec<String>,
    /// What the player is waiting for.
    pub working: Option<String>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.answer(Notice { text: text.into(), is_warning: false, place: None });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.answer(Notice { text: text.into(), is_warning: true, place: None });
    }

    /// Shows an answer to the player's last act, ahead of any news.
    fn answer(&mut self, notice: Notice) {
        self.passing.retain(|(other, _)| other.text != notice.text);
        self.passing.push_front((notice, None));
        self.passing.truncate(MOST_WAITING);
    }

    /// Shows news of the game, after whatever is waiting.
    pub fn report(&mut self, notice: Notice) {
        if self.passing.len() < MOST_WAITING {
            self.passing.push_back((notice, None));
        }
    }

    /// Takes down the answers that are on show, since the player has done something else.
    pub fn clear_answers(&mut self) {
        self.passing.retain(|(notice, since)| notice.place.is_some() || since.is_none());
    }

    pub fn clear(&mut self) {
        self.passing.clear();
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.passing.iter().filter_map(|(_, since)| Some((*since)? + self.time_on_show())).min()
    }

    fn time_on_show(&self) -> Duration {
        let any_waits = self.passing.iter().any(|(_, since)| since.is_none());
        if any_waits { SHOWN_AT_LEAST } else { SHOWN_FOR }
    }
}

type Cards = Vec<(String, Color)>;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .add_systems(Update, (show_news, show_problems).in_set(BoardSystems::Draw));
}

fn card((text, color): (String, Color)) -> impl Bundle {
    let node = Node {
        max_width: percent(100),
        min_width: px(0),
        flex_shrink: 1.0,
        ..padded(default(), 10.0, 3.0)
    };
    (node, BackgroundColor(color), Pickable::IGNORE, children![theme::PLAIN.text(text)])
}

fn show_news(
    mut notices: ResMut<Notices>,
    mut commands: Commands,
    panels: Res<Panels>,
    shape: Res<Shape>,
    overlay: Res<State<Overlay>>,
    mut shown: Local<Vec<Notice>>,
) {
    let time = notices.time_on_show();
    notices.passing.retain(|(_, since)| since.is_none_or(|since| since.elapsed() < time));
    let most = if *shape == Shape::Wide { MOST_SHOWN } else { 1 };
    let mut cards = Vec::new();
    for (notice, since) in notices.passing.iter_mut().take(most) {
        if since.is_none() && notice.is_refusal() {
            commands.trigger(Sound::Refusal);
        }
        since.get_or_insert_with(Instant::now);
        cards.push(notice.clone());
    }
    if cards == *shown && !shape.is_changed() && !overlay.is_changed() {
        return;
    }
    let is_over_dialog = *overlay != Overlay::None;
    let panel = if is_over_dialog { panels.over_dialogs } else { panels.news };
    commands.entity(panels.over_dialogs).despawn_children();
    let under_news =
        if cards.is_empty() || is_over_dialog { Visibility::Inherited } else { Visibility::Hidden };
    commands.entity(panels.briefing).insert(under_news);
    let hint = if *shape == Shape::Wide { Visibility::Inherited } else { under_news };
    commands.entity(panels.hint).insert(hint);
    commands.entity(panels.news).despawn_children().insert(Visibility::Visible);
    for Notice { text, is_warning, place } in cards.iter().cloned() {
        let color = if is_warning { theme::WARNING } else { theme::BUTTON };
        let mut card = commands.spawn((card((text, color)), ChildOf(panel)));
        if is_over_dialog {
            card.insert(Outline::new(px(2), px(0), theme::GOLD));
        } else if let Some(place) = place {
            card.insert((Button, Pickable::default(), sends(ShowPlace(place))));
        }
    }
    *shown = cards;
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
