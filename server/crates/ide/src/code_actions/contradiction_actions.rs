//! The quick fixes for a contradiction: adopt the conflicting analysis in this sentence or in the
//! whole corpus, or widen the window.

use treewright_base::{Code, Finding};
use treewright_lint::messages::{describe_action, format_symbol};
use treewright_lint::sentence_edit::SentenceEdit;
use treewright_lint::{Conflict, ContradictionIndex, FileContext};
use treewright_parser::Model;
use treewright_syntax::Format;
use treewright_transition::{RuleTarget, Task, Window};
use treewright_workspace::{SETTINGS_FILE, SentenceContext};

use crate::code_actions::action::{CodeAction, CodeActionEffect, CodeActionRequest};
use crate::code_actions::contradiction_fix::{
    ContradictionFix, build_corpus_fix_title, build_sentence_fix,
};
use crate::code_actions::wider_window::find_distinguishing_windows;

/// Returns the quick fixes for each selected contradiction in the sentence of `context`.
pub(super) fn collect_contradiction_actions(
    file_context: FileContext<'_>,
    context: &SentenceContext<'_>,
    request: CodeActionRequest<'_>,
    model: Option<&Model>,
) -> Vec<CodeAction> {
    let Some(contradictions) = file_context.lints.get::<ContradictionIndex>() else {
        return Vec::new();
    };
    let mut actions = Vec::new();
    for finding in request.iter_selected_findings() {
        if finding.code != Code::CONTRADICTION {
            continue;
        }
        if let Some(conflict) = contradictions.find_conflict(context, finding) {
            actions.extend(collect_fix_actions(file_context, context, conflict, finding, model));
            actions.extend(collect_window_actions(context, conflict, finding));
        }
    }
    actions
}

/// Returns an action that adopts each conflicting target of `conflict`. The majority target also
/// gets an action for the whole corpus.
fn collect_fix_actions(
    file_context: FileContext<'_>,
    context: &SentenceContext<'_>,
    conflict: &Conflict,
    finding: &Finding,
    model: Option<&Model>,
) -> Vec<CodeAction> {
    let rule_index = context.corpus.get_rule_index(conflict.task);
    let histogram =
        rule_index.map(|index| index.get_histogram(conflict.window)).unwrap_or_default();
    let mut actions = Vec::new();
    for &example in &conflict.conflicting_occurrences {
        let fix = ContradictionFix { task: conflict.task, window: conflict.window, example };
        let Some(edit) = build_sentence_fix(context, fix, &[conflict.occurrence.position], model)
        else {
            continue;
        };
        let title = format_fix_title(context, conflict, example.target, &edit);
        let effect = CodeActionEffect::EditFile(edit.into_file_edits(context));
        actions.push(CodeAction::new_quick_fix(title, Some(finding), effect));
        if histogram.majority() == Some(example.target)
            && let Some(title) = build_corpus_fix_title(file_context, fix, model)
        {
            let effect = CodeActionEffect::FixCorpus(fix);
            actions.push(CodeAction::new_quick_fix(title, Some(finding), effect));
        }
    }
    actions
}

/// Returns the title of `edit`, which gives the occurrence of `conflict` the target `new_target`.
fn format_fix_title(
    context: &SentenceContext<'_>,
    conflict: &Conflict,
    new_target: RuleTarget,
    edit: &SentenceEdit,
) -> String {
    let position = conflict.occurrence.position;
    let target_description = match new_target {
        RuleTarget::Action(action) => describe_action(context, position, action),
        RuleTarget::Label(label) => format!("`{}`", format_symbol(label)),
    };
    let is_written_action =
        matches!(new_target, RuleTarget::Action(_)) && context.format() == Format::Wca;
    match edit.describe_changes(|_| true) {
        Some(changes) if is_written_action => {
            format!("Adopt the other side's analysis ({target_description}): {changes}")
        }
        Some(changes) => format!("Adopt the other side's analysis: {changes}"),
        // Two derivations of one tree differ only in the action.
        None => format!("Adopt the other side's analysis: {target_description}"),
    }
}

/// Returns an action for each window that resolves `conflict`, if the corpus can have settings.
fn collect_window_actions(
    context: &SentenceContext<'_>,
    conflict: &Conflict,
    finding: &Finding,
) -> Vec<CodeAction> {
    if conflict.task != Task::Action || context.corpus.settings_path().is_none() {
        return Vec::new();
    }
    let build_action = |window: Window| {
        let change = match window {
            Window::Words => "Switch to the `words` window".into(),
            Window::Classes { stack, input } => {
                format!("Widen the window to {stack} stack items and {input} input classes")
            }
        };
        let title = format!("{change} in {SETTINGS_FILE}");
        CodeAction::new_quick_fix(title, Some(finding), CodeActionEffect::SetWindow(window))
    };
    find_distinguishing_windows(context, conflict).into_iter().map(build_action).collect()
}
