//! The kinds of the nodes of a syntax tree.

use crate::conllu::row::Column;

/// The syntactic function of a node. It follows from the node's position, whatever its text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxKind {
    /// The root, which covers the whole block.
    Block,
    /// A comment, with its delimiters.
    Comment,
    /// A merge conflict, with its markers.
    Conflict,
    /// Text that has no function in the format, such as a word outside any tree.
    Text,
    /// A line of CoNLL-U or `.wca` that is not a comment, without its indentation.
    Row,

    /// The untrimmed, possibly empty text between two tabs of a CoNLL-U row. The column is `None`
    /// if it is project-specific, or if the row has too many cells.
    Cell(Option<Column>),

    /// A pair of brackets with its content. In a tree with errors, either bracket may be missing.
    Brackets,
    /// A `(`.
    OpeningBracket,
    /// A `)`.
    ClosingBracket,
    /// The whole label after a `(`.
    Label,
    /// The whole text after the label of a leaf.
    Leaf,

    /// The `word:`, `class:` or `action:` that starts a line of `.wca`.
    Heading,
    /// A word in `.wca`.
    Form,
    /// A class in `.wca`, with its sense.
    Class,
    /// A keyword with its label, if it has one.
    Action,
    /// The first field of an action, which may be misspelled.
    Keyword,
    /// The phrase label or relation of an action.
    ActionLabel,
}

impl SyntaxKind {
    /// Returns whether a node of this kind is a token, which never has children.
    pub fn is_token(self) -> bool {
        !matches!(self, Self::Block | Self::Row | Self::Brackets | Self::Action)
    }
}
