//! `textDocument/documentHighlight`.

use tower_lsp::lsp_types::{
    DocumentHighlight, DocumentHighlightParams, TextDocumentPositionParams,
};
use treewright_ide::compute_highlights;

use crate::lsp::session::state::Session;

pub fn handle_document_highlight(
    session: &mut Session,
    params: DocumentHighlightParams,
) -> Option<Vec<DocumentHighlight>> {
    let TextDocumentPositionParams { text_document, position } =
        params.text_document_position_params;
    let (context, converter) = session.state.find_corpus_file(&text_document.uri)?;
    let convert_range =
        |range| DocumentHighlight { range: converter.to_lsp_range(range), kind: None };
    let ranges = compute_highlights(context, converter.to_offset(position));
    Some(ranges.into_iter().map(convert_range).collect())
}
