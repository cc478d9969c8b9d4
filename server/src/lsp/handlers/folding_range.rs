//! `textDocument/foldingRange`.

use tower_lsp::lsp_types::{FoldingRange, FoldingRangeParams};
use treewright_base::TextRange;
use treewright_ide::collect_sentence_ranges;

use crate::lsp::session::state::Session;

/// Returns a range for each sentence of more than one line.
pub fn handle_folding_range(
    session: &mut Session,
    params: FoldingRangeParams,
) -> Option<Vec<FoldingRange>> {
    let (context, _) = session.state.find_corpus_file(&params.text_document.uri)?;
    let text = context.file.document.rope();
    let convert_range = |range: TextRange| {
        let start_line = text.byte_to_line(range.start as usize) as u32;
        let end_line = text.byte_to_line(range.end as usize) as u32;
        (start_line < end_line).then(|| FoldingRange {
            start_line,
            end_line,
            ..FoldingRange::default()
        })
    };
    Some(collect_sentence_ranges(context).into_iter().filter_map(convert_range).collect())
}
