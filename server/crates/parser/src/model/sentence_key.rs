//! The hashes by which a model recognizes its training sentences.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use treewright_base::Symbol;
use treewright_syntax::{Morphology, Tree, Word};
use treewright_transition::WindowKey;

/// A hash of a sentence's forms and classes. Model files store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SentenceKey(pub u64);

impl SentenceKey {
    /// Computes the key from the forms and classes of `words`.
    pub fn from_words(words: &[Word]) -> Self {
        let symbols: Vec<Symbol> =
            words.iter().flat_map(|word| [word.form, word.class.unwrap_or_default()]).collect();
        Self(WindowKey::from_symbols(&symbols).0)
    }
}

/// Returns a hash of `words` with their `morphology` and `tree`, which is independent of the file's
/// formatting.
pub fn hash_annotation(words: &[Word], morphology: &[Morphology], tree: &Tree) -> u64 {
    FxBuildHasher.hash_one((SentenceKey::from_words(words), morphology, tree))
}
