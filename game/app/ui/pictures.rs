//! The pictures of the menus.

use bevy::prelude::*;
use marchland::plugins::load_picture;

use crate::paths::shipped;

/// A shipped drawing as a square image, which is blank if the file has been broken.
pub(crate) fn load_art(world: &mut World, name: &str, side: u32) -> Handle<Image> {
    world.add_asset(load_picture(&shipped(format!("art/{name}.svg")), side).unwrap_or_default())
}

#[derive(Resource)]
pub(crate) struct Pictures {
    pub star: Handle<Image>,
    pub fallen_flag: Handle<Image>,
    pub help: [Handle<Image>; 3],
}

impl FromWorld for Pictures {
    fn from_world(world: &mut World) -> Self {
        Self {
            star: load_art(world, "star", 192),
            fallen_flag: load_art(world, "fallen-flag", 192),
            help: ["help-order", "help-turn", "help-flag"].map(|name| load_art(world, name, 256)),
        }
    }
}
