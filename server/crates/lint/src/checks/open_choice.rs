//! The `open-choice` check: a disagreement between annotators that has not been decided.

use treewright_base::{Code, Finding, Severity};
use treewright_diff::{ChoiceOption, OpenSentence, SentenceSource};
use treewright_workspace::SentenceContext;

use crate::check::{LintConstructor, LintDescriptor, SentenceLint};

/// The code for a part of a sentence in which a stored alternative differs from it.
pub const CODE: Code = Code::new("open-choice");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Warning,
    manual_page: include_str!("../manual/open-choice.md"),
    is_waivable: false,
    needs_model: false,
    constructor: LintConstructor::Sentence(|_, _| Box::new(OpenChoiceLint)),
};

#[derive(Debug)]
struct OpenChoiceLint;

impl SentenceLint for OpenChoiceLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        let Some(sentence) = read_open_sentence(context) else { return };
        let choices = sentence.collect_choices();
        for choice in &choices {
            let options: Vec<_> = choice.options[1..].iter().map(describe_option).collect();
            let message = format!("Undecided: {}. Select a quick fix.", options.join("; "));
            findings.push(DESCRIPTOR.build_finding(context.file.id, choice.range, &message));
        }
        if choices.is_empty() {
            let message = "Every alternative equals the sentence. Remove these comments.";
            let range = sentence.first_comment_range();
            findings.push(DESCRIPTOR.build_finding(context.file.id, range, message));
        }
    }
}

/// Returns the sentence of `context` if it has stored alternatives.
pub fn read_open_sentence<'a>(context: &SentenceContext<'a>) -> Option<OpenSentence<'a>> {
    let document = &context.file.document;
    OpenSentence::read(SentenceSource { document, file_index: 0, block_index: context.block_index })
}

/// Returns the changes of `option`, and then its annotators in parentheses.
pub fn describe_option(option: &ChoiceOption) -> String {
    let changes: Vec<_> = option.changes.iter().map(|change| change.describe()).collect();
    format!("{} ({})", changes.join(", "), option.annotators.join(", "))
}
