//! `textDocument/documentSymbol`.

use tower_lsp::lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location, SymbolInformation,
    SymbolKind, Url,
};
use treewright_ide::{OutlineEntry, compute_outline};

use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;

pub fn handle_document_symbol(
    session: &mut Session,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    build_symbols(&session.state, &params.text_document.uri)
}

/// Returns a symbol for each sentence of the corpus file at `uri`.
#[expect(deprecated, reason = "the protocol's types cannot be built without their old field")]
fn build_symbols(state: &WorkspaceState, uri: &Url) -> Option<DocumentSymbolResponse> {
    let (context, converter) = state.find_corpus_file(uri)?;
    let entries = compute_outline(context).into_iter();
    let build_nested_symbol = |entry: OutlineEntry| DocumentSymbol {
        name: entry.title,
        detail: entry.id,
        kind: SymbolKind::STRING,
        range: converter.to_lsp_range(entry.range),
        selection_range: converter.to_lsp_range(entry.first_word_range),
        children: None,
        tags: None,
        deprecated: None,
    };
    let build_flat_symbol = |entry: OutlineEntry| SymbolInformation {
        name: entry.title,
        container_name: entry.id,
        kind: SymbolKind::STRING,
        location: Location::new(uri.clone(), converter.to_lsp_range(entry.range)),
        tags: None,
        deprecated: None,
    };
    Some(if state.client.capabilities.hierarchical_symbols {
        DocumentSymbolResponse::Nested(entries.map(build_nested_symbol).collect())
    } else {
        DocumentSymbolResponse::Flat(entries.map(build_flat_symbol).collect())
    })
}
