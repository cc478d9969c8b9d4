//! A phrase-structure tree as Tregex sees it, with a vertex for each word below its class.

use std::borrow::Cow;
use std::iter::successors;

use treewright_syntax::{
    AnnotationTree, AttributeKind, BracketOutline, NodeId, NodeKind, OutlineNode,
};

use crate::binding::MatchedNode;
use crate::tregex::label::{
    get_basic_category, get_node_label, has_only_verbatim_labels, resolve_leaf_text,
};
use crate::value_pattern::normalize_value;

/// The parent of the outermost nodes. No description matches it.
pub(super) const SENTENCE_VERTEX: usize = 0;

/// The vertices of a tree, in preorder.
pub(crate) struct PhraseGraph<'t> {
    vertices: Vec<Vertex<'t>>,
}

struct Vertex<'t> {
    node: MatchedNode,
    label: Cow<'t, str>,
    parent: usize,
    /// The index after the last descendant.
    subtree_end: usize,
}

/// Adds the nodes of a tree in preorder, without the subtrees that have one of `skipped_labels`.
struct GraphBuilder<'t, 's> {
    vertices: Vec<Vertex<'t>>,
    vertices_by_id: Vec<Option<usize>>,
    skipped_labels: &'s [String],
}

impl<'t, 's> GraphBuilder<'t, 's> {
    /// Creates a builder for nodes whose IDs are below `id_count`, and adds the sentence node.
    fn new(id_count: usize, skipped_labels: &'s [String]) -> Self {
        let vertices = Vec::with_capacity(2 * id_count);
        let mut builder = Self { vertices, vertices_by_id: vec![None; id_count], skipped_labels };
        builder.vertices_by_id[NodeId::SENTENCE.index()] = Some(SENTENCE_VERTEX);
        let node = MatchedNode { id: NodeId::SENTENCE, is_terminal: false };
        builder.push_vertex(node, "".into(), SENTENCE_VERTEX);
        builder
    }

    /// Adds the node `id`, and below it a vertex with `terminal_label` if that is given.
    #[inline(always)]
    fn add_node(
        &mut self,
        id: NodeId,
        parent: NodeId,
        label: Cow<'t, str>,
        terminal_label: Option<Cow<'t, str>>,
    ) {
        let is_skipped =
            |skipped: &String| *skipped == label || skipped == get_basic_category(&label);
        if let Some(parent) = self.vertices_by_id[parent.index()]
            && !self.skipped_labels.iter().any(is_skipped)
        {
            let vertex = self.push_vertex(MatchedNode { id, is_terminal: false }, label, parent);
            self.vertices_by_id[id.index()] = Some(vertex);
            if let Some(label) = terminal_label {
                self.push_vertex(MatchedNode { id, is_terminal: true }, label, vertex);
            }
        }
    }

    #[inline(always)]
    fn push_vertex(&mut self, node: MatchedNode, label: Cow<'t, str>, parent: usize) -> usize {
        let vertex = self.vertices.len();
        self.vertices.push(Vertex { node, label, parent, subtree_end: vertex + 1 });
        vertex
    }

    fn finish(self) -> PhraseGraph<'t> {
        let mut vertices = self.vertices;
        for index in (1..vertices.len()).rev() {
            let Vertex { parent, subtree_end, .. } = vertices[index];
            vertices[parent].subtree_end = subtree_end.max(vertices[parent].subtree_end);
        }
        PhraseGraph { vertices }
    }
}

impl<'t> PhraseGraph<'t> {
    /// Builds the graph of `tree`, without the subtrees that have one of `skipped_labels`.
    pub fn from_tree(tree: &'t AnnotationTree<'_>, skipped_labels: &[String]) -> Self {
        let mut builder = GraphBuilder::new(tree.id_count(), skipped_labels);
        for &id in &tree.nodes()[1..] {
            let get_label = |is_terminal| get_node_label(tree, MatchedNode { id, is_terminal });
            let parent = tree.get_parent(id).unwrap_or(NodeId::SENTENCE);
            let terminal_label = has_terminal(tree, id).then(|| get_label(true));
            builder.add_node(id, parent, get_label(false), terminal_label);
        }
        builder.finish()
    }

    /// Builds the same graph as [`from_tree`](Self::from_tree) does for the block of `outline`.
    pub fn from_outline(outline: &BracketOutline<'t>, skipped_labels: &[String]) -> Self {
        let nodes = outline.iter_nodes();
        let mut builder = GraphBuilder::new(nodes.len() + 1, skipped_labels);
        let is_verbatim = has_only_verbatim_labels(outline.text());
        for OutlineNode { id, parent, label, leaf_text } in nodes {
            let label = if is_verbatim { label.into() } else { normalize_value(label) };
            let terminal_label = (!leaf_text.is_empty())
                .then(|| if is_verbatim { leaf_text.into() } else { resolve_leaf_text(leaf_text) });
            builder.add_node(id, parent, label, terminal_label);
        }
        builder.finish()
    }

    pub fn get_node(&self, vertex: usize) -> MatchedNode {
        self.vertices[vertex].node
    }

    #[inline]
    pub(super) fn get_label(&self, vertex: usize) -> &str {
        &self.vertices[vertex].label
    }

    #[inline]
    pub(super) fn get_parent(&self, vertex: usize) -> Option<usize> {
        (vertex != SENTENCE_VERTEX).then(|| self.vertices[vertex].parent)
    }

    #[inline]
    pub(super) fn get_subtree_end(&self, vertex: usize) -> usize {
        self.vertices[vertex].subtree_end
    }

    #[inline]
    pub(super) fn get_first_child(&self, vertex: usize) -> Option<usize> {
        Some(vertex + 1).filter(|&child| child < self.get_subtree_end(vertex))
    }

    #[inline]
    pub(super) fn get_next_sibling(&self, vertex: usize) -> Option<usize> {
        let parent_end = self.get_subtree_end(self.get_parent(vertex)?);
        Some(self.get_subtree_end(vertex)).filter(|&sibling| sibling < parent_end)
    }

    pub(super) fn find_previous_sibling(&self, vertex: usize) -> Option<usize> {
        self.find_child_containing(self.get_parent(vertex)?, vertex - 1)
    }

    pub(super) fn find_last_child(&self, vertex: usize) -> Option<usize> {
        self.find_child_containing(vertex, self.get_subtree_end(vertex) - 1)
    }

    #[inline]
    pub(super) fn iter_children(&self, vertex: usize) -> impl Iterator<Item = usize> {
        successors(self.get_first_child(vertex), |&child| self.get_next_sibling(child))
    }

    /// Returns `vertex`, its parent, and so on.
    pub(super) fn iter_path_to_root(&self, vertex: usize) -> impl Iterator<Item = usize> {
        successors(Some(vertex), |&vertex| self.get_parent(vertex))
    }

    /// Returns the child of `parent` that is or dominates `descendant`.
    fn find_child_containing(&self, parent: usize, descendant: usize) -> Option<usize> {
        self.iter_path_to_root(descendant).take_while(|&vertex| vertex > parent).last()
    }
}

#[inline]
fn has_terminal(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    tree.get_kind(node) == NodeKind::Word
        || tree.get_children(node).is_empty() && tree.get_value(node, AttributeKind::Form).is_some()
}
