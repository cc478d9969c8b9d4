//! Builds the syntax tree of a CoNLL-U block.

use crate::conllu::schema::ColumnSchema;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::paragraphs::build_paragraph_syntax_tree;
use crate::syntax_tree::tree::SyntaxTree;

/// Returns the tree of the block `text`, which has the columns of `schema`.
pub(super) fn build_conllu_syntax_tree<'a>(text: &'a str, schema: &ColumnSchema) -> SyntaxTree<'a> {
    build_paragraph_syntax_tree(text, |builder, _, row| {
        for (index, cell) in row.split('\t').enumerate() {
            let column = schema.columns().get(index).copied().flatten();
            builder.push_token(SyntaxKind::Cell(column), cell.range());
        }
    })
}
