//! Writes scenarios and terrain as a person would lay them out, with defaults left out.

use std::{collections::BTreeMap, fmt::Debug, path::Path};

use crate::{
    Game,
    files::{Scenario, disk::name_from, source::VERSION},
    rules::{
        DrawAs, Elsewhere, ExtraCosts, Layout, Map, MovementType, Points, Rules, StepPrice,
        StepRule, Terrain, Wrap, folded,
    },
    state::{Aim, Duty, Leg, MeetingRule, Mover, Team, TeamId, Unit, UnitId},
};

const INDENT: &str = "    ";

/// The fields of one RON struct.
#[derive(Default)]
pub(crate) struct Fields(Vec<String>);

impl Fields {
    pub fn versioned() -> Self {
        Self::default().with("version", VERSION)
    }

    pub fn with(self, name: &str, value: impl ToString) -> Self {
        self.maybe(name, Some(value))
    }

    pub fn maybe(mut self, name: &str, value: Option<impl ToString>) -> Self {
        self.0.extend(value.map(|value| format!("{name}: {}", value.to_string())));
        self
    }

    /// Adds a field unless it has its default. It is for enums and booleans, whose `Debug` form is
    /// their RON.
    fn unless<T: Debug + PartialEq>(self, name: &str, value: &T, default: &T) -> Self {
        self.maybe(name, (value != default).then(|| format!("{value:?}")))
    }

    fn list(self, name: &str, items: Vec<String>, lay_out: fn(&[String]) -> String) -> Self {
        self.maybe(name, (!items.is_empty()).then(|| lay_out(&items)))
    }

    pub fn inline(self) -> String {
        format!("({})", self.0.join(", "))
    }

    pub fn block(self) -> String {
        block('(', &self.0, ')')
    }
}

fn block(open: char, items: &[String], close: char) -> String {
    let lines = items.iter().map(|item| [INDENT, &item.replace('\n', "\n    "), ",\n"].concat());
    format!("{open}\n{}{close}", lines.collect::<String>())
}

pub(crate) fn column(items: &[String]) -> String {
    if items.is_empty() { "[]".into() } else { block('[', items, ']') }
}

/// One line if it is short, else a few items to a line.
fn rows(items: &[String]) -> String {
    match items.chunks(4).map(|row| row.join(", ")).collect::<Vec<_>>().as_slice() {
        [row] => format!("[{row}]"),
        rows => column(rows),
    }
}

pub(crate) fn to_ron(value: &(impl serde::Serialize + ?Sized)) -> String {
    ron::to_string(value).expect("text, numbers and lists always serialise")
}

fn points(points: Points) -> String {
    let text = points.to_string();
    if text.contains('/') { to_ron(&text) } else { text }
}

fn color([red, green, blue]: [u8; 3]) -> String {
    format!("\"#{red:02x}{green:02x}{blue:02x}\"")
}

impl Scenario {
    /// The text of a scenario file for this folder. Without one, the terrain's path is absolute.
    pub fn to_ron(&self, folder: Option<&Path>) -> String {
        self.to_ron_with(folder, |team| !team.units.is_empty())
    }

    /// Writes the teams for which `is_named` holds. Only a save can name a team that has no units.
    pub(crate) fn to_ron_with(&self, folder: Option<&Path>, is_named: fn(&Team) -> bool) -> String {
        let map = self.game.map();
        let own_terrain = self.terrain_file != Self::shipped_terrain_file();
        let fields = Fields::versioned()
            .with("name", to_ron(&self.name))
            .maybe("briefing", (!self.briefing.is_empty()).then(|| to_ron(&self.briefing)))
            .maybe("terrain", own_terrain.then(|| to_ron(&name_from(folder, &self.terrain_file))))
            .maybe("art", map.artwork.as_ref().map(|art| to_ron(&name_from(folder, &art.file))))
            .unless("keep_art", &map.keeps_art, &false);
        self.with_setup(fields, is_named).maybe("par", self.par).block() + "\n"
    }

    /// Only the fields that say how the game begins.
    pub(crate) fn setup_to_ron(&self) -> String {
        self.with_setup(Fields::default(), |team| !team.units.is_empty()).inline()
    }

    fn with_setup(&self, fields: Fields, is_named: fn(&Team) -> bool) -> Fields {
        let game = &self.game;
        let grid = game.map().grid();
        let teams = (0..).map(TeamId).zip(game.all_teams()).filter(|(_, team)| is_named(team));
        let (mut computer, mut burdens, mut alliances) =
            (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (id, team) in teams {
            let name = to_ron(&team.name);
            computer.extend(team.computer.then(|| name.clone()));
            burdens
                .extend(game.team_costs(id).map(|costs| format!("{name}: {}", extra_costs(costs))));
            alliances.entry(team.alliance).or_default().push(name);
        }
        let alliances = alliances.values().filter(|all| all.len() > 1).map(|all| rows(all));
        let carriers = carrier_names(game);
        let units: Vec<_> = game.movers().map(|(_, mover)| unit_fields(mover, &carriers)).collect();
        fields
            .unless("grid", &grid.layout(), &Layout::default())
            .unless("wrap", &grid.wrap(), &Wrap::default())
            .maybe("rules", (*game.rules() != Rules::default()).then(|| rule_fields(game.rules())))
            .list("map", game.map().rows().map(|row| to_ron(&row)).collect(), column)
            .list("edges", edge_lists(game.map()), |lists| block('{', lists, '}'))
            .list("links", links(game.map()), column)
            .with("units", column(&units))
            .list("computer", computer, rows)
            .list("alliances", alliances.collect(), rows)
            .list("meetings", game.meetings().iter().map(meeting_fields).collect(), column)
            .list("extra_costs", burdens, |lists| block('{', lists, '}'))
            .list("flags", game.flags().iter().map(|flag| flag.at().to_string()).collect(), rows)
    }
}

fn rule_fields(rules: &Rules) -> String {
    let default = Rules::default();
    Fields::default()
        .unless("shortfall", &rules.shortfall, &default.shortfall)
        .unless("diagonal", &rules.diagonal, &default.diagonal)
        .unless("cut_corners", &rules.cut_corners, &default.cut_corners)
        .unless("other_units", &rules.other_units, &default.other_units)
        .unless("zone_of_control", &rules.zone_of_control, &default.zone_of_control)
        .unless("zones", &rules.zones, &default.zones)
        .unless("when_blocked", &rules.when_blocked, &default.when_blocked)
        .unless("unreachable", &rules.unreachable, &default.unreachable)
        .unless("fog", &rules.fog, &default.fog)
        .unless("map_known", &rules.map_known, &default.map_known)
        .unless("stop_on_sighting", &rules.stop_on_sighting, &default.stop_on_sighting)
        .unless("end_when_certain", &rules.end_when_certain, &default.end_when_certain)
        .inline()
}

pub(crate) fn meeting_fields(rule: &MeetingRule) -> String {
    Fields::default()
        .maybe("mover", rule.mover.as_ref().map(to_ron))
        .maybe("meets", rule.meets.as_ref().map(to_ron))
        .maybe("pass", rule.pass)
        .maybe("stop", rule.stop)
        .maybe("zone", rule.zone)
        .inline()
}

fn edge_lists(map: &Map) -> Vec<String> {
    let mut sides = vec![Vec::new(); map.terrain().edge_types().len()];
    for (a, b, id) in map.edges() {
        sides[usize::from(id.0)].push(format!("({a}, {b})"));
    }
    let lists = map.terrain().edge_types().iter().zip(sides).filter(|(_, sides)| !sides.is_empty());
    lists.map(|(edge, sides)| format!("{}: {}", to_ron(edge.name()), rows(&sides))).collect()
}

fn links(map: &Map) -> Vec<String> {
    let link = |(from, to, price)| {
        let link = map.link_table().get(from, to)?;
        let is_one_way = map.link_table().get(to, from) != Some(link);
        let fields = Fields::default()
            .with("from", from)
            .with("to", to)
            .with("cost", points(price))
            .maybe("team", link.team.as_ref().map(to_ron))
            .list("movement", link.movement.iter().map(to_ron).collect(), rows);
        (is_one_way || from < to).then(|| fields.unless("one_way", &is_one_way, &false).inline())
    };
    map.links().filter_map(link).collect()
}

fn extra_costs(costs: &ExtraCosts) -> String {
    let mut by_cost = BTreeMap::<_, Vec<_>>::new();
    costs
        .to_vec()
        .into_iter()
        .for_each(|(tile, cost)| by_cost.entry(cost).or_default().push(tile.to_string()));
    let entry = |(cost, tiles): (Option<Points>, Vec<_>)| {
        let fields = Fields::default().maybe("cost", cost.map(points));
        fields.unless("shut", &cost.is_none(), &false).with("tiles", rows(&tiles)).inline()
    };
    column(&by_cost.into_iter().map(entry).collect::<Vec<_>>())
}

/// How each carrier is written in `aboard`: by name, or where units share that by its place in the list.
fn carrier_names(game: &Game) -> BTreeMap<UnitId, String> {
    let mut uses = BTreeMap::<_, usize>::new();
    game.units().for_each(|(_, unit)| *uses.entry(folded(unit.name())).or_default() += 1);
    let name = |(place, (id, unit)): (usize, (_, &Unit))| match uses[&folded(unit.name())] {
        1 => (id, to_ron(unit.name())),
        _ => (id, place.to_string()),
    };
    game.units().enumerate().filter(|(_, (_, unit))| unit.capacity() > 0).map(name).collect()
}

fn unit_fields(mover: &Mover, carriers: &BTreeMap<UnitId, String>) -> String {
    let unit = &mover.unit;
    let order = if mover.duty.is_none() { mover.order.as_ref() } else { None };
    let (destination, within) = match order.and_then(|order| order.legs.last()) {
        Some(&Leg { target, aim: Aim::Within { radius, .. }, .. }) => (Some(target), Some(radius)),
        Some(&Leg { end, aim: Aim::Shared, .. }) => (Some(end), None),
        leg => (leg.map(|leg| leg.target), None),
    };
    let plain = Unit::new(unit.name(), unit.at());
    Fields::default()
        .with("name", to_ron(unit.name()))
        .with("at", unit.at())
        .maybe("speed", (unit.speed() != plain.speed()).then(|| points(unit.speed())))
        .maybe("movement", (unit.movement() != plain.movement()).then(|| to_ron(unit.movement())))
        .maybe("team", (unit.team() != plain.team()).then(|| to_ron(unit.team())))
        .unless("sight", &unit.sight(), &plain.sight())
        .maybe("layer", (!unit.layer().is_empty()).then(|| to_ron(unit.layer())))
        .unless("ignores_zones", &unit.ignores_zones(), &false)
        .unless("exerts_zone", &unit.exerts_zone(), &true)
        .maybe("seen_within", unit.seen_within())
        .unless("capacity", &unit.capacity(), &0)
        .list("carries", unit.carries().iter().map(to_ron).collect(), rows)
        .maybe("aboard", mover.aboard.and_then(|id| carriers.get(&id)))
        .maybe("destination", destination)
        .maybe("within", within)
        .unless("hold", &(mover.duty == Some(Duty::Hold)), &false)
        .unless("stunned", &mover.stunned, &0)
        .maybe("extra_costs", mover.extra_costs.as_deref().map(extra_costs))
        .inline()
}

pub(crate) fn terrain_to_ron(terrain: &Terrain) -> String {
    let tile_types = terrain.tile_types().iter().map(|tile| {
        Fields::default()
            .with("name", to_ron(&tile.name))
            // RON would write a line break as it is.
            .with("symbol", format!("{:?}", tile.symbol))
            .with("color", color(tile.color))
            .maybe("movement_cost", tile.cost.map(points))
            .unless("walkable", &tile.cost.is_some(), &true)
            .maybe("image", tile.image.as_ref().map(|path| to_ron(&name_from(None, path))))
            .unless("draw_as", &tile.draw_as, &DrawAs::default())
            .unless("blocks_sight", &tile.blocks_sight, &false)
            .unless("hides_units", &tile.hides_units, &false)
            .list("tags", tile.tags.iter().map(to_ron).collect(), rows)
            .inline()
    });
    let edge_types = terrain.edge_types().iter().map(|edge| {
        Fields::default()
            .with("name", to_ron(&edge.name))
            .with("color", color(edge.color))
            .maybe("extra_cost", edge.cost.map(points))
            .unless("walkable", &edge.cost.is_some(), &true)
            .unless("bridged_by_roads", &edge.bridged, &false)
            .maybe(
                "back",
                edge.is_directed().then(|| {
                    edge.cost_back.map_or("Shut".into(), |cost| format!("Cost({})", points(cost)))
                }),
            )
            .inline()
    });
    Fields::versioned()
        .list("tile_types", tile_types.collect(), column)
        .list("edge_types", edge_types.collect(), column)
        .list(
            "movement_types",
            terrain.movement_types().skip(1).map(movement_fields).collect(),
            column,
        )
        .list("steps", terrain.steps().all().map(step_fields).collect(), column)
        .block()
}

fn step_fields(rule: &StepRule) -> String {
    let fields = Fields::default()
        .maybe("from", rule.from.as_ref().map(to_ron))
        .maybe("to", rule.to.as_ref().map(to_ron))
        .maybe("across", rule.across.as_ref().map(to_ron))
        .list("movement", rule.movement.iter().map(to_ron).collect(), rows);
    match rule.price {
        StepPrice::Points(cost) => fields.with("cost", points(cost)).inline(),
        StepPrice::Turn => fields.with("cost", "\"turn\"").inline(),
        StepPrice::Shut => fields.with("shut", true).inline(),
    }
}

fn movement_fields(movement: &MovementType) -> String {
    let cost = |(name, cost): &(String, Points)| format!("{}: {}", to_ron(name), points(*cost));
    let elsewhere = match movement.elsewhere {
        Elsewhere::Walking => None,
        Elsewhere::Cost(cost) => Some(format!("Cost({})", points(cost))),
        Elsewhere::Forbidden => Some("Forbidden".into()),
    };
    Fields::default()
        .with("name", to_ron(&movement.name))
        .list("costs", movement.costs.iter().map(cost).collect(), |costs| {
            format!("{{{}}}", costs.join(", "))
        })
        .list("forbidden", movement.forbidden.iter().map(to_ron).collect(), rows)
        .maybe("elsewhere", elsewhere)
        .unless("above_ground", &movement.is_above_ground, &false)
        .inline()
}
