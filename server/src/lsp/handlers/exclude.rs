//! The quick fix that excludes a copy of another file from its corpus.

use std::collections::BTreeSet;

use tower_lsp::lsp_types::{CodeAction, CodeActionKind};
use treewright_base::{Code, escape_control_characters};
use treewright_ide::CodeActionRequest;
use treewright_lint::FileContext;
use treewright_workspace::{
    CorpusFile, SETTINGS_FILE, build_exclude_edit, build_exclude_pattern, find_duplicate_files,
    format_file_name,
};

use super::project_file::attach_project_file_edit;
use crate::lsp::session::diagnostics::convert_finding;
use crate::lsp::session::workspace_state::WorkspaceState;

/// Returns the fixes for the contradictions at the selection of `request` whose other side is in a
/// file with mostly the same sentences as the file of `context`.
pub fn build_exclude_actions(
    state: &WorkspaceState,
    context: FileContext<'_>,
    request: CodeActionRequest<'_>,
) -> Vec<CodeAction> {
    let FileContext { corpus, file, .. } = context;
    let Some(settings_path) = corpus.settings_path() else { return Vec::new() };
    let mut actions = Vec::new();
    let mut compared_files = BTreeSet::from([file.id]);
    let findings = request.iter_selected_findings();
    for finding in findings.filter(|finding| finding.code == Code::CONTRADICTION) {
        let build_action = |[copy, original]: [&CorpusFile; 2]| {
            let pattern = build_exclude_pattern(&settings_path, &copy.path)?;
            let title = format!(
                "Exclude `{}` in {SETTINGS_FILE}, as most of its sentences are in `{}`",
                pattern.trim_start_matches('/'),
                format_file_name(&original.path),
            );
            let action = CodeAction {
                title: escape_control_characters(&title).into(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: convert_finding(state, finding).map(|diagnostic| vec![diagnostic]),
                ..CodeAction::default()
            };
            let build_edits = |text: &str| Some(vec![build_exclude_edit(text, &pattern)?]);
            attach_project_file_edit(state, file.id, &settings_path, build_edits, action)
        };
        for related in &finding.related {
            if compared_files.insert(related.file)
                && let Some(other_file) = corpus.get_file(related.file)
            {
                for duplicate in find_duplicate_files(&[file, other_file]) {
                    actions.extend(duplicate.list_copies().filter_map(build_action));
                }
            }
        }
    }
    actions
}
