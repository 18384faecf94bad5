//! Worked cases of what a tactics game asks for.

use marchland::{
    Command, Event, Game, Grid, Layout, Outcome, Points, Refusal, Scenario, Target, Unit, UnitId,
    Whom, Wrap,
};

use crate::support::{at, destination, game, go, id, run, tile, turns, way};

const DUEL: &str = r#"grid: Square4, map: ["........", "........"],
    units: [(name: "A", at: (0, 0), speed: 3), (name: "B", at: (7, 0), team: "Red")]"#;

fn turns_to_go(game: &Game, name: &str) -> Option<u64> {
    game.route(id(game, name))?.turns()
}

#[test]
fn a_unit_moves_now_keeps_what_is_left_and_can_lose_some_of_it() {
    let mut game = game(DUEL);
    game.keep_history();
    let a = id(&game, "A");
    go(&mut game, "A", (1, 0));
    let events = game.apply(Command::MoveNow(a)).unwrap();
    assert!(matches!(events[..], [Event::Stepped { .. }, Event::Arrived { .. }]));
    assert_eq!((game.points_left(a), game.turns_played()), (Points::whole(2), 0));
    go(&mut game, "A", (3, 0));
    game.apply(Command::Spend(a, Points::whole(1))).unwrap();
    assert_eq!((game.reach(a).len(), turns_to_go(&game, "A")), (3, Some(2)));
    game.apply(Command::Undo).unwrap();
    assert_eq!(turns_to_go(&game, "A"), Some(1));
    go(&mut game, "A", (6, 0));
    turns(&mut game, 1);
    assert_eq!((at(&game, "A"), game.points_left(a)), ((3, 0), Points::whole(3)));
}

#[test]
fn one_team_moves_and_takes_flags_while_the_other_keeps_its_line() {
    let mut game = game(&format!("{DUEL}, flags: [(0, 0), (5, 0)]"));
    go(&mut game, "A", (4, 1));
    go(&mut game, "B", (5, 0));
    let line = game.route(id(&game, "A"));
    game.apply(Command::TeamTurn("red".into())).unwrap();
    assert_eq!((at(&game, "B"), game.route(id(&game, "A"))), ((5, 0), line));
    assert_eq!([0, 1].map(|n| game.flags()[n].team()), [None, Some("Red")]);
    let refusal = game.apply(Command::TeamTurn("Reds".into())).unwrap_err();
    assert!(
        refusal.to_string().contains("did you mean `Red`") && game.teams().eq(["Player", "Red"])
    );
}

#[test]
fn a_stunned_unit_keeps_its_order_and_its_line_counts_the_wait() {
    let mut game = game(DUEL);
    let a = id(&game, "A");
    go(&mut game, "A", (3, 0));
    game.apply(Command::Stun(a, 2)).unwrap();
    assert_eq!((turns_to_go(&game, "A"), game.reach(a)), (Some(3), vec![]));
    turns(&mut game, 2);
    assert_eq!((at(&game, "A"), game.stunned(a)), ((0, 0), 0));
    turns(&mut game, 1);
    assert_eq!(at(&game, "A"), (3, 0));
    assert!(game.apply(Command::Stun(a, 1001)).is_err());
}

#[test]
fn an_order_up_to_a_unit_follows_it_and_arrives_beside_it() {
    for team in ["Red", "Player"] {
        let mut game = game(&DUEL.replace("Red", team));
        let a = id(&game, "A");
        let b = id(&game, "B");
        game.apply(Command::GoNear(a, Target::Unit(b), 1)).unwrap();
        assert_eq!(destination(&game, "A"), Some((6, 0)));
        go(&mut game, "B", (7, 1));
        let events = turns(&mut game, 3);
        assert!(events.iter().any(|it| matches!(it, Event::Arrived { unit, .. } if *unit == a)));
        assert_eq!(game.map().grid().distance(at(&game, "A").into(), tile(7, 1)), 1);
    }
}

#[test]
fn units_are_swapped_or_pushed_together_or_not_at_all() {
    let mut game = game(DUEL);
    let a = id(&game, "A");
    let b = id(&game, "B");
    let events = game.apply(Command::Place(vec![(a, tile(7, 0)), (b, tile(0, 0))])).unwrap();
    assert!(matches!(events[..], [Event::Placed { .. }, Event::Placed { .. }]));
    for places in [
        [(a, tile(3, 0)), (b, tile(3, 0))],
        [(a, tile(3, 0)), (b, tile(8, 0))],
        [(a, tile(3, 0)), (a, tile(4, 0))],
    ] {
        assert!(game.apply(Command::Place(places.into())).is_err());
        assert_eq!((at(&game, "A"), at(&game, "B")), ((7, 0), (0, 0)));
    }
}

#[test]
fn allies_pass_each_other_and_exert_no_zones() {
    let mut game = game(
        r#"rules: (zone_of_control: true), map: ["...."], alliances: [["Player", "Blue"]],
        units: [(name: "A", at: (0, 0), speed: 3, destination: (3, 0)), (name: "B", at: (1, 0), team: "Blue")]"#,
    );
    assert_eq!(turns_to_go(&game, "A"), Some(1));
    assert!(matches!(game.set_alliance(&["Player"]).unwrap()[..], [Event::Blocked { .. }]));
    assert!(!game.are_allied(id(&game, "A"), id(&game, "B")));
}

#[test]
fn extra_costs_bend_one_units_route_and_a_locked_door_blocks_it() {
    let mut game = game(DUEL);
    let a = id(&game, "A");
    let b = id(&game, "B");
    go(&mut game, "A", (2, 0));
    let danger = vec![(tile(1, 0), Some(Points::whole(5)))];
    game.set_rules({
        let mut rules = *game.rules();
        rules.shortfall = marchland::Shortfall::Carry;
        rules
    })
    .unwrap();
    game.apply(Command::SetExtraCosts(Whom::Unit(a), danger)).unwrap();
    assert_eq!(way(&game, "A"), [(0, 1), (1, 1), (2, 1), (2, 0)]);
    let door = vec![(tile(1, 0), None), (tile(1, 1), None)];
    let events = game.apply(Command::SetExtraCosts(Whom::Team("Player".into()), door)).unwrap();
    assert!(matches!(events[..], [Event::Blocked { cause: marchland::Cause::Closed, .. }]));
    assert_eq!(game.preview(b, tile(1, 0)).unwrap().cost(), Some(Points::whole(6)));
    let off_map = Command::SetExtraCosts(Whom::Unit(b), vec![(tile(9, 9), None)]);
    assert!(matches!(game.apply(off_map), Err(Refusal::OffMap(..))));
}

const GORGE: &str = r#"(version: 2, name: "Gorge", grid: Square4, map: ["..^^.."],
    edges: {"Cliff": [((1, 0), (0, 0)), ((4, 0), (5, 0))]},
    links: [(from: (1, 0), to: (4, 0), cost: 1.5)],
    units: [(name: "A", at: (1, 0)), (name: "Kite", at: (2, 0), movement: "fly", team: "Red")])"#;

#[test]
fn a_cliff_leads_one_way_as_it_is_written_and_a_link_both() {
    let mut game = Scenario::from_ron(GORGE).unwrap().into_game();
    let a = id(&game, "A");
    assert_eq!(game.preview(a, tile(0, 0)).unwrap().outcome(), Outcome::Reached);
    assert_eq!(game.preview(a, tile(5, 0)).unwrap().cost(), "2.5".parse().ok());
    go(&mut game, "A", (5, 0));
    turns(&mut game, 1);
    assert_eq!(game.preview(a, tile(4, 0)).unwrap().outcome(), Outcome::NoRoute);
    assert_eq!(game.map().edge_cost("fly", tile(5, 0), tile(4, 0)), Ok(Some(Points::ZERO)));
    assert_eq!(game.map().links().count(), 2);
}

#[test]
fn a_bad_link_alliance_or_extra_cost_is_refused_at_its_place() {
    for (old, new, cause, marked) in [
        ("to: (4, 0)", "to: (2, 0)", "too close for a link", "(from"),
        ("to: (4, 0)", "to: (4, 9)", "off the map", "(4, 9)"),
        ("cost: 1.5", "cost: 0", "from 0.001", "0)"),
        ("cost: 1.5)", "), (from: (4, 0), to: (1, 0))", "given twice", "(from: (4"),
        ("units", r#"alliances: [["Player", "Reds"]], units"#, "did you mean `Red`", "\"Reds"),
        ("units", r#"extra_costs: {"Red": [(tiles: [])]}, units"#, "either a `cost`", "(tiles"),
        ("at: (1, 0)", "at: (1, 0), within: 2", "needs a `destination`", "2"),
        ("at: (1, 0)", "at: (1, 0), stunned: 5000", "limit is 1,000", "5000"),
    ] {
        let error = Scenario::from_ron(&GORGE.replace(old, new)).unwrap_err();
        let rest: String =
            error.line().unwrap().chars().skip(error.position().unwrap().1 - 1).collect();
        assert!(error.cause().contains(cause) && rest.starts_with(marked), "{error}");
    }
}

#[test]
fn the_command_line_routes_near_a_tile_and_plays_teams_in_turn() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game(DUEL);
    go(&mut game, "A", (3, 0));
    go(&mut game, "B", (5, 0));
    Scenario::new("Duel", game).save(folder.path().join("duel.ron")).unwrap();
    assert_eq!(run(&folder, "route duel.ron --to 7,0 --within 4 --json").json()["cost"], 3.0);
    let played = run(&folder, "simulate duel.ron --turns 2 --team Red --team Player --json").json();
    let columns =
        |turn: usize| [0, 1].map(|unit| played["turns"][turn]["units"][unit]["at"][0].clone());
    assert_eq!((columns(0), columns(1)), ([0.into(), 5.into()], [3.into(), 5.into()]));
    assert_eq!(run(&folder, "simulate duel.ron --turns 1 --team Nobody --json").out, "");
}

#[test]
fn a_game_sits_in_a_users_own_struct_and_its_units_keep_their_ids() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Campaign {
        game: Game,
        hero: UnitId,
    }
    let mut game = game(&format!("{DUEL}, flags: [(7, 0), (4, 1)]"));
    turns(&mut game, 1);
    let [twin, hero, last] = [2, 3, 4].map(|x| game.add_unit(Unit::new("A", (x, 1))).unwrap());
    for gone in [id(&game, "B"), twin, last] {
        game.remove_unit(gone).unwrap();
    }
    game.apply(Command::Go(hero, tile(7, 1))).unwrap();
    let text = serde_json::to_string(&Campaign { game: game.clone(), hero }).unwrap();
    let mut read: Campaign = serde_json::from_str(&text).unwrap();
    assert!(read.game.units().eq(game.units()) && read.game.flags() == game.flags());
    assert_eq!(read.game.route(read.hero), game.route(hero));
    assert!(read.game.add_unit(Unit::new("New", (0, 1))).unwrap() > last);
    assert!(serde_json::from_str::<Campaign>(&text.replace("progress", "regress")).is_err());
}

#[test]
fn a_scenario_made_in_code_is_saved_with_its_terrain_and_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let game = crate::random::rich_game(&mut fastrand::Rng::with_seed(3), 9);
    let path = folder.path().join("s.ron");
    let scenario = Scenario::new("Mine", game.clone());
    (0..2).for_each(|_| scenario.clone().with_briefing("Go.").with_par(3).save(&path).unwrap());
    let read = Scenario::load(&path).unwrap();
    assert_eq!(
        (read.briefing(), read.par(), folder.path().read_dir().unwrap().count()),
        ("Go.", Some(3), 2)
    );
    assert_eq!(read.into_game().to_ron(), game.to_ron());
}

#[test]
fn replacing_a_unit_where_it_stands_keeps_its_carried_points() {
    let mut game = game(
        r#"rules: (shortfall: Carry), map: [".~."], units: [(name: "A", at: (0, 0), speed: 1, destination: (2, 0))]"#,
    );
    turns(&mut game, 1);
    let a = id(&game, "A");
    let renamed = Unit::new("B", (0, 0)).with_speed(1);
    game.replace_unit(a, renamed.clone()).unwrap();
    assert_eq!(game.carried(a).map(|carried| carried.1), Some(Points::whole(1)));
    game.replace_unit(a, renamed.with_position((2, 0))).unwrap();
    assert_eq!(game.carried(a), None);
}

#[test]
fn distances_take_the_seam_and_no_number_is_too_wild() {
    let grid = Grid::new(10, 4, Layout::Square4, Wrap::EastWest).unwrap();
    assert_eq!(grid.distance(tile(0, 0), tile(9, 3)), 4);
    assert_eq!(grid.distance(tile(i32::MIN, i32::MAX), tile(0, 3)), 0);
    assert_eq!(grid.tiles_within(tile(i32::MAX, 0), u32::MAX).len(), 40);
    let mut game = game(DUEL);
    let a = id(&game, "A");
    assert_eq!(game.arrivals(a, u64::MAX).len(), 15);
    assert_eq!(game.nearest(a, &[tile(-1, 0), tile(7, 1)], u32::MAX), Some((1, 0)));
    assert_eq!(game.preview_near(a, Target::Tile(tile(7, 1)), u32::MAX).unwrap().turns(), Some(0));
    game.apply(Command::Spend(a, Points::whole(1) / 0)).unwrap();
    assert_eq!(game.points_left(a), Points::ZERO);
}

#[test]
fn a_road_bridges_only_the_edge_types_that_say_so() {
    for (edge, bridged) in [("River", false), ("Stream", true)] {
        let sides = "((0, 0), (1, 0)), ((0, 1), (1, 1))";
        let text = format!(
            r#"(version: 1, name: "Ford", map: ["==", "=."], edges: {{"{edge}": [{sides}]}}, units: [])"#
        );
        let mut game = marchland::Scenario::from_ron(&text).unwrap().into_game();
        let toll = |game: &marchland::Game, y| {
            game.map().edge_cost("walk", tile(0, y), tile(1, y)).unwrap().unwrap().to_f64()
        };
        assert_eq!((toll(&game, 0), toll(&game, 1)), (f64::from(!bridged), 1.0));

        let walker = game.add_unit(marchland::Unit::new("A", (0, 1))).unwrap();
        game.apply(Command::SetTiles(vec![tile(1, 1)], "Village".into())).unwrap();
        let cost = game.preview(walker, tile(1, 1)).unwrap().cost().unwrap();
        assert_eq!(cost.to_f64(), if bridged { 1.0 } else { 2.0 });
    }
}
