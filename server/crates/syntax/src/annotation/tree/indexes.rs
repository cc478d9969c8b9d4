//! Derives the positions, words, token ranges and children of a tree from its order and parents,
//! either for the whole tree or for the nodes that one edit affects.

use std::ops::Range;

use treewright_base::TokenRange;

use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, NodeData, TreeKind, to_index_range};

/// The size of the array of children, relative to the number of nodes, above which it is compacted.
const MAX_CHILD_ARRAY_RATIO: usize = 16;

impl AnnotationTree<'_> {
    /// Derives the positions, words, token ranges and children from the order and the parents.
    pub(crate) fn rebuild_indexes(&mut self) {
        for data in &mut self.nodes {
            data.children = 0..0;
        }
        self.rebuild_positions();
        self.rebuild_children();
    }

    fn rebuild_positions(&mut self) {
        self.words.clear();
        self.positions.fill(None);
        for (position, &node) in self.order.iter().enumerate() {
            let data = &mut self.nodes[node.index()];
            let word_count = match data.kind {
                NodeKind::Word => 1,
                NodeKind::MultiwordToken => data.tokens.len(),
                _ => 0,
            };
            self.positions[node.index()] = Some(position as u32);
            data.tokens = TokenRange::new(0, word_count).offset_by(self.words.len());
            if data.kind == NodeKind::Word {
                self.words.push(node);
            }
        }
        if self.kind == TreeKind::Phrases {
            for node in self.order.iter().rev() {
                let NodeData { parent, tokens, .. } = self.nodes[node.index()];
                if let Some(parent) = parent {
                    let end = &mut self.nodes[parent.index()].tokens.end;
                    *end = tokens.end.max(*end);
                }
            }
        }
        self.nodes[NodeId::SENTENCE.index()].tokens = TokenRange::new(0, self.words.len());
    }

    /// Groups the nodes by parent with a counting sort.
    fn rebuild_children(&mut self) {
        for node in &self.order {
            if let Some(parent) = self.nodes[node.index()].parent {
                self.nodes[parent.index()].children.end += 1;
            }
        }
        let mut child_count = 0;
        for data in &mut self.nodes {
            let start = child_count;
            child_count += data.children.end;
            data.children = start..start;
        }
        self.children.resize(child_count as usize, NodeId::SENTENCE);
        for &node in &self.order {
            if let Some(parent) = self.nodes[node.index()].parent {
                let end = &mut self.nodes[parent.index()].children.end;
                self.children[*end as usize] = node;
                *end += 1;
            }
        }
    }
}

/// The structural changes that keep the indexes up to date without a pass over all nodes.
impl AnnotationTree<'_> {
    /// Makes `node` a child of `parent`, or of no node for `None`. The document order is unchanged.
    pub(crate) fn move_child(&mut self, node: NodeId, parent: Option<NodeId>) {
        self.remove_child(node);
        self.insert_child(node, parent);
    }

    /// Moves the subtree at the positions `subtree` of a phrase structure tree to the position
    /// `target`, as a child of `parent`.
    pub(crate) fn move_subtree(&mut self, subtree: Range<usize>, target: usize, parent: NodeId) {
        let node = self.order[subtree.start];
        let old_parent = self.get_parent(node);
        let positions = target.min(subtree.start)..target.max(subtree.end);
        let mut word_index = self.get_tokens(self.order[positions.start]).start as usize;
        self.remove_child(node);
        if target <= subtree.start {
            self.order[positions.clone()].rotate_right(subtree.len());
        } else {
            self.order[positions.clone()].rotate_left(subtree.len());
        }
        self.update_positions(positions.clone());
        self.insert_child(node, Some(parent));
        for &node in &self.order[positions.clone()] {
            let data = &mut self.nodes[node.index()];
            data.tokens.start = word_index as u32;
            if data.kind == NodeKind::Word {
                self.words[word_index] = node;
                word_index += 1;
            }
        }
        for position in positions.rev() {
            self.update_token_end(self.order[position]);
        }
        for mut ancestor in [old_parent, Some(parent)] {
            while let Some(node) = ancestor.filter(|&node| node != NodeId::SENTENCE) {
                self.update_token_end(node);
                ancestor = self.get_parent(node);
            }
        }
    }

    /// Creates a phrase around the children of `parent` from `first` to `last`, and returns it.
    pub(crate) fn wrap_children(&mut self, parent: NodeId, first: NodeId, last: NodeId) -> NodeId {
        let indices = self.find_child_index(parent, first)..self.find_child_index(parent, last) + 1;
        let children = self.get_children(parent)[indices.clone()].to_vec();
        let position = self.get_position(first).unwrap_or_default();
        let phrase = self.push_node(NodeKind::Phrase, Some(parent), None);
        self.order[position..].rotate_right(1);
        self.update_positions(position..self.order.len());
        self.nodes[phrase.index()].tokens =
            TokenRange { start: self.get_tokens(first).start, end: self.get_tokens(last).end };
        self.splice_children(parent, indices, &[phrase]);
        self.splice_children(phrase, 0..0, &children);
        phrase
    }

    /// Replaces `phrase`, a child of `parent`, by its children.
    pub(crate) fn unwrap_child(&mut self, parent: NodeId, phrase: NodeId) {
        let index = self.find_child_index(parent, phrase);
        let children = self.get_children(phrase).to_vec();
        let position = self.positions[phrase.index()].take().unwrap_or_default() as usize;
        self.order.remove(position);
        self.update_positions(position..self.order.len());
        self.nodes[phrase.index()].children = 0..0;
        self.splice_children(parent, index..index + 1, &children);
    }

    fn update_positions(&mut self, positions: Range<usize>) {
        for (node, position) in self.order[positions.clone()].iter().zip(positions) {
            self.positions[node.index()] = Some(position as u32);
        }
    }

    /// Derives the end of the token range of `node` from its start and its last child.
    fn update_token_end(&mut self, node: NodeId) {
        let child_end = self.get_children(node).last().map(|&child| self.get_tokens(child).end);
        let NodeData { kind, tokens, .. } = &mut self.nodes[node.index()];
        tokens.end = child_end.unwrap_or(tokens.start + u32::from(*kind == NodeKind::Word));
    }

    /// Returns the number of children of `parent` that precede `node` in the document order.
    fn find_child_index(&self, parent: NodeId, node: NodeId) -> usize {
        let position = self.get_position(node);
        self.get_children(parent).partition_point(|&child| self.get_position(child) < position)
    }

    fn remove_child(&mut self, node: NodeId) {
        if let Some(parent) = self.nodes[node.index()].parent.take() {
            let index = self.find_child_index(parent, node);
            self.splice_children(parent, index..index + 1, &[]);
        }
    }

    fn insert_child(&mut self, node: NodeId, parent: Option<NodeId>) {
        if let Some(parent) = parent {
            let index = self.find_child_index(parent, node);
            self.splice_children(parent, index..index, &[node]);
        }
    }

    /// Replaces the children of `parent` at `indices` by `replacement`. A list that grows is first
    /// moved to the end of the array.
    fn splice_children(&mut self, parent: NodeId, indices: Range<usize>, replacement: &[NodeId]) {
        if replacement.len() > indices.len() {
            if self.children.len() > MAX_CHILD_ARRAY_RATIO * self.nodes.len() {
                self.compact_children();
            }
            let old = to_index_range(&self.nodes[parent.index()].children);
            if old.end != self.children.len() {
                self.children.extend_from_within(old.clone());
            }
            self.nodes[parent.index()].children =
                (self.children.len() - old.len()) as u32..self.children.len() as u32;
            self.children.extend(&replacement[indices.len()..]);
        }
        let old = to_index_range(&self.nodes[parent.index()].children);
        let replaced = old.start + indices.start..old.start + indices.end;
        let new_end = replaced.start + replacement.len();
        self.children.copy_within(replaced.end..old.end, new_end);
        self.children[replaced.start..new_end].copy_from_slice(replacement);
        self.nodes[parent.index()].children.end = (new_end + old.end - replaced.end) as u32;
        for &child in replacement {
            self.set_parent(child, Some(parent));
        }
    }

    /// Removes the entries of the array of children that no node refers to.
    fn compact_children(&mut self) {
        let old_children = std::mem::take(&mut self.children);
        for data in &mut self.nodes {
            let start = self.children.len() as u32;
            self.children.extend(&old_children[to_index_range(&data.children)]);
            data.children = start..self.children.len() as u32;
        }
    }
}
