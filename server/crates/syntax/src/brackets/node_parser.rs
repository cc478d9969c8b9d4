//! Parses tokens into nodes, and either reports errors or recovers from them.

use treewright_base::TextRange;

use crate::brackets::bracketed_words::{may_be_bracketed_word, merge_bracketed_words};
use crate::brackets::lexer::{Lexer, Token, TokenKind};
use crate::brackets::metadata::{allows_empty_nodes, starts_leaf_metadata};
use crate::brackets::node_errors::{
    build_bracket_after_word_error, build_empty_node_error, build_extra_bracket_error,
    build_unclosed_comment_error, build_unclosed_tree_error, build_unexpected_word_error,
    detect_escaped_closing_brackets,
};
use crate::brackets::nodes::{Node, NodeTree};
use crate::brackets::recovery::Recovery;
use crate::brackets::unescaped_brackets::detect_unescaped_brackets;
use crate::brackets::unsupported_formats::check_not_ccg_derivation;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::model::limits::MAX_DEPTH;

/// Diagnosing an error takes time linear in the tree, so their number is bounded.
const MAX_ERROR_COUNT: usize = 20;

struct NodeParser<'a, 'l> {
    tree: NodeTree<'a>,
    metadata_labels: &'l [String],
    open_nodes: Vec<usize>,
    /// The empty nodes that may be bracketed words.
    atom_indices: Vec<usize>,
    /// The end of the last token that is part of a node.
    previous_end: usize,
    errors: Vec<SyntaxError>,
    /// Whether further errors are reported. They could be consequences of an earlier one.
    is_reporting: bool,
    /// If present, all of the text is parsed, and unbalanced brackets are compensated for.
    recovery: Option<Recovery>,
}

/// Parses the first tree in `text`, or returns its errors. `metadata_labels` extends the built-in
/// labels of the nodes that may be empty or inside a leaf.
pub(super) fn parse_first_tree<'a>(
    text: &'a str,
    metadata_labels: &[String],
) -> Result<NodeTree<'a>, Vec<SyntaxError>> {
    let (tree, errors) = NodeParser::new(text, metadata_labels, None).parse();
    if errors.is_empty() {
        return Ok(tree);
    }
    let cause = detect_escaped_closing_brackets(text).or_else(|| detect_unescaped_brackets(text));
    Err(cause.map_or(errors, |error| vec![error]))
}

/// Parses all of the block `text`, whatever errors it has. After an error there may be several
/// outermost nodes, a node may be empty, and a word between nodes is a leaf without brackets.
pub(super) fn parse_block_tree<'a>(text: &'a str, metadata_labels: &[String]) -> NodeTree<'a> {
    match parse_first_tree(text, metadata_labels) {
        Ok(tree) if tree.text.len() == text.len() => tree,
        _ => NodeParser::new(text, metadata_labels, Some(Recovery::new(text))).parse().0,
    }
}

impl<'a, 'l> NodeParser<'a, 'l> {
    fn new(text: &'a str, metadata_labels: &'l [String], recovery: Option<Recovery>) -> Self {
        Self {
            tree: NodeTree::new(text),
            metadata_labels,
            open_nodes: Vec::with_capacity(32),
            atom_indices: Vec::new(),
            previous_end: 0,
            errors: Vec::new(),
            is_reporting: recovery.is_none(),
            recovery,
        }
    }

    fn parse(mut self) -> (NodeTree<'a>, Vec<SyntaxError>) {
        let text = self.tree.text;
        for token in Lexer::new(text) {
            match (token.kind, self.open_nodes.last().copied()) {
                (TokenKind::Comment, _) => {}
                (TokenKind::UnclosedComment, _) => {
                    self.report_error(|_| build_unclosed_comment_error(token));
                }
                (TokenKind::Open, None)
                    if !self.tree.nodes.is_empty() && self.recovery.is_none() =>
                {
                    self.tree.text = &text[..token.start];
                    break;
                }
                (TokenKind::Open, _) => self.open_node(token),
                (TokenKind::Close, Some(index)) => self.read_closing_bracket(index, token),
                (TokenKind::Close, None) => {
                    self.report_error(|_| build_extra_bracket_error(text, token.start));
                }
                (TokenKind::Conflict, _) if self.recovery.is_some() => {}
                (_, Some(index)) => self.read_atom(index, token),
                (_, None) => {
                    self.report_error(|tree| {
                        build_unexpected_word_error(tree, token.range(), None)
                    });
                }
            }
        }
        if let Some(&root) = self.open_nodes.first() {
            let (count, end) = (self.open_nodes.len(), self.previous_end);
            self.report_error(|tree| build_unclosed_tree_error(&tree.nodes[root], count, end));
            while !self.open_nodes.is_empty() {
                self.close_node();
            }
        }
        if !self.atom_indices.is_empty() && self.errors.is_empty() {
            self.errors.extend(merge_bracketed_words(&mut self.tree, &self.atom_indices).err());
        }
        (self.tree, self.errors)
    }

    #[cold]
    fn report_error(&mut self, build_error: impl FnOnce(&NodeTree) -> SyntaxError) {
        use SyntaxErrorKind::{EmptyNode, WordBetweenNodes};
        if self.is_reporting {
            let error = build_error(&self.tree);
            let is_local = matches!(error.kind, EmptyNode | WordBetweenNodes);
            self.errors.push(error);
            self.is_reporting = is_local && self.errors.len() < MAX_ERROR_COUNT;
        }
    }

    #[inline]
    fn open_node(&mut self, bracket: Token) {
        let text = self.tree.text;
        match self.open_nodes.last() {
            Some(&parent)
                if self.tree.nodes[parent].is_leaf()
                    && !starts_leaf_metadata(&text[bracket.end..], self.metadata_labels) =>
            {
                self.report_error(|tree| build_bracket_after_word_error(tree, parent, bracket));
                self.end_leaf(parent);
            }
            Some(_) => {}
            None => {
                if let Err(error) = check_not_ccg_derivation(text, bracket.start) {
                    self.report_error(|_| error);
                }
            }
        }
        if self.recovery.is_some() {
            self.restore_depth(bracket);
        }
        self.open_nodes.push(self.tree.nodes.len());
        self.tree.nodes.push(Node {
            range: bracket.range(),
            label: TextRange::new(bracket.end, bracket.end),
            word: TextRange::default(),
            subtree_end: 0,
        });
        self.previous_end = bracket.end;
    }

    /// Handles a bracket after the word of the open node `leaf`: closes the leaf if a closing
    /// bracket is missing, and otherwise makes the word a child.
    #[cold]
    fn end_leaf(&mut self, leaf: usize) {
        match &mut self.recovery {
            Some(recovery) if recovery.unclosed_count > 0 => {
                recovery.unclosed_count -= 1;
                self.close_node();
            }
            _ => {
                let word = std::mem::take(&mut self.tree.nodes[leaf].word);
                self.truncate_nodes(leaf + 1);
                self.push_bare_word(word);
            }
        }
    }

    /// Closes or reopens nodes until the depth of `bracket` agrees with its indentation, or the
    /// brackets are balanced.
    #[cold]
    fn restore_depth(&mut self, bracket: Token) {
        let Some(mut recovery) = self.recovery.take() else { return };
        recovery.record_column(self.tree.text, bracket, self.tree.nodes.len());
        let starts_line = bracket.line_start.is_some();
        while recovery.unclosed_count > 0
            && starts_line
            && let [_, .., index] = self.open_nodes[..]
            && !recovery.is_indented_under(index)
        {
            recovery.unclosed_count -= 1;
            self.close_node();
        }
        while recovery.unclosed_count < 0
            && let Some(index) = recovery.closed_nodes.pop()
            && !self.tree.nodes[index].is_leaf()
            && (self.open_nodes.is_empty() || starts_line && recovery.is_indented_under(index))
        {
            recovery.unclosed_count += 1;
            self.open_nodes.push(index);
        }
        recovery.closed_nodes.clear();
        self.recovery = Some(recovery);
    }

    /// Makes `atom` the label of the open node `index`, or a part of its word.
    #[inline]
    fn read_atom(&mut self, index: usize, atom: Token) {
        let range = atom.range();
        let has_children = index + 1 < self.tree.nodes.len();
        let node = &mut self.tree.nodes[index];
        if has_children {
            self.report_error(|tree| build_unexpected_word_error(tree, range, Some(index)));
            self.push_bare_word(range);
        } else if node.label.is_empty() {
            node.label = range;
        } else {
            node.word = if node.is_leaf() { node.word.cover(range) } else { range };
        }
        self.previous_end = atom.end;
    }

    /// Adds a leaf with neither brackets nor a label for the text at `word`.
    fn push_bare_word(&mut self, word: TextRange) {
        let label = TextRange { end: word.start, ..word };
        let subtree_end = self.tree.nodes.len() + 1;
        self.tree.nodes.push(Node { range: word, label, word, subtree_end });
        if let Some(recovery) = &mut self.recovery {
            recovery.closed_nodes.clear();
        }
    }

    /// Closes the innermost open node, which has `index`, at `bracket`.
    #[inline]
    fn read_closing_bracket(&mut self, index: usize, bracket: Token) {
        let node = &mut self.tree.nodes[index];
        let is_leaf = node.is_leaf();
        if is_leaf {
            // A thin or no-break space directly after the word is part of it.
            let trailing_text = &self.tree.text[node.word.end as usize..bracket.start];
            node.word.end +=
                trailing_text.bytes().take_while(|byte| !byte.is_ascii()).count() as u32;
        }
        let is_empty = !is_leaf && index + 1 == self.tree.nodes.len() && !self.is_in_metadata();
        self.previous_end = bracket.end;
        self.close_node();
        if is_empty && may_be_bracketed_word(&self.tree, index) {
            self.atom_indices.push(index);
        } else if is_empty {
            self.report_error(|tree| build_empty_node_error(tree, index));
        }
        if let Some(recovery) = &mut self.recovery {
            recovery.closed_nodes.push(index);
        }
    }

    /// Closes the innermost open node after the last token.
    #[inline]
    fn close_node(&mut self) {
        let Some(index) = self.open_nodes.pop() else { return };
        if self.tree.nodes[index].is_leaf() && index + 1 < self.tree.nodes.len() {
            // Metadata inside a leaf is part of its text, so that edits keep the two together.
            self.truncate_nodes(index + 1);
        }
        let subtree_end = self.tree.nodes.len();
        let node = &mut self.tree.nodes[index];
        node.range.end = self.previous_end as u32;
        node.subtree_end = subtree_end;
    }

    /// Removes the closed nodes from index `node_count` on.
    fn truncate_nodes(&mut self, node_count: usize) {
        self.tree.nodes.truncate(node_count);
        while self.atom_indices.pop_if(|index| *index >= node_count).is_some() {}
        if let Some(recovery) = &mut self.recovery {
            recovery.closed_nodes.clear();
        }
    }

    /// Returns whether one of the innermost open nodes allows empty nodes.
    fn is_in_metadata(&self) -> bool {
        self.open_nodes.iter().rev().take(MAX_DEPTH).any(|&index| {
            allows_empty_nodes(
                self.tree.get_text(self.tree.nodes[index].label),
                self.metadata_labels,
            )
        })
    }
}
