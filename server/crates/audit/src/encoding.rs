//! Encodes the audit's cached data, with a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Seeds the checksum, so that the data of another version is rejected. The suffix must change with
/// the encoding of any cached type, with any hash in one, and with the scale of the scores.
const FORMAT_VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");

/// Encodes `value`, followed by a checksum.
pub(crate) fn encode_value(value: &impl Serialize) -> Option<Vec<u8>> {
    let mut bytes = postcard::to_extend(value, Vec::new()).ok()?;
    bytes.extend(compute_checksum(&bytes));
    Some(bytes)
}

/// Decodes `bytes`. Returns `None` if they are corrupt or of another [`FORMAT_VERSION`].
pub(crate) fn decode_value<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (payload, checksum) = bytes.split_last_chunk()?;
    (*checksum == compute_checksum(payload)).then(|| postcard::from_bytes(payload).ok())?
}

fn compute_checksum(payload: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(payload, xxh3_64(FORMAT_VERSION.as_bytes())).to_le_bytes()
}
