//! Describes the changed basic and enhanced arcs of a dependency tree.

use std::collections::BTreeSet;

use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, TreeKind};

use crate::messages::format_text;
use crate::sentence_edit::change::{AnnotationChange, ChangeKind, contains_node, quote_node};

/// The head and the relation of a word, each `None` while it is not annotated.
type PartialArc<'t> = (Option<NodeId>, Option<&'t str>);

/// Lists the basic arcs that differ between `old` and `new`, and then the enhanced arcs of the other
/// nodes: those of a word with a new basic arc only mirror it.
pub(super) fn list_arc_changes(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
) -> Vec<AnnotationChange> {
    let is_changed = |node| get_arc(old, node) != get_arc(new, node);
    let changed_words = new.words().iter().filter(|&&node| is_changed(node));
    let mut changes: Vec<_> = changed_words.map(|&node| describe_arc(old, new, node)).collect();
    let [old_arcs, new_arcs] = [old, new].map(|tree| {
        let arcs = tree.iter_enhanced_arcs().filter(|arc| !is_changed(arc.target));
        arcs.map(|arc| (arc.target, arc.source, arc.label)).collect::<BTreeSet<_>>()
    });
    for (tree, arcs, effect, determiner) in [
        (new, new_arcs.difference(&old_arcs), "new", "the"),
        (old, old_arcs.difference(&new_arcs), "removed", "no"),
    ] {
        changes.extend(arcs.map(|&(node, head, relation)| {
            let arc = format_arc(tree, (Some(head), Some(relation)));
            let summary = format!("{determiner} enhanced {}", format_text(relation));
            let location = format!("for {}", quote_node(tree, node));
            AnnotationChange::new(ChangeKind::new(effect, "enhanced arc"), summary, location)
                .with_detail(format!("{determiner} enhanced {arc}"))
        }));
    }
    changes
}

/// Describes how the head or relation of the word `node` differs between `old` and `new`.
fn describe_arc(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    node: NodeId,
) -> AnnotationChange {
    let old_arc @ (old_head, old_relation) = get_arc(old, node);
    let new_arc @ (new_head, new_relation) = get_arc(new, node);
    let mut detail = format!("{} as {}", quote_node(new, node), format_arc(new, new_arc));
    let mut summary = format_relation(new_relation);
    let keeps_head = old_head.is_none() || old_head == new_head;
    let kind = if keeps_head && (old_relation.is_none() || old_relation == new_relation) {
        ChangeKind::new("new", "arc")
    } else {
        let old_text = if old_head == new_head {
            format_relation(old_relation)
        } else {
            summary += " with another head";
            format_arc(old, old_arc)
        };
        detail += &format!(" instead of {old_text}");
        if old_relation != new_relation {
            summary += &format!(" instead of {}", format_relation(old_relation));
        }
        ChangeKind::new("changed", if keeps_head { "relation" } else { "arc" })
    };
    AnnotationChange::new(kind, summary, String::new()).with_detail(detail)
}

fn get_arc<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> PartialArc<'t> {
    if tree.kind() != TreeKind::Dependencies || !contains_node(tree, node) {
        return (None, None);
    }
    (tree.get_parent(node), tree.get_value(node, AttributeKind::Relation))
}

fn format_arc(tree: &AnnotationTree<'_>, (head, relation): PartialArc<'_>) -> String {
    match head.filter(|&head| head != NodeId::SENTENCE) {
        Some(head) => format!("{} of {}", format_relation(relation), quote_node(tree, head)),
        None => format_relation(relation),
    }
}

fn format_relation(relation: Option<&str>) -> String {
    format_text(relation.unwrap_or("_"))
}
