//! What units and extra costs make of each tile, worked out once in a search.

use super::{
    ground::Ground,
    traffic::{Presence, Traffic, ZoneEffect},
};
use crate::rules::{Points, Tile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// The search has not come to the tile yet.
    Unseen,
    /// A step onto it is as the terrain has it.
    Plain,
    /// A zone ends the turn there.
    EndsTurn,
    /// It is free, but has an extra cost, or a zone whose effect depends on where a step comes from.
    Special,
    Passable,
    Shut,
}

#[derive(Default)]
pub(super) struct Marks {
    by_index: Vec<Mark>,
    seen: Vec<u32>,
}

impl Marks {
    pub fn reset(&mut self) {
        self.seen.drain(..).for_each(|index| self.by_index[index as usize] = Mark::Unseen);
    }

    #[inline(always)]
    pub fn get(
        &mut self,
        ground: &Ground,
        traffic: &impl Traffic,
        tile: Tile,
        index: usize,
    ) -> Mark {
        match self.by_index.get(index) {
            None | Some(Mark::Unseen) => self.work_out(ground, traffic, tile, index),
            Some(&mark) => mark,
        }
    }

    #[inline]
    fn work_out(
        &mut self,
        ground: &Ground,
        traffic: &impl Traffic,
        tile: Tile,
        index: usize,
    ) -> Mark {
        let extra = if ground.extras.may_be_near(tile) {
            ground.extras.at(tile)
        } else {
            Some(Points::ZERO)
        };
        let mark = match (traffic.presence(tile), extra) {
            (Presence::Shut, _) | (_, None) => Mark::Shut,
            (Presence::Passable, _) => Mark::Passable,
            (Presence::Free, Some(Points::ZERO)) => match traffic.zone_from_anywhere(tile) {
                Some(ZoneEffect::None) => Mark::Plain,
                Some(ZoneEffect::EndsTurn) => Mark::EndsTurn,
                Some(ZoneEffect::Shuts) | None => Mark::Special,
            },
            (Presence::Free, Some(_)) => Mark::Special,
        };
        if index >= self.by_index.len() {
            self.by_index.resize(ground.grid().area(), Mark::Unseen);
        }
        self.by_index[index] = mark;
        self.seen.push(index as u32);
        mark
    }
}
