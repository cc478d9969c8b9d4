//! Aligns the phrases, empty elements and metadata nodes of two phrase structure trees.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use treewright_base::{Matching, Symbol, TokenRange};
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, Phrase};

use crate::tree_alignment::indexed_tree::IndexedTree;

/// The properties by which a node that covers no aligned word can be paired.
struct NodeKey<'t> {
    /// The kind, and whether the node is a leaf. No edit changes them, so they must be equal.
    shape: (u8, bool),
    span: TokenRange,
    category: Option<&'t str>,
    /// A hash of the subtree without its indices.
    content_hash: u64,
}

/// Pairs the nodes that cover no aligned word.
struct EmptyNodeAligner<'a> {
    matching: &'a mut Matching,
    trees: [&'a AnnotationTree<'a>; 2],
    /// Indexed by node ID. The other nodes, and words, have no key.
    keys: [Vec<Option<NodeKey<'a>>>; 2],
}

/// Adds to `matching`, which pairs the words of `trees`, the other nodes that correspond. Each pass
/// pairs the remaining nodes by a weaker criterion.
pub(super) fn align_constituents(matching: &mut Matching, trees: &[IndexedTree<'_>; 2]) {
    match_overt_nodes(matching, trees, NodeKind::Phrase);
    match_overt_nodes(matching, trees, NodeKind::Grouping);
    let keys = trees.each_ref().map(collect_keys);
    let trees = trees.each_ref().map(|indexed| indexed.tree);
    let mut aligner = EmptyNodeAligner { matching, trees, keys };
    aligner.match_empty_children(|key| (key.span, key.content_hash));
    aligner.match_empty_children(|key| key.content_hash);
    aligner.match_empty_nodes(|key| (key.span, key.content_hash));
    aligner.match_empty_children(|key| (key.span, key.category));
    aligner.match_empty_children(|key| key.span);
    aligner.match_empty_nodes(|key| key.content_hash);
}

/// Pairs the nodes of `kind` that cover aligned words.
fn match_overt_nodes(matching: &mut Matching, trees: &[IndexedTree<'_>; 2], kind: NodeKind) {
    let [(old_nodes, old_phrases), (new_nodes, new_phrases)] = trees.each_ref().map(|indexed| {
        (indexed.tree.nodes().iter())
            .filter(|&&node| {
                indexed.tree.get_kind(node) == kind && !indexed.get_span(node).is_empty()
            })
            .map(|&node| (node, build_phrase(indexed, node)))
            .collect::<(Vec<_>, Vec<_>)>()
    });
    let phrase_matching = Phrase::align_lists(&old_phrases, &new_phrases);
    for (old_node, new_index) in old_nodes.iter().zip(phrase_matching.iter_new_indices()) {
        if let Some(new_index) = new_index {
            matching.insert(old_node.index(), new_nodes[new_index].index());
        }
    }
}

fn build_phrase(indexed: &IndexedTree<'_>, node: NodeId) -> Phrase {
    let category = indexed.tree.get_value(node, AttributeKind::Category).unwrap_or("");
    let tags: String = (indexed.tree.iter_attributes(node))
        .filter(|attribute| attribute.kind == AttributeKind::FunctionTag)
        .flat_map(|tag| ["-", tag.value])
        .collect();
    Phrase { label: Symbol::new(category), tags: Symbol::new(&tags), words: indexed.get_span(node) }
}

impl<'a> EmptyNodeAligner<'a> {
    /// Pairs the nodes under any parent.
    fn match_empty_nodes<Key: Ord>(&mut self, get_key: impl Fn(&NodeKey<'a>) -> Key) {
        let nodes = self.trees.map(|tree| tree.nodes().iter());
        self.match_nodes(nodes, &get_key);
    }

    /// Pairs the nodes whose parents are paired, top-down.
    fn match_empty_children<Key: Ord>(&mut self, get_key: impl Fn(&NodeKey<'a>) -> Key) {
        let [old, new] = self.trees;
        for &parent in new.nodes() {
            let new_children = new.get_children(parent);
            let is_unmatched =
                |child: &NodeId| self.matching.get_old_index(child.index()).is_none();
            if new_children.iter().any(is_unmatched)
                && let Some(old_parent) = self.matching.get_old_index(parent.index())
            {
                let old_children = old.get_children(NodeId::from_index(old_parent));
                let children = [old_children.iter(), new_children.iter()];
                self.match_nodes(children, &get_key);
            }
        }
    }

    fn match_nodes<Key: Ord>(
        &mut self,
        [old_nodes, new_nodes]: [impl Iterator<Item = &'a NodeId>; 2],
        get_key: impl Fn(&NodeKey<'a>) -> Key,
    ) {
        let to_item = |keys: &[Option<NodeKey<'a>>], node: &NodeId| {
            let key = keys[node.index()].as_ref()?;
            Some((node.index(), (get_key(key), key.shape)))
        };
        let [old_keys, new_keys] = &self.keys;
        self.matching.match_by_key(
            old_nodes.filter_map(|node| to_item(old_keys, node)),
            new_nodes.filter_map(|node| to_item(new_keys, node)),
        );
    }
}

fn collect_keys<'t>(indexed: &IndexedTree<'t>) -> Vec<Option<NodeKey<'t>>> {
    let tree = indexed.tree;
    let mut keys: Vec<Option<NodeKey>> = (0..tree.id_count()).map(|_| None).collect();
    for &node in tree.nodes().iter().rev() {
        let kind = tree.get_kind(node);
        let (span, children) = (indexed.get_span(node), tree.get_children(node));
        if matches!(kind, NodeKind::Word | NodeKind::Sentence) || !span.is_empty() {
            continue;
        }
        let category = (tree.get_value(node, AttributeKind::Category))
            .or_else(|| tree.get_value(node, AttributeKind::Label));
        let mut hasher = FxHasher::default();
        category.hash(&mut hasher);
        for attribute in tree.iter_attributes(node) {
            if matches!(attribute.kind, AttributeKind::FunctionTag | AttributeKind::Form) {
                attribute.value.hash(&mut hasher);
            }
        }
        for child in children {
            keys[child.index()].as_ref().map(|key| key.content_hash).hash(&mut hasher);
        }
        let shape = (kind as u8, children.is_empty());
        keys[node.index()] = Some(NodeKey { shape, span, category, content_hash: hasher.finish() });
    }
    keys
}
