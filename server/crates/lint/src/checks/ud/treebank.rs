//! The tests that compare sentences, updated incrementally from the facts of each.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use treewright_base::{FileId, TextRange};
use treewright_transition::SentenceId;
use treewright_workspace::{Corpus, CorpusFile, IdentifiedBlock, StaleFiles};

use super::catalog::Test;
use super::metadata::ParallelId;
use super::sentence::{Fact, Facts};
use super::violation::Violation;
use crate::sentence_table::SentenceTable;

/// Two facts that one treebank cannot both have. The test beside a fact fails at its first
/// occurrence, if the other fact precedes that.
const EXCLUSIVE_FACTS: [(Fact, Fact, Test); 4] = [
    (Fact::EnhancedGraph, Fact::NoEnhancedGraph, Test::EdepsOnlySometimes),
    (Fact::NoEnhancedGraph, Fact::EnhancedGraph, Test::EdepsOnlySometimes),
    (Fact::EmptyNode, Fact::EnhancedOrphan, Test::EmptyNodeAfterEorphan),
    (Fact::EnhancedOrphan, Fact::EmptyNode, Test::EorphanAfterEmptyNode),
];

/// The kind of an ID, and a hash of the text that the members of its group share.
type GroupKey = (Fact, u64);

/// The facts of all sentences, and the violations that follow from them.
#[derive(Debug, Default)]
pub(super) struct TreebankIndex {
    facts: FxHashMap<SentenceId, Box<[(Fact, TextRange)]>>,
    fact_counts: FxHashMap<Fact, usize>,
    /// For each fact in [`EXCLUSIVE_FACTS`] that occurs, its first sentence in corpus order.
    first_sentences: FxHashMap<Fact, SentenceId>,
    /// The sentences with each `sent_id`, and with each base of a `parallel_id`.
    groups: FxHashMap<GroupKey, Vec<SentenceId>>,
    sentence_id_violations: SentenceTable<Vec<Violation>>,
    parallel_id_violations: SentenceTable<Vec<Violation>>,
    /// The violations that are reported once for the treebank.
    treebank_violations: Vec<(SentenceId, Violation)>,
    unspaced_sentences: SentenceTable<()>,
}

impl TreebankIndex {
    /// Forgets the `removed` blocks, and records the `added` ones with their files and facts.
    pub fn update<'a>(
        &mut self,
        corpus: &Corpus,
        removed: &[IdentifiedBlock],
        added: impl Iterator<Item = (&'a IdentifiedBlock, FileId, Facts)>,
        stale_files: &mut StaleFiles,
    ) {
        let had_features = self.has_fact(Fact::Features);
        let mut changed_groups = FxHashSet::default();
        for (id, block) in removed {
            for (fact, range) in self.facts.remove(id).unwrap_or_default() {
                self.fact_counts.entry(fact).and_modify(|count| *count -= 1);
                changed_groups.extend(build_group_key(fact, &block.text[range.to_range()]));
            }
            self.sentence_id_violations.remove(*id);
            self.parallel_id_violations.remove(*id);
            self.unspaced_sentences.remove(*id);
        }
        for (&(id, ref block), file_id, facts) in added {
            for &(fact, range) in &facts {
                *self.fact_counts.entry(fact).or_default() += 1;
                if let Some(key) = build_group_key(fact, &block.text[range.to_range()]) {
                    self.groups.entry(key).or_insert_with(|| Vec::with_capacity(1)).push(id);
                    changed_groups.insert(key);
                } else if fact == Fact::NoFinalSpace {
                    self.unspaced_sentences.insert(file_id, id, ());
                } else if let Some(first) = self.first_sentences.get_mut(&fact)
                    && corpus.get_location(id) < corpus.get_location(*first)
                {
                    *first = id;
                }
            }
            self.facts.insert(id, facts.into());
        }
        for key in changed_groups {
            self.check_group(corpus, key, stale_files);
        }
        self.check_treebank(corpus, stale_files);
        if had_features != self.has_fact(Fact::Features) {
            stale_files.extend(corpus.file_ids());
        }
    }

    /// Returns whether any sentence has `fact`.
    pub fn has_fact(&self, fact: Fact) -> bool {
        self.fact_counts.get(&fact).is_some_and(|&count| count > 0)
    }

    /// Returns the first sentence whose `sent_id` is `text`, with the range of that ID.
    pub fn find_sentence_id(&self, text: &str) -> Option<(SentenceId, TextRange)> {
        let &id = self.groups.get(&build_group_key(Fact::SentenceId, text)?)?.first()?;
        Some((id, self.find_fact(id, Fact::SentenceId)?))
    }

    /// Calls `visit` with the violations of each sentence of `file`, in arbitrary order.
    pub fn visit_violations(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        mut visit: impl FnMut(SentenceId, &[Violation]),
    ) {
        for table in [&self.sentence_id_violations, &self.parallel_id_violations] {
            table.iter_file(file.id).for_each(|(id, violations)| visit(id, violations));
        }
        for &(id, violation) in &self.treebank_violations {
            if corpus.get_location(id).is_some_and(|location| location.file == file.id) {
                visit(id, &[violation]);
            }
        }
        if !self.has_fact(Fact::ParagraphStart) {
            return;
        }
        for (id, ()) in self.unspaced_sentences.iter_file(file.id) {
            if let Some(location) = corpus.get_location(id)
                && let Some(&(next_id, _)) = file.identified_blocks().get(location.block_index + 1)
                && let Some(range) = self.find_fact(next_id, Fact::ParagraphStart)
            {
                visit(next_id, &[build_violation(Test::SpaceafterNewdocpar, range)]);
            }
        }
    }

    fn find_fact(&self, id: SentenceId, expected: Fact) -> Option<TextRange> {
        self.facts.get(&id)?.iter().find_map(|&(fact, range)| (fact == expected).then_some(range))
    }

    /// Sorts the current members of the group `key` in corpus order, and replaces their violations.
    fn check_group(&mut self, corpus: &Corpus, key: GroupKey, stale_files: &mut StaleFiles) {
        let Some(mut members) = self.groups.remove(&key) else { return };
        members.retain(|id| self.facts.contains_key(id));
        members.sort_by_cached_key(|&id| corpus.get_location(id));
        let mut seen_texts = FxHashSet::default();
        let mut previous_id = None;
        for &id in &members {
            let Some(location) = corpus.get_location(id) else { continue };
            let Some(file) = corpus.get_file(location.file) else { continue };
            let Some(range) = self.find_fact(id, key.0) else { continue };
            let text = &file.document.blocks()[location.block_index].text[range.to_range()];
            let is_repeated = members.len() > 1 && !seen_texts.insert(text);
            let (table, tests) = if key.0 == Fact::SentenceId {
                let tests = Vec::from_iter(is_repeated.then_some(Test::NonUniqueSentId));
                (&mut self.sentence_id_violations, tests)
            } else if is_repeated {
                (&mut self.parallel_id_violations, vec![Test::NonUniqueParallelId])
            } else {
                let Some(parallel_id) = ParallelId::parse(text) else { continue };
                let tests = check_counters(previous_id.replace(parallel_id), parallel_id);
                (&mut self.parallel_id_violations, tests)
            };
            let violations: Vec<_> =
                tests.iter().map(|&test| build_violation(test, range)).collect();
            if table.remove(id).unwrap_or_default() != violations {
                stale_files.insert(file.id);
            }
            if !violations.is_empty() {
                table.insert(file.id, id, violations);
            }
        }
        if !members.is_empty() {
            self.groups.insert(key, members);
        }
    }

    /// Recomputes `treebank_violations`. The corpus is searched only for a fact whose first sentence
    /// is new or has been removed.
    fn check_treebank(&mut self, corpus: &Corpus, stale_files: &mut StaleFiles) {
        self.first_sentences.retain(|_, id| self.facts.contains_key(id));
        for (fact, ..) in EXCLUSIVE_FACTS {
            if self.has_fact(fact) && !self.first_sentences.contains_key(&fact) {
                let mut ids = corpus.iter_blocks().map(|&(id, _)| id);
                let first_id = ids.find(|&id| self.find_fact(id, fact).is_some());
                self.first_sentences.extend(first_id.map(|id| (fact, id)));
            }
        }
        let find_first = |fact| {
            let &id = self.first_sentences.get(&fact)?;
            Some((corpus.get_location(id)?, self.find_fact(id, fact)?, id))
        };
        let mut violations = Vec::new();
        for (fact, other_fact, test) in EXCLUSIVE_FACTS {
            if let (Some(first @ (_, range, id)), Some(other)) =
                (find_first(fact), find_first(other_fact))
                && (other.0, other.1) < (first.0, first.1)
            {
                violations.push((id, build_violation(test, range)));
            }
        }
        if let Some((_, range, id)) = find_first(Fact::EnhancedGraph)
            && !self.has_fact(Fact::Enhancement)
        {
            violations.push((id, build_violation(Test::EdepsIdenticalToBasicTrees, range)));
        }
        if violations != self.treebank_violations {
            let ids = violations.iter().chain(&self.treebank_violations).map(|&(id, _)| id);
            stale_files.extend(ids.filter_map(|id| Some(corpus.get_location(id)?.file)));
            self.treebank_violations = violations;
        }
    }
}

fn build_violation(test: Test, range: TextRange) -> Violation {
    Violation { test, ranges: [range; 3] }
}

/// Returns the group of a sentence whose `fact` has `text`, if that fact is an ID.
fn build_group_key(fact: Fact, text: &str) -> Option<GroupKey> {
    let shared_text = match fact {
        Fact::SentenceId => text,
        Fact::ParallelId => ParallelId::parse(text)?.base,
        _ => return None,
    };
    Some((fact, FxBuildHasher.hash_one(shared_text)))
}

/// Returns the tests that `id` fails, given the `previous` ID with the same base.
fn check_counters(previous: Option<ParallelId>, id: ParallelId) -> Vec<Test> {
    let is_next = |previous_counter: Option<Option<usize>>, counter| match previous_counter {
        None => matches!(counter, None | Some(1)),
        Some(previous_counter) => {
            counter == previous_counter.map(|number| number.saturating_add(1))
        }
    };
    let results = [
        (Test::ParallelIdAlt, is_next(previous.map(|id| id.alternative), id.alternative)),
        (Test::ParallelIdPart, is_next(previous.map(|id| id.part), id.part)),
    ];
    results.into_iter().filter_map(|(test, is_valid)| (!is_valid).then_some(test)).collect()
}
