//! An incremental index from each window of a corpus to its occurrences.

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use treewright_syntax::Sentence;

use crate::config::ParserConfig;
use crate::lexical_context::LexicalContextHash;
use crate::rule::{Rule, RuleTarget};
use crate::target_histogram::TargetHistogram;
use crate::task::Task;
use crate::window::WindowKey;

/// The number of sentences whose rules are buffered at once while a corpus is loaded.
const BATCH_SIZE: usize = 2048;

/// The minimum number of sentences in a parallel job. The few sentences of one edit are processed
/// on the calling thread, so they never wait for the thread pool.
const MIN_SENTENCES_PER_JOB: usize = 32;

/// The rules of one task in a corpus.
#[derive(Debug)]
pub struct RuleIndex {
    config: ParserConfig,
    task: Task,
    /// Most windows occur once. A separate map for them saves memory.
    unique_windows: FxHashMap<WindowKey, PackedOccurrence>,
    repeated_windows: FxHashMap<WindowKey, RepeatedWindow>,
    contradictory_keys: FxHashSet<WindowKey>,
    changed_contradiction_keys: FxHashSet<WindowKey>,
    targets: Vec<RuleTarget>,
    target_indices: FxHashMap<RuleTarget, u32>,
    rule_count: usize,
    /// The sum of the minority counts of all windows.
    minority_count: usize,
}

/// An identifier that the caller assigns to a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SentenceId(pub u32);

/// One occurrence of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// The sentence that contains it.
    pub sentence: SentenceId,
    /// See [`Rule::position`].
    pub position: usize,
    /// The annotated target.
    pub target: RuleTarget,
    /// See [`Rule::lexical_context`].
    pub lexical_context: LexicalContextHash,
}

/// Statistics of a set of rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleCounts {
    /// The number of rule occurrences.
    pub rules: usize,
    /// The number of occurrences that have their window's most frequent target.
    pub reachable: usize,
    /// The number of windows with two or more targets.
    pub contradictions: usize,
}

/// An [`Occurrence`] in 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PackedOccurrence {
    sentence: SentenceId,
    position: u32,
    target_index: u32,
    lexical_context: LexicalContextHash,
}

#[derive(Debug)]
struct RepeatedWindow {
    histogram: TargetHistogram,
    occurrences: SmallVec<[PackedOccurrence; 2]>,
}

impl RuleCounts {
    /// Returns the maximum fraction of the rules that a network can predict correctly.
    pub fn ceiling(self) -> f64 {
        if self.rules == 0 { 1.0 } else { self.reachable as f64 / self.rules as f64 }
    }
}

impl std::ops::Add for RuleCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            rules: self.rules + other.rules,
            reachable: self.reachable + other.reachable,
            contradictions: self.contradictions + other.contradictions,
        }
    }
}

impl RuleIndex {
    /// Creates an empty index of the rules of `task` under `config`.
    pub fn new(config: ParserConfig, task: Task) -> Self {
        Self {
            config,
            task,
            unique_windows: FxHashMap::default(),
            repeated_windows: FxHashMap::default(),
            contradictory_keys: FxHashSet::default(),
            changed_contradiction_keys: FxHashSet::default(),
            targets: Vec::new(),
            target_indices: FxHashMap::default(),
            rule_count: 0,
            minority_count: 0,
        }
    }

    /// Adds the rules of `sentences`.
    pub fn add(&mut self, sentences: &[(SentenceId, &Sentence)]) {
        for batch in sentences.chunks(BATCH_SIZE) {
            for (key, occurrence) in self.extract_occurrences(batch).into_iter().flatten() {
                self.insert_occurrence(key, occurrence);
            }
        }
    }

    /// Removes the rules of `sentences`, which must have been added with the same IDs.
    pub fn remove(&mut self, sentences: &[(SentenceId, &Sentence)]) {
        let mut affected_keys = FxHashSet::default();
        for (key, occurrence) in self.extract_occurrences(sentences).into_iter().flatten() {
            self.rule_count -= 1;
            if self.unique_windows.remove(&key).is_none() {
                self.update_repeated_window(key, |window| {
                    window.histogram.remove(occurrence.target);
                });
                affected_keys.insert(key);
            }
        }
        // Each occurrence list is scanned once, however many of its entries are removed.
        let removed_ids: FxHashSet<SentenceId> = sentences.iter().map(|&(id, _)| id).collect();
        for key in affected_keys {
            if let Entry::Occupied(mut entry) = self.repeated_windows.entry(key) {
                let occurrences = &mut entry.get_mut().occurrences;
                occurrences.retain(|occurrence| !removed_ids.contains(&occurrence.sentence));
                if occurrences.is_empty() {
                    entry.remove();
                }
            }
        }
    }

    /// Returns the statistics of the indexed rules.
    pub fn counts(&self) -> RuleCounts {
        RuleCounts {
            rules: self.rule_count,
            reachable: self.rule_count - self.minority_count,
            contradictions: self.contradictory_keys.len(),
        }
    }

    /// Returns the count of each target at the window `key`.
    pub fn get_histogram(&self, key: WindowKey) -> TargetHistogram {
        if let Some(&packed) = self.unique_windows.get(&key) {
            return TargetHistogram::from_count(self.unpack_occurrence(packed).target, 1);
        }
        self.repeated_windows.get(&key).map(|window| window.histogram.clone()).unwrap_or_default()
    }

    /// Iterates over the occurrences of the window `key`, in unspecified order.
    pub fn find_occurrences(&self, key: WindowKey) -> impl Iterator<Item = Occurrence> {
        let unique = self.unique_windows.get(&key).into_iter();
        let repeated =
            self.repeated_windows.get(&key).into_iter().flat_map(|window| &window.occurrences);
        unique.chain(repeated).map(|&packed| self.unpack_occurrence(packed))
    }

    /// Returns the keys of the windows whose occurrences changed since the last call, and that were
    /// contradictory before or after a change.
    pub fn take_changed_contradictions(&mut self) -> FxHashSet<WindowKey> {
        std::mem::take(&mut self.changed_contradiction_keys)
    }

    /// Returns the keyed rule occurrences of each of `sentences`.
    fn extract_occurrences(
        &self,
        sentences: &[(SentenceId, &Sentence)],
    ) -> Vec<Vec<(WindowKey, Occurrence)>> {
        let extract_from_sentence = |&(id, sentence): &(SentenceId, &Sentence)| {
            let mut occurrences = Vec::with_capacity(3 * sentence.words.len());
            self.task.visit_rules(self.config, sentence, |rule| {
                let Rule { position, target, lexical_context, .. } = rule;
                let occurrence = Occurrence { sentence: id, position, target, lexical_context };
                occurrences.push((rule.key(), occurrence));
            });
            occurrences
        };
        sentences
            .par_iter()
            .with_min_len(MIN_SENTENCES_PER_JOB)
            .map(extract_from_sentence)
            .collect()
    }

    fn insert_occurrence(&mut self, key: WindowKey, occurrence: Occurrence) {
        let packed = self.pack_occurrence(occurrence);
        self.rule_count += 1;
        if !self.repeated_windows.contains_key(&key) {
            let first = match self.unique_windows.entry(key) {
                Entry::Occupied(entry) => entry.remove(),
                Entry::Vacant(entry) => {
                    entry.insert(packed);
                    return;
                }
            };
            let histogram = TargetHistogram::from_count(self.unpack_occurrence(first).target, 1);
            let window = RepeatedWindow { histogram, occurrences: smallvec![first] };
            self.repeated_windows.insert(key, window);
        }
        self.update_repeated_window(key, |window| {
            window.histogram.add(occurrence.target);
            window.occurrences.push(packed);
        });
    }

    /// Applies `update` to the repeated window `key`, and updates the contradiction statistics.
    fn update_repeated_window(&mut self, key: WindowKey, update: impl FnOnce(&mut RepeatedWindow)) {
        let Some(window) = self.repeated_windows.get_mut(&key) else { return };
        let old_minority_count = window.histogram.minority_count() as usize;
        update(window);
        let new_minority_count = window.histogram.minority_count() as usize;
        self.minority_count = self.minority_count + new_minority_count - old_minority_count;
        if new_minority_count > 0 {
            self.contradictory_keys.insert(key);
        } else if old_minority_count > 0 {
            self.contradictory_keys.remove(&key);
        }
        if old_minority_count > 0 || new_minority_count > 0 {
            self.changed_contradiction_keys.insert(key);
        }
    }

    fn pack_occurrence(&mut self, occurrence: Occurrence) -> PackedOccurrence {
        let Occurrence { sentence, position, target, lexical_context } = occurrence;
        let target_index = *self.target_indices.entry(target).or_insert_with(|| {
            self.targets.push(target);
            self.targets.len() as u32 - 1
        });
        PackedOccurrence { sentence, position: position as u32, target_index, lexical_context }
    }

    fn unpack_occurrence(&self, packed: PackedOccurrence) -> Occurrence {
        let PackedOccurrence { sentence, position, target_index, lexical_context } = packed;
        let target = self.targets[target_index as usize];
        Occurrence { sentence, position: position as usize, target, lexical_context }
    }
}
