//! `textDocument/inlayHint`.

use tower_lsp::lsp_types::{InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip};
use treewright_base::TextRange;
use treewright_ide::{self as ide, template_grammar};

use crate::lsp::session::state::Session;

/// The maximum number of bytes that one request parses. Some editors request the hints of a whole
/// file at each keystroke.
const MAX_RANGE_LENGTH: usize = 256 << 10;

pub fn handle_inlay_hint(session: &mut Session, params: InlayHintParams) -> Option<Vec<InlayHint>> {
    let state = &*session.state;
    let file = state.find_file_id(&params.text_document.uri)?;
    let converter = state.get_converter(file)?;
    let cursor_offset = session.cursor_offsets.get(&file).copied().unwrap_or(0);
    let range = limit_range(converter.to_text_range(params.range), cursor_offset);
    let settings = session.hint_settings;
    let hints = if let Some((directory, _)) = state.workspace.get_grammar_file(file) {
        let model = session.get_grammar_model(directory);
        template_grammar::compute_inlay_hints(&directory.grammar, file, range, model, settings)
    } else {
        let context = state.workspace.get_file_context(file)?;
        ide::compute_inlay_hints(context, range, session.get_model(context.corpus), settings)
    };
    let convert_hint = |hint: ide::InlayHint| {
        let position = converter.to_position(hint.offset);
        InlayHint {
            position,
            tooltip: hint.tooltip.map(InlayHintTooltip::String),
            padding_left: Some(position.character > 0 && !hint.text.starts_with(' ')),
            padding_right: Some(position.character == 0),
            label: InlayHintLabel::String(hint.text),
            kind: None,
            text_edits: None,
            data: None,
        }
    };
    Some(hints.into_iter().map(convert_hint).collect())
}

/// Returns the at most [`MAX_RANGE_LENGTH`] bytes of `range` that are nearest to `cursor_offset`.
fn limit_range(range: TextRange, cursor_offset: usize) -> TextRange {
    let range = range.to_range();
    let centered_end = cursor_offset + MAX_RANGE_LENGTH / 2;
    let end = centered_end.max(range.start + MAX_RANGE_LENGTH).min(range.end);
    TextRange::new(end.saturating_sub(MAX_RANGE_LENGTH).max(range.start), end)
}
