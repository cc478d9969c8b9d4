//! Lists the differences between two aligned trees as plain data, for reports.

use rustc_hash::FxHashMap;
use treewright_base::{Matching, TokenRange};
use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, Edge, NodeId, NodeKind, TreeKind,
};

use crate::attribute_changes::{compare_attributes, is_composite};
use crate::enhanced_arcs::compare_enhanced_arcs;
use crate::index_mapping::IndexMapping;
use crate::sibling_order::find_stationary_nodes;
use crate::tree_alignment::TreeAlignment;

/// One change of annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// What differs.
    pub field: Field,
    /// The node in the old tree, or `None` if it is added.
    pub old_node: Option<NodeId>,
    /// The node in the new tree, or `None` if it is removed.
    pub new_node: Option<NodeId>,
    /// The value in the old tree, or `None` if it has none.
    pub old_value: Option<String>,
    /// The value in the new tree, or `None` if it has none.
    pub new_value: Option<String>,
}

impl Difference {
    /// Returns the same difference, from the new tree to the old one.
    pub fn reverse(self) -> Self {
        let Self { field, old_node, new_node, old_value, new_value } = self;
        Self {
            field,
            old_node: new_node,
            new_node: old_node,
            old_value: new_value,
            new_value: old_value,
        }
    }
}

/// The part of the annotation that a [`Difference`] concerns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// A node of this kind that only one tree has. The value is its form or label.
    Node(NodeKind),
    /// The boundaries of the words from the node on. The values are forms separated by spaces.
    Tokenization,
    /// The head or parent. The value is its ID in CoNLL-U, and otherwise its label or form.
    Parent,
    /// The position of a node without words among its siblings. There are no values.
    Position,
    /// The attribute with this key. A whole label or leaf is reported only if no part differs.
    Attribute(AttributeKey),
    /// An enhanced arc to the node. The value is the entry of DEPS.
    EnhancedArc,
}

/// Returns the differences between `old` and `new`, whose nodes correspond as in `alignment`. Layout
/// and renumbering are not differences. They are in the order of the new tree, followed by those
/// of the removed nodes.
pub fn collect_differences(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    alignment: &TreeAlignment,
) -> Vec<Difference> {
    let mut collector = DifferenceCollector { old, new, alignment, differences: Vec::new() };
    collector.compare_nodes();
    match (old.kind(), new.kind()) {
        (TreeKind::Phrases, TreeKind::Phrases) => collector.compare_parents(),
        (TreeKind::Dependencies, TreeKind::Dependencies) => collector.compare_heads(),
        _ => {}
    }
    collector.compare_attributes();
    collector.compare_enhanced_arcs();
    let mut differences = collector.differences;
    differences.sort_by_key(|difference| {
        difference.new_node.and_then(|node| new.get_position(node)).unwrap_or(usize::MAX)
    });
    differences
}

struct DifferenceCollector<'a> {
    old: &'a AnnotationTree<'a>,
    new: &'a AnnotationTree<'a>,
    alignment: &'a TreeAlignment,
    differences: Vec<Difference>,
}

impl<'a> DifferenceCollector<'a> {
    fn push(&mut self, field: Field, nodes: [Option<NodeId>; 2], values: [Option<String>; 2]) {
        let ([old_node, new_node], [old_value, new_value]) = (nodes, values);
        self.differences.push(Difference { field, old_node, new_node, old_value, new_value });
    }

    /// Yields the pairs of corresponding nodes, in the order of the new tree.
    fn iter_pairs(&self) -> impl Iterator<Item = (NodeId, NodeId)> + use<'a> {
        let alignment = self.alignment;
        self.new.nodes().iter().filter_map(|&node| Some((alignment.get_old_node(node)?, node)))
    }

    fn compare_nodes(&mut self) {
        let Self { old, new, alignment, .. } = *self;
        let mut is_retokenized = [old, new].map(|tree| vec![false; tree.id_count()]);
        for group in alignment.retokenizations() {
            let words = [(old, group.old_words), (new, group.new_words)]
                .map(|(tree, range)| &tree.words()[range.to_range()]);
            for (flags, words) in is_retokenized.iter_mut().zip(words) {
                words.iter().for_each(|word| flags[word.index()] = true);
            }
            let forms = [join_forms(old, group.old_words), join_forms(new, group.new_words)];
            self.push(Field::Tokenization, words.map(|words| Some(words[0])), forms.map(Some));
        }
        for &node in old.nodes() {
            if alignment.get_new_node(node).is_none() && !is_retokenized[0][node.index()] {
                let values = [Some(describe_node(old, node)), None];
                self.push(Field::Node(old.get_kind(node)), [Some(node), None], values);
            }
        }
        for &node in new.nodes() {
            if alignment.get_old_node(node).is_none() && !is_retokenized[1][node.index()] {
                let values = [None, Some(describe_node(new, node))];
                self.push(Field::Node(new.get_kind(node)), [None, Some(node)], values);
            }
        }
    }

    fn compare_heads(&mut self) {
        for (old_node, new_node) in self.iter_pairs() {
            let old_head = self.old.get_parent(old_node);
            let expected_head = old_head.map(|head| self.alignment.get_new_node(head));
            if expected_head != self.new.get_parent(new_node).map(Some) {
                self.push_parent_difference(old_node, new_node);
            }
        }
    }

    /// Compares the nearest aligned ancestors, so that an added or removed phrase is no change of
    /// its children.
    fn compare_parents(&mut self) {
        let Self { old, new, alignment, .. } = *self;
        let old_children = group_aligned_nodes(old, |node| alignment.get_new_node(node));
        let new_children =
            group_aligned_nodes(new, |node| alignment.get_old_node(node).and(Some(node)));
        for (parent, children) in &new_children {
            let old_children = old_children.get(parent).map_or(&[][..], Vec::as_slice);
            if old_children == children {
                continue;
            }
            let has_words = |node| !new.get_tokens(node).is_empty();
            let stationary_nodes = find_stationary_nodes(old_children, children, has_words);
            let mut sorted_old_children = old_children.to_vec();
            sorted_old_children.sort_unstable();
            for &node in children.iter().filter(|node| !stationary_nodes.contains(node)) {
                let old_node = alignment.get_old_node(node);
                if sorted_old_children.binary_search(&node).is_ok() {
                    self.push(Field::Position, [old_node, Some(node)], [None, None]);
                } else if let Some(old_node) = old_node {
                    self.push_parent_difference(old_node, node);
                }
            }
        }
    }

    fn push_parent_difference(&mut self, old_node: NodeId, new_node: NodeId) {
        let values = [(self.old, old_node), (self.new, new_node)]
            .map(|(tree, node)| Some(format_reference(tree, tree.get_parent(node)?)));
        self.push(Field::Parent, [Some(old_node), Some(new_node)], values);
    }

    fn compare_attributes(&mut self) {
        let Self { old, new, alignment, .. } = *self;
        let indices = IndexMapping::new(old, new, alignment);
        for (old_node, new_node) in self.iter_pairs() {
            let mut changes = compare_attributes((old, old_node), (new, new_node), &indices);
            if changes.iter().any(|change| !is_composite(change.key.kind)) {
                changes.retain(|change| !is_composite(change.key.kind));
            }
            let is_retokenized = || {
                let start = new.get_tokens(new_node).start;
                let groups = alignment.retokenizations();
                new.get_kind(new_node) == NodeKind::Word
                    && groups.binary_search_by_key(&start, |group| group.new_words.start).is_ok()
            };
            for change in changes {
                if change.key.kind != AttributeKind::Form || !is_retokenized() {
                    let values = [change.old_value, change.new_value];
                    self.push(Field::Attribute(change.key), [old_node, new_node].map(Some), values);
                }
            }
        }
    }

    /// Compares the arcs to aligned nodes. A removed and an added arc to one node are one change.
    fn compare_enhanced_arcs(&mut self) {
        let Self { old, new, alignment, .. } = *self;
        let (removed, added) = compare_enhanced_arcs(old, new, alignment);
        let matching = Matching::from_keys(
            removed.iter().map(|arc| alignment.get_new_node(arc.target)),
            added.iter().map(|arc| Some(arc.target)),
        );
        let format_arc =
            |tree, arc: &Edge| format!("{}:{}", format_reference(tree, arc.source), arc.label);
        for (arc, added_index) in removed.iter().zip(matching.iter_new_indices()) {
            if let Some(new_node) = alignment.get_new_node(arc.target) {
                let new_value = added_index.map(|index| format_arc(new, &added[index]));
                let values = [Some(format_arc(old, arc)), new_value];
                self.push(Field::EnhancedArc, [arc.target, new_node].map(Some), values);
            }
        }
        for (arc, removed_index) in added.iter().zip(matching.iter_old_indices()) {
            if let (None, Some(old_node)) = (removed_index, alignment.get_old_node(arc.target)) {
                let values = [None, Some(format_arc(new, arc))];
                self.push(Field::EnhancedArc, [old_node, arc.target].map(Some), values);
            }
        }
    }
}

/// Groups the aligned nodes of the phrase structure `tree` by their nearest aligned ancestor.
/// `get_new_node` returns the ID by which an aligned node appears in the result.
fn group_aligned_nodes(
    tree: &AnnotationTree<'_>,
    get_new_node: impl Fn(NodeId) -> Option<NodeId>,
) -> FxHashMap<NodeId, Vec<NodeId>> {
    let mut groups: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
    let mut nearest_aligned = vec![NodeId::SENTENCE; tree.id_count()];
    for &node in tree.nodes() {
        if let Some(parent) = tree.get_parent(node) {
            let ancestor = nearest_aligned[parent.index()];
            groups.entry(ancestor).or_default().extend(get_new_node(node));
            nearest_aligned[node.index()] = get_new_node(node).unwrap_or(ancestor);
        }
    }
    groups
}

fn join_forms(tree: &AnnotationTree<'_>, words: TokenRange) -> String {
    let words = tree.words()[words.to_range()].iter();
    words.map(|&word| describe_node(tree, word)).collect::<Vec<_>>().join(" ")
}

/// Returns the form of `node`, or else its label.
pub(crate) fn describe_node(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    let kinds = [AttributeKind::Form, AttributeKind::Label, AttributeKind::Category];
    kinds.into_iter().find_map(|kind| tree.get_value(node, kind)).unwrap_or("").into()
}

/// Returns the text that identifies `node` as a head or parent.
fn format_reference(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    match tree.get_value(node, AttributeKind::RowId) {
        Some(id) => id.into(),
        None if node == NodeId::SENTENCE && tree.kind() == TreeKind::Dependencies => "0".into(),
        None => describe_node(tree, node),
    }
}
