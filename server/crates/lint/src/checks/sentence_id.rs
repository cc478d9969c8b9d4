//! The `sentence-id` check: a repeated or missing `ID` node in a bracketed corpus.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use treewright_base::{Code, Finding, RelatedLocation, Severity, TextRange};
use treewright_syntax::{Format, Sentence};
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, SentenceContext, StaleFiles};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::messages::format_text;
use crate::sentence_groups::SentenceGroups;

/// The code for a tree whose `ID` another tree has, or that lacks the `ID` that its neighbours have.
pub const CODE: Code = Code::new("sentence-id");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Warning,
    manual_page: include_str!("../manual/sentence-id.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<SentenceIdLint>::default()),
};

#[derive(Debug, Default)]
struct SentenceIdLint {
    groups: SentenceGroups,
}

impl CorpusLint for SentenceIdLint {
    fn update(
        &mut self,
        context: LintContext<'_>,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        let hash_id = |sentence: &Sentence| {
            Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(sentence.id.as_ref()?))
        };
        if context.corpus.id().format == Format::Brackets {
            self.groups.update(context.corpus, change, stale_files, hash_id);
        }
    }

    fn collect_findings(
        &self,
        corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        if self.groups.is_empty() {
            return;
        }
        for sentence_ids in self.groups.iter_repetitions(file.id) {
            if let [Some(repetition), Some(original)] =
                sentence_ids.map(|sentence_id| SentenceContext::from_id(corpus, sentence_id))
                && block_range.contains(&repetition.block_index)
            {
                findings.extend(build_repetition_finding(&repetition, &original));
            }
        }
        let (sentence_count, unnamed) = find_unnamed_sentences(file);
        // Otherwise the file has no convention of naming each tree.
        if 2 * unnamed.len() < sentence_count {
            let contexts = (unnamed.into_iter())
                .filter(|block_index| block_range.contains(block_index))
                .filter_map(|block_index| SentenceContext::new(corpus, file, block_index));
            for context in contexts.filter(SentenceContext::is_finished) {
                let start = context.offset() + context.sentence.range.start as usize;
                let message =
                    "This tree has no `ID` node, although most trees of its file have one.";
                findings.push(DESCRIPTOR.build_finding(
                    file.id,
                    TextRange::new(start, start + 1),
                    message,
                ));
            }
        }
    }
}

/// Returns the number of sentences of `file`, and the block indices of those without an ID.
fn find_unnamed_sentences(file: &CorpusFile) -> (usize, Vec<usize>) {
    let mut sentence_count = 0;
    let mut block_indices = Vec::new();
    for (block_index, block) in file.document.blocks().iter().enumerate() {
        if let Some(sentence) = &block.sentence {
            sentence_count += 1;
            block_indices.extend(sentence.id.is_none().then_some(block_index));
        }
    }
    (sentence_count, block_indices)
}

fn build_repetition_finding(
    repetition: &SentenceContext<'_>,
    original: &SentenceContext<'_>,
) -> Option<Finding> {
    let find_range = |context: &SentenceContext<'_>| {
        Some(context.annotation_tree().find_sentence_id()?.range?.offset_by(context.offset()))
    };
    let id = format_text(repetition.sentence.id.as_deref()?);
    let message = format!("An earlier tree has the ID `{id}` too. Give this one its own.");
    let related = RelatedLocation {
        file: original.file.id,
        range: find_range(original)?,
        message: "The same ID".into(),
    };
    let finding = DESCRIPTOR.build_finding(repetition.file.id, find_range(repetition)?, &message);
    Some(Finding { related: vec![related], ..finding })
}
