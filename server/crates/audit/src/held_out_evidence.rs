//! Applies the networks that were not trained on a sentence to that sentence.

use treewright_parser::{AnnotationScorer, Model, Parse, ParseRequest};
use treewright_syntax::Sentence;

/// The outputs for one sentence of networks that were not trained on it.
pub(crate) struct HeldOutEvidence<'a> {
    pub model: &'a Model,
    pub parse: Parse,
    /// An encoder's log odds against the annotation of each word; empty without an encoder.
    pub word_log_odds: Vec<f32>,
}

impl<'a> HeldOutEvidence<'a> {
    /// Runs `model` and `encoder` on the finished `sentence`. Returns `None` if it has no words.
    pub fn new(
        sentence: &Sentence,
        model: &'a Model,
        encoder: Option<&AnnotationScorer>,
    ) -> Option<Self> {
        let Sentence { words, morphology, .. } = sentence;
        let request = ParseRequest { morphology, ..ParseRequest::new(words) };
        let (parse, word_log_odds) = match encoder {
            Some(encoder) => (
                encoder.parse_with_model(model, &request)?,
                encoder.compute_word_log_odds(sentence),
            ),
            None => (model.parse(&request)?, Vec::new()),
        };
        Some(Self { model, parse, word_log_odds })
    }
}
