//! A mutable copy of a tree in Tsurgeon's model, in which a word is a child of its class.

use std::borrow::Cow;
use std::ops::RangeBounds;

use treewright_syntax::{AnnotationTree, AttributeKind, NodeId};

use crate::binding::MatchedNode;
use crate::rewrite::error::RewriteErrorKind;
use crate::tregex::label::get_node_label;

/// The index of the node above the outermost brackets.
pub(crate) const SENTENCE_INDEX: usize = 0;

/// An arena of nodes. A removed node keeps its index and its descendants.
pub(crate) struct WorkingTree {
    pub nodes: Vec<WorkingNode>,
}

#[derive(Clone, Default)]
pub(crate) struct WorkingNode {
    pub label: String,
    pub is_terminal: bool,
    /// The bracketed leaf that a terminal was read from, with its escapes.
    pub source_text: String,
    /// The node of the annotation tree that this node is, or is a copy of.
    pub origin: Option<NodeId>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

impl WorkingTree {
    pub fn from_tree(tree: &AnnotationTree<'_>) -> Self {
        let mut working_tree = Self { nodes: vec![WorkingNode::default(); 2 * tree.id_count()] };
        for &id in tree.nodes() {
            let index = get_node_index(id);
            working_tree.nodes[index].label = get_label(tree, id).into();
            working_tree.nodes[index].origin = Some(id);
            if id != NodeId::SENTENCE {
                let parent = tree.get_parent(id).unwrap_or(NodeId::SENTENCE);
                working_tree.append_child(get_node_index(parent), index);
            }
            if let Some(leaf_text) = get_leaf_text(tree, id) {
                let terminal = get_matched_index(MatchedNode { id, is_terminal: true });
                working_tree.nodes[terminal].label = leaf_text.into();
                working_tree.nodes[terminal].source_text =
                    tree.get_value(id, AttributeKind::LeafText).unwrap_or_default().into();
                working_tree.nodes[terminal].is_terminal = true;
                working_tree.append_child(index, terminal);
            }
        }
        working_tree
    }

    /// Adds `node`, which has no children, as the last child of its parent. Returns its index.
    pub fn push_node(&mut self, node: WorkingNode) -> usize {
        let (index, parent) = (self.nodes.len(), node.parent);
        self.nodes.push(node);
        if let Some(parent) = parent {
            self.append_child(parent, index);
        }
        index
    }

    /// Returns `root` and its descendants, in preorder.
    pub fn collect_subtree(&self, root: usize) -> Vec<usize> {
        let (mut subtree, mut stack) = (Vec::new(), vec![root]);
        while let Some(index) = stack.pop() {
            subtree.push(index);
            stack.extend(self.nodes[index].children.iter().rev());
        }
        subtree
    }

    /// Copies `root` and its descendants, and returns the copy of `root`, which has no parent.
    pub fn copy_subtree(&mut self, root: usize) -> usize {
        let root_copy = self.nodes.len();
        let mut stack = vec![(root, None)];
        while let Some((index, parent)) = stack.pop() {
            let mut node = WorkingNode { parent, ..self.nodes[index].clone() };
            let children = std::mem::take(&mut node.children);
            let copy = self.push_node(node);
            stack.extend(children.into_iter().rev().map(|child| (child, Some(copy))));
        }
        root_copy
    }

    /// Returns whether `ancestor` is `index` or dominates it.
    pub fn dominates(&self, ancestor: usize, index: usize) -> bool {
        std::iter::successors(Some(index), |&index| self.nodes[index].parent)
            .any(|index| index == ancestor)
    }

    /// Returns the parent of `index`, and the position of `index` among its children.
    pub fn locate_node(&self, index: usize) -> Result<(usize, usize), RewriteErrorKind> {
        let find_position = |parent: usize| {
            Some((parent, self.nodes[parent].children.iter().position(|&child| child == index)?))
        };
        self.nodes[index].parent.and_then(find_position).ok_or_else(|| {
            let label = &self.nodes[index].label;
            RewriteErrorKind::Inapplicable(format!("an earlier operation removed `{label}`"))
        })
    }

    /// Removes `index` from its parent, and returns that parent.
    pub fn detach_node(&mut self, index: usize) -> Option<usize> {
        let parent = self.nodes[index].parent.take()?;
        self.nodes[parent].children.retain(|&child| child != index);
        Some(parent)
    }

    /// Removes `start` if it has no children, and likewise each of its ancestors.
    pub fn prune_childless(&mut self, start: Option<usize>) {
        let mut next = start;
        while let Some(index) = next.filter(|&index| self.nodes[index].children.is_empty()) {
            next = self.detach_node(index);
        }
    }

    /// Removes and returns the children of `parent` at `positions`.
    pub fn take_children(
        &mut self,
        parent: usize,
        positions: impl RangeBounds<usize>,
    ) -> Vec<usize> {
        let children: Vec<usize> = self.nodes[parent].children.drain(positions).collect();
        for &child in &children {
            self.nodes[child].parent = None;
        }
        children
    }

    /// Inserts `children`, which have no parent, at `position` among the children of `parent`.
    pub fn insert_children(&mut self, parent: usize, position: usize, children: Vec<usize>) {
        for &child in &children {
            self.nodes[child].parent = Some(parent);
        }
        self.nodes[parent].children.splice(position..position, children);
    }

    /// Replaces `index` by `replacements`, which have no parent.
    pub fn replace_node(
        &mut self,
        index: usize,
        replacements: Vec<usize>,
    ) -> Result<(), RewriteErrorKind> {
        let (parent, position) = self.locate_node(index)?;
        self.detach_node(index);
        self.insert_children(parent, position, replacements);
        Ok(())
    }

    fn append_child(&mut self, parent: usize, child: usize) {
        self.nodes[child].parent = Some(parent);
        self.nodes[parent].children.push(child);
    }
}

/// Returns the index of `node` in a [`WorkingTree`].
pub(crate) fn get_matched_index(node: MatchedNode) -> usize {
    get_node_index(node.id) + usize::from(node.is_terminal)
}

/// Returns the index of the phrase or preterminal `id` in a [`WorkingTree`].
pub(crate) fn get_node_index(id: NodeId) -> usize {
    2 * id.index()
}

/// Returns the label of the phrase or preterminal `id`.
pub(crate) fn get_label<'t>(tree: &'t AnnotationTree<'_>, id: NodeId) -> Cow<'t, str> {
    get_node_label(tree, MatchedNode { id, is_terminal: false })
}

/// Returns the label of the terminal below `id`, if `id` is a preterminal.
pub(crate) fn get_leaf_text<'t>(tree: &'t AnnotationTree<'_>, id: NodeId) -> Option<Cow<'t, str>> {
    Some(get_node_label(tree, MatchedNode { id, is_terminal: true }))
        .filter(|text| !text.is_empty())
}
