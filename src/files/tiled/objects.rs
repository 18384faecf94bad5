//! Places the units and flags of a Tiled map: its objects of the classes `unit` and `flag`.

use std::collections::{HashMap, HashSet};

use tiled::Object;

use super::{
    Mistake,
    layers::{Layer, Level},
    placement::tile_under,
    properties::Properties,
};
use crate::{
    files::check::no_route,
    rules::{LONGEST_NAME, Refusal, Tile, folded, shown},
    state::{Order, Unit, UnitId},
    turns::{Command, Game, Target},
};

const PROPERTIES: [&str; 15] = [
    "name",
    "speed",
    "movement",
    "team",
    "sight",
    "destination",
    "within",
    "stunned",
    "hold",
    "layer",
    "ignores_zones",
    "exerts_zone",
    "seen_within",
    "capacity",
    "carries",
];

/// An object's class, in lower case. A tile object without one has its tile's.
fn class(object: &Object) -> String {
    let of_tile = || Some(object.get_tile()?.get_tile()?.user_type.clone());
    folded(
        Some(object.user_type.clone())
            .filter(|it| !it.is_empty())
            .or_else(of_tile)
            .unwrap_or_default()
            .trim(),
    )
}

pub(super) fn objects<'a>(layer: &Layer<'a>) -> impl Iterator<Item = Object<'a>> + use<'a> {
    layer.own.as_object_layer().into_iter().flat_map(|layer| layer.objects())
}

pub(super) fn is_piece(object: &Object) -> bool {
    ["unit", "flag"].contains(&&*class(object))
}

pub(super) fn place(
    level: &Level,
    game: &mut Game,
    warnings: &mut Vec<Mistake>,
) -> Result<(), Mistake> {
    let on_tiles =
        |layer| objects(layer).map(move |object| (object, tile_under(level, layer, &object)));
    let all: Vec<_> = level.layers.iter().flat_map(on_tiles).collect();
    let by_id: HashMap<_, _> = all.iter().map(|(object, at)| (object.id(), *at)).collect();
    let mut names = HashSet::new();
    let mut orders = Vec::new();
    for &(object, at) in &all {
        let name = if object.name.is_empty() {
            String::new()
        } else {
            format!(" \"{}\"", shown(&object.name))
        };
        let mut own = Properties::new(
            &object.properties,
            &object.user_type,
            level.project,
            format!("object {}{name}", object.id()),
        );
        if let Some(tile) = object.get_tile().and_then(|it| it.get_tile()) {
            own = own.or(&Properties::new(
                &tile.properties,
                &tile.user_type,
                level.project,
                String::new(),
            ));
        }
        match &*class(&object) {
            "flag" => {
                game.add_flag(at).map_err(|refusal| format!("{}: {refusal}; move it", own.owner))?
            }
            "unit" => {
                warnings.extend(own.near_misses(&PROPERTIES));
                let id = add_unit(game, (&object, at), &own, &mut names)?;
                orders.extend(first_order(level, game, id, &own, &by_id)?.map(|order| (id, order)));
            }
            _ => {}
        }
    }
    let ordered: Vec<_> = orders.iter().map(|order| order.0).collect();
    game.give_first_orders(orders);
    let dropped = ordered.into_iter().filter(|&id| game.destination(id).is_none());
    warnings.extend(dropped.filter_map(|id| game.unit(id)).map(no_route));
    if game.units().next().is_none() {
        add_scout(game)?;
        warnings.push("no object has the class `unit`, so one unit is placed for you".into());
    }
    Ok(())
}

fn add_unit(
    game: &mut Game,
    (object, at): (&Object, Tile),
    own: &Properties,
    names: &mut HashSet<String>,
) -> Result<UnitId, Mistake> {
    let given = own
        .name("name")?
        .unwrap_or_else(|| object.name.trim().chars().take(LONGEST_NAME - 12).collect());
    // Copies of an object have its name, and many objects have none.
    let name = match &*given {
        "" => format!("Unit {}", object.id()),
        name if names.contains(&folded(name)) => format!("{name} {}", object.id()),
        name => name.to_owned(),
    };
    names.insert(folded(&name));
    let plain = Unit::new(&name, at);
    let unit = Unit {
        speed: own.points("speed")?.unwrap_or(plain.speed),
        movement: own.text("movement").map_or(plain.movement.clone(), Into::into),
        team: own.name("team")?.map_or(plain.team.clone(), Into::into),
        sight: own.whole("sight")?.unwrap_or(plain.sight),
        layer: own.name("layer")?.unwrap_or_default().into(),
        ignores_zones: own.flag("ignores_zones")?.unwrap_or(plain.ignores_zones),
        exerts_zone: own.flag("exerts_zone")?.unwrap_or(plain.exerts_zone),
        seen_within: own.whole("seen_within")?,
        capacity: own.whole("capacity")?.unwrap_or(0),
        carries: own
            .text("carries")
            .iter()
            .flat_map(|it| it.split(','))
            .map(|it| it.trim().into())
            .collect(),
        ..plain
    };
    let id = match game.add_unit(unit) {
        added @ Err(Refusal::UnknownName { .. }) => own.blame("movement", added),
        added @ Err(Refusal::SightOutOfRange(_)) => own.blame("sight", added),
        added => added.map_err(|refusal| format!("{}: {refusal}; move or remove it", own.owner)),
    }?;
    own.blame("layer", game.check_layer_count())?;
    if let Some(turns) = own.whole("stunned")? {
        own.blame("stunned", game.apply(Command::Stun(id, turns)))?;
    }
    if own.flag("hold")? == Some(true) {
        own.blame("hold", game.apply(Command::Hold(id)))?;
    }
    Ok(id)
}

fn first_order(
    level: &Level,
    game: &Game,
    id: UnitId,
    own: &Properties,
    objects: &HashMap<u32, Tile>,
) -> Result<Option<Order>, Mistake> {
    let destination = own.read("destination", |text| {
        let parts: Vec<_> = text
            .trim_matches(['(', ')'])
            .split(',')
            .map(|it| it.trim().parse::<i32>().ok())
            .collect();
        let to = match parts[..] {
            // A reference that is not set.
            [Some(0)] => return Ok(None),
            [Some(object)] => objects.get(&object.unsigned_abs()).copied(),
            [Some(x), Some(y)] => Some(level.ours(Tile::new(x, y))),
            _ => None,
        };
        let to = to.ok_or("give a tile's coordinates, like 3,0, or choose an object")?;
        level.grid.check(to).map(Some).map_err(|refusal| refusal.to_string())
    })?;
    Ok(match (destination.flatten(), own.whole("within")?) {
        (Some(to), Some(radius)) => {
            Some(Order::new(own.blame("within", game.near(id, Target::Tile(to), radius))?))
        }
        (to, _) => to.map(|to| Order::new(game.leg_to(id, to))),
    })
}

/// Adds a unit to the largest open area, as near to the middle of the map as that lies.
fn add_scout(game: &mut Game) -> Result<(), Mistake> {
    let grid = game.map().grid();
    let middle = Tile::new(grid.width() / 2, grid.height() / 2);
    let at = game
        .map()
        .largest_open_area()
        .into_iter()
        .min_by_key(|&tile| (grid.distance(tile, middle), tile.y, tile.x));
    let at =
        at.ok_or("no tile of this map is open to a walker; add an object of the class `unit`")?;
    game.add_unit(Unit::new("Scout", at)).map(drop).map_err(|refusal| refusal.to_string())
}
