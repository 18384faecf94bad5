//! Tile types from RON. A terrain file such as `assets/terrain.ron` loads as an asset, a map is
//! made of it, and the [`Board`]'s tile types are a resource of the same type.

use std::{ops::Deref, path::PathBuf, sync::Arc};

use bevy::{
    asset::{AssetLoader, AssetPath, LoadContext, io::Reader},
    platform::collections::HashMap,
    prelude::*,
};

use super::{Board, MovementSystems, Refused, Report, messages::report};
use crate::{
    FileError, Terrain,
    files::{Source, is_shipped},
};

/// Tile, edge and movement types. It dereferences to the [`Terrain`].
///
/// As an asset it is a terrain file: `asset_server.load("terrain.ron")`. When Bevy reloads the
/// file, a [`Board`] that was made of it follows, or sends [`Refused`] if it cannot.
/// As a resource it is the board's, and changes only when that does.
#[derive(Asset, Resource, TypePath, Clone, Default, PartialEq)]
pub struct TileTypes {
    terrain: Arc<Terrain>,
    /// The files of the tile types' images, by asset path.
    images: HashMap<PathBuf, Arc<[u8]>>,
}

#[derive(TypePath)]
struct TerrainLoader;

impl AssetLoader for TerrainLoader {
    type Asset = TileTypes;
    type Settings = ();
    type Error = FileError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TileTypes, FileError> {
        let mut bytes = Vec::new();
        let read = reader.read_to_end(&mut bytes).await;
        let terrain = Source::decode(context.path().path(), read.map(|_| bytes))?.terrain_file()?;

        let mut images = HashMap::new();
        for path in terrain.image_files().filter(|path| !is_shipped(path)) {
            let source = context.path().source().clone_owned();
            let asset = AssetPath::from_path(path).with_source(source);
            // A tile type whose image is missing is drawn plain, with a warning.
            if let Ok(bytes) = context.read_asset_bytes(asset).await {
                images.insert(path.to_owned(), bytes.into());
            }
        }
        Ok(TileTypes { terrain: Arc::new(terrain), images })
    }

    fn extensions(&self) -> &[&str] {
        &["terrain.ron"]
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TileTypes>();
    if app.is_plugin_added::<AssetPlugin>() {
        app.init_asset::<TileTypes>()
            .register_asset_loader(TerrainLoader)
            .add_systems(Update, follow_assets.before(MovementSystems));
    }
}

fn follow_assets(
    mut events: MessageReader<AssetEvent<TileTypes>>,
    assets: Res<Assets<TileTypes>>,
    mut versions: Local<HashMap<AssetId<TileTypes>, Vec<Arc<Terrain>>>>,
    mut board: Option<ResMut<Board>>,
    mut tile_types: ResMut<TileTypes>,
    mut reports: MessageWriter<Report>,
    mut refusals: MessageWriter<Refused>,
) {
    for event in events.read() {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = *event else { continue };
        let Some(TileTypes { terrain, images }) = assets.get(id) else { continue };
        tile_types.images.extend(images.clone());

        // A board may be of the last version, or of an earlier one if it has refused the last.
        let versions = versions.entry(id).or_default();
        let on_board = board.as_ref().map(|board| board.whole().map().shared_terrain());
        versions.retain(|version| Some(version) == on_board.as_ref());
        let follows = !versions.is_empty() && Some(terrain) != on_board.as_ref();
        versions.truncate(1);
        versions.push(terrain.clone());

        if follows && let Some(board) = &mut board {
            match board.edit(|game| game.set_terrain(Terrain::clone(terrain))) {
                Ok(events) => report(board, events, &mut reports),
                Err(refusal) => {
                    warn!("the board keeps its old tile types: {refusal}");
                    refusals.write(Refused { piece: None, refusal, request: None });
                }
            }
        }
    }
}

pub(super) fn take_from_board(board: Res<Board>, mut tile_types: ResMut<TileTypes>) {
    if board.is_changed() && *tile_types.terrain != *board.map().terrain() {
        tile_types.terrain = board.map().shared_terrain();
    }
}

impl TileTypes {
    /// The bytes of an image that came with an asset. A saved game names it by a longer path.
    #[cfg(feature = "plugins")]
    pub(crate) fn image_file(&self, path: &std::path::Path) -> Option<&[u8]> {
        let matching = self.images.iter().filter(|(name, _)| path.ends_with(name));
        matching.max_by_key(|(name, _)| name.as_os_str().len()).map(|(_, bytes)| &**bytes)
    }
}

impl Deref for TileTypes {
    type Target = Terrain;

    fn deref(&self) -> &Terrain {
        &self.terrain
    }
}
