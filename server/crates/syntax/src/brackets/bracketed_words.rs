//! Reads a word in brackets of its own, as in `(NN (dog))`, as the leaf `(NN dog)`.
//!
//! `(NN (dog))` has the shape of a phrase over an empty node, and `(NN (hot dog))` that of a phrase
//! over a leaf, so the labels and the other leaves of the tree decide.

use crate::brackets::node_errors::build_empty_node_error;
use crate::brackets::nodes::{Node, NodeTree, is_wrapper};
use crate::brackets::unsupported_formats::is_phrase_label;
use crate::error::syntax_error::SyntaxError;

/// Returns whether node `index`, which is closed and has neither a word nor children, is one atom
/// in brackets directly after a label. A space, as in `(HYPH )`, marks a missing word.
pub(super) fn may_be_bracketed_word(tree: &NodeTree, index: usize) -> bool {
    let node = &tree.nodes[index];
    let is_class = |parent: &Node| parent.subtree_end == 0 && !parent.label.is_empty();
    !node.label.is_empty()
        && node.range.len() == node.label.len() + "()".len()
        && tree.nodes[..index].last().is_some_and(is_class)
}

/// Merges each bracketed word of `tree` and its parent into one leaf. Fails if one of
/// `atom_indices`, the nodes that [`may_be_bracketed_word`] accepted, is an empty node instead.
pub(super) fn merge_bracketed_words(
    tree: &mut NodeTree,
    atom_indices: &[usize],
) -> Result<(), SyntaxError> {
    let is_bracketed_style = has_mostly_bracketed_words(tree, atom_indices);
    let mut is_word = vec![false; tree.nodes.len()];
    for &index in atom_indices {
        let is_accepted = get_class(tree, index).is_some_and(|class| {
            let word = tree.get_text(tree.nodes[index].label);
            is_bracketed_style || has_lowercase(word) && !has_lowercase(class)
        });
        if !is_accepted {
            return Err(build_empty_node_error(tree, index));
        }
        is_word[index] = true;
    }
    if is_bracketed_style {
        for index in (0..tree.nodes.len()).filter(|&index| tree.nodes[index].is_leaf()) {
            is_word[index] = get_class(tree, index).is_some_and(|class| !is_phrase_label(class));
        }
    }
    merge_into_parents(&mut tree.nodes, &is_word);
    Ok(())
}

/// Returns whether the nodes at `atom_indices` that look like words outnumber the ordinary leaves.
fn has_mostly_bracketed_words(tree: &NodeTree, atom_indices: &[usize]) -> bool {
    let get_label = |index: usize| tree.get_text(tree.nodes[index].label);
    let is_likely_word = |&&index: &&usize| {
        let atom = get_label(index);
        get_class(tree, index).is_some_and(|class| {
            !resembles_label(atom, class) || !is_phrase_label(class) && !is_phrase_label(atom)
        })
    };
    let is_ordinary_leaf = |&index: &usize| {
        let label = get_label(index);
        tree.nodes[index].is_leaf()
            && label != "ID"
            && get_class(tree, index)
                .is_none_or(|class| is_phrase_label(class) || resembles_label(label, class))
    };
    atom_indices.iter().filter(is_likely_word).count()
        > (0..tree.nodes.len()).filter(is_ordinary_leaf).count()
}

/// Returns the label of the parent of the childless node `index`, if the node is its only child and
/// the parent is neither unlabelled nor a wrapper.
fn get_class<'a>(tree: &NodeTree<'a>, index: usize) -> Option<&'a str> {
    let parent_index = index.checked_sub(1)?;
    let parent = &tree.nodes[parent_index];
    (parent.subtree_end == index + 1 && !parent.label.is_empty() && !is_wrapper(tree, parent_index))
        .then(|| tree.get_text(parent.label))
}

/// Returns whether `atom` starts with an ASCII letter and has the letter case of `parent_label`.
fn resembles_label(atom: &str, parent_label: &str) -> bool {
    atom.starts_with(|first: char| first.is_ascii_alphabetic())
        && has_lowercase(atom) == has_lowercase(parent_label)
}

fn has_lowercase(text: &str) -> bool {
    text.contains(char::is_lowercase)
}

/// Removes the `nodes` that `is_word` selects, and makes the content of each its parent's word.
fn merge_into_parents(nodes: &mut Vec<Node>, is_word: &[bool]) {
    let mut merged_nodes: Vec<Node> = Vec::with_capacity(nodes.len());
    let mut new_indices = Vec::with_capacity(nodes.len() + 1);
    for (node, &is_word) in nodes.iter().zip(is_word) {
        new_indices.push(merged_nodes.len());
        match merged_nodes.last_mut().filter(|_| is_word) {
            Some(parent) if node.is_leaf() => parent.word = node.label.cover(node.word),
            Some(parent) => parent.word = node.label,
            None => merged_nodes.push(*node),
        }
    }
    new_indices.push(merged_nodes.len());
    for node in &mut merged_nodes {
        node.subtree_end = new_indices[node.subtree_end];
    }
    *nodes = merged_nodes;
}
