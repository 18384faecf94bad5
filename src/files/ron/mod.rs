//! Terrain and scenario files, which designers write in RON: their readers, and their writer.

mod additions;
pub(super) mod cargo;
pub(super) mod scenario;
pub(super) mod terrain;
pub(super) mod writer;
