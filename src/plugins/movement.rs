//! The rules in Bevy: requests become commands, and events become reports.

use std::ops::Deref;

use bevy::{prelude::*, window::RequestRedraw};

use super::{Board, TileTypes, preparation, tile_types};
use crate::{Refusal, Unit};

/// Plays the [`Board`] by the rules. It does nothing until there is one.
#[derive(Default)]
pub struct MovementPlugin;

impl Plugin for MovementPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            drop_despawned,
            admit_spawned,
            apply_requests,
            follow_board,
            tile_types::take_from_board,
            preparation::prepare,
        );
        app.add_message::<Request>()
            .add_message::<Report>()
            .add_message::<Refused>()
            .add_message::<RequestRedraw>()
            .init_resource::<TileTypes>()
            .init_resource::<preparation::Preparation>()
            .configure_sets(Update, MovementSystems.run_if(resource_exists::<Board>))
            .add_systems(Update, systems.chain().in_set(MovementSystems));
    }
}

/// Where, in `Update`, pieces join and leave the board and [`Request`]s are carried out.
///
/// Send requests before it and read [`Report`]s after it, and both happen in the same frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MovementSystems;

/// A message that asks for a [`Command`](crate::Command), with units named by entity.
pub type Request = crate::Command<Entity>;
impl Message for Request {}

/// A message that tells of an [`Event`](crate::Event), with units named by entity.
pub type Report = crate::Event<Entity>;
impl Message for Report {}

/// A message that a [`Request`] or a new [`Piece`] was refused, and has changed nothing.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The piece concerned, if one was.
    pub piece: Option<Entity>,
    /// Why.
    pub refusal: Refusal,
}

/// Makes an entity a unit on the [`Board`], and dereferences to that [`Unit`] as it is now.
///
/// Spawn one to add a unit, insert another over it to move or change the unit, and despawn or
/// remove it to take the unit away. A new one that is [`Refused`] is removed from its entity.
#[derive(Component, Debug)]
#[require(Transform, Visibility)]
pub struct Piece {
    unit: Unit,
    on_board: bool,
}

impl Piece {
    /// A piece that joins the board in the next [`MovementSystems`].
    pub fn new(unit: Unit) -> Self {
        Self { unit, on_board: false }
    }
}

impl Deref for Piece {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        &self.unit
    }
}

fn drop_despawned(
    mut board: ResMut<Board>,
    mut gone: RemovedComponents<Piece>,
    pieces: Query<&Piece>,
) {
    for entity in gone.read().filter(|&entity| !pieces.contains(entity)) {
        if let Some(id) = board.bypass_change_detection().unlink(entity) {
            board.edit(|game| game.remove_unit(id).ok());
        }
    }
}

fn report(board: &Board, events: Vec<crate::Event>, reports: &mut MessageWriter<Report>) {
    reports
        .write_batch(events.into_iter().filter_map(|event| event.map_unit(|id| board.entity(id))));
}

fn admit_spawned(
    mut commands: Commands,
    mut board: ResMut<Board>,
    mut pieces: Query<(Entity, &mut Piece), Changed<Piece>>,
    mut reports: MessageWriter<Report>,
    mut refusals: MessageWriter<Refused>,
) {
    let mut newcomers: Vec<_> = pieces.iter_mut().filter(|(_, piece)| !piece.on_board).collect();
    // Ids decide who of equal speed moves first, so they must not depend on archetypes.
    newcomers.sort_by_key(|(entity, _)| entity.index());
    for (entity, mut piece) in newcomers {
        let (known, unit) = (board.id(entity), piece.unit.clone());
        let admitted = match known {
            Some(id) => board
                .edit(|game| game.replace_unit(id, unit))
                .map(|events| report(&board, events, &mut reports)),
            None => board.edit(|game| game.add_unit(unit)).map(|id| board.link(id, entity)),
        };
        piece.on_board = true;
        if let Err(refusal) = admitted {
            warn!("{} cannot be placed: {refusal}", piece.name());
            refusals.write(Refused { piece: Some(entity), refusal });
            if known.is_none() {
                commands.entity(entity).try_remove::<Piece>();
            }
        }
    }
}

fn apply_requests(
    mut board: ResMut<Board>,
    mut requests: MessageReader<Request>,
    mut reports: MessageWriter<Report>,
    mut refusals: MessageWriter<Refused>,
) {
    for request in requests.read() {
        let mut piece = None;
        let command = request.clone().map_units(|entity| board.id(*piece.insert(entity)));
        match command
            .ok_or(Refusal::NoSuchUnit)
            .and_then(|command| board.edit(|game| game.apply(command)))
        {
            Ok(events) => report(&board, events, &mut reports),
            Err(refusal) => _ = refusals.write(Refused { piece, refusal }),
        }
    }
}

/// Keeps one entity for each unit, and its `Piece` up to date.
fn follow_board(
    mut commands: Commands,
    mut board: ResMut<Board>,
    mut pieces: Query<(Entity, &mut Piece)>,
) {
    if !board.is_changed() {
        return;
    }
    let board = board.bypass_change_detection();
    for (entity, mut piece) in &mut pieces {
        match board.id(entity).and_then(|id| board.unit(id)) {
            Some(unit) if piece.unit != *unit => piece.unit = unit.clone(),
            None if piece.on_board => {
                board.unlink(entity);
                commands.entity(entity).try_despawn();
            }
            _ => {}
        }
    }
    for (id, unit) in board.snapshot().units() {
        if board.entity(id).is_none() {
            let place = Transform::from_translation(board.tile_to_world(unit.at()).extend(0.0));
            board.link(
                id,
                commands.spawn((Piece { unit: unit.clone(), on_board: true }, place)).id(),
            );
        }
    }
}
