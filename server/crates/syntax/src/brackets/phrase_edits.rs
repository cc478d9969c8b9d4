//! Computes the edits that give a bracketed tree a new list of phrases.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::bracket_plan::{BracketPair, has_words, plan_bracket_pairs};
use crate::brackets::edit::derivation::get_label;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{ChildPosition, TreeEdit};
use crate::model::tree::Phrase;

/// A node of the edited tree.
#[derive(Clone, Copy)]
struct Placement {
    content: Content,
    /// The index of the enclosing pair, or `None` for the outermost node.
    parent: Option<usize>,
}

#[derive(Clone, Copy)]
enum Content {
    /// The index of a [`BracketPair`].
    Pair(usize),
    /// A word, or a whole subtree without words.
    Leaf(NodeId),
}

/// Returns the edits that give `tree` `phrases`: they relabel, unwrap, reattach and then wrap.
pub(crate) fn compute_phrase_edits(
    tree: &AnnotationTree<'_>,
    phrases: &[Phrase],
) -> Result<Vec<TreeEdit>, TreeEditError> {
    let pairs = plan_bracket_pairs(tree, phrases)?;
    let mut edits = Vec::new();
    // For each node, the pair that reuses it or else its nearest reused ancestor.
    let mut owners = vec![None; tree.id_count()];
    for (index, pair) in pairs.iter().enumerate() {
        let Some(node) = pair.node else { continue };
        owners[node.index()] = Some(index);
        if get_label(tree, node) != pair.label {
            let (key, value) = (AttributeKind::Label.into(), pair.label.clone());
            edits.push(TreeEdit::SetAttribute { node, key, value });
        }
    }
    for &node in &tree.nodes()[1..] {
        if owners[node.index()].is_none() {
            owners[node.index()] = tree.get_parent(node).and_then(|parent| owners[parent.index()]);
            if tree.get_kind(node) != NodeKind::Word && has_words(tree, node) {
                edits.push(TreeEdit::Unwrap { node });
            }
        }
    }
    let get_old_owner = |node| tree.get_parent(node).and_then(|parent| owners[parent.index()]);
    let placements = place_nodes(tree, &pairs, get_old_owner);
    edits.extend(compute_reattachments(&pairs, &placements, get_old_owner));
    edits.extend(compute_wraps(tree, &pairs, &placements));
    Ok(edits)
}

/// Returns the nodes of the edited tree in preorder. A subtree without words stays in the pair that
/// `get_old_owner` returns for it, if that pair still extends to its position.
fn place_nodes(
    tree: &AnnotationTree<'_>,
    pairs: &[BracketPair],
    get_old_owner: impl Fn(NodeId) -> Option<usize>,
) -> Vec<Placement> {
    let mut placements = Vec::with_capacity(tree.nodes().len() + pairs.len());
    let mut open_pairs: Vec<usize> = Vec::new();
    let mut next_pair = 0;
    for &node in tree.nodes() {
        let is_word = tree.get_kind(node) == NodeKind::Word;
        let has_parent_with_words = tree.get_parent(node).is_some_and(|node| has_words(tree, node));
        if !has_parent_with_words || !is_word && has_words(tree, node) {
            continue;
        }
        let boundary = tree.get_tokens(node).start;
        let owner = get_old_owner(node).filter(|_| !is_word);
        let closing_owner = owner.filter(|&pair| pairs[pair].words.end == boundary);
        let opening_owner = owner.filter(|&pair| pairs[pair].words.start == boundary);
        // No node may be outside the outermost pair, which has the index 0.
        let is_closed = |&mut pair: &mut usize| {
            pair > closing_owner.unwrap_or(0) && pairs[pair].words.end <= boundary
        };
        let is_owner_closed = closing_owner.is_some_and(|pair| !open_pairs.contains(&pair));
        while !is_owner_closed && open_pairs.pop_if(is_closed).is_some() {}
        while pairs.get(next_pair).is_some_and(|pair| pair.words.start <= boundary)
            && (is_word || next_pair <= opening_owner.unwrap_or(0))
        {
            let parent = open_pairs.last().copied();
            placements.push(Placement { content: Content::Pair(next_pair), parent });
            open_pairs.push(next_pair);
            next_pair += 1;
        }
        let parent = open_pairs.last().copied();
        placements.push(Placement { content: Content::Leaf(node), parent });
    }
    placements
}

/// Returns the edits that move each existing node to the nearest reused pair that encloses it in
/// `placements`. They are in preorder, so none creates a cycle.
fn compute_reattachments(
    pairs: &[BracketPair],
    placements: &[Placement],
    get_old_owner: impl Fn(NodeId) -> Option<usize>,
) -> Vec<TreeEdit> {
    let mut owners = vec![None; pairs.len()];
    let mut owned_nodes = Vec::with_capacity(placements.len());
    for placement in placements {
        let owner = placement.parent.and_then(|parent| owners[parent]);
        match placement.content {
            Content::Leaf(node) => owned_nodes.push((node, owner)),
            Content::Pair(pair) => {
                owners[pair] = pairs[pair].node.map_or(owner, |_| Some(pair));
                owned_nodes.extend(pairs[pair].node.map(|node| (node, owner)));
            }
        }
    }
    // For each pair, and last for the sentence: the position before its next unmoved child.
    let mut positions = vec![ChildPosition::Last; pairs.len() + 1];
    let mut edits = Vec::new();
    for &(node, owner) in owned_nodes.iter().rev() {
        let position = &mut positions[owner.unwrap_or(pairs.len())];
        if owner == get_old_owner(node) {
            *position = ChildPosition::Before(node);
        } else {
            let parent = owner.and_then(|pair| pairs[pair].node).unwrap_or(NodeId::SENTENCE);
            edits.push(TreeEdit::Reattach { node, parent, position: *position });
        }
    }
    edits.reverse();
    edits
}

/// Returns the edits that create the new pairs of `placements`, innermost first.
fn compute_wraps(
    tree: &AnnotationTree<'_>,
    pairs: &[BracketPair],
    placements: &[Placement],
) -> Vec<TreeEdit> {
    let mut child_bounds: Vec<Option<(NodeId, NodeId)>> = vec![None; pairs.len()];
    let mut edits = Vec::new();
    for placement in placements.iter().rev() {
        let node = match placement.content {
            Content::Leaf(node) => node,
            Content::Pair(pair) => match (pairs[pair].node, child_bounds[pair]) {
                (Some(node), _) => node,
                (None, None) => continue,
                (None, Some((first, last))) => {
                    edits.push(TreeEdit::Wrap { first, last, label: pairs[pair].label.clone() });
                    NodeId::from_index(tree.id_count() + edits.len() - 1)
                }
            },
        };
        if let Some(parent) = placement.parent {
            let last = child_bounds[parent].map_or(node, |(_, last)| last);
            child_bounds[parent] = Some((node, last));
        }
    }
    edits
}
