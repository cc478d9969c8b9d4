//! The quick fix that waives a finding, and the command that it runs.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{CodeAction, CodeActionKind, Command};
use treewright_base::Finding;
use treewright_ide::CodeActionRequest;
use treewright_lint::{WaiverKey, add_waivers, build_waiver_edit, parse_waivable_code};

use super::project_file::attach_project_file_edit;
use super::workspace_edit::{DocumentEdits, build_workspace_edit};
use crate::lsp::protocol::commands::{WAIVE_COMMAND, WaiverTarget};
use crate::lsp::session::diagnostics::convert_finding;
use crate::lsp::session::state::Session;
use crate::lsp::session::synchronization::rescan_workspace;
use crate::lsp::session::workspace_state::WorkspaceState;

/// LSP cannot prompt for text, so this is the reason unless the client supplies one.
const DEFAULT_REASON: &str = "No reason given yet.";

/// Returns a quick fix for each waivable finding at the selection of `request`.
pub fn build_waive_actions(
    state: &WorkspaceState,
    request: CodeActionRequest<'_>,
) -> Vec<CodeAction> {
    let findings = request.iter_selected_findings();
    findings.filter_map(|finding| build_waive_action(state, finding)).collect()
}

/// Waives the [`WaiverTarget`] in the first of `arguments`, with the reason in the second. Without a
/// reason, it shows the new entry so that the user can write one.
pub fn execute_waive(session: &mut Session, arguments: &[Value]) -> Result<()> {
    let WaiverTarget { uri, code, sentence, position } =
        WaiverTarget::deserialize(arguments.first().unwrap_or(&Value::Null))
            .map_err(|error| Error::invalid_params(error.to_string()))?;
    let code = parse_waivable_code(&code)
        .ok_or_else(|| Error::invalid_params("this finding cannot be waived"))?;
    let key = WaiverKey { code, sentence, position };
    let reason = arguments.get(1).and_then(Value::as_str).filter(|text| !text.trim().is_empty());

    let state = &*session.state;
    let (file, path) = (state.find_file_id(&uri))
        .and_then(|file| Some((file, state.workspace.get_waivers_path(file)?)))
        .ok_or_else(|| Error::invalid_params("this is not a corpus file"))?;
    let display_path = path.display();
    if !state.workspace.scope().is_write_allowed(&path, state.get_path(file)) {
        state.client.show_error(format!(
            "{display_path} leads outside the workspace, so nothing is written to it. Open its \
             directory, or run `treewright waive`."
        ));
        return Ok(());
    }
    if state.workspace.vfs().has_unsaved_changes(&path) {
        add_waiver_in_editor(state, &path, &key, reason.unwrap_or(DEFAULT_REASON));
        return Ok(());
    }
    match add_waivers(&path, &[key], reason.unwrap_or(DEFAULT_REASON)) {
        Err(error) => state.client.show_error(format!("{display_path}: {error}")),
        Ok(reason_range) => {
            rescan_workspace(session);
            let state = &*session.state;
            if reason.is_none()
                && let Some(waivers_file) = state.workspace.vfs().find_file_id(&path)
                && let Some(location) = state.get_location(waivers_file, reason_range)
            {
                let message = format!("Waived. Give the reason in {display_path}.");
                state.client.show_location(location, message);
            }
        }
    }
    Ok(())
}

/// Returns the quick fix that waives `finding`, if it is waivable. A waivers file outside the
/// workspace is edited by the client, and left for the user to save.
fn build_waive_action(state: &WorkspaceState, finding: &Finding) -> Option<CodeAction> {
    let key = state.workspace.build_waiver_key(finding)?;
    let title = format!("Waive this `{}` finding…", key.code);
    let action = CodeAction {
        title: title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: convert_finding(state, finding).map(|diagnostic| vec![diagnostic]),
        ..CodeAction::default()
    };
    let path = state.workspace.get_waivers_path(finding.file)?;
    let build_edits = |text: &str| Some(vec![build_waiver_edit(text, &key, DEFAULT_REASON)]);
    if !state.workspace.scope().is_write_allowed(&path, state.get_path(finding.file))
        && let Some(action) =
            attach_project_file_edit(state, finding.file, &path, build_edits, action.clone())
    {
        return Some(action);
    }
    let target = WaiverTarget {
        uri: state.get_file_uri(finding.file)?,
        code: key.code.name().into(),
        sentence: key.sentence,
        position: key.position,
    };
    let arguments = vec![serde_json::to_value(target).ok()?];
    let command = Command::new(title, WAIVE_COMMAND.into(), Some(arguments));
    Some(CodeAction { command: Some(command), ..action })
}

/// Adds a waiver for `key` to the editor's unsaved text of `path`. A waiver that is written to the
/// disk instead would be overwritten by the next save.
fn add_waiver_in_editor(state: &WorkspaceState, path: &Path, key: &WaiverKey, reason: &str) {
    let display_path = path.display();
    let failure_message =
        format!("Cannot add the waiver: {display_path} has unsaved changes. Save it first.");
    let edit = state.workspace.vfs().find_editor_text(path).and_then(|text| {
        let edits = [build_waiver_edit(&text.to_string(), key, reason)];
        build_workspace_edit(state, &[DocumentEdits { path, text, edits: &edits }])
    });
    match edit.filter(|_| state.client.capabilities.apply_edit) {
        Some(edit) => {
            let success_message =
                format!("Added the waiver to {display_path}. Save the file to apply it.");
            state.client.apply_edit(edit, success_message, failure_message);
        }
        None => state.client.show_error(failure_message),
    }
}
