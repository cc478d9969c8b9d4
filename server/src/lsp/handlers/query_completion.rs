//! `textDocument/completion` in a query file or script.

use tower_lsp::lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    TextEdit,
};
use treewright_base::{TextRange, escape_control_characters};
use treewright_ide::complete_query;

use crate::lsp::session::query_files::{QueryFile, find_query_file};
use crate::lsp::session::workspace_state::WorkspaceState;

/// Returns the completions at `params`, or `None` if that is not a position in a query file.
pub fn complete_query_file(
    state: &WorkspaceState,
    params: &CompletionParams,
) -> Option<CompletionResponse> {
    // The other trigger characters precede a field only in a corpus file.
    let trigger = params.context.as_ref().and_then(|context| context.trigger_character.as_deref());
    if trigger.is_some_and(|trigger| !matches!(trigger, "=" | "|")) {
        return None;
    }
    let cursor = &params.text_document_position;
    let file = state.find_file_id(&cursor.text_document.uri)?;
    let QueryFile { kind, text, corpus, .. } = find_query_file(state, file)?;
    let converter = state.create_converter(text, true);
    let offset = converter.to_offset(cursor.position);
    let line_prefix = text.byte_slice(text.line_to_byte(text.byte_to_line(offset))..offset);
    let list = complete_query(corpus?, kind.language, &line_prefix.to_string())?;
    let range = converter.to_lsp_range(TextRange::new(offset - list.typed_length, offset));
    let convert_item = |(rank, (value, literal)): (usize, (String, String))| CompletionItem {
        label: escape_control_characters(&value).into(),
        kind: Some(CompletionItemKind::VALUE),
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit::new(range, literal).into()),
        ..CompletionItem::default()
    };
    let items = list.items.into_iter().enumerate().map(convert_item).collect();
    Some(CompletionList { is_incomplete: true, items }.into())
}
