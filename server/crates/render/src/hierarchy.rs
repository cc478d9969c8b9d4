//! Indexes the drawn elements of a tree for layout, and formats their text.

use std::ops::Range;

use treewright_syntax::{NodeId, TreeKind};
use unicode_width::UnicodeWidthStr;

use crate::drawing::{Drawing, Focus};
use crate::elements::{ElementKind, Elements, format_leaf_class};
use crate::node::Node;
use crate::text::{ELLIPSIS, format_display_text};

/// The drawn nodes of a tree, with any cycle cut. An item is identified by its index in `items`.
pub(crate) struct Hierarchy<'a> {
    pub drawing: Drawing<'a>,
    /// The leaves, then the phrases, and last an unlabelled root that is the parent of all
    /// otherwise unattached items.
    pub items: Vec<Item>,
    /// The words and empty elements, in sentence order.
    pub leaves: Vec<LeafItem>,
    /// Indexed by [`Focus::Node`].
    pub nodes: Vec<Node>,
    /// The item indices in preorder.
    pub preorder: Vec<usize>,
    /// The item of each node ID.
    item_indices: Vec<Option<usize>>,
}

/// A leaf, a phrase or the root.
#[derive(Clone, Default)]
pub(crate) struct Item {
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The item's index among its parent's children.
    pub sibling_index: usize,
    /// The range from the first to the last leaf of its subtree.
    pub leaf_range: Range<usize>,
    /// The range of its subtree in [`Hierarchy::preorder`].
    preorder_range: Range<usize>,
    pub has_differing_descendant: bool,
    /// The index in [`Hierarchy::nodes`] of the phrase, or of the word's incoming arc.
    pub node: Option<usize>,
}

/// A word or an empty element.
pub(crate) struct LeafItem {
    pub id: NodeId,
    /// The focus that selects the leaf.
    pub focus: Focus,
    pub has_error: bool,
    pub form: String,
}

impl<'a> Hierarchy<'a> {
    pub fn new(drawing: Drawing<'a>) -> Self {
        let tree = drawing.tree;
        let elements = Elements::new(tree);
        let mut error_mask = vec![false; tree.id_count()];
        for id in drawing.error_nodes {
            error_mask[id.index()] = true;
        }
        let words = elements.words.iter().zip((0..).map(Focus::Word));
        let nodes = elements.nodes.iter().zip((0..).map(Focus::Node));
        let (mut leaves, mut phrases): (Vec<_>, Vec<_>) =
            words.chain(nodes).partition(|(element, _)| {
                matches!(element.kind, ElementKind::Word | ElementKind::EmptyElement)
            });
        leaves.sort_by_key(|(element, _)| tree.get_position(element.id));
        phrases.retain(|(element, _)| element.kind == ElementKind::Phrase);
        let item_elements = || leaves.iter().chain(&phrases).map(|(element, _)| element);

        let mut item_indices = vec![None; tree.id_count()];
        for (item, element) in item_elements().enumerate() {
            item_indices[element.id.index()] = Some(item);
        }
        let parents =
            item_elements().map(|element| item_indices[element.parent?.index()]).collect();
        let mut hierarchy = Self {
            drawing,
            items: vec![Item::default(); leaves.len() + phrases.len() + 1],
            leaves: (leaves.iter())
                .map(|&(element, focus)| LeafItem {
                    id: element.id,
                    focus,
                    has_error: error_mask[element.id.index()],
                    form: element.label.clone(),
                })
                .collect(),
            nodes: Vec::with_capacity(elements.nodes.len()),
            preorder: Vec::new(),
            item_indices,
        };
        for (index, element) in elements.nodes.into_iter().enumerate() {
            let is_branch = matches!(element.kind, ElementKind::Phrase | ElementKind::Arc);
            if let Some(item) = hierarchy.find_item(element.id)
                && is_branch
                && element.parent.is_some()
            {
                hierarchy.items[item].node = Some(index);
            }
            let is_link =
                matches!(element.kind, ElementKind::EnhancedArc | ElementKind::CoindexLink);
            hierarchy.nodes.push(Node {
                confidence: drawing.confidence.get(index).copied(),
                differs: drawing.difference_mask.get(index) == Some(&true),
                has_error: error_mask[element.id.index()] && !is_link,
                element,
            });
        }
        hierarchy.attach_items(parents);
        hierarchy.index_subtrees();
        hierarchy
    }

    pub fn root(&self) -> usize {
        self.items.len() - 1
    }

    pub fn is_leaf(&self, item: usize) -> bool {
        item < self.leaves.len()
    }

    pub fn has_dependencies(&self) -> bool {
        self.drawing.tree.kind() == TreeKind::Dependencies
    }

    /// Returns the phrase that `item` represents, or the arc to it.
    pub fn get_node(&self, item: usize) -> Option<&Node> {
        Some(&self.nodes[self.items[item].node?])
    }

    /// Yields the index and the value of each node of `kind`.
    pub fn iter_nodes(&self, kind: ElementKind) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().filter(move |(_, node)| node.element.kind == kind)
    }

    /// Returns the item of the leaf or phrase `id`.
    pub fn find_item(&self, id: NodeId) -> Option<usize> {
        self.item_indices[id.index()]
    }

    /// Returns the item at the source of the edge `node`, or `None` if that is the sentence.
    pub fn find_source_item(&self, node: &Node) -> Option<usize> {
        self.find_item(node.element.parent?)
    }

    /// Returns the leaves from the first to the last word of the multiword token `id`.
    pub fn find_token_leaves(&self, id: NodeId) -> Option<Range<usize>> {
        let tree = self.drawing.tree;
        let tokens = tree.get_tokens(id).to_range();
        let words = tree.words().get(tokens.start..tokens.end.min(tree.words().len()))?;
        Some(self.find_item(*words.first()?)?..self.find_item(*words.last()?)? + 1)
    }

    /// Returns the item that the drawing's focus refers to, if it exists. For a multiword token,
    /// that is its first word.
    pub fn find_focused_item(&self) -> Option<usize> {
        let id = match self.drawing.focus? {
            Focus::Word(index) => *self.drawing.tree.words().get(index)?,
            Focus::Node(index) => self.nodes.get(index)?.element.id,
        };
        self.find_item(id).or_else(|| Some(self.find_token_leaves(id)?.start))
    }

    /// Returns the item from which an excerpt is expanded: the focus, or else the first error or
    /// difference, or else the top of the tree.
    pub fn find_excerpt_centre(&self) -> usize {
        let is_marked =
            |&item: &usize| self.get_node(item).is_some_and(|node| node.differs || node.has_error);
        let is_word_or_phrase = |&item: &usize| {
            self.leaves.get(item).is_none_or(|leaf| matches!(leaf.focus, Focus::Word(_)))
        };
        self.find_focused_item().or_else(|| (0..self.root()).find(is_marked)).unwrap_or_else(|| {
            let children = &self.items[self.root()].children;
            let mut top_items = children.iter().copied().filter(is_word_or_phrase);
            top_items.next().filter(|_| top_items.next().is_none()).unwrap_or(self.root())
        })
    }

    /// Yields the ancestors of `item`, nearest first, excluding the root.
    pub fn iter_ancestors(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[item].parent, |&ancestor| self.items[ancestor].parent)
            .take_while(|&ancestor| ancestor != self.root())
    }

    /// Returns the word form or phrase label of `item`, truncated to `max_columns`.
    pub fn format_name(&self, item: usize, max_columns: usize) -> String {
        match self.leaves.get(item) {
            Some(leaf) => format_display_text(&leaf.form, max_columns),
            None => {
                self.get_node(item).map(|node| node.format_label(max_columns)).unwrap_or_default()
            }
        }
    }

    /// Returns the class of `leaf`, truncated to `max_columns`, or an empty string if it has none.
    pub fn format_class(&self, leaf: usize, max_columns: usize) -> String {
        format_display_text(
            &format_leaf_class(self.drawing.tree, self.leaves[leaf].id),
            max_columns,
        )
    }

    /// Returns the words of the subtree of `item`. If they exceed `max_columns`, the words between
    /// the first few and the last are elided.
    pub fn format_subtree_words(&self, item: usize, max_columns: usize) -> String {
        let Item { leaf_range, preorder_range, .. } = &self.items[item];
        let mut forms: Vec<String> = leaf_range
            .clone()
            .take(max_columns)
            .filter(|&word| preorder_range.contains(&self.items[word].preorder_range.start))
            .map(|word| self.format_name(word, max_columns))
            .collect();
        let measure_width =
            |forms: &[String]| forms.iter().map(|form| form.width() + 1).sum::<usize>();
        if leaf_range.len() <= max_columns && measure_width(&forms) <= max_columns + 1 {
            return forms.join(" ");
        }
        let last_form = self.format_name(leaf_range.end - 1, max_columns / 2);
        let available_columns = max_columns.saturating_sub(last_form.width() + 2);
        while measure_width(&forms) > available_columns {
            forms.pop();
        }
        if forms.is_empty() {
            let first_form = self.format_name(leaf_range.start, max_columns.saturating_sub(2));
            return format!("{first_form} {ELLIPSIS}");
        }
        format!("{} {ELLIPSIS} {last_form}", forms.join(" "))
    }

    /// Appends each item to the children of its entry in `parents`, in document order. An item with
    /// no entry, and one item of each cycle, becomes a child of the root.
    fn attach_items(&mut self, mut parents: Vec<Option<usize>>) {
        self.cut_cycles(&mut parents);
        for &id in self.drawing.tree.nodes() {
            let Some(item) = self.find_item(id) else { continue };
            let parent = parents[item].unwrap_or(self.root());
            self.items[item].parent = Some(parent);
            self.items[item].sibling_index = self.items[parent].children.len();
            self.items[parent].children.push(item);
        }
    }

    /// Removes one entry of each cycle in `parents`, and marks all its arcs as errors.
    fn cut_cycles(&mut self, parents: &mut [Option<usize>]) {
        // The item from which each item was first reached.
        let mut origins = vec![None; parents.len()];
        for origin in 0..parents.len() {
            let mut next = Some(origin);
            while let Some(item) = next.filter(|&item| origins[item].is_none()) {
                origins[item] = Some(origin);
                next = parents[item];
            }
            if let Some(cycle_item) = next.filter(|&item| origins[item] == Some(origin)) {
                let parent = parents[cycle_item].take();
                for item in std::iter::successors(parent, |&item| parents[item]) {
                    if let Some(node) = self.items[item].node {
                        self.nodes[node].has_error = true;
                    }
                }
            }
        }
    }

    /// Computes `preorder`, and the fields of each item that summarize its subtree.
    fn index_subtrees(&mut self) {
        let mut stack = vec![self.root()];
        let mut leaf_count = 0;
        while let Some(item) = stack.pop() {
            // A phrase starts at the next leaf in preorder.
            let first_leaf = if self.is_leaf(item) { item } else { leaf_count };
            let own_leaf_count = usize::from(self.is_leaf(item));
            self.items[item].leaf_range = first_leaf..first_leaf + own_leaf_count;
            leaf_count += own_leaf_count;
            self.items[item].preorder_range = self.preorder.len()..self.preorder.len() + 1;
            self.preorder.push(item);
            stack.extend(self.items[item].children.iter().rev());
        }
        for &item in self.preorder.iter().rev() {
            let child = &self.items[item];
            let Some(parent) = child.parent else { continue };
            let leaf_range = child.leaf_range.clone();
            let preorder_end = child.preorder_range.end;
            let has_difference = child.has_differing_descendant
                || self.get_node(item).is_some_and(|node| node.differs);
            let parent = &mut self.items[parent];
            parent.leaf_range.start = parent.leaf_range.start.min(leaf_range.start);
            parent.leaf_range.end = parent.leaf_range.end.max(leaf_range.end);
            parent.preorder_range.end = parent.preorder_range.end.max(preorder_end);
            parent.has_differing_descendant |= has_difference;
        }
    }
}
