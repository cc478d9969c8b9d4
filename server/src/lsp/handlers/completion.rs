//! `textDocument/completion`.

use tower_lsp::lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionList,
    CompletionParams, CompletionResponse, TextDocumentPositionParams, TextEdit,
};
use treewright_base::{escape_control_characters, format_probability};
use treewright_ide as ide;

use crate::lsp::session::documents::refresh_document;
use crate::lsp::session::state::Session;

/// The characters that precede a field in any of the formats.
pub const TRIGGER_CHARACTERS: [&str; 6] = [" ", "\t", "(", "%", "=", "|"];

pub fn handle_completion(
    session: &mut Session,
    params: CompletionParams,
) -> Option<CompletionResponse> {
    let TextDocumentPositionParams { text_document, position } = params.text_document_position;
    refresh_document(session, &text_document.uri);
    let (context, converter) = session.state.find_corpus_file(&text_document.uri)?;
    let offset = converter.to_offset(position);
    let mut list = ide::compute_completions(context, offset, session.get_model(context.corpus))?;
    let range = converter.to_lsp_range(list.range);
    // Clients filter by the text before the cursor, which may be the placeholder.
    let typed_text = context.file.document.rope().byte_slice(list.range.start as usize..offset);
    let filter_prefix = if typed_text.get_char(0) == Some('_') { "_" } else { "" };
    // Without an item for a new name, Enter would leave the placeholder and split the sentence.
    let typed_name = typed_text.to_string().strip_prefix('_').unwrap_or_default().to_owned();
    if !typed_name.is_empty() && !list.items.iter().any(|item| item.matches_prefix(&typed_name)) {
        list.items.insert(0, ide::CompletionItem::new(typed_name, None));
    }
    let supports_label_details = session.state.client.capabilities.completion_label_details;
    let convert_item = |(rank, item): (usize, ide::CompletionItem)| {
        let label = match &item.head_word {
            Some(head_word) => format!("{} {head_word}", item.text),
            None => item.text.clone(),
        };
        let percentage = item.probability.map(format_probability);
        CompletionItem {
            kind: Some(CompletionItemKind::VALUE),
            label_details: supports_label_details.then(|| CompletionItemLabelDetails {
                detail: None,
                description: percentage.clone(),
            }),
            detail: percentage,
            sort_text: Some(format!("{rank:05}")),
            filter_text: Some(format!("{filter_prefix}{label}")),
            preselect: (rank == 0).then_some(true),
            text_edit: Some(TextEdit::new(range, item.text).into()),
            label: escape_control_characters(&label).into(),
            ..CompletionItem::default()
        }
    };
    let items = list.items.into_iter().enumerate().map(convert_item).collect();
    // Further typing may change the list, as `NP-` does.
    Some(CompletionList { is_incomplete: true, items }.into())
}
