//! Tells the player of flags, of orders that are held up and of what was refused, each when the
//! unit's picture has got to where it happened.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    scenario::ScenarioOpened,
    ui::{Notices, sentence},
};
use crate::{
    Flag, Tile,
    plugins::{Board, Refused, Report, Slide, screen::Stage},
    turns::news,
};

struct Item {
    piece: Entity,
    at: Tile,
    text: String,
    is_flag: bool,
}

#[derive(Resource, Default)]
struct Untold(Vec<Item>);

/// The flags that are taken on the board, but not yet on screen.
#[derive(Resource, Default, PartialEq)]
pub(super) struct FallingFlags(pub HashSet<Tile>);

impl FallingFlags {
    /// The team that a flag is shown to belong to.
    pub fn team<'a>(&self, flag: &'a Flag) -> Option<&'a str> {
        flag.team().filter(|_| !self.0.contains(&flag.at()))
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Untold>()
        .init_resource::<FallingFlags>()
        .add_observer(|_: On<ScenarioOpened>, mut untold: ResMut<Untold>| untold.0.clear())
        .add_systems(Update, (gather, tell).chain().in_set(Stage::Think));
}

fn gather(
    board: Res<Board>,
    (mut reports, mut refusals): (MessageReader<Report>, MessageReader<Refused>),
    (mut untold, mut notices): (ResMut<Untold>, ResMut<Notices>),
) {
    for report in reports.read() {
        if *report == Report::Restored {
            untold.0.clear();
            notices.clear();
        }
        untold.0.extend(item(&board, report));
    }
    refusals.read().for_each(|refused| notices.warn(sentence(&refused.refusal)));
}

fn item(board: &Board, report: &Report) -> Option<Item> {
    let mut subject = None;
    let text = news(board, &report.clone().map_unit(|piece| board.id(*subject.insert(piece)))?)?;
    let (piece, id) = subject.and_then(|piece| Some((piece, board.id(piece)?)))?;
    match *report {
        Report::FlagTaken { at, .. } => Some(Item { piece, at, text, is_flag: true }),
        _ if board.is_computer(id) => None,
        _ => Some(Item { piece, at: board.unit(id)?.at(), text, is_flag: false }),
    }
}

fn tell(
    (board, slides): (Res<Board>, Query<&Slide>),
    (mut untold, mut falling, mut notices): (ResMut<Untold>, ResMut<FallingFlags>, ResMut<Notices>),
) {
    let is_due =
        |item: &mut Item| !slides.get(item.piece).is_ok_and(|it| it.is_short_of(&board, item.at));
    for Item { text, is_flag, .. } in untold.0.extract_if(.., is_due) {
        if is_flag { notices.tell(text) } else { notices.warn(text) }
    }
    let flags = untold.0.iter().filter(|item| item.is_flag).map(|item| item.at);
    falling.set_if_neq(FallingFlags(flags.collect()));
}
