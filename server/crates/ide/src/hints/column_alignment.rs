//! Pads the cells of CoNLL-U rows with inlay hints, so that each sentence shows as a table.

use treewright_base::TextRange;
use treewright_syntax::{Block, Document, SyntaxKind};
use unicode_width::UnicodeWidthStr;

/// A wider cell does not widen its column, so that one URL does not push the tree off the screen.
const MAX_COLUMN_WIDTH: usize = 72;

/// Returns the block-relative end offset of each cell of `block` that is narrower than its column,
/// with the missing width. `get_extra_width` returns the width of the other hints in a range.
pub(crate) fn compute_cell_padding(
    document: &Document,
    block: &Block,
    get_extra_width: impl Fn(TextRange) -> usize,
) -> Vec<(usize, usize)> {
    let tree = document.build_syntax_tree(block);
    // The column index, end offset and width of each cell that another follows.
    let mut cells = Vec::new();
    let mut column_widths = Vec::new();
    for row in tree.iter_nodes().filter(|node| node.kind() == SyntaxKind::Row) {
        let mut row_cells: Vec<_> =
            row.iter_children().filter(|node| matches!(node.kind(), SyntaxKind::Cell(_))).collect();
        row_cells.pop();
        column_widths.resize(column_widths.len().max(row_cells.len()), 0);
        for (column, cell) in row_cells.into_iter().enumerate() {
            let width = cell.text().width() + get_extra_width(cell.range());
            if width <= MAX_COLUMN_WIDTH {
                column_widths[column] = width.max(column_widths[column]);
                cells.push((column, cell.range().end as usize, width));
            }
        }
    }
    let padding =
        cells.into_iter().map(|(column, end, width)| (end, column_widths[column] - width));
    padding.filter(|&(_, width)| width > 0).collect()
}
