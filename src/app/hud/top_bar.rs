//! The scenario's name, the turn, the score, and the buttons beside them.

use bevy::prelude::*;

use crate::{
    Game,
    app::{
        board::{FREE_FLAG, FallingFlags, UnitArt, team_color},
        input::{Place, buttons},
        scenario::OpenScenario,
        states::Screen,
        ui::{
            HiddenIn, ONLY_WIDE, Panels, Shape, Shaped, clipped, column, growing, icon, row, theme,
        },
    },
    plugins::{Board, screen::Stage},
};

/// With more teams than this, only the leaders' scores are shown.
const MOST_SCORES: usize = 4;

#[derive(Component)]
struct Title;

#[derive(Component)]
struct Standing;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, (retitle, update).in_set(Stage::Draw));
}

/// The left end of the top bar.
pub(crate) fn title() -> impl Bundle {
    let name = (clipped((Title, theme::TITLE.line(""))), HiddenIn::of([Shape::Narrow]));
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

/// On a phone held upright the scores go under the turn.
fn standing(shape: Shape) -> Node {
    let node = if shape == Shape::Narrow {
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
) {
    if !(board.is_changed() || falling.is_changed()) {
        return;
    }
    let turn = format!("Turn {}", board.turns_played() + u64::from(!board.is_over()));
    let par = scenario.start.par().map_or(String::new(), |par| format!("par {par}"));
    commands.entity(*standing).despawn_children().insert(children![
        (
            Node { flex_shrink: 0.0, ..row(6.0) },
            children![theme::TITLE.colored(theme::GOLD).line(turn), theme::FAINT.line(par)]
        ),
        (row(8.0), scores(board.whole(), &art, &falling)),
    ]);
}

/// The scores as child nodes: how many flags each team has, and how many are free.
pub(in crate::app) fn scores(
    game: &Game,
    art: &UnitArt,
    falling: &FallingFlags,
) -> impl Bundle + use<> {
    let flags_of = |team| game.flags().iter().filter(|flag| falling.team(flag) == team).count();
    let mut teams: Vec<_> = game.teams().map(|team| (flags_of(Some(team)), team)).collect();
    if teams.len() > MOST_SCORES {
        teams.sort_by_key(|&(flags, _)| std::cmp::Reverse(flags));
    }
    let named = teams.len() <= 2;
    let chip = |flags: usize, name: &str, color: Color| {
        let name: String = name.chars().take(if named { 10 } else { 0 }).collect();
        let flag = icon(&art.flag, 20.0, color.lighter(0.12));
        let count = theme::TITLE.line(flags.to_string());
        (
            Node { flex_shrink: 0.0, ..row(3.0) },
            children![flag, count, (theme::FAINT.line(name), ONLY_WIDE)],
        )
    };
    let taken = teams
        .into_iter()
        .take(MOST_SCORES)
        .map(|(flags, team)| chip(flags, team, team_color(game, team)));
    let free = (flags_of(None) > 0).then(|| chip(flags_of(None), "free", FREE_FLAG));
    let chips: Vec<_> =
        if game.flags().is_empty() { Vec::new() } else { taken.chain(free).collect() };
    Children::spawn(SpawnIter(chips.into_iter()))
}
