//! The schemas of the requests that edit a tree, which `docs/tree-protocol.md` documents.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Position, VersionedTextDocumentIdentifier, WorkspaceEdit};

/// The method that converts an operation to a `WorkspaceEdit`.
pub const EDIT_METHOD: &str = "treewright/edit";
/// The method that ranks the legal parents of a node.
pub const TARGETS_METHOD: &str = "treewright/targets";
/// The method that ranks the labels for a position.
pub const LABELS_METHOD: &str = "treewright/labels";
/// The method that finds the next unfinished sentence. It takes `TextDocumentPositionParams`.
pub const NEXT_UNFINISHED_METHOD: &str = "treewright/nextUnfinished";

/// Identifies the tree that the nodes of a request belong to.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TreeReference {
    #[cfg_attr(test, ts(type = "VersionedTextDocumentIdentifier"))]
    pub text_document: VersionedTextDocumentIdentifier,
    /// The `fingerprint` of a displayed tree. With it, an unfinished sentence is its proposal.
    #[cfg_attr(test, ts(optional))]
    pub fingerprint: Option<String>,
}

/// A position in the label or row of a node. With `id`, any position in the node's sentence.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NodeReference {
    pub line: u32,
    pub character: u32,
    #[cfg_attr(test, ts(optional))]
    pub id: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditParams {
    #[serde(flatten)]
    pub tree: TreeReference,
    pub operation: Operation,
}

/// A change to a tree. Where a whole sentence is meant, `node` is any of its nodes.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Operation {
    Reattach {
        node: NodeReference,
        parent: Option<NodeReference>,
    },
    Wrap {
        first: NodeReference,
        last: NodeReference,
        label: String,
    },
    Unwrap {
        node: NodeReference,
    },
    SetAttribute {
        node: NodeReference,
        name: String,
        value: Option<String>,
    },
    ToggleFunctionTag {
        node: NodeReference,
        tag: String,
    },
    InsertEmptyElement {
        node: NodeReference,
        #[serde(default)]
        after: bool,
        form: String,
        label: Option<String>,
    },
    DeleteEmptyElement {
        node: NodeReference,
    },
    Coindex {
        node: NodeReference,
        antecedent: NodeReference,
    },
    AddEnhancedArc {
        node: NodeReference,
        head: Option<NodeReference>,
        relation: String,
    },
    RemoveEnhancedArc {
        node: NodeReference,
        head: Option<NodeReference>,
        relation: String,
    },
    SplitWord {
        node: NodeReference,
        forms: Vec<String>,
    },
    MergeWords {
        first: NodeReference,
        last: NodeReference,
    },
    MakeMultiwordToken {
        first: NodeReference,
        last: NodeReference,
        form: String,
    },
    SplitSentence {
        node: NodeReference,
    },
    MergeSentences {
        node: NodeReference,
    },
    AcceptNode {
        node: NodeReference,
    },
    Reparse {
        node: NodeReference,
        pinned: Vec<NodeReference>,
    },
    AcceptSentence {
        node: NodeReference,
    },
}

/// A `WorkspaceEdit`, with a description of its effect.
#[derive(Serialize)]
pub struct EditResult {
    #[serde(flatten)]
    pub edit: WorkspaceEdit,
    #[serde(flatten)]
    pub effect: EditEffect,
}

/// The effect of an operation on its tree.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EditEffect {
    pub title: String,
    /// For each node ID, the ID after the edit, or `null` if the node is deleted.
    pub new_ids: Vec<Option<usize>>,
    /// The ID of the first phrase, empty element or multiword token that the edit creates.
    pub created_id: Option<usize>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TargetsParams {
    #[serde(flatten)]
    pub tree: TreeReference,
    pub node: NodeReference,
}

/// A legal parent. The root of a dependency tree has the parent 0.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Target {
    pub id: usize,
    pub probability: Option<f32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabelsParams {
    #[serde(flatten)]
    pub tree: TreeReference,
    #[cfg_attr(test, ts(inline))]
    pub field: LabelField,
    pub node: NodeReference,
    /// The other end of a new phrase.
    #[cfg_attr(test, ts(optional))]
    pub last: Option<NodeReference>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum LabelField {
    Label,
    Class,
    FunctionTag,
    NewPhrase,
    EmptyElement,
    EnhancedArc,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RankedLabel {
    pub label: String,
    pub probability: Option<f32>,
}

impl NodeReference {
    pub fn to_position(self) -> Position {
        Position::new(self.line, self.character)
    }
}

impl Operation {
    /// Returns the node that determines the sentence.
    pub fn get_main_node(&self) -> NodeReference {
        match *self {
            Self::Reattach { node, .. }
            | Self::Wrap { first: node, .. }
            | Self::Unwrap { node }
            | Self::SetAttribute { node, .. }
            | Self::ToggleFunctionTag { node, .. }
            | Self::InsertEmptyElement { node, .. }
            | Self::DeleteEmptyElement { node }
            | Self::Coindex { node, .. }
            | Self::AddEnhancedArc { node, .. }
            | Self::RemoveEnhancedArc { node, .. }
            | Self::SplitWord { node, .. }
            | Self::MergeWords { first: node, .. }
            | Self::MakeMultiwordToken { first: node, .. }
            | Self::SplitSentence { node }
            | Self::MergeSentences { node }
            | Self::AcceptNode { node }
            | Self::Reparse { node, .. }
            | Self::AcceptSentence { node } => node,
        }
    }
}
