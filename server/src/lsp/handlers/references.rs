//! `textDocument/references`.

use tower_lsp::lsp_types::{Location, ReferenceParams, TextDocumentPositionParams};
use treewright_base::format_count;
use treewright_ide::{FileRange, MAX_REFERENCES, find_references};

use crate::lsp::protocol::errors::build_cancellation_error;
use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;
use crate::lsp::workers::request_pool::PendingResponse;

pub fn handle_references(
    session: &mut Session,
    params: ReferenceParams,
) -> PendingResponse<Option<Vec<Location>>> {
    let TextDocumentPositionParams { text_document, position } = params.text_document_position;
    session.spawn_request(move |state, cancellation| {
        let Some((context, converter)) = state.find_corpus_file(&text_document.uri) else {
            return Ok(None);
        };
        let references = find_references(context, converter.to_offset(position), cancellation)
            .map_err(build_cancellation_error)?;
        let Some(references) = references else { return Ok(None) };
        if references.is_truncated {
            state.client.show_information(format!(
                "Showing the first {} references, from this file on.",
                format_count(MAX_REFERENCES),
            ));
        }
        Ok(convert_ranges(state, &references.locations))
    })
}

/// Converts `ranges`, and computes the URI only once for consecutive ranges in the same file.
fn convert_ranges(state: &WorkspaceState, ranges: &[FileRange]) -> Option<Vec<Location>> {
    let mut locations = Vec::with_capacity(ranges.len());
    for group in ranges.chunk_by(|left, right| left.file == right.file) {
        let file = group[0].file;
        let (uri, converter) = (state.get_file_uri(file)?, state.get_converter(file)?);
        for FileRange { range, .. } in group {
            locations.push(Location::new(uri.clone(), converter.to_lsp_range(*range)));
        }
    }
    Some(locations)
}
