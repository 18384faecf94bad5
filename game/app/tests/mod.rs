//! The real systems in an app with no window or renderer, worked by the events a window sends.

mod answers;
mod crossings;
mod files;
mod fog;
mod forecast;
mod glance;
mod hud;
mod keyboards;
mod news;
mod places;
mod playing;
mod profile;
mod profile_property;
mod records;
mod screens;
mod sharing;
mod sounds;
#[cfg(feature = "tiled")]
mod tiled;
mod touch;

use std::{
    fs,
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKeyCode},
        mouse::MouseButtonInput,
        touch::TouchPhase,
    },
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    window::{WindowEvent, WindowResized},
    winit::WinitPlugin,
};
use marchland::{
    Tile,
    files::Source,
    plugins::{Board, BoardView},
};

use super::{input::Action, profile::Storage, scenario::OpenScenario, states::Overlay};
use crate::solver::{Budget, Incremental, Solver};

pub(crate) const TERRAIN: &str = r##"(version: 1, tile_types: [
    (name: "Grass", symbol: '.', color: "#7fb24a"),
    (name: "Swamp", symbol: '~', color: "#5d6b3c", movement_cost: 2),
    (name: "Mountain", symbol: '^', color: "#8a8580", walkable: false),
], edge_types: [(name: "River", color: "#3f7fbf", extra_cost: 1)])"##;

pub(crate) struct Player {
    pub app: App,
    folder: tempfile::TempDir,
    window: Entity,
}

impl Player {
    /// Plays `s.ron`, which has these fields and the terrain `t.ron`.
    pub fn new(fields: &str) -> Self {
        Self::with_data(fields, None)
    }

    pub fn with_data(fields: &str, data: Option<PathBuf>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scenario = format!("(version: 1, name: \"Test\", terrain: \"t.ron\", {fields})");
        fs::write(folder.path().join("s.ron"), scenario).unwrap();
        fs::write(folder.path().join("t.ron"), TERRAIN).unwrap();
        let render = RenderPlugin {
            render_creation: WgpuSettings { backends: None, ..default() }.into(),
            ..default()
        };
        let window = WindowPlugin { close_when_requested: false, ..default() };
        let plugins =
            DefaultPlugins.set(render).set(window).disable::<WinitPlugin>().disable::<LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, super::plugin, crate::editor::plugin))
            .insert_resource(Storage { folder: data.unwrap_or(folder.path().join("data")) })
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        OpenScenario::from_source(Source::read(&folder.path().join("s.ron")).unwrap())
            .unwrap()
            .lay_out(app.world_mut(), default());
        app.finish();
        app.cleanup();
        let window =
            app.world_mut().query_filtered::<Entity, With<Window>>().single(app.world()).unwrap();
        let mut player = Self { app, folder, window };
        player.frames(5);
        player
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    pub fn act(&mut self, action: Action) {
        self.app.world_mut().trigger(action);
        self.frames(8);
    }

    /// Plays the solver's win of the open level, and waits for the result.
    pub fn win(&mut self) {
        let solver = Solver::new(self.board().whole(), Budget::QUICK).unwrap();
        for command in solver.finish().win.unwrap().commands(self.board().turns_played()) {
            let request = command.map_units(|id| self.board().entity(id)).unwrap();
            self.app.world_mut().write_message(request);
            self.frames(1);
        }
        self.comes_to_see("You won");
    }

    /// Takes the offer that a start with no file makes.
    pub fn continue_last_game(&mut self) {
        self.app.world_mut().trigger(super::menus::OfferToContinue);
        self.frames(4);
        self.key(Key::Enter);
        self.frames(2);
    }

    pub fn board(&self) -> &Board {
        self.app.world().resource()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs frames until another thread has brought something about, and fails if none does.
    #[track_caller]
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(20);
        while !holds(self) {
            assert!(Instant::now() < deadline, "it never came about");
            thread::sleep(Duration::from_millis(2));
            self.frames(1);
        }
        self.frames(2);
    }

    #[track_caller]
    pub fn comes_to_see(&mut self, words: &str) {
        self.until(|player| player.sees(words));
    }

    /// Saves a file by rename, with a change.
    pub fn rewrite(&mut self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old));
        fs::write(self.path("draft"), self.read(name).replacen(old, new, 1)).unwrap();
        fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    pub fn at(&self, name: &str) -> (i32, i32) {
        self.board().unit(self.board().unit_named(name).unwrap()).unwrap().at().into()
    }

    pub fn destination(&self, name: &str) -> Option<(i32, i32)> {
        self.board().destination(self.board().unit_named(name).unwrap()).map(Into::into)
    }

    pub fn rows(&self) -> Vec<String> {
        self.board().map().rows().collect()
    }

    pub fn send(&mut self, event: impl Into<WindowEvent>) {
        self.app.world_mut().write_message(event.into());
    }

    /// Where the camera's own projection puts a tile.
    pub fn on_screen(&mut self, tile: (i32, i32)) -> Vec2 {
        let middle = self.app.world().resource::<BoardView>().area.center();
        let point = self.board().nearest_copy(self.board().tile_to_world(Tile::from(tile)), middle);
        let world = self.app.world_mut();
        let (camera, place) = world.query::<(&Camera, &GlobalTransform)>().single(world).unwrap();
        camera.world_to_viewport(place, point.extend(0.0)).unwrap()
    }

    /// Presses at the first point and lets go at the last, all within one frame.
    pub fn gesture(&mut self, button: MouseButton, points: &[Vec2]) {
        let window = self.window;
        for (index, &position) in points.iter().enumerate() {
            self.send(CursorMoved { window, position, delta: None });
            if index == 0 {
                self.send(MouseButtonInput { button, state: ButtonState::Pressed, window });
            }
        }
        self.send(MouseButtonInput { button, state: ButtonState::Released, window });
    }

    /// Resizes the window, and closes any briefing that a small one opens with.
    pub fn resize(&mut self, width: f32, height: f32, scale_factor: f32) {
        self.set_size(width, height, scale_factor);
        if *self.app.world().resource::<State<Overlay>>() == Overlay::Briefing {
            self.key(Key::Escape);
        }
    }

    fn set_size(&mut self, width: f32, height: f32, scale_factor: f32) {
        let window = self.window;
        let world = self.app.world_mut();
        let mut resized = world.get_mut::<Window>(window).unwrap();
        resized.resolution.set_scale_factor(scale_factor);
        resized.resolution.set(width, height);
        world.write_message(WindowResized { window, width, height });
        self.frames(6);
    }

    pub fn tap(&mut self, position: Vec2) {
        for phase in [TouchPhase::Started, TouchPhase::Ended] {
            self.send(TouchInput { phase, position, window: self.window, force: None, id: 1 });
        }
        self.frames(6);
    }

    pub fn click(&mut self, tile: (i32, i32)) {
        self.drag(&[tile]);
    }

    pub fn drag(&mut self, tiles: &[(i32, i32)]) {
        let points: Vec<_> = tiles.iter().map(|&tile| self.on_screen(tile)).collect();
        self.gesture(MouseButton::Left, &points);
        self.frames(6);
    }

    fn find(&mut self, matches: impl Fn(&str) -> bool) -> Option<Vec2> {
        let world = self.app.world_mut();
        let scale = world.query::<&Window>().single(world).unwrap().scale_factor();
        let mut texts =
            world.query::<(&Text, &ComputedNode, &InheritedVisibility, &UiGlobalTransform)>();
        let shown = texts
            .iter(world)
            .filter(|(text, node, visible, _)| matches(text) && !node.is_empty() && visible.get());
        shown.map(|(.., place)| place.translation / scale).min_by(|a, b| {
            a.distance(Vec2::splat(500.0)).total_cmp(&b.distance(Vec2::splat(500.0)))
        })
    }

    pub fn sees(&mut self, words: &str) -> bool {
        self.find(|text| text.contains(words)).is_some()
    }

    pub fn press(&mut self, label: &str) {
        let at = self.find(|text| text == label).unwrap_or_else(|| panic!("no {label} on screen"));
        self.gesture(MouseButton::Left, &[at]);
        self.frames(6);
    }

    fn send_key(&mut self, key_code: KeyCode, logical_key: Key, down: bool) {
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        let text = if let Key::Character(text) = &logical_key { Some(text.clone()) } else { None };
        self.send(KeyboardInput {
            key_code,
            logical_key,
            state,
            text,
            repeat: false,
            window: self.window,
        });
    }

    /// Presses or lets go of Shift or Control.
    pub fn hold(&mut self, key_code: KeyCode, down: bool) {
        let key = if key_code == KeyCode::ShiftLeft { Key::Shift } else { Key::Control };
        self.send_key(key_code, key, down);
    }

    /// Holds down the key in this place, which the layout gives this character.
    pub fn hold_letter(&mut self, place: KeyCode, letter: &str, frames: usize) {
        self.send_key(place, Key::Character(letter.into()), true);
        self.frames(frames);
        self.send_key(place, Key::Character(letter.into()), false);
        self.frames(2);
    }

    pub fn strike(&mut self, key: Key) {
        let key_code = match key {
            Key::Enter => KeyCode::Enter,
            Key::Space => KeyCode::Space,
            Key::Tab => KeyCode::Tab,
            _ => KeyCode::Unidentified(NativeKeyCode::Unidentified),
        };
        [true, false].into_iter().for_each(|down| self.send_key(key_code, key.clone(), down));
    }

    pub fn shortcut(&mut self, letter: &str) {
        self.hold(KeyCode::ControlLeft, true);
        self.keys(letter);
        self.hold(KeyCode::ControlLeft, false);
        self.frames(2);
    }

    pub fn key(&mut self, key: Key) {
        self.strike(key);
        self.frames(4);
    }

    pub fn keys(&mut self, letters: &str) {
        letters.chars().for_each(|letter| self.key(Key::Character(letter.to_string().into())));
    }
}
