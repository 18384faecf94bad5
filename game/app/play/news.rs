//! Tells the player of flags, of orders that are held up and of what was refused, each when the
//! unit's picture has got to where it happened.

use bevy::prelude::*;
use marchland::{
    Tile, UnitId,
    plugins::{Board, BoardSystems, FogOnScreen, Refused, Report, Request, Slide, TileClick},
};

use crate::{
    app::{
        board::{Ambushed, FallingFlags, FlagRaised},
        input::Action,
        scenario::{News, OpenScenario, ScenarioOpened},
        states::Screen,
        ui::{Notice, Notices, sentence},
    },
    news::{news, why_first},
    words::shown,
};

struct Item {
    piece: Entity,
    at: Tile,
    text: String,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    Flag,
    Sighting,
    Ambush,
    Change,
    Trouble,
}

impl Kind {
    fn is_warning(&self) -> bool {
        matches!(self, Self::Ambush | Self::Trouble)
    }
}

#[derive(Resource, Default)]
struct Untold(Vec<Item>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Untold>()
        .add_observer(|_: On<ScenarioOpened>, mut untold: ResMut<Untold>| untold.0.clear())
        .add_observer(|_: On<Action>, mut notices: ResMut<Notices>| notices.clear_answers())
        .add_systems(
            Update,
            (gather.in_set(BoardSystems::React), tell.in_set(BoardSystems::Think)),
        );
}

fn gather(
    board: Res<Board>,
    mut reports: MessageReader<Report>,
    mut refusals: MessageReader<Refused>,
    mut clicks: MessageReader<TileClick>,
    mut requests: MessageReader<Request>,
    screen: Res<State<Screen>>,
    mut scenario: ResMut<OpenScenario>,
    mut untold: ResMut<Untold>,
    mut notices: ResMut<Notices>,
    mut were_due: Local<Vec<(Tile, UnitId)>>,
) {
    if clicks.read().count() + requests.read().count() > 0 {
        notices.clear_answers();
    }
    let log = &mut scenario.bypass_change_detection().playthrough.news;
    let is_playing = *screen == Screen::Playing;
    let reports: Vec<_> = reports.read().collect();
    let turns_ended = reports.iter().filter(|it| matches!(it, Report::TurnEnded { .. })).count();
    let mut turn = (board.turns_played() + 1).saturating_sub(turns_ended as u64);
    let is_held_up = |report: &&&Report| match report {
        Report::Stepped { unit, .. } => {
            board.id(*unit).is_some_and(|id| board.destination(id).is_some())
        }
        report => matches!(
            report,
            Report::Delayed { .. } | Report::Blocked { .. } | Report::Dropped { .. }
        ),
    };
    let were_held_up: Vec<_> =
        reports.iter().filter(is_held_up).filter_map(|it| board.id(it.unit()?)).collect();
    for report in reports {
        if let Report::TurnEnded { turn: ended, .. } = *report {
            turn = ended + 1;
        }
        if *report == Report::Restored {
            untold.0.clear();
            log.restore(&board);
        }
        let Some(item) = item(&board, report, &were_due, &were_held_up) else { continue };
        if is_playing {
            let is_warning = item.kind.is_warning();
            log.add(&board, News { turn, at: item.at, text: item.text.clone(), is_warning });
        }
        untold.0.push(item);
    }
    if is_playing && !board.can_redo() {
        log.forget_undone();
    }
    refusals.read().for_each(|refused| notices.warn(sentence(&refused.refusal)));
    if board.is_changed() {
        *were_due = due_on_flags(&board);
    }
}

/// The player's units whose lines end on a flag in the coming turn.
fn due_on_flags(board: &Board) -> Vec<(Tile, UnitId)> {
    let own = board.units().filter(|&(id, _)| !board.is_computer(id));
    let bound = own.filter_map(|(id, _)| Some((board.destination(id)?, id)));
    bound.filter(|&(to, id)| board.has_flag(to) && board.turns_to_go(id) == Some(1)).collect()
}

/// The unit of the player's whose move has ended beside a hidden one, short of where it was going.
fn stopped_by(board: &Board, hidden: UnitId, were_held_up: &[UnitId]) -> Option<UnitId> {
    let at = board.unit(hidden).filter(|unit| unit.seen_within().is_some())?.at();
    let beside = board.map().grid().neighbours(at).flat_map(|tile| board.units_at(tile)).copied();
    beside.into_iter().find(|&id| {
        let is_hindered = board.meeting(id, hidden).is_some_and(|it| it.zone || !it.pass);
        is_hindered && !board.is_computer(id) && were_held_up.contains(&id)
    })
}

fn item(
    board: &Board,
    report: &Report,
    were_due: &[(Tile, UnitId)],
    were_held_up: &[UnitId],
) -> Option<Item> {
    let piece = report.unit()?;
    let id = board.id(piece)?;
    if let Report::Sighted { at, .. } = *report {
        let name = shown(board.unit(id)?.name());
        if let Some(victim) = stopped_by(board, id, were_held_up) {
            let text = format!("Ambush! {name} stops {}.", shown(board.unit(victim)?.name()));
            return Some(Item { piece: board.entity(victim)?, at, text, kind: Kind::Ambush });
        }
        let text = format!("{name} comes into sight.");
        return Some(Item { piece, at, text, kind: Kind::Sighting });
    }
    let text = news(board, &report.clone().map_unit(|piece| board.id(piece))?)?;
    match *report {
        Report::FlagTaken { at, .. } => {
            let beaten =
                were_due.iter().find(|&&(flag, own)| flag == at && !board.are_allied(own, id));
            let why = beaten
                .and_then(|&(_, own)| Some((board.unit(own)?.name(), why_first(board, id, own)?)));
            let text = match why {
                Some((loser, why)) => format!(
                    "{} takes the flag before {}: {why}.",
                    shown(board.unit(id)?.name()),
                    shown(loser)
                ),
                None => text,
            };
            Some(Item { piece, at, text, kind: Kind::Flag })
        }
        _ if board.is_computer(id) => None,
        Report::Explored { .. } => {
            Some(Item { piece, at: board.unit(id)?.at(), text, kind: Kind::Change })
        }
        _ => Some(Item { piece, at: board.unit(id)?.at(), text, kind: Kind::Trouble }),
    }
}

fn tell(
    board: Res<Board>,
    fog: Res<FogOnScreen>,
    slides: Query<&Slide>,
    mut untold: ResMut<Untold>,
    mut falling: ResMut<FallingFlags>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let is_due = |item: &mut Item| match item.kind {
        Kind::Sighting => fog.clearness(item.at) > 0.5 || !slides.iter().any(Slide::is_moving),
        Kind::Ambush => !slides.get(item.piece).is_ok_and(Slide::is_moving),
        _ => !slides.get(item.piece).is_ok_and(|it| it.is_short_of(&board, item.at)),
    };
    for Item { at, text, kind, .. } in untold.0.extract_if(.., is_due) {
        match kind {
            Kind::Flag => commands.trigger(FlagRaised(at)),
            Kind::Ambush => commands.trigger(Ambushed(at)),
            _ => {}
        }
        notices.report(Notice { text, is_warning: kind.is_warning(), place: Some(at) });
    }
    let flags = untold.0.iter().filter(|item| item.kind == Kind::Flag).map(|item| item.at);
    falling.set_if_neq(FallingFlags(flags.collect()));
}
