//! The nodes of a block in a flat array, and a cursor over them.

use treewright_base::TextRange;

use crate::syntax_tree::kind::SyntaxKind;

/// The text of a block as nested ranges. Every text has a tree. Ranges are relative to the block.
///
/// The tokens and the trivia between them tile the text. Trivia is whitespace, a byte order mark,
/// and the commas between the actions of `.wca`.
#[derive(Clone, Debug)]
pub struct SyntaxTree<'a> {
    pub(super) text: &'a str,
    /// The nodes in preorder.
    pub(super) nodes: Vec<NodeData>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NodeData {
    pub kind: SyntaxKind,
    pub range: TextRange,
    pub parent: Option<u32>,
    /// The index after the last descendant.
    pub subtree_end: u32,
}

/// A node of a [`SyntaxTree`].
#[derive(Clone, Copy)]
pub struct SyntaxNode<'t> {
    tree: &'t SyntaxTree<'t>,
    index: usize,
}

impl<'a> SyntaxTree<'a> {
    /// Returns the text of the block.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Returns the node of kind [`SyntaxKind::Block`].
    pub fn root(&self) -> SyntaxNode<'_> {
        SyntaxNode { tree: self, index: 0 }
    }

    /// Returns all nodes in preorder.
    pub fn iter_nodes(&self) -> impl DoubleEndedIterator<Item = SyntaxNode<'_>> {
        (0..self.nodes.len()).map(|index| SyntaxNode { tree: self, index })
    }

    /// Returns the tokens in text order.
    pub fn iter_tokens(&self) -> impl DoubleEndedIterator<Item = SyntaxNode<'_>> {
        self.iter_nodes().filter(|node| node.kind().is_token())
    }

    /// Returns the token that contains `offset` or ends at it. At the boundary of two tokens, it
    /// returns the first unless that is a bracket.
    pub fn find_token_at(&self, offset: usize) -> Option<SyntaxNode<'_>> {
        let is_bracket = |token: &SyntaxNode| {
            matches!(token.kind(), SyntaxKind::OpeningBracket | SyntaxKind::ClosingBracket)
        };
        let tokens = self.iter_tokens().filter(|token| token.range().contains_inclusive(offset));
        tokens.min_by_key(is_bracket)
    }

    /// Returns the last token that ends at or before `offset`.
    pub fn find_token_before(&self, offset: usize) -> Option<SyntaxNode<'_>> {
        self.iter_tokens().rfind(|token| token.range().end as usize <= offset)
    }
}

impl<'t> SyntaxNode<'t> {
    /// Returns the kind.
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        self.tree.nodes[self.index].kind
    }

    /// Returns the range, which contains those of the children.
    #[inline]
    pub fn range(self) -> TextRange {
        self.tree.nodes[self.index].range
    }

    /// Returns the text of the range.
    #[inline]
    pub fn text(self) -> &'t str {
        &self.tree.text[self.range().to_range()]
    }

    /// Returns the parent, or `None` for the root.
    pub fn parent(self) -> Option<Self> {
        Some(Self { index: self.tree.nodes[self.index].parent? as usize, ..self })
    }

    /// Returns the children in text order.
    pub fn iter_children(self) -> impl Iterator<Item = Self> + Clone {
        let get_end = move |index: usize| self.tree.nodes[index].subtree_end as usize;
        let to_child = move |index| (index < get_end(self.index)).then_some(Self { index, ..self });
        std::iter::successors(to_child(self.index + 1), move |child| to_child(get_end(child.index)))
    }

    /// Returns the first child of `kind`.
    pub fn find_child(self, kind: SyntaxKind) -> Option<Self> {
        self.iter_children().find(|child| child.kind() == kind)
    }
}
