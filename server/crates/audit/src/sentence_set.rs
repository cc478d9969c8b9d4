//! The finished sentences of a corpus, with the hashes that identify them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use treewright_base::Symbol;
use treewright_syntax::{Block, Word};
use treewright_transition::{ParserConfig, WindowKey};

use crate::annotated_sentence::AnnotatedSentence;

/// The minimum number of distinct finished sentences. With fewer, the training folds are too small.
pub const MIN_HELD_OUT_SENTENCES: usize = 50;

/// The base-2 logarithm of the number of folds.
const FOLD_BITS: u32 = 2;

/// The index of a fold, and of the model that was trained on all other folds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fold(pub u8);

/// A finished sentence and its hashes.
#[derive(Clone, Debug)]
pub(crate) struct HashedSentence {
    /// A hash of the lowercase word forms.
    pub forms_hash: u64,
    /// A hash of the words and their annotation.
    pub annotation_hash: u64,
    pub block: Arc<Block>,
}

/// The finished sentences of a corpus, including duplicates, sorted by their hashes.
#[derive(Debug, Default)]
pub(crate) struct SentenceSet(Vec<HashedSentence>);

impl Fold {
    /// Returns the fold of the sentences with `forms_hash`. It is monotonic in the hash.
    pub(crate) fn from_forms_hash(forms_hash: u64) -> Self {
        Self((forms_hash >> (u64::BITS - FOLD_BITS)) as u8)
    }
}

impl HashedSentence {
    fn from_block(config: ParserConfig, block: &Arc<Block>) -> Option<Self> {
        let sentence = AnnotatedSentence::from_block(config, block)?;
        let forms: Vec<Symbol> =
            sentence.words.iter().map(|word| word.form.features().lowercase).collect();
        Some(Self {
            forms_hash: WindowKey::from_symbols(&forms).0,
            annotation_hash: sentence.compute_hash(),
            block: block.clone(),
        })
    }

    /// Returns the fold that a cross-validation assigns to the sentence.
    pub fn fold(&self) -> Fold {
        Fold::from_forms_hash(self.forms_hash)
    }

    pub fn words(&self) -> &[Word] {
        self.block.valid_sentence().map_or(&[], |sentence| &sentence.words)
    }
}

impl SentenceSet {
    /// Replaces the sentences with those of `blocks`. A block that is already in the set, by pointer
    /// identity, is not hashed again, so `config` must be the same in every call.
    pub fn set_blocks(&mut self, config: ParserConfig, blocks: &[Arc<Block>]) {
        let get_address = |block: &Arc<Block>| Arc::as_ptr(block).addr();
        let known_sentences: FxHashMap<usize, &HashedSentence> =
            self.0.iter().map(|sentence| (get_address(&sentence.block), sentence)).collect();
        let hash_block = |block| match known_sentences.get(&get_address(block)) {
            Some(&sentence) => Some(sentence.clone()),
            None => HashedSentence::from_block(config, block),
        };
        self.0 = blocks.par_iter().filter_map(hash_block).collect();
        self.0.sort_by_key(|sentence| (sentence.forms_hash, sentence.annotation_hash));
    }

    /// Returns whether at least [`MIN_HELD_OUT_SENTENCES`] sentences have distinct words.
    pub fn is_large_enough(&self) -> bool {
        self.iter_groups().count() >= MIN_HELD_OUT_SENTENCES
    }

    /// Yields each group of sentences that have the same `forms_hash`. No group is empty.
    pub fn iter_groups(&self) -> impl Iterator<Item = &[HashedSentence]> {
        self.0.chunk_by(|left, right| left.forms_hash == right.forms_hash)
    }

    /// Returns the sentences of [`iter_distinct`](Self::iter_distinct).
    pub fn collect_distinct(&self) -> Vec<HashedSentence> {
        self.iter_distinct().cloned().collect()
    }

    /// Yields the first sentence with each `annotation_hash`.
    pub fn iter_distinct(&self) -> impl Iterator<Item = &HashedSentence> {
        let duplicates =
            self.0.chunk_by(|left, right| left.annotation_hash == right.annotation_hash);
        duplicates.map(|copies| &copies[0])
    }
}
