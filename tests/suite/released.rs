//! Files of every released version still open, whole. The samples are never edited.

use marchland::{
    Cause, Diagonal, Game, HexLayout, Layout, OtherUnits, Scenario, Shortfall, Terrain,
    Unreachable, WhenBlocked, Wrap,
};

use crate::support::{at, destination, id, tile, turns, way};

const VERSIONS: [&str; 5] = [
    "tests/formats/v1",
    "tests/formats/v2",
    "tests/formats/v3",
    "tests/formats/v4",
    "tests/formats/v5",
];

fn is_the_sample_terrain(terrain: &Terrain) {
    let prices = |movement| {
        let names = ["Grass", "Болото", "Road", "Inn", "Lake", "Brook", "Hedge"];
        let cost = |name| terrain.cost(movement, name).unwrap();
        names.map(|name| cost(name).map_or("-".into(), |cost| cost.to_string())).join(" ")
    };
    assert_eq!(prices("walk"), "1 2.5 1/3 1 - 1 -");
    assert_eq!(prices("punt"), "- - - - 1 0 -");
    assert_eq!(prices("glide"), "0.5 0.5 0.5 - 0.5 1 -");
    assert_eq!(prices("ride"), prices("walk"));
    let swamp = &terrain.tile_types()[1];
    assert_eq!((swamp.symbol(), swamp.color()), ('~', [0x66, 0x80, 0x5a]));
}

/// Opens a file, and checks all that play leaves unchanged.
fn open_the_sample(path: &str) -> Game {
    let scenario = Scenario::load(path).unwrap();
    let heading = (scenario.name(), scenario.briefing(), scenario.par());
    assert_eq!(heading, ("Sample", "All that a file can say.", Some(4)));

    let game = scenario.into_game();
    let map = game.map();
    let grid = game.map().grid();
    let rules = game.rules();
    is_the_sample_terrain(map.terrain());
    assert_eq!(
        (grid.layout(), grid.wrap()),
        (Layout::Hex(HexLayout::EvenColumns), Wrap::NorthSouth)
    );
    let symbols: String = grid.tiles().map(|tile| map.tile_type(tile).unwrap().symbol()).collect();
    assert_eq!(symbols, ".~~..==v...~~...ww...~~...ww...~~.......");
    let edges = [4, 8].map(|x| map.edge_type(tile(x, 1), tile(x, 2)).unwrap().name());
    assert_eq!(edges, ["Brook", "Hedge"]);

    assert_eq!((rules.shortfall, rules.diagonal), (Shortfall::Carry, Diagonal::Euclidean));
    assert_eq!((rules.other_units, rules.when_blocked), (OtherUnits::PassAll, WhenBlocked::Halt));
    assert!(
        rules.unreachable == Unreachable::Approach && rules.zone_of_control && !rules.cut_corners
    );

    let units = game.units().map(|(id, unit)| {
        let name = unit.name();
        let speed = unit.speed();
        let movement = unit.movement();
        format!("{name} {speed} {movement} {} {}", unit.team(), game.is_computer(id))
    });
    assert!(units.eq([
        "Éclaireur 2 walk Player false",
        "Punt 1.5 punt Player false",
        "Raider 1 ride Rival true"
    ]));
    assert!(game.flags().iter().map(|flag| flag.at()).eq([tile(4, 1), tile(8, 3)]));
    game
}

#[test]
fn a_terrain_of_each_version_opens() {
    for folder in VERSIONS {
        is_the_sample_terrain(&Terrain::load(format!("{folder}/terrain.ron")).unwrap());
    }
}

#[test]
fn a_scenario_of_each_version_opens() {
    for folder in VERSIONS {
        let game = open_the_sample(&format!("{folder}/scenario.ron"));
        assert_eq!(
            (at(&game, "Éclaireur"), destination(&game, "Éclaireur")),
            ((0, 1), Some((4, 1)))
        );
    }
}

#[test]
fn a_save_of_each_version_opens_and_plays_on() {
    for folder in VERSIONS {
        let mut game = open_the_sample(&format!("{folder}/save.ron"));
        assert_eq!((game.turns_played(), game.flags()[1].team()), (2, Some("Rival")));
        assert_eq!((at(&game, "Éclaireur"), at(&game, "Punt")), ((1, 1), (6, 1)));
        let (_, paid, cost) = game.carried(id(&game, "Éclaireur")).unwrap();
        assert_eq!((paid.to_f64(), cost.to_f64()), (1.5, 2.5));
        let route = game.route(id(&game, "Éclaireur")).unwrap();
        assert_eq!((route.waypoints(), route.destination()), (&[tile(4, 1)][..], tile(5, 0)));

        turns(&mut game, 2);
        assert_eq!(
            (at(&game, "Éclaireur"), destination(&game, "Éclaireur")),
            ((5, 1), Some((5, 0)))
        );
    }
}

/// Opens a file of `v2/more`, and checks all that play leaves unchanged.
#[cfg(feature = "tiled")]
fn open_more(name: &str) -> Game {
    let path = format!("tests/formats/v2/more/{name}");
    assert!(!crate::support::run(".", &format!("check {path}")).err.contains("art.tmx"));
    let game = Scenario::load(path).unwrap().into_game();
    let [scout, guard, elf] = ["Scout", "Guard", "Elf"].map(|name| id(&game, name));
    assert!(game.rules().fog && game.are_allied(scout, elf));
    assert_eq!([scout, elf].map(|id| game.unit(id).unwrap().sight()), [3, 1]);
    assert!(game.map().links().eq([(tile(2, 1), tile(6, 1), 2.into())]));
    assert_eq!(game.extra_cost(guard, tile(1, 1)), None);
    assert_eq!(game.extra_cost(scout, tile(8, 0)), Some(2.into()));
    let text = game.to_ron();
    for kept in ["art.tmx", "blocks_sight: true", "bridged_by_roads: true", "Shut", "Cost(3)"] {
        assert!(text.contains(kept), "{kept}");
    }
    game
}

#[cfg(feature = "tiled")]
#[test]
fn the_fields_that_are_new_in_version_2_open() {
    let start = open_more("scenario.ron");
    assert_eq!(start.stunned(id(&start, "Guard")), 3);
    assert_eq!(destination(&start, "Scout"), Some((10, 0)));

    let mut game = open_more("save.ron");
    assert!(game.is_exploring(id(&game, "Rover")) && game.is_holding(id(&game, "Elf")));
    assert_eq!(game.stunned(id(&game, "Guard")), 2);
    assert_eq!(game.points_left(id(&game, "Scout")), 1.into());
    let map = game.view("Player").unwrap().map().clone();
    assert!(map.is_known(tile(9, 0)) && !map.is_known(tile(10, 0)));
    turns(&mut game, 1);
    assert_eq!((at(&game, "Porter"), game.flags()[0].team()), ((6, 3), Some("Player")));
}

#[test]
fn the_fields_that_are_new_in_version_3_open() {
    for (name, turns_played) in [("scenario", 0), ("save", 1)] {
        let game = Scenario::load(format!("tests/formats/v3/more/{name}.ron")).unwrap().into_game();
        let rules = game.rules();
        let [cart, scout] = ["Cart", "Scout"].map(|name| id(&game, name));
        assert_eq!(
            (rules.other_units, rules.zones),
            (OtherUnits::StackFriends, marchland::Zones::StopAlongside)
        );
        assert!(rules.map_known && rules.stop_on_sighting && rules.end_when_certain);
        let unit = game.unit(cart).unwrap();
        assert!(
            unit.layer() == "civilian"
                && !unit.exerts_zone()
                && game.unit(scout).unwrap().ignores_zones()
        );
        // Four steps of road in one turn.
        assert_eq!((game.turns_played(), unit.at().x), (turns_played, 4 * turns_played as i32));
        let takes_link =
            |unit| game.preview(unit, tile(9, 2)).unwrap().steps().iter().all(|it| it.at.x != 6);
        assert!(takes_link(cart) && !takes_link(scout));
        let text = game.to_ron();
        assert!(["\"turn\"", "across", "shut: true"].iter().all(|kept| text.contains(kept)));
    }
}

#[test]
fn the_fields_that_are_new_in_version_4_open() {
    let mut game = Scenario::load("tests/formats/v4/more/save.ron").unwrap().into_game();
    let text = game.to_ron();
    for kept in ["marching", "avoids:Some(Seen)", "looking_since:Some(4)", "turn:4"] {
        assert!(text.contains(kept), "{kept}");
    }
    // Scout is on its way to look at a guard, and does not turn back to the one that it has left.
    let route = game.route(id(&game, "Scout")).unwrap();
    assert_eq!(route.steps()[route.known_steps()].at, tile(4, 0));
    turns(&mut game, 20);
    assert_eq!(at(&game, "Scout"), (3, 0));
}

#[test]
fn the_fields_that_are_new_in_version_5_open() {
    for name in ["scenario", "save"] {
        let game = Scenario::load(format!("tests/formats/v5/more/{name}.ron")).unwrap().into_game();
        let [rider, cart, barge] = ["Rider", "Cart", "Barge"].map(|name| id(&game, name));
        assert_eq!([rider, cart].map(|id| game.carrier(id)), [Some(cart), Some(barge)]);
    }
    let mut game = Scenario::load("tests/formats/v5/more/save.ron").unwrap().into_game();
    assert_eq!(way(&game, "Scout"), [(1, 1), (0, 1), (0, 0), (1, 0)]);
    assert_eq!(game.route(id(&game, "Porter")).unwrap().blocked_by(), Some(Cause::CarrierFull));
    turns(&mut game, 2);
    assert_eq!(at(&game, "Scout"), (1, 0));
}

#[test]
fn an_order_of_version_3_that_was_waiting_or_late_goes_on() {
    let text = r##"(version: 3,
        progress: (turns_played: 1, flags: [], teams: ["Player"], units: [
            (at: (0, 0), order: (stops: [(at: (2, 0))], state: Waiting, moves: "", way: "00")),
            (at: (0, 1), order: (stops: [(at: (2, 1))], state: Hindered, moves: "00", behind: [0])),
        ]),
        terrain: (version: 3, tile_types: [(name: "Grass", symbol: '.', color: "#93b85c")]),
        scenario: (version: 3, name: "Old", map: ["...", "..."],
            units: [(name: "A", at: (0, 0)), (name: "B", at: (0, 1))]))"##;
    let mut game = Game::from_ron(text).unwrap();
    turns(&mut game, 1);
    assert_eq!((at(&game, "A"), at(&game, "B")), ((2, 0), (2, 1)));
}
