//! The top bar, the line that says what to do, and the Next Turn button.

use bevy::prelude::*;

use crate::{
    Game,
    app::{
        Action, Session,
        marks::HeatMap,
        pieces::{FREE_FLAG, PieceArt, team_color},
        real_time::RealTime,
        ui::{Does, Panels, Slot, Widget, theme},
    },
    plugins::{Board, Group, Outlook, Selected, screen::View},
    turns::{delays, reason},
};

/// With more teams than this, only the leaders' scores are shown.
const MOST_SCORES: usize = 4;

fn button(label: &str, action: Action) -> Widget {
    Widget::button(label, Does::send(action))
}

/// The left end of the top bar.
pub(crate) fn title(name: &str) -> [Widget; 2] {
    let name = Widget::line(name)
        .bold()
        .size(15.0)
        .grow()
        .styled(|node| node.margin = UiRect::left(px(6)));
    [button("Menu", Action::Menu), name]
}

/// How many flags each team has, and how many are free.
pub(in crate::app) fn scores(game: &Game, art: &PieceArt) -> Vec<Widget> {
    let flags_of = |team| game.flags().iter().filter(|flag| flag.team() == team).count();
    let mut teams: Vec<_> = game.teams().map(|(_, team, _)| (flags_of(Some(team)), team)).collect();
    if teams.len() > MOST_SCORES {
        teams.sort_by_key(|&(flags, _)| std::cmp::Reverse(flags));
    }
    let named = teams.len() <= 2;
    let chip = |flags: usize, name: &str, color: Color| {
        let name: String = name.chars().take(if named { 10 } else { 0 }).collect();
        let parts = [
            Widget::image(&art.flag, 20.0).color(color.lighter(0.12)),
            Widget::line(flags.to_string()).bold().size(15.0),
            Widget::line(name).faint(),
        ];
        Widget::row(parts).gap(3.0).styled(|node| node.flex_shrink = 0.0)
    };
    let taken = teams
        .into_iter()
        .take(MOST_SCORES)
        .map(|(flags, team)| chip(flags, team, team_color(game, team)));
    let free = (flags_of(None) > 0).then(|| chip(flags_of(None), "free", FREE_FLAG));
    taken.chain(free).filter(|_| !game.flags().is_empty()).collect()
}

pub(super) fn top(
    (board, session, art, heat): (Res<Board>, Res<Session>, Res<PieceArt>, Res<HeatMap>),
    mut panels: ResMut<Panels>,
) {
    let turn = Widget::line(format!("Turn {}", board.turns_played() + u64::from(!board.is_over())))
        .bold()
        .size(15.0);
    let par = session.start.par().map(|par| Widget::line(format!("par {par}")).faint());
    let standing = Widget::row(
        [Widget::row([turn.color(theme::GOLD)].into_iter().chain(par))]
            .into_iter()
            .chain(scores(&board, &art)),
    );
    let standing = standing
        .gap(12.0)
        .styled(|node| (node.margin, node.flex_shrink) = (UiRect::right(px(8)), 0.0));
    let buttons = [
        button("Undo", Action::Undo).enabled(board.can_undo()),
        button("Redo", Action::Redo).enabled(board.can_redo()),
        button("Heat", Action::HeatMap).lit(heat.on),
        button("?", Action::Controls),
    ];
    panels
        .show(Slot::Top, title(session.start.name()).into_iter().chain([standing]).chain(buttons));
}

pub(super) fn bottom(
    (board, session, selected): (Res<Board>, Res<Session>, Res<Selected>),
    (clock, view, outlook, group): (Res<RealTime>, Res<View>, Res<Outlook>, Res<Group>),
    mut panels: ResMut<Panels>,
) {
    let unit = selected
        .0
        .and_then(|piece| board.id(piece))
        .and_then(|id| Some((id, board.unit(id)?.name())));
    let any_idle =
        || board.units().any(|(id, _)| !board.is_computer(id) && board.destination(id).is_none());
    let preview = outlook.previews.first().map(|(_, route)| route);
    let cause = outlook.route.as_ref().as_ref().and_then(|route| route.blocked_by());
    let members = group.with(*selected).len();
    let hint = match unit {
        _ if let Some(delays) = preview.and_then(|route| delays(&board, route)) => delays,
        _ if board.is_over() => "The last flag has been taken.".into(),
        None => "You have no units here. Press Next Turn to watch.".into(),
        Some((_, name)) if let Some(cause) = cause => {
            format!("{name} is blocked: {}.", reason(cause))
        }
        Some((id, _)) if members > 1 && board.destination(id).is_none() => {
            format!("Click a tile to send these {members} units there.")
        }
        Some((_, name)) if !view.is_near() => {
            format!("Click a tile to send {name} there, or press C to zoom in on it.")
        }
        Some((id, name)) if board.destination(id).is_none() => {
            format!("Click a tile to send {name} there.")
        }
        Some(_) if clock.on => {
            "Turns pass by themselves. New orders count from the next one.".into()
        }
        Some(_) if any_idle() => {
            "Click another unit or press Tab to give it orders, then Next Turn.".into()
        }
        Some(_) => "Press Next Turn to march.".into(),
    };
    let briefing = Some(session.start.briefing()).filter(|briefing| !briefing.is_empty());
    let briefing = briefing.map(|text| {
        Widget::text(text)
            .styled(|node| (node.max_height, node.overflow) = (vh(20), Overflow::clip()))
    });
    panels.show(
        Slot::Bottom,
        briefing.into_iter().chain([Widget::line(hint)
            .color(theme::GOLD)
            .styled(|node| node.overflow = Overflow::clip())]),
    );
}

pub(super) fn corner(board: Res<Board>, clock: Res<RealTime>, mut panels: ResMut<Panels>) {
    let speed =
        |(speed, label)| button(label, Action::Speed(speed)).lit(clock.speed == speed).width(32.0);
    let speeds = ["1", "2", "3"].into_iter().enumerate().filter(|_| clock.on).map(speed);
    let real_time = Widget::row(
        [button("Real time", Action::RealTime).lit(clock.on).grow()].into_iter().chain(speeds),
    )
    .gap(4.0);
    let label = match (board.is_over(), clock.on, clock.paused) {
        (true, ..) => "Result",
        (_, false, _) => "Next Turn",
        (.., false) => "Pause",
        (.., true) => "Resume",
    };
    let next_turn = button("", Action::NextTurn)
        .over([Widget::line(label).bold().size(18.0)])
        .lit(true)
        .height(44.0);
    panels.show(Slot::Corner, [real_time, next_turn]);
}
