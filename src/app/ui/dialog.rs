//! A page of choices over the board, worked by mouse or keyboard. It takes every key while open.

use bevy::prelude::*;

use super::{Does, Operate, Panels, Slot, Widget, theme};
use crate::{
    app::KeyPress,
    plugins::screen::{Input, Stage},
};

/// A longer column scrolls.
const MOST_ROWS: usize = 12;
const LONGEST_TYPED: usize = 300;

struct Choice {
    label: String,
    note: String,
    does: Does,
}

pub(crate) struct Page {
    title: String,
    body: Vec<Widget>,
    columns: Vec<Vec<Choice>>,
    asks_text: bool,
}

impl Page {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), body: Vec::new(), columns: vec![Vec::new()], asks_text: false }
    }

    pub fn say(self, text: impl Into<String>) -> Self {
        self.show(Widget::text(text).size(14.0))
    }

    pub fn show(mut self, widget: Widget) -> Self {
        self.body.push(widget);
        self
    }

    pub fn choice(self, label: impl Into<String>, does: Does) -> Self {
        self.noted(label, "", does)
    }

    pub fn noted(mut self, label: impl Into<String>, note: impl Into<String>, does: Does) -> Self {
        if let Some(column) = self.columns.last_mut() {
            column.push(Choice { label: label.into(), note: note.into(), does });
        }
        self
    }

    pub fn next_column(mut self) -> Self {
        self.columns.push(Vec::new());
        self
    }
}

#[derive(Resource, Default)]
pub(crate) struct Dialog {
    page: Option<Page>,
    /// The column and row.
    focus: (usize, usize),
    /// The first row shown of the last column.
    scrolled: usize,
    pub typed: String,
    /// The text is still the suggestion, which the first letter typed replaces.
    untouched: bool,
}

impl Dialog {
    pub fn open(&mut self, page: Page) {
        (self.focus, self.scrolled) = ((0, 0), 0);
        self.update(page);
    }

    /// Opens a page with a line of text that the keys change: [`Self::typed`].
    pub fn ask(&mut self, page: Page, text: &str) {
        self.open(Page { asks_text: true, ..page });
        (self.typed, self.untouched) = (text.into(), true);
    }

    /// Opens the same page again with a setting changed, so the focus stays.
    pub fn update(&mut self, mut page: Page) {
        page.columns.retain(|column| !column.is_empty());
        self.page = Some(page);
    }

    pub fn is_open(&self) -> bool {
        self.page.is_some()
    }

    fn move_focus(&mut self, across: isize, down: isize) {
        let Some(page) = &self.page else { return };
        let column = self.focus.0.saturating_add_signed(across).min(page.columns.len() - 1);
        let rows = page.columns[column].len();
        let row = (self.focus.1.min(rows - 1) as isize + down).rem_euclid(rows as isize) as usize;
        self.focus = (column, row);
        if rows > MOST_ROWS {
            self.scrolled = self.scrolled.clamp((row + 1).saturating_sub(MOST_ROWS), row);
        }
    }
}

/// Closes the dialog, and does what was chosen.
fn choose(focus: (usize, usize)) -> Does {
    Does::new(format!("{focus:?}"), move |world| {
        let mut dialog = world.resource_mut::<Dialog>();
        dialog.focus = focus;
        if let Some(page) = dialog.page.take()
            && let Some(choice) = page.columns.get(focus.0).and_then(|column| column.get(focus.1))
        {
            choice.does.run(world);
        }
    })
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialog>()
        .add_systems(Update, (take_keys.in_set(Operate), show.in_set(Stage::Draw)));
}

fn take_keys(
    mut commands: Commands,
    mut inputs: MessageReader<Input>,
    mut dialog: ResMut<Dialog>,
    mut keys: MessageWriter<KeyPress>,
) {
    for input in inputs.read() {
        let (name, text, shift, control, repeat) = match input {
            Input::Key { key, text, shift, control, repeat } => {
                (KeyPress::name_of(key), text, *shift, *control, *repeat)
            }
            Input::Scroll { notches, .. } => {
                let rows =
                    dialog.page.as_ref().and_then(|page| page.columns.last()).map_or(0, Vec::len);
                let scrolled = dialog.scrolled.saturating_add_signed(-notches.signum() as isize);
                dialog.scrolled = scrolled.min(rows.saturating_sub(MOST_ROWS));
                continue;
            }
            _ => continue,
        };
        let Some(typing) = dialog.page.as_ref().map(|page| page.asks_text) else {
            keys.write(KeyPress { name, shift, control, repeat });
            continue;
        };
        let letters = text.as_deref().filter(|text| typing && !text.contains(char::is_control));
        if std::mem::take(&mut dialog.untouched) && letters.is_some() {
            dialog.typed.clear();
        }
        match (name.as_str(), letters) {
            (_, Some(letters)) if dialog.typed.chars().count() < LONGEST_TYPED => {
                dialog.typed.push_str(letters)
            }
            (_, Some(_)) => {}
            ("Backspace", _) => _ = dialog.typed.pop(),
            ("ArrowUp", _) => dialog.move_focus(0, -1),
            ("ArrowDown", _) => dialog.move_focus(0, 1),
            ("Tab", _) => dialog.move_focus(0, if shift { -1 } else { 1 }),
            ("ArrowLeft", _) => dialog.move_focus(-1, 0),
            ("ArrowRight", _) => dialog.move_focus(1, 0),
            // A key still held from the last turn must not choose on the end screen.
            _ if repeat => {}
            ("Escape" | "h", _) => dialog.page = None,
            ("Enter" | "Space", _) => {
                let chosen = choose(dialog.focus);
                commands.queue(move |world: &mut World| chosen.run(world));
            }
            _ => {}
        }
    }
}

fn show(dialog: Res<Dialog>, mut panels: ResMut<Panels>) {
    let Some(page) = &dialog.page else { return };
    let columns = page.columns.iter().enumerate().map(|(column, choices)| {
        let first = if choices.len() > MOST_ROWS { dialog.scrolled } else { 0 };
        let rows = choices.iter().enumerate().skip(first).take(MOST_ROWS).map(|(row, choice)| {
            Widget::row([
                Widget::line(&choice.label).size(14.0).grow(),
                Widget::line(&choice.note).faint(),
            ])
            .pressable(choose((column, row)))
            .height(31.0)
            .lit(dialog.focus == (column, row))
        });
        let more = (choices.len() > MOST_ROWS)
            .then(|| Widget::line(format!("Scroll for all {}", choices.len())).faint());
        Widget::column(rows.chain(more))
            .gap(4.0)
            .grow()
            .styled(|node| node.flex_grow = 1.0 + 0.7 * column as f32)
    });
    let columns =
        Widget::row(columns).gap(16.0).styled(|node| node.align_items = AlignItems::Start);
    let title = Widget::text(&page.title).bold().size(24.0).color(theme::GOLD);
    let field = page.asks_text.then(|| {
        Widget::text(format!("{}|", dialog.typed))
            .size(15.0)
            .color(if dialog.untouched { theme::GOLD } else { theme::TEXT })
            .card(theme::TABLE, 9.0, 6.0)
    });
    let sheet =
        Widget::column([title].into_iter().chain(page.body.clone()).chain(field).chain([columns]));
    let sheet = sheet.gap(12.0).card(theme::PANEL, 22.0, 18.0).width(if page.columns.len() > 1 {
        620.0
    } else {
        500.0
    });
    let shade = Widget::row([sheet]).card(Color::BLACK.with_alpha(0.6), 0.0, 0.0).styled(|node| {
        (node.flex_grow, node.justify_content, node.border_radius) =
            (1.0, JustifyContent::Center, BorderRadius::ZERO);
    });
    panels.show(Slot::Dialog, [shade]);
}
