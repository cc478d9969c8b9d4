//! Whether a corpus has a usable model.

use treewright_parser::Model;
use treewright_transition::Task;
use treewright_workspace::Corpus;

/// Returns `model`, unless it was trained with a configuration that `corpus` no longer has.
pub(crate) fn filter_compatible_model<'a>(
    corpus: &Corpus,
    model: Option<&'a Model>,
) -> Option<&'a Model> {
    model.filter(|model| model.config() == corpus.config())
}

/// Returns the message that explains why `corpus` has no predicted tree to show.
pub(crate) fn explain_missing_parser(corpus: &Corpus) -> &'static str {
    match corpus.get_rule_counts(Task::Action).rules {
        0 => "The parser has nothing to learn from until a sentence is finished and saved.",
        _ => "Training is under way. The parser's tree will appear here.",
    }
}
