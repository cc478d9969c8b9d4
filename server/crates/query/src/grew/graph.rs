//! A dependency tree as Grew sees it: an ordered graph whose first vertex is the anchor.

use treewright_syntax::{AnnotationTree, Edge, EdgeKind, NodeId, NodeKind};

use crate::binding::{MatchedEdge, MatchedNode};

/// The vertices of a sentence in text order, and its edges.
pub(crate) struct DependencyGraph<'t> {
    pub(super) tree: &'t AnnotationTree<'t>,
    pub(super) nodes: Vec<NodeId>,
    /// The edges, sorted by target.
    pub(super) edges: Vec<GraphEdge<'t>>,
}

/// An edge between two vertices.
#[derive(Clone, Copy)]
pub(super) struct GraphEdge<'t> {
    pub kind: EdgeKind,
    pub source: usize,
    pub target: usize,
    pub label: &'t str,
}

impl<'t> DependencyGraph<'t> {
    /// Builds the graph of `tree`. It has the empty nodes and the edges of DEPS if `is_enhanced`.
    pub fn new(tree: &'t AnnotationTree<'t>, is_enhanced: bool) -> Self {
        let mut nodes = Vec::with_capacity(tree.nodes().len());
        let mut vertices_by_id = vec![None; tree.id_count()];
        for &node in tree.nodes() {
            let kind = tree.get_kind(node);
            if matches!(kind, NodeKind::Sentence | NodeKind::Word)
                || is_enhanced && kind == NodeKind::EmptyElement
            {
                vertices_by_id[node.index()] = Some(nodes.len());
                nodes.push(node);
            }
        }
        let convert_edge = |Edge { kind, source, target, label, .. }| {
            let (source, target) =
                (vertices_by_id[source.index()]?, vertices_by_id[target.index()]?);
            Some(GraphEdge { kind, source, target, label })
        };
        let mut edges = Vec::with_capacity(nodes.len());
        edges.extend(nodes.iter().filter_map(|&node| convert_edge(tree.get_basic_arc(node)?)));
        if is_enhanced {
            edges.extend(tree.iter_enhanced_arcs().filter_map(convert_edge));
            edges.sort_by_key(|edge| edge.target);
        }
        Self { tree, nodes, edges }
    }

    pub fn get_node(&self, vertex: usize) -> MatchedNode {
        MatchedNode { id: self.nodes[vertex], is_terminal: false }
    }

    pub fn get_edge(&self, index: usize) -> MatchedEdge {
        let GraphEdge { kind, source, target, label } = self.edges[index];
        MatchedEdge {
            kind,
            source: self.nodes[source],
            target: self.nodes[target],
            label: label.to_owned(),
        }
    }

    /// Returns the indices of the edges that end at `vertex`.
    pub(super) fn find_incoming_edges(&self, vertex: usize) -> std::ops::Range<usize> {
        let find_start = |vertex| self.edges.partition_point(|edge| edge.target < vertex);
        find_start(vertex)..find_start(vertex + 1)
    }

    /// Returns for each vertex whether a path of at least one edge leads from it to `target`.
    pub(super) fn find_ancestors(&self, target: usize) -> Vec<bool> {
        let mut is_ancestor = vec![false; self.nodes.len()];
        let mut stack = vec![target];
        while let Some(vertex) = stack.pop() {
            for edge in &self.edges[self.find_incoming_edges(vertex)] {
                if !std::mem::replace(&mut is_ancestor[edge.source], true) {
                    stack.push(edge.source);
                }
            }
        }
        is_ancestor
    }
}

impl GraphEdge<'_> {
    /// Returns the left and the right end.
    pub fn get_span(self) -> (usize, usize) {
        (self.source.min(self.target), self.source.max(self.target))
    }

    pub fn crosses(self, other: Self) -> bool {
        let (first, second) =
            (self.get_span().min(other.get_span()), self.get_span().max(other.get_span()));
        first.0 < second.0 && second.0 < first.1 && first.1 < second.1
    }
}
