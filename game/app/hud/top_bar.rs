//! The scenario's name, the turn, the score, and the buttons beside them.

use bevy::prelude::*;
use marchland::{
    Game, Tile,
    plugins::{Board, BoardSystems},
};

use crate::app::{
    board::{FREE_FLAG, FallingFlags, FlagRaised, UnitArt, team_color},
    input::{Place, buttons},
    scenario::OpenScenario,
    states::Screen,
    ui::{
        HiddenIn, Landing, ONLY_WIDE, Panels, Shape, Shaped, clipped, column, growing, icon, row,
        theme,
    },
};

/// With more teams than this, only the leaders' scores are shown.
const MOST_SCORES: usize = 4;

#[derive(Component)]
struct Title;

#[derive(Component)]
struct Standing;

/// The flags that have been raised since the scores were last drawn.
#[derive(Resource, Default)]
struct JustRaised(Vec<Tile>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (retitle, update).in_set(BoardSystems::Draw))
        .init_resource::<JustRaised>()
        .add_observer(|raised: On<FlagRaised>, mut last: ResMut<JustRaised>| last.0.push(raised.0));
}

/// The left end of the top bar.
pub(crate) fn title() -> impl Bundle {
    let name = (clipped((Title, theme::TITLE.line(""))), ONLY_WIDE);
    (
        Node { min_width: px(56), ..growing(row(12.0)) },
        children![(Node { flex_shrink: 0.0, ..row(0.0) }, buttons(Place::Title)), name],
    )
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let bar = children![
        title(),
        (Standing, Shaped(standing)),
        (Node { flex_shrink: 0.0, ..row(6.0) }, buttons(Place::TopBar)),
    ];
    commands.spawn((growing(row(6.0)), bar, ChildOf(panels.top), DespawnOnExit(Screen::Playing)));
}

/// On a phone the scores go under the turn.
fn standing(shape: Shape) -> Node {
    let node = if shape != Shape::Wide {
        Node { align_items: AlignItems::End, ..column(0.0) }
    } else {
        row(10.0)
    };
    Node { margin: UiRect::right(px(4)), overflow: Overflow::clip_x(), ..node }
}

fn retitle(
    scenario: Res<OpenScenario>,
    screen: Res<State<Screen>>,
    mut title: Single<&mut Text, With<Title>>,
) {
    let name = scenario.start.name();
    let mark = if scenario.has_unsaved_edits { " •" } else { "" };
    title.set_if_neq(Text(match screen.get() {
        Screen::Playing => name.into(),
        Screen::Editing => format!("Editing {name}{mark}"),
    }));
}

fn update(
    mut commands: Commands,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    art: Res<UnitArt>,
    standing: Single<Entity, With<Standing>>,
    falling: Res<FallingFlags>,
    mut raised: ResMut<JustRaised>,
) {
    if !board.is_changed() && !falling.is_changed() && raised.0.is_empty() {
        return;
    }
    let raised = std::mem::take(&mut raised.0);
    let turn = format!("Turn {}", board.turns_played() + u64::from(!board.is_over()));
    let par = scenario.start.par().map_or(String::new(), |par| format!("par {par}"));
    commands.entity(*standing).despawn_children().insert(children![
        (
            Node { flex_shrink: 0.0, ..row(6.0) },
            children![theme::TITLE.colored(theme::GOLD).line(turn), theme::FAINT.line(par)]
        ),
        (row(8.0), scores(board.whole(), &art, &falling, &raised)),
    ]);
}

/// False for a team of the computer's whose units all hold.
fn races(game: &Game, team: &str) -> bool {
    !game.is_computer_team(team)
        || game.units().any(|(id, unit)| unit.team() == team && !game.is_holding(id))
}

/// The scores as child nodes: how many flags each team has, and how many are free. The number of a
/// team that has just `raised` one jumps.
pub(in crate::app) fn scores(
    game: &Game,
    art: &UnitArt,
    falling: &FallingFlags,
    raised: &[Tile],
) -> impl Bundle + use<> {
    let flags_of = |team| game.flags().iter().filter(|flag| falling.team(flag) == team).count();
    let mut teams: Vec<_> = game
        .teams()
        .filter(|team| races(game, team))
        .map(|team| (flags_of(Some(team)), team))
        .collect();
    if teams.len() > MOST_SCORES {
        teams.sort_by_key(|&(flags, _)| std::cmp::Reverse(flags));
    }
    let named = teams.len() <= 2;
    let chip = |flags: usize, name: Option<&str>, color: Color| {
        let has_scored =
            game.flags().iter().any(|flag| raised.contains(&flag.at()) && flag.team() == name);
        let label: String =
            name.unwrap_or("free").chars().take(if named { 10 } else { 0 }).collect();
        let flag = icon(&art.flag, 20.0, color.lighter(0.12));
        let count = (
            theme::TITLE.line(flags.to_string()),
            if has_scored { Landing::new(2.4, 0.0) } else { Landing::NONE },
        );
        let shown = if name.is_some() { HiddenIn::of([]) } else { ONLY_WIDE };
        (
            Node { flex_shrink: 0.0, ..row(3.0) },
            shown,
            children![flag, count, (theme::FAINT.line(label), ONLY_WIDE)],
        )
    };
    let taken = teams
        .into_iter()
        .take(MOST_SCORES)
        .map(|(flags, team)| chip(flags, Some(team), team_color(game, team)));
    let free = (flags_of(None) > 0).then(|| chip(flags_of(None), None, FREE_FLAG));
    let chips: Vec<_> =
        if game.flags().is_empty() { Vec::new() } else { taken.chain(free).collect() };
    Children::spawn(SpawnIter(chips.into_iter()))
}
