//! The editor's bars, tabs and palettes.

use bevy::{prelude::*, ui_widgets::Button};
use marchland::plugins::{Board, BoardSystems, Selected, TileArt, TileTypes};

use super::{
    history::EditHistory,
    new_map::NewMap,
    rule_words::of_rules,
    saving::SaveCopy,
    settings::{self, Change, Setting},
    toolbox::{BRUSH_RADII, Choose, TOOLS, Tool, Toolbox},
};
use crate::app::{
    board::team_color,
    hud::{ground_card, title},
    input::{Action, Switches, labelled},
    scenario::OpenScenario,
    states::{Overlay, Screen},
    ui::{Tooltip, *},
};

#[derive(Component)]
struct ToolHint;

#[derive(Component)]
struct Tabs;

/// The palette or the settings of the tool in hand.
#[derive(Component)]
struct Options;

pub(super) fn plugin(app: &mut App) {
    let systems =
        (update_bars, show_tabs, show_options, scroll_to_top).run_if(in_state(Screen::Editing));
    app.add_systems(OnEnter(Screen::Editing), spawn)
        .add_systems(Update, systems.in_set(BoardSystems::Draw));
}

fn action_button(label: &str, action: Action) -> impl Bundle + use<> {
    (button(label), sends(action.clone()), labelled(action))
}

fn spawn(mut commands: Commands, panels: Res<Panels>) {
    let under = |panel| (ChildOf(panel), DespawnOnExit(Screen::Editing));
    let bar = children![
        title(),
        (button("New map"), sends(NewMap), Tooltip::new("Begin a blank map", "N")),
        action_button("Open", Action::ChooseFile),
        action_button("Save", Action::SaveEdits),
        (
            button("Save a copy"),
            sends(SaveCopy),
            Tooltip::new("Save under another name", "Ctrl+Shift+S")
        ),
        action_button("Undo", Action::Undo),
        action_button("Redo", Action::Redo),
        action_button("Heat map", Action::HeatMap),
        action_button("?", Action::Show(Overlay::Controls)),
    ];
    commands.spawn((growing(row(6.0)), bar, under(panels.top)));
    let always = theme::PLAIN
        .text("Right-click gives the selected unit a destination. Right-drag moves the view.");
    let hint = (ToolHint, theme::PLAIN.colored(theme::GOLD).text(""));
    commands.spawn((always, under(panels.briefing)));
    commands.spawn((hint, under(panels.hint)));
    commands.spawn((
        column(8.0),
        children![ground_card(), (Tabs, column(5.0))],
        under(panels.details),
    ));
    commands.spawn((Options, Node { flex_shrink: 0.0, ..column(2.0) }, under(panels.list)));
    let play = (Button, big_button_look(), children![theme::BIG.line("Play  (E)")]);
    commands.spawn((play, sends(Action::EditOrPlay), under(panels.corner)));
}

fn update_bars(
    mut commands: Commands,
    scenario: Res<OpenScenario>,
    history: Res<EditHistory>,
    toolbox: Res<Toolbox>,
    switches: Res<Switches>,
    mut buttons: Query<(Entity, &Action, &mut Lit)>,
    mut hint: Single<&mut Text, With<ToolHint>>,
) {
    hint.set_if_neq(Text::new(toolbox.tool.about().hint));
    for (button, action, mut lit) in &mut buttons {
        match action {
            Action::SaveEdits => lit.0 = scenario.has_unsaved_edits,
            Action::HeatMap => lit.0 = switches.is_on(action),
            Action::Undo => set_enabled(&mut commands, button, !history.past.is_empty()),
            Action::Redo => set_enabled(&mut commands, button, !history.future.is_empty()),
            _ => {}
        }
    }
}

fn show_tabs(
    mut commands: Commands,
    toolbox: Res<Toolbox>,
    scenario: Res<OpenScenario>,
    panel: Single<(Entity, Ref<Tabs>)>,
) {
    if !(toolbox.is_changed() || scenario.is_changed() || panel.1.is_added()) {
        return;
    }
    let tab = toolbox.tool.about().tab;
    let tabs = TOOLS.chunk_by(|a, b| a.tab == b.tab);
    let tabs =
        tabs.map(|tools| (tools[0].tab.into(), tools[0].tab == tab, Choose::Tool(tools[0].tool)));
    let has_art = scenario.start.game.map().artwork().is_some();
    let tools =
        TOOLS.iter().filter(|about| about.tab == tab && (has_art || about.tool != Tool::Alike));
    let tools = tools
        .map(|about| (about.name.into(), about.tool == toolbox.tool, Choose::Tool(about.tool)));
    let sizes = if toolbox.tool == Tool::Brush { &BRUSH_RADII[..] } else { &[] };
    let sizes = sizes
        .iter()
        .enumerate()
        .map(|(n, radius)| ((2 * radius + 1).to_string(), toolbox.brush == n, Choose::Brush(n)));
    let rows: [Vec<(String, bool, Choose)>; 3] = [tabs.collect(), tools.collect(), sizes.collect()];

    commands.entity(panel.0).despawn_children();
    for options in rows.into_iter().filter(|options| options.len() > 1) {
        commands.spawn((row(3.0), ChildOf(panel.0))).with_children(|row| {
            for (label, chosen, choice) in options {
                row.spawn((wide_button(&label), sends(choice), tooltip(choice)))
                    .insert(Lit(chosen));
            }
        });
    }
}

fn tooltip(choice: Choose) -> Tooltip {
    let Choose::Tool(tool) = choice else { return Tooltip::new("The width of the brush", "B") };
    let key = tool.about().key.map_or(String::new(), |key| key.to_uppercase().to_string());
    Tooltip::new(tool.about().hint.split('.').next().unwrap_or_default(), &key)
}

/// The tabs share one list, and each begins at its top.
fn scroll_to_top(
    toolbox: Res<Toolbox>,
    panels: Res<Panels>,
    mut shown: Local<&'static str>,
    mut commands: Commands,
) {
    let tab = toolbox.tool.about().tab;
    if std::mem::replace(&mut *shown, tab) != tab {
        commands.entity(panels.list).insert(ScrollPosition::default());
    }
}

fn entry(
    list: &mut ChildSpawnerCommands,
    picture: impl Bundle,
    name: &str,
    chosen: bool,
    choice: Choose,
) {
    let node = Node { height: px(26), ..padded(row(6.0), 4.0, 0.0) };
    let parts = children![picture, clipped(theme::PLAIN.line(name.to_owned()))];
    list.spawn((pressable(node), parts, sends(choice))).insert(Lit(chosen));
}

fn section(
    list: &mut ChildSpawnerCommands,
    heading: &str,
    color: Color,
    settings: impl IntoIterator<Item = Setting>,
) {
    let heading = theme::HEADING.colored(color).line(heading.to_uppercase());
    list.spawn((Node { height: px(18), ..row(0.0) }, children![heading]));
    for Setting { label, value, remark, change } in settings {
        const LONGEST: usize = 18;
        let value = match value.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{}…", &value[..end]),
            None => value,
        };
        let room = Node { max_width: percent(70), overflow: Overflow::clip_x(), ..default() };
        let value =
            (room, Pickable::IGNORE, children![theme::SMALL.colored(theme::GOLD).line(value)]);
        let node = Node { height: px(26), ..padded(row(6.0), 7.0, 0.0) };
        list.spawn((
            pressable(node),
            children![clipped(theme::SMALL.line(label)), value],
            sends(change),
        ));
        if !remark.is_empty() {
            let room = Node {
                padding: UiRect::new(px(4), px(0), px(0), px(4)),
                flex_shrink: 0.0,
                ..default()
            };
            list.spawn((room, children![theme::FAINT.sized(11.0).text(remark)]));
        }
    }
}

fn show_options(
    mut commands: Commands,
    board: Res<Board>,
    toolbox: Res<Toolbox>,
    scenario: Res<OpenScenario>,
    types: Res<TileTypes>,
    art: Res<TileArt>,
    selected: Res<Selected>,
    panel: Single<Entity, With<Options>>,
) {
    let changes =
        [board.is_changed(), toolbox.is_changed(), scenario.is_changed(), art.is_changed()];
    if !(changes.contains(&true) || selected.is_changed()) {
        return;
    }
    commands.entity(*panel).despawn_children().with_children(|list| match toolbox.tool {
        Tool::Brush | Tool::Fill | Tool::Alike | Tool::Pick => {
            for ((id, tile), image) in types.tile_types().iter().enumerate().zip(&art.icons) {
                entry(
                    list,
                    icon(image, 22.0, Color::WHITE),
                    tile.name(),
                    toolbox.ground == id,
                    Choose::Ground(id),
                );
            }
        }
        Tool::Edge => {
            let edges = types.edge_types();
            let eraser = types.edge_types().len();
            for (index, edge) in edges.iter().enumerate() {
                entry(
                    list,
                    swatch(edge.color()),
                    edge.name(),
                    toolbox.edge == index,
                    Choose::Edge(index),
                );
            }
            let blank = Node { width: px(21), ..default() };
            entry(list, blank, "Erase", toolbox.edge >= eraser, Choose::Edge(eraser));
        }
        Tool::Link => section(list, "New links", theme::GREY, settings::of_link(&toolbox)),
        Tool::Unit | Tool::Flag | Tool::Remove => {
            if let Some((id, unit)) =
                selected.unit(&board).and_then(|id| Some((id, board.unit(id)?)))
            {
                let color = team_color(&board, unit.team()).lighter(0.3);
                section(
                    list,
                    "Selected unit",
                    color,
                    settings::of_unit(&board, id, unit, toolbox.shows_more),
                );
                list.spawn((button("Remove"), sends(Change::RemoveUnit)));
            }
        }
        Tool::Rules => section(
            list,
            "Rules",
            theme::GREY,
            settings::of_view(&board).into_iter().chain(of_rules(board.whole())),
        ),
        Tool::Map => {
            let of_scenario = settings::of_scenario(&scenario.start).into_iter();
            section(
                list,
                "Scenario",
                theme::GREY,
                of_scenario.chain(settings::of_art(board.map())),
            );
            let layers = settings::of_layers(board.whole());
            if !layers.is_empty() {
                section(list, "Which layers are walls", theme::GREY, layers);
            }
        }
    });
}
