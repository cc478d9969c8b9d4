//! Positions the visible items of a phrase tree: a bottom-up pass measures nested boxes, and a
//! top-down pass makes their positions absolute.

use std::ops::Range;

use crate::layout::context::LayoutContext;
use crate::layout::geometry::{Edge, Layout, LeafKind, Metrics};

/// The bounding box of a leaf or a phrase.
#[derive(Default)]
struct LayoutBox {
    /// The index in [`Layout::leaves`].
    leaf_index: Option<usize>,
    /// The index in [`Layout::branches`].
    branch_index: Option<usize>,
    children: Vec<usize>,
    /// The position of the left side: relative to the parent at first, and finally absolute.
    left: usize,
    width: usize,
    /// The offset from `left` at which the parent's edge attaches.
    anchor: usize,
    level: usize,
}

/// Lays out the subtree of `top_item`. `get_visible_children` returns the indices of the visible
/// children of a phrase, or `None` to collapse it.
pub(super) fn lay_out_subtree(
    context: LayoutContext<'_>,
    top_item: usize,
    get_visible_children: impl Fn(usize) -> Option<Range<usize>>,
) -> Layout {
    let mut layout = Layout::default();
    let mut boxes = create_boxes(context, top_item, get_visible_children, &mut layout);
    for index in (0..boxes.len()).rev() {
        let branch = boxes[index].branch_index.map(|branch_index| &layout.branches[branch_index]);
        let label_width = branch.map(|branch| (context.metrics.measure_label)(&branch.caption));
        measure_box(context.metrics, &mut boxes, index, label_width);
    }
    for index in 0..boxes.len() {
        let current = std::mem::take(&mut boxes[index]);
        let x = current.left + current.anchor;
        let mut edges = Vec::with_capacity(current.children.len());
        for &child_index in &current.children {
            let child = &mut boxes[child_index];
            child.left += current.left;
            edges.push(Edge {
                x: child.left + child.anchor,
                target_level: child.level,
                has_arrowhead: false,
            });
        }
        if let Some(leaf_index) = current.leaf_index {
            layout.leaves[leaf_index].x = x;
        }
        if let Some(branch_index) = current.branch_index {
            let branch = &mut layout.branches[branch_index];
            branch.x = x;
            branch.level = current.level;
            branch.edges = edges;
            branch.x_range = current.left..current.left + current.width;
        }
        layout.width = layout.width.max(current.left + current.width);
    }
    layout
}

/// Returns a box for each visible element under `top_item`, in preorder, and adds the unpositioned
/// leaves and branches to `layout`.
fn create_boxes(
    context: LayoutContext<'_>,
    top_item: usize,
    get_visible_children: impl Fn(usize) -> Option<Range<usize>>,
    layout: &mut Layout,
) -> Vec<LayoutBox> {
    let hierarchy = context.hierarchy;
    let mut boxes: Vec<LayoutBox> = Vec::new();
    // Each entry is an item, or `None` for omitted siblings, with the index of its parent's box.
    let mut stack: Vec<(Option<usize>, Option<usize>)> = vec![(Some(top_item), None)];
    while let Some((item, parent_index)) = stack.pop() {
        let index = boxes.len();
        let mut current = LayoutBox::default();
        let leaf_kind = match item.map(|item| (item, get_visible_children(item))) {
            None => Some(LeafKind::Ellipsis),
            Some((leaf, _)) if hierarchy.is_leaf(leaf) => Some(LeafKind::Item(leaf)),
            Some((phrase, None)) => Some(LeafKind::Collapsed(phrase)),
            Some((phrase, Some(visible))) => {
                let children = &hierarchy.items[phrase].children;
                if visible.end < children.len() {
                    stack.push((None, Some(index)));
                }
                for &child in children[visible.clone()].iter().rev() {
                    stack.push((Some(child), Some(index)));
                }
                if visible.start > 0 {
                    stack.push((None, Some(index)));
                }
                None
            }
        };
        if let Some(kind) = leaf_kind {
            let (leaf, width) = context.create_leaf(kind);
            current.leaf_index = Some(layout.leaves.len());
            current.width = width;
            current.anchor = width / 2;
            layout.leaves.push(leaf);
        }
        if let Some(item) = item
            && let Some(node) = hierarchy.items[item].node
        {
            current.branch_index = Some(layout.branches.len());
            layout.branches.push(context.create_branch(item, node));
        }
        if let Some(parent_index) = parent_index {
            boxes[parent_index].children.push(index);
        }
        boxes.push(current);
    }
    boxes
}

/// Sizes the box at `index` from its measured children and its `label_width`, and positions the
/// children within it.
fn measure_box(
    metrics: &Metrics,
    boxes: &mut [LayoutBox],
    index: usize,
    label_width: Option<usize>,
) {
    let mut current = std::mem::take(&mut boxes[index]);
    if let (Some(&first), Some(&last)) = (current.children.first(), current.children.last()) {
        // Returns the extent of the bar, from the first child's anchor to the last one's.
        let arrange_children = |boxes: &mut [LayoutBox], spacing: usize| {
            let mut left = 0;
            for &child in &current.children {
                boxes[child].left = left;
                left += boxes[child].width + spacing;
            }
            boxes[first].anchor..boxes[last].left + boxes[last].anchor
        };
        let mut bar = arrange_children(boxes, metrics.spacing);
        let min_bar_width = label_width.map_or(0, |width| width + 2 * metrics.label_margin);
        if first != last && bar.len() < min_bar_width {
            let extra_spacing = (min_bar_width - bar.len()).div_ceil(current.children.len() - 1);
            bar = arrange_children(boxes, metrics.spacing + extra_spacing);
        }
        current.width = boxes[last].left + boxes[last].width;
        current.anchor = (bar.start + bar.end).div_ceil(2);
        current.level = current.children.iter().map(|&child| boxes[child].level).max().unwrap_or(0);
    }
    if let Some(label_width) = label_width {
        let left_overflow = (label_width / 2).saturating_sub(current.anchor);
        for &child in &current.children {
            boxes[child].left += left_overflow;
        }
        current.anchor += left_overflow;
        current.width =
            (current.width + left_overflow).max(current.anchor + label_width.div_ceil(2));
        current.level += 1;
    }
    boxes[index] = current;
}
