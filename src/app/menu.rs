//! The menu on Esc, and the list of controls.

use bevy::prelude::*;

use super::{
    Action, Mode, Storage,
    actions::{CONTROLS, Perform},
    campaign,
    saves::{AUTO, QUICK},
    ui::{Dialog, Does, Page, Widget, count, theme},
};

/// Something that is not part of the game, such as the editor, but is reached from it.
pub(crate) struct Tool {
    pub name: &'static str,
    pub key: &'static str,
    pub toggle: Does,
    /// Listed in place of the game's while it has the board.
    pub controls: &'static [(&'static str, &'static str)],
}

#[derive(Resource, Default)]
pub(crate) struct Tools(pub Vec<Tool>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tools>().add_systems(Update, open_pages.in_set(Perform));
}

fn open_pages(
    (storage, tools, mode): (Res<Storage>, Res<Tools>, Res<Mode>),
    mut actions: MessageReader<Action>,
    mut dialog: ResMut<Dialog>,
) {
    for action in actions.read() {
        match action {
            Action::Menu => dialog.open(menu(&storage, &tools, *mode)),
            Action::Controls => dialog.open(controls(&tools, *mode)),
            _ => {}
        }
    }
}

fn menu(storage: &Storage, tools: &Tools, mode: Mode) -> Page {
    let playing = mode == Mode::Playing;
    let commands = [
        ("Continue last game", "", Action::Continue, AUTO.is_used(storage)),
        ("Restart", "", Action::Restart, playing),
        ("Save", "F5", Action::Save, playing),
        ("Load", "F9", Action::Load, QUICK.is_used(storage)),
        ("Random world", "", Action::ChooseWorld, true),
        ("Controls", "H", Action::Controls, true),
    ];
    let mut page = Page::new("Marchland").noted("Resume", "Esc", Does::nothing());
    for (label, key, action, _) in commands.into_iter().filter(|command| command.3) {
        page = page.noted(label, key, Does::send(action));
    }
    for tool in &tools.0 {
        page = page.noted(if playing { tool.name } else { "Play" }, tool.key, tool.toggle.clone());
    }
    if cfg!(not(target_family = "wasm")) {
        page = page.choice("Quit", Does::send(Action::Quit));
    }

    page = page.next_column();
    let results = campaign::best_results(storage).unwrap_or_default();
    for campaign::Entry { path, name, par } in campaign::scenarios(storage) {
        let note = match (results.get(&name), par) {
            (Some(&best), Some(par)) => {
                format!("{} best {best}, par {par}", if best <= par { "★" } else { "✓" })
            }
            (Some(&best), None) => format!("✓ {}", count(best, "turn")),
            (None, Some(par)) => format!("par {par}"),
            (None, None) => String::new(),
        };
        page = page.noted(name, note, Does::send(Action::Open(path)));
    }
    page
}

fn controls(tools: &Tools, mode: Mode) -> Page {
    let rows: Vec<_> = match mode {
        Mode::Playing => {
            CONTROLS.into_iter().chain(tools.0.iter().map(|tool| (tool.key, tool.name))).collect()
        }
        Mode::Tool => tools.0.iter().flat_map(|tool| tool.controls).copied().collect(),
    };
    let row = |(keys, effect)| {
        Widget::row([
            Widget::text(keys).bold().color(theme::GOLD).width(160.0),
            Widget::text(effect),
        ])
    };
    Page::new("Controls").show(Widget::column(rows.into_iter().map(row)).gap(5.0)).noted(
        "Close",
        "Esc",
        Does::nothing(),
    )
}
