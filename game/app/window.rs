//! The window, and how the game rests when nothing in it moves.

use std::time::Duration;

use bevy::{
    log::{Level, LogPlugin},
    platform::time::Instant,
    prelude::*,
    render::{
        RenderPlugin,
        renderer::RenderAdapterInfo,
        settings::{MemoryHints, WgpuSettings},
    },
    window::{RequestRedraw, WindowEvent, WindowResizeConstraints},
    winit::{UpdateMode, WinitSettings},
};
use marchland::plugins::{Board, Preparation, RequestQueue};

use super::{
    profile::Storage,
    scenario::OpenScenario,
    states::Screen,
    ui::{Notices, theme},
};

/// How long the game stays awake after a change. Layout, assets and pipelines each settle a frame
/// after their cause.
const FRAMES_TO_SETTLE: u8 = 6;
/// Bevy's own limit on the time that one frame may stand for.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// How long a frame waits for a request, which then goes on in the background.
const LONGEST_WAIT_FOR_A_REQUEST: Duration = Duration::from_millis(50);

pub(crate) fn windowed(first: OpenScenario) -> App {
    explain_missing_graphics();
    let window = Window {
        title: "Marchland".into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 280.0,
            min_height: 240.0,
            ..default()
        },
        fit_canvas_to_parent: true,
        ..default()
    };
    // A software renderer's blocks are the game's own memory, and the default ones are mostly empty.
    let memory_hints =
        MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: WgpuSettings { memory_hints, ..default() }.into(),
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .set(LogPlugin { level: Level::ERROR, ..default() });
    // The speaker has an app of its own.
    #[cfg(feature = "sound")]
    let plugins = plugins.disable::<bevy::audio::AudioPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, super::plugin))
        .insert_resource(ClearColor(theme::TABLE))
        .insert_resource(Storage::of_user())
        .add_systems(PostStartup, spare_software_renderer)
        .add_systems(OnEnter(Screen::Playing), |mut queue: ResMut<RequestQueue>| {
            // A browser has no other thread for a request to go on in.
            queue.patience =
                cfg!(not(target_family = "wasm")).then_some(LONGEST_WAIT_FOR_A_REQUEST);
        })
        // The editor's strokes are quick, and would each copy the map.
        .add_systems(OnExit(Screen::Playing), |mut queue: ResMut<RequestQueue>| {
            queue.patience = None
        })
        .add_systems(Last, rest);
    #[cfg(any(feature = "sound", not(target_os = "linux")))]
    app.add_plugins(super::sound::speaker_plugin);
    first.lay_out(app.world_mut(), default());
    app
}

/// Turns Bevy's panic on finding no display or GPU into a plain message.
fn explain_missing_graphics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        let lacking = match () {
            () if message.contains("Failed to build event loop") => {
                "a display, and cannot open one"
            }
            () if message.contains("Unable to find a GPU") => {
                "a GPU or a software renderer, and found neither"
            }
            () if message.contains("xkbcommon") => {
                "the library libxkbcommon-x11, and cannot load it"
            }
            () => return usual(panic),
        };
        eprintln!("error: the game needs {lacking}; the subcommands in --help work without.");
        std::process::exit(2);
    }));
}

/// Turns multisampling off where there is no GPU, since there it halves the frame rate.
fn spare_software_renderer(adapter: Res<RenderAdapterInfo>, mut msaa: Single<&mut Msaa>) {
    if format!("{:?}", adapter.device_type) == "Cpu" || adapter.name.contains("SwiftShader") {
        **msaa = Msaa::Off;
    }
}

#[derive(Default)]
struct Wakefulness {
    quiet_frames: u8,
    frames_awake: u8,
}

fn rest(
    mut events: MessageReader<WindowEvent>,
    mut redraws: MessageReader<RequestRedraw>,
    board: Res<Board>,
    notices: Res<Notices>,
    preparation: Res<Preparation>,
    mut settings: ResMut<WinitSettings>,
    mut time: ResMut<Time<Virtual>>,
    mut state: Local<Wakefulness>,
) {
    // The mouse's raw motion is reported even while it is over other windows.
    let events = events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_)));
    let stirred = events.count() + redraws.read().count() > 0 || board.is_changed();
    state.quiet_frames = if stirred { 0 } else { state.quiet_frames.saturating_add(1) };
    let awake = state.quiet_frames < FRAMES_TO_SETTLE;
    state.frames_awake = if awake { state.frames_awake.saturating_add(1) } else { 0 };
    // The time spent asleep must not count toward whatever begins to move on waking.
    time.set_max_delta(if state.frames_awake > 2 {
        LONGEST_FRAME
    } else {
        Duration::from_millis(16)
    });

    let until_notice =
        notices.next_expiry().map(|expiry| expiry.saturating_duration_since(Instant::now()));
    let wait = preparation.percent_done().map(|_| LONGEST_FRAME).or(until_notice);
    let mode = if awake {
        UpdateMode::Continuous
    } else {
        UpdateMode::reactive_low_power(wait.unwrap_or(Duration::from_secs(60)))
    };
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}
