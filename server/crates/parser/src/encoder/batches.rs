//! The sentences that the encoder trains on, and their grouping into batches.

use std::sync::Arc;

use fastrand::Rng;
use treewright_syntax::{Block, Sentence};
use treewright_transition::{Derivation, ParserConfig};

use crate::encoder::limits::MAX_SENTENCE_LENGTH;
use crate::model::sentence_key::hash_annotation;

/// Sentences are sorted by their length times a random factor from 1 to 1 plus this.
const LENGTH_NOISE: f32 = 5.0;

/// Is added to each length, so that the shortest sentences mix with others.
const LENGTH_OFFSET: usize = 5;

/// A block whose sentence has all its classes and a complete tree, and is not too long.
#[derive(Clone, Debug)]
pub(crate) struct TrainingSentence(Arc<Block>);

impl TrainingSentence {
    /// Returns `None` if the encoder cannot train on `block`.
    pub fn from_block(config: ParserConfig, block: &Arc<Block>) -> Option<Self> {
        let sentence = block.valid_sentence()?;
        let is_trainable = sentence.words.len() <= MAX_SENTENCE_LENGTH
            && Derivation::from_sentence(config, sentence).is_fully_annotated(&sentence.words);
        is_trainable.then(|| Self(block.clone()))
    }

    pub fn block(&self) -> &Arc<Block> {
        &self.0
    }

    pub fn sentence(&self) -> &Sentence {
        self.0.valid_sentence().expect("the constructor checks that the block has a sentence")
    }

    fn word_count(&self) -> usize {
        self.sentence().words.len()
    }
}

pub(crate) fn count_words(sentences: &[TrainingSentence]) -> usize {
    sentences.iter().map(TrainingSentence::word_count).sum()
}

/// Returns the hash by which an encoder recognizes a `sentence` that it was trained on.
pub(crate) fn hash_sentence(config: ParserConfig, sentence: &Sentence) -> u64 {
    let tree = Derivation::build_annotated_tree(config, sentence);
    hash_annotation(&sentence.words, &sentence.morphology, &tree)
}

/// Returns the distinct `hashes` in ascending order.
pub(crate) fn sort_hashes(hashes: impl Iterator<Item = u64>) -> Arc<[u64]> {
    let mut hashes: Vec<u64> = hashes.collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.into()
}

/// Splits `sentences` into batches of about `batch_size` words, in random order. The sentences of a
/// batch tend to have similar lengths, so that most steps of the recurrence have many rows.
pub(crate) fn create_batches(
    sentences: &[TrainingSentence],
    batch_size: usize,
    random: &mut Rng,
) -> Vec<Vec<TrainingSentence>> {
    let mut sentences = sentences.to_vec();
    sentences.sort_by_cached_key(|sentence| {
        (1000.0
            * (sentence.word_count() + LENGTH_OFFSET) as f32
            * (1.0 + LENGTH_NOISE * random.f32())) as u32
    });
    let mut word_count = 0;
    let is_same_batch = |previous: &TrainingSentence, _: &TrainingSentence| {
        word_count += previous.word_count();
        let has_capacity = word_count < batch_size;
        word_count *= usize::from(has_capacity);
        has_capacity
    };
    let mut batches: Vec<_> = sentences.chunk_by(is_same_batch).map(<[_]>::to_vec).collect();
    random.shuffle(&mut batches);
    batches
}
