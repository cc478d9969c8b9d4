//! The bracketed trees in Tsurgeon operations, such as `(VP (RB not=negation) VP@)`.

use crate::error::QueryError;
use crate::lexing::find_unescaped;
use crate::rewrite::tsurgeon::cursor::{Cursor, remove_escapes};

/// The nodes of a tree, in preorder.
#[derive(Debug)]
pub(crate) struct TreeLiteral {
    pub nodes: Vec<LiteralNode>,
}

#[derive(Debug)]
pub(crate) struct LiteralNode {
    pub label: String,
    /// The name after `=`.
    pub name: Option<String>,
    pub parent_index: Option<usize>,
    /// Whether it is a word: it has no brackets, and is not the foot.
    pub is_terminal: bool,
    /// Whether it is marked with `@`.
    pub is_foot: bool,
}

impl TreeLiteral {
    /// Reads a bracketed tree, or a single label.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self, QueryError> {
        let mut nodes = Vec::new();
        let mut open_indexes = Vec::new();
        loop {
            if !open_indexes.is_empty() && cursor.consume(")") {
                open_indexes.pop();
            } else {
                let has_brackets = cursor.consume("(");
                let expected = if has_brackets || nodes.is_empty() { "a label" } else { "`)`" };
                let (text, _) = cursor.read_until(&['(', ')'], expected)?;
                nodes.push(LiteralNode::parse(text, open_indexes.last().copied(), has_brackets));
                open_indexes.extend(has_brackets.then_some(nodes.len() - 1));
            }
            if open_indexes.is_empty() {
                return Ok(Self { nodes });
            }
        }
    }

    /// Returns whether exactly one node is a foot, and that node has no children.
    pub fn is_auxiliary(&self) -> bool {
        let has_foot_parent =
            |node: &LiteralNode| node.parent_index.is_some_and(|index| self.nodes[index].is_foot);
        self.nodes.iter().filter(|node| node.is_foot).count() == 1
            && !self.nodes.iter().any(has_foot_parent)
    }
}

impl LiteralNode {
    /// Parses `label`, `label=name`, `label@`, `label=name@` or `label@=name`.
    fn parse(text: &str, parent_index: Option<usize>, has_brackets: bool) -> Self {
        let (text, has_final_marker) = strip_foot_marker(text);
        let (label, name) = match find_unescaped(text, '=') {
            Some(index) if index + 1 < text.len() => (&text[..index], Some(&text[index + 1..])),
            _ => (text, None),
        };
        let (label, has_inner_marker) = strip_foot_marker(label);
        let is_foot = has_final_marker || has_inner_marker;
        Self {
            label: remove_escapes(label),
            name: name.map(String::from),
            parent_index,
            is_terminal: !has_brackets && !is_foot,
            is_foot,
        }
    }
}

fn strip_foot_marker(text: &str) -> (&str, bool) {
    match text.strip_suffix('@').filter(|rest| !rest.ends_with('\\')) {
        Some(rest) => (rest, true),
        None => (text, false),
    }
}
