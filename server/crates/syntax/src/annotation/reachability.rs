//! Finds the nodes that the enhanced graph connects to the root.

use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;

/// The nodes with a path of enhanced arcs from the root. A word with no enhanced arc counts as
/// connected by its basic arc.
#[derive(Debug)]
pub struct ReachableNodes {
    /// The source and target of each arc, sorted.
    arcs: Vec<(NodeId, NodeId)>,
    is_reachable: Vec<bool>,
}

impl ReachableNodes {
    /// Traverses the enhanced graph of `tree`.
    pub fn compute(tree: &AnnotationTree<'_>) -> Self {
        let mut arcs: Vec<_> =
            tree.iter_enhanced_arcs().map(|arc| (arc.source, arc.target)).collect();
        let mut has_arc = vec![false; tree.id_count()];
        for (_, target) in &arcs {
            has_arc[target.index()] = true;
        }
        let implicit_targets = tree.words().iter().filter(|word| !has_arc[word.index()]);
        arcs.extend(implicit_targets.filter_map(|&word| Some((tree.get_parent(word)?, word))));
        arcs.sort_unstable();
        let mut reachable = Self { arcs, is_reachable: vec![false; tree.id_count()] };
        reachable.extend_from(NodeId::SENTENCE);
        reachable
    }

    /// Returns whether `node` is reachable.
    pub fn contains(&self, node: NodeId) -> bool {
        self.is_reachable[node.index()]
    }

    /// Adds `start` and the nodes that are reachable from it.
    pub(crate) fn extend_from(&mut self, start: NodeId) {
        let mut stack = vec![start];
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut self.is_reachable[node.index()], true) {
                let arcs = &self.arcs[self.arcs.partition_point(|&(source, _)| source < node)..];
                stack.extend(arcs.iter().take_while(|arc| arc.0 == node).map(|arc| arc.1));
            }
        }
    }
}
