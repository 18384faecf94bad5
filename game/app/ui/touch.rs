//! Whether the player is using a finger, for the hints and the size of the buttons.

use bevy::{input::touch::TouchPhase, prelude::*, window::WindowEvent};
use marchland::plugins::BoardSystems;

use super::{
    layout::Shape,
    widgets::{Lit, set_shown},
};

/// The least side of a target that a finger can hit, in logical pixels.
const FINGER: f32 = 40.0;

/// Whether the last press was a touch.
#[derive(Resource, PartialEq)]
pub(crate) struct ByTouch(pub bool);

/// A text that names a key. It is hidden on a touch screen, and in a window as small as a phone's.
#[derive(Component)]
pub(super) struct KeyName;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(ByTouch(super::matches_media("(hover: none)"))).add_systems(
        Update,
        (listen.before(BoardSystems::Act), (size_buttons, hide_keys).after(BoardSystems::Flush)),
    );
}

fn listen(mut events: MessageReader<WindowEvent>, mut by_touch: ResMut<ByTouch>) {
    for event in events.read() {
        // The switch comes on release, since a button that grew under the press would lose it.
        match event {
            WindowEvent::TouchInput(touch) if touch.phase == TouchPhase::Ended => {
                by_touch.set_if_neq(ByTouch(true))
            }
            WindowEvent::MouseButtonInput(click) if !click.state.is_pressed() => {
                by_touch.set_if_neq(ByTouch(false))
            }
            _ => continue,
        };
    }
}

fn size_buttons(
    shape: Res<Shape>,
    by_touch: Res<ByTouch>,
    mut buttons: Query<(Ref<Lit>, &mut Node)>,
) {
    let least = px(if by_touch.0 || *shape != Shape::Wide { FINGER } else { 0.0 });
    for (lit, mut node) in &mut buttons {
        if lit.is_added() || shape.is_changed() || by_touch.is_changed() {
            (node.min_width, node.min_height) = (least, least);
        }
    }
}

fn hide_keys(
    by_touch: Res<ByTouch>,
    shape: Res<Shape>,
    mut names: Query<&mut Node, With<KeyName>>,
) {
    names.iter_mut().for_each(|node| set_shown(node, !by_touch.0 && *shape == Shape::Wide));
}
