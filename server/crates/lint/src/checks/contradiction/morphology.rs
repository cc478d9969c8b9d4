//! The `morphology-contradiction` check: a word that has two lemmas, secondary tags or sets of
//! features among the same words.
//!
//! The index of class rules already groups the words that have the same context, so this check
//! stores only its conflicts.

use std::ops::Range;

use rustc_hash::FxHashSet;
use treewright_base::{Code, Finding, Severity, Symbol};
use treewright_transition::{MorphologyColumn, Occurrence, RuleTarget, TargetHistogram, Task};
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, SentenceContext, StaleFiles};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::checks::contradiction::label_counts::LabelCounts;
use crate::checks::contradiction::table::ConflictTable;

/// The code for a word whose morphology differs from that of another word in the same context.
pub const CODE: Code = Code::new("morphology-contradiction");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../../manual/morphology-contradiction.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<MorphologyConflicts>::default()),
};

/// The conflicts of a corpus, by class window.
#[derive(Debug, Default)]
struct MorphologyConflicts {
    table: ConflictTable,
}

impl CorpusLint for MorphologyConflicts {
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        let corpus = context.corpus;
        let Some(rule_index) = corpus.get_rule_index(Task::Class) else { return };
        self.table.mark_referring_files(change, stale_files);
        let mut repeated_windows = FxHashSet::default();
        let blocks = change.added.iter().chain(&change.removed);
        let sentences = blocks.filter_map(|(_, block)| block.valid_sentence());
        for sentence in sentences
            .filter(|sentence| !sentence.morphology.is_empty() && !sentence.is_text_withheld())
        {
            Task::Class.visit_rules(corpus.config(), sentence, |rule| {
                let window = rule.key();
                for column in MorphologyColumn::ALL {
                    self.table.remove_window((column.into(), window), stale_files);
                }
                if rule_index.find_occurrences(window).nth(1).is_some() {
                    repeated_windows.insert(window);
                }
            });
        }
        if repeated_windows.is_empty() {
            return;
        }
        let file_ranks = corpus.file_ids().zip(0..).collect();
        for window in repeated_windows {
            let mut occurrences = Vec::from_iter(rule_index.find_occurrences(window));
            occurrences.sort_unstable_by_key(|occurrence| occurrence.target);
            for same_class in occurrences.chunk_by(|left, right| left.target == right.target) {
                for column in MorphologyColumn::ALL {
                    let values =
                        same_class.iter().filter_map(|&word| read_value(corpus, column, word));
                    let mut histogram = TargetHistogram::default();
                    values.clone().for_each(|value| histogram.add(value.target));
                    let window_id = (column.into(), window);
                    self.table.add_conflicts(
                        corpus,
                        window_id,
                        (values, histogram),
                        &file_ranks,
                        stale_files,
                    );
                }
            }
        }
    }

    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        for (block_index, conflict) in self.table.iter_with_block_indexes(corpus, file.id) {
            if block_range.contains(&block_index)
                && let Some(finding) = conflict.build_finding(corpus, &LabelCounts::default())
            {
                findings.push(Finding {
                    code: CODE,
                    severity: DESCRIPTOR.default_severity,
                    ..finding
                });
            }
        }
    }
}

/// Returns `word`, an occurrence of a class, with its value in `column` as the target. Returns `None`
/// if that is not annotated yet.
fn read_value(corpus: &Corpus, column: MorphologyColumn, word: Occurrence) -> Option<Occurrence> {
    let morphology = &SentenceContext::from_id(corpus, word.sentence)?.sentence.morphology;
    let lacks_features = || column == MorphologyColumn::Features && column.is_annotated(morphology);
    let value = (column.get_value(*morphology.get(word.position)?))
        .or_else(|| lacks_features().then_some(Symbol::BLANK))?;
    Some(Occurrence { target: RuleTarget::Label(value), ..word })
}
