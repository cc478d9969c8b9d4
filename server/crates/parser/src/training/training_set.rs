//! Converts the rules of one task to training patterns: one for each distinct window, with that
//! window's most frequent target.

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::Symbol;
use treewright_network::{InputId, MAX_OUTPUTS, OutputId, Pattern, Patterns};
use treewright_syntax::Sentence;
use treewright_transition::{
    ParserConfig, RuleCounts, RuleTarget, TargetHistogram, Task, WindowKey,
};

use crate::model::classifier::{Classifier, RARE_LABEL};
use crate::model::lexicon::Lexicon;
use crate::model::network::Network;
use crate::model::sentence_key::SentenceKey;
use crate::model::vocabulary::{Feature, FeatureSet, Vocabulary};
use crate::training::error::TrainingError;

/// The number of sentences whose encoded rules are buffered at once.
const BATCH_SIZE: usize = 512;

/// The minimum number of sentences in a parallel job that counts features.
const MIN_SENTENCES_PER_JOB: usize = 8 * BATCH_SIZE;

/// The mapping from a task's rules to the patterns and units of its network. The optimizer owns the
/// patterns, and passes the same ones to every update.
#[derive(Debug)]
pub(crate) struct TrainingSet {
    config: ParserConfig,
    task: Task,
    vocabulary: Arc<Vocabulary>,
    /// The features that some pattern encodes as unknown. They never get input units, because
    /// inference would then encode that window differently from training.
    excluded_features: FeatureSet,
    /// The target of each output unit.
    targets: Vec<RuleTarget>,
    output_ids: FxHashMap<RuleTarget, OutputId>,
    /// For each pattern, the number of occurrences that have its target.
    majority_counts: Vec<u32>,
    contradictory_histograms: FxHashMap<WindowKey, TargetHistogram>,
    /// The number of copies of each sentence that has rules.
    sentence_counts: FxHashMap<SentenceKey, u32>,
    lexicon: Arc<Lexicon>,
    /// The sentences that the initial weights were trained on. The first update clears them.
    pretrained_sentences: Arc<FxHashSet<SentenceKey>>,
}

/// The rules of one sentence, encoded for the network.
#[derive(Default)]
struct EncodedSentence {
    rules: Vec<(WindowKey, RuleTarget)>,
    /// The concatenated input units of the rules' windows.
    input_ids: Vec<InputId>,
    unknown_features: Vec<Feature>,
}

impl TrainingSet {
    /// Creates an empty training set with no units.
    pub fn new(config: ParserConfig, task: Task) -> Self {
        Self {
            config,
            task,
            vocabulary: Arc::new(Vocabulary::new(task.window_width(config))),
            excluded_features: FeatureSet::default(),
            targets: Vec::new(),
            output_ids: FxHashMap::default(),
            majority_counts: Vec::new(),
            contradictory_histograms: FxHashMap::default(),
            sentence_counts: FxHashMap::default(),
            lexicon: Arc::default(),
            pretrained_sentences: Arc::default(),
        }
    }

    /// Creates an empty training set with the input and output units of `classifier`.
    pub fn from_classifier(config: ParserConfig, task: Task, classifier: &Classifier) -> Self {
        Self {
            vocabulary: classifier.vocabulary.clone(),
            targets: classifier.targets.to_vec(),
            output_ids: classifier.targets.iter().copied().zip((0..).map(OutputId)).collect(),
            pretrained_sentences: classifier.sentence_keys.clone(),
            ..Self::new(config, task)
        }
    }

    pub fn task(&self) -> Task {
        self.task
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Returns the target of each output unit.
    pub fn targets(&self) -> &[RuleTarget] {
        &self.targets
    }

    /// Returns, for each pattern, the number of occurrences that have its target.
    pub fn majority_counts(&self) -> &[u32] {
        &self.majority_counts
    }

    pub fn is_empty(&self) -> bool {
        self.majority_counts.is_empty()
    }

    pub fn count_rules(&self) -> RuleCounts {
        let reachable: usize = self.majority_counts.iter().map(|&count| count as usize).sum();
        let histograms = self.contradictory_histograms.values();
        let minority_count: usize =
            histograms.map(|histogram| histogram.minority_count() as usize).sum();
        RuleCounts {
            rules: reachable + minority_count,
            reachable,
            contradictions: self.contradictory_histograms.len(),
        }
    }

    /// Returns whether replacing the sentences `removed` with `added` changes any rule.
    pub fn is_changed_by(&self, added: &[&Sentence], removed: &[&Sentence]) -> bool {
        if removed.is_empty() {
            return added.iter().any(|sentence| self.task.has_rules(self.config, sentence));
        }
        let collect_sorted_rules = |sentences: &[&Sentence]| {
            let mut rules_by_sentence: Vec<_> = sentences
                .par_iter()
                .map(|sentence| {
                    (SentenceKey::from_words(&sentence.words), self.extract_rules(sentence))
                })
                .filter(|(_, rules)| !rules.is_empty())
                .collect();
            rules_by_sentence.sort_unstable();
            rules_by_sentence
        };
        collect_sorted_rules(added) != collect_sorted_rules(removed)
    }

    /// Adds the rules of `added` to `patterns`, and removes those of `removed`. After an error, the
    /// training set is inconsistent.
    pub fn update_patterns(
        &mut self,
        added: &[&Sentence],
        removed: &[&Sentence],
        patterns: &mut Patterns,
    ) -> Result<(), TrainingError> {
        let pretrained_sentences = std::mem::take(&mut self.pretrained_sentences);
        let is_pretrained = |sentence: &Sentence| {
            pretrained_sentences.contains(&SentenceKey::from_words(&sentence.words))
        };
        let new_sentences: Vec<&Sentence> =
            added.iter().copied().filter(|sentence| !is_pretrained(sentence)).collect();
        self.extend_vocabulary(&new_sentences);
        self.extend_targets(added)?;
        // Adding before removing preserves the unchanged patterns of an edited sentence.
        for batch in added.chunks(BATCH_SIZE) {
            let encoded_batch: Vec<EncodedSentence> =
                batch.par_iter().map(|sentence| self.encode_sentence(sentence)).collect();
            for (sentence, encoded) in batch.iter().zip(encoded_batch) {
                if !encoded.rules.is_empty() {
                    self.add_sentence(sentence, encoded, is_pretrained(sentence), patterns)?;
                }
            }
        }
        for sentence in removed {
            self.remove_sentence(sentence, patterns);
        }
        self.sentence_counts.retain(|_, count| *count > 0);
        Ok(())
    }

    /// Returns a classifier with `network` and the current units and statistics.
    pub fn build_classifier(&self, network: Arc<dyn Network>) -> Classifier {
        let majority_fractions = self.contradictory_histograms.iter().map(|(&key, histogram)| {
            (key, histogram.max_count() as f32 / histogram.total() as f32)
        });
        Classifier {
            vocabulary: self.vocabulary.clone(),
            targets: self.targets.as_slice().into(),
            network,
            majority_fractions: Arc::new(majority_fractions.collect()),
            sentence_keys: Arc::new(self.sentence_counts.keys().copied().collect()),
            lexicon: self.lexicon.clone(),
            pending_sentence_count: 0,
        }
    }

    fn extract_rules(&self, sentence: &Sentence) -> Vec<(WindowKey, RuleTarget)> {
        let mut rules = Vec::new();
        self.task.visit_rules(self.config, sentence, |rule| rules.push((rule.key(), rule.target)));
        rules
    }

    fn encode_sentence(&self, sentence: &Sentence) -> EncodedSentence {
        let mut encoded = EncodedSentence::default();
        self.task.visit_rules(self.config, sentence, |rule| {
            let start = encoded.input_ids.len();
            encoded.rules.push((rule.key(), rule.target));
            self.vocabulary.encode_window(rule.window, &mut encoded.input_ids);
            let window_input_ids = &encoded.input_ids[start..];
            for (slot, (&symbol, &input_id)) in (0..).zip(rule.window.iter().zip(window_input_ids))
            {
                if input_id == InputId::UNKNOWN {
                    encoded.unknown_features.push(Feature { slot, symbol });
                }
            }
        });
        encoded
    }

    /// Adds input units for the most frequent unknown features of `sentences`.
    fn extend_vocabulary(&mut self, sentences: &[&Sentence]) {
        type FeatureCounts = FxHashMap<Feature, u32>;
        let count_unknown_features = |mut counts: FeatureCounts, sentence: &&Sentence| {
            self.task.visit_rules(self.config, sentence, |rule| {
                for (slot, &symbol) in rule.window.iter().enumerate() {
                    if !self.vocabulary.contains(slot, symbol) {
                        *counts.entry(Feature { slot: slot as u8, symbol }).or_default() += 1;
                    }
                }
            });
            counts
        };
        let merge_counts = |mut totals: FeatureCounts, counts: FeatureCounts| {
            for (feature, count) in counts {
                *totals.entry(feature).or_default() += count;
            }
            totals
        };
        let counts = sentences
            .par_iter()
            .with_min_len(MIN_SENTENCES_PER_JOB)
            .fold(FeatureCounts::default, count_unknown_features)
            .reduce_with(merge_counts)
            .unwrap_or_default();
        let candidates: Vec<_> = counts
            .into_iter()
            .filter(|&(feature, _)| !self.excluded_features.contains(feature))
            .collect();
        if !candidates.is_empty() {
            Arc::make_mut(&mut self.vocabulary)
                .add_frequent_features(candidates, self.task.hyperparameters().max_input_count);
        }
    }

    /// Adds `sentence`, which has at least one rule in `encoded`. `is_pretrained` says whether the
    /// weights were already trained on it.
    fn add_sentence(
        &mut self,
        sentence: &Sentence,
        encoded: EncodedSentence,
        is_pretrained: bool,
        patterns: &mut Patterns,
    ) -> Result<(), TrainingError> {
        *self.sentence_counts.entry(SentenceKey::from_words(&sentence.words)).or_default() += 1;
        self.update_lexicon(sentence, 1);
        for feature in encoded.unknown_features {
            self.excluded_features.insert(feature);
        }
        let windows = encoded.input_ids.chunks(encoded.input_ids.len() / encoded.rules.len());
        for ((key, target), inputs) in encoded.rules.into_iter().zip(windows) {
            let target = self.fold_rare_target(target);
            let output_id = self.intern_target(target)?;
            if patterns.find_index(key.0).is_some() {
                self.update_histogram(key, patterns, |histogram| histogram.add(target));
            } else {
                patterns.push(Pattern { inputs, key: key.0 }, output_id, is_pretrained);
                self.majority_counts.push(1);
            }
        }
        Ok(())
    }

    fn remove_sentence(&mut self, sentence: &Sentence, patterns: &mut Patterns) {
        let rules = self.extract_rules(sentence);
        if rules.is_empty() {
            return;
        }
        if let Some(count) = self.sentence_counts.get_mut(&SentenceKey::from_words(&sentence.words))
        {
            *count -= 1;
            self.update_lexicon(sentence, -1);
        }
        for (key, target) in rules {
            let target = self.fold_rare_target(target);
            self.update_histogram(key, patterns, |histogram| histogram.remove(target));
        }
    }

    /// If the task limits its number of targets, adds output units for the most frequent new targets
    /// of `sentences`, up to that limit. A target that gets none now never gets one.
    fn extend_targets(&mut self, sentences: &[&Sentence]) -> Result<(), TrainingError> {
        let Some(max_count) = self.task.hyperparameters().max_target_count else { return Ok(()) };
        let mut counts: FxHashMap<RuleTarget, u32> = FxHashMap::default();
        for sentence in sentences {
            self.task.visit_rules(self.config, sentence, |rule| {
                *counts.entry(rule.target).or_default() += 1
            });
        }
        counts.retain(|target, _| !self.output_ids.contains_key(target));
        let mut candidates = Vec::from_iter(counts);
        candidates.sort_unstable_by_key(|&(target, count)| (Reverse(count), target));
        candidates.truncate(max_count.saturating_sub(self.targets.len()));
        candidates.into_iter().try_for_each(|(target, _)| self.intern_target(target).map(drop))
    }

    /// Returns `target`, or the shared target of the rare labels if it is one of them.
    fn fold_rare_target(&self, target: RuleTarget) -> RuleTarget {
        let is_rare = self.task.hyperparameters().max_target_count.is_some()
            && !self.output_ids.contains_key(&target);
        if is_rare { RuleTarget::Label(Symbol::new(RARE_LABEL)) } else { target }
    }

    /// Returns the output unit of `target`, and allocates one if it has none.
    fn intern_target(&mut self, target: RuleTarget) -> Result<OutputId, TrainingError> {
        let output_id = *self.output_ids.entry(target).or_insert_with(|| {
            self.targets.push(target);
            OutputId(self.targets.len() as u16 - 1)
        });
        if self.targets.len() > MAX_OUTPUTS {
            return Err(TrainingError::TooManyTargets(self.task));
        }
        Ok(output_id)
    }

    fn update_lexicon(&mut self, sentence: &Sentence, delta: i32) {
        let lexicon = &mut self.lexicon;
        self.task
            .visit_entries(sentence, |entry| Arc::make_mut(lexicon).update_count(entry, delta));
    }

    /// Applies `update` to the histogram of the window `key`. Sets the target of its pattern to the
    /// most frequent one, or removes the pattern if no occurrence remains.
    fn update_histogram(
        &mut self,
        key: WindowKey,
        patterns: &mut Patterns,
        update: impl FnOnce(&mut TargetHistogram),
    ) {
        let Some(index) = patterns.find_index(key.0) else { return };
        let mut histogram = self.contradictory_histograms.remove(&key).unwrap_or_else(|| {
            let (_, output_id) = patterns.get(index);
            TargetHistogram::from_count(
                self.targets[output_id.index()],
                self.majority_counts[index],
            )
        });
        update(&mut histogram);
        if let Some(&(target, count)) = histogram.counts().first() {
            patterns.set_target(index, self.output_ids[&target]);
            self.majority_counts[index] = count;
            if histogram.is_contradictory() {
                self.contradictory_histograms.insert(key, histogram);
            }
        } else {
            patterns.swap_remove(index);
            self.majority_counts.swap_remove(index);
        }
    }
}
