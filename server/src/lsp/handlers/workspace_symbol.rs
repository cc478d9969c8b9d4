//! `workspace/symbol`.

use tower_lsp::lsp_types::{SymbolInformation, SymbolKind, WorkspaceSymbolParams};
use treewright_base::FileId;
use treewright_ide::{OutlineEntry, find_sentences_by_id};

use crate::lsp::session::state::Session;
use crate::lsp::workers::request_pool::PendingResponse;

#[expect(deprecated, reason = "the protocol's types cannot be built without their old field")]
pub fn handle_workspace_symbol(
    session: &mut Session,
    params: WorkspaceSymbolParams,
) -> PendingResponse<Option<Vec<SymbolInformation>>> {
    session.spawn_request(move |state, _| {
        let build_symbol = |(file, entry): (FileId, OutlineEntry)| {
            Some(SymbolInformation {
                name: entry.id?,
                container_name: Some(entry.title),
                kind: SymbolKind::STRING,
                location: state.get_location(file, entry.first_word_range)?,
                tags: None,
                deprecated: None,
            })
        };
        let sentences = find_sentences_by_id(state.workspace.corpora(), &params.query);
        Ok(Some(sentences.into_iter().filter_map(build_symbol).collect()))
    })
}
