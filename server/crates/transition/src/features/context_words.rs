//! The fixed-size context of a word.

use treewright_syntax::Word;

/// Returns the `N` words centred on `position`, padded with blank words outside the sentence.
pub(crate) fn get_context_words<const N: usize>(words: &[Word], position: usize) -> [Word; N] {
    std::array::from_fn(|slot| {
        words.get((position + slot).wrapping_sub(N / 2)).copied().unwrap_or_default()
    })
}
