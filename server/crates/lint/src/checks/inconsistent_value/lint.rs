//! Keeps the statistics up to date, and tracks the sentences that have a rare value.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::{Finding, Severity, Symbol};
use treewright_syntax::Format;
use treewright_workspace::{
    Corpus, CorpusChange, CorpusFile, IdentifiedBlock, SentenceContext, StaleFiles,
};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::checks::inconsistent_value::finding::{CODE, build_finding};
use crate::checks::inconsistent_value::observation::{
    Context, Observation, WordType, iter_word_types,
};
use crate::checks::inconsistent_value::statistics::ValueStatistics;
use crate::sentence_table::SentenceTable;

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../../manual/inconsistent-value.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<InconsistentValueLint>::default()),
};

#[derive(Debug, Default)]
struct InconsistentValueLint {
    statistics: ValueStatistics,
    /// The rare values whose sentences are all in `candidates`.
    located_values: FxHashMap<Context, Vec<Symbol>>,
    /// For each sentence, the contexts in which it has or had a rare value.
    candidates: SentenceTable<Vec<Context>>,
}

impl InconsistentValueLint {
    /// Applies `change` to the statistics. Returns the change of each count.
    fn update_counts(&mut self, change: &CorpusChange) -> FxHashMap<Observation, i32> {
        let mut type_deltas: FxHashMap<WordType, i32> = FxHashMap::default();
        for (blocks, delta) in [(&change.removed, -1), (&change.added, 1)] {
            let sentences = blocks.iter().filter_map(|(_, block)| block.valid_sentence());
            for (_, word_type) in sentences.flat_map(iter_word_types) {
                *type_deltas.entry(word_type).or_default() += delta;
            }
        }
        let mut deltas: FxHashMap<Observation, i32> = FxHashMap::default();
        for (word_type, delta) in type_deltas.into_iter().filter(|&(_, delta)| delta != 0) {
            for observation in word_type.collect_observations() {
                *deltas.entry(observation).or_default() += delta;
            }
        }
        deltas.retain(|_, delta| *delta != 0);
        for (&observation, &delta) in &deltas {
            self.statistics.add_count(observation, delta);
        }
        deltas
    }

    /// Updates the rare values of `contexts`. Returns those that have become rare and have
    /// occurrences besides the ones counted in `deltas`.
    fn update_rare_values(
        &mut self,
        contexts: &FxHashSet<Context>,
        deltas: &FxHashMap<Observation, i32>,
    ) -> Vec<Observation> {
        let mut unlocated = Vec::new();
        for &context in contexts {
            let old_values = self.located_values.remove(&context).unwrap_or_default();
            for (value, count) in self.statistics.iter_rare_values(context) {
                let is_added = deltas.get(&(context, value)) == Some(&(count as i32));
                if !is_added && !old_values.contains(&value) {
                    unlocated.push((context, value));
                }
                self.located_values.entry(context).or_default().push(value);
            }
        }
        unlocated
    }

    /// Records the rare values of each of `blocks` that has a word that `may_be_rare` accepts.
    fn locate_rare_values<'a>(
        &mut self,
        corpus: &Corpus,
        blocks: impl Iterator<Item = &'a IdentifiedBlock>,
        may_be_rare: impl Fn(WordType) -> bool,
    ) {
        let mut contexts_by_type: FxHashMap<WordType, Vec<Context>> = FxHashMap::default();
        let is_rare = |(context, value): &Observation| {
            self.located_values.get(context).is_some_and(|values| values.contains(value))
        };
        for (sentence_id, block) in blocks {
            let Some(sentence) = block.valid_sentence() else { continue };
            let mut contexts = Vec::new();
            for (_, word_type) in iter_word_types(sentence).filter(|&(_, word)| may_be_rare(word)) {
                contexts.extend_from_slice(contexts_by_type.entry(word_type).or_insert_with(
                    || {
                        let observations = word_type.collect_observations().into_iter();
                        observations.filter(is_rare).map(|(context, _)| context).collect()
                    },
                ));
            }
            if !contexts.is_empty()
                && let Some(location) = corpus.get_location(*sentence_id)
            {
                let mut known = self.candidates.remove(*sentence_id).unwrap_or_default();
                contexts.retain(|context| !known.contains(context));
                known.append(&mut contexts);
                self.candidates.insert(location.file, *sentence_id, known);
            }
        }
    }
}

impl CorpusLint for InconsistentValueLint {
    /// Searches the whole corpus only when a value that it already contained becomes rare.
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        let corpus = context.corpus;
        if corpus.id().format == Format::Wca || !corpus.indexes_rules() {
            return;
        }
        for &(sentence_id, _) in &change.removed {
            self.candidates.remove(sentence_id);
        }
        let deltas = self.update_counts(change);
        let changed_contexts: FxHashSet<Context> =
            deltas.keys().map(|&(context, _)| context).collect();
        let unlocated = self.update_rare_values(&changed_contexts, &deltas);
        self.locate_rare_values(corpus, change.added.iter(), |_| true);
        if !unlocated.is_empty() {
            let may_be_rare = |word: WordType| unlocated.iter().any(|&rare| word.may_have(rare));
            self.locate_rare_values(corpus, corpus.iter_blocks(), may_be_rare);
        }
        if changed_contexts.is_empty() {
            return;
        }
        // Whether a feature is inherent depends on all lemmas of its class.
        let get_feature = |context: &Context| match *context {
            Context::InherentFeature { class, name, .. } => Some((class, name)),
            _ => None,
        };
        let changed_features: FxHashSet<_> =
            changed_contexts.iter().filter_map(get_feature).collect();
        let is_changed = |context: &Context| {
            changed_contexts.contains(context)
                || get_feature(context).is_some_and(|feature| changed_features.contains(&feature))
        };
        let candidates = self.candidates.iter_values();
        stale_files.extend(
            candidates
                .filter(|(_, contexts)| contexts.iter().any(is_changed))
                .map(|(file, _)| file),
        );
    }

    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        let may_have_outlier = |context: &Context| match *context {
            Context::InherentFeature { class, name, .. } => {
                self.statistics.is_inherent(class, name)
            }
            _ => true,
        };
        for (sentence_id, contexts) in self.candidates.iter_file(file.id) {
            let context = SentenceContext::from_id(corpus, sentence_id).filter(|context| {
                block_range.contains(&context.block_index) && contexts.iter().any(may_have_outlier)
            });
            let Some(context) = context else { continue };
            let may_be_rare = |&(_, word): &(usize, WordType)| {
                contexts.iter().any(|context| {
                    let mut values = self.located_values.get(context).into_iter().flatten();
                    values.any(|&value| word.may_have((*context, value)))
                })
            };
            for (word_index, word_type) in iter_word_types(context.sentence).filter(may_be_rare) {
                // The values of a word depend on each other, so only its first outlier is reported.
                findings.extend(word_type.collect_observations().into_iter().find_map(
                    |observation| {
                        let outlier = self.statistics.find_outlier(observation)?;
                        build_finding(&context, word_index, observation, &outlier)
                    },
                ));
            }
        }
    }
}
