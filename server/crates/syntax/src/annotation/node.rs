//! The identifiers and kinds of the nodes of an annotation tree.

/// Identifies a node of one tree. A tree that is read from text numbers its nodes in document
/// order. Edits never change or reuse an ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

/// The function of a node in its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// The node [`NodeId::SENTENCE`], which has the metadata comments. It is the parent of the
    /// outermost brackets, or of each word with HEAD 0.
    Sentence,
    /// Brackets that are not a constituent: the wrapper, or an unlabelled pair.
    Grouping,
    /// A constituent, which may contain only empty elements.
    Phrase,
    /// A word together with its class.
    Word,
    /// A trace or other empty leaf, or a CoNLL-U row such as `8.1`.
    EmptyElement,
    /// A CoNLL-U row such as `3-4`.
    MultiwordToken,
    /// A bracketed node such as `ID` or `CODE`, or one of its descendants.
    Metadata,
}

impl NodeId {
    /// The first node of every tree.
    pub const SENTENCE: Self = Self(0);

    /// Creates the ID of the node at `index`.
    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Returns the index of the node, for tables with an entry for each node.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
