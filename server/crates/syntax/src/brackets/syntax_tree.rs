//! Builds the syntax tree of a bracketed block.

use crate::brackets::lexer::{Lexer, TokenKind};
use crate::brackets::node_parser::parse_block_tree;
use crate::brackets::nodes::Node;
use crate::syntax_tree::builder::SyntaxTreeBuilder;
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::SyntaxTree;

/// Returns the tree of the block `text`: its nodes, each with the tokens directly inside it.
pub(super) fn build_bracket_syntax_tree<'a>(
    text: &'a str,
    metadata_labels: &[String],
) -> SyntaxTree<'a> {
    let mut builder = SyntaxTreeBuilder::new(text);
    let mut nodes = parse_block_tree(text, metadata_labels).nodes.into_iter().peekable();
    let mut open_nodes: Vec<Node> = Vec::new();
    let mut previous_end = 0;
    for token in Lexer::new(text) {
        let range = token.range();
        if range.start < previous_end {
            continue;
        }
        while open_nodes.pop_if(|node| node.range.end <= range.start).is_some() {
            builder.close_node();
        }
        if let Some(node) = nodes.next_if(|node| node.range.start == range.start) {
            builder.open_node(SyntaxKind::Brackets, node.range);
            open_nodes.push(node);
        }
        let (kind, range) = match (token.kind, open_nodes.last()) {
            (TokenKind::Open, _) => (SyntaxKind::OpeningBracket, range),
            (TokenKind::Close, _) => (SyntaxKind::ClosingBracket, range),
            (TokenKind::Comment | TokenKind::UnclosedComment, _) => (SyntaxKind::Comment, range),
            (TokenKind::Conflict, _) => (SyntaxKind::Conflict, range),
            (_, Some(node)) if node.label == range => (SyntaxKind::Label, range),
            (_, Some(node)) if node.is_leaf() && node.word.start == range.start => {
                (SyntaxKind::Leaf, node.word)
            }
            _ => (SyntaxKind::Text, range),
        };
        builder.push_token(kind, range);
        previous_end = range.end;
    }
    builder.finish()
}
