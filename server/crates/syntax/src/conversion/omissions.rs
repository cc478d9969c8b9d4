//! Names the nodes, attributes and edges of a tree that another format cannot represent.

use std::collections::BTreeSet;

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::labels::has_note;
use crate::format::Format;
use crate::model::tree::ROOT_RELATION;

/// Adds to `omissions` the names of the content of `tree`, read from `source`, that is not written
/// in `target`. If the block `is_copied` token by token, it keeps its nodes and edges. The writers
/// name the lemmas and the structure that they omit.
pub(super) fn collect_omissions(
    tree: &AnnotationTree,
    source: Format,
    target: Format,
    is_copied: bool,
    omissions: &mut BTreeSet<&'static str>,
) {
    for &node in tree.nodes() {
        let node_name = name_node(tree, node).filter(|_| !is_copied);
        omissions.extend(node_name);
        for attribute in tree.iter_attributes(node) {
            let name = match attribute.kind {
                AttributeKind::Column => Some("project-specific columns"),
                AttributeKind::Sense if target != Format::Wca => Some("senses"),
                AttributeKind::FunctionTag if target == Format::Brackets => None,
                // A label in `.wca` is written whole, with any tags and indices.
                _ if is_copied || source == Format::Wca => None,
                _ => name_attribute(tree, node, attribute),
            };
            omissions.extend(name);
        }
    }
    if !is_copied && tree.iter_enhanced_arcs().next().is_some() {
        omissions.insert("enhanced dependencies");
    }
}

/// Returns the name of the kind of `node`, if only its own format has that kind.
fn name_node(tree: &AnnotationTree, node: NodeId) -> Option<&'static str> {
    let has_attribute = |kind| tree.get_value(node, kind).is_some();
    match tree.get_kind(node) {
        NodeKind::EmptyElement if has_attribute(AttributeKind::RowId) => Some("empty nodes"),
        NodeKind::EmptyElement => Some("traces"),
        NodeKind::MultiwordToken => Some("multiword tokens"),
        NodeKind::Metadata => {
            let is_id = tree.get_value(node, AttributeKind::Label) == Some("ID");
            (!is_id || tree.words().is_empty()).then_some("metadata nodes")
        }
        NodeKind::Word if has_attribute(AttributeKind::RowId) => {
            (has_attribute(AttributeKind::Head) != has_attribute(AttributeKind::Relation))
                .then_some("heads with no relation and relations with no head")
        }
        _ => None,
    }
}

/// Returns the name of the kind of `attribute` of `node`, if only its own format has that kind.
fn name_attribute(
    tree: &AnnotationTree,
    node: NodeId,
    attribute: Attribute,
) -> Option<&'static str> {
    let is_root = tree.get_parent(node) == Some(NodeId::SENTENCE);
    Some(match attribute.kind {
        kind if kind == tree.class_kind() => return None,
        AttributeKind::Upos => "UPOS tags",
        AttributeKind::Xpos => "XPOS tags",
        AttributeKind::Feature => "features",
        AttributeKind::Misc => "the MISC column",
        AttributeKind::FunctionTag => "function tags",
        AttributeKind::Index | AttributeKind::GapIndex => "indices",
        AttributeKind::Label if has_note(attribute.value) => "notes on labels",
        AttributeKind::Relation if is_root && attribute.value != ROOT_RELATION => {
            "the relations of roots"
        }
        _ => return None,
    })
}
