//! Playing a game: selecting units, giving orders, ending turns, and hearing the news.

mod buttons;
mod news;
mod news_list;
mod next_turn;
mod next_unit;
mod orders;
mod real_time;
mod selection;
mod sending;
mod stand_in;

use bevy::prelude::*;

pub(crate) use buttons::{has_rivals, needs_roster};
pub(crate) use next_unit::Select;
pub(crate) use real_time::RealTime;
pub(crate) use selection::{Selection, needs_orders, waits_on_flag};
pub(crate) use sending::order_in_play;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        next_turn::plugin,
        real_time::plugin,
        stand_in::plugin,
        next_unit::plugin,
        selection::plugin,
        buttons::plugin,
        orders::plugin,
        news::plugin,
        news_list::plugin,
    ));
}
