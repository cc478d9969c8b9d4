//! Rewrites a block in the standard layout of its own format, token by token.

use crate::conllu::row::{STANDARD_COLUMNS, UNSPECIFIED};
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::{SyntaxNode, SyntaxTree};
use crate::text::lines::iter_lines;

/// Returns the brackets of `tree` on one line, without comments.
pub(super) fn write_single_line_tree(tree: &SyntaxTree) -> String {
    let mut text = String::with_capacity(tree.text().len());
    for token in tree.iter_tokens() {
        match token.kind() {
            SyntaxKind::OpeningBracket if !text.is_empty() => text += " (",
            SyntaxKind::OpeningBracket | SyntaxKind::ClosingBracket | SyntaxKind::Label => {
                text += token.text();
            }
            SyntaxKind::Leaf => {
                for line in iter_lines(token.text()) {
                    text.extend([" ", line.text.trim_ascii()]);
                }
            }
            _ if is_leaf_metadata(token) => {
                text.extend([if text.ends_with('(') { "" } else { " " }, token.text()]);
            }
            _ => {}
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}

/// Returns whether `token` is part of metadata inside a leaf, as in `(N mice (CODE x))`.
pub(super) fn is_leaf_metadata(token: SyntaxNode) -> bool {
    token.kind() == SyntaxKind::Text
        && token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::Brackets)
}

/// Returns the CoNLL-U rows of `tree` with the ten standard columns.
pub(super) fn write_standard_rows(tree: &SyntaxTree) -> String {
    let mut text = String::with_capacity(tree.text().len());
    for row in tree.root().iter_children().filter(|node| node.kind() == SyntaxKind::Row) {
        let cells = STANDARD_COLUMNS.map(|column| {
            row.find_child(SyntaxKind::Cell(column)).map_or(UNSPECIFIED, |cell| cell.text())
        });
        text.extend([cells.join("\t").trim_ascii_end(), "\n"]);
    }
    text
}
