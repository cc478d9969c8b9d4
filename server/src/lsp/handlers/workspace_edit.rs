//! Converts text edits to a `WorkspaceEdit`, which the client applies and undoes as one change.

use std::path::Path;

use ropey::Rope;
use tower_lsp::lsp_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit,
    WorkspaceEdit,
};
use treewright_base::TextEdit;
use treewright_ide::FileEdits;

use crate::lsp::session::workspace_state::WorkspaceState;

/// The edits to one file, with the text that their ranges refer to.
pub struct DocumentEdits<'a> {
    pub path: &'a Path,
    pub text: &'a Rope,
    pub edits: &'a [TextEdit],
}

/// Converts `files`, whose ranges refer to the workspace's texts. If one of those differs from the
/// editor's or the disk's, it schedules a reload of that file and returns `None`.
pub fn build_verified_edit(state: &WorkspaceState, files: &[FileEdits]) -> Option<WorkspaceEdit> {
    let mut documents = Vec::with_capacity(files.len());
    for FileEdits { file, edits } in files {
        let (path, text) = (state.get_path(*file), state.workspace.get_text(*file)?);
        if !state.workspace.vfs().read_current_text(path).is_ok_and(|current| current == *text) {
            state.change_sender.send_paths(vec![path.to_owned()]);
            return None;
        }
        documents.push(DocumentEdits { path, text, edits });
    }
    build_workspace_edit(state, &documents)
}

/// Converts `documents`. If the client supports it, the result has the version of each open
/// document, so that the client rejects the edit after a further change.
pub fn build_workspace_edit(
    state: &WorkspaceState,
    documents: &[DocumentEdits<'_>],
) -> Option<WorkspaceEdit> {
    let mut changes = Vec::with_capacity(documents.len());
    for DocumentEdits { path, text, edits } in documents {
        let uri = state.get_path_uri(path)?;
        let version = state.find_document(path).map(|document| document.version);
        let converter = state.create_converter(text, version.is_some());
        let edits = edits.iter().map(move |edit| converter.to_lsp_edit(edit));
        changes.push((OptionalVersionedTextDocumentIdentifier { uri, version }, edits));
    }
    if !state.client.capabilities.versioned_edits {
        let changes = changes.into_iter().map(|(document, edits)| (document.uri, edits.collect()));
        return Some(WorkspaceEdit::new(changes.collect()));
    }
    let document_edits = changes.into_iter().map(|(text_document, edits)| TextDocumentEdit {
        text_document,
        edits: edits.map(OneOf::Left).collect(),
    });
    let document_changes = Some(DocumentChanges::Edits(document_edits.collect()));
    Some(WorkspaceEdit { document_changes, ..WorkspaceEdit::default() })
}
