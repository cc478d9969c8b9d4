//! `textDocument/codeAction`.

use tower_lsp::lsp_types::{
    CodeAction, CodeActionContext, CodeActionKind, CodeActionOrCommand, CodeActionParams,
    CodeActionResponse, CodeActionTriggerKind,
};
use treewright_base::{CancellationToken, FileId, escape_control_characters};
use treewright_ide::{self as ide, CodeActionEffect, CodeActionRequest, FileEdits};
use treewright_lint::FileContext;
use treewright_parser::Model;
use treewright_transition::Window;
use treewright_workspace::build_window_edits;

use super::exclude::build_exclude_actions;
use super::project_file::attach_project_file_edit;
use super::waive::build_waive_actions;
use super::workspace_edit::build_verified_edit;
use crate::lsp::protocol::commands::UnresolvedActionData;
use crate::lsp::session::diagnostics::convert_finding;
use crate::lsp::session::documents::{refresh_corpus, refresh_document};
use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;

/// Each kind of code action, with its name in the protocol.
pub const ACTION_KINDS: [(ide::CodeActionKind, CodeActionKind); 4] = [
    (ide::CodeActionKind::QuickFix, CodeActionKind::QUICKFIX),
    (ide::CodeActionKind::Rewrite, CodeActionKind::REFACTOR_REWRITE),
    (ide::CodeActionKind::Restructure, CodeActionKind::new("refactor.tree")),
    (ide::CodeActionKind::FixAll, CodeActionKind::SOURCE_FIX_ALL),
];

/// Selects the corpus-wide actions whose edits are computed, which is expensive. The others get the
/// data for `codeAction/resolve` instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EditResolution {
    All,
    None,
    /// Only the action with this index in the result.
    Index(usize),
}

pub fn handle_code_action(
    session: &mut Session,
    params: CodeActionParams,
) -> Option<CodeActionResponse> {
    let uri = &params.text_document.uri;
    let capabilities = session.state.client.capabilities;
    let resolution = if capabilities.code_action_edit_resolution {
        EditResolution::None
    } else {
        EditResolution::All
    };
    if resolution == EditResolution::All && is_invoked(&params.context) {
        refresh_corpus(session, uri);
    } else {
        refresh_document(session, uri);
    }
    let state = &*session.state;
    let model =
        state.find_corpus_file(uri).and_then(|(context, _)| session.get_model(context.corpus));
    let actions = build_actions(state, &params, model, resolution, &CancellationToken::default())?;
    let adapt_to_client = |action: CodeAction| match action {
        // Its edit was discarded, because a file has changed on disk.
        CodeAction { edit: None, command: None, data: None, .. } => None,
        _ if capabilities.code_action_literals => Some(action.into()),
        CodeAction { edit: None, command, .. } => command.map(CodeActionOrCommand::Command),
        _ => None,
    };
    Some(actions.into_iter().filter_map(adapt_to_client).collect())
}

/// Returns the actions for `params`, or `None` if the file is not loaded. After `cancellation`, a
/// corpus-wide action has no edit.
pub fn build_actions(
    state: &WorkspaceState,
    params: &CodeActionParams,
    model: Option<&Model>,
    resolution: EditResolution,
    cancellation: &CancellationToken,
) -> Option<Vec<CodeAction>> {
    let file = state.find_file_id(&params.text_document.uri)?;
    let kinds: Vec<_> = (ACTION_KINDS.into_iter())
        .filter(|(_, lsp_kind)| is_kind_requested(lsp_kind, &params.context))
        .map(|(kind, _)| kind)
        // Clients show source actions only in a menu that requests them.
        .filter(|&kind| {
            kind != ide::CodeActionKind::FixAll
                || is_invoked(&params.context)
                || params.context.only.is_some()
        })
        .collect();
    let includes_fixes = kinds.contains(&ide::CodeActionKind::QuickFix);
    let request = CodeActionRequest {
        selection: state.get_converter(file)?.to_text_range(params.range),
        findings: &state.workspace.collect_findings(file),
        kinds: &kinds,
        is_invoked: is_invoked(&params.context),
    };
    let Some(context) = state.workspace.get_file_context(file) else {
        return includes_fixes.then(|| build_non_corpus_actions(state, file, request));
    };
    let mut actions = Vec::new();
    for action in ide::collect_code_actions(context, request, model) {
        let index = actions.len();
        let mut lsp_action = convert_action(state, file, &action);
        match action.effect {
            CodeActionEffect::EditFile(_) => {}
            CodeActionEffect::FixCorpus(fix) => {
                if resolution == EditResolution::All || resolution == EditResolution::Index(index) {
                    let files = ide::compute_corpus_fix_edits(context, fix, model, cancellation);
                    lsp_action.edit =
                        files.ok().and_then(|files| build_verified_edit(state, &files));
                } else {
                    let version = state.get_version(file);
                    let data = UnresolvedActionData { params: params.clone(), version, index };
                    lsp_action.data = serde_json::to_value(data).ok();
                }
            }
            CodeActionEffect::SetWindow(window) => {
                match attach_window_edit(state, context, window, lsp_action) {
                    Some(completed_action) => lsp_action = completed_action,
                    None => continue,
                }
            }
        }
        actions.push(lsp_action);
    }
    if includes_fixes {
        actions.extend(build_exclude_actions(state, context, request));
        actions.extend(build_waive_actions(state, request));
    }
    Some(actions)
}

/// Returns the actions for a `file` outside any corpus, such as a template grammar: only fixes and
/// waivers for its findings.
fn build_non_corpus_actions(
    state: &WorkspaceState,
    file: FileId,
    request: CodeActionRequest<'_>,
) -> Vec<CodeAction> {
    let fixes = ide::collect_finding_fixes(request);
    let fix_actions = fixes.iter().map(|action| convert_action(state, file, action));
    fix_actions.chain(build_waive_actions(state, request)).collect()
}

/// Converts `action`. The result has an edit only if the action changes `file` alone.
fn convert_action(state: &WorkspaceState, file: FileId, action: &ide::CodeAction) -> CodeAction {
    let diagnostic = action.finding.as_ref().and_then(|finding| convert_finding(state, finding));
    let kind = ACTION_KINDS.into_iter().find(|(kind, _)| *kind == action.kind);
    CodeAction {
        title: escape_control_characters(&action.title).into(),
        kind: kind.map(|(_, lsp_kind)| lsp_kind),
        diagnostics: diagnostic.map(|diagnostic| vec![diagnostic]),
        is_preferred: action.is_preferred.then_some(true),
        edit: match &action.effect {
            CodeActionEffect::EditFile(edits) => {
                build_verified_edit(state, &[FileEdits { file, edits: edits.clone() }])
            }
            _ => None,
        },
        ..CodeAction::default()
    }
}

/// Returns `action` with the edit that selects `window` in the corpus's settings file.
fn attach_window_edit(
    state: &WorkspaceState,
    context: FileContext<'_>,
    window: Window,
    action: CodeAction,
) -> Option<CodeAction> {
    let settings_path = context.corpus.settings_path()?;
    let build_edits = |text: &str| build_window_edits(text, window);
    attach_project_file_edit(state, context.file.id, &settings_path, build_edits, action)
}

/// Whether the user requested the actions, as opposed to only moving the cursor.
fn is_invoked(context: &CodeActionContext) -> bool {
    context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
}

/// Whether `context` requests `kind`. Kinds are hierarchical: `refactor` includes `refactor.rewrite`.
fn is_kind_requested(kind: &CodeActionKind, context: &CodeActionContext) -> bool {
    let includes_kind = |requested: &CodeActionKind| {
        let suffix = kind.as_str().strip_prefix(requested.as_str());
        *requested == CodeActionKind::EMPTY
            || suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('.'))
    };
    context.only.as_ref().is_none_or(|requested_kinds| requested_kinds.iter().any(includes_kind))
}
