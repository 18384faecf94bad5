//! The rules in Bevy: requests become commands, and events become reports.

use std::ops::Deref;

use bevy::{ecs::entity_disabling::Disabled, prelude::*, window::RequestRedraw};

use super::{
    Board,
    messages::{MovementSystems, Refused, Report, Request, report},
    preparation, requests, tile_types,
};
use crate::{Game, Unit};

/// Plays the [`Board`] by the rules. It does nothing until there is one.
///
/// Added after Bevy's `AssetPlugin`, it also loads terrain files as [`TileTypes`](super::TileTypes).
#[derive(Default)]
pub struct MovementPlugin;

impl Plugin for MovementPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            drop_despawned,
            admit_spawned,
            spawn_missing,
            report_comings_and_goings,
            follow_board,
            requests::apply_requests,
            follow_board,
            tile_types::take_from_board,
            preparation::prepare,
        );
        app.add_message::<Request>()
            .add_message::<Report>()
            .add_message::<Refused>()
            .add_message::<RequestRedraw>()
            .register_type::<Piece>()
            .add_plugins(tile_types::plugin)
            .init_resource::<requests::RequestQueue>()
            .init_resource::<preparation::Preparation>()
            .configure_sets(Update, MovementSystems.run_if(resource_exists::<Board>))
            .add_systems(Update, systems.chain().in_set(MovementSystems));
    }
}

/// Makes an entity a unit on the [`Board`], and dereferences to that [`Unit`] as it is now.
///
/// Spawn one to add a unit, insert another over it to move or change the unit, and despawn or
/// remove it to take the unit away. A new one that is [`Refused`] is removed from its entity,
/// which is hidden until it gets one that is not. A `Disabled` piece stays on the board.
#[derive(Component, Reflect, Debug)]
#[reflect(Component, no_auto_register)]
#[require(Transform, Visibility)]
pub struct Piece {
    unit: Unit,
    on_board: bool,
    is_seen: bool,
}

impl Piece {
    /// A piece that joins the board in the next [`MovementSystems`].
    pub fn new(unit: Unit) -> Self {
        Self { unit, on_board: false, is_seen: true }
    }

    /// False while it is out of the sight of the [`Board::viewer`].
    pub fn is_seen(&self) -> bool {
        self.is_seen
    }
}

impl Deref for Piece {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        &self.unit
    }
}

/// The visibility that an entity had before its piece was refused.
#[derive(Component)]
struct TurnedAway(Visibility);

fn drop_despawned(
    mut board: ResMut<Board>,
    mut gone: RemovedComponents<Piece>,
    pieces: Query<&Piece, Allow<Disabled>>,
) {
    // Nothing was heard while the board was out of the world.
    let missed = if board.is_added() { board.ids.keys().copied().collect() } else { Vec::new() };
    for entity in gone.read().chain(missed).filter(|&entity| !pieces.contains(entity)) {
        if let Some(id) = board.bypass_change_detection().unlink(entity) {
            board.edit(|game| game.remove_unit(id).ok());
        }
    }
}

fn report_comings_and_goings(mut board: ResMut<Board>, mut reports: MessageWriter<Report>) {
    if !board.whole().unreported().is_empty() {
        let events = board.edit(Game::take_events);
        report(&board, events, &mut reports);
    }
}

type Newcomer<'a> = (Entity, &'a mut Piece, &'a mut Visibility, Option<&'a TurnedAway>);

fn admit_spawned(
    mut commands: Commands,
    mut board: ResMut<Board>,
    mut pieces: Query<Newcomer, (Changed<Piece>, Allow<Disabled>)>,
    mut reports: MessageWriter<Report>,
    mut refusals: MessageWriter<Refused>,
) {
    let mut newcomers: Vec<_> = pieces.iter_mut().filter(|it| !it.1.on_board).collect();
    // Ids decide who of equal speed moves first, so they must not depend on archetypes.
    newcomers.sort_by_key(|(entity, ..)| entity.index());
    // Pieces that swap tiles can only do so together.
    let known = newcomers.iter().filter_map(|it| Some((board.id(it.0)?, it.1.unit.clone())));
    if let together @ [_, _, ..] = &*known.collect::<Vec<_>>()
        && let Ok(events) = board.edit(|game| game.replace_units(together.to_vec()))
    {
        report(&board, events, &mut reports);
        newcomers
            .extract_if(.., |it| board.id(it.0).is_some())
            .for_each(|mut it| it.1.on_board = true);
    }
    for (entity, mut piece, mut visibility, turned_away) in newcomers {
        let known = board.id(entity);
        let unit = piece.unit.clone();
        let admitted = match known {
            Some(id) => board
                .edit(|game| game.replace_unit(id, unit))
                .map(|events| report(&board, events, &mut reports)),
            None => board.edit(|game| game.add_unit(unit)).map(|id| board.link(id, entity)),
        };
        piece.on_board = true;
        if let Err(refusal) = admitted {
            warn!("{} cannot be placed: {refusal}", piece.name());
            refusals.write(Refused { piece: Some(entity), refusal, request: None });
            if known.is_none() {
                let before = TurnedAway(std::mem::replace(&mut visibility, Visibility::Hidden));
                commands.entity(entity).try_remove::<Piece>().try_insert_if_new(before);
            }
        } else if let Some(&TurnedAway(before)) = turned_away {
            *visibility = before;
            commands.entity(entity).try_remove::<TurnedAway>();
        }
    }
}

/// Keeps each `Piece` up to date, and despawns those whose units are gone.
fn follow_board(
    mut commands: Commands,
    mut board: ResMut<Board>,
    mut pieces: Query<(Entity, &mut Piece), Allow<Disabled>>,
) {
    if !board.is_changed() {
        return;
    }
    let board = board.bypass_change_detection();
    for (entity, mut piece) in &mut pieces {
        match board
            .id(entity)
            .and_then(|id| Some((board.whole().unit(id)?, board.unit(id).is_some())))
        {
            Some((unit, is_seen)) if (&piece.unit, piece.is_seen) != (unit, is_seen) => {
                (piece.unit, piece.is_seen) = (unit.clone(), is_seen);
            }
            None if piece.on_board => {
                board.unlink(entity);
                commands.entity(entity).try_despawn();
            }
            _ => {}
        }
    }
}

/// Gives each unit that has none an entity.
fn spawn_missing(mut commands: Commands, mut board: ResMut<Board>) {
    if !board.is_changed() {
        return;
    }
    let board = board.bypass_change_detection();
    let unlinked = board.whole().units().filter(|&(id, _)| board.entity(id).is_none());
    for (id, unit) in unlinked.map(|(id, unit)| (id, unit.clone())).collect::<Vec<_>>() {
        let place = Transform::from_translation(board.tile_to_world(unit.at()).extend(0.0));
        let piece = Piece { unit, on_board: true, is_seen: board.unit(id).is_some() };
        board.link(id, commands.spawn((piece, place)).id());
    }
}
