//! The `withheld-text` check: one finding for all the sentences of a file whose FORM column is `_`.

use std::ops::Range;

use treewright_base::{Code, Finding, Severity, format_quantity};
use treewright_syntax::Sentence;
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, SentenceContext, StaleFiles};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor};
use crate::sentence_table::SentenceTable;

/// The code for CoNLL-U sentences whose FORM column is `_`.
pub const CODE: Code = Code::new("withheld-text");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../manual/withheld-text.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::<WithheldTextLint>::default()),
};

#[derive(Debug, Default)]
struct WithheldTextLint {
    withheld_sentences: SentenceTable<()>,
}

impl CorpusLint for WithheldTextLint {
    fn update(&mut self, context: LintContext<'_>, change: &CorpusChange, _: &mut StaleFiles) {
        for &(sentence_id, _) in &change.removed {
            self.withheld_sentences.remove(sentence_id);
        }
        for (sentence_id, block) in &change.added {
            if block.sentence.as_ref().is_some_and(Sentence::is_text_withheld)
                && let Some(location) = context.corpus.get_location(*sentence_id)
            {
                self.withheld_sentences.insert(location.file, *sentence_id, ());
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
        let iter_entries = || self.withheld_sentences.iter_file(file.id);
        let locations =
            iter_entries().filter_map(|(sentence_id, ())| corpus.get_location(sentence_id));
        if let Some(block_index) = locations.map(|location| location.block_index).min()
            && block_range.contains(&block_index)
            && let Some(context) = SentenceContext::new(corpus, file, block_index)
        {
            findings.extend(build_finding(&context, iter_entries().count()));
        }
    }
}

/// Returns the finding on the first withheld word of `context`, whose file has `sentence_count`
/// withheld sentences.
fn build_finding(context: &SentenceContext<'_>, sentence_count: usize) -> Option<Finding> {
    let word = context.words().iter().find(|word| context.sentence.is_word_withheld(word))?;
    let message = format!(
        "FORM is `_` in {} of this file. Withheld words are not compared, and their classes are \
         neither checked nor trained on. Restore the text to check them.",
        format_quantity(sentence_count, "sentence")
    );
    Some(
        DESCRIPTOR.build_finding(context.file.id, word.range, &message).offset_by(context.offset()),
    )
}
