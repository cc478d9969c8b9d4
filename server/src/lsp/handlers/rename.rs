//! `textDocument/prepareRename` and `textDocument/rename`.

use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, WorkspaceEdit,
};
use treewright_ide::{RenameError, compute_rename_edits, prepare_rename};

use super::workspace_edit::build_verified_edit;
use crate::lsp::protocol::errors::{build_cancellation_error, build_request_failed_error};
use crate::lsp::session::documents::{refresh_corpus, refresh_document};
use crate::lsp::session::state::Session;
use crate::lsp::workers::request_pool::PendingResponse;

pub fn handle_prepare_rename(
    session: &mut Session,
    params: TextDocumentPositionParams,
) -> Result<Option<PrepareRenameResponse>> {
    let uri = &params.text_document.uri;
    refresh_document(session, uri);
    let Some((context, converter)) = session.state.find_corpus_file(uri) else { return Ok(None) };
    let (name, range) =
        prepare_rename(context, converter.to_offset(params.position)).map_err(convert_error)?;
    Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: converter.to_lsp_range(range),
        placeholder: name,
    }))
}

pub fn handle_rename(
    session: &mut Session,
    params: RenameParams,
) -> PendingResponse<Option<WorkspaceEdit>> {
    let TextDocumentPositionParams { text_document, position } = params.text_document_position;
    refresh_corpus(session, &text_document.uri);
    session.spawn_request(move |state, cancellation| {
        let Some((context, converter)) = state.find_corpus_file(&text_document.uri) else {
            return Ok(None);
        };
        let offset = converter.to_offset(position);
        let files = compute_rename_edits(context, offset, &params.new_name, cancellation)
            .map_err(convert_error)?;
        build_verified_edit(state, &files).map(Some).ok_or_else(|| {
            build_request_failed_error("A file changed on disk during the rename. Rename again.")
        })
    })
}

fn convert_error(error: RenameError) -> Error {
    match error {
        RenameError::Cancelled(cancelled) => build_cancellation_error(cancelled),
        _ => build_request_failed_error(&error.to_string()),
    }
}
