//! `textDocument/hover`.

use tower_lsp::lsp_types::{
    Hover, HoverContents, HoverParams, MarkupContent, MarkupKind, TextDocumentPositionParams,
};
use treewright_ide::{TreeFormat, compute_hover, template_grammar};

use crate::lsp::protocol::markup::{render_markdown, render_plain_text};
use crate::lsp::session::state::Session;

pub fn handle_hover(session: &mut Session, params: HoverParams) -> Option<Hover> {
    let TextDocumentPositionParams { text_document, position } =
        params.text_document_position_params;
    let state = &*session.state;
    let file = state.find_file_id(&text_document.uri)?;
    let converter = state.get_converter(file)?;
    let offset = converter.to_offset(position);
    if state.documents.contains_key(&file) {
        session.cursor_offsets.insert(file, offset);
    }
    let capabilities = state.client.capabilities;
    let tree_format = if capabilities.hover_images { TreeFormat::Svg } else { TreeFormat::Text };
    let hover = if let Some((directory, _)) = state.workspace.get_grammar_file(file) {
        let model = session.get_grammar_model(directory);
        template_grammar::compute_hover(&directory.grammar, file, offset, model, tree_format)?
    } else {
        let context = state.workspace.get_file_context(file)?;
        compute_hover(context, offset, session.get_model(context.corpus), tree_format)?
    };
    let content = if capabilities.hover_markdown {
        MarkupContent { kind: MarkupKind::Markdown, value: render_markdown(&hover.sections) }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: render_plain_text(&hover.sections) }
    };
    let range = Some(converter.to_lsp_range(hover.range));
    Some(Hover { contents: HoverContents::Markup(content), range })
}
