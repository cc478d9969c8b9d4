//! Constructs and mutates an annotation tree.

use std::ops::Range;

use rustc_hash::FxHashMap;
use treewright_base::{TextRange, TokenRange};

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::edge::Edge;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::string_table::StringTable;
use crate::annotation::tree::{
    AnnotationTree, ArcData, AttributeData, MirroredArc, NodeData, TreeKind, to_index_range,
};
use crate::model::action::Action;

/// After a change of nodes, parents or order, the children, words, token
/// ranges and positions are stale until [`rebuild_indexes`](Self::rebuild_indexes) is called.
impl<'a> AnnotationTree<'a> {
    /// Creates a tree over `text` that has only the sentence node.
    pub(crate) fn new(text: &'a str, kind: TreeKind, class_kind: AttributeKind) -> Self {
        // A rough upper bound in all formats, which avoids most reallocations.
        let attribute_capacity = text.len() / 5;
        let node_capacity = attribute_capacity / 3;
        let mut tree = Self {
            kind,
            class_kind,
            can_store_classes: true,
            strings: StringTable::new(text),
            nodes: Vec::with_capacity(node_capacity),
            attributes: Vec::with_capacity(attribute_capacity),
            enhanced_arcs: Vec::new(),
            suspended_mirrors: FxHashMap::default(),
            order: Vec::with_capacity(node_capacity),
            positions: Vec::with_capacity(node_capacity),
            words: Vec::new(),
            children: Vec::new(),
            actions: None,
            last_sentence_node: NodeId::SENTENCE,
            has_lemma_leaves: false,
        };
        tree.push_node(NodeKind::Sentence, None, None);
        tree
    }

    /// Appends a node to the document order, and returns its ID.
    #[inline]
    pub(crate) fn push_node(
        &mut self,
        kind: NodeKind,
        parent: Option<NodeId>,
        range: Option<TextRange>,
    ) -> NodeId {
        let node = NodeId::from_index(self.nodes.len());
        self.nodes.push(NodeData {
            kind,
            parent,
            range,
            tokens: TokenRange::default(),
            attributes: 0..0,
            children: 0..0,
        });
        if kind == NodeKind::Sentence {
            self.last_sentence_node = node;
        }
        self.positions.push(Some(self.order.len() as u32));
        self.order.push(node);
        node
    }

    /// Appends `attribute` to those of `node`.
    // Most fields are constants at each call, and building a tree is mostly these calls.
    #[inline(always)]
    pub(crate) fn push_attribute(&mut self, node: NodeId, attribute: Attribute<'_>) {
        let Attribute { kind, name, value, name_range, range } = attribute;
        let (name, value) = (self.strings.insert(name), self.strings.insert(value));
        let indices = &mut self.nodes[node.index()].attributes;
        let end = self.attributes.len() as u32;
        if indices.end != end {
            self.attributes.extend_from_within(to_index_range(indices));
            *indices = end..self.attributes.len() as u32;
        }
        indices.end += 1;
        self.attributes.push(AttributeData { kind, name, value, name_range, range });
    }

    /// Adds an edge to the enhanced graph.
    pub(crate) fn push_enhanced_arc(
        &mut self,
        source: NodeId,
        target: NodeId,
        label: &str,
        range: Option<TextRange>,
    ) {
        let label = self.strings.insert(label);
        let index = match self.enhanced_arcs.last() {
            Some(last) if last.target > target => self.find_enhanced_arcs(target).end,
            _ => self.enhanced_arcs.len(),
        };
        self.enhanced_arcs.insert(index, ArcData { source, target, label, range });
    }

    pub(crate) fn set_can_store_classes(&mut self, can_store_classes: bool) {
        self.can_store_classes = can_store_classes;
    }

    pub(crate) fn set_has_lemma_leaves(&mut self, has_lemma_leaves: bool) {
        self.has_lemma_leaves = has_lemma_leaves;
    }

    pub(crate) fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) {
        self.nodes[node.index()].parent = parent;
    }

    /// Sets the number of words of the multiword token `node`, which are those that follow it.
    pub(crate) fn set_word_count(&mut self, node: NodeId, word_count: usize) {
        self.nodes[node.index()].tokens = TokenRange::new(0, word_count);
    }
}

/// The mutations that only edits need.
impl AnnotationTree<'_> {
    /// Returns the document order. Removing a node from it deletes the node.
    pub(crate) fn order_mut(&mut self) -> &mut Vec<NodeId> {
        &mut self.order
    }

    /// Gives each attribute of `node`, and each name, the source range `range`.
    pub(crate) fn set_attribute_ranges(&mut self, node: NodeId, range: Option<TextRange>) {
        for data in &mut self.attributes[to_index_range(&self.nodes[node.index()].attributes)] {
            data.range = range;
            data.name_range = data.name_range.and(range);
        }
    }

    pub(crate) fn set_actions(&mut self, actions: Vec<Action>) {
        self.actions = Some(actions);
    }

    pub(crate) fn set_tree_kind(&mut self, kind: TreeKind) {
        self.kind = kind;
    }

    pub(crate) fn set_kind(&mut self, node: NodeId, kind: NodeKind) {
        self.nodes[node.index()].kind = kind;
    }

    /// Replaces the attributes of `node` at `indices`, which count within the node.
    pub(crate) fn splice_attributes(
        &mut self,
        node: NodeId,
        indices: Range<usize>,
        replacement: &[Attribute<'_>],
    ) {
        let old = to_index_range(&self.nodes[node.index()].attributes);
        let suffix = self.attributes[old.start + indices.end..old.end].to_vec();
        let start = self.attributes.len() as u32;
        self.attributes.extend_from_within(old.start..old.start + indices.start);
        self.nodes[node.index()].attributes = start..self.attributes.len() as u32;
        for &attribute in replacement {
            self.push_attribute(node, attribute);
        }
        self.attributes.extend(suffix);
        self.nodes[node.index()].attributes.end = self.attributes.len() as u32;
    }

    pub(crate) fn suspended_mirrors_mut(&mut self) -> &mut FxHashMap<NodeId, MirroredArc> {
        &mut self.suspended_mirrors
    }

    /// Removes the enhanced edges for which `is_removed` returns true.
    pub(crate) fn remove_enhanced_arcs(&mut self, mut is_removed: impl FnMut(Edge<'_>) -> bool) {
        self.enhanced_arcs.retain(|arc| !is_removed(arc.to_edge(&self.strings)));
    }

    /// Removes the enhanced edges with the target `node` for which `is_removed` returns true.
    pub(crate) fn remove_enhanced_arcs_to(
        &mut self,
        node: NodeId,
        mut is_removed: impl FnMut(Edge<'_>) -> bool,
    ) {
        let indices = self.find_enhanced_arcs(node);
        self.enhanced_arcs
            .extract_if(indices, |arc| is_removed(arc.to_edge(&self.strings)))
            .for_each(drop);
    }
}
