//! `textDocument/definition`.

use tower_lsp::lsp_types::{
    GotoDefinitionParams, GotoDefinitionResponse, Location, TextDocumentPositionParams,
};
use treewright_ide::find_definition;

use crate::lsp::session::state::Session;

pub fn handle_definition(
    session: &mut Session,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let TextDocumentPositionParams { text_document, position } =
        params.text_document_position_params;
    let (context, converter) = session.state.find_corpus_file(&text_document.uri)?;
    let range = find_definition(context, converter.to_offset(position))?;
    Some(Location::new(text_document.uri, converter.to_lsp_range(range)).into())
}
