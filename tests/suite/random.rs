//! Seeded random games, each built twice over: for the product and for the model.

use std::collections::BTreeMap;

use fastrand::Rng;
use marchland::{
    Command, Diagonal, EdgeType, Elsewhere, Game, Grid, HexLayout, Layout, Map, MovementType,
    OtherUnits, Points, Rules, Shortfall, StepPrice, StepRule, Target, Terrain, TileType, Unit,
    UnitId, Unreachable, WhenBlocked, Whom, Wrap, Zones,
};

use crate::model::{At, Model, Rule, State, TURN};

const COSTS: [&str; 10] = ["1", "1", "1", "2", "3", "5", "1/3", "1.5", "1/2", "0.7"];
const SPEEDS: [&str; 7] = ["1", "2", "2", "3", "2.5", "2/3", "4"];
const TILES: [&str; 5] = ["a", "b", "c", "d", "shut"];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.u32(..choices.len() as u32) as usize]
}

pub fn exact(points: Points) -> u64 {
    (points.to_f64() * 693_000.0).round() as u64
}

/// `MARCHLAND_SEEDS=100` runs a hundred times as many, and `MARCHLAND_FIRST_SEED` others.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("MARCHLAND_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let first = std::env::var("MARCHLAND_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    (first..first + count * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

pub fn rules(rng: &mut Rng) -> Rules {
    use OtherUnits::{Block, PassAll, PassFriends, Stack, StackFriends};
    let mut rules = Rules::default();
    rules.shortfall = pick(rng, &[Shortfall::Enter, Shortfall::Carry, Shortfall::Wait]);
    rules.diagonal = pick(rng, &[Diagonal::One, Diagonal::Euclidean]);
    rules.cut_corners = rng.bool();
    rules.other_units = pick(rng, &[PassFriends, PassFriends, PassAll, Block, Stack, StackFriends]);
    rules.zone_of_control = rng.u8(..3) == 0;
    rules.zones = pick(rng, &[Zones::StopOnEntry, Zones::StopAlongside, Zones::NoStepBetween]);
    rules.when_blocked = pick(rng, &[WhenBlocked::Reroute, WhenBlocked::Halt]);
    rules.unreachable = pick(rng, &[Unreachable::Cancel, Unreachable::Approach]);
    rules
}

fn grid(rng: &mut Rng, longest: u32) -> Grid {
    use HexLayout::{EvenColumns, EvenRows, OddColumns, OddRows};
    let hex = Layout::Hex(pick(rng, &[OddRows, EvenRows, OddColumns, EvenColumns]));
    let layout = pick(rng, &[Layout::Square8, Layout::Square8, Layout::Square4, hex, hex]);
    let wrap = pick(rng, &[Wrap::Off, Wrap::Off, Wrap::EastWest, Wrap::NorthSouth, Wrap::Both]);
    let width = rng.u32(2..=longest) as usize;
    let height = rng.u32(1..=longest) as usize;
    Grid::new(width, height, layout, wrap).unwrap_or_else(|_| grid(rng, longest))
}

/// From, to, across, the movement type and the price. The tag "low" is on the types a and b.
#[rustfmt::skip]
const STEPS: [[&str; 5]; 9] = [
    ["low", "c", "", "", "turn"], ["b", "b", "", "", "0.1"], ["", "", "river", "walk", "turn"],
    ["low", "low", "", "odd", "1/2"], ["c", "d", "", "", "shut"], ["d", "low", "river", "", "shut"],
    ["c", "c", "", "", "turn"], ["d", "d", "", "walk", "shut"], ["", "d", "", "", "2.5"],
];

/// The model cannot ask a terrain for its steps, so the colour of its first type says which it has.
fn steps_in(color: [u8; 3]) -> impl Iterator<Item = [&'static str; 5]> {
    let chosen = u16::from_le_bytes([color[0], color[1]]);
    STEPS.into_iter().enumerate().filter(move |(index, _)| chosen >> index & 1 == 1).map(|it| it.1)
}

fn add_step(terrain: &mut Terrain, [from, to, across, movement, price]: [&str; 5]) {
    let mut rule = StepRule::new(match price {
        "turn" => StepPrice::Turn,
        "shut" => StepPrice::Shut,
        points => StepPrice::Points(points.parse().unwrap()),
    });
    let narrowings = [StepRule::from, StepRule::to, StepRule::across, StepRule::for_movement];
    for (narrow, name) in narrowings.into_iter().zip([from, to, across, movement]) {
        if !name.is_empty() {
            rule = narrow(rule, name);
        }
    }
    terrain.add_step(rule).unwrap();
}

fn terrain(rng: &mut Rng) -> Terrain {
    let color = if rng.u8(..3) == 0 { [rng.u8(..), rng.u8(..), 0] } else { [0; 3] };
    let mut cost = || pick(rng, &COSTS).parse::<Points>().unwrap();
    let mut terrain = Terrain::default();
    for name in TILES {
        let symbol = name.chars().next().unwrap();
        let cost = (name != "shut").then(&mut cost);
        let tag = if ["a", "b"].contains(&name) { "low" } else { "high" };
        let tile_type = TileType::new(name, symbol, color, cost).with_tag(tag);
        terrain
            .add_tile_type(if name == "c" { tile_type.blocking_sight() } else { tile_type })
            .unwrap();
    }
    terrain.add_edge_type(EdgeType::new("river", [0; 3], Some(cost()))).unwrap();
    terrain.add_edge_type(EdgeType::new("wall", [0; 3], None)).unwrap();
    for (name, back) in [("cliff", None), ("slope", Some(cost()))] {
        let edge = EdgeType::new(name, [0; 3], Some(Points::ZERO)).with_cost_back(back);
        terrain.add_edge_type(edge).unwrap();
    }
    let odd = MovementType::new("odd", Elsewhere::Walking).cost("shut", cost()).cost("wall", 0);
    terrain.add_movement_type(odd.forbid("d")).unwrap();
    steps_in(color).for_each(|step| add_step(&mut terrain, step));
    terrain
}

pub fn any_tile(game: &Game, rng: &mut Rng) -> At {
    (rng.i32(0..game.map().grid().width()), rng.i32(0..game.map().grid().height()))
}

/// A game of at least one unit, with no orders.
pub fn game(rng: &mut Rng, longest: u32) -> Game {
    let grid = grid(rng, longest);
    let mut map = Map::filled(terrain(rng), grid, "a").unwrap();
    let roughness = pick(rng, &[0, 1, 5, 10]);
    let edginess = pick(rng, &[0, 0, 1, 3]);
    for tile in grid.tiles() {
        if rng.u8(..10) < roughness {
            map.set_tile(tile, pick(rng, &TILES)).unwrap();
        }
        for near in grid.neighbours(tile) {
            if rng.u8(..24) < edginess {
                map.set_edge(tile, near, Some(pick(rng, &["river", "wall"]))).ok();
            }
        }
    }
    let mut game = Game::new(map, rules(rng));
    let most = pick(rng, &[1, 4, 12, 20]);
    for number in 0..=rng.u32(..most) {
        let unit = Unit::new(&format!("U{number}"), any_tile(&game, rng))
            .with_speed(pick(rng, &SPEEDS).parse::<Points>().unwrap())
            .with_movement(pick(rng, &["walk", "walk", "odd"]))
            .with_team(pick(rng, &["Player", "Player", "Rival"]))
            .with_layer(pick(rng, &["", "", "", "civilian"]))
            .with_ignores_zones(rng.u8(..6) == 0)
            .with_exerts_zone(rng.u8(..6) > 0);
        game.add_unit(unit).ok();
    }
    if game.units().count() == 0 { self::game(rng, longest) } else { game }
}

/// A game with one-way edges, links, extra costs and an ally, each of them some of the time.
pub fn rich_game(rng: &mut Rng, longest: u32) -> Game {
    let mut game = game(rng, longest);
    let mut map = game.map().clone();
    let grid = *game.map().grid();
    for _ in 0..pick(rng, &[0, 2, grid.width() * grid.height()]) {
        let tile = any_tile(&game, rng).into();
        let near = grid.neighbours(tile).nth(rng.usize(..6)).unwrap_or(tile);
        if map.set_edge(tile, near, Some(pick(rng, &["cliff", "slope"]))).is_ok() {
            let is_free = |a, b| map.edge_cost("walk", a, b) == Ok(Some(Points::ZERO));
            assert!(is_free(tile, near) && !is_free(near, tile));
        }
    }
    for _ in 0..pick(rng, &[0, 1, 3, 20]) {
        let [a, b] = [(); 2].map(|()| any_tile(&game, rng).into());
        let price = any_cost(rng);
        map.set_link(a, b, Some(price)).ok();
        let team = pick(rng, &[None, None, Some("rival")]);
        let movement = pick(rng, &[&[][..], &[], &["ODD"]]);
        map.limit_link(a, b, team, movement).ok();
        rng.bool().then(|| map.set_link(b, a, Some(price)));
    }
    game.set_map(map).unwrap();
    if game.add_unit(Unit::new("Ally", any_tile(&game, rng)).with_team("Ally")).is_ok() {
        game.set_alliance(&["Ally", pick(rng, &["Player", "Rival"])]).ok();
    }
    (0..rng.u8(..4)).for_each(|_| drop(game.apply(extra_costs(&game, rng)).unwrap()));
    game
}

fn any_cost(rng: &mut Rng) -> Points {
    pick(rng, &COSTS).parse().unwrap()
}

fn extra_costs(game: &Game, rng: &mut Rng) -> Command {
    let id = any_unit(game, rng);
    let shuts = rng.bool();
    let whom =
        if rng.bool() { Whom::Unit(id) } else { Whom::Team(game.unit(id).unwrap().team().into()) };
    let count = pick(rng, &[0, 1, 4, 15]);
    let cost = |_| (any_tile(game, rng).into(), (!shuts || rng.bool()).then(|| any_cost(rng)));
    Command::SetExtraCosts(whom, (0..count).map(cost).collect())
}

/// Any command but undo and redo. The game may refuse it.
pub fn rich_command(game: &Game, rng: &mut Rng) -> Command {
    let [id, other] = [(); 2].map(|()| any_unit(game, rng));
    let to = any_tile(game, rng).into();
    let [at, other_at] = [id, other].map(|id| game.unit(id).unwrap().at());
    match rng.u8(..22) {
        0..6 => Command::Go(id, to),
        6 => Command::GoOn(id, to),
        7 => Command::GoNear(id, Target::Tile(to), rng.u32(..3)),
        8 | 9 => Command::GoNear(id, Target::Unit(other), rng.u32(1..3)),
        10..13 => Command::MoveNow(id),
        13 => Command::Spend(id, any_cost(rng)),
        14 => Command::Stun(id, rng.u32(..3)),
        15 if rng.bool() => Command::Place(vec![(id, other_at), (other, at)]),
        15 => Command::Place(vec![(id, to)]),
        16 => extra_costs(game, rng),
        17 if let Some((from, to, _)) = game.map().links().nth(rng.usize(..4)) => {
            Command::LimitLink(from, to, rng.bool().then(|| "Player".into()), Vec::new())
        }
        17 => Command::SetLink(at, to, rng.bool().then(|| any_cost(rng))),
        18 | 19 => Command::TeamTurn(game.unit(id).unwrap().team().into()),
        _ => Command::NextTurn,
    }
}

/// Whether no two units share a tile against the rules.
pub fn has_room_for_all(game: &Game) -> bool {
    let may_share = |a, b| meeting(game, a, b).stop || meeting(game, b, a).stop;
    let mut standing = game.units().filter(|&(id, _)| game.carrier(id).is_none());
    standing.all(|(a, unit)| game.units_at(unit.at()).iter().all(|&b| a == b || may_share(a, b)))
}

#[derive(Debug, PartialEq)]
pub struct Meeting {
    pub pass: bool,
    pub stop: bool,
    pub zone: bool,
}

/// What the manual says of two units that meet.
pub fn meeting(game: &Game, mover: UnitId, other: UnitId) -> Meeting {
    use OtherUnits::{Block, PassAll, Stack, StackFriends};
    let rules = game.rules();
    let [me, it] = [mover, other].map(|id| game.unit(id).unwrap());
    if game.are_allied(mover, other) {
        let stop = me.layer() != it.layer() || [Stack, StackFriends].contains(&rules.other_units);
        return Meeting { pass: stop || rules.other_units != Block, stop, zone: false };
    }
    let mut entries = game.meetings().iter().map(|entry| serde_json::to_value(entry).unwrap());
    let names = |name: &serde_json::Value, unit: &Unit| {
        name.is_null() || name == unit.team() || name == unit.layer()
    };
    let entry = entries
        .find(|entry| names(&entry["mover"], me) && names(&entry["meets"], it))
        .unwrap_or_default();
    let [pass, stop, zone] = ["pass", "stop", "zone"].map(|field| entry[field].as_bool());
    let stop = stop.unwrap_or(rules.other_units == Stack) && pass != Some(false);
    Meeting {
        pass: stop || pass.unwrap_or([PassAll, Stack].contains(&rules.other_units)),
        stop,
        zone: zone.unwrap_or(rules.zone_of_control && it.exerts_zone() && !me.ignores_zones()),
    }
}

/// The carriers on a tile that take a unit's kind.
fn carriers_at(game: &Game, id: UnitId, at: At) -> impl Iterator<Item = UnitId> {
    let movement = game.unit(id).unwrap().movement();
    game.units_at(at.into()).iter().copied().filter(move |&carrier| {
        let boat = game.unit(carrier).unwrap();
        let takes_it = boat.carries().is_empty() || boat.carries().iter().any(|it| it == movement);
        carrier != id && game.are_allied(id, carrier) && boat.capacity() > 0 && takes_it
    })
}

/// Whether a unit that is sent to a tile would go aboard a carrier there, if nobody else is bound for it.
pub fn boards_at(game: &Game, id: UnitId, at: At) -> bool {
    carriers_at(game, id, at).any(|carrier| {
        let capacity = game.unit(carrier).unwrap().capacity() as usize;
        game.cargo(carrier).filter(|&it| it != id).count() < capacity
    })
}

/// Whether an order to a tile stands with no route: until the unit's own carrier has moved, or the one
/// there has come near or has room.
pub fn waits_for_carrier(game: &Game, id: UnitId, at: At) -> bool {
    let ground = game.map().tile_type(at.into()).unwrap().name();
    let cost = game.map().terrain().cost(game.unit(id).unwrap().movement(), ground).unwrap();
    let may_stop = |&other: &UnitId| game.meeting(id, other).unwrap().stop;
    let needs_carrier = cost.is_none() || !game.units_at(at.into()).iter().all(may_stop);
    game.carrier(id).is_some() && cost.is_some()
        || boards_at(game, id, at)
        || needs_carrier && carriers_at(game, id, at).next().is_some()
}

pub fn any_unit(game: &Game, rng: &mut Rng) -> UnitId {
    pick(rng, &game.units().map(|(id, _)| id).collect::<Vec<_>>())
}

pub fn model(game: &Game, id: UnitId) -> (Model, State) {
    let map = game.map();
    let grid = game.map().grid();
    let me = game.unit(id).unwrap();
    let cost = |name: &str| map.terrain().cost(me.movement(), name).unwrap().map(exact);
    let others = |friendly: bool, counts: &dyn Fn(UnitId) -> bool| -> Vec<At> {
        let standing =
            game.units().filter(|&(other, _)| other != id && game.carrier(other).is_none());
        let others =
            standing.filter(|&(other, _)| game.are_allied(id, other) == friendly && counts(other));
        others.map(|(_, unit)| unit.at().into()).collect()
    };
    // A unit may stay where it is, whoever shares its tile.
    let elsewhere = |tiles: Vec<At>| tiles.into_iter().filter(|&at| at != me.at().into()).collect();
    let named = |name: &str| {
        let is_named = |&tile: &_| {
            let own = map.tile_type(tile).unwrap().name();
            name.is_empty() || name == own || name == "low" && ["a", "b"].contains(&own)
        };
        grid.tiles().filter(is_named).map(At::from).collect()
    };
    let first = &map.terrain().tile_types()[0];
    let rules = steps_in(if first.name() == "a" { first.color() } else { [0; 3] });
    let rules = rules.filter(|step| ["", me.movement()].contains(&step[3]));
    let rule = |[from, to, across, _, price]: [&str; 5]| Rule {
        from: named(from),
        to: named(to),
        across: (!across.is_empty()).then(|| across.into()),
        price: if price == "turn" { Some(TURN) } else { price.parse().ok().map(exact) },
    };
    let mut model = Model {
        size: (grid.width(), grid.height()),
        layout: grid.layout(),
        wrap: grid.wrap(),
        rules: *game.rules(),
        speed: exact(me.speed()),
        costs: BTreeMap::new(),
        edges: BTreeMap::new(),
        links: map
            .links()
            .filter(|&(from, to, _)| {
                let (team, movement) = map.link_limits(from, to).unwrap();
                team.is_none_or(|team| team.eq_ignore_ascii_case(me.team()))
                    && (movement.is_empty() || movement.iter().any(|it| it == me.movement()))
            })
            .map(|(from, to, price)| ((from.into(), to.into()), exact(price)))
            .collect(),
        extras: BTreeMap::new(),
        left: exact(game.points_left(id)),
        stunned: game.stunned(id).into(),
        steps: rules.map(rule).collect(),
        edge_names: BTreeMap::new(),
        zone_holders: others(false, &|other| meeting(game, id, other).zone),
        escorts: others(true, &|_| true),
        friends: elsewhere(others(true, &|other| game.unit(other).unwrap().layer() == me.layer())),
        enemies: elsewhere(others(false, &|other| !meeting(game, id, other).stop)),
        barring: elsewhere(others(false, &|other| !meeting(game, id, other).pass)),
        closed: BTreeMap::new(),
        carrier: None,
    };
    for tile in grid.tiles() {
        let cost_here = cost(map.tile_type(tile).unwrap().name());
        match game.extra_cost(id, tile) {
            Some(extra) => {
                model.costs.extend(cost_here.map(|cost| (tile.into(), cost)));
                model.extras.insert(tile.into(), exact(extra));
            }
            None => _ = model.closed.insert(tile.into(), cost_here.unwrap_or(0)),
        }
        for near in model.neighbours(tile.into()) {
            let Some(edge) = map.edge_type(tile, near.into()) else { continue };
            let price = match map.edge_cost(me.movement(), tile, near.into()) {
                Ok(price) if ["cliff", "slope"].contains(&edge.name()) => price.map(exact),
                _ => cost(edge.name()),
            };
            model.edge_names.insert((tile.into(), near), edge.name().into());
            model.edges.insert((tile.into(), near), price);
        }
    }
    let carried = game.carried(id).map(|(toward, paid, _)| (toward.into(), exact(paid)));
    (model, (me.at().into(), carried))
}

/// Changes a tile or an edge. The game may refuse.
pub fn edit_ground(game: &mut Game, rng: &mut Rng) {
    let tile = any_tile(game, rng).into();
    let near = game.map().grid().neighbours(tile).nth(rng.usize(..4)).unwrap_or(tile);
    let edge = pick(rng, &[None, Some("river"), Some("wall"), Some("cliff")]).map(Into::into);
    let tiles = Command::SetTiles(vec![tile], pick(rng, &TILES).into());
    game.apply(if rng.bool() { Command::SetEdge(tile, near, edge) } else { tiles }).ok();
}

/// Changes a tile, an edge or the rules. The game may refuse.
pub fn edit(game: &mut Game, rng: &mut Rng) {
    if rng.u8(..5) == 0 {
        game.set_rules(rules(rng)).ok();
    } else {
        edit_ground(game, rng);
    }
}
