//! The encoder's network, with what converts sentences to its input.

use std::sync::Arc;

use treewright_network::{EncoderNetwork, Sequence};
use treewright_syntax::{Morphology, Word};

use crate::encoder::limits::MAX_SENTENCE_LENGTH;
use crate::encoder::vocabulary::EncoderVocabulary;
use crate::encoder::word_vectors::VectorInput;

/// Everything that inference needs of an encoder. Clones share the weights.
#[derive(Clone, Debug)]
pub(crate) struct SentenceScorer {
    pub vocabulary: Arc<EncoderVocabulary>,
    pub vector_input: Option<VectorInput>,
    pub network: Arc<EncoderNetwork>,
}

impl SentenceScorer {
    /// Returns the input for `words`, whose `morphology` may be empty; `None` if they are too many.
    pub fn build_input(&self, words: &[Word], morphology: &[Morphology]) -> Option<Sequence> {
        (words.len() <= MAX_SENTENCE_LENGTH).then(|| Sequence {
            vectors: self.vector_input.as_ref().and_then(|input| input.build_vectors(words)),
            ..self.vocabulary.build_sequence(words, morphology, |_, _| true)
        })
    }
}
