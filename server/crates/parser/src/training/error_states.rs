//! Samples error states: the windows that the parser reaches after an incorrect action.
//!
//! Rules come only from correct derivations, so a network trained on them alone is as confident
//! after an error as before it. A network that distinguishes error states from gold states lets the
//! beam search prune an incorrect hypothesis on evidence from a few steps later.

use std::sync::Arc;

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{InputId, Patterns, Temperature};
use treewright_syntax::{Action, Block, Sentence};
use treewright_transition::{
    Derivation, ParserConfig, State, StateArena, SystemKind, strip_partial_prefix,
};

use crate::model::classifier::Classifier;
use crate::model::predictor::Predictor;
use crate::model::sentence_key::SentenceKey;

/// The number of sentences between checks for cancellation.
const BATCH_SIZE: usize = 256;

/// Samples error states deterministically, with a random generator for each sentence.
#[derive(Debug)]
pub(crate) struct ErrorStateSampler {
    config: ParserConfig,
    seed: u64,
    cancellation: CancellationToken,
}

/// Determines which errors are sampled.
#[derive(Clone, Copy)]
pub(crate) struct SamplingPolicy<'a> {
    pub parser: &'a Classifier,
    /// The windows of the rules, which never count as error states.
    pub gold_patterns: &'a Patterns,
    /// An incorrect action is sampled with this multiple of its probability under `parser`.
    pub error_sampling_factor: f32,
}

impl ErrorStateSampler {
    pub fn new(config: ParserConfig, seed: u64, cancellation: &CancellationToken) -> Self {
        Self { config, seed, cancellation: cancellation.clone() }
    }

    /// Returns the concatenated input units of the error states that `policy` samples in `blocks`.
    pub fn sample_blocks(
        &self,
        policy: SamplingPolicy<'_>,
        blocks: &[Arc<Block>],
    ) -> Result<Vec<InputId>, Cancelled> {
        let mut input_ids = Vec::new();
        for batch in blocks.chunks(BATCH_SIZE) {
            self.cancellation.check()?;
            let samples: Vec<Vec<InputId>> = batch
                .par_iter()
                .filter_map(|block| block.valid_sentence())
                .map(|sentence| self.sample_sentence(policy, sentence))
                .collect();
            for sample in &samples {
                input_ids.extend_from_slice(sample);
            }
        }
        Ok(input_ids)
    }

    /// Samples incorrect actions along the derivation of `sentence`, continues greedily from each,
    /// and returns the concatenated input units of the windows that result.
    fn sample_sentence(&self, policy: SamplingPolicy<'_>, sentence: &Sentence) -> Vec<InputId> {
        let sentence_seed = self.seed ^ SentenceKey::from_words(&sentence.words).0;
        let mut random = fastrand::Rng::with_seed(sentence_seed);
        let derivation = Derivation::from_sentence(self.config, sentence);
        let mut arena = derivation.arena().clone();
        let mut predictor = Predictor::new(policy.parser, Temperature::Normal);
        let mut window = Vec::new();

        let mut sampled_errors = Vec::new();
        for (index, gold_step) in derivation.steps().iter().enumerate() {
            let state = derivation.state_before(index);
            arena.fill_window(state, &mut window);
            for (action, probability) in iter_legal_actions(predictor.run(&window), &arena, state) {
                if !is_same_unlabelled_action(action, gold_step.action)
                    && random.f32() < policy.error_sampling_factor * probability
                {
                    sampled_errors.push((state, action));
                }
            }
        }

        // After this many steps, most windows contain no evidence of the error.
        let rollout_length = match self.config.system {
            SystemKind::Phrases => 3,
            SystemKind::Dependencies => 2,
        };
        let mut input_ids = Vec::new();
        for (mut state, mut action) in sampled_errors {
            for _ in 0..rollout_length {
                state = arena.apply_action(state, action);
                arena.fill_window(state, &mut window);
                let prediction = predictor.run(&window);
                let pattern = prediction.pattern();
                if policy.gold_patterns.find_index(pattern.key).is_none() {
                    input_ids.extend(pattern.inputs);
                }
                let best = iter_legal_actions(prediction, &arena, state)
                    .max_by(|(_, left), (_, right)| left.total_cmp(right));
                let Some((best_action, _)) = best else { break };
                action = best_action;
            }
        }
        input_ids
    }
}

/// Iterates over the likely actions of `prediction` that are legal in `state`, except the stop,
/// with their probabilities.
fn iter_legal_actions(
    prediction: &Predictor<'_>,
    arena: &StateArena,
    state: State,
) -> impl Iterator<Item = (Action, f32)> {
    prediction
        .likely_targets()
        .filter_map(|(target, probability)| Some((target.action()?, probability)))
        .filter(move |&(action, _)| {
            action != Action::Stop && arena.check_action(state, action).is_ok()
        })
}

/// Returns whether `left` and `right` differ at most in their bare labels. Later windows contain no
/// new evidence about a label.
fn is_same_unlabelled_action(left: Action, right: Action) -> bool {
    let is_partial = |action: Action| action.label().and_then(strip_partial_prefix).is_some();
    left.keyword() == right.keyword() && is_partial(left) == is_partial(right)
}
