//! The size limits of a sentence.

use treewright_base::TextRange;

use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;

/// The maximum number of words in a sentence.
pub const MAX_WORDS: usize = 10_000;

/// The maximum nesting depth of phrases.
pub const MAX_DEPTH: usize = 1_000;

/// Checks that the word at `next_word_range` can be added to a sentence of `word_count` words.
pub(crate) fn check_word_limit(
    word_count: usize,
    next_word_range: TextRange,
) -> Result<(), SyntaxError> {
    if word_count < MAX_WORDS {
        return Ok(());
    }
    Err(SyntaxError::new(
        SyntaxErrorKind::TooManyWords,
        next_word_range,
        format!("This sentence has more than {MAX_WORDS} words. Split it."),
    ))
}
