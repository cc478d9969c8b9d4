//! Code actions that convert pasted plain text into unannotated sentences.

use treewright_base::Code;
use treewright_lint::FileContext;
use treewright_parser::Model;
use treewright_syntax::Format;
use treewright_workspace::Corpus;

use crate::code_actions::action::{CodeAction, CodeActionEffect, CodeActionRequest};
use crate::running_text::{convert_running_text, convert_text_ranges};

const PUNCTUATION: &str = ".,;:!?…()[]\"“”„«»—–。、！？";

/// Returns the actions for the plain text in the blocks that the selection touches. They do not
/// depend on a finding, because the cursor is often past its range after a paste.
pub(super) fn collect_plain_text_actions(
    file_context: FileContext<'_>,
    request: CodeActionRequest<'_>,
    model: Option<&Model>,
) -> Vec<CodeAction> {
    let ranges = file_context.file.document.find_plain_text(request.selection.to_range());
    if ranges.is_empty() {
        // The text may as well be annotation with an error, so this action is never preferred.
        let build_action = || {
            let title = "Treat the unreadable text as plain text, and turn it into sentences";
            let edits = convert_running_text(file_context, request.selection, model);
            CodeAction::new_quick_fix(title.into(), None, CodeActionEffect::EditFile(edits))
        };
        return Vec::from_iter(request.is_invoked.then(build_action));
    }
    let finding = request.iter_selected_findings().next();
    let build_action = |title: String, is_included| {
        let edits = convert_text_ranges(file_context, &ranges, model, is_included);
        CodeAction::new_quick_fix(title, finding, CodeActionEffect::EditFile(edits))
    };
    let determiner = if request.selection.is_empty() { "the" } else { "all the selected" };
    let title = format!("Turn {determiner} text into sentences");
    let mut actions =
        vec![CodeAction { is_preferred: true, ..build_action(title.clone(), |_| true) }];
    if omits_punctuation(file_context.corpus) {
        let title = format!("{title}, without punctuation like the others");
        actions.push(build_action(title, |word| !is_punctuation(word.form.as_str())));
    }
    actions
}

/// Returns whether `action` is the fix of a plain text error, which knows neither the model nor the
/// corpus. The actions of this module replace it.
pub(super) fn is_plain_text_fix(file_context: FileContext<'_>, action: &CodeAction) -> bool {
    action.finding.as_ref().is_some_and(|finding| {
        finding.code == Code::SYNTAX
            && file_context
                .file
                .document
                .find_plain_text(finding.range.to_range())
                .contains(&finding.range)
    })
}

/// Returns whether `corpus` follows Simmons and Yu's convention: `.wca` files without punctuation.
fn omits_punctuation(corpus: &Corpus) -> bool {
    if corpus.id().format != Format::Wca {
        return false;
    }
    let mut tagged_words = corpus
        .files()
        .flat_map(|file| file.document.blocks())
        .filter_map(|block| block.valid_sentence())
        .flat_map(|sentence| &sentence.words)
        .filter(|word| word.class.is_some())
        .peekable();
    tagged_words.peek().is_some() && !tagged_words.any(|word| is_punctuation(word.form.as_str()))
}

fn is_punctuation(form: &str) -> bool {
    form.chars().all(|character| PUNCTUATION.contains(character))
}
