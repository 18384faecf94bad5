//! A skirmish on hexes, from the public API alone. `cargo run --example tactics`
//!
//! Click a blue unit and then a tile, or drag a path from it, and it goes at once. Click a red
//! neighbour to attack it, or any other red unit to close in. Space ends your turn. One red unit
//! hides in a wood.

use std::collections::BTreeMap;

use bevy::prelude::*;
use marchland::{
    Command, Game, HexLayout, Layout, Map, Rules, Target, Terrain, Tile, Unit, UnitId, Wrap,
    plugins::*,
};
use serde::{Deserialize, Serialize};

const ROWS: [&str; 8] = [
    "..T...nn...T",
    "....~...T...",
    ".T..~.^.....",
    "......^..T..",
    "..n.......~.",
    ".....T^...~.",
    ".T....^n....",
    "ww:.......T.",
];
const BLUE: &str = "Blue";
const RED: &str = "Red";

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Phase {
    #[default]
    Menu,
    Blue,
    RedMoves,
    RedStrikes,
}

/// Our own facts, under the ids that the game keeps through a save.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Health(BTreeMap<UnitId, u8>);

#[derive(Serialize, Deserialize)]
struct Save {
    game: Game,
    health: Health,
}

#[derive(Resource)]
struct Headline(&'static str);

fn main() -> AppExit {
    let blue = (
        attack.before(ClickSystems),
        drag_path.before(MovementSystems),
        go_at_once.after(MovementSystems),
    );
    let red = (
        red_moves.run_if(in_state(Phase::RedMoves)),
        red_strikes.run_if(in_state(Phase::RedStrikes)),
    );
    App::new()
        .add_plugins((DefaultPlugins, MovementPlugin))
        .add_plugins((BoardTilemapPlugin, PathGizmosPlugin, SlidePlugin, ClickToOrderPlugin))
        .init_state::<Phase>()
        .insert_resource(Headline("Skirmish"))
        .insert_resource(ClickRule(close_in))
        .add_systems(Startup, set_up)
        .add_systems(OnEnter(Phase::Menu), show_menu)
        .add_systems(
            Update,
            (press_keys.before(MovementSystems), blue.run_if(in_state(Phase::Blue))),
        )
        .add_systems(Update, red.before(MovementSystems).run_if(nobody_slides))
        .add_systems(Update, count_losses.after(MovementSystems).run_if(resource_exists::<Board>))
        .add_observer(dress)
        .run()
}

fn set_up(mut commands: Commands, mut clicks: ResMut<ClickSettings>, mut style: ResMut<PathStyle>) {
    commands.spawn((Camera2d, BoardCamera, Transform::from_xyz(370.0, -190.0, 0.0)));
    commands.spawn(TilePath { color: Color::WHITE, ..default() });
    commands.spawn(Text::new("Space: end the turn   S: save   L: load   R: restart   Esc: menu"));
    (clicks.team, style.team) = (Some(BLUE.into()), Some(BLUE.into()));
    (style.reach, style.ring) = (Some(Color::WHITE), Some(Color::srgb(1.0, 0.8, 0.2)));
}

fn new_battle() -> Result<Save> {
    let map =
        Map::from_rows(Terrain::shipped(), Layout::Hex(HexLayout::OddRows), Wrap::Off, &ROWS)?;
    let mut rules = Rules::default();
    rules.zone_of_control = true;
    rules.fog = true;
    rules.map_known = true;
    let mut game = Game::new(map, rules);
    let mut health = Health::default();
    for (team, x) in [(BLUE, 0), (RED, 11)] {
        for (name, y, speed, hits) in [("Rider", 1, 4, 2), ("Pike", 3, 3, 3), ("Axe", 5, 3, 3)] {
            let unit = Unit::new(name, (x, y)).with_speed(speed).with_team(team);
            health.0.insert(game.add_unit(unit.with_sight(12))?, hits);
        }
    }
    let poacher = Unit::new("Bow", (5, 5)).with_team(RED).with_seen_within(1);
    health.0.insert(game.add_unit(poacher)?, 1);
    Ok(Save { game, health })
}

fn save_file() -> std::path::PathBuf {
    std::env::temp_dir().join("marchland-tactics.ron")
}

fn load_battle() -> Result<Save> {
    Ok(ron::from_str(&std::fs::read_to_string(save_file())?)?)
}

fn begin(commands: &mut Commands, battle: Result<Save>) {
    match battle {
        Ok(Save { game, health }) => {
            let mut board = Board::new(game);
            board.set_viewer(Some(BLUE));
            commands.insert_resource(board);
            commands.insert_resource(health);
            commands.set_state(Phase::Blue);
        }
        Err(cause) => warn!("That battle cannot be opened: {cause}"),
    }
}

fn show_menu(mut commands: Commands, headline: Res<Headline>, pieces: Query<Entity, With<Piece>>) {
    commands.remove_resource::<Board>();
    pieces.iter().for_each(|piece| commands.entity(piece).despawn());
    let flex_direction = FlexDirection::Column;
    let align_items = AlignItems::Center;
    let column =
        Node { margin: auto().all(), row_gap: px(16), flex_direction, align_items, ..default() };
    commands.spawn((column, DespawnOnExit(Phase::Menu))).with_children(|menu| {
        menu.spawn((Text::new(headline.0), TextFont::from_font_size(48.0)));
        for (label, open) in [("New battle", new_battle as fn() -> _), ("Load", load_battle)] {
            menu.spawn((Button, Text::new(label))).observe(
                move |_: On<Pointer<Click>>, mut commands: Commands| begin(&mut commands, open()),
            );
        }
    });
}

fn dress(added: On<Add, Piece>, pieces: Query<&Piece>, mut commands: Commands) -> Result {
    let is_blue = pieces.get(added.entity)?.team() == BLUE;
    let color = if is_blue { Color::srgb(0.15, 0.3, 0.8) } else { Color::srgb(0.75, 0.15, 0.1) };
    let label =
        (Text2d::default(), TextFont::from_font_size(12.0), Transform::from_xyz(0.0, 0.0, 1.0));
    let sprite = Sprite::from_color(color, Vec2::splat(Board::TILE_SIZE * 0.6));
    commands.entity(added.entity).insert((sprite, children![label]));
    Ok(())
}

fn press_keys(
    keys: Res<ButtonInput<KeyCode>>,
    phase: Res<State<Phase>>,
    board: If<Res<Board>>,
    health: If<Res<Health>>,
    mut clicks: ResMut<ClickSettings>,
    mut requests: MessageWriter<Request>,
    mut commands: Commands,
) -> Result {
    clicks.enabled = *phase == Phase::Blue;
    if !clicks.enabled {
        return Ok(());
    }
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Space => {
                requests.write(Request::TeamTurn(BLUE.into()));
                commands.set_state(Phase::RedMoves);
            }
            KeyCode::KeyS => {
                let save = Save { game: Game::clone(&board), health: health.clone() };
                std::fs::write(save_file(), ron::to_string(&save)?)?;
            }
            KeyCode::KeyL => begin(&mut commands, load_battle()),
            KeyCode::KeyR => begin(&mut commands, new_battle()),
            KeyCode::Escape => commands.set_state(Phase::Menu),
            _ => {}
        }
    }
    Ok(())
}

fn side<'a>(game: &'a Game, team: &'a str) -> impl Iterator<Item = (UnitId, Tile)> {
    game.units().filter(move |(_, unit)| unit.team() == team).map(|(id, unit)| (id, unit.at()))
}

fn wound(health: &mut Health, unit: UnitId) {
    health.0.entry(unit).and_modify(|hits| *hits = hits.saturating_sub(1));
}

/// An order to a red unit's tile leads next to it.
fn close_in(game: &Game, command: Command) -> Command {
    let Command::Go(unit, to) = command else { return command };
    let enemy = side(game, RED).find(|&(_, at)| at == to);
    enemy.map_or(command, |(enemy, _)| Command::GoNear(unit, Target::Unit(enemy), 1))
}

/// A click on a red neighbour is ours. Any other selects or orders as usual.
fn attack(
    mut clicks: MessageMutator<TileClick>,
    orders: ClickOrders,
    board: Res<Board>,
    mut health: ResMut<Health>,
    mut requests: MessageWriter<Request>,
) {
    for click in clicks.read() {
        if let Some(Command::Go(id, to)) = orders.of(click)
            && let Some((victim, _)) = side(&board, RED).find(|&(_, at)| at == to)
            && board.unit(id).is_some_and(|unit| board.map().grid().distance(unit.at(), to) == 1)
            && board.stunned(id) == 0
        {
            click.take();
            wound(&mut health, victim);
            // An attack is the last thing that a unit does in its turn.
            requests.write_batch(board.entity(id).map(|piece| Request::Stun(piece, 1)));
        }
    }
}

/// The player draws the path, so no search chooses it. Dragging back over it shortens it.
fn drag_path(
    mouse: Res<ButtonInput<MouseButton>>,
    hovered: Res<HoveredTile>,
    board: Res<Board>,
    mut drawn: Single<&mut TilePath>,
    mut requests: MessageWriter<Request>,
) {
    let path = &mut drawn.tiles;
    if mouse.just_pressed(MouseButton::Left) {
        *path = hovered.tile().into_iter().collect();
    }
    let dragged = side(&board, BLUE).find(|(_, at)| path.first() == Some(at));
    let Some(((unit, _), &end)) = dragged.zip(path.last()) else { return };
    if let Some(tile) = hovered.tile() {
        if let Some(index) = path.iter().position(|&earlier| earlier == tile) {
            path.truncate(index + 1);
        } else if board.steps(unit, end).iter().any(|&(to, _)| to == tile) {
            path.push(tile);
        }
    }
    if !mouse.pressed(MouseButton::Left) {
        let steps = std::mem::take(path).split_off(1);
        if let Some(piece) = board.entity(unit).filter(|_| !steps.is_empty()) {
            requests.write(Request::Follow(piece, steps));
        }
    }
}

fn go_at_once(mut reports: MessageReader<Report>, mut requests: MessageWriter<Request>) {
    for report in reports.read() {
        if let Report::Ordered { unit, .. } = report {
            requests.write(Request::MoveNow(*unit));
        }
    }
}

fn nobody_slides(slides: Query<&Slide>) -> bool {
    !slides.iter().any(Slide::is_moving)
}

/// One red unit at a time chooses where to end its turn: beside a blue unit if it can, and else
/// as near to one as it can get, though out of Blue's reach if that costs only a step. The hidden
/// one lies in wait.
fn red_moves(
    board: Res<Board>,
    mut requests: MessageWriter<Request>,
    mut commands: Commands,
) -> Result {
    // The board answers with what Blue sees, and Red has its own view.
    let view = board.whole().view(RED)?;
    let danger = view.team_reach(BLUE).unwrap_or_default();
    let grid = board.map().grid();
    let mut taken = Vec::new();
    for (red, unit) in view.units() {
        if unit.team() != RED || unit.seen_within().is_some() {
            continue;
        }
        let rank = |tile: &Tile| {
            let to_prey = side(&board, BLUE).map(|(_, blue)| grid.distance(*tile, blue)).min();
            to_prey.map(|steps| {
                if steps == 1 { 0 } else { 2 * steps + 3 * u32::from(danger.contains(tile)) }
            })
        };
        let places = view.arrivals(red, 1).into_keys().filter(|tile| !taken.contains(tile));
        if let Some((piece, to)) = board.entity(red).zip(places.min_by_key(rank)) {
            taken.push(to);
            requests.write(Request::Go(piece, to));
        }
    }
    requests.write(Request::TeamTurn(RED.into()));
    commands.set_state(Phase::RedStrikes);
    Ok(())
}

fn red_strikes(board: Res<Board>, mut health: ResMut<Health>, mut commands: Commands) {
    for (_, at) in side(board.whole(), RED) {
        let beside = side(&board, BLUE).filter(|blue| board.map().grid().distance(at, blue.1) == 1);
        if let Some((victim, _)) = beside.min_by_key(|(id, _)| health.0[id]) {
            wound(&mut health, victim);
        }
    }
    commands.set_state(Phase::Blue);
}

fn count_losses(
    board: Res<Board>,
    health: Res<Health>,
    mut labels: Query<(&mut Text2d, &ChildOf)>,
    mut commands: Commands,
) {
    for (mut label, piece) in &mut labels {
        let Some(id) = board.id(piece.parent()) else { continue };
        let name = board.unit(id).map_or("", Unit::name);
        let hits = health.0[&id];
        label.0 = format!("{name}\n{}", "#".repeat(hits.into()));
        if hits == 0 {
            commands.entity(piece.parent()).despawn();
        }
    }
    if let [winner] = board.whole().teams().collect::<Vec<_>>()[..] {
        commands.insert_resource(Headline(if winner == BLUE { "Victory" } else { "Defeat" }));
        commands.set_state(Phase::Menu);
    }
}
