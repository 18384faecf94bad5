//! On any screen the board and the buttons stay where they are, and nothing hides what the player needs.

use std::{collections::BTreeMap, time::Duration};

use bevy::{
    input::{keyboard::Key, touch::TouchPhase},
    prelude::*,
    time::TimeUpdateStrategy,
};
use marchland::plugins::BoardView;

use super::{Player, answers::LOST, playing::FIELD};
use crate::{
    app::{
        board::CameraRig,
        input::Action,
        states::Overlay,
        ui::{Docked, Lit, Table, theme},
    },
    paths::shipped,
    questions::GameExt,
    solver::{Budget, Incremental, Solver},
};

const SCREENS: [(f32, f32); 6] = [
    (1280.0, 720.0),
    (820.0, 600.0),
    (390.0, 844.0),
    (320.0, 560.0),
    (844.0, 390.0),
    (568.0, 320.0),
];

impl Player {
    fn area_of<C: Component>(&mut self) -> Rect {
        let world = self.app.world_mut();
        let mut nodes = world.query_filtered::<(&ComputedNode, &UiGlobalTransform), With<C>>();
        let (node, place) = nodes.single(world).unwrap();
        Rect::from_center_size(place.translation, node.size)
    }

    /// The room for the board, and the middle of each button but the unit's card.
    fn places(&mut self) -> (Rect, BTreeMap<String, Vec2>) {
        let world = self.app.world_mut();
        let mut buttons = world.query::<(&Action, &ComputedNode, &UiGlobalTransform)>();
        let shown = buttons.iter(world).filter(|it| !it.1.is_empty() && *it.0 != Action::FindUnit);
        let buttons =
            shown.map(|(action, _, place)| (format!("{action:?}"), place.translation)).collect();
        (self.area_of::<Table>(), buttons)
    }

    fn open_level(&mut self, name: &str) {
        self.act(Action::Open(shipped(format!("scenarios/{name}.ron"))));
    }

    fn close_briefing(&mut self) {
        if *self.app.world().resource::<State<Overlay>>() == Overlay::Briefing {
            self.key(Key::Escape);
            self.frames(2);
        }
    }

    fn pieces_on_screen(&mut self) -> Vec<Vec2> {
        let board = self.board();
        let tiles: Vec<_> =
            board.units().map(|(_, unit)| unit.at()).chain(board.free_flags()).collect();
        tiles.into_iter().map(|tile| self.on_screen(tile.into())).collect()
    }
}

#[test]
fn neither_the_board_nor_a_button_moves_while_a_level_is_played() {
    let mut player = Player::new(FIELD);
    for level in ["07-the-narrows", "the-hollow-way", "the-ferryman"] {
        player.open_level(level);
        let solver = Solver::new(player.board().whole(), Budget::THOROUGH).unwrap().by_turn(5);
        let mut commands = solver.finish().win.unwrap().commands(0);
        commands.pop();
        for (width, height) in SCREENS {
            player.open_level(level);
            player.resize(width, height, 1.0);
            let at_first = player.places();
            for command in &commands {
                let request = command.clone().map_units(|id| player.board().entity(id)).unwrap();
                player.app.world_mut().write_message(request);
                player.frames(3);
                player.key(Key::Tab);
                player.act(Action::Zoom(0.3));
                assert_eq!(player.places(), at_first, "{level} at {width}×{height}");
                assert_eq!(player.lost_texts(), [""; 0], "{level} at {width}×{height}");
            }
        }
    }
}

#[test]
fn a_level_opens_with_its_units_and_flags_in_view_and_its_briefing_covers_none() {
    let mut player = Player::new(FIELD);
    for (level, width, height) in [
        ("01-the-marches", 390.0, 844.0),
        ("01-the-marches", 360.0, 640.0),
        ("07-the-narrows", 844.0, 390.0),
    ] {
        player.resize(width, height, 1.0);
        player.open_level(level);
        let [sheet, table] = [player.area_of::<Docked>(), player.area_of::<Table>()];
        assert!(
            player.pieces_on_screen().iter().all(|&at| table.contains(at) && !sheet.contains(at)),
            "{level}"
        );
        player.close_briefing();
        assert!(
            player.pieces_on_screen().iter().all(|&at| table.inflate(-12.0).contains(at)),
            "{level}"
        );
        assert!(player.app.world().resource::<BoardView>().tile_pixels() >= 31.9);
    }
}

#[test]
fn a_tap_on_the_sign_of_a_flag_beyond_the_edge_goes_there_and_orders_nothing() {
    let rows = vec![format!("{:?}", ".".repeat(40)); 3].join(",");
    let mut player = Player::new(&format!(
        r#"map: [{rows}], flags: [(39, 1)], units: [(name: "A", at: (0, 1))]"#
    ));
    player.resize(844.0, 390.0, 1.0);
    let sign = Vec2::new(player.area_of::<Table>().max.x - 13.0, player.on_screen((0, 1)).y);
    player.tap(sign);
    let flag = player.board().tile_to_world((39, 1).into());
    assert!(
        player.app.world().resource::<CameraRig>().area().contains(flag)
            && player.destination("A").is_none()
    );
}

#[test]
fn a_notice_lies_over_the_result_and_the_buttons_behind_that_look_out_of_reach() {
    let mut player = Player::new(LOST);
    player.resize(390.0, 844.0, 1.0);
    player.win();
    player.act(Action::Save);
    let notice = player.find(|text| text == "Saved.").unwrap();
    assert!(!player.area_of::<Docked>().contains(notice));
    let world = player.app.world_mut();
    let mut buttons = world.query_filtered::<(&BackgroundColor, &ComputedNode), With<Lit>>();
    assert!(
        buttons
            .iter(world)
            .all(|(fill, node)| node.is_empty() || fill.0 != theme::GOLD.lighter(0.0))
    );
}

#[test]
fn slow_frames_do_not_make_a_long_press_of_a_tap() {
    let mut player = Player::new(FIELD);
    let position = player.on_screen((5, 0));
    player.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(700)));
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        player.send(TouchInput { phase, position, window: player.window, force: None, id: 1 });
        player.frames(3);
    }
    assert_eq!(player.destination("Scout"), Some((5, 0)));
}
