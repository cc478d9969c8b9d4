//! The command that turns running text into new sentences of a corpus file.

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;
use treewright_ide::{FileEdits, append_running_text, convert_running_text};

use super::workspace_edit::build_verified_edit;
use crate::lsp::protocol::commands::TextSource;
use crate::lsp::protocol::errors::{build_content_modified_error, build_request_failed_error};
use crate::lsp::session::documents::refresh_document;
use crate::lsp::session::state::Session;

/// Returns the `WorkspaceEdit` for `arguments`, or `None` if their source has no running text.
pub fn execute_add_sentences(session: &mut Session, arguments: &[Value]) -> Result<Option<Value>> {
    let (uri, source) = <(Url, TextSource)>::deserialize(Value::from(arguments))
        .map_err(|_| Error::invalid_params("expected a URI, and a text or a range"))?;
    refresh_document(session, &uri);
    let (context, converter) = session.state.find_corpus_file(&uri).ok_or_else(|| {
        build_request_failed_error("Cannot add sentences: the file is not part of a corpus.")
    })?;
    let model = session.get_model(context.corpus);
    let edits = match source {
        TextSource::Text(text) => Vec::from_iter(append_running_text(context, &text, model)),
        TextSource::Range(range) => {
            convert_running_text(context, converter.to_text_range(range), model)
        }
    };
    if edits.is_empty() {
        return Ok(None);
    }
    let edit = build_verified_edit(&session.state, &[FileEdits { file: context.file.id, edits }])
        .ok_or_else(|| build_content_modified_error("The file has changed on disk."))?;
    Ok(Some(json!(edit)))
}
