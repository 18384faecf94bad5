//! Text that is compressed, and written in letters that are safe in a URL.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{
    Compression,
    read::{ZlibDecoder, ZlibEncoder},
};

use super::disk::read_within_limit;

pub(crate) fn pack(text: &str) -> String {
    let mut bytes = Vec::new();
    let mut encoder = ZlibEncoder::new(text.as_bytes(), Compression::default());
    encoder.read_to_end(&mut bytes).expect("memory can always be read");
    URL_SAFE_NO_PAD.encode(bytes)
}

/// The bytes that were packed. It stops as soon as they are more than a file may have.
pub(crate) fn unpack(packed: &str) -> io::Result<Vec<u8>> {
    // Letters go in fours. Those that fill the last four lie past the end, and are never unpacked.
    let filled = packed.to_owned() + &"A".repeat(packed.len().next_multiple_of(4) - packed.len());
    let bytes = URL_SAFE_NO_PAD.decode(filled).map_err(io::Error::other)?;
    read_within_limit(ZlibDecoder::new(&bytes[..]))
}
