//! Numbers the indices of new empty elements, and inserts the elements into a tree.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::node_parser::parse_block_tree;
use crate::edit::tree_edit::{ChildPosition, TreeEdit};
use crate::model::empty_element::{Antecedent, EmptyElement, INDEX_MARKER};

/// The empty elements of a tree that has no other index.
pub(super) struct NumberedElements<'a> {
    elements: &'a [EmptyElement],
    /// The antecedent of each index, starting with 1.
    antecedents: Vec<Antecedent>,
}

impl<'a> NumberedElements<'a> {
    /// Numbers the antecedents of `elements` in the order of their first references.
    pub fn new(elements: &'a [EmptyElement]) -> Self {
        let mut antecedents = Vec::new();
        for antecedent in elements.iter().filter_map(|element| element.antecedent) {
            if !antecedents.contains(&antecedent) {
                antecedents.push(antecedent);
            }
        }
        Self { elements, antecedents }
    }

    /// Returns the index of `node` with its hyphen, or an empty string if nothing refers to it.
    pub fn format_index(&self, node: Antecedent) -> String {
        let position = self.antecedents.iter().position(|&antecedent| antecedent == node);
        position.map_or(String::new(), |position| format!("-{}", position + 1))
    }

    /// Iterates over the position and the text of each element of the phrase at index `parent`.
    pub fn iter_children(&self, parent: usize) -> impl Iterator<Item = (usize, String)> {
        let start = self.elements.partition_point(|element| (element.parent as usize) < parent);
        let children = (start as u32..).zip(&self.elements[start..]);
        children.take_while(move |(_, element)| element.parent as usize == parent).map(
            |(number, element)| {
                let (label, rest) = element.template.split_label();
                let text = [label, &self.format_index(Antecedent::Element(number)), rest].concat();
                let reference = element.antecedent.map(|node| self.format_index(node));
                let text = text.replace(INDEX_MARKER, &reference.unwrap_or_default());
                (element.position as usize, text)
            },
        )
    }
}

/// Returns the edits that add `elements` to `tree`, for an editor in
/// [`EditMode::Verbatim`](crate::EditMode::Verbatim). `tree` must have no index, and `elements`
/// must refer to the phrases of its [analysis](AnnotationTree::to_analysis).
pub fn compute_empty_element_edits(
    tree: &AnnotationTree<'_>,
    elements: &[EmptyElement],
) -> Vec<TreeEdit> {
    let numbered = NumberedElements::new(elements);
    let mut index_edits = Vec::new();
    let mut insertions = Vec::new();
    let phrases = tree.nodes().iter().copied().filter(|&node| tree.to_phrase(node).is_some());
    for (phrase_index, node) in phrases.enumerate() {
        let index = numbered.format_index(Antecedent::Phrase(phrase_index as u32));
        index_edits.extend(index.strip_prefix('-').map(|number| TreeEdit::SetAttribute {
            node,
            key: AttributeKind::Index.into(),
            value: number.into(),
        }));
        for (word_count, text) in numbered.iter_children(phrase_index) {
            let mut children = tree.get_children(node).iter().copied();
            let next = children.find(|&child| tree.get_tokens(child).start as usize >= word_count);
            let position = next.map_or(ChildPosition::Last, ChildPosition::Before);
            append_insertions(&text, (node, position), tree.id_count(), &mut insertions);
        }
    }
    insertions.extend(index_edits);
    insertions
}

/// Appends to `insertions` an edit for each node of the subtree `text`, whose root goes to
/// `location`. The first of `insertions` creates the node with the index `first_id`.
fn append_insertions(
    text: &str,
    location: (NodeId, ChildPosition),
    first_id: usize,
    insertions: &mut Vec<TreeEdit>,
) {
    let subtree = parse_block_tree(text, &[]);
    // The subtree end and the ID of each enclosing node.
    let mut ancestors: Vec<(usize, NodeId)> = Vec::new();
    for (index, node) in subtree.nodes.iter().enumerate() {
        while ancestors.pop_if(|(subtree_end, _)| *subtree_end <= index).is_some() {}
        let (parent, position) =
            ancestors.last().map_or(location, |&(_, parent)| (parent, ChildPosition::Last));
        ancestors.push((node.subtree_end, NodeId::from_index(first_id + insertions.len())));
        let attributes = [(AttributeKind::Label, node.label), (AttributeKind::LeafText, node.word)]
            .into_iter()
            .filter(|(_, range)| !range.is_empty())
            .map(|(kind, range)| (kind.into(), subtree.get_text(range).into()))
            .collect();
        let kind = if node.is_leaf() { NodeKind::EmptyElement } else { NodeKind::Phrase };
        insertions.push(TreeEdit::InsertNode { parent: Some(parent), position, kind, attributes });
    }
}
