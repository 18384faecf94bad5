//! The briefing, and the line that says what to do next.

use bevy::prelude::*;
use marchland::{
    Scenario,
    plugins::{Board, BoardSystems, BoardView, ClickMode, HoveredTile},
};

use crate::{
    app::{
        assist::{Forecast, Hint, Replay},
        board::FallingFlags,
        input::{Place, buttons},
        lookups::seen_or_remembered,
        play::{RealTime, Selection, needs_orders, waits_on_flag},
        scenario::OpenScenario,
        states::Screen,
        ui::{ByTouch, ONLY_WIDE, Panels, count, row, theme},
    },
    news::{delays, reason},
};

#[derive(Component)]
struct Briefing;

#[derive(Component)]
struct Goal;

#[derive(Component)]
struct HintLine;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (brief, hint, fit_hint).in_set(BoardSystems::Draw));
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let under = |panel| (ChildOf(panel), DespawnOnExit(Screen::Playing));
    commands.spawn((Briefing, ONLY_WIDE, theme::PLAIN.text(""), under(panels.briefing)));
    commands.spawn((Goal, ONLY_WIDE, theme::FAINT.text(""), under(panels.briefing)));
    commands.spawn((HintLine, theme::PLAIN.colored(theme::GOLD).text(""), under(panels.hint)));
    commands.spawn((row(6.0), buttons(Place::BottomBar), under(panels.beside_hint)));
}

/// The bottom bar keeps its height, so that the board stays still, and a long hint gets smaller letters.
fn fit_hint(
    panels: Res<Panels>,
    nodes: Query<&ComputedNode>,
    hint: Single<(&Text, &mut TextFont), With<HintLine>>,
) {
    let Ok(frame) = nodes.get(panels.hint) else { return };
    let room = frame.size() * frame.inverse_scale_factor();
    let (text, mut font) = hint.into_inner();
    let fits = |&size: &f32| {
        // A line is 1.2 sizes high, and a letter with its share of the ragged edge 0.58 wide.
        let lines = (room.y / (1.2 * size)).floor();
        text.chars().count() as f32 * 0.58 * size <= lines * room.x
    };
    let size = [13.0, 12.0, 11.0].into_iter().find(fits).unwrap_or(10.0);
    font.set_if_neq(theme::PLAIN.sized(size).font());
}

fn brief(
    scenario: Res<OpenScenario>,
    mut briefing: Single<&mut Text, With<Briefing>>,
    mut aim: Single<&mut Text, (With<Goal>, Without<Briefing>)>,
) {
    // A longer briefing is cut short here, and shown whole in the help.
    const MOST_LETTERS: usize = 320;
    let mut text: String = scenario.start.briefing().chars().take(MOST_LETTERS).collect();
    if text.len() < scenario.start.briefing().len() {
        text += "… The ? button has the rest.";
    }
    briefing.set_if_neq(Text(text.replace('\n', " ")));
    aim.set_if_neq(Text(goal(&scenario.start)));
}

fn hint(
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    selection: Res<Selection>,
    clock: Res<RealTime>,
    view: Res<BoardView>,
    by_touch: Res<ByTouch>,
    mode: Res<ClickMode>,
    falling: Res<FallingFlags>,
    hovered: Res<HoveredTile>,
    hint: Res<Hint>,
    forecast: Res<Forecast>,
    replay: Option<Res<Replay>>,
    mut text: Single<&mut Text, With<HintLine>>,
) {
    let name = |id| board.unit(id).map_or("", |unit| unit.name());
    let whom = match selection.members[..] {
        [only] => name(only).to_owned(),
        ref group => format!("these {} units", group.len()),
    };
    let click = if by_touch.0 { "Tap" } else { "Click" };
    let blocked = selection.blocked.and_then(|id| Some((name(id), board.route(id)?.blocked_by()?)));
    // A click is suggested only if it would replace no order.
    let awaits_order = selection.idle > 0 && selection.ordered == 0;

    let has_orders =
        board.units().any(|(id, _)| !board.is_computer(id) && board.destination(id).is_some());
    let has_all_orders = has_orders && !board.units().any(|(id, _)| needs_orders(&board, id));
    let others = forecast.outlook.setbacks.iter().map(|it| it.unit).filter(|_| has_all_orders);
    let setback =
        selection.members.iter().copied().chain(others).find_map(|id| forecast.setback(&board, id));
    let loss = forecast.outlook.loss.as_ref().filter(|_| has_all_orders || setback.is_some()).map(
        |(rival, turns)| {
            let orders =
                if forecast.is_preview { "With that order alone" } else { "With no more orders" };
            format!("{orders} you lose to {rival} in {}.", count(*turns, "turn"))
        },
    );
    let warnings: Vec<_> = setback.into_iter().chain(loss).collect();
    let on_flag = selection.members.iter().copied().find(|&id| waits_on_flag(&board, id));
    let par = scenario.start.par().filter(|&par| board.turns_played() < par);
    let waits_elsewhere = |(id, _)| needs_orders(&board, id) && !selection.members.contains(&id);

    let line = if board.is_over() {
        if falling.0.is_empty() { "The flags have decided the game.".into() } else { String::new() }
    } else if let Some(replay) = replay {
        replay.text.clone()
    } else if *mode == ClickMode::AddWaypoint {
        format!("{click} the next tile for {whom}.")
    } else if let Some(rival) = selection.inspected.and_then(|id| seen_or_remembered(&board, id)) {
        format!("{click} {} again to go back to your own units.", rival.name())
    } else if *mode == ClickMode::SelectSeveral && selection.members.len() > 1 {
        format!("{click} more units, or a tile to send {whom} there.")
    } else if *mode == ClickMode::SelectSeveral {
        format!("{click} units or drag a box round them, and then {} a tile.", click.to_lowercase())
    } else if let Some(hint) = &hint.text {
        hint.clone()
    } else if let Some(delays) = hovered.route().and_then(|route| delays(&board, route)) {
        delays
    } else if selection.members.is_empty() {
        "You have no units here. Press Next Turn to watch.".into()
    } else if let Some((name, cause)) = blocked {
        format!("{name} is blocked: {}.", reason(cause))
    } else if !warnings.is_empty() {
        warnings.join(" ")
    } else if let Some(par) = par
        && forecast.outlook.misses_par
        && has_all_orders
    {
        format!("As they stand, your orders miss the par of {par}.")
    } else if let Some(id) = on_flag {
        format!("{} takes this flag if it stays here until Next Turn.", name(id))
    } else if !view.is_near() && selection.members.len() == 1 {
        let zoom = if by_touch.0 { "pinch to zoom in" } else { "press C to zoom in on it" };
        format!("{click} a tile to send {whom} there, or {zoom}.")
    } else if let [only] = selection.members[..]
        && awaits_order
        && board.cargo(only).count() > 0
    {
        format!("{click} the shore to land its passengers, or {whom} again to pick one.")
    } else if awaits_order {
        format!("{click} a tile to send {whom} there.")
    } else if clock.on && clock.paused {
        "The game is paused. Press Resume to march.".into()
    } else if clock.on {
        "Turns pass by themselves until you are needed.".into()
    } else if board.units().any(waits_elsewhere) {
        let or_key = if by_touch.0 { "" } else { " or press Tab" };
        format!("{click} another unit{or_key} to give it orders, then Next Turn.")
    } else if let Some(turns) = clock.quiet_turns {
        format!("There is nothing to decide for {turns} turns. Press Real time to let them pass.")
    } else {
        "Press Next Turn to march.".into()
    };
    text.set_if_neq(Text(line));
}

/// How the scenario is won, and what its par is.
pub(crate) fn goal(scenario: &Scenario) -> String {
    let game = &scenario.game;
    let aim = match (game.flags().len(), game.teams().count()) {
        (0, _) => return "There are no flags here, so the game has no end.".into(),
        (1, _) => "The first to end a turn on the flag wins.",
        (_, 1) => "Take every flag to win.",
        (flags, 2) if game.rules().end_when_certain => {
            &format!("The first side with {} of the {flags} flags wins.", flags / 2 + 1)
        }
        _ if game.rules().end_when_certain => "The side that is certain of the most flags wins.",
        _ => "When all flags are taken, the side with the most wins.",
    };
    let par =
        scenario.par().map(|par| format!(" Par is {}: win that fast for a ★.", count(par, "turn")));
    format!("{aim}{}", par.unwrap_or_default())
}
