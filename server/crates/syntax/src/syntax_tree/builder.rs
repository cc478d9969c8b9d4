//! Builds a syntax tree from nested ranges.

use treewright_base::TextRange;

use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::{NodeData, SyntaxTree};

/// A tree under construction, to which nodes are added in preorder.
pub(crate) struct SyntaxTreeBuilder<'a> {
    tree: SyntaxTree<'a>,
    /// The index of the innermost node that is not closed.
    open_node: Option<u32>,
}

impl<'a> SyntaxTreeBuilder<'a> {
    /// Starts the tree of `text` with an open root.
    pub fn new(text: &'a str) -> Self {
        let mut builder = Self { tree: SyntaxTree { text, nodes: Vec::new() }, open_node: None };
        builder.open_node(SyntaxKind::Block, TextRange::new(0, text.len()));
        builder
    }

    /// Adds a childless node to the innermost open node.
    #[inline]
    pub fn push_token(&mut self, kind: SyntaxKind, range: TextRange) {
        let subtree_end = self.tree.nodes.len() as u32 + 1;
        self.tree.nodes.push(NodeData { kind, range, parent: self.open_node, subtree_end });
    }

    /// Adds a node that is the parent of those added before the matching `close_node`.
    pub fn open_node(&mut self, kind: SyntaxKind, range: TextRange) {
        self.push_token(kind, range);
        self.open_node = Some(self.tree.nodes.len() as u32 - 1);
    }

    /// Closes the innermost open node.
    pub fn close_node(&mut self) {
        let Some(index) = self.open_node else { return };
        let subtree_end = self.tree.nodes.len() as u32;
        let node = &mut self.tree.nodes[index as usize];
        node.subtree_end = subtree_end;
        self.open_node = node.parent;
    }

    /// Closes all open nodes, and returns the tree.
    pub fn finish(mut self) -> SyntaxTree<'a> {
        while self.open_node.is_some() {
            self.close_node();
        }
        self.tree
    }
}
