//! Groups the differences between two versions of a sentence into the choices that they pose.

use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, TreeKind};

use crate::change::Change;
use crate::corpus_diff::collect_tree_changes;
use crate::differences::{Difference, Field};

/// Identifies a choice in terms of one tree, so that its differences from several others can be
/// compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ChoiceKey {
    /// HEAD, DEPREL and DEPS of a word, or the parent and position of a bracketed node.
    Attachment(NodeId),
    /// The attributes of one kind on a node.
    Attribute(NodeId, AttributeKind),
    /// The existence of a node, or the boundaries of a word.
    Node(NodeId),
    /// A node that the tree lacks, by its first word, its number of words and its form or label.
    MissingNode(u32, usize, Option<String>),
}

impl ChoiceKey {
    /// Returns the key of `difference` in terms of its old tree if `side` is 0, and otherwise its new
    /// tree. `other` is the tree of the opposite side.
    pub fn new(difference: &Difference, side: usize, other: &AnnotationTree<'_>) -> Self {
        let nodes = [difference.old_node, difference.new_node];
        let Some(node) = nodes[side] else {
            let words = other.get_tokens(nodes[1 - side].unwrap_or(NodeId::SENTENCE));
            let value = [&difference.old_value, &difference.new_value][1 - side].clone();
            return Self::MissingNode(words.start, words.len(), value);
        };
        match &difference.field {
            Field::Node(_) | Field::Tokenization => Self::Node(node),
            Field::Attribute(key) if key.kind != AttributeKind::Relation => {
                Self::Attribute(node, key.kind)
            }
            _ => Self::Attachment(node),
        }
    }

    /// Returns whether the choice concerns structure of `tree` that a parser predicts.
    pub fn is_structural(&self, tree: &AnnotationTree<'_>) -> bool {
        match *self {
            Self::Attachment(node) => !tree.get_tokens(node).is_empty(),
            Self::Attribute(_, kind) => kind == AttributeKind::Category,
            Self::Node(node) => {
                tree.get_kind(node) == NodeKind::Phrase && !tree.get_tokens(node).is_empty()
            }
            Self::MissingNode(_, word_count, _) => {
                word_count > 0 && tree.kind() == TreeKind::Phrases
            }
        }
    }
}

/// Returns the changes from `old` to `new` that need a decision. Comments and metadata do not.
pub(super) fn collect_disagreements(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
) -> Vec<Change> {
    let is_annotation = |tree: &AnnotationTree<'_>, node: Option<NodeId>| {
        node.is_none_or(|node| {
            !matches!(tree.get_kind(node), NodeKind::Sentence | NodeKind::Metadata)
        })
    };
    let mut changes = collect_tree_changes(old, new);
    changes.retain(|change| {
        change.difference.as_ref().is_some_and(|difference| {
            is_annotation(old, difference.old_node) && is_annotation(new, difference.new_node)
        })
    });
    changes
}
