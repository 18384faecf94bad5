//! A terrain file as a Bevy asset.

use std::{path::Path, time::Duration};

use bevy::{
    asset::{
        LoadState,
        io::{
            AssetSourceBuilder, AssetSourceId,
            memory::{Dir, MemoryAssetReader},
        },
    },
    prelude::*,
};
use marchland::{Game, Layout, Map, Rules, Terrain, Unit, Wrap, plugins::*};

use crate::support::{go, id};

#[derive(Resource, Default)]
struct Refusals(Vec<String>);

fn terrain(bog: &str) -> String {
    format!(
        "(version: 1, tile_types: [\n(name: \"Bog\", symbol: '~', color: \"#66805a\", {bog}),\n])"
    )
}

/// With assets that are no files on a disk, as in a browser.
fn load(text: &str) -> (App, Dir, Handle<TileTypes>) {
    let mut app = App::new();
    let folder = Dir::default();
    folder.insert_asset_text(Path::new("terrain.ron"), text);
    let reader = MemoryAssetReader { root: folder.clone() };
    let source = AssetSourceBuilder::new(move || Box::new(reader.clone()));
    let listen = |mut refused: MessageReader<Refused>, mut heard: ResMut<Refusals>| {
        heard.0.extend(refused.read().map(|it| it.refusal.to_string()));
    };
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), MovementPlugin))
        .init_resource::<Refusals>()
        .add_systems(Update, listen);
    let handle = app.world().resource::<AssetServer>().load("terrain.ron");
    until(&mut app, |world| !world.resource::<AssetServer>().load_state(&handle).is_loading());
    app.update();
    (app, folder, handle)
}

fn until(app: &mut App, holds: impl Fn(&World) -> bool) {
    for _ in 0..10_000 {
        app.update();
        if holds(app.world()) {
            return;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    panic!("it never came about");
}

#[test]
fn a_board_made_of_the_asset_follows_it_unless_that_would_strand_a_unit() {
    let (mut app, folder, handle) = load(&terrain("movement_cost: 1"));
    let loaded = Terrain::clone(app.world().resource::<Assets<TileTypes>>().get(&handle).unwrap());
    let map = Map::from_rows(loaded, Layout::Square8, Wrap::Off, &["~~~~~"]).unwrap();
    let mut game = Game::new(map, Rules::default());
    game.add_unit(Unit::new("Scout", (0, 0))).unwrap();
    go(&mut game, "Scout", (4, 0));
    app.insert_resource(Board::new(game));
    let turns = |world: &World| {
        let board = world.resource::<Board>();
        board.route(id(board, "Scout")).unwrap().turns().unwrap()
    };
    let save = |app: &App, bog| {
        folder.insert_asset_text(Path::new("terrain.ron"), &terrain(bog));
        app.world().resource::<AssetServer>().reload("terrain.ron");
    };
    assert_eq!(turns(app.world()), 2);

    save(&app, "walkable: false");
    until(&mut app, |world| !world.resource::<Refusals>().0.is_empty());
    assert!(app.world().resource::<Refusals>().0[0].contains("Scout"));
    assert_eq!(turns(app.world()), 2);

    save(&app, "movement_cost: 2");
    until(&mut app, |world| turns(world) == 4);
    assert_eq!(app.world().resource::<TileTypes>().cost("walk", "Bog"), Ok(Some(2.into())));
}

#[test]
fn a_new_board_made_of_a_refused_version_follows_the_file_again() {
    let (mut app, folder, handle) = load(&terrain("movement_cost: 1"));
    let new_board = |app: &mut App| {
        let loaded = app.world().resource::<Assets<TileTypes>>().get(&handle).unwrap();
        let map = Map::from_rows(Terrain::clone(loaded), Layout::Square8, Wrap::Off, &["~"]);
        let mut game = Game::new(map.unwrap(), Rules::default());
        game.add_unit(Unit::new("Scout", (0, 0))).ok();
        app.insert_resource(Board::new(game));
    };
    let save = |app: &App, bog| {
        folder.insert_asset_text(Path::new("terrain.ron"), &terrain(bog));
        app.world().resource::<AssetServer>().reload("terrain.ron");
    };
    new_board(&mut app);
    save(&app, "walkable: false");
    until(&mut app, |world| !world.resource::<Refusals>().0.is_empty());

    new_board(&mut app);
    save(&app, "movement_cost: 3");
    until(&mut app, |world| {
        world.resource::<Board>().map().terrain().cost("walk", "Bog") == Ok(Some(3.into()))
    });
}

#[test]
fn a_mistake_fails_the_load_with_its_place() {
    let (app, _, handle) = load(&terrain("movement_cots: 2"));
    let LoadState::Failed(error) = app.world().resource::<AssetServer>().load_state(&handle) else {
        panic!("it has loaded");
    };
    let text = error.to_string();
    assert!(text.contains("terrain.ron:2:") && text.contains("movement_cost"), "{text}");
}
