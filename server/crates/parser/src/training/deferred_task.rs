//! A task of a large corpus that keeps no patterns in memory, and so is retrained only occasionally.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashSet, FxHasher};
use treewright_syntax::Sentence;
use treewright_transition::{ParserConfig, Task};

use crate::model::classifier::Classifier;

/// With fewer sentences, every task is retrained after each change.
const MIN_SENTENCE_COUNT: usize = 5000;

/// A deferred task is retrained once this percentage of the sentences has changed its rules.
const MAX_PENDING_PERCENTAGE: usize = 1;

/// The last trained weights of a task, without its training set.
#[derive(Debug)]
pub(crate) struct DeferredTask {
    pub classifier: Option<Classifier>,
    /// Whether the next training run includes the task.
    pub is_due: bool,
}

/// The sentences that one update adds to and removes from a corpus.
#[derive(Clone, Copy)]
pub(crate) struct SentenceChanges<'a> {
    pub added: &'a [&'a Sentence],
    pub removed: &'a [&'a Sentence],
    /// The size of the corpus after the update.
    pub sentence_count: usize,
}

/// Returns whether `task` is deferred in a corpus of `sentence_count` sentences. A checked task
/// never is, because hints and findings describe its current rules.
pub(crate) fn is_deferrable(task: Task, sentence_count: usize) -> bool {
    !task.is_checked() && sentence_count >= MIN_SENTENCE_COUNT
}

/// Returns whether `sentence` has a rule of `task` that justifies training it.
pub(crate) fn is_task_needed(config: ParserConfig, task: Task, sentence: &Sentence) -> bool {
    task.is_used_by(sentence) && task.has_rules(config, sentence)
}

impl DeferredTask {
    /// Applies `changes` to the lexicon of `task`, and determines whether it is due. Returns whether
    /// any of its rules may have changed.
    pub fn record_changes(
        &mut self,
        config: ParserConfig,
        task: Task,
        changes: SentenceChanges<'_>,
    ) -> bool {
        let SentenceChanges { added, removed, sentence_count } = changes;
        self.is_due |= !is_deferrable(task, sentence_count);
        if self.is_due {
            return !added.is_empty() || !removed.is_empty();
        }
        let Some(classifier) = &mut self.classifier else {
            self.is_due = added.iter().any(|sentence| is_task_needed(config, task, sentence));
            return self.is_due;
        };
        let [added_hashes, removed_hashes] = [added, removed].map(|sentences| {
            let hashes = sentences.iter().filter_map(|sentence| hash_rules(config, task, sentence));
            hashes.collect::<FxHashSet<u64>>()
        });
        let changed_count = added_hashes.len().max(removed_hashes.len())
            - added_hashes.intersection(&removed_hashes).count();
        for (sentences, delta) in [(added, 1), (removed, -1)] {
            for sentence in sentences.iter().filter(|sentence| task.has_rules(config, sentence)) {
                task.visit_entries(sentence, |entry| {
                    Arc::make_mut(&mut classifier.lexicon).update_count(entry, delta);
                });
            }
        }
        let pending_count = &mut classifier.pending_sentence_count;
        *pending_count = pending_count.saturating_add(changed_count);
        self.is_due = *pending_count >= sentence_count * MAX_PENDING_PERCENTAGE / 100;
        changed_count > 0
    }
}

/// Returns a hash of the rules of `task` in `sentence`; `None` if it has none.
fn hash_rules(config: ParserConfig, task: Task, sentence: &Sentence) -> Option<u64> {
    let mut hasher = None;
    task.visit_rules(config, sentence, |rule| {
        (rule.key(), rule.target).hash(hasher.get_or_insert_with(FxHasher::default));
    });
    hasher.map(|hasher| hasher.finish())
}
