//! Quick fixes that decide a disagreement between annotators.

use treewright_base::{TextEdit, escape_control_characters};
use treewright_lint::CorpusLints;
use treewright_lint::checks::open_choice::{self, describe_option, read_open_sentence};
use treewright_lint::sentence_edit::build_sentence_edit;
use treewright_parser::{Model, ParseRequest};
use treewright_transition::{Derivation, Task};
use treewright_workspace::SentenceContext;

use crate::code_actions::action::{CodeAction, CodeActionEffect, CodeActionRequest};
use crate::code_actions::structure::build_replacement_structure;
use crate::held_out::find_held_out_prediction;

/// Returns a fix for each option of the open choices that `request` selects, and then the fixes that
/// decide the whole sentence of `context`.
pub(super) fn collect_choice_actions(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
    request: CodeActionRequest<'_>,
    model: Option<&Model>,
) -> Vec<CodeAction> {
    let mut findings = request
        .iter_selected_findings()
        .filter(|finding| finding.code == open_choice::CODE)
        .peekable();
    let Some((&first_finding, sentence)) = findings.peek().zip(read_open_sentence(context)) else {
        return Vec::new();
    };
    let findings: Vec<_> = findings.collect();
    let mut choices = sentence.collect_choices();
    if let Some(edits) = compute_parser_edits(context, lints, model) {
        sentence.add_parser_options(&mut choices, "the parser", &edits);
    }
    let mut actions = Vec::new();
    let mut push_action = |title: String, finding, edits: Vec<TextEdit>| {
        let edits = TextEdit::offset_all(edits, context.offset());
        let title = escape_control_characters(&title).into();
        actions.push(CodeAction::new_quick_fix(
            title,
            Some(finding),
            CodeActionEffect::EditFile(edits),
        ));
    };
    for choice in &choices {
        let range = choice.range.offset_by(context.offset());
        let Some(&finding) = findings.iter().find(|finding| finding.range == range) else {
            continue;
        };
        for option in &choice.options {
            let title = match (&option.changes[..], &option.annotators[..]) {
                ([], []) => format!("Keep {}", choice.subject),
                ([], annotators) => format!("Keep {} ({})", choice.subject, annotators.join(", ")),
                _ => format!("Take {}", describe_option(option)),
            };
            if let Some(edits) = sentence.decide_choice(choice, option) {
                push_action(title, finding, edits);
            }
        }
    }
    for (annotator, edits) in sentence.collect_whole_decisions() {
        push_action(format!("Take the whole sentence from {annotator}"), first_finding, edits);
    }
    push_action("Keep the whole sentence".into(), first_finding, sentence.remove_alternatives());
    actions
}

/// Returns the edits that give `context` the parser's tree. The audit's held-out tree is preferred,
/// because a model that was trained on the sentence repeats its provisional annotation.
fn compute_parser_edits(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
    model: Option<&Model>,
) -> Option<Vec<TextEdit>> {
    let tree = match find_held_out_prediction(context, lints) {
        Some(prediction) => prediction.tree.clone(),
        None => {
            model
                .filter(|model| model.has_task(Task::Action))?
                .parse(&ParseRequest::new(context.words()))?
                .tree
        }
    };
    if tree == context.build_tree() {
        return Some(Vec::new());
    }
    let derivation = Derivation::from_tree(context.corpus.config(), context.words(), &tree);
    let structure = build_replacement_structure(context, &derivation, tree);
    Some(build_sentence_edit(context, context.words(), &structure).ok()?.edits)
}
