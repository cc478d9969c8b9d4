//! The trained network of one task, with the data that gives its units their meaning.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_transition::{RuleTarget, WindowKey};

use crate::model::lexicon::Lexicon;
use crate::model::network::Network;
use crate::model::sentence_key::SentenceKey;
use crate::model::vocabulary::Vocabulary;

/// The label of the output unit that stands for all targets that are too rare to have their own.
/// No corpus has it, because it contains a line break. Model files store it.
pub(crate) const RARE_LABEL: &str = "\nrare";

/// An immutable snapshot of one task's training. Clones share all data.
#[derive(Clone, Debug)]
pub(crate) struct Classifier {
    pub vocabulary: Arc<Vocabulary>,
    /// The target of each output unit.
    pub targets: Arc<[RuleTarget]>,
    pub network: Arc<dyn Network>,
    /// For each contradictory window, the fraction of its occurrences that have the trained target.
    pub majority_fractions: Arc<FxHashMap<WindowKey, f32>>,
    /// The sentences that contributed rules.
    pub sentence_keys: Arc<FxHashSet<SentenceKey>>,
    /// The task's [entries](treewright_transition::Task::visit_entries).
    pub lexicon: Arc<Lexicon>,
    /// The number of sentences whose rules have changed since `network` was trained.
    pub pending_sentence_count: usize,
}
