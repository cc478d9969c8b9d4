//! The nodes, attributes and edges of one block, in flat arrays.

mod indexes;
mod mutation;

use std::ops::Range;

use rustc_hash::FxHashMap;
use treewright_base::{TextRange, TokenRange};

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::edge::{Edge, EdgeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::string_table::{StringId, StringTable};
use crate::model::action::Action;

/// Everything that a block annotates, through one interface for all formats. Ranges are relative to
/// the block.
///
/// The tree of a block with syntax errors has whatever could be read. In particular, the heads of a
/// dependency tree may form a cycle, and a word may have no head.
#[derive(Clone, Debug)]
pub struct AnnotationTree<'a> {
    kind: TreeKind,
    class_kind: AttributeKind,
    can_store_classes: bool,
    strings: StringTable<'a>,
    nodes: Vec<NodeData>,
    attributes: Vec<AttributeData>,
    /// Sorted by target.
    enhanced_arcs: Vec<ArcData>,
    /// For each word whose basic arc an edit left incomplete, how DEPS mirrored that arc.
    suspended_mirrors: FxHashMap<NodeId, MirroredArc>,
    /// The nodes that are not deleted, in document order.
    order: Vec<NodeId>,
    /// For each node, its index in `order`, or `None` if it is deleted.
    positions: Vec<Option<u32>>,
    words: Vec<NodeId>,
    children: Vec<NodeId>,
    actions: Option<Vec<Action>>,
    last_sentence_node: NodeId,
    /// Whether the words have the form `word-lemma`. Edits do not change how leaves are read.
    has_lemma_leaves: bool,
}

/// The kind of structure that a tree has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TreeKind {
    /// Words are the leaves, and document order is preorder.
    Phrases,
    /// The parent of a word is its head, and document order is the order of the rows.
    Dependencies,
}

/// The relation of a basic arc, and the labels of the enhanced arcs that mirrored it.
#[derive(Clone, Debug)]
pub(crate) struct MirroredArc {
    pub relation: String,
    pub labels: Vec<String>,
}

#[derive(Clone, Debug)]
struct NodeData {
    kind: NodeKind,
    parent: Option<NodeId>,
    range: Option<TextRange>,
    tokens: TokenRange,
    attributes: Range<u32>,
    children: Range<u32>,
}

#[derive(Clone, Copy, Debug)]
struct AttributeData {
    kind: AttributeKind,
    name: StringId,
    value: StringId,
    name_range: Option<TextRange>,
    range: Option<TextRange>,
}

#[derive(Clone, Copy, Debug)]
struct ArcData {
    source: NodeId,
    target: NodeId,
    label: StringId,
    range: Option<TextRange>,
}

impl<'a> AnnotationTree<'a> {
    /// Returns whether the tree has phrases or dependencies.
    pub fn kind(&self) -> TreeKind {
        self.kind
    }

    /// Returns the kind of the attribute that the parser reads as a word's class.
    pub fn class_kind(&self) -> AttributeKind {
        self.class_kind
    }

    /// Returns whether words can have a class. A CoNLL-U Plus file may lack that column.
    pub fn can_store_classes(&self) -> bool {
        self.can_store_classes
    }

    /// Returns the text of the block that the tree was read from.
    pub fn text(&self) -> &'a str {
        self.strings.source()
    }

    /// Returns the actions that a `.wca` tree was built from, including illegal ones. Among the
    /// edits, only [`SetActions`](crate::TreeEdit::SetActions) changes them.
    pub fn actions(&self) -> Option<&[Action]> {
        self.actions.as_deref()
    }

    /// Returns the nodes in document order, starting with [`NodeId::SENTENCE`].
    pub fn nodes(&self) -> &[NodeId] {
        &self.order
    }

    /// Returns the nodes of kind [`NodeKind::Word`]. A [`TokenRange`] is a range of this slice.
    pub fn words(&self) -> &[NodeId] {
        &self.words
    }

    /// Returns the number of IDs in use, including those of deleted nodes. The next new node gets
    /// this index.
    pub fn id_count(&self) -> usize {
        self.nodes.len()
    }

    /// Returns the index of `node` in [`nodes`](Self::nodes), or `None` if it is deleted or unknown.
    #[inline]
    pub fn get_position(&self, node: NodeId) -> Option<usize> {
        Some((*self.positions.get(node.index())?)? as usize)
    }

    /// Returns the kind of `node`.
    #[inline]
    pub fn get_kind(&self, node: NodeId) -> NodeKind {
        self.nodes[node.index()].kind
    }

    /// Returns the parent or basic head of `node`.
    #[inline]
    pub fn get_parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].parent
    }

    /// Returns the children or basic dependents of `node`, in document order.
    #[inline]
    pub fn get_children(&self, node: NodeId) -> &[NodeId] {
        &self.children[to_index_range(&self.nodes[node.index()].children)]
    }

    /// Returns the parent of `node`, its parent, and so on. The iterator is finite also on a cycle,
    /// where it repeats nodes.
    pub fn iter_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.get_parent(node), |&ancestor| self.get_parent(ancestor))
            .take(self.order.len())
    }

    /// Returns the words that `node` covers. A word covers only itself, and an empty element has an
    /// empty range.
    #[inline]
    pub fn get_tokens(&self, node: NodeId) -> TokenRange {
        self.nodes[node.index()].tokens
    }

    /// Returns the range of the brackets or row of `node`, or `None` if it is not in the source text.
    #[inline]
    pub fn get_range(&self, node: NodeId) -> Option<TextRange> {
        self.nodes[node.index()].range
    }

    /// Returns the attributes of `node`, in text order.
    #[inline]
    pub fn iter_attributes(&self, node: NodeId) -> impl Iterator<Item = Attribute<'_>> {
        self.get_attribute_data(node).iter().map(|data| self.to_attribute(data))
    }

    /// Returns the first attribute of `node` with `kind` and `name`.
    #[inline]
    pub fn find_attribute(
        &self,
        node: NodeId,
        kind: AttributeKind,
        name: &str,
    ) -> Option<Attribute<'_>> {
        let is_match =
            |data: &&AttributeData| data.kind == kind && self.strings.get(data.name) == name;
        self.get_attribute_data(node).iter().find(is_match).map(|data| self.to_attribute(data))
    }

    /// Returns the value of the attribute of `node` with `kind`, for a kind that has no names.
    #[inline]
    pub fn get_value(&self, node: NodeId, kind: AttributeKind) -> Option<&str> {
        let data = self.get_attribute_data(node).iter().find(|data| data.kind == kind)?;
        Some(self.strings.get(data.value))
    }

    /// Returns the edge from the head of `node` to `node`, if the tree has dependencies.
    pub fn get_basic_arc(&self, node: NodeId) -> Option<Edge<'_>> {
        let source = self.get_parent(node).filter(|_| self.kind == TreeKind::Dependencies)?;
        let relation = self.find_attribute(node, AttributeKind::Relation, "");
        Some(Edge {
            kind: EdgeKind::Basic,
            source,
            target: node,
            label: relation.map_or("", |relation| relation.value),
            range: relation.and_then(|relation| relation.range),
        })
    }

    /// Returns whether the sentence has an enhanced graph.
    pub fn has_enhanced_graph(&self) -> bool {
        !self.enhanced_arcs.is_empty() || self.has_suspended_mirrors()
    }

    /// Returns the edges of the enhanced graph.
    pub fn iter_enhanced_arcs(&self) -> impl Iterator<Item = Edge<'_>> {
        self.enhanced_arcs.iter().map(|arc| arc.to_edge(&self.strings))
    }

    /// Returns the edges of the enhanced graph whose target is `node`.
    pub fn iter_enhanced_arcs_to(&self, node: NodeId) -> impl Iterator<Item = Edge<'_>> {
        self.enhanced_arcs[self.find_enhanced_arcs(node)]
            .iter()
            .map(|arc| arc.to_edge(&self.strings))
    }

    /// Returns the innermost node whose range contains `offset` or ends at it.
    pub fn find_node_at(&self, offset: usize) -> Option<NodeId> {
        let contains_offset = |&node: &NodeId| {
            self.get_range(node).is_some_and(|range| range.contains_inclusive(offset))
        };
        self.order.iter().copied().rfind(contains_offset)
    }

    /// Returns whether the enhanced graph waits for an incomplete basic arc.
    pub(crate) fn has_suspended_mirrors(&self) -> bool {
        !self.suspended_mirrors.is_empty()
    }

    /// Returns the most recently created node of kind [`NodeKind::Sentence`].
    pub(crate) fn last_sentence_node(&self) -> NodeId {
        self.last_sentence_node
    }

    /// Returns whether the words of a bracketed tree have the form `word-lemma`.
    pub(crate) fn has_lemma_leaves(&self) -> bool {
        self.has_lemma_leaves
    }

    /// Returns the indices of the enhanced arcs whose target is `node`.
    fn find_enhanced_arcs(&self, node: NodeId) -> Range<usize> {
        let start = self.enhanced_arcs.partition_point(|arc| arc.target < node);
        start
            ..start
                + self.enhanced_arcs[start..].iter().take_while(|arc| arc.target == node).count()
    }

    #[inline]
    fn get_attribute_data(&self, node: NodeId) -> &[AttributeData] {
        &self.attributes[to_index_range(&self.nodes[node.index()].attributes)]
    }

    #[inline]
    fn to_attribute(&self, data: &AttributeData) -> Attribute<'_> {
        let AttributeData { kind, name, value, name_range, range } = *data;
        let (name, value) = (self.strings.get(name), self.strings.get(value));
        Attribute { kind, name, value, name_range, range }
    }
}

impl ArcData {
    fn to_edge<'t>(self, strings: &'t StringTable<'_>) -> Edge<'t> {
        let Self { source, target, label, range } = self;
        Edge { kind: EdgeKind::Enhanced, source, target, label: strings.get(label), range }
    }
}

#[inline]
fn to_index_range(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
