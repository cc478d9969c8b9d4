//! Collects the code actions of every source.

use treewright_base::format_quantity;
use treewright_lint::{FileContext, collect_safe_edits};
use treewright_parser::Model;
use treewright_workspace::SentenceContext;

use crate::code_actions::action::{
    CodeAction, CodeActionEffect, CodeActionKind, CodeActionRequest,
};
use crate::code_actions::contradiction_actions::collect_contradiction_actions;
use crate::code_actions::open_choices::collect_choice_actions;
use crate::code_actions::parser_proposals::collect_parser_actions;
use crate::code_actions::plain_text::{collect_plain_text_actions, is_plain_text_fix};
use crate::code_actions::tree_operations::collect_tree_actions;
use crate::model_status::filter_compatible_model;

/// Returns the code actions for `request`, most useful first. Each has a distinct, non-empty
/// effect.
pub fn collect_code_actions(
    file_context: FileContext<'_>,
    request: CodeActionRequest<'_>,
    model: Option<&Model>,
) -> Vec<CodeAction> {
    let (corpus, file) = (file_context.corpus, file_context.file);
    let model = filter_compatible_model(corpus, model);
    let context = SentenceContext::from_offset(corpus, file, request.selection.start as usize)
        .filter(|context| context.block.errors.is_empty());
    let mut actions = Vec::new();
    if request.kinds.contains(&CodeActionKind::QuickFix) {
        actions.extend(collect_finding_fixes(request));
        actions.retain(|action| !is_plain_text_fix(file_context, action));
        actions.extend(collect_plain_text_actions(file_context, request, model));
        if let Some(context) = &context {
            actions.extend(collect_choice_actions(context, file_context.lints, request, model));
            actions.extend(collect_contradiction_actions(file_context, context, request, model));
        }
    }
    if let (Some(context), Some(model)) = (&context, model) {
        actions.extend(collect_parser_actions(context, request, model));
    }
    if request.is_invoked && request.kinds.contains(&CodeActionKind::Restructure) {
        actions.extend(collect_tree_actions(file_context, request.selection, model));
    }
    let mut seen_effects = vec![CodeActionEffect::EditFile(Vec::new())];
    actions.retain(|action| {
        let is_new = !seen_effects.contains(&action.effect);
        seen_effects.push(action.effect.clone());
        is_new
    });
    if request.kinds.contains(&CodeActionKind::FixAll) {
        actions.extend(build_fix_all_action(request));
    }
    actions
}

fn build_fix_all_action(request: CodeActionRequest<'_>) -> Option<CodeAction> {
    let (edits, fix_count) = collect_safe_edits(request.findings);
    let title =
        format!("Fix {} without changing an analysis", format_quantity(fix_count, "finding"));
    let action = CodeAction::new_quick_fix(title, None, CodeActionEffect::EditFile(edits));
    (fix_count > 0).then_some(CodeAction { kind: CodeActionKind::FixAll, ..action })
}

/// Returns a quick fix for each fix of the findings selected by `request`. It needs no corpus, so
/// it also serves grammar, settings and waivers files.
pub fn collect_finding_fixes(request: CodeActionRequest<'_>) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for finding in request.iter_selected_findings() {
        for fix in &finding.fixes {
            let effect = CodeActionEffect::EditFile(fix.edits.clone());
            actions.push(CodeAction {
                is_preferred: finding.fixes.len() == 1,
                ..CodeAction::new_quick_fix(fix.title.clone(), Some(finding), effect)
            });
        }
    }
    actions
}
