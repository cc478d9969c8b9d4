//! Builds code actions that edit a settings or waivers file, which may not exist yet.

use std::io::ErrorKind;
use std::path::Path;

use serde_json::json;
use tower_lsp::lsp_types::{
    self, CodeAction, Command, CreateFile, DocumentChangeOperation, DocumentChanges, OneOf,
    OptionalVersionedTextDocumentIdentifier, Range, ResourceOp, TextDocumentEdit, Url,
    WorkspaceEdit,
};
use treewright_base::{FileId, TextEdit};
use treewright_workspace::ReadError;

use super::workspace_edit::{DocumentEdits, build_workspace_edit};
use crate::lsp::protocol::commands::SAVE_DOCUMENT_COMMAND;
use crate::lsp::session::workspace_state::WorkspaceState;

/// Returns `action`, which is offered in `requesting_file`, with the result of `build_edits` for the
/// current text of `path`. Returns `None` if the client cannot apply those edits.
pub fn attach_project_file_edit(
    state: &WorkspaceState,
    requesting_file: FileId,
    path: &Path,
    build_edits: impl Fn(&str) -> Option<Vec<TextEdit>>,
    mut action: CodeAction,
) -> Option<CodeAction> {
    let uri = state.get_path_uri(path)?;
    let (vfs, capabilities) = (state.workspace.vfs(), state.client.capabilities);
    let is_write_allowed =
        state.workspace.scope().is_write_allowed(path, state.get_path(requesting_file));
    // The editor would show the link's name, and not the file that a save changes.
    if !is_write_allowed && path.is_symlink() {
        return None;
    }
    action.edit = match vfs.read_current_text(path) {
        Ok(text) => {
            let edits = build_edits(&text.to_string())?;
            build_workspace_edit(state, &[DocumentEdits { path, text: &text, edits: &edits }])
        }
        Err(ReadError::Io(error))
            if error.kind() == ErrorKind::NotFound && capabilities.file_creation =>
        {
            Some(build_creation_edit(uri.clone(), TextEdit::apply_all(&build_edits("")?, "")))
        }
        Err(_) => return None,
    };
    // These files are read from the disk, and an editor does not save a file after an edit. Saving
    // must not write the user's other changes.
    if capabilities.save_document_command && is_write_allowed && !vfs.has_unsaved_changes(path) {
        let arguments = Some(vec![json!(uri)]);
        action.command = Some(Command::new("Save".into(), SAVE_DOCUMENT_COMMAND.into(), arguments));
    } else {
        action.title += " (then save it)";
    }
    Some(action)
}

/// Returns the edit that creates the file at `uri` with the content `text`.
fn build_creation_edit(uri: Url, text: String) -> WorkspaceEdit {
    let creation = CreateFile { uri: uri.clone(), options: None, annotation_id: None };
    let insertion = TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version: None },
        edits: vec![OneOf::Left(lsp_types::TextEdit::new(Range::default(), text))],
    };
    let operations = vec![
        DocumentChangeOperation::Op(ResourceOp::Create(creation)),
        DocumentChangeOperation::Edit(insertion),
    ];
    WorkspaceEdit {
        document_changes: Some(DocumentChanges::Operations(operations)),
        ..WorkspaceEdit::default()
    }
}
