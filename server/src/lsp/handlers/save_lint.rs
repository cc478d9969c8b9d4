//! `treewright/saveLint`: the edit that adds a query to the settings as a project lint.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::CodeAction;
use treewright_ide::iter_searchable_corpora;
use treewright_lint::validate_lint;
use treewright_query::Language;
use treewright_workspace::{LintSettings, SETTINGS_FILE};

use super::project_file::attach_project_file_edit;
use crate::lsp::protocol::errors::build_request_failed_error;
use crate::lsp::protocol::search::SaveLintParams;
use crate::lsp::session::state::Session;

pub fn handle_save_lint(session: &mut Session, params: SaveLintParams) -> Result<CodeAction> {
    let SaveLintParams { uri, code, query, message, enhanced } = params;
    let state = &*session.state;
    let build_error =
        |cause: &str| build_request_failed_error(&format!("Cannot save the lint: {cause}."));
    let preferred_file = uri.and_then(|uri| state.find_file_id(&uri));
    let corpus = iter_searchable_corpora(&state.workspace, Language::detect(&query))
        .min_by_key(|corpus| preferred_file.and_then(|file| corpus.get_file(file)).is_none())
        .ok_or_else(|| build_error("its query applies to no corpus"))?;
    let (settings_path, file) = (corpus.settings_path().zip(corpus.file_ids().next()))
        .ok_or_else(|| build_error("open the directory of the corpus first"))?;
    let title = format!("Add the lint {code} to {SETTINGS_FILE}");
    let lint =
        LintSettings { code, query, node: None, message, severity: None, fix: None, enhanced };
    let mut settings = corpus.settings().clone();
    settings.lints.push(lint.clone());
    validate_lint(&settings, settings.lints.len() - 1)
        .map_err(|error| build_error(&error.to_string()))?;
    let build_edits = |text: &str| Some(vec![lint.build_insertion(text)?]);
    let action = CodeAction { title, ..CodeAction::default() };
    attach_project_file_edit(state, file, &settings_path, build_edits, action)
        .ok_or_else(|| build_error(&format!("{SETTINGS_FILE} is invalid or cannot be edited")))
}
