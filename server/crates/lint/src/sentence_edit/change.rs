//! One effect of a sequence of tree edits, in words.

use treewright_base::escape_control_characters;
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind};

use crate::messages::{format_text, quote_forms};

/// One difference between two versions of a sentence, as a noun phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnnotationChange {
    /// The group in which a long title counts it.
    pub kind: ChangeKind,
    /// The difference, as in `VP instead of PP`.
    pub detail: String,
    /// The words that follow `detail`, as in `over “ran”`. It is empty if `detail` names them.
    pub location: String,
    /// Names only the labels, so that it also applies to other sentences.
    pub summary: String,
    /// Whether it leaves all existing annotation as it is.
    pub is_addition: bool,
}

/// What happens to which part of the annotation, as in `removed` and `phrase`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangeKind {
    /// A participle or an adjective.
    pub effect: &'static str,
    /// A singular noun with a regular plural.
    pub noun: &'static str,
}

impl ChangeKind {
    pub(super) fn new(effect: &'static str, noun: &'static str) -> Self {
        Self { effect, noun }
    }
}

impl AnnotationChange {
    /// Creates a change whose detail is `summary`. It is an addition if its effect is `new`.
    pub(super) fn new(kind: ChangeKind, summary: String, location: String) -> Self {
        let is_addition = kind.effect == "new";
        Self { kind, detail: summary.clone(), location, summary, is_addition }
    }

    /// Returns the change with `detail`.
    pub(super) fn with_detail(self, detail: String) -> Self {
        Self { detail, ..self }
    }
}

/// Returns whether `node` is in `tree`, and neither deleted nor created later.
pub(super) fn contains_node(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    tree.get_position(node).is_some()
}

/// Returns the words of `node` in quotation marks, or its own form if it has one.
pub(crate) fn quote_node(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    let get_form = |&node: &NodeId| tree.get_value(node, AttributeKind::Form);
    match get_form(&node) {
        Some(form) => format!("“{}”", format_text(form)),
        None if node == NodeId::SENTENCE => "the sentence".into(),
        None if tree.get_tokens(node).is_empty() => "no words".into(),
        None => quote_forms(&tree.words()[tree.get_tokens(node).to_range()], |word| {
            get_form(word).unwrap_or_default()
        }),
    }
}

/// Returns the text of the empty element `node`, with its brackets if it has any.
pub(super) fn format_empty_element(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    debug_assert_eq!(tree.get_kind(node), NodeKind::EmptyElement);
    match [AttributeKind::Label, AttributeKind::LeafText].map(|kind| tree.get_value(node, kind)) {
        [Some(label), Some(leaf)] => escape_control_characters(&format!("({label} {leaf})")).into(),
        _ => quote_node(tree, node),
    }
}
