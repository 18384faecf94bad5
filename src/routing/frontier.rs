//! The search's working memory: a label for each tile, and the tiles still to expand.

use std::{cmp::Reverse, collections::BinaryHeap, mem::take};

use crate::rules::{Clock, Points, Tile};

const TIME_BITS: u32 = 55;
const TIME_MASK: u64 = (1 << TIME_BITS) - 1;

/// The earliest known time at each tile.
///
/// A label is the search's number above the time's complement, so one comparison tells both
/// "earlier" and "left over from another search", and nothing is cleared between searches.
#[derive(Default)]
pub(super) struct Labels {
    values: Vec<u64>,
    stamp: u64,
}

impl Labels {
    pub fn reset(&mut self, area: usize) {
        if self.values.len() != area || self.stamp >= !TIME_MASK {
            *self = Self { values: vec![0; area], stamp: 0 };
        }
        self.stamp += 1 << TIME_BITS;
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Clock {
        Clock((self.stamp | TIME_MASK).wrapping_sub(self.values[index]).min(Clock::NEVER.0))
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, time: Clock) {
        self.values[index] = (self.stamp | TIME_MASK) - time.0;
    }
}

/// A tile to expand, and the label that it had when it was queued.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    /// No route through here arrives sooner.
    pub estimate: Clock,
    pub time: Clock,
    pub tile: Tile,
    /// A bit for each direction that is worth trying if the tile is in even ground.
    pub onward: u8,
    /// Whether the tile is occupied, so that the unit must go on from it within the turn.
    pub is_passed: bool,
}

const RING: usize = 4096;

/// Entries in rough order of estimate, the latest first within a bucket.
///
/// Rough is enough, as the search reopens a tile whose label improves.
pub(super) struct Queue {
    ring: Box<[Vec<Entry>; RING]>,
    /// The storage of emptied buckets, so that the ring holds no more than is in use.
    spare: Vec<Vec<Entry>>,
    /// A bit for each bucket of the ring that holds entries.
    filled: [u64; RING / 64],
    in_ring: usize,
    /// Entries too far ahead for the ring.
    later: BinaryHeap<Reverse<Entry>>,
    shift: u32,
    /// No entry lies in an earlier bucket.
    cursor: u64,
    /// The ring holds the buckets from `base` to `base + RING`.
    base: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            ring: Box::new([const { Vec::new() }; RING]),
            spare: Vec::new(),
            filled: [0; RING / 64],
            in_ring: 0,
            later: BinaryHeap::new(),
            shift: 0,
            cursor: 0,
            base: 0,
        }
    }
}

impl Queue {
    /// Empties the queue, and makes its buckets at most `width` wide.
    pub fn reset(&mut self, width: Points) {
        for (word, bits) in self.filled.iter_mut().enumerate() {
            while *bits != 0 {
                let bucket = &mut self.ring[word * 64 + bits.trailing_zeros() as usize];
                bucket.clear();
                self.spare.push(take(bucket));
                *bits &= *bits - 1;
            }
        }
        self.later.clear();
        (self.in_ring, self.cursor, self.base) = (0, 0, 0);
        self.shift = width.0.max(1).ilog2();
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) {
        let bucket = (entry.estimate.0 >> self.shift).max(self.base);
        if bucket - self.base >= RING as u64 {
            return self.later.push(Reverse(entry));
        }
        self.cursor = self.cursor.min(bucket);
        let slot = bucket as usize % RING;
        if self.ring[slot].capacity() == 0 {
            self.ring[slot] = self.spare.pop().unwrap_or_default();
        }
        self.ring[slot].push(entry);
        self.filled[slot / 64] |= 1 << (slot % 64);
        self.in_ring += 1;
    }

    /// No entry has an earlier estimate, if there is any.
    pub fn earliest(&self) -> Option<Clock> {
        (self.in_ring > 0 || !self.later.is_empty()).then_some(Clock(self.cursor << self.shift))
    }

    /// The next entry, or `None` once every estimate left is past `limit`.
    #[inline(always)]
    pub fn pop(&mut self, limit: Clock) -> Option<Entry> {
        loop {
            let slot = self.cursor as usize % RING;
            if let Some(entry) = self.ring[slot].pop() {
                self.in_ring -= 1;
                return Some(entry);
            }
            if self.ring[slot].capacity() > 0 {
                self.spare.push(take(&mut self.ring[slot]));
            }
            self.filled[slot / 64] &= !(1 << (slot % 64));
            self.advance()?;
            if self.cursor > limit.0 >> self.shift {
                return None;
            }
        }
    }

    fn advance(&mut self) -> Option<()> {
        if self.in_ring == 0 {
            self.cursor = self.later.peek()?.0.estimate.0 >> self.shift;
        } else {
            loop {
                let slot = self.cursor as usize % RING;
                let ahead = self.filled[slot / 64] >> (slot % 64);
                if ahead != 0 {
                    self.cursor += u64::from(ahead.trailing_zeros());
                    break;
                }
                self.cursor += 64 - slot as u64 % 64;
            }
        }
        // Part of the ring stays behind the cursor, since an estimate can fall along a route.
        self.base = self.base.max(self.cursor.saturating_sub(RING as u64 / 4));
        while let Some(&Reverse(entry)) = self.later.peek()
            && (entry.estimate.0 >> self.shift) < self.base + RING as u64
        {
            self.later.pop();
            self.push(entry);
        }
        Some(())
    }
}
