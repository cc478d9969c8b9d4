//! The `unpaired-split` check: one part of a word that was split with `$`, without the other.

use treewright_base::{Code, Finding, Severity};
use treewright_syntax::Word;
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};
use crate::messages::quote_words;

/// The code for a `$` that marks a split word with no other part.
pub const CODE: Code = Code::new("unpaired-split");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Warning,
    manual_page: include_str!("../manual/unpaired-split.md"),
    is_waivable: true,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(UnpairedSplitLint)),
};

#[derive(Debug)]
struct UnpairedSplitLint;

impl SentenceLint for UnpairedSplitLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        // In other corpora `$` is a currency sign, as in `US$`.
        let extension = context.file.path.extension();
        if !extension.is_some_and(|extension| extension.eq_ignore_ascii_case("psd")) {
            return;
        }
        let mut report = |word: &Word, missing_part: &str| {
            let word_text = quote_words(&[*word]);
            let message =
                format!("{word_text} is part of a split word, but no {missing_part} with `$`.");
            findings.push(DESCRIPTOR.build_finding(context.file.id, word.range, &message));
        };
        let mut first_parts = Vec::new();
        for word in context.words() {
            let form = word.form.as_str();
            if !form.contains(char::is_alphabetic) {
                continue;
            }
            if form.starts_with('$') && first_parts.pop().is_none() {
                report(word, "earlier word ends");
            }
            if form.ends_with('$') {
                first_parts.push(word);
            }
        }
        for word in first_parts {
            report(word, "later word starts");
        }
    }
}
