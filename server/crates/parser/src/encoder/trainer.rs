//! Trains an encoder on a corpus from random weights.

use std::sync::Arc;

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled};
use treewright_pretrained::PretrainedError;
use treewright_syntax::Block;
use treewright_transition::ParserConfig;

use crate::encoder::batches::{TrainingSentence, count_words, hash_sentence, sort_hashes};
use crate::encoder::held_out::{HeldOutEvaluation, evaluate_encoder, pretrain_classifiers};
use crate::encoder::schedule::Schedule;
use crate::encoder::sentence_encoder::SentenceEncoder;
use crate::encoder::training_loop::TrainingLoop;
use crate::encoder::word_vectors::{VectorInput, VectorSource};
use crate::model::classifier_set::ClassifierSet;
use crate::model::sentence_key::SentenceKey;
use crate::training::error::TrainingError;
use crate::training::settings::TrainingSettings;

/// A corpus with fewer distinct finished sentences gets no encoder.
pub const MIN_ENCODER_SENTENCES: usize = 300;

/// A tenth of the sentences are held out, within these bounds.
const MIN_HELD_OUT_COUNT: usize = 100;
const MAX_HELD_OUT_COUNT: usize = 800;

/// After this fraction of the schedule the held-out sentences are scored, and then trained on too.
const EVALUATION_FRACTION: f32 = 0.8;

/// The number of sentences on which pretrained vectors are standardized.
const VECTOR_SAMPLE_SIZE: usize = 200;

/// The training of an encoder from random weights. It resumes after cancellation.
#[derive(Debug)]
pub struct EncoderTrainer {
    config: ParserConfig,
    settings: TrainingSettings,
    cancellation: CancellationToken,
    /// The distinct sentences, starting with the held-out ones.
    sentences: Vec<TrainingSentence>,
    annotation_hashes: Arc<[u64]>,
    vector_source: Option<VectorSource>,
    /// Created once the word vectors are cached.
    training_loop: Option<TrainingLoop>,
    /// The window networks that are trained without the held-out sentences, until those are scored.
    baseline: Option<ClassifierSet>,
    /// `None` until the held-out sentences are scored.
    evaluation: Option<HeldOutEvaluation>,
}

/// The completed fraction of one phase of an [`EncoderTrainer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EncoderProgress {
    /// The pretrained model is reading the corpus.
    ComputingVectors(f32),
    /// The encoder is in training.
    Training(f32),
}

/// The reason that the training of an encoder did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncoderError {
    /// Training was cancelled, or the window network for the held-out sentences failed.
    #[error(transparent)]
    Training(#[from] TrainingError),
    /// The pretrained model failed.
    #[error(transparent)]
    Pretrained(PretrainedError),
}

impl EncoderTrainer {
    /// Creates a trainer for the finished sentences of `blocks`. Returns `None` if fewer than
    /// [`MIN_ENCODER_SENTENCES`] of them are distinct.
    pub fn from_blocks(
        config: ParserConfig,
        blocks: &[Arc<Block>],
        vector_source: Option<VectorSource>,
        settings: TrainingSettings,
        cancellation: &CancellationToken,
    ) -> Option<Self> {
        let mut sentences: Vec<TrainingSentence> = blocks
            .par_iter()
            .filter_map(|block| TrainingSentence::from_block(config, block))
            .collect();
        let annotation_hashes =
            sort_hashes(sentences.iter().map(|item| hash_sentence(config, item.sentence())));
        let compute_key = |item: &TrainingSentence| SentenceKey::from_words(&item.sentence().words);
        sentences.sort_by_cached_key(compute_key);
        sentences.dedup_by_key(|item| compute_key(item));
        (sentences.len() >= MIN_ENCODER_SENTENCES).then(|| Self {
            config,
            settings,
            cancellation: cancellation.clone(),
            vector_source,
            training_loop: None,
            sentences,
            annotation_hashes,
            baseline: None,
            evaluation: None,
        })
    }

    /// Trains the window networks that the encoder is compared with, unless that is done. This part of
    /// [`train`](Self::train) takes the most memory, and starts again after cancellation.
    pub fn train_baseline(&mut self) -> Result<(), TrainingError> {
        if self.baseline.is_none() && self.evaluation.is_none() {
            let (_, others) = split_held_out(&self.sentences);
            self.baseline =
                Some(pretrain_classifiers(self.config, others, self.settings, &self.cancellation)?);
        }
        Ok(())
    }

    /// Runs the remaining training.
    pub fn train(
        &mut self,
        mut report_progress: impl FnMut(EncoderProgress),
    ) -> Result<SentenceEncoder, EncoderError> {
        self.train_baseline()?;
        let Self { config, settings, cancellation, sentences, .. } = self;
        let training_loop = match &mut self.training_loop {
            Some(training_loop) => training_loop,
            empty => {
                let vector_input = (self.vector_source.clone()).map(|source| {
                    let words = sentences.iter().map(|item| &item.sentence().words[..]);
                    source.cache_vectors(words.clone(), cancellation, |fraction| {
                        report_progress(EncoderProgress::ComputingVectors(fraction));
                    })?;
                    VectorInput::new(source, words.take(VECTOR_SAMPLE_SIZE))
                });
                empty.insert(TrainingLoop::new(
                    *config,
                    sentences,
                    vector_input.transpose()?,
                    Schedule::for_new_weights(count_words(sentences)),
                    settings.seed,
                ))
            }
        };
        let mut report_fraction = |fraction| report_progress(EncoderProgress::Training(fraction));
        if let Some(baseline) = &self.baseline {
            let (held_out, others) = split_held_out(sentences);
            training_loop.train_until(
                EVALUATION_FRACTION,
                others,
                cancellation,
                &mut report_fraction,
            )?;
            self.evaluation = Some(evaluate_encoder(
                baseline,
                &training_loop.snapshot_scorer(),
                held_out,
                cancellation,
            )?);
            self.baseline = None;
        }
        let HeldOutEvaluation { report, calibration } =
            self.evaluation.expect("the baseline exists until the held-out sentences are scored");
        if report.is_improvement() {
            training_loop.train_until(1.0, sentences, cancellation, report_fraction)?;
        }
        Ok(SentenceEncoder {
            scorer: training_loop.snapshot_scorer(),
            report,
            calibration,
            annotation_hashes: self.annotation_hashes.clone(),
            changed_sentence_count: 0,
        })
    }
}

impl From<Cancelled> for EncoderError {
    fn from(cancelled: Cancelled) -> Self {
        Self::Training(cancelled.into())
    }
}

impl From<PretrainedError> for EncoderError {
    fn from(error: PretrainedError) -> Self {
        match error {
            PretrainedError::Cancelled(cancelled) => cancelled.into(),
            _ => Self::Pretrained(error),
        }
    }
}

/// Returns the held-out part of `sentences`, and the others.
fn split_held_out(sentences: &[TrainingSentence]) -> (&[TrainingSentence], &[TrainingSentence]) {
    sentences.split_at((sentences.len() / 10).clamp(MIN_HELD_OUT_COUNT, MAX_HELD_OUT_COUNT))
}
