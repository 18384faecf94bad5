//! Phones, and windows of any size.

use std::path::PathBuf;

use bevy::{
    input::{keyboard::Key, touch::TouchPhase},
    prelude::*,
    ui_widgets::{Button, ScrollArea, Scrollbar},
};
use marchland::plugins::BoardView;
use skrifa::MetadataProvider;

use super::{Player, playing::FIELD};
use crate::{
    app::{
        input::{Action, CONTROLS, Place},
        menus::{ShowCalendar, ShowGrade},
        scenario::today,
        states::Overlay,
        ui::Shape,
    },
    paths::shipped,
    puzzles::Grade,
};

const PHONES: [(f32, f32); 5] =
    [(802.0, 293.0), (800.0, 280.0), (390.0, 720.0), (360.0, 640.0), (320.0, 560.0)];

fn has_glyph(font: &[u8], character: char) -> bool {
    character == '\n' || skrifa::FontRef::new(font).unwrap().charmap().map(character).is_some()
}

#[test]
fn the_fonts_of_the_running_text_have_every_character_in_the_source_and_the_levels() {
    let mut paths = vec![
        PathBuf::from("src"),
        "game".into(),
        "assets/scenarios".into(),
        "assets/puzzles".into(),
    ];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.to_string_lossy().contains("tests") {
            for character in
                std::fs::read_to_string(&path).unwrap().chars().filter(|it| !it.is_ascii())
            {
                let fonts = [dejavu::sans::regular(), dejavu::sans::bold()];
                assert!(
                    fonts.iter().all(|font| has_glyph(font, character)),
                    "{character} in {path:?}"
                );
            }
        }
    }
}

impl Player {
    pub(super) fn tap_on(&mut self, label: &str) {
        let at = self.find(|text| text == label).unwrap_or_else(|| panic!("no {label} on screen"));
        self.tap(at);
    }

    /// The characters on screen that the font which shows them does not have.
    fn missing_glyphs(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        let mut missing = Vec::new();
        for (text, font) in world.query::<(&Text, &TextFont)>().iter(world) {
            let FontSource::Handle(handle) = &font.font else {
                panic!("{text:?} has no font of ours")
            };
            let font = world.resource::<Assets<Font>>().get(handle).unwrap();
            missing.extend(
                text.chars()
                    .filter(|&it| !has_glyph(font.data.as_ref(), it))
                    .map(|it| format!("{it} in {text:?}")),
            );
        }
        missing
    }

    /// The texts that are cut off or off the screen, and that no scrollbar leads to.
    pub(super) fn lost_texts(&mut self) -> Vec<String> {
        let world = self.app.world_mut();
        let window =
            Rect::from_corners(Vec2::ZERO, world.query::<&Window>().single(world).unwrap().size());
        let mut bars = world.query::<(&Scrollbar, &ComputedNode)>();
        let with_bars: Vec<_> =
            bars.iter(world).filter(|it| it.1.size.y >= 14.0).map(|it| it.0.target).collect();
        let area = |entity| {
            let node = world.get::<ComputedNode>(entity)?;
            let place = world.get::<UiGlobalTransform>(entity)?;
            Some(Rect::from_center_size(place.translation, node.size))
        };
        let mut lost = Vec::new();
        for entity in world.iter_entities() {
            let Some(text) = entity.get::<Text>() else {
                continue;
            };
            let Some(mut shown) = area(entity.id()) else {
                continue;
            };
            if shown.is_empty() || text.trim().is_empty() {
                continue;
            }
            let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
            let mut frames = Vec::new();
            for above in std::iter::successors(parent(&entity.id()), parent) {
                if world.get::<OverrideClip>(above).is_some() {
                    break;
                }
                let frame = area(above).unwrap();
                if world.get::<ScrollArea>(above).is_some() && with_bars.contains(&above) {
                    let list = world.get::<ComputedNode>(above).unwrap();
                    let to_go = list.content_size.y - list.size.y - list.scroll_position.y;
                    (shown.min.y, shown.max.y) =
                        (frame.min.y, frame.max.y.max(shown.max.y - to_go));
                }
                // What spills out of a button or a panel is as good as cut off.
                let is_bounded = !world.get::<Node>(above).unwrap().overflow.is_visible();
                if is_bounded || world.get::<Button>(above).is_some() {
                    frames.push((shown, frame));
                }
            }
            frames.push((shown, window));
            if frames.iter().any(|&(shown, frame)| frame.inflate(1.5).intersect(shown) != shown) {
                lost.push(text.0.clone());
            }
        }
        lost
    }

    pub(super) fn tap_tile(&mut self, tile: (i32, i32)) {
        let at = self.on_screen(tile);
        self.tap(at);
    }
}

#[test]
fn on_a_phone_every_button_is_on_screen_and_fit_for_a_finger_and_the_tiles_have_art() {
    let rows = vec![format!("{:?}", ".".repeat(17)); 10].join(",");
    let mut player = Player::new(&format!(
        r#"map: [{rows}], units: [(name: "A", at: (2, 4), destination: (9, 9))], flags: [(9, 9)], par: 9"#
    ));
    for (width, height) in PHONES {
        player.resize(width, height, 1.0);
        let world = player.app.world_mut();
        let mut buttons =
            world.query_filtered::<(&ComputedNode, &UiGlobalTransform), With<Button>>();
        let shown = buttons.iter(world).filter(|(node, _)| !node.is_empty());
        let areas: Vec<_> =
            shown.map(|(node, at)| Rect::from_center_size(at.translation, node.size)).collect();
        assert!(areas.len() >= 7 && world.resource::<UiScale>().0 == 1.0);
        for area in areas {
            assert_eq!(
                area.intersect(Rect::new(0.0, 0.0, width, height)),
                area,
                "{width}×{height}"
            );
            assert!(area.size().min_element() >= 40.0, "{area:?} at {width}×{height}");
        }
        assert!(world.resource::<BoardView>().tile_pixels() >= 31.9 && player.sees("Next Turn"));
    }
}

#[test]
fn a_finger_orders_adds_a_waypoint_and_clears_and_no_hint_names_a_key() {
    let mut player = Player::new(FIELD);
    player.resize(390.0, 720.0, 1.0);
    player.tap_tile((5, 0));
    assert!(player.sees("Tap another unit") && !player.sees("Tab"));
    player.tap_on("Waypoint");
    player.tap_tile((5, 2));
    let route = player.board().route(player.board().unit_named("Scout").unwrap()).unwrap();
    assert_eq!((route.waypoints(), route.destination()), (&[(5, 0).into()][..], (5, 2).into()));
    player.tap_on("Clear");
    assert_eq!(player.destination("Scout"), None);
    player.tap_on("Menu");
    assert!(player.sees("Resume") && !player.sees("Esc") && !player.sees("F5"));
}

#[test]
fn the_interface_has_few_sizes_however_the_window_is_dragged() {
    let mut player = Player::new(FIELD);
    let mut sizes = Vec::new();
    player.keys("e");
    for step in 0..30 {
        player.resize(500.0 + 13.0 * step as f32, 700.0, 1.0);
        sizes.push(player.app.world().resource::<UiScale>().0);
    }
    sizes.dedup();
    assert_eq!(sizes, [0.625, 0.75, 0.875, 1.0]);
}

#[test]
fn the_legend_lists_only_what_is_on_the_map() {
    let mut player = Player::new(FIELD);
    assert!(player.sees("Mountain") && !player.sees("Swamp") && !player.sees("River"));
}

#[test]
fn no_screen_has_text_that_is_cut_off_and_cannot_be_scrolled_to() {
    let mut player = Player::new(FIELD);
    let mut faults = Vec::new();
    for (width, height) in [
        (1280.0, 720.0),
        (1366.0, 600.0),
        (390.0, 844.0),
        (844.0, 390.0),
        (320.0, 560.0),
        (568.0, 320.0),
    ] {
        player.resize(width, height, 1.0);
        let mut look = |player: &mut Player, screen: &str| {
            let lost = [player.lost_texts(), player.missing_glyphs()].concat();
            faults.extend(
                (!lost.is_empty()).then(|| format!("{screen} at {width}×{height}: {lost:?}")),
            );
        };
        for level in [
            "02-the-kings-road",
            "09-the-muster",
            "12-the-blind-moor",
            "the-sound",
            "14-the-landing",
        ] {
            player.act(Action::Open(shipped(format!("scenarios/{level}.ron"))));
            if player.sees("Play") && width < 1000.0 {
                look(&mut player, &format!("the briefing of {level}"));
                player.key(Key::Escape);
            }
            look(&mut player, level);
            player.act(Action::SelectAll);
            look(&mut player, &format!("a group in {level}"));
        }
        player.act(Action::RealTime);
        look(&mut player, "real time");
        player.act(Action::RealTime);
        while !player.board().is_over() {
            player.key(Key::Space);
            player.frames(100);
            look(&mut player, "a later turn");
        }
        player.comes_to_see("You lost");
        player.frames(4);
        look(&mut player, "the result");
        let dialogs = [
            Action::Show(Overlay::Menu),
            Action::Show(Overlay::Controls),
            Action::ShowRoster,
            Action::ShowNews,
            Action::ChooseWorld,
            Action::ShowFiles,
            Action::ChooseFile,
            Action::Export,
        ];
        for dialog in dialogs {
            player.key(Key::Escape);
            player.act(dialog.clone());
            look(&mut player, &format!("{dialog:?}"));
        }
        player.app.world_mut().trigger(ShowCalendar(today()));
        player.frames(6);
        look(&mut player, "the calendar");
        player.app.world_mut().trigger(ShowGrade(Grade::Hard));
        player.frames(6);
        look(&mut player, "the hard puzzles");
        player.key(Key::Escape);
        if width > 1000.0 {
            player.keys("e");
            for tab in ["Rules", "Map"] {
                player.press(tab);
                look(&mut player, tab);
            }
            player.keys("e");
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn keys_scroll_the_help_and_close_stays_in_sight() {
    let mut player = Player::new(FIELD);
    player.resize(1366.0, 600.0, 1.0);
    player.keys("h");
    let height_of = |player: &mut Player, words: &str| player.find(|text| text == words).unwrap().y;
    assert!(height_of(&mut player, "This help") > 600.0 && height_of(&mut player, "Close") < 590.0);
    player.key(Key::End);
    assert!(height_of(&mut player, "This help") < height_of(&mut player, "Close"));
}

#[test]
fn in_every_shape_each_control_has_a_button_that_a_finger_can_get_to() {
    let mut player = Player::new(&format!(
        r#"rules: (fog: true), flags: [(1, 0), (7, 3)], {}"#,
        FIELD.replace("at: (0, 0)", r#"at: (0, 0), destination: (1, 0)), (name: "C", at: (1, 1)), (name: "D", at: (1, 2), capacity: 1), (name: "R", team: "Red", at: (7, 0)"#)
    ));
    player.key(Key::Space);
    player.key(Key::F5);
    player.frames(40);
    player.keys("t");
    for (width, height) in [(1280.0, 720.0), (844.0, 390.0), (390.0, 844.0)] {
        player.resize(width, height, 1.0);
        let shape = *player.app.world().resource::<Shape>();
        for control in CONTROLS.iter().filter(|control| control.exists()) {
            let (door, label) = match control.place(shape) {
                Place::Menu | Place::Files => (Some("Menu"), control.label),
                Place::Roster => (Some("Units"), control.effect),
                Place::Corner => (None, "Resume"),
                Place::UnitCard => (None, "Speed 2 · walk"),
                _ => (None, control.label),
            };
            door.into_iter().for_each(|door| player.tap_on(door));
            if control.place(shape) == Place::Files {
                player.tap_on("Save or open");
            }
            assert!(player.find(|text| text == label).is_some(), "{label} in {shape:?}");
            assert!(control.place(shape) != Place::Menu || player.sees("✓"));
            door.into_iter().for_each(|_| player.key(Key::Escape));
        }
    }
}

#[test]
fn a_finger_sends_a_group_reads_a_tile_and_is_told_of_no_key() {
    let mut player =
        Player::new(&FIELD.replace(
            "at: (0, 0)",
            r#"at: (0, 0)), (name: "C", at: (1, 1)), (name: "D", at: (1, 2)"#,
        ));
    player.resize(390.0, 844.0, 1.0);
    player.tap_on("Several");
    player.tap_tile((0, 3));
    player.tap_tile((6, 2));
    assert!(player.destination("Scout").is_some() && player.destination("Warden").is_some());

    let position = player.on_screen((3, 1));
    let window = player.window;
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        player.send(TouchInput { phase, position, window, force: None, id: 1 });
        player.frames(30);
    }
    assert!(player.sees("Cannot be entered") && !player.sees("cannot enter"));
    player.tap_on("?");
    assert!(player.sees("Touch and hold") && !player.sees("Shift") && !player.sees("Click"));
}
