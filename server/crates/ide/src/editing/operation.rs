//! The operations that a user applies to a tree, and the reasons for refusing one.

use treewright_lint::sentence_edit::SentenceEditError;
use treewright_syntax::{NodeId, TreeEditError};

/// One user action on the tree of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
pub enum Operation {
    /// Makes `parent` the head or the enclosing phrase of `node`.
    Reattach { node: NodeId, parent: NodeId },
    /// Creates a phrase with `label` over the words and empty elements from `first` to `last`.
    Wrap { first: NodeId, last: NodeId, label: String },
    /// Replaces the phrase `node` by its children, or the multiword token `node` by its words.
    Unwrap { node: NodeId },
    /// Sets the attribute `name` of `node` to `value`, or removes it if `value` is empty.
    SetAttribute { node: NodeId, name: String, value: String },
    /// Adds the function tag `tag` to `node`, or removes it if `node` has it.
    ToggleFunctionTag { node: NodeId, tag: String },
    /// Inserts an empty element with `form` before `node`, or after it if `is_after`. Only brackets
    /// have a `label`.
    InsertEmptyElement { node: NodeId, is_after: bool, form: String, label: Option<String> },
    /// Deletes the empty element `node`, or the phrase `node` that has no words.
    DeleteEmptyElement { node: NodeId },
    /// Gives `node` the index of `antecedent`.
    Coindex { node: NodeId, antecedent: NodeId },
    /// Adds the enhanced arc from `head` to `node` with `relation`.
    AddEnhancedArc { node: NodeId, head: NodeId, relation: String },
    /// Removes the enhanced arc from `head` to `node` with `relation`.
    RemoveEnhancedArc { node: NodeId, head: NodeId, relation: String },
    /// Splits the word `node` into words with `forms`.
    SplitWord { node: NodeId, forms: Vec<String> },
    /// Merges the words from `first` to `last`.
    MergeWords { first: NodeId, last: NodeId },
    /// Creates a multiword token with `form` over the words from `first` to `last`.
    MakeMultiwordToken { first: NodeId, last: NodeId, form: String },
    /// Starts a new sentence at the first word of `node`.
    SplitSentence { node: NodeId },
    /// Appends the next sentence of the file.
    MergeSentences,
    /// Resolves the parser's first difference at `node` in the parser's favour.
    AcceptNode { node: NodeId },
    /// Parses the sentence again, keeping the arcs or subtrees of the `pinned` nodes.
    Reparse { pinned: Vec<NodeId> },
    /// Writes the proposal of an unfinished sentence. A finished sentence is unchanged.
    AcceptSentence,
}

/// The reason why an [`Operation`] is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum OperationError {
    #[error(transparent)]
    TreeEdit(#[from] TreeEditError),
    #[error(transparent)]
    SentenceEdit(#[from] SentenceEditError),
    #[error("`{0}` is not the name of an attribute.")]
    UnknownAttribute(String),
    #[error("The new phrase would cross the phrase `{0}`. Unwrap that phrase first.")]
    CrossingPhrase(String),
    #[error("The parser has no tree for this sentence.")]
    NoParse,
    #[error("The parser agrees with this node.")]
    NoDifference,
    #[error("The parser's tree would remove a phrase with a trace or an index. Pin that phrase.")]
    TraceRemoved,
}
