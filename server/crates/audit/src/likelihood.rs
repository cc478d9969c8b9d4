//! Computes the likelihood of a sentence's tree under a parser, given its words and classes.

use rustc_hash::FxHashMap;
use treewright_network::Temperature;
use treewright_parser::{Model, Predictor};
use treewright_transition::{Derivation, ParserConfig, RuleTarget, Task, WindowKey};

use crate::annotated_sentence::AnnotatedSentence;

/// The logarithm of one in a million. No treebank is large enough to support a lower estimate.
const MIN_LOG_PROBABILITY: f32 = -13.8;

/// Compares the likelihood of edited versions of one sentence with that of its annotation.
pub(crate) struct LikelihoodScorer<'a> {
    config: ParserConfig,
    predictor: Predictor<'a>,
    /// The log probability of each rule evaluated so far. An edit leaves most rules unchanged.
    cache: FxHashMap<(WindowKey, RuleTarget), f32>,
    annotated_log_likelihood: f32,
}

impl<'a> LikelihoodScorer<'a> {
    /// Creates a scorer for edits of `annotated`. Returns `None` if `model` has no action network.
    pub fn new(model: &'a Model, annotated: &AnnotatedSentence) -> Option<Self> {
        let mut scorer = Self {
            config: model.config(),
            predictor: model.create_predictor(Task::Action, Temperature::Normal)?,
            cache: FxHashMap::default(),
            annotated_log_likelihood: 0.0,
        };
        scorer.annotated_log_likelihood = scorer.compute_log_likelihood(annotated);
        Some(scorer)
    }

    /// Returns the log likelihood ratio of `edited` to the annotation, capped at
    /// `-MIN_LOG_PROBABILITY`.
    pub fn compute_log_odds(&mut self, edited: &AnnotatedSentence) -> f32 {
        (self.compute_log_likelihood(edited) - self.annotated_log_likelihood)
            .min(-MIN_LOG_PROBABILITY)
    }

    /// Returns the sum of the log probabilities of the actions that derive the tree of `sentence`.
    fn compute_log_likelihood(&mut self, sentence: &AnnotatedSentence) -> f32 {
        let mut log_likelihood = 0.0;
        let mut window = Vec::new();
        let derivation = Derivation::from_tree(self.config, &sentence.words, &sentence.tree);
        for (index, step) in derivation.steps().iter().enumerate() {
            derivation.arena().fill_window(derivation.state_before(index), &mut window);
            let target = RuleTarget::Action(step.action);
            let rule_key = (WindowKey::from_symbols(&window), target);
            log_likelihood += *self.cache.entry(rule_key).or_insert_with(|| {
                self.predictor.run(&window).get_probability(target).ln().max(MIN_LOG_PROBABILITY)
            });
        }
        log_likelihood
    }
}
