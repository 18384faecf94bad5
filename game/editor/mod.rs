//! The map editor. It edits the board itself, so paths stay live.

mod draft;
mod history;
mod lattice;
mod links;
mod new_map;
mod panels;
mod par;
mod pricing;
mod relations;
mod reshaping;
mod rule_words;
mod saving;
mod settings;
mod strokes;
#[cfg(test)]
mod tests;
mod toolbox;
mod trail;
mod wall_layers;
mod warnings;

use bevy::{input::keyboard::Key, prelude::*};
use marchland::{
    Game,
    plugins::{Board, BoardSystems, ClickSettings, PathStyle, Preparation},
};

use crate::app::{
    input::{Action, KeyPress},
    menus::EditorControls,
    scenario::OpenScenario,
    states::Screen,
    ui::Dialog,
};
use toolbox::{BRUSH_RADII, Choose, TOOLS, Tool, Toolbox};

const CONTROLS: &[(&str, &str)] = &[
    ("E", "Play, and edit again"),
    ("B, F, I", "Brush, fill, eyedropper"),
    ("B again, [  ]", "The size of the brush"),
    ("R", "Rivers and walls: drag along the sides"),
    ("Shift-drag", "A straight line of tiles or edges"),
    ("L", "Links: drag from one tile to another"),
    ("U, G", "Place or drag units, and flags"),
    ("X, Delete", "The remover; remove the selected unit"),
    ("Right-click", "Give the selected unit a destination"),
    ("Backspace", "Clear its destination"),
    ("Z, Y", "Undo, redo"),
    ("M", "Heat map of turns"),
    ("Right-drag, WASD", "Move the view"),
    ("Wheel, + −, Home", "Zoom, fit the map"),
    ("N, O", "New map, open a file"),
    ("Ctrl+S", "Save; with Shift, save a copy"),
];

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(EditorControls(CONTROLS))
        .add_plugins((toolbox::plugin, strokes::plugin, history::plugin, settings::plugin))
        .add_plugins((
            links::plugin,
            panels::plugin,
            par::plugin,
            pricing::plugin,
            saving::plugin,
            new_map::plugin,
            draft::plugin,
            reshaping::plugin,
            warnings::plugin,
        ))
        .add_systems(OnEnter(Screen::Editing), enter)
        .add_systems(OnExit(Screen::Editing), (history::commit, exit).chain())
        .add_systems(Update, show_view.in_set(BoardSystems::Act).run_if(in_state(Screen::Editing)))
        .add_observer(edit_or_play)
        .add_observer(|_: On<OpenEditor>, mut commands: Commands| {
            commands.set_state(Screen::Editing)
        })
        .add_observer(press_keys);
}

#[derive(Event, Clone)]
struct OpenEditor;

fn edit_or_play(
    action: On<Action>,
    screen: Res<State<Screen>>,
    board: Res<Board>,
    scenario: Res<OpenScenario>,
    mut commands: Commands,
) {
    if *action != Action::EditOrPlay {
        return;
    }
    if *screen == Screen::Editing {
        commands.set_state(Screen::Playing);
    } else if board.viewer().is_some() && !scenario.is_test_play {
        let mut dialog = Dialog::question(&mut commands, "Lift the fog?");
        dialog.say("The map editor shows the whole map, and where every unit starts.");
        dialog.cancel("Keep playing");
        dialog.choice("Open the editor", "", OpenEditor);
    } else {
        commands.trigger(OpenEditor);
    }
}

/// What is edited is the scenario's start. The game in progress goes on if nothing is.
fn enter(
    mut scenario: ResMut<OpenScenario>,
    mut board: ResMut<Board>,
    mut clicks: ResMut<ClickSettings>,
    mut style: ResMut<PathStyle>,
    mut preparation: ResMut<Preparation>,
) {
    scenario.set_aside = (!board.is_over()).then(|| board.whole().clone());
    scenario.set_aside.iter_mut().for_each(Game::drop_tables);
    scenario.start.game.drop_tables();
    preparation.is_paused = true;
    board.set_viewer(None);
    board.ignore_fog(true);
    board.edit(|game| *game = scenario.game_for(Screen::Editing));
    // The left button is the tools'.
    (clicks.select_with, clicks.order_with, style.preview) =
        (None, vec![PointerButton::Secondary], None);
}

fn exit(
    mut scenario: ResMut<OpenScenario>,
    mut board: ResMut<Board>,
    mut clicks: ResMut<ClickSettings>,
    mut style: ResMut<PathStyle>,
    mut preparation: ResMut<Preparation>,
) {
    board.edit(|game| *game = scenario.game_for(Screen::Playing));
    board.ignore_fog(false);
    scenario.is_test_play = true;
    preparation.is_paused = false;
    (*clicks, style.preview) = (default(), PathStyle::default().preview);
}

/// The tools work on the whole map, so a team's view is shown only beside the rules.
fn show_view(toolbox: Res<Toolbox>, mut board: ResMut<Board>) {
    let is_on_offer = |team: &&str| board.whole().teams().any(|it| it == *team);
    let shows_fog = toolbox.tool == Tool::Rules && board.whole().rules().fog;
    let team = if shows_fog { toolbox.viewer.as_deref().filter(is_on_offer) } else { None };
    if team != board.viewer() {
        board.set_viewer(team);
    }
}

fn press_keys(
    press: On<KeyPress>,
    screen: Res<State<Screen>>,
    toolbox: Res<Toolbox>,
    mut commands: Commands,
) {
    match (press.letter, press.control) {
        _ if press.repeat || *screen != Screen::Editing => {}
        (Some('s'), true) if press.shift => commands.trigger(saving::SaveCopy),
        (Some('s'), true) => commands.trigger(Action::SaveEdits),
        (_, true) => {}
        (Some('o'), _) => commands.trigger(Action::ChooseFile),
        (Some('n'), _) => commands.trigger(new_map::NewMap),
        // Brackets need a modifier on many layouts.
        (Some('b'), _) if toolbox.tool == Tool::Brush => {
            commands.trigger(Choose::Brush((toolbox.brush + 1) % BRUSH_RADII.len()))
        }
        (Some('['), _) => commands.trigger(Choose::NextBrush(-1)),
        (Some(']'), _) => commands.trigger(Choose::NextBrush(1)),
        _ if press.key == Key::Delete => commands.trigger(settings::Change::RemoveUnit),
        (letter, _) => {
            let keyed = TOOLS.iter().filter(|tool| letter.is_some() && tool.key == letter);
            keyed.for_each(|about| commands.trigger(Choose::Tool(about.tool)));
        }
    }
}
