//! Pseudorandom choices that depend only on the input, so that an input is a plain file and its
//! failure is reproducible.

use fastrand::Rng;

/// Returns a generator seeded with the hash of `input`.
pub fn create_rng(input: &[u8]) -> Rng {
    Rng::with_seed(xxhash_rust::xxh3::xxh3_64(input))
}

/// Returns a random character boundary of `text`.
pub fn choose_offset(text: &str, rng: &mut Rng) -> usize {
    text.floor_char_boundary(rng.usize(..=text.len()))
}
