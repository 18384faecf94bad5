//! Choosing a size, grid and wrap in a dialog.

use super::{Dialog, Does, Page};
use crate::{Grid, Layout, Refusal, Wrap};

/// All are even, so that any grid can wrap.
const SIZES: [(usize, usize); 9] = [
    (12, 8),
    (20, 14),
    (32, 24),
    (48, 32),
    (64, 48),
    (128, 96),
    (256, 256),
    (512, 512),
    (1024, 1024),
];

/// The choice after this one, and after the last the first.
pub(crate) fn after<T: Clone + PartialEq>(choices: &[T], current: &T) -> T {
    let next = choices.iter().position(|choice| choice == current).map_or(0, |index| index + 1);
    choices.get(next).or(choices.first()).unwrap_or(current).clone()
}

#[derive(Clone, Copy)]
pub(crate) struct GridChoice {
    size: (usize, usize),
    layout: Layout,
    wrap: Wrap,
}

impl Default for GridChoice {
    fn default() -> Self {
        Self { size: SIZES[2], layout: Layout::default(), wrap: Wrap::default() }
    }
}

impl GridChoice {
    pub fn grid(self) -> Result<Grid, Refusal> {
        Grid::new(self.size.0, self.size.1, self.layout, self.wrap)
    }

    /// Adds a row for each setting. Choosing one shows `page_for` the next value.
    pub fn offer(self, page: Page, page_for: fn(Self) -> Page) -> Page {
        let show = |next: Self| {
            Does::new("", move |world| world.resource_mut::<Dialog>().update(page_for(next)))
        };
        let Self { size, layout, wrap } = self;
        page.noted(
            "Size",
            format!("{} × {}  ›", size.0, size.1),
            show(Self { size: after(&SIZES, &size), ..self }),
        )
        .noted(
            "Grid",
            format!("{layout:?}  ›"),
            show(Self { layout: after(&Layout::ALL, &layout), ..self }),
        )
        .noted(
            "Wrap",
            format!("{wrap:?}  ›"),
            show(Self { wrap: after(&Wrap::ALL, &wrap), ..self }),
        )
    }
}
