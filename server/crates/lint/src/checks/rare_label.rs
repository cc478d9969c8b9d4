//! The `rare-label` check: rare names that are probably misspellings of frequent ones.

mod misspelling;
mod standard_sets;

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::{Code, Finding, Fix, Severity, TextEdit, format_count};
use treewright_syntax::{Block, Format, Name, NameKind, NameLocation};
use treewright_transition::SentenceId;
use treewright_workspace::{
    Corpus, CorpusChange, CorpusFile, IdentifiedBlock, MIN_PARALLEL_BLOCKS, SentenceContext,
    StaleFiles,
};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::checks::rare_label::misspelling::{NameFrequency, find_misspellings};
use crate::messages::format_symbol;

/// The code for a name that is probably a misspelling of a frequent one.
pub const CODE: Code = Code::new("rare-label");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Warning,
    manual_page: include_str!("../manual/rare-label.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<NameCounts>::default()),
};

/// The frequency of each class, label, function tag and relation of a corpus, and the suspected
/// misspellings among them.
#[derive(Debug, Default)]
pub struct NameCounts {
    counts: FxHashMap<Name, usize>,
    misspellings: BTreeMap<Name, Misspelling>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Misspelling {
    correction: NameFrequency,
    /// The sentence and location of each occurrence of the misspelled name.
    occurrences: Vec<(SentenceId, NameLocation)>,
}

impl NameCounts {
    /// Returns the number of occurrences of `name` in valid sentences. Words are not counted.
    pub fn get_count(&self, name: Name) -> usize {
        self.counts.get(&name).copied().unwrap_or(0)
    }

    /// Applies `change` to the counts. Returns `false` if they are certainly the same as before.
    fn update_counts(&mut self, change: &CorpusChange, format: Format) -> bool {
        let added_counts = count_names(&change.added, format);
        let removed_counts = count_names(&change.removed, format);
        if added_counts == removed_counts {
            return false;
        }
        for (name, count) in added_counts {
            *self.counts.entry(name).or_default() += count;
        }
        for (name, count) in removed_counts {
            self.counts.entry(name).and_modify(|total| *total -= count);
        }
        self.counts.retain(|_, count| *count > 0);
        true
    }

    fn has_unlocated_occurrences(&self) -> bool {
        let mut misspellings = self.misspellings.iter();
        misspellings
            .any(|(&name, misspelling)| misspelling.occurrences.len() < self.get_count(name))
    }

    /// Adds to each misspelling its occurrences in `blocks`.
    fn locate_occurrences(&mut self, blocks: &[IdentifiedBlock], format: Format) {
        let misspelled_names: FxHashSet<Name> = self.misspellings.keys().copied().collect();
        let search_block = |(sentence_id, block): &IdentifiedBlock| {
            let mut occurrences = Vec::new();
            visit_counted_names(block, format, |name, location| {
                if misspelled_names.contains(&name) {
                    occurrences.push((name, (*sentence_id, location)));
                }
            });
            occurrences
        };
        let blocks = blocks.par_iter().with_min_len(MIN_PARALLEL_BLOCKS);
        for (name, occurrence) in blocks.flat_map_iter(search_block).collect::<Vec<_>>() {
            if let Some(misspelling) = self.misspellings.get_mut(&name) {
                misspelling.occurrences.push(occurrence);
            }
        }
    }
}

impl CorpusLint for NameCounts {
    /// Searches the whole corpus only when a name that it already contained becomes suspect.
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        let corpus = context.corpus;
        let format = corpus.id().format;
        let previous = mem::take(&mut self.misspellings);
        let corrections = if self.update_counts(change, format) {
            find_misspellings(&self.counts)
        } else {
            previous.iter().map(|(&name, misspelling)| (name, misspelling.correction)).collect()
        };
        for (name, correction) in corrections {
            let mut occurrences =
                previous.get(&name).map_or_else(Vec::new, |known| known.occurrences.clone());
            occurrences.retain(|&(sentence_id, _)| corpus.get_location(sentence_id).is_some());
            self.misspellings.insert(name, Misspelling { correction, occurrences });
        }
        if self.has_unlocated_occurrences() {
            self.locate_occurrences(&change.added, format);
        }
        if self.has_unlocated_occurrences() {
            for misspelling in self.misspellings.values_mut() {
                misspelling.occurrences.clear();
            }
            let all_blocks: Vec<_> = corpus.iter_blocks().cloned().collect();
            self.locate_occurrences(&all_blocks, format);
        }
        for (name, misspelling) in previous.iter().chain(&self.misspellings) {
            if previous.get(name) != self.misspellings.get(name) {
                let locations = (misspelling.occurrences.iter())
                    .filter_map(|&(sentence_id, _)| corpus.get_location(sentence_id));
                stale_files.extend(locations.map(|location| location.file));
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
        for (&name, misspelling) in &self.misspellings {
            let rare = NameFrequency { name, count: misspelling.occurrences.len() };
            for &(sentence_id, name_location) in &misspelling.occurrences {
                if let Some(location) = corpus.get_location(sentence_id)
                    && location.file == file.id
                    && block_range.contains(&location.block_index)
                    && let Some(context) = SentenceContext::new(corpus, file, location.block_index)
                {
                    findings.extend(build_finding(
                        &context,
                        name_location,
                        rare,
                        misspelling.correction,
                    ));
                }
            }
        }
    }
}

/// Returns the finding for the name `rare` at `location`.
fn build_finding(
    context: &SentenceContext<'_>,
    location: NameLocation,
    rare: NameFrequency,
    correction: NameFrequency,
) -> Option<Finding> {
    let range = location.find_range(context.annotation_tree())?;
    let corrected_text = format_symbol(correction.name.text);
    let message = format!(
        "The {} `{}` ({}×) looks like a misspelling of `{corrected_text}` ({}×). Change it, or \
         waive this finding if it is meant.",
        rare.name.kind.display_name(),
        format_symbol(rare.name.text),
        format_count(rare.count),
        format_count(correction.count),
    );
    let mut finding = DESCRIPTOR.build_finding(context.file.id, range, &message);
    if let Some(edits) = build_replacement_edits(context, location, correction.name) {
        finding.fixes.push(Fix {
            title: format!("Change to `{corrected_text}`"),
            edits,
            preserves_analysis: false,
        });
    }
    Some(finding.offset_by(context.offset()))
}

/// Returns the edits that replace the name at `location` by `name`, or `None` if the format cannot
/// represent `name`.
fn build_replacement_edits(
    context: &SentenceContext<'_>,
    location: NameLocation,
    name: Name,
) -> Option<Vec<TextEdit>> {
    let build_edit = |location: NameLocation, text| {
        Some(TextEdit { range: location.find_range(context.annotation_tree())?, text })
    };
    let NameLocation::Tags(node) = location else {
        return Some(vec![build_edit(location, name.serialize(context.format())?)?]);
    };
    // Each tag is replaced separately, which preserves any indices between them.
    let tags = name.text.as_str().split('-').skip(1).enumerate();
    tags.map(|(index, tag)| build_edit(NameLocation::Tag(node, index), tag.into())).collect()
}

/// Calls `visit` for each name of `block` other than a word, if its sentence is valid.
#[inline]
fn visit_counted_names(block: &Block, format: Format, mut visit: impl FnMut(Name, NameLocation)) {
    if block.valid_sentence().is_some() {
        block.visit_names(format, |name, location| {
            if name.kind != NameKind::Word {
                visit(name, location);
            }
        });
    }
}

/// Returns partial counts of the names in `blocks`. A name occurs once for each parallel task.
fn count_names(blocks: &[IdentifiedBlock], format: Format) -> Vec<(Name, usize)> {
    let count_block = |mut counts: FxHashMap<Name, usize>, (_, block): &IdentifiedBlock| {
        visit_counted_names(block, format, |name, _| *counts.entry(name).or_default() += 1);
        counts
    };
    let blocks = blocks.par_iter().with_min_len(MIN_PARALLEL_BLOCKS);
    blocks.fold(FxHashMap::default, count_block).flatten_iter().collect()
}
