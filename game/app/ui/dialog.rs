//! A sheet of choices over the board.

use bevy::{
    input_focus::{
        AutoFocus,
        tab_navigation::{TabGroup, TabIndex},
    },
    prelude::*,
    text::{EditableText, TextCursorStyle},
    ui_widgets::{Activate, SelectAllOnFocus, observe},
};

use super::{
    dialog_layout::{
        choices_and_cards, choices_in_rows, docked_sheet, docking_area, frame_beside_cards, sheet,
        shrinking_column, whole_window,
    },
    layout::Shaped,
    scrolling::scrolling,
    theme,
    touch::KeyName,
    widgets::{Sendable, Shade, column, padded, pressable, row, wrapping},
};
use crate::app::states::Overlay;

const LONGEST_TYPED: usize = 300;

/// A sheet that leaves the board in sight.
#[derive(Component)]
pub(crate) struct Docked;

/// The dialog's text, which scrolls above the choices.
#[derive(Component)]
pub(super) struct TextArea;

/// The button that Enter presses in a text field.
#[derive(Component)]
pub(super) struct FirstChoice;

/// A choice with a picture. The left and right arrows go along these.
#[derive(Component)]
pub(super) struct Card;

/// Spawns a dialog from the top down.
pub(crate) struct Dialog<'a> {
    commands: Commands<'a, 'a>,
    shade: Entity,
    sheet: Entity,
    title: Entity,
    text_frame: Entity,
    body: Entity,
    /// Holds the choices, and any cards beside them.
    columns: Entity,
    choices_frame: Entity,
    /// Where the next choice goes.
    column: Entity,
    has_focus: bool,
    choices: usize,
    /// The column of cards beside the choices, once there are any.
    gallery: Option<Entity>,
}

impl<'a> Dialog<'a> {
    /// A dialog that lasts as long as an overlay.
    pub fn new(commands: &'a mut Commands, overlay: Overlay, title: &str) -> Self {
        let mut commands = commands.reborrow();
        commands.run_system_cached(close_older);
        let dark = BackgroundColor(Color::BLACK.with_alpha(0.6));
        let shade = commands
            .spawn((Shade, whole_window(), dark, GlobalZIndex(1), DespawnOnExit(overlay)))
            .id();
        let look = (BackgroundColor(theme::PANEL), theme::sheen(), BorderColor::all(theme::BRASS));
        let sheet = commands.spawn((sheet(520.0), look, TabGroup::new(0), ChildOf(shade))).id();
        let words = wrapping(theme::TITLE.sized(24.0).colored(theme::GOLD).text(title.to_owned()));
        let title = commands
            .spawn((Node { flex_shrink: 0.0, ..row(6.0) }, children![words], ChildOf(sheet)))
            .id();

        // A long text gives up its room before the choices do, so that they stay in sight.
        let text_frame = Node {
            flex_shrink: 1000.0,
            min_height: px(34),
            display: Display::None,
            ..shrinking_column()
        };
        let text_frame = commands.spawn((text_frame, ChildOf(sheet))).id();
        let body = scrolling_column(&mut commands, text_frame, 12.0, TextArea);
        let columns = commands.spawn((shrinking_column(), ChildOf(sheet))).id();
        let choices_frame = commands.spawn((shrinking_column(), ChildOf(columns))).id();
        let column = scrolling_column(&mut commands, choices_frame, 4.0, ());
        Self {
            commands,
            shade,
            sheet,
            title,
            text_frame,
            body,
            columns,
            choices_frame,
            column,
            has_focus: false,
            choices: 0,
            gallery: None,
        }
    }

    /// A dialog that opens now, in place of any other.
    pub fn question(commands: &'a mut Commands, title: &str) -> Self {
        commands.set_state_if_neq(Overlay::Question);
        Self::new(commands, Overlay::Question, title)
    }

    /// Leaves every choice unfocused, so that a key pressed once too often chooses none.
    pub fn without_focus(mut self) -> Self {
        self.has_focus = true;
        self
    }

    /// Moves the dialog to one end of the board, and lays only this `tint` over the rest. The top bar
    /// stays alive, and so does a desktop's sidebar.
    pub fn dock(&mut self, at_far_end: bool, tint: Color) {
        let place = match at_far_end {
            true => Shaped(|shape| docking_area(shape, JustifyContent::End)),
            false => Shaped(|shape| docking_area(shape, JustifyContent::Start)),
        };
        self.commands.entity(self.shade).insert((place, BackgroundColor(tint)));
        self.commands.entity(self.sheet).insert((Docked, Shaped(docked_sheet)));
        self.commands.entity(self.column).insert(Shaped(|shape| choices_in_rows(shape, 2)));
    }

    /// Gives the sheet and its title another colour than the usual brass and gold.
    pub fn colored(&mut self, sheet: Color, title: Color) {
        self.commands.entity(self.sheet).insert((BackgroundColor(sheet), BorderColor::all(title)));
        self.commands.entity(self.title).queue(move |mut row: EntityWorldMut| {
            row.insert_recursive::<Children>(TextColor(title));
        });
    }

    /// Puts something at the right end of the title's line.
    pub fn beside_title(&mut self, bundle: impl Bundle) {
        self.commands.spawn((bundle, ChildOf(self.title)));
    }

    pub fn show(&mut self, bundle: impl Bundle) -> &mut Self {
        self.add_to_body(bundle);
        self
    }

    fn add_to_body(&mut self, bundle: impl Bundle) -> EntityCommands<'_> {
        self.commands
            .entity(self.text_frame)
            .entry::<Node>()
            .and_modify(|mut node| node.display = Display::Flex);
        self.commands.spawn((bundle, ChildOf(self.body)))
    }

    pub fn say(&mut self, text: impl Into<String>) -> &mut Self {
        self.show(theme::PLAIN.sized(14.0).text(text.into()))
    }

    /// A button that leaves the dialog open. The `note` is at its right end.
    pub fn row(&mut self, label: &str, note: impl Bundle) -> EntityCommands<'_> {
        let node = padded(row(6.0), 9.0, 6.0);
        let words = children![wrapping(theme::PLAIN.sized(14.0).text(label.to_owned())), note];
        let mut button =
            self.commands.spawn((pressable(node), TabIndex(0), words, ChildOf(self.column)));
        button.insert_if(AutoFocus, || !self.has_focus);
        button.insert_if(FirstChoice, || self.choices == 0);
        (self.has_focus, self.choices) = (true, self.choices + 1);
        button
    }

    /// A button that closes the dialog and triggers an event.
    pub fn choice(&mut self, label: &str, key: &str, event: impl Sendable) -> &mut Self {
        self.row(label, keys(key)).insert(closes_and_sends(event));
        self
    }

    /// A [`Self::choice`] with a note in place of a key's name. Unlike that, a note shows on a
    /// touch screen.
    pub fn noted_choice(&mut self, label: &str, note: &str, event: impl Sendable) {
        self.row(label, theme::FAINT.line(note.to_owned())).insert(closes_and_sends(event));
    }

    pub fn cancel(&mut self, label: &str) {
        let close = |_: On<Activate>, mut commands: Commands| commands.set_state(Overlay::None);
        self.row(label, keys("Esc")).insert(observe(close));
    }

    /// A [`Self::field`] that the title explains, and its one [`Self::answer`].
    #[cfg(not(target_family = "wasm"))]
    pub fn ask<E: Sendable>(
        &mut self,
        suggestion: &str,
        label: &str,
        answer: impl Fn(String) -> E + Send + Sync + 'static,
    ) -> &mut Self {
        self.field("", suggestion, None).answer(label, answer)
    }

    /// A text field, and why what was last typed in it was refused.
    pub fn field(&mut self, label: &str, suggestion: &str, refusal: Option<&str>) -> &mut Self {
        let field =
            EditableText { max_characters: Some(LONGEST_TYPED), ..EditableText::new(suggestion) };
        let selection_color = theme::GOLD.with_alpha(0.35);
        let cursor = TextCursorStyle { color: theme::GOLD, selection_color, ..default() };
        let look = (
            theme::PLAIN.sized(15.0).font(),
            TextColor(theme::TEXT),
            TextLayout::no_wrap(),
            cursor,
        );
        let frame = (padded(default(), 9.0, 6.0), BackgroundColor(theme::WELL));
        let mut lines = self.add_to_body(column(4.0));
        if !label.is_empty() {
            lines.with_child(theme::STRONG.text(label.to_owned()));
        }
        lines.with_child((field, look, frame, TabIndex(0), AutoFocus, SelectAllOnFocus));
        if let Some(refusal) = refusal {
            let words = children![theme::PLAIN.text(refusal.to_owned())];
            lines.with_child((padded(default(), 9.0, 4.0), BackgroundColor(theme::WARNING), words));
        }
        self.has_focus = true;
        self
    }

    /// A button that triggers the event that `answer` makes of what was typed.
    pub fn answer<E: Sendable>(
        &mut self,
        label: &str,
        answer: impl Fn(String) -> E + Send + Sync + 'static,
    ) -> &mut Self {
        let done = move |_: On<Activate>, field: Single<&EditableText>, mut commands: Commands| {
            commands.set_state(Overlay::None);
            commands.trigger(answer(field.value().to_string().trim().to_owned()));
        };
        self.row(label, keys(if self.choices == 0 { "Enter" } else { "" })).insert(observe(done));
        self
    }

    /// Begins a group of cards of at least some width. Cards scroll by themselves, so that the choices stay in sight.
    pub fn section(&mut self, heading: &str, card_width: f32) {
        let gallery = *self.gallery.get_or_insert_with(|| {
            self.commands.entity(self.sheet).insert(sheet(970.0));
            self.commands.entity(self.columns).insert(Shaped(choices_and_cards));
            self.commands.entity(self.choices_frame).insert(Shaped(frame_beside_cards));
            self.commands.entity(self.column).insert(Shaped(|shape| choices_in_rows(shape, 3)));
            let frame = Node { flex_grow: 1.0, ..shrinking_column() };
            let frame = self.commands.spawn((frame, ChildOf(self.columns))).id();
            scrolling_column(&mut self.commands, frame, 6.0, ())
        });
        self.commands.spawn((
            theme::TITLE.sized(14.0).colored(theme::GREY).text(heading.to_owned()),
            ChildOf(gallery),
        ));
        let cards = Node {
            display: Display::Grid,
            grid_template_columns: RepeatedGridTrack::minmax(
                GridTrackRepetition::AutoFill,
                MinTrackSizingFunction::Px(card_width),
                MaxTrackSizingFunction::Fraction(1.0),
            ),
            // `auto` rows all grow as high as the highest, past the end to which the list scrolls.
            grid_auto_rows: GridTrack::max_content(),
            row_gap: px(8),
            align_items: AlignItems::Stretch,
            ..row(8.0)
        };
        self.column = self.commands.spawn((cards, ChildOf(gallery))).id();
    }

    /// A [`Self::choice`] with a picture.
    pub fn card(
        &mut self,
        picture: impl Bundle,
        label: &str,
        note: &str,
        event: impl Sendable,
    ) -> EntityCommands<'_> {
        let node = Node { overflow: Overflow::clip(), ..padded(column(3.0), 5.0, 5.0) };
        let parts = children![
            picture,
            theme::STRONG.text(label.to_owned()),
            theme::FAINT.text(note.to_owned())
        ];
        let card = (Card, pressable(node), TabIndex(0), closes_and_sends(event));
        self.commands.spawn((card, parts, ChildOf(self.column)))
    }

    /// A card with no picture. Returns the row under it, for buttons of its own.
    pub fn card_with_footer(
        &mut self,
        label: &str,
        note: &str,
        event: impl Sendable,
    ) -> EntityCommands<'_> {
        let cards = self.column;
        self.column = self.commands.spawn((column(3.0), ChildOf(cards))).id();
        self.card(Node::default(), label, note, event);
        let cell = std::mem::replace(&mut self.column, cards);
        self.commands.spawn((row(3.0), ChildOf(cell)))
    }

    /// A line among the choices that is no button itself.
    pub fn line(&mut self, bundle: impl Bundle) -> EntityCommands<'_> {
        self.commands.spawn((bundle, ChildOf(self.column)))
    }
}

/// Fills a frame with a scroll area that has this `marker`, and returns the column in it.
fn scrolling_column(
    commands: &mut Commands,
    frame: Entity,
    gap: f32,
    marker: impl Bundle,
) -> Entity {
    let area = scrolling(commands, frame);
    commands.entity(area).insert(marker);
    commands.spawn((Node { flex_shrink: 0.0, ..column(gap) }, ChildOf(area))).id()
}

fn keys(name: &str) -> impl Bundle + use<> {
    (KeyName, theme::FAINT.line(name.to_owned()))
}

/// Makes a button close its dialog and trigger an event.
pub(crate) fn closes_and_sends<E: Sendable>(event: E) -> impl Bundle + use<E> {
    observe(move |_: On<Activate>, mut commands: Commands| {
        commands.set_state(Overlay::None);
        commands.trigger(event.clone());
    })
}

fn close_older(mut commands: Commands, shades: Query<Entity, With<Shade>>) {
    shades.iter().for_each(|shade| commands.entity(shade).try_despawn());
}
