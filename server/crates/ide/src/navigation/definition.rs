//! Go to Definition: from a trace to its antecedent, and from a head's ID to its row.

use treewright_base::TextRange;
use treewright_lint::FileContext;
use treewright_syntax::{
    AnnotationTree, AttributeKind, Edge, NodeId, TreeKind, collect_coindex_edges,
};

/// Returns the range of the label of the antecedent, or of the form of the head, that the text at
/// `offset` of the file refers to.
pub fn find_definition(file_context: FileContext<'_>, offset: usize) -> Option<TextRange> {
    let document = &file_context.file.document;
    let block_index = document.block_index_at(offset)?;
    let block_start = document.get_block_offset(block_index);
    let tree = document.build_annotation_tree(&document.blocks()[block_index]);
    let block_offset = offset - block_start;
    let node = tree.find_node_at(block_offset)?;
    let (target, kind) = match tree.kind() {
        TreeKind::Phrases => (find_antecedent(&tree, node, block_offset)?, AttributeKind::Label),
        TreeKind::Dependencies => (find_head(&tree, node, block_offset)?, AttributeKind::Form),
    };
    Some(tree.find_attribute(target, kind, "")?.range?.offset_by(block_start))
}

/// Returns the antecedent of the index at `offset`, or else that of `node`. An empty element and
/// the phrase over it share their antecedent.
fn find_antecedent(tree: &AnnotationTree<'_>, node: NodeId, offset: usize) -> Option<NodeId> {
    let edges = collect_coindex_edges(tree);
    let is_empty_parent = |parent: NodeId, child: NodeId| {
        tree.get_parent(child) == Some(parent) && tree.get_tokens(parent).is_empty()
    };
    let is_at_offset =
        |edge: &&Edge| edge.range.is_some_and(|range| range.contains_inclusive(offset));
    let is_adjacent =
        |edge: &&Edge| is_empty_parent(node, edge.target) || is_empty_parent(edge.target, node);
    let edge = (edges.iter().find(is_at_offset))
        .or_else(|| edges.iter().find(|edge| edge.target == node))
        .or_else(|| edges.iter().find(is_adjacent))?;
    Some(edge.source)
}

/// Returns the head that the HEAD column or the DEPS entry at `offset` gives `node`.
fn find_head(tree: &AnnotationTree<'_>, node: NodeId, offset: usize) -> Option<NodeId> {
    let head_range = tree.find_attribute(node, AttributeKind::Head, "").and_then(|head| head.range);
    if head_range.is_some_and(|range| range.contains_inclusive(offset)) {
        return tree.get_parent(node);
    }
    tree.iter_enhanced_arcs().filter(|arc| arc.target == node).find_map(|arc| {
        // The head's ID and a colon precede the label.
        let prefix_length = tree.get_value(arc.source, AttributeKind::RowId)?.len() + 1;
        let label_range = arc.range?.to_range();
        let entry_start = label_range.start.saturating_sub(prefix_length);
        (entry_start..=label_range.end).contains(&offset).then_some(arc.source)
    })
}
