//! Prints the fastest route across a map built in code. It needs no Bevy:
//! `cargo run --example route --no-default-features`

use marchland::{Game, Layout, Map, Refusal, Rules, Terrain, Tile, Unit, Wrap};

fn main() -> Result<(), Refusal> {
    let rows = ["..~~~..", "..~^~..", "...=..."];
    let map = Map::from_rows(Terrain::shipped(), Layout::Square8, Wrap::Off, &rows)?;
    let mut game = Game::new(map, Rules::default());
    let scout = game.add_unit(Unit::new("Scout", (0, 0)).with_speed(2))?;

    let route = game.preview(scout, Tile::new(6, 0))?;
    println!("{:?}, in {} turns", route.outcome(), route.turns().unwrap_or_default());
    for step in route.turn_ends() {
        println!("turn {} ends on {}", step.turn.unwrap_or_default(), step.at);
    }
    Ok(())
}
