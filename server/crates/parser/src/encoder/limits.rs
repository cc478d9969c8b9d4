//! The limit on the encoder's input.

/// The encoder skips a longer sentence, since its pointers take quadratic time and memory.
pub(crate) const MAX_SENTENCE_LENGTH: usize = 400;
