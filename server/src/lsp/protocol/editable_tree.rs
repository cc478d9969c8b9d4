//! The schema of the `editable` field of the `treewright/tree` response.

use serde::Serialize;
use tower_lsp::lsp_types::Position;
use treewright_ide::{self as ide, ParserChoice};
use treewright_syntax::NodeId;

use super::status::FileFormat;
use super::tree_element::{ElementKind, WordRange};

/// The tree that `treewright/edit` changes: the proposal if there is one, or else the annotation.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EditableTree {
    /// The version of the document.
    pub version: i32,
    /// A hash of the sentence's text. Equal fingerprints imply equal node IDs.
    pub fingerprint: String,
    /// A position in the sentence that no operation moves.
    #[cfg_attr(test, ts(type = "Position"))]
    pub position: Position,
    /// Whether the IDs are those of the picture `parsed`, and not of `annotated`.
    pub is_proposal: bool,
    pub format: FileFormat,
    pub has_dependencies: bool,
    /// In document order.
    pub nodes: Vec<EditableNode>,
    /// Sorted by node.
    pub differences: Vec<Difference>,
}

/// A word, phrase, empty element or multiword token.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EditableNode {
    id: usize,
    #[cfg_attr(test, ts(inline))]
    kind: ElementKind,
    /// The head, or the nearest drawn ancestor. The sentence is 0.
    parent: Option<usize>,
    words: WordRange,
    /// The ID column of a row, or the number of a word.
    number: String,
    /// The text of a leaf or token.
    text: String,
    /// The value of the attribute `label`.
    label: String,
    /// The name and value of each attribute.
    attributes: Vec<(String, String)>,
    /// The head and relation of each enhanced arc to the node.
    enhanced_arcs: Vec<(usize, String)>,
    /// The parser's confidence in the phrase or arc, or `null` if its tree lacks that.
    confidence: Option<f32>,
}

/// The parser's choice at a node where it differs.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Difference {
    id: usize,
    /// The parser's relation or phrase label, or `null` if it has no such phrase.
    label: Option<String>,
    /// The parser's head.
    head: Option<usize>,
    /// The words of a phrase that the annotation lacks.
    words: Option<WordRange>,
    confidence: Option<f32>,
}

impl From<ide::EditableNode> for EditableNode {
    fn from(node: ide::EditableNode) -> Self {
        let convert_arc = |(head, relation): (NodeId, String)| (head.index(), relation);
        Self {
            id: node.id.index(),
            kind: node.kind.into(),
            parent: node.parent.map(NodeId::index),
            words: node.words.into(),
            number: node.number,
            text: node.text,
            label: node.label,
            attributes: node.attributes,
            enhanced_arcs: node.enhanced_arcs.into_iter().map(convert_arc).collect(),
            confidence: node.confidence,
        }
    }
}

impl From<ide::ParserDifference> for Difference {
    fn from(ide::ParserDifference { node, choice, confidence }: ide::ParserDifference) -> Self {
        let empty = Self { id: node.index(), label: None, head: None, words: None, confidence };
        match choice {
            ParserChoice::Arc(head, relation) => {
                Self { label: Some(relation.into()), head: Some(head.index()), ..empty }
            }
            ParserChoice::Relabelled(phrase) | ParserChoice::Added(phrase) => Self {
                label: Some(format!("{}{}", phrase.label, phrase.tags)),
                words: matches!(choice, ParserChoice::Added(_)).then(|| phrase.words.into()),
                ..empty
            },
            ParserChoice::NoPhrase => empty,
        }
    }
}
