//! Runs the training steps of an encoder. They can be interrupted and resumed.

use std::sync::Arc;

use fastrand::Rng;
use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{EncoderNetwork, EncoderOptimizer, EncoderShape, PositionKind};
use treewright_transition::{ParserConfig, SystemKind};

use crate::encoder::batches::{TrainingSentence, count_words, create_batches};
use crate::encoder::examples::build_example;
use crate::encoder::schedule::Schedule;
use crate::encoder::scorer::SentenceScorer;
use crate::encoder::vocabulary::EncoderVocabulary;
use crate::encoder::word_vectors::VectorInput;

/// An encoder in training.
#[derive(Debug)]
pub(crate) struct TrainingLoop {
    config: ParserConfig,
    vocabulary: Arc<EncoderVocabulary>,
    vector_input: Option<VectorInput>,
    optimizer: EncoderOptimizer,
    schedule: Schedule,
    random: Rng,
    /// The remaining batches of the current epoch.
    batches: Vec<Vec<TrainingSentence>>,
    trained_word_count: usize,
}

impl TrainingLoop {
    /// Creates a loop with random weights and the vocabulary of `sentences`.
    pub fn new(
        config: ParserConfig,
        sentences: &[TrainingSentence],
        vector_input: Option<VectorInput>,
        schedule: Schedule,
        seed: u64,
    ) -> Self {
        let vocabulary = EncoderVocabulary::from_sentences(
            config,
            sentences.iter().map(TrainingSentence::sentence),
        );
        let shape = EncoderShape {
            feature_count: vocabulary.features.items().len(),
            embedding_size: 128,
            vector_size: vector_input.as_ref().map_or(0, VectorInput::size),
            layer_count: 2,
            lstm_size: 128,
            pointer_size: 96,
            decision_count: vocabulary.actions.items().len(),
            tag_count: vocabulary.classes.items().len(),
            position_kind: match config.system {
                SystemKind::Phrases => PositionKind::Boundary,
                SystemKind::Dependencies => PositionKind::Token,
            },
        };
        let mut random = Rng::with_seed(seed);
        let network = Arc::new(EncoderNetwork::new(shape, &mut random));
        let scorer = SentenceScorer { vocabulary: Arc::new(vocabulary), vector_input, network };
        Self::from_scorer(config, scorer, schedule, random)
    }

    /// Creates a loop that starts from the weights of `scorer`.
    pub fn from_scorer(
        config: ParserConfig,
        scorer: SentenceScorer,
        schedule: Schedule,
        mut random: Rng,
    ) -> Self {
        let SentenceScorer { vocabulary, vector_input, network } = scorer;
        let network = Arc::unwrap_or_clone(network);
        Self {
            config,
            vocabulary,
            vector_input,
            optimizer: EncoderOptimizer::new(network, schedule.hyperparameters, random.fork()),
            schedule,
            random,
            batches: Vec::new(),
            trained_word_count: 0,
        }
    }

    /// Trains on `sentences` until `end_fraction` of the schedule is complete, and passes each
    /// completed fraction to `report_progress`.
    pub fn train_until(
        &mut self,
        end_fraction: f32,
        sentences: &[TrainingSentence],
        cancellation: &CancellationToken,
        mut report_progress: impl FnMut(f32),
    ) -> Result<(), Cancelled> {
        let Self { config, schedule, random, .. } = self;
        let inputs = (&*self.vocabulary, self.vector_input.as_ref());
        while schedule.compute_fraction(self.trained_word_count) < end_fraction {
            cancellation.check()?;
            if self.batches.is_empty() {
                self.batches = create_batches(sentences, schedule.batch_size, random);
            }
            let Some(batch) = self.batches.pop() else { break };
            let examples: Vec<_> = batch
                .iter()
                .map(|item| build_example(*config, inputs, item.sentence(), random))
                .collect();
            let word_count = count_words(&batch);
            let rate_scale = schedule.compute_rate_scale(self.trained_word_count + word_count / 2);
            self.optimizer.train_batch(&examples, rate_scale);
            self.trained_word_count += word_count;
            report_progress(schedule.compute_fraction(self.trained_word_count));
        }
        self.batches.clear();
        Ok(())
    }

    /// Returns a copy of the current weights.
    pub fn snapshot_scorer(&self) -> SentenceScorer {
        SentenceScorer {
            vocabulary: self.vocabulary.clone(),
            vector_input: self.vector_input.clone(),
            network: Arc::new(self.optimizer.network().clone()),
        }
    }
}
