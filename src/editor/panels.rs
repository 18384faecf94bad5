//! The editor's bars, tabs and palettes.

use bevy::prelude::*;

use super::{
    editing,
    history::History,
    new_map, saving, settings, toggle,
    tools::{BRUSH_RADII, Kit, Tool},
};
use crate::{
    app::{
        Action, HeatMap, Session, hovered_ground, title,
        ui::{Does, Panels, Slot, Widget, theme},
    },
    plugins::{Board, Hovered, Outlook, Selected, TileArt, TileTypes, screen::Stage},
    rules::TileId,
};

const TABS: [(&str, &[Tool]); 4] = [
    ("Tiles", &[Tool::Brush, Tool::Fill, Tool::Pick]),
    ("Edges", &[Tool::Edge]),
    ("Units", &[Tool::Unit, Tool::Flag, Tool::Remove]),
    ("Rules", &[Tool::Rules]),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (bars, sidebar).in_set(Stage::Draw).run_if(editing));
}

fn set(name: impl Into<String>, change: impl Fn(&mut Kit) + Send + Sync + 'static) -> Does {
    Does::new(name, move |world| change(&mut world.resource_mut::<Kit>()))
}

/// One of a row of buttons that share the width.
fn option(label: impl Into<String>, chosen: bool, does: Does) -> Widget {
    Widget::button(label, does)
        .lit(chosen)
        .grow()
        .styled(|node| node.padding = UiRect::vertical(px(5)))
}

fn take_up(tool: Tool) -> Does {
    set(format!("{tool:?}"), move |kit| kit.tool = tool)
}

fn bars(
    (session, history, kit, heat): (Res<Session>, Res<History>, Res<Kit>, Res<HeatMap>),
    mut panels: ResMut<Panels>,
) {
    let unsaved = session.unsaved.is_some();
    let name = format!("Editing {}{}", history.current.name(), if unsaved { " •" } else { "" });
    let buttons = [
        Widget::button("New map", new_map::ask()),
        Widget::button("Save", saving::save()).lit(unsaved),
        Widget::button("Save a copy", saving::save_copy()),
        Widget::button("Undo", Does::send(Action::Undo)).enabled(history.can_undo()),
        Widget::button("Redo", Does::send(Action::Redo)).enabled(history.can_redo()),
        Widget::button("Heat", Does::send(Action::HeatMap)).lit(heat.on),
        Widget::button("?", Does::send(Action::Controls)),
    ];
    panels.show(Slot::Top, title(&name).into_iter().chain(buttons));

    let hint = match kit.tool {
        Tool::Brush => "Drag to paint.",
        Tool::Fill => "Click to fill all the joined tiles of one type.",
        Tool::Pick => "Click a tile to paint with its type.",
        Tool::Edge => "Click a side of a tile, or drag along several.",
        Tool::Unit => "Click a tile to place a unit. Click a unit to select it, or drag it.",
        Tool::Flag => "Click a tile to plant a flag, or drag one.",
        Tool::Remove => "Click a unit or a flag to remove it.",
        Tool::Rules => "Click a rule to change it. Paths follow at once.",
    };
    let always = Widget::text(
        "Right-click gives the selected unit a destination. Right-drag moves the view.",
    );
    panels.show(Slot::Bottom, [always, Widget::line(hint).color(theme::GOLD)]);
    let play = Widget::button("", toggle()).over([Widget::line("Play  (E)").bold().size(18.0)]);
    panels.show(Slot::Corner, [play.lit(true).height(44.0)]);
}

fn sidebar(
    (board, kit, history): (Res<Board>, Res<Kit>, Res<History>),
    (types, art): (Res<TileTypes>, Res<TileArt>),
    (selected, hovered, outlook): (Res<Selected>, Res<Hovered>, Res<Outlook>),
    mut panels: ResMut<Panels>,
) {
    let tabs =
        TABS.map(|(label, tools)| option(label, tools.contains(&kit.tool), take_up(tools[0])));
    let tools = TABS
        .into_iter()
        .map(|tab| tab.1)
        .find(|tools| tools.len() > 1 && tools.contains(&kit.tool));
    let tools = tools.map(|tools| {
        tools.iter().map(|&tool| option(format!("{tool:?}"), kit.tool == tool, take_up(tool)))
    });
    let size = |(brush, radius): (usize, u32)| {
        option(
            (2 * radius + 1).to_string(),
            kit.brush == brush,
            set(format!("size {brush}"), move |kit| kit.brush = brush),
        )
    };
    let sizes = (kit.tool == Tool::Brush)
        .then(|| Widget::row(BRUSH_RADII.into_iter().enumerate().map(size)).gap(3.0));
    let rows = [Widget::row(tabs).gap(3.0)]
        .into_iter()
        .chain(tools.map(|tools| Widget::row(tools).gap(3.0)))
        .chain(sizes);
    let ground = (kit.tool != Tool::Rules)
        .then(|| hovered_ground(&board, *selected, hovered.tile, &outlook, &art));
    panels.show(Slot::Details, ground.into_iter().chain([Widget::column(rows).gap(5.0)]));

    let entry = |icon: Widget, name: &str, chosen, does| {
        Widget::row([icon, Widget::line(name).grow()])
            .pressable(does)
            .card(theme::BUTTON, 4.0, 0.0)
            .height(26.0)
            .lit(chosen)
    };
    let list = match kit.tool {
        Tool::Brush | Tool::Fill | Tool::Pick => {
            let palette = (0..=u8::MAX).map(TileId).zip(types.tile_types()).zip(&art.icons).map(
                |((id, tile), icon)| {
                    let choose = set(format!("{id:?}"), move |kit| {
                        (kit.ground, kit.tool) =
                            (id, if kit.tool == Tool::Pick { Tool::Brush } else { kit.tool });
                    });
                    entry(Widget::image(icon, 22.0), tile.name(), kit.ground == id, choose)
                },
            );
            palette.collect()
        }
        Tool::Edge => {
            let edges =
                types.edge_types().iter().map(|edge| (edge.name(), Widget::swatch(edge.color())));
            let palette = edges.chain([("Erase", Widget::default().width(21.0))]).enumerate().map(
                |(index, (name, icon))| {
                    entry(
                        icon,
                        name,
                        kit.edge.min(types.edge_types().len()) == index,
                        set(format!("edge {index}"), move |kit| kit.edge = index),
                    )
                },
            );
            palette.collect()
        }
        Tool::Unit | Tool::Flag | Tool::Remove => selected
            .0
            .and_then(|piece| settings::unit(&board, board.id(piece)?))
            .unwrap_or_default(),
        Tool::Rules => settings::rules(&board, &history.current),
    };
    panels.show(Slot::List, [Widget::column(list).gap(2.0).styled(|node| node.flex_shrink = 0.0)]);
}
