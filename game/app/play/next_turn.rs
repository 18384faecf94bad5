//! The Next Turn button.

use bevy::{
    prelude::*,
    ui_widgets::{Activate, Button},
};
use marchland::plugins::Request;

use crate::app::{
    input::Action,
    states::Screen,
    ui::{Panels, Tooltip, big_button_look, theme},
};

#[derive(Component)]
pub(super) struct NextTurnButton;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Playing), spawn_button).add_observer(press_by_key);
}

fn spawn_button(mut commands: Commands, panels: Res<Panels>) {
    commands
        .spawn((
            NextTurnButton,
            Button,
            big_button_look(),
            Tooltip::new("End the turn", "Space"),
            children![theme::BIG.line("Next Turn")],
            ChildOf(panels.corner),
            DespawnOnExit(Screen::Playing),
        ))
        .observe(next_turn);
}

fn next_turn(_: On<Activate>, mut requests: MessageWriter<Request>) {
    // `MovementPlugin` spends the points, and `SlidePlugin` shows the steps.
    requests.write(Request::NextTurn);
}

fn press_by_key(
    action: On<Action>,
    button: Single<(Entity, &Node), With<NextTurnButton>>,
    mut commands: Commands,
) {
    let (entity, node) = *button;
    if *action == Action::NextTurn && node.display != Display::None {
        commands.trigger(Activate { entity });
    }
}
