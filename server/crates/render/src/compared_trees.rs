//! Draws the trees of a changed sentence, with their differences marked.

use treewright_diff::{Difference, Field, SentenceDiff, SentenceSource};
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, TreeKind};

use crate::drawing::{Drawing, Extent};
use crate::elements::{Element, ElementKind, Elements};

/// Returns an SVG document for each old sentence of `diff`, and one for each new sentence.
pub fn render_compared_trees(diff: &SentenceDiff<'_>) -> [Vec<String>; 2] {
    [0, 1].map(|side| {
        let render_part = |(part_index, &source)| {
            let changes =
                diff.changes.iter().filter(|change| change.part_indices[side] == part_index);
            render_tree(source, side, changes.filter_map(|change| change.difference.as_ref()))
        };
        [diff.old, diff.new][side].iter().enumerate().map(render_part).collect()
    })
}

/// Draws `source`, which is the old tree of `differences` if `side` is 0, and otherwise the new one.
fn render_tree<'a>(
    source: SentenceSource<'_>,
    side: usize,
    differences: impl Iterator<Item = &'a Difference>,
) -> String {
    let tree = source.build_tree();
    let mut changed_kinds = vec![Vec::new(); tree.id_count()];
    for difference in differences {
        if let Some(node) = [difference.old_node, difference.new_node][side] {
            changed_kinds[node.index()].push(select_element_kind(&tree, node, &difference.field));
        }
    }
    let is_changed = |element: &Element| changed_kinds[element.id.index()].contains(&element.kind);
    let elements = Elements::new(&tree);
    let difference_mask: Vec<bool> = elements.nodes.iter().map(is_changed).collect();
    let changed_elements = elements.words.iter().chain(&elements.nodes).filter(|element| {
        matches!(element.kind, ElementKind::Word | ElementKind::EmptyElement) && is_changed(element)
    });
    let differing_leaves: Vec<NodeId> = changed_elements.map(|element| element.id).collect();
    Drawing {
        difference_mask: &difference_mask,
        differing_leaves: &differing_leaves,
        ..Drawing::new(&tree)
    }
    .render_svg(Extent::Whole)
}

/// Returns the kind of the element that shows `field` of `node`.
fn select_element_kind(tree: &AnnotationTree<'_>, node: NodeId, field: &Field) -> ElementKind {
    match (field, tree.get_kind(node)) {
        (Field::EnhancedArc, _) => ElementKind::EnhancedArc,
        (Field::Parent, _) if tree.kind() == TreeKind::Dependencies => ElementKind::Arc,
        (Field::Attribute(key), _) if key.kind == AttributeKind::Relation => ElementKind::Arc,
        (_, NodeKind::Word) => ElementKind::Word,
        (_, NodeKind::EmptyElement) => ElementKind::EmptyElement,
        (_, NodeKind::MultiwordToken) => ElementKind::MultiwordToken,
        _ => ElementKind::Phrase,
    }
}
