//! The nodes of a dialog's parts, for each shape of window.

use bevy::prelude::*;

use super::{
    layout::{SIDEBAR_WIDTH, Shape, TOP_BAR_HEIGHT},
    widgets::{column, padded, row},
};

pub(super) fn sheet(width: f32) -> Node {
    Node {
        width: px(width),
        max_width: percent(96),
        max_height: percent(96),
        border: UiRect::all(px(2)),
        ..padded(column(12.0), 18.0, 14.0)
    }
}

/// The sheet leaves the middle of the board in sight.
pub(super) fn docked_sheet(shape: Shape) -> Node {
    let tight = Node { row_gap: px(8), padding: UiRect::axes(px(14), px(10)), ..sheet(340.0) };
    match shape {
        Shape::Wide => Node { max_width: percent(45), ..tight },
        Shape::Short => Node { width: percent(45), ..tight },
        Shape::Narrow => Node { width: percent(96), max_height: percent(56), ..tight },
    }
}

pub(super) fn docking_area(shape: Shape, justify_content: JustifyContent) -> Node {
    Node {
        flex_direction: if shape == Shape::Narrow {
            FlexDirection::Column
        } else {
            FlexDirection::Row
        },
        justify_content,
        position_type: PositionType::Absolute,
        top: px(TOP_BAR_HEIGHT),
        right: px(if shape == Shape::Wide { SIDEBAR_WIDTH } else { 0.0 }),
        bottom: px(0),
        left: px(0),
        padding: UiRect::all(vmin(1)),
        ..row(0.0)
    }
}

pub(super) fn shrinking_column() -> Node {
    Node { min_height: px(0), ..column(0.0) }
}

pub(super) fn choices_and_cards(shape: Shape) -> Node {
    let flex_direction =
        if shape == Shape::Narrow { FlexDirection::Column } else { FlexDirection::Row };
    Node { flex_direction, column_gap: px(14), row_gap: px(8), ..shrinking_column() }
}

pub(super) fn frame_beside_cards(shape: Shape) -> Node {
    let width = match shape {
        Shape::Wide => px(190),
        Shape::Short => percent(56),
        Shape::Narrow => auto(),
    };
    Node { width, flex_shrink: 0.0, ..shrinking_column() }
}

/// On a phone the choices lie several to a row, so that all of them fit.
pub(super) fn choices_in_rows(shape: Shape, per_row: u16) -> Node {
    let per_row = if shape == Shape::Wide { 1.0 } else { f32::from(per_row) };
    // The share leaves room for the gaps. Fewer choices than fill a row are stretched.
    let least = MinTrackSizingFunction::Percent(90.0 / per_row);
    let columns = RepeatedGridTrack::minmax(
        GridTrackRepetition::AutoFit,
        least,
        MaxTrackSizingFunction::Fraction(1.0),
    );
    Node {
        display: Display::Grid,
        grid_template_columns: columns,
        grid_auto_rows: GridTrack::max_content(),
        column_gap: px(4),
        flex_shrink: 0.0,
        ..column(4.0)
    }
}

pub(super) fn whole_window() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        ..row(0.0)
    }
}
