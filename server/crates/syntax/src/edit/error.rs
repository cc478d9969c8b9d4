//! The reasons why an edit is refused.

/// The reason why a [`TreeEdit`](crate::TreeEdit) cannot be applied or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum TreeEditError {
    #[error("The sentence has a syntax error that prevents editing. Fix it first.")]
    UnreadableSentence,
    #[error("The node is not in the sentence.")]
    UnknownNode,
    #[error("{format} cannot represent {content}.")]
    Unsupported { format: &'static str, content: &'static str },
    #[error("This edit requires {expected}.")]
    WrongNodeKind { expected: &'static str },
    #[error("`{value}` is not a valid {attribute}.")]
    InvalidValue { attribute: &'static str, value: String },
    #[error("The new parent is inside the moved node, so the edit would create a cycle.")]
    Cycle,
    #[error("The edit would reorder the words.")]
    ReorderedWords,
    #[error("The nodes are not adjacent.")]
    NotAdjacent,
    #[error("The nodes do not have the same parent.")]
    NotSiblings,
    #[error("The edit would remove a phrase with an index or a note.")]
    IndexedPhraseRemoved,
    #[error("The result is not a tree: {cause}.")]
    InvalidTree { cause: String },
}
