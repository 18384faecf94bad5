//! The tool in hand, and what it paints with.

use bevy::prelude::*;
use marchland::Points;

pub(super) const BRUSH_RADII: [u32; 5] = [0, 1, 2, 5, 12];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Brush,
    Fill,
    /// Only on a map with art from Tiled.
    Alike,
    Pick,
    Edge,
    Link,
    Unit,
    Flag,
    Remove,
    /// With these a panel of settings is open, and the pointer changes nothing.
    Rules,
    Map,
}

pub(super) struct About {
    pub tool: Tool,
    pub tab: &'static str,
    pub name: &'static str,
    pub key: Option<char>,
    pub hint: &'static str,
}

#[rustfmt::skip]
pub(super) const TOOLS: [About; 11] = [
    About { tool: Tool::Brush, tab: "Tiles", name: "Brush", key: Some('b'), hint: "Drag to paint. With Shift, a straight line." },
    About { tool: Tool::Fill, tab: "Tiles", name: "Fill", key: Some('f'), hint: "Click to fill all the joined tiles of one type." },
    About { tool: Tool::Alike, tab: "Tiles", name: "Alike", key: None, hint: "Click to give the type to every cell that shows the same Tiled tile." },
    About { tool: Tool::Pick, tab: "Tiles", name: "Pick", key: Some('i'), hint: "Click a tile to paint with its type." },
    About { tool: Tool::Edge, tab: "Edges", name: "Edge", key: Some('r'), hint: "Click a side of a tile, or drag along several; Shift keeps it straight. A one-way edge leads out of the tile clicked, or to the drag's right." },
    About { tool: Tool::Link, tab: "Edges", name: "Link", key: Some('l'), hint: "Drag from one tile to another. Click an end to remove its links." },
    About { tool: Tool::Unit, tab: "Units", name: "Unit", key: Some('u'), hint: "Click a tile to place a unit. Click a unit to select it, or drag it." },
    About { tool: Tool::Flag, tab: "Units", name: "Flag", key: Some('g'), hint: "Click a tile to plant a flag, or drag one." },
    About { tool: Tool::Remove, tab: "Units", name: "Remove", key: Some('x'), hint: "Click a unit or a flag to remove it." },
    About { tool: Tool::Rules, tab: "Rules", name: "Rules", key: None, hint: "Click a rule to change it. Paths follow at once." },
    About { tool: Tool::Map, tab: "Map", name: "Map", key: None, hint: "Click a setting to change it." },
];

impl Tool {
    pub fn about(self) -> &'static About {
        &TOOLS[self as usize]
    }
}

#[derive(Resource, Default)]
pub(super) struct Toolbox {
    pub tool: Tool,
    /// An index into the tile types.
    pub ground: usize,
    /// An index into [`BRUSH_RADII`].
    pub brush: usize,
    /// An index into the edge types. Past their end is the eraser.
    pub edge: usize,
    pub link_price: Points,
    pub link_is_one_way: bool,
    /// These two are empty for a link that is open to all.
    pub link_team: String,
    pub link_movement: Vec<String>,
    /// The team whose view is shown in fog.
    pub viewer: Option<String>,
    /// Whether a unit's rarer settings are listed.
    pub shows_more: bool,
}

#[derive(Event, Clone, Copy)]
pub(super) enum Choose {
    Tool(Tool),
    Ground(usize),
    Brush(usize),
    NextBrush(isize),
    Edge(usize),
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Toolbox { link_price: Points::whole(1), ..default() }).add_observer(choose);
}

fn choose(choice: On<Choose>, mut toolbox: ResMut<Toolbox>) {
    match *choice {
        Choose::Tool(tool) => toolbox.tool = tool,
        Choose::Ground(ground) if toolbox.tool == Tool::Pick => {
            (toolbox.ground, toolbox.tool) = (ground, Tool::Brush)
        }
        Choose::Ground(ground) => toolbox.ground = ground,
        Choose::Brush(brush) => toolbox.brush = brush,
        Choose::NextBrush(step) => {
            toolbox.brush = toolbox.brush.saturating_add_signed(step).min(BRUSH_RADII.len() - 1)
        }
        Choose::Edge(edge) => toolbox.edge = edge,
    }
}
