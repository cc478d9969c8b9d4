//! Stacks arcs between the leaves on levels, so that their bars do not overlap.

use std::cmp::{Ordering, Reverse};

use super::geometry::{Branch, Edge, Leaf, Metrics};

/// An arc between two columns. For the sentence's root, both are the same.
pub(super) struct ArcLayout {
    pub head_column: usize,
    pub dependent_column: usize,
    pub branch: Branch,
}

impl ArcLayout {
    pub fn left_column(&self) -> usize {
        self.head_column.min(self.dependent_column)
    }

    pub fn right_column(&self) -> usize {
        self.head_column.max(self.dependent_column)
    }

    pub fn is_root(&self) -> bool {
        self.head_column == self.dependent_column
    }

    /// Returns the branch with its edges and caption positioned at `leaves`.
    pub fn into_branch(self, leaves: &[Leaf], metrics: &Metrics) -> Branch {
        let Self { head_column, dependent_column, mut branch } = self;
        let dependent_edge =
            Edge { x: leaves[dependent_column].x, target_level: 0, has_arrowhead: true };
        let head_x = leaves[head_column].x;
        let create_head_edge = |x| Edge { x, target_level: 0, has_arrowhead: false };
        branch.edges = match head_column.cmp(&dependent_column) {
            Ordering::Less => vec![create_head_edge(head_x + metrics.port_offset), dependent_edge],
            Ordering::Greater => {
                vec![dependent_edge, create_head_edge(head_x - metrics.port_offset)]
            }
            Ordering::Equal => vec![dependent_edge],
        };
        branch.x =
            branch.edges.iter().map(|edge| edge.x).sum::<usize>().div_ceil(branch.edges.len());
        branch
    }
}

/// Assigns each arc the level above all earlier arcs that it overlaps, and each root the level
/// above all arcs. Sorts `arcs` by right column, with shorter arcs first.
pub(super) fn assign_levels(arcs: &mut [ArcLayout]) {
    arcs.sort_by_key(|arc| (arc.right_column(), Reverse(arc.left_column())));
    // The right column and the level of each arc that no later arc covers yet.
    let mut skyline: Vec<(usize, usize)> = Vec::new();
    for arc in arcs.iter_mut().filter(|arc| !arc.is_root()) {
        let mut max_covered_level = 0;
        while let Some((_, level)) =
            skyline.pop_if(|(right_column, _)| *right_column > arc.left_column())
        {
            max_covered_level = level.max(max_covered_level);
        }
        arc.branch.level = max_covered_level + 1;
        skyline.push((arc.right_column(), arc.branch.level));
    }
    let max_level = skyline.iter().map(|&(_, level)| level).max().unwrap_or(0);
    for root_arc in arcs.iter_mut().filter(|arc| arc.is_root()) {
        root_arc.branch.level = max_level + 1;
    }
}
