//! Text made small enough for a browser's storage, which holds only strings.

use std::io::{self, Read, Write};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};

pub fn pack(text: &str) -> io::Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes())?;
    Ok(URL_SAFE_NO_PAD.encode(encoder.finish()?))
}

pub fn unpack(packed: &str) -> io::Result<Vec<u8>> {
    let compressed = URL_SAFE_NO_PAD.decode(packed).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    ZlibDecoder::new(&compressed[..]).read_to_end(&mut bytes)?;
    Ok(bytes)
}
