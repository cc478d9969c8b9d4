//! Selects the part of a large phrase tree that a hover shows, by best-first expansion.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

use super::tree_layout::lay_out_subtree;
use crate::hierarchy::Hierarchy;
use crate::layout::context::LayoutContext;
use crate::layout::geometry::Layout;

/// The visible part of a phrase tree.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub top_item: usize,
    /// The indices of the visible children of each expanded phrase. All other phrases are
    /// collapsed.
    visible_children: HashMap<usize, Range<usize>>,
}

/// A step that enlarges an [`Excerpt`]. The order of the variants breaks ties between steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Expansion {
    /// Shows this child of an expanded phrase, adjacent to the visible children.
    Sibling(usize),
    /// Shows the parent of the top item, and one sibling on each side of the top item.
    Parent,
    /// Shows all children of this collapsed phrase.
    Children(usize),
}

/// A queued expansion. The fields are in order of comparison.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Combines `tree_distance` with the distance in words from the centre.
    cost: usize,
    /// The weighted number of steps through the tree from the centre.
    tree_distance: usize,
    expansion: Expansion,
}

/// The candidate expansions of an excerpt, lowest cost first.
struct ExpansionQueue<'a> {
    hierarchy: &'a Hierarchy<'a>,
    centre: usize,
    candidates: BinaryHeap<Reverse<Candidate>>,
}

/// Expands an excerpt from the centre, nearest items first, skipping each expansion that would not
/// fit a hover.
pub(super) fn select_excerpt(context: LayoutContext<'_>) -> Excerpt {
    let hierarchy = context.hierarchy;
    let centre = hierarchy.find_excerpt_centre();
    let mut excerpt = Excerpt { top_item: centre, visible_children: HashMap::new() };
    let mut queue = ExpansionQueue { hierarchy, centre, candidates: BinaryHeap::new() };
    if !hierarchy.is_leaf(centre) {
        excerpt.visible_children.insert(centre, 0..1);
        queue.enqueue_children(centre, &excerpt, 0..1, 0);
    }
    queue.enqueue_parent(centre, 0);
    while let Some(Reverse(Candidate { tree_distance, expansion, .. })) = queue.candidates.pop() {
        let mut expanded = excerpt.clone();
        let (phrase, new_children) = expanded.apply_expansion(hierarchy, expansion);
        if context.fits_hover(&expanded.compute_layout(context)) {
            excerpt = expanded;
            queue.enqueue_children(phrase, &excerpt, new_children, tree_distance);
            if expansion == Expansion::Parent {
                queue.enqueue_parent(phrase, tree_distance);
            }
        }
    }
    excerpt
}

impl Excerpt {
    pub fn compute_layout(&self, context: LayoutContext<'_>) -> Layout {
        lay_out_subtree(context, self.top_item, |item| self.visible_children.get(&item).cloned())
    }

    /// Applies `expansion`. Returns the affected phrase and the indices of its newly visible
    /// children.
    fn apply_expansion(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        expansion: Expansion,
    ) -> (usize, Range<usize>) {
        let get_parent = |item: usize| hierarchy.items[item].parent.unwrap_or(item);
        let count_children = |item: usize| hierarchy.items[item].children.len();
        let (phrase, new_children) = match expansion {
            Expansion::Sibling(child) => {
                let index = hierarchy.items[child].sibling_index;
                (get_parent(child), index..index + 1)
            }
            Expansion::Children(phrase) => (phrase, 0..count_children(phrase)),
            Expansion::Parent => {
                let index = hierarchy.items[self.top_item].sibling_index;
                self.top_item = get_parent(self.top_item);
                (
                    self.top_item,
                    index.saturating_sub(1)..count_children(self.top_item).min(index + 2),
                )
            }
        };
        let visible = self.visible_children.entry(phrase).or_insert(new_children.clone());
        *visible = visible.start.min(new_children.start)..visible.end.max(new_children.end);
        (phrase, new_children)
    }
}

impl ExpansionQueue<'_> {
    /// Enqueues the expansion of each collapsed child of `phrase` at the indices `new_children`,
    /// and the hidden siblings adjacent to them.
    fn enqueue_children(
        &mut self,
        phrase: usize,
        excerpt: &Excerpt,
        new_children: Range<usize>,
        tree_distance: usize,
    ) {
        let children = &self.hierarchy.items[phrase].children;
        for &child in children.get(new_children.clone()).unwrap_or_default() {
            if !self.hierarchy.is_leaf(child) && !excerpt.visible_children.contains_key(&child) {
                self.enqueue_expansion(Expansion::Children(child), child, tree_distance + 1);
            }
        }
        for index in new_children.start.checked_sub(1).into_iter().chain([new_children.end]) {
            if let Some(&child) = children.get(index)
                && !excerpt.visible_children[&phrase].contains(&index)
            {
                self.enqueue_expansion(Expansion::Sibling(child), child, tree_distance);
            }
        }
    }

    fn enqueue_parent(&mut self, top_item: usize, tree_distance: usize) {
        if let Some(parent) = self.hierarchy.items[top_item].parent {
            // The parent of the centre has top priority. Higher ancestors follow the items below
            // them.
            let tree_distance = if top_item == self.centre { 0 } else { tree_distance + 2 };
            self.enqueue_expansion(Expansion::Parent, parent, tree_distance);
        }
    }

    /// Enqueues `expansion`, at a cost that depends on the distance of `item` from the centre.
    fn enqueue_expansion(&mut self, expansion: Expansion, item: usize, tree_distance: usize) {
        let centre_range = &self.hierarchy.items[self.centre].leaf_range;
        let item_range = &self.hierarchy.items[item].leaf_range;
        let word_distance = item_range.start.saturating_sub(centre_range.end)
            + centre_range.start.saturating_sub(item_range.end);
        let cost = 2 * tree_distance + word_distance;
        self.candidates.push(Reverse(Candidate { cost, tree_distance, expansion }));
    }
}
