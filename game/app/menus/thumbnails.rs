//! The menu's picture of each scenario, painted off the main thread.

use std::{collections::HashMap, path::PathBuf};

use bevy::{prelude::*, window::RequestRedraw};
use marchland::{
    Scenario,
    files::on_disk,
    plugins::{BoardSystems, thumbnail},
};

use crate::{
    app::{
        board::{FREE_FLAG, team_color},
        job::Job,
        ui::theme,
    },
    questions::GameExt,
};

const SIZE: UVec2 = UVec2::new(352, 208);

/// A node that shows the scenario in this file.
#[derive(Component)]
#[require(Node = frame(), BackgroundColor(theme::WELL), Pickable::IGNORE)]
pub(super) struct Thumbnail(pub PathBuf);

fn frame() -> Node {
    let aspect_ratio = Some(SIZE.x as f32 / SIZE.y as f32);
    Node { width: percent(100), aspect_ratio, border_radius: BorderRadius::all(px(3)), ..default() }
}

#[derive(Component)]
struct Painting(Option<Job<Option<Image>>>);

/// The last picture of each file, which is on show while the next is painted.
#[derive(Resource, Default)]
struct Painted(HashMap<PathBuf, Handle<Image>>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Painted>()
        .add_observer(begin)
        .add_systems(Update, finish.in_set(BoardSystems::Draw));
}

fn picture(image: &Handle<Image>) -> ImageNode {
    ImageNode::new(image.clone()).with_mode(NodeImageMode::Stretch)
}

fn begin(
    added: On<Add, Thumbnail>,
    nodes: Query<&Thumbnail>,
    painted: Res<Painted>,
    mut commands: Commands,
) {
    let Ok(Thumbnail(path)) = nodes.get(added.entity) else { return };
    if let Some(image) = painted.0.get(path) {
        commands.entity(added.entity).try_insert(picture(image));
        // A file that is built in cannot have changed.
        if on_disk(path).is_none() {
            return;
        }
    }
    let path = path.clone();
    let job = Job::start(move || {
        let game = Scenario::load(path).ok()?.game;
        let game = game.players_team().and_then(|team| game.view(team).ok()).unwrap_or(game);
        let units = game.units().map(|(_, unit)| (unit.at(), team_color(&game, unit.team())));
        let flags = game.flags().iter().map(|flag| (flag.at(), FREE_FLAG));
        thumbnail(game.map(), &units.chain(flags).collect::<Vec<_>>(), SIZE)
    });
    commands.entity(added.entity).try_insert(Painting(Some(job)));
}

fn finish(
    mut nodes: Query<(Entity, &Thumbnail, &mut Painting)>,
    mut painted: ResMut<Painted>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    for (node, Thumbnail(path), mut painting) in &mut nodes {
        commands.write_message(RequestRedraw);
        let Some(image) = Job::poll(&mut painting.0) else { continue };
        commands.entity(node).try_remove::<Painting>();
        if let Some(image) = image.map(|image| images.add(image)) {
            commands.entity(node).try_insert(picture(&image));
            painted.0.insert(path.clone(), image);
        }
    }
}
