//! Scores the classes and heads of a dependency tree with an encoder that was not trained on it.

use std::sync::Arc;

use ndarray::s;
use treewright_base::{CancellationToken, Cancelled};
use treewright_syntax::{Block, Morphology, Sentence, Tree, Word};
use treewright_transition::{Derivation, ParserConfig, SystemKind};

use crate::encoder::batches::{TrainingSentence, count_words};
use crate::encoder::features::FeatureKind;
use crate::encoder::schedule::Schedule;
use crate::encoder::scorer::SentenceScorer;
use crate::encoder::trainer::MIN_ENCODER_SENTENCES;
use crate::encoder::training_loop::TrainingLoop;
use crate::inference::parse::Parse;
use crate::inference::request::ParseRequest;
use crate::inference::search::{Parser, parse_n_best};
use crate::trained_model::Model;

/// Each pass over a sentence hides the classes of words that are this far apart.
const HIDDEN_CLASS_INTERVAL: usize = 4;

/// A briefly trained encoder, for sentences that it was not trained on.
#[derive(Debug)]
pub struct AnnotationScorer {
    config: ParserConfig,
    scorer: SentenceScorer,
}

impl AnnotationScorer {
    /// Trains on the finished sentences of `blocks`, and passes each completed fraction to
    /// `report_progress`. Returns `None` if they are fewer than [`MIN_ENCODER_SENTENCES`], or are not
    /// dependency trees.
    pub fn train_on_blocks<'a>(
        config: ParserConfig,
        blocks: impl Iterator<Item = &'a Arc<Block>>,
        seed: u64,
        cancellation: &CancellationToken,
        report_progress: impl FnMut(f32),
    ) -> Result<Option<Self>, Cancelled> {
        if config.system != SystemKind::Dependencies {
            return Ok(None);
        }
        let sentences: Vec<_> =
            blocks.filter_map(|block| TrainingSentence::from_block(config, block)).collect();
        if sentences.len() < MIN_ENCODER_SENTENCES {
            return Ok(None);
        }
        let schedule = Schedule::for_audit(count_words(&sentences));
        let mut training_loop = TrainingLoop::new(config, &sentences, None, schedule, seed);
        training_loop.train_until(1.0, &sentences, cancellation, report_progress)?;
        Ok(Some(Self { config, scorer: training_loop.snapshot_scorer() }))
    }

    /// Like [`Model::parse`], with this encoder and with uncalibrated confidences.
    pub fn parse_with_model(&self, model: &Model, request: &ParseRequest<'_>) -> Option<Parse> {
        let encoder = Some((&self.scorer, None));
        let parser = Parser { classifiers: &model.classifiers, calibration: None, encoder };
        parse_n_best(parser, request, 1).pop()
    }

    /// Returns the log odds against the class and the head of each word of the finished `sentence`,
    /// which are 0 where the encoder prefers the annotation.
    pub fn compute_word_log_odds(&self, sentence: &Sentence) -> Vec<f32> {
        let Sentence { words, morphology, .. } = sentence;
        let mut log_odds = vec![0.0; words.len()];
        if let Some(input) = self.scorer.build_input(words, morphology) {
            let logits = self.scorer.network.encode_sequence(&input).pointer_logits;
            let tree = Derivation::build_annotated_tree(self.config, sentence);
            let arcs = if let Tree::Dependencies(arcs) = &tree { &arcs[..] } else { &[] };
            for (word, arc) in arcs.iter().enumerate() {
                let row = logits.slice(s![word + 1, ..=words.len()]);
                let head = arc.and_then(|arc| arc.head).map_or(0, |head| head as usize + 1);
                log_odds[word] = row.fold(f32::MIN, |best, logit| logit.max(best)) - row[head];
            }
            self.add_class_log_odds(words, morphology, &mut log_odds);
        }
        log_odds
    }

    /// Adds the log odds against the class of each of `words` to `log_odds`, unless the encoder has no
    /// output for that class. The word's secondary tag and features would reveal it, and are hidden too.
    fn add_class_log_odds(&self, words: &[Word], morphology: &[Morphology], log_odds: &mut [f32]) {
        use FeatureKind::{Class, Morphological, SecondaryTag};

        let SentenceScorer { vocabulary, network, .. } = &self.scorer;
        for first_word in 0..words.len().min(HIDDEN_CLASS_INTERVAL) {
            let input = vocabulary.build_sequence(words, morphology, |word, kind| {
                word % HIDDEN_CLASS_INTERVAL != first_word
                    || !matches!(kind, Class | SecondaryTag | Morphological)
            });
            let probabilities = network.predict_tags(&input);
            for word in (first_word..words.len()).step_by(HIDDEN_CLASS_INTERVAL) {
                let class = words[word].class.and_then(|class| vocabulary.classes.get_index(class));
                let row = probabilities.row(word + 1);
                let best = row.fold(0.0, |best, probability| probability.max(best));
                log_odds[word] += class.map_or(0.0, |class| (best / row[class as usize]).ln());
            }
        }
    }
}
