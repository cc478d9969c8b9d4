//! Positions the co-index links of a phrase tree below its leaves.

use std::collections::HashMap;
use std::ops::Range;

use super::arc_levels::{ArcLayout, assign_levels};
use super::context::LayoutContext;
use super::geometry::{Branch, Layout, LeafKind, Metrics};
use crate::elements::ElementKind;
use crate::node::Node;

/// Returns `layout` with an arrow from each visible trace to the nearest leaf of its visible
/// antecedent. The arrows have no captions, since the labels at both ends show the index.
pub(super) fn add_coindex_links(context: LayoutContext<'_>, mut layout: Layout) -> Layout {
    let hierarchy = context.hierarchy;
    let item_columns = collect_item_columns(&layout);
    let create_arc = |(node, link): (usize, &Node)| {
        let trace = hierarchy.find_item(link.element.id)?;
        let trace_columns = item_columns.get(&trace)?;
        let columns = item_columns.get(&hierarchy.find_source_item(link)?)?;
        let (first, last) = (columns.start, columns.end - 1);
        let head_column = first.clamp(trace_columns.start, trace_columns.end - 1);
        // The columns are nested if one node contains the other.
        let dependent_column = [head_column.clamp(first, last), first, last]
            .into_iter()
            .find(|&column| column != head_column)?;
        let get_half_width = |column: usize| context.create_leaf(layout.leaves[column].kind).1 / 2;
        let branch = Branch {
            caption: String::new(),
            x_range: layout.leaves[first].x.saturating_sub(get_half_width(first))
                ..layout.leaves[last].x + get_half_width(last),
            ..context.create_branch(trace, node)
        };
        Some(ArcLayout { head_column, dependent_column, branch })
    };
    let mut arcs: Vec<_> =
        hierarchy.iter_nodes(ElementKind::CoindexLink).filter_map(create_arc).collect();
    assign_levels(&mut arcs);
    let metrics = Metrics { port_offset: 0, ..*context.metrics };
    layout.links = arcs.into_iter().map(|arc| arc.into_branch(&layout.leaves, &metrics)).collect();
    layout
}

/// Returns the non-empty range of [`Layout::leaves`] under each visible item.
fn collect_item_columns(layout: &Layout) -> HashMap<usize, Range<usize>> {
    let count_leaves_before = |x: usize| layout.leaves.partition_point(|leaf| leaf.x < x);
    let phrases = layout.branches.iter().map(|Branch { item, x_range, .. }| {
        (*item, count_leaves_before(x_range.start)..count_leaves_before(x_range.end))
    });
    let leaves = layout.leaves.iter().enumerate().filter_map(|(column, leaf)| match leaf.kind {
        LeafKind::Item(item) => Some((item, column..column + 1)),
        _ => None,
    });
    phrases.chain(leaves).filter(|(_, columns)| !columns.is_empty()).collect()
}
