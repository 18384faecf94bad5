//! The game's state as a resource.

use std::{
    ops::Deref,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use super::geometry::TILE;
use crate::{Game, Tile, UnitId};

/// Tells apart every state of every board, so that work done for one is never shown on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision(u64);

impl Revision {
    fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

/// The [`Game`] being played, to which it dereferences. In fog, once it has a
/// [viewer](Self::set_viewer), it dereferences to that team's view. The rules, sight, undo and
/// [`Game::view`] still answer as the whole game does, and a clone or a save is the whole game.
///
/// Each unit of the game has an entity with a [`Piece`](super::Piece). Inserting another board
/// despawns the pieces of the old one. Removing it takes the map and the routes off the screen, and
/// leaves the pieces to you.
#[derive(Resource)]
pub struct Board {
    game: Arc<Game>,
    viewer: Option<String>,
    /// With no viewer: whether questions are answered as if there were no fog.
    ignores_fog: bool,
    /// Made when it is first asked for. `None` if it is the whole game.
    view: OnceLock<Option<Arc<Game>>>,
    revision: Revision,
    pub(super) entities: HashMap<UnitId, Entity>,
    pub(super) ids: EntityHashMap<UnitId>,
}

impl Board {
    /// The distance between the centres of tiles that share a side, in world units. A map made in
    /// Tiled keeps the shape of its tiles, and gives each the same area.
    pub const TILE_SIZE: f32 = TILE;

    /// A board for a game, which may have units already.
    pub fn new(game: Game) -> Self {
        Self {
            game: Arc::new(game),
            viewer: None,
            ignores_fog: false,
            view: OnceLock::new(),
            revision: Revision::next(),
            entities: default(),
            ids: default(),
        }
    }

    /// Changes the game directly, as with [`Game::set_rules`]. The pieces follow, but no
    /// [`Report`](super::Report) is sent of the events that it returns.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Game) -> T) -> T {
        (self.revision, self.view) = (Revision::next(), OnceLock::new());
        change(Arc::make_mut(&mut self.game))
    }

    pub(super) fn shared_game(&self) -> &Arc<Game> {
        &self.game
    }

    /// Takes over a copy of the game that has been played on.
    pub(super) fn replace_game(&mut self, game: Game) {
        (self.game, self.revision, self.view) = (Arc::new(game), Revision::next(), OnceLock::new());
    }

    /// In fog, shows the board as a team knows it, or with `None` whole.
    ///
    /// The map and the routes are then drawn from [`Game::view`], pieces out of sight are hidden,
    /// and the [`Report`](super::Report)s are those that the team would hear.
    pub fn set_viewer(&mut self, team: Option<&str>) {
        (self.revision, self.view) = (Revision::next(), OnceLock::new());
        self.viewer = team.map(Into::into);
    }

    /// While there is no viewer, shows the routes that the units would have without fog, as an editor
    /// does. The game itself keeps its fog.
    pub fn ignore_fog(&mut self, ignores_fog: bool) {
        (self.revision, self.view) = (Revision::next(), OnceLock::new());
        self.ignores_fog = ignores_fog;
    }

    /// The team whose view is shown. Without fog there is none.
    pub fn viewer(&self) -> Option<&str> {
        if self.game.rules().fog { self.viewer.as_deref() } else { None }
    }

    /// The whole game, whoever views it.
    pub fn whole(&self) -> &Game {
        &self.game
    }

    fn shown(&self) -> &Arc<Game> {
        // A team that has had no unit yet has seen nothing.
        let nothing = |_| Game::new(self.game.map().unexplored(), default());
        let view = || {
            let view = match self.viewer() {
                Some(team) => self.game.view(team).unwrap_or_else(nothing),
                None if self.ignores_fog && self.game.rules().fog => self.game.without_fog(),
                None => return None,
            };
            Some(Arc::new(view.standing_in_for(self.game.clone())))
        };
        self.view.get_or_init(view).as_ref().unwrap_or(&self.game)
    }

    /// The rivals that the viewer has lost sight of.
    #[cfg(feature = "plugins")]
    pub(crate) fn remembered_rivals(&self) -> impl Iterator<Item = (UnitId, &crate::Unit)> {
        self.viewer().and_then(|team| self.remembered_units(team).ok()).into_iter().flatten()
    }

    /// What the viewer knows.
    #[cfg(feature = "plugins")]
    pub(crate) fn knowledge(&self) -> Option<&crate::state::Knowledge> {
        self.game.knowledge(self.viewer()?)
    }

    /// The game's id for a piece, from the first update after it was spawned.
    pub fn id(&self, piece: Entity) -> Option<UnitId> {
        self.ids.get(&piece).copied().filter(|&id| self.game.unit(id).is_some())
    }

    /// The entity of a unit.
    pub fn entity(&self, id: UnitId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// The centre of a tile in the world. Tile `(0, 0)` is at the origin, unless its row or column
    /// is staggered, and the map runs right and down from there. An isometric one hangs from there.
    pub fn tile_to_world(&self, tile: Tile) -> Vec2 {
        self.map().grid().plane().to_world(tile)
    }

    /// The part of the world that the map takes up.
    pub fn area(&self) -> Rect {
        self.map().grid().extent()
    }

    /// The copy of a point that is nearest to another, on a wrapped map. On any other it is the point.
    pub fn nearest_copy(&self, point: Vec2, near: Vec2) -> Vec2 {
        self.map().grid().copy_nearest(point, near)
    }

    /// The two ends of each side of a tile, from its centre.
    pub fn tile_sides(&self) -> Vec<[Vec2; 2]> {
        let plane = self.map().grid().plane();
        plane.layout.sides().map(|side| plane.side_ends(side)).collect()
    }

    /// How the tiles of a map made in Tiled are stretched or slanted from upright ones.
    pub fn slant(&self) -> Mat2 {
        self.map().grid().plane().slant
    }

    /// The tile at a point of the world. A wrapped map repeats without end.
    pub fn world_to_tile(&self, point: Vec2) -> Option<Tile> {
        self.map().grid().wrapped(self.map().grid().plane().to_tile(point))
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// The game as it is shown now, for another thread.
    pub(crate) fn snapshot(&self) -> Arc<Game> {
        self.shown().clone()
    }

    pub(super) fn link(&mut self, id: UnitId, entity: Entity) {
        self.entities.insert(id, entity);
        self.ids.insert(entity, id);
    }

    pub(super) fn unlink(&mut self, entity: Entity) -> Option<UnitId> {
        self.ids.remove(&entity).inspect(|id| _ = self.entities.remove(id))
    }
}

impl Deref for Board {
    type Target = Game;

    fn deref(&self) -> &Game {
        self.shown()
    }
}
