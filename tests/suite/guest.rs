//! The plugins that draw and take clicks, in somebody else's game.

use bevy::{
    camera::Viewport,
    input::{ButtonState, mouse::MouseButtonInput},
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    window::WindowEvent,
    winit::WinitPlugin,
};
use marchland::{Tile, plugins::*};

use crate::support::{destination, game, id, tile};

struct Guest(App);

impl Guest {
    fn new() -> Self {
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        let plugins = DefaultPlugins.set(RenderPlugin { render_creation, ..default() });
        let mut app = App::new();
        app.add_plugins(plugins.disable::<WinitPlugin>().disable::<LogPlugin>())
            .add_plugins((MovementPlugin, SlidePlugin, PathGizmosPlugin, ClickToOrderPlugin))
            .insert_resource(Board::new(game(
                r#"map: ["........", "........"],
                units: [(name: "A", at: (0, 0)), (name: "B", at: (0, 1), team: "Red", destination: (7, 1))]"#,
            )));
        app.world_mut().spawn((Camera2d, BoardCamera));
        // Drawn first, and looking elsewhere.
        app.world_mut().spawn((
            Camera2d,
            Camera { order: -1, ..default() },
            Transform::from_xyz(900.0, 0.0, 0.0),
        ));
        app.finish();
        app.cleanup();
        let mut guest = Self(app);
        guest.frames();
        guest.click(tile(0, 0), MouseButton::Left);
        guest
    }

    fn frames(&mut self) {
        (0..4).for_each(|_| self.0.update());
    }

    fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    fn clicks(&mut self) -> Mut<'_, ClickSettings> {
        self.0.world_mut().resource_mut()
    }

    fn point_at(&mut self, tile: Tile) -> Entity {
        let position = Vec2::new(640.0, 360.0)
            + self.get::<Board>().tile_to_world(tile) * Vec2::new(1.0, -1.0);
        let world = self.0.world_mut();
        let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
        world.write_message(WindowEvent::from(CursorMoved { window, position, delta: None }));
        self.frames();
        window
    }

    /// Where the unit A is bound afterward.
    fn click(&mut self, tile: Tile, button: MouseButton) -> Option<(i32, i32)> {
        let window = self.point_at(tile);
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.0.world_mut().write_message(WindowEvent::from(MouseButtonInput {
                button,
                state,
                window,
            }));
            self.frames();
        }
        destination(self.get::<Board>(), "A")
    }

    fn count<C: Component>(&mut self) -> usize {
        let world = self.0.world_mut();
        world.query::<&C>().iter(world).count()
    }
}

#[test]
fn clicking_can_be_paused_limited_to_a_team_and_given_its_buttons() {
    let mut guest = Guest::new();
    assert_eq!(guest.click(tile(3, 0), MouseButton::Left), Some((3, 0)));
    guest.clicks().enabled = false;
    assert_eq!(guest.click(tile(4, 0), MouseButton::Left), Some((3, 0)));

    (guest.clicks().enabled, guest.clicks().order_with) = (true, vec![PointerButton::Middle]);
    assert_eq!(guest.click(tile(4, 0), MouseButton::Left), Some((3, 0)));
    assert_eq!(guest.click(tile(4, 0), MouseButton::Middle), Some((4, 0)));

    guest.clicks().team = Some("red".into());
    assert_eq!(guest.click(tile(5, 0), MouseButton::Middle), Some((4, 0)));
    guest.click(tile(0, 1), MouseButton::Left);
    guest.click(tile(0, 0), MouseButton::Left);
    let board = guest.get::<Board>();
    assert_eq!(guest.get::<Selected>().0, board.entity(id(board, "B")));
}

#[test]
fn a_game_can_take_a_click_and_read_the_hovered_route() {
    let mut guest = Guest::new();
    let take = |mut clicks: MessageMutator<TileClick>| {
        clicks.read().filter(|click| click.tile.x == 2).for_each(TileClick::take)
    };
    guest.0.add_systems(Update, take.before(ClickSystems));
    assert_eq!(guest.click(tile(2, 0), MouseButton::Left), None);
    guest.point_at(tile(5, 0));
    let hovered = guest.get::<HoveredTile>();
    assert_eq!((hovered.tile(), hovered.route().unwrap().turns()), (Some(tile(5, 0)), Some(3)));
}

#[test]
fn clicks_on_drawn_ui_and_outside_the_viewport_do_nothing() {
    let over_tile = |x: i32| {
        let left = px(620 + 64 * x);
        let top = px(340);
        let side = px(40);
        Node {
            position_type: PositionType::Absolute,
            left,
            top,
            width: side,
            height: side,
            ..default()
        }
    };
    let mut guest = Guest::new();
    let world = guest.0.world_mut();
    world.spawn((over_tile(1), ImageNode::solid_color(Color::WHITE)));
    world.spawn((over_tile(2), Text::new("WWW\nWWW")));
    world.spawn((Node { border: px(30).left(), ..over_tile(3) }, BorderColor::all(Color::WHITE)));
    world.spawn((Node { border: px(2).all(), ..over_tile(4) }, BorderColor::all(Color::WHITE)));
    guest.frames();
    (1..=3).for_each(|x| assert_eq!(guest.click(tile(x, 0), MouseButton::Right), None, "{x}"));
    // Only the rim of a frame is drawn.
    assert_eq!(guest.click(tile(4, 0), MouseButton::Right), Some((4, 0)));

    let mut guest = Guest::new();
    let physical_position = UVec2::new(440, 0);
    let physical_size = UVec2::new(400, 720);
    let world = guest.0.world_mut();
    let mut camera =
        world.query_filtered::<&mut Camera, With<BoardCamera>>().single_mut(world).unwrap();
    camera.viewport = Some(Viewport { physical_position, physical_size, ..default() });
    assert_eq!(guest.click(tile(5, 0), MouseButton::Left), None);
    assert_eq!(guest.click(tile(2, 0), MouseButton::Left), Some((2, 0)));
}

#[test]
fn lines_can_be_limited_or_hidden_and_go_with_the_board() {
    let mut guest = Guest::new();
    guest.click(tile(4, 0), MouseButton::Left);
    assert_eq!(guest.count::<Text2d>(), 3);
    for (team, visible, numbers) in [("Red", true, 1), ("Player", false, 0), ("Player", true, 2)] {
        let mut style = guest.0.world_mut().resource_mut::<PathStyle>();
        (style.team, style.visible) = (Some(team.into()), visible);
        guest.frames();
        assert_eq!(guest.count::<Text2d>(), numbers);
    }
    guest.0.world_mut().remove_resource::<Board>();
    guest.frames();
    assert_eq!((guest.count::<Sprite>(), guest.count::<Text2d>()), (0, 0));
    assert_eq!(*guest.get::<Selected>(), Selected(None));
}
