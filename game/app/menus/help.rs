//! How to play: the goal, and the controls.

use bevy::prelude::*;

use crate::app::{
    hud::goal,
    input::{CONTROLS, Control, GESTURES, Place},
    scenario::OpenScenario,
    states::{Overlay, Screen},
    ui::{ByTouch, Dialog, Pictures, Shape, column, growing, row, theme},
};

/// The keys of the map editor. It is absent where there is no editor.
#[derive(Resource)]
pub(crate) struct EditorControls(pub &'static [(&'static str, &'static str)]);

const STEPS: [&str; 3] = [
    "Choose a tile. The numbers show where each turn will end.",
    "Press Next Turn. All units move, the fastest first.",
    "End a turn on a flag to take it for good.",
];

#[rustfmt::skip]
const MARKS: [(&str, &str); 7] = [
    ("Numbered disc", "Where that turn ends. With a ?, or on a dashed line, it is a guess"),
    ("Square on a flag", "Who takes it, by the colour, and in how many turns, if you give no more orders"),
    ("!", "Your line there will not come true, or the order is blocked"),
    ("Red arrow", "A rival's next move"),
    ("Red hatching", "A rival's zone, which hinders the selected unit"),
    ("White outline", "How far the selected unit gets in this turn"),
    ("White arrowhead", "The only way over an edge, or the cheaper one"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Controls), spawn_help);
}

/// How the help names a control: by its keys, or else by its button and where that is.
fn name(control: &Control, shape: Shape, by_touch: bool) -> String {
    let keys = control.key_names(2);
    match control.place(shape) {
        _ if !by_touch && !keys.is_empty() => keys,
        Place::Menu => format!("Menu, {}", control.label),
        Place::Files => format!("Menu, Save or open, {}", control.label),
        Place::Roster => "Units".into(),
        _ => control.label.into(),
    }
}

fn spawn_help(
    mut commands: Commands,
    screen: Res<State<Screen>>,
    scenario: Res<OpenScenario>,
    by_touch: Res<ByTouch>,
    shape: Res<Shape>,
    editor: Option<Res<EditorControls>>,
    pictures: Res<Pictures>,
) {
    let controls: Vec<(String, &str)> = match (screen.get(), &editor) {
        (Screen::Editing, Some(editor)) => {
            editor.0.iter().map(|&(keys, effect)| (keys.into(), effect)).collect()
        }
        _ => {
            let gestures = GESTURES.map(|[mouse, finger, effect]| {
                (if by_touch.0 { finger } else { mouse }.into(), effect)
            });
            let applies = |it: &&Control| it.exists() && !it.effect.is_empty();
            let controls =
                CONTROLS.iter().filter(applies).map(|it| (name(it, *shape, by_touch.0), it.effect));
            let marks = MARKS.map(|(mark, meaning)| (mark.into(), meaning));
            marks.into_iter().chain(gestures).chain(controls).collect()
        }
    };
    let rows = controls.into_iter().map(|(keys, effect)| {
        let keys = children![theme::STRONG.colored(theme::GOLD).text(keys)];
        let effect = (growing(default()), children![theme::PLAIN.text(effect)]);
        (row(6.0), children![(Node { width: percent(38), ..default() }, keys), effect])
    });
    let is_playing = *screen == Screen::Playing;
    let title = if is_playing { "How to play" } else { "Controls" };
    let mut dialog = Dialog::new(&mut commands, Overlay::Controls, title);
    if is_playing {
        let steps = pictures.help.clone().into_iter().zip(STEPS).map(|(picture, caption)| {
            let node = Node {
                width: percent(100),
                aspect_ratio: Some(1.0),
                border_radius: BorderRadius::all(px(6)),
                ..default()
            };
            let picture = (node, ImageNode::new(picture).with_mode(NodeImageMode::Stretch));
            (growing(column(4.0)), children![picture, theme::SMALL.text(caption)])
        });
        dialog.show((
            Node { align_items: AlignItems::Start, ..row(10.0) },
            Children::spawn(SpawnIter(steps)),
        ));
        dialog.say(format!("{} {}", goal(&scenario.start), scenario.start.briefing()).trim());
    }
    dialog.show((column(4.0), Children::spawn(SpawnIter(rows))));
    dialog.cancel("Close");
}
