//! The settings of the selected unit, the rules and the scenario.

use bevy::prelude::*;
use marchland::{
    Command, Game, Points, Refusal, Rules, Scenario, Unit, UnitId,
    plugins::{Board, Selected},
};

use super::{
    history::EditHistory,
    par::AskPar,
    relations::{self, Relation},
    reshaping::Reshape,
    strokes::Stroke,
    toolbox::Toolbox,
    wall_layers,
};
use crate::{
    app::{
        input::Action,
        scenario::OpenScenario,
        ui::{Dialog, Notices, after, sentence},
    },
    news::news,
    paths::shipped_terrain,
    questions::{PLAYER, RIVAL},
    words::shown,
};

/// A setting that is typed.
#[derive(Clone, Copy)]
pub(super) enum Field {
    UnitName,
    Speed,
    Sight,
    Team,
    Name,
    Briefing,
    Layer,
    Capacity,
    Carries,
    SeenWithin,
    LinkPrice,
    LinkTeam,
    LinkMovement,
}

/// What a click on a setting does.
#[derive(Event, Clone)]
pub(super) enum Change {
    /// With the dialog's title, and what it suggests.
    Ask(Field, &'static str, String),
    Typed(Field, String),
    AskPar,
    Rules(Rules),
    NextMovement,
    NextTeam,
    HandOver,
    IgnoresZones,
    ExertsZone,
    Holds,
    /// Steps what the unit's team allows this one.
    Relation(String),
    RemoveUnit,
    LinkWays,
    ShowMore,
    CopyCode,
    KeepArt(bool),
    /// Ticks or unticks the Tiled layer of this index, or with none the empty cells.
    WallLayer(Option<usize>),
    View(Option<String>),
    Reshape(Reshape),
}

pub(super) struct Setting {
    pub label: String,
    pub value: String,
    /// A line on what it does, or nothing.
    pub remark: &'static str,
    pub change: Change,
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(change);
}

impl Setting {
    pub fn new(label: impl Into<String>, value: impl Into<String>, change: Change) -> Self {
        Self { label: label.into(), value: value.into(), remark: "", change }
    }
}

fn typed(label: &'static str, field: Field, value: impl ToString) -> Setting {
    Setting::new(label, value.to_string(), Change::Ask(field, label, value.to_string()))
}

pub(super) fn of_unit(game: &Game, id: UnitId, unit: &Unit, shows_more: bool) -> Vec<Setting> {
    let player = if game.is_computer(id) { "the computer" } else { "the player" };
    let usual = [
        typed("Name", Field::UnitName, unit.name()),
        typed("Speed", Field::Speed, unit.speed()),
        typed("Sight, in fog", Field::Sight, unit.sight()),
        Setting::new("Movement", unit.movement(), Change::NextMovement),
        Setting::new("Team", unit.team(), Change::NextTeam),
        typed("Another team…", Field::Team, ""),
        Setting::new("Played by", player, Change::HandOver),
        Setting::new(
            "Holds its tile",
            if game.is_holding(id) { "yes" } else { "no" },
            Change::Holds,
        ),
        Setting::new("More", if shows_more { "▲" } else { "▼" }, Change::ShowMore),
    ];
    let seen_within = unit.seen_within().map_or(String::new(), |steps| steps.to_string());
    let more = [
        typed("Room aboard", Field::Capacity, unit.capacity()),
        typed("Carries only", Field::Carries, unit.carries().join(", ")),
        Setting {
            remark: "In fog it hides until a rival is so many steps away.",
            ..typed("Seen only within", Field::SeenWithin, seen_within)
        },
        typed("Layer", Field::Layer, unit.layer()),
        Setting::new(
            "Rivals' zones",
            if unit.ignores_zones() { "ignores" } else { "heeds" },
            Change::IgnoresZones,
        ),
        Setting::new(
            "Has a zone",
            if unit.exerts_zone() { "yes" } else { "no" },
            Change::ExertsZone,
        ),
    ];
    let relations = relations::of_team(game, unit.team()).map(|(team, relation)| {
        let value = match relation {
            Relation::War => "is barred",
            Relation::Peace => "may pass",
            Relation::Alliance => "is an ally",
        };
        Setting::new(shown(team), value, Change::Relation(team.into()))
    });
    usual.into_iter().chain(more.into_iter().chain(relations).filter(|_| shows_more)).collect()
}

pub(super) fn of_link(toolbox: &Toolbox) -> [Setting; 4] {
    let ways = if toolbox.link_is_one_way { "one way" } else { "both ways" };
    [
        typed("Cost", Field::LinkPrice, toolbox.link_price),
        Setting::new("Leads", ways, Change::LinkWays),
        typed("Only for the team", Field::LinkTeam, &toolbox.link_team),
        typed("Only for movement", Field::LinkMovement, toolbox.link_movement.join(", ")),
    ]
}

pub(super) fn of_view(board: &Board) -> Option<Setting> {
    let views: Vec<_> = [None].into_iter().chain(board.whole().teams().map(Some)).collect();
    let value = board.viewer().map_or("everything".into(), |team| format!("what {team} sees"));
    let change = Change::View(after(&views, &board.viewer()).map(Into::into));
    board.whole().rules().fog.then_some(Setting::new("Show", value, change))
}

pub(super) fn of_art(map: &marchland::Map) -> Option<Setting> {
    let value = if map.keeps_art() { "keeps the art" } else { "replaces it" };
    map.artwork().map(|_| Setting::new("Painting", value, Change::KeepArt(!map.keeps_art())))
}

pub(super) fn of_layers(game: &Game) -> Vec<Setting> {
    let setting = |(index, name, is_wall)| {
        Setting::new(
            shown(name),
            if is_wall { "✓ wall" } else { "no" },
            Change::WallLayer(Some(index)),
        )
    };
    let empty = game.map().artwork().map(|art| art.empty_cells()).filter(|it| !it.is_empty());
    let empty = empty.map(|tiles| {
        let value = if wall_layers::is_wall(game, tiles) { "shut" } else { "✓ open" };
        Setting::new(format!("Empty cells ({})", tiles.len()), value, Change::WallLayer(None))
    });
    wall_layers::listed(game).map(setting).chain(empty).collect()
}

pub(super) fn of_scenario(scenario: &Scenario) -> [Setting; 6] {
    let grid = scenario.game.map().grid();
    let terrain = match scenario.terrain_file == shipped_terrain() {
        true => "the game's own".into(),
        false => scenario.terrain_file.file_name().unwrap_or_default().to_string_lossy(),
    };
    [
        typed("Name", Field::Name, scenario.name()),
        typed("Briefing", Field::Briefing, scenario.briefing()),
        Setting::new(
            "Par",
            scenario.par().map_or(String::new(), |par| par.to_string()),
            Change::AskPar,
        ),
        Setting::new(
            "Size",
            format!("{} × {}", grid.width(), grid.height()),
            Change::Reshape(Reshape::AskSize),
        ),
        Setting::new("Terrain", terrain, Change::Reshape(Reshape::AskTerrain)),
        Setting::new("Level code", "copy", Change::CopyCode),
    ]
}

fn change(
    change: On<Change>,
    selected: Res<Selected>,
    mut board: ResMut<Board>,
    mut notices: ResMut<Notices>,
    mut scenario: ResMut<OpenScenario>,
    mut history: ResMut<EditHistory>,
    mut toolbox: ResMut<Toolbox>,
    mut stroke: ResMut<Stroke>,
    mut commands: Commands,
) {
    let id = selected.unit(&board);
    match change.clone() {
        Change::Ask(field, title, value) => {
            let answer = move |text| Change::Typed(field, text);
            Dialog::question(&mut commands, title).ask(&value, "Done", answer).cancel("Cancel");
        }
        Change::Typed(Field::Name, name) if name.is_empty() => {
            notices.warn(sentence(&Refusal::EmptyName))
        }
        Change::Typed(Field::Name, name) => history.record(&mut scenario, |it| it.name = name),
        Change::Typed(Field::Briefing, text) => {
            history.record(&mut scenario, |it| it.briefing = text)
        }
        Change::AskPar => commands.trigger(AskPar),
        Change::Reshape(reshape) => commands.trigger(reshape),
        Change::KeepArt(keeps) => board.edit(|game| game.set_keeps_art(keeps)),
        Change::WallLayer(layer) => match wall_layers::toggling(board.whole(), layer) {
            Some((tiles, ground)) => {
                toolbox.ground = ground;
                stroke.add_tiles(tiles);
            }
            None => notices.warn("This terrain has no impassable type of land to make walls of."),
        },
        Change::View(team) => toolbox.viewer = team,
        Change::Typed(Field::LinkTeam, team) => toolbox.link_team = team,
        Change::Typed(Field::LinkMovement, names) => {
            let names = listed(&names);
            match names
                .clone()
                .try_for_each(|name| board.map().terrain().step_rules(name).map(drop))
            {
                Ok(()) => toolbox.link_movement = names.map(Into::into).collect(),
                Err(refusal) => notices.warn(sentence(&refusal)),
            }
        }
        Change::Typed(Field::Capacity | Field::SeenWithin | Field::Sight, text)
            if !text.is_empty() && text.parse::<u32>().is_err() =>
        {
            notices.warn("That must be a whole number, such as 2.")
        }
        Change::ShowMore => toolbox.shows_more ^= true,
        Change::CopyCode => commands.trigger(Action::CopyCode),
        Change::LinkWays => toolbox.link_is_one_way ^= true,
        Change::Typed(Field::LinkPrice, text) => match text.parse() {
            Ok(Points::ZERO) => notices.warn(sentence(&Refusal::PointsOutOfRange(text))),
            Ok(price) => toolbox.link_price = price,
            Err(refusal) => notices.warn(sentence(&refusal)),
        },
        change => match board.edit(|game| change_game(game, id, change)) {
            Ok(events) => events
                .iter()
                .filter_map(|event| news(&board, event))
                .for_each(|text| notices.warn(text)),
            Err(refusal) => notices.warn(sentence(&refusal)),
        },
    }
}

fn change_game(
    game: &mut Game,
    id: Option<UnitId>,
    change: Change,
) -> Result<Vec<marchland::Event>, Refusal> {
    if let Change::Rules(rules) = change {
        return game.set_rules(rules);
    }
    let Some((id, unit)) = id.and_then(|id| Some((id, game.unit(id)?.clone()))) else {
        return Ok(Vec::new());
    };
    let unit = match change {
        Change::RemoveUnit => return game.remove_unit(id).map(|_| Vec::new()),
        Change::HandOver => {
            return game.set_computer(unit.team(), !game.is_computer(id)).map(|()| Vec::new());
        }
        Change::Holds if game.is_holding(id) => return game.apply(Command::Stop(id)),
        Change::Holds => return game.apply(Command::Hold(id)),
        Change::Relation(guest) => return relations::step(game, unit.team(), &guest),
        Change::Typed(Field::Capacity, room) => {
            let carries: Vec<_> = unit.carries().iter().map(String::as_str).collect();
            unit.clone().with_capacity(room.parse().unwrap_or(0), &carries)
        }
        Change::Typed(Field::Carries, names) => {
            let capacity = unit.capacity().max(1);
            unit.with_capacity(capacity, &listed(&names).collect::<Vec<_>>())
        }
        Change::Typed(Field::SeenWithin, steps) => unit.with_seen_within(steps.parse().ok()),
        Change::NextMovement => next_movement(game, unit),
        Change::NextTeam => next_team(game, unit),
        Change::IgnoresZones => unit.clone().with_ignores_zones(!unit.ignores_zones()),
        Change::ExertsZone => unit.clone().with_exerts_zone(!unit.exerts_zone()),
        Change::Typed(Field::Layer, layer) => unit.with_layer(&layer),
        Change::Typed(Field::Speed, speed) => unit.with_speed(speed.parse::<Points>()?),
        Change::Typed(Field::Sight, sight) => unit.with_sight(sight.parse().unwrap_or(0)),
        Change::Typed(Field::Team, team) => unit.with_team(&team),
        Change::Typed(Field::UnitName, name) => match game.unit_named(&name) {
            Ok(other) if other != id => return Err(Refusal::NameTaken(name)),
            _ => unit.with_name(&name),
        },
        _ => unit,
    };
    let founds_rival = unit.team() == RIVAL && !game.teams().any(|team| team == RIVAL);
    let events = game.replace_unit(id, unit)?;
    if founds_rival {
        game.set_computer(RIVAL, true)?;
    }
    Ok(events)
}

/// The names in a text that has commas between them.
fn listed(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(',').map(str::trim).filter(|name| !name.is_empty())
}

/// The next movement type that can stand where the unit does.
fn next_movement(game: &Game, unit: Unit) -> Unit {
    let terrain = game.map().terrain();
    let ground = game.map().tile_type(unit.at()).map_or("", |ground| ground.name());
    let able: Vec<_> = terrain
        .movement_names()
        .filter(|name| matches!(terrain.cost(name, ground), Ok(Some(_))))
        .collect();
    let next = after(&able, &unit.movement()).to_owned();
    unit.with_movement(&next)
}

fn next_team(game: &Game, unit: Unit) -> Unit {
    let others = game.teams().filter(|team| ![PLAYER, RIVAL].contains(team));
    let next = after(&[PLAYER, RIVAL].into_iter().chain(others).collect::<Vec<_>>(), &unit.team())
        .to_owned();
    unit.with_team(&next)
}
