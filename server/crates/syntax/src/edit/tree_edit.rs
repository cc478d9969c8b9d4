//! The operations on an annotation tree.

use crate::annotation::attribute::AttributeKey;
use crate::annotation::node::{NodeId, NodeKind};
use crate::model::action::Action;

/// One change to an annotation tree. Each node that it creates gets the next unused ID, so a later
/// edit in the same sequence can refer to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant's comment names its fields")]
pub enum TreeEdit {
    /// Gives `node` the attribute `key` with `value`.
    SetAttribute { node: NodeId, key: AttributeKey, value: String },
    /// Gives `node` one attribute `key` for each of `values`, and no other. Only comments, features
    /// and MISC entries can be repeated.
    SetAttributeValues { node: NodeId, key: AttributeKey, values: Vec<String> },
    /// Removes the attribute `key` from `node`, if it has it.
    RemoveAttribute { node: NodeId, key: AttributeKey },
    /// Gives the attribute `key` of `node` the name `new_name`.
    RenameAttribute { node: NodeId, key: AttributeKey, new_name: String },
    /// Makes `node` a child of `parent`. In a phrase structure tree, `position` is its location
    /// among the children. A dependency tree ignores `position`.
    Reattach { node: NodeId, parent: NodeId, position: ChildPosition },
    /// Removes the basic head of the word `node`.
    Detach { node: NodeId },
    /// Creates a phrase with `label` around the siblings from `first` to `last`.
    Wrap { first: NodeId, last: NodeId, label: String },
    /// Replaces the phrase `node` by its children.
    Unwrap { node: NodeId },
    /// Creates a node of `kind` with `attributes`. In a phrase structure tree it is a child of
    /// `parent` at `position`. In a dependency tree `position` refers to the rows, and `parent` is
    /// its head.
    InsertNode {
        parent: Option<NodeId>,
        position: ChildPosition,
        kind: NodeKind,
        attributes: Vec<(AttributeKey, String)>,
    },
    /// Deletes `node`: in a phrase structure tree with its descendants.
    DeleteNode { node: NodeId },
    /// Gives `node` the index of `antecedent`, which gets an unused index if it has none.
    Coindex { node: NodeId, antecedent: NodeId },
    /// Adds an edge from `head` to `node` to the enhanced graph.
    AddEnhancedArc { node: NodeId, head: NodeId, relation: String },
    /// Removes an edge from `head` to `node` from the enhanced graph.
    RemoveEnhancedArc { node: NodeId, head: NodeId, relation: String },
    /// Splits the word `node` into words with `forms`. The first keeps the ID and the annotation.
    SplitWord { node: NodeId, forms: Vec<String> },
    /// Merges the consecutive words from `first` to `last` into `first`.
    MergeWords { first: NodeId, last: NodeId },
    /// Creates a multiword token with `form` over the words from `first` to `last`.
    MakeMultiwordToken { first: NodeId, last: NodeId, form: String },
    /// Removes the multiword token `node`, and keeps its words.
    DissolveMultiwordToken { node: NodeId },
    /// Replaces the derivation of a `.wca` sentence by exactly `actions`, which have no stop and may
    /// be unfinished or illegal. The words keep their IDs, and each phrase gets a new one. Other
    /// formats refuse it.
    SetActions { actions: Vec<Action> },
    /// Starts a new sentence at the word `node`. It must be the last edit of a sequence.
    SplitSentence { node: NodeId },
    /// Appends the next sentence of the file. It must be the last edit of a sequence.
    MergeWithNextSentence,
}

/// The location of a node among its siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChildPosition {
    /// The location that keeps the order of the words. A new node goes last.
    WordOrder,
    /// Directly before this node.
    Before(NodeId),
    /// After all siblings.
    Last,
}

/// Determines what an editor does beyond the edits that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditMode {
    /// Refuses to reorder words, and removes the indices and phrases that an edit leaves dangling
    /// or childless.
    Repairing,
    /// Applies exactly the given edits, as a rewrite script requires. IDs, DEPS and `# text` are
    /// still kept consistent.
    Verbatim,
}
