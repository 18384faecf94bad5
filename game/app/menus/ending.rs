//! The end of the campaign.

use bevy::prelude::*;

use super::{campaign::listings, puzzles::next_puzzle};
use crate::{
    app::{
        board::{CameraRig, Confetti},
        input::Action,
        profile::Records,
        states::Overlay,
        ui::{Dialog, Landing, Pictures, Sound, icon, row, theme},
    },
    paths::shipped,
};

#[derive(Event, Clone)]
pub(super) struct ShowEnding;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(show_ending);
}

fn show_ending(
    _: On<ShowEnding>,
    records: Res<Records>,
    pictures: Res<Pictures>,
    rig: Res<CameraRig>,
    mut commands: Commands,
) {
    let levels: Vec<_> =
        listings(&shipped("scenarios")).map(|level| (level.has_star(&records), level)).collect();
    let stars = levels.iter().filter(|level| level.0).count();
    commands.insert_resource(Confetti::new(rig.area().center(), theme::GOLD));
    commands.trigger(Sound::Win);
    let mut dialog = Dialog::question(&mut commands, "The Marchland is yours");
    let each = levels.iter().enumerate().map(|(index, &(has_star, _))| {
        let color = if has_star { Color::WHITE } else { theme::UNEARNED };
        (icon(&pictures.star, 52.0, color), Landing::new(2.5, 0.12 * index as f32))
    });
    let sky =
        Node { flex_wrap: FlexWrap::Wrap, justify_content: JustifyContent::Center, ..row(4.0) };
    dialog.show((sky, Children::spawn(SpawnIter(each.collect::<Vec<_>>().into_iter()))));
    dialog.say("The last raider has turned for home, and your flags fly from the marshes to the sea. The roads are quiet, and the herald may finally sit down.");
    dialog.say(format!("You won {stars} of the {} levels within par.", levels.len()));
    if let Some((_, level)) = levels.iter().find(|level| !level.0) {
        dialog.choice(
            &format!("A star is left in {}", level.name),
            "",
            Action::Open(level.path.clone()),
        );
    }
    if let Some(puzzle) = next_puzzle(None, &records) {
        dialog.choice(&puzzle.name(), "", puzzle);
    }
    dialog.choice("Levels", "", Action::Show(Overlay::Menu));
}
