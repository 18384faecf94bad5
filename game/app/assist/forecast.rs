//! Who gets to each flag first. The squares on the flags, a flag's card and the hint line all read this
//! one playout. While a flag is pointed at, it includes the order that a click would give. It is off in fog.

use std::sync::Arc;

use bevy::{prelude::*, window::RequestRedraw};
use marchland::{
    Command, Game, Tile, UnitId,
    plugins::{
        Board, BoardLayer, BoardQuestion, BoardSystems, BoardView, HoveredTile, PathStyle, Stamp,
        Stamps,
    },
};

use crate::{
    app::{
        board::team_color,
        lookups::TILE,
        play::order_in_play,
        scenario::OpenScenario,
        states::Screen,
        ui::{count, theme},
    },
    news::why_first,
    questions::GameExt,
    solver::{Outlook, Setback, outlook},
    words::shown,
};

#[derive(Resource, Default)]
pub(crate) struct Forecast {
    pub outlook: Arc<Outlook>,
    /// Whether it includes an order that is only pointed at.
    pub is_preview: bool,
}

impl Forecast {
    /// Why a line of a unit's to a flag will not come true, if it will not.
    pub fn setback(&self, game: &Game, id: UnitId) -> Option<String> {
        let &Setback { flag, turns: promised, .. } =
            self.outlook.setbacks.iter().find(|it| it.unit == id)?;
        let name = shown(game.unit(id)?.name());
        let Some(taking) = self.outlook.taking(flag) else {
            return Some(match self.outlook.loss {
                Some((_, turns)) if turns < promised => {
                    format!("{name} gets to the flag too late.")
                }
                _ => format!("A rival will keep {name} from the flag."),
            });
        };
        if game.are_allied(id, taking.unit) {
            let turns = taking.turns;
            return Some(format!(
                "A rival will get in the way of {name}, so the flag takes {turns} turns, not {promised}."
            ));
        }
        let rival = shown(game.unit(taking.unit)?.name());
        Some(match why_first(game, taking.unit, id) {
            _ if taking.turns > promised => {
                format!("A rival will get in the way of {name}, and {rival} takes that flag.")
            }
            Some(why) if taking.turns == promised => {
                format!("{rival} will get to the flag before {name}: {why}.")
            }
            _ => format!(
                "{rival} will get to the flag before {name}, who needs {}.",
                count(promised, "turn")
            ),
        })
    }

    /// What a flag's card says of it.
    pub fn fate(&self, flag: Tile) -> Option<String> {
        match self.outlook.taking(flag) {
            Some(taking) => Some(format!("To {} in {}", taking.team, count(taking.turns, "turn"))),
            None => self
                .outlook
                .setbacks
                .iter()
                .any(|it| it.flag == flag)
                .then(|| "Not taken in time".into()),
        }
    }
}

/// A flag's forecast is a square, so that it cannot be taken for a unit or a route's disc.
struct Square {
    area: Rect,
    text: String,
    color: Color,
}

#[derive(Resource, Default)]
struct Squares(Vec<Square>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Forecast>().init_resource::<Squares>().add_systems(
        Update,
        (
            (look_ahead, place_squares).chain().in_set(BoardSystems::Animate),
            draw_squares.in_set(BoardSystems::Draw),
        ),
    );
}

fn look_ahead(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    hovered: Res<HoveredTile>,
    screen: Res<State<Screen>>,
    mut question: Local<BoardQuestion<(Option<u64>, Option<Command>), Outlook>>,
    mut forecast: ResMut<Forecast>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    *forecast = default();
    if board.rules().fog || board.is_over() || board.flags().is_empty() {
        return;
    }
    let is_on_flag = board.free_flags().any(|flag| Some(flag) == hovered.tile());
    let is_possible = hovered.routes().iter().any(|(_, route)| route.turns().is_some());
    let order = hovered
        .order()
        .filter(|_| is_on_flag && is_possible && *screen == Screen::Playing)
        .cloned();
    let is_preview = order.is_some();

    let answer = question.ask(&board, (scenario.start.par(), order), |game, (par, order)| {
        let mut game = game.clone();
        game.drop_history();
        if let Some(order) = order {
            game.apply(order_in_play(&game, order)).ok();
        }
        outlook(&game, par)
    });
    match answer {
        Some(outlook) => *forecast = Forecast { outlook, is_preview },
        None => _ = redraw.write(RequestRedraw),
    }
}

/// A square has a `!` where a line of the player's promises otherwise, and moves aside for a preview's number.
fn place_squares(
    board: Res<Board>,
    view: Res<BoardView>,
    forecast: Res<Forecast>,
    hovered: Res<HoveredTile>,
    mut squares: ResMut<Squares>,
    mut lines: ResMut<PathStyle>,
) {
    let Outlook { flags: takings, setbacks, .. } = &*forecast.outlook;
    let mut flags: Vec<_> =
        takings.iter().map(|it| it.flag).chain(setbacks.iter().map(|it| it.flag)).collect();
    flags.retain(|_| view.is_near());
    flags.sort_unstable();
    flags.dedup();

    let height = (TILE * 0.34).clamp(15.0 * view.pixel, 26.0 * view.pixel);
    let square = |&flag: &Tile| {
        let warning = if setbacks.iter().any(|it| it.flag == flag) { "!" } else { "" };
        let (text, color) = match forecast.outlook.taking(flag) {
            Some(taking) => {
                (format!("{}{warning}", taking.turns), team_color(&board, &taking.team))
            }
            None => (warning.to_owned(), theme::DEFEAT),
        };
        let mut previews = hovered.routes().iter().map(|(_, route)| route);
        let has_number =
            previews.any(|it| it.destination() == flag || it.turn_ends().any(|end| end.at == flag));
        let corner = Vec2::new(if has_number { -1.0 } else { 1.0 }, -1.0);
        let centre = board.tile_to_world(flag) + corner * (0.3 * TILE).max(0.6 * height);
        let width = height * (0.65 + 0.35 * text.len() as f32);
        Square { area: Rect::from_center_size(centre, Vec2::new(width, height)), text, color }
    };
    squares.0 = flags.iter().map(square).collect();
    lines.kept_clear = squares.0.iter().map(|square| square.area).collect();
    lines.unnumbered = flags;
}

fn draw_squares(view: Res<BoardView>, squares: Res<Squares>, mut stamps: ResMut<Stamps>) {
    for Square { area, text, color } in &squares.0 {
        let at = area.center();
        for (rim, color) in [(3.0 * view.pixel, theme::TEXT), (0.0, *color)] {
            let half = Vec2::X * (area.width() + rim) / 2.0;
            stamps.bar(BoardLayer::Marker, [at - half, at + half], area.height() + rim, color);
        }
        stamps.label(
            Stamp::new(BoardLayer::Marker, at, area.height() * 0.74, Color::WHITE),
            text.clone(),
        );
    }
}
