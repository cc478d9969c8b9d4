//! `textDocument/selectionRange`.

use tower_lsp::lsp_types::{Position, Range, SelectionRange, SelectionRangeParams};
use treewright_ide::compute_selection_ranges;

use crate::lsp::session::state::Session;

/// Each range nests the response one level deeper, and JSON parsers reject much deeper nesting.
const MAX_NESTING_DEPTH: usize = 100;

pub fn handle_selection_range(
    session: &mut Session,
    params: SelectionRangeParams,
) -> Option<Vec<SelectionRange>> {
    let (context, converter) = session.state.find_corpus_file(&params.text_document.uri)?;
    let build_selection = |position: Position| {
        let mut ranges = compute_selection_ranges(context, converter.to_offset(position));
        if ranges.len() > MAX_NESTING_DEPTH {
            // The outermost range is kept.
            ranges.drain(MAX_NESTING_DEPTH - 1..ranges.len() - 1);
        }
        let mut selection = None;
        for range in ranges.into_iter().rev() {
            let parent = selection.map(Box::new);
            selection = Some(SelectionRange { range: converter.to_lsp_range(range), parent });
        }
        selection.unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
    };
    Some(params.positions.into_iter().map(build_selection).collect())
}
