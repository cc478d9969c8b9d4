//! `textDocument/formatting`.

use tower_lsp::lsp_types::{DocumentFormattingParams, TextEdit};

use crate::lsp::session::documents::refresh_document;
use crate::lsp::session::state::Session;

/// Ignores the client's formatting options, so that the result equals that of `treewright fmt`.
///
/// It does not run on a snapshot, which the edit from formatting another document would cancel.
pub fn handle_formatting(
    session: &mut Session,
    params: DocumentFormattingParams,
) -> Option<Vec<TextEdit>> {
    let uri = params.text_document.uri;
    refresh_document(session, &uri);
    let (context, converter) = session.state.find_corpus_file(&uri)?;
    let edits = context.file.document.format_document();
    Some(edits.iter().map(|edit| converter.to_lsp_edit(edit)).collect())
}
