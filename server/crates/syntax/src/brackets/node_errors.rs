//! Diagnoses brackets that do not form a tree.

use treewright_base::{TextEdit, TextRange};

use crate::brackets::escaping::escape_brackets;
use crate::brackets::lexer::{Lexer, Token, TokenKind, count_unclosed_brackets};
use crate::brackets::nodes::{Node, NodeTree};
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::characters::is_space;
use crate::text::quoting::quote_excerpt;

/// Returns the error for node `index`, which has neither a word nor children.
pub(super) fn build_empty_node_error(tree: &NodeTree, index: usize) -> SyntaxError {
    let node = tree.nodes[index];
    let start = node.range.start as usize;
    let end = node.range.end as usize;
    let follows_label = tree.nodes[..index]
        .last()
        .is_some_and(|previous| previous.subtree_end == 0 && !previous.label.is_empty());
    if node.range.len() == 2 && follows_label && count_unclosed_brackets(tree.text) > 0 {
        return build_unescaped_bracket_error(start).with_fix(
            FixKind::EscapeBracket,
            [TextEdit::replace_range(TextRange::new(start, start + 1), escape_brackets("("))],
        );
    }
    let message = format!(
        "{} is empty. A node holds a class and a word, or a label and other nodes.",
        quote_excerpt(tree.get_text(node.range))
    );
    let error = SyntaxError::new(SyntaxErrorKind::EmptyNode, node.range, message);
    // As in `(NNlaser)`, the space between a class and its word may be missing.
    let label = tree.get_text(node.label);
    if label.starts_with(char::is_uppercase) && label.contains(char::is_lowercase) {
        return error;
    }
    let removed_range = TextRange::new(tree.text[..start].trim_end_matches(' ').len(), end);
    error.with_fix(FixKind::RemoveEmptyNode, [TextEdit::replace_range(removed_range, "")])
}

/// Returns the error for an opening `bracket` that follows the word of node `leaf`.
pub(super) fn build_bracket_after_word_error(
    tree: &NodeTree,
    leaf: usize,
    bracket: Token,
) -> SyntaxError {
    let word = tree.nodes[leaf].word;
    let rest = &tree.text[bracket.start..];
    let adjacent_text = &rest[..rest.find(is_space).unwrap_or(rest.len())];
    if word.end as usize != bracket.start || !adjacent_text.contains(')') {
        if count_unclosed_brackets(tree.text) <= 0 {
            return build_unexpected_word_error(tree, word, Some(leaf));
        }
        return SyntaxError::new(
            SyntaxErrorKind::UnclosedLeaf,
            word,
            format!("A `)` is missing after {}.", quote_excerpt(tree.get_text(word))),
        )
        .with_fix(FixKind::CloseLeaf, [TextEdit::insert(word.end as usize, ")")]);
    }
    // The word extends to the bracket that closes its leaf, or has an unmatched `(` as in `:-(`.
    let mut depth = 0;
    let closes_leaf = |character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0
    };
    let balanced_length =
        adjacent_text.find(closes_leaf).filter(|_| count_unclosed_brackets(tree.text) <= 0);
    let word_suffix = &adjacent_text[..balanced_length.or(adjacent_text.find(')')).unwrap_or(1)];
    let range = TextRange::new(bracket.start, bracket.start + word_suffix.len());
    build_unescaped_bracket_error(bracket.start).with_fix(
        FixKind::EscapeBracketsInWord,
        [TextEdit::replace_range(range, escape_brackets(word_suffix))],
    )
}

/// Returns the error for the atom at `range`, which is not in a leaf. `parent` is the enclosing
/// node.
pub(super) fn build_unexpected_word_error(
    tree: &NodeTree,
    range: TextRange,
    parent: Option<usize>,
) -> SyntaxError {
    let word = tree.get_text(range);
    if parent.is_none() {
        let advice = "Move it into one, or start a comment with `;;`.";
        return SyntaxError::new(
            SyntaxErrorKind::WordOutsideTree,
            range,
            format!("{} stands outside any tree. {advice}", quote_excerpt(word)),
        );
    }
    let message = format!(
        "{} stands between nodes. Give it brackets and a class of its own, or remove it.",
        quote_excerpt(word)
    );
    SyntaxError::new(SyntaxErrorKind::WordBetweenNodes, range, message)
        .with_fix(FixKind::MarkAsWord, [TextEdit::replace_range(range, format!("(_ {word})"))])
}

/// Returns the error for the unmatched `)` at `offset` in `text`.
pub(super) fn build_extra_bracket_error(text: &str, offset: usize) -> SyntaxError {
    let range = TextRange::new(offset, offset + 1);
    let is_tree_start = |token: &Token| token.kind == TokenKind::Open && token.depth == 0;
    if Lexer::new(&text[..offset]).filter(is_tree_start).count() > 1 {
        let message = "This `)` closes nothing, because the tree has closed before its end. Look \
                       for a `)` too many, or a missing `(`, earlier in the tree.";
        return SyntaxError::new(SyntaxErrorKind::TreeClosedEarly, range, message);
    }
    let is_unmatched = |token: &Token| token.kind == TokenKind::Close && token.depth == 0;
    let unmatched_tokens = Lexer::new(text).filter(is_unmatched);
    SyntaxError::new(
        SyntaxErrorKind::ExtraClosingBracket,
        range,
        "This `)` closes nothing. Remove it, or add the `(` that it belongs to.",
    )
    .with_fix(
        FixKind::RemoveExtraBrackets,
        unmatched_tokens.map(|token| TextEdit::replace_range(token.range(), "")),
    )
}

/// Returns an error if the only missing closing brackets in `text` are escaped by backslashes.
pub(super) fn detect_escaped_closing_brackets(text: &str) -> Option<SyntaxError> {
    let is_escaped_bracket =
        |token: &Token| token.kind == TokenKind::Atom && &text[token.start..token.end] == "\\)";
    let tokens: Vec<Token> = Lexer::new(text).filter(is_escaped_bracket).collect();
    let first =
        tokens.first().filter(|_| count_unclosed_brackets(text) == tokens.len() as isize)?;
    let message =
        "`\\)` is the word `)`, so this tree is not closed. Write the word `\\` as `\\\\`.";
    let edits = tokens.iter().map(|token| TextEdit::insert(token.start, "\\"));
    Some(
        SyntaxError::new(SyntaxErrorKind::EscapedClosingBracket, first.range(), message)
            .with_fix(FixKind::EscapeBackslash, edits),
    )
}

fn build_unescaped_bracket_error(offset: usize) -> SyntaxError {
    SyntaxError::new(
        SyntaxErrorKind::UnescapedBracket,
        TextRange::new(offset, offset + 1),
        "A bracket in a word must be escaped: write `-LRB-` for `(` and `-RRB-` for `)`.",
    )
}

pub(super) fn build_unclosed_comment_error(token: Token) -> SyntaxError {
    SyntaxError::new(
        SyntaxErrorKind::UnclosedComment,
        TextRange::new(token.start, token.start + 2),
        "This comment is never closed, so it hides the rest of the file. End it with `*/`.",
    )
}

/// Returns the error for the tree at `root`, which needs `missing_count` closing brackets at `end`.
pub(super) fn build_unclosed_tree_error(
    root: &Node,
    missing_count: usize,
    end: usize,
) -> SyntaxError {
    let message = format!(
        "This tree is not closed: it lacks {missing_count} `)`. If it goes on below, indent those \
         lines, since a `(` in the first column starts a new tree."
    );
    SyntaxError::new(SyntaxErrorKind::UnclosedTree, root.opening_range(), message)
        .with_fix(FixKind::CloseTree, [TextEdit::insert(end, ")".repeat(missing_count))])
}
