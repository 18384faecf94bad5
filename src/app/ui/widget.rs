//! A piece of interface as a plain value. Panels describe themselves afresh each frame, and are
//! rebuilt only when the description differs.

use std::{fmt::Debug, sync::Arc};

use bevy::prelude::*;

use super::{Operate, theme};
use crate::plugins::screen::{Fonts, INK, Input, Pointer, Stage, Target};

/// What a button does. Two with the same name count as the same.
#[derive(Component, Clone)]
pub(crate) struct Does {
    name: String,
    run: Arc<dyn Fn(&mut World) + Send + Sync>,
}

impl PartialEq for Does {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Does {
    pub fn new(name: impl Into<String>, run: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        Self { name: name.into(), run: Arc::new(run) }
    }

    pub fn send(message: impl Message + Clone + Debug) -> Self {
        Self::new(format!("{message:?}"), move |world| _ = world.write_message(message.clone()))
    }

    pub fn nothing() -> Self {
        Self::new("", |_| {})
    }

    pub fn run(&self, world: &mut World) {
        (self.run)(world);
    }
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Widget {
    node: Node,
    fill: Option<Color>,
    /// Of the text or the image.
    color: Option<Color>,
    text: Option<String>,
    size: Option<f32>,
    bold: bool,
    one_line: bool,
    see_through: bool,
    image: Option<Handle<Image>>,
    does: Option<Does>,
    children: Vec<Widget>,
}

impl Widget {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..default() }
    }

    /// One line that is cut off where it has no room.
    pub fn line(text: impl Into<String>) -> Self {
        Self { one_line: true, ..Self::text(text) }
    }

    pub fn heading(text: impl Into<String>) -> Self {
        Self::line(text.into().to_uppercase()).bold().size(10.0).color(theme::FAINT)
    }

    pub fn image(image: &Handle<Image>, side: f32) -> Self {
        Self { image: Some(image.clone()), ..default() }.width(side).height(side)
    }

    /// A short bar of an edge type's colour.
    pub fn swatch([red, green, blue]: [u8; 3]) -> Self {
        Self::default().card(Color::srgb_u8(red, green, blue).lighter(0.08), 0.0, 3.0).width(21.0)
    }

    pub fn row(children: impl IntoIterator<Item = Self>) -> Self {
        let node = Node { align_items: AlignItems::Center, min_width: px(0), ..default() };
        Self { node, children: children.into_iter().collect(), ..default() }.gap(6.0)
    }

    pub fn column(children: impl IntoIterator<Item = Self>) -> Self {
        let node = Node { flex_direction: FlexDirection::Column, min_width: px(0), ..default() };
        Self { node, children: children.into_iter().collect(), ..default() }.gap(3.0)
    }

    pub fn button(label: impl Into<String>, does: Does) -> Self {
        Self::row([Self::line(label)])
            .pressable(does)
            .styled(|node| node.justify_content = JustifyContent::Center)
    }

    pub fn pressable(self, does: Does) -> Self {
        Self { does: Some(does), ..self }
            .card(theme::BUTTON, 9.0, 5.0)
            .styled(|node| node.flex_shrink = 0.0)
    }

    pub fn card(self, fill: Color, across: f32, down: f32) -> Self {
        Self { fill: Some(fill), ..self }.styled(|node| {
            (node.padding, node.border_radius) =
                (UiRect::axes(px(across), px(down)), BorderRadius::all(px(6)));
        })
    }

    /// Shows a button as chosen.
    pub fn lit(mut self, lit: bool) -> Self {
        if lit {
            self.fill = Some(theme::GOLD);
            self.children
                .iter_mut()
                .filter(|child| child.text.is_some())
                .for_each(|child| child.color = Some(INK));
        }
        self
    }

    pub fn enabled(mut self, enabled: bool) -> Self {
        if !enabled {
            (self.does, self.fill) = (None, Some(theme::BUTTON.with_alpha(0.4)));
            self.children
                .iter_mut()
                .for_each(|child| child.color = Some(theme::FAINT.with_alpha(0.4)));
        }
        self
    }

    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    pub fn faint(self) -> Self {
        self.color(theme::FAINT).size(12.0)
    }

    pub fn size(self, size: f32) -> Self {
        Self { size: Some(size), ..self }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Clicks go to the board beneath.
    pub fn see_through(self) -> Self {
        Self { see_through: true, ..self }
    }

    pub fn over(self, children: impl IntoIterator<Item = Self>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    pub fn styled(mut self, style: impl FnOnce(&mut Node)) -> Self {
        style(&mut self.node);
        self
    }

    pub fn gap(self, gap: f32) -> Self {
        self.styled(|node| (node.row_gap, node.column_gap) = (px(gap), px(gap)))
    }

    pub fn width(self, width: f32) -> Self {
        self.styled(|node| (node.width, node.flex_shrink) = (px(width), 0.0))
    }

    pub fn height(self, height: f32) -> Self {
        self.styled(|node| node.height = px(height))
    }

    /// Takes the room that is left, and is the first to give it up.
    pub fn grow(self) -> Self {
        self.styled(|node| {
            (node.flex_grow, node.flex_basis, node.min_width, node.overflow) =
                (1.0, px(0), px(0), Overflow::clip_x());
        })
    }

    pub(super) fn spawn(&self, commands: &mut Commands, parent: Entity, fonts: &Fonts) {
        let mut entity = commands.spawn((self.node.clone(), ChildOf(parent)));
        if let Some(text) = &self.text {
            let font = if self.bold { &fonts.bold } else { &fonts.regular };
            let font = TextFont::from_font_size(self.size.unwrap_or(13.0)).with_font(font.clone());
            let layout = TextLayout::linebreak(if self.one_line {
                LineBreak::NoWrap
            } else {
                LineBreak::WordOrCharacter
            });
            // The text is a child, since a node clips only its children.
            let node = Node { flex_shrink: f32::from(!self.one_line), ..default() };
            entity.with_child((
                Text::new(text),
                font,
                layout,
                node,
                TextColor(self.color.unwrap_or(theme::TEXT)),
            ));
        }
        if let Some(image) = &self.image {
            entity.insert(
                ImageNode::new(image.clone()).with_color(self.color.unwrap_or(Color::WHITE)),
            );
        }
        if let Some(fill) = self.fill {
            entity.insert(BackgroundColor(fill));
        }
        if self.see_through {
            entity.insert(Pickable::IGNORE);
        }
        if let Some(does) = &self.does {
            entity.insert((Button, does.clone(), Resting(self.fill.unwrap_or(Color::NONE))));
        }
        let entity = entity.id();
        self.children.iter().for_each(|child| child.spawn(commands, entity, fonts));
    }
}

/// A button's colour when the pointer is elsewhere.
#[derive(Component)]
struct Resting(Color);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (press_buttons.in_set(Operate), light_hovered.in_set(Stage::Draw)));
}

fn press_buttons(mut commands: Commands, mut inputs: MessageReader<Input>, buttons: Query<&Does>) {
    for input in inputs.read() {
        if let Input::Click { button: MouseButton::Left, on: Target::Ui(entity), .. } = *input
            && let Ok(does) = buttons.get(entity).cloned()
        {
            commands.queue(move |world: &mut World| does.run(world));
        }
    }
}

fn light_hovered(
    pointer: Res<Pointer>,
    mut buttons: Query<(Entity, &Resting, &mut BackgroundColor)>,
) {
    for (entity, Resting(color), mut fill) in &mut buttons {
        fill.set_if_neq(BackgroundColor(color.lighter(if pointer.over == Target::Ui(entity) {
            0.06
        } else {
            0.0
        })));
    }
}
