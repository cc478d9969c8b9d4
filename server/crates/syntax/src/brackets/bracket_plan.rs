//! Decides which brackets a tree has after it gets a new list of phrases, and which nodes they reuse.

use std::cmp::Reverse;

use treewright_base::{Symbol, TokenRange};

use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::edit::derivation::get_label;
use crate::brackets::escaping::sanitize_label;
use crate::brackets::labels::{
    ROOT_LABEL, extract_function_tags, has_index, is_function_tag, iter_suffixes, split_label,
};
use crate::brackets::writer::{
    is_complete_tree, needs_wrapper, remove_partial_phrases, serialize_phrase_label,
};
use crate::edit::error::TreeEditError;
use crate::model::limits::MAX_DEPTH;
use crate::model::tree::{PLACEHOLDER, Phrase};

/// A pair of brackets in the edited tree.
pub(super) struct BracketPair {
    pub words: TokenRange,
    pub label: String,
    /// The existing node that the pair reuses.
    pub node: Option<NodeId>,
}

/// Returns the pairs of brackets, in preorder, that give `tree` these `phrases`. If `tree` has nodes
/// without words, there is at least one pair to contain them.
///
/// Fails if the tree would exceed [`MAX_DEPTH`], or if a phrase with an index or a note would be
/// removed, since a trace may refer to it.
pub(super) fn plan_bracket_pairs(
    tree: &AnnotationTree<'_>,
    phrases: &[Phrase],
) -> Result<Vec<BracketPair>, TreeEditError> {
    let all_words = tree.get_tokens(NodeId::SENTENCE);
    let root = tree.get_children(NodeId::SENTENCE).first().copied();
    let wrapper = root.filter(|&root| tree.get_kind(root) == NodeKind::Grouping);
    let mut phrases = remove_partial_phrases(phrases);
    if !is_complete_tree(&phrases, all_words.len()) {
        phrases
            .insert(0, Phrase { label: PLACEHOLDER.into(), tags: Symbol::BLANK, words: all_words });
    }
    if compute_max_depth(&phrases) > MAX_DEPTH {
        let cause = format!("it is more than {MAX_DEPTH} phrases deep");
        return Err(TreeEditError::InvalidTree { cause });
    }
    let requires_wrapper = needs_wrapper(&phrases, all_words.len())
        || phrases.is_empty() && tree.nodes().iter().any(|&node| !has_words(tree, node));
    if wrapper.is_some()
        && !requires_wrapper
        && phrases.first().is_some_and(|root| serialize_phrase_label(root) == ROOT_LABEL)
    {
        phrases.remove(0);
    }
    let iter_inner_nodes = |kind| {
        tree.nodes().iter().copied().filter(move |&node| {
            tree.get_kind(node) == kind && has_words(tree, node) && Some(node) != wrapper
        })
    };
    let old_nodes: Vec<NodeId> = iter_inner_nodes(NodeKind::Phrase).collect();
    let mut pairs = match_nodes(tree, &old_nodes, &phrases)?;
    for node in iter_inner_nodes(NodeKind::Grouping) {
        insert_grouping_pair(&mut pairs, node, tree.get_tokens(node));
    }
    if wrapper.is_some() || requires_wrapper {
        let label = wrapper.map_or("", |node| get_label(tree, node)).into();
        pairs.insert(0, BracketPair { words: all_words, label, node: wrapper });
    }
    Ok(pairs)
}

pub(super) fn has_words(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    !tree.get_tokens(node).is_empty()
}

/// Returns a pair for each of `phrases`, which reuses the matching one of `old_nodes`.
fn match_nodes(
    tree: &AnnotationTree<'_>,
    old_nodes: &[NodeId],
    phrases: &[Phrase],
) -> Result<Vec<BracketPair>, TreeEditError> {
    let read_phrase = |&node: &NodeId| {
        let (category, suffixes) = split_label(get_label(tree, node));
        let tags = extract_function_tags(suffixes);
        Phrase { label: Symbol::new(category), tags, words: tree.get_tokens(node) }
    };
    let old_phrases: Vec<Phrase> = old_nodes.iter().map(read_phrase).collect();
    let mut matches: Vec<_> =
        Phrase::align_lists(&old_phrases, phrases).iter_old_indices().collect();
    let get_old_label = |old: usize| get_label(tree, old_nodes[old]);
    let is_indexed = |old: usize| has_index(get_old_label(old));
    for indexed_old in (0..old_phrases.len()).filter(|&old| is_indexed(old)) {
        // Of two equal phrases, the one with the index is kept.
        let is_duplicate =
            |old: usize| old_phrases[old] == old_phrases[indexed_old] && !is_indexed(old);
        let direct_match = matches.iter().position(|&old| old == Some(indexed_old));
        let new_index = direct_match
            .or_else(|| matches.iter().rposition(|old| old.is_some_and(is_duplicate)))
            .filter(|&new| !loses_label(&old_phrases[indexed_old], &phrases[new]));
        matches[new_index.ok_or(TreeEditError::IndexedPhraseRemoved)?] = Some(indexed_old);
    }
    let create_pair = |(new, old): (&Phrase, Option<usize>)| BracketPair {
        words: new.words,
        label: old.map_or_else(
            || serialize_phrase_label(new).into_owned(),
            |old| merge_labels(get_old_label(old), &old_phrases[old], new),
        ),
        node: old.map(|old| old_nodes[old]),
    };
    Ok(phrases.iter().zip(matches).map(create_pair).collect())
}

/// Returns the label of `new`, with the indices and notes in `old_label`, the label of `old`.
fn merge_labels(old_label: &str, old: &Phrase, new: &Phrase) -> String {
    let rest = split_label(old_label).1;
    if loses_label(old, new) {
        PLACEHOLDER.into()
    } else if (old.label, old.tags) == (new.label, new.tags) {
        old_label.into()
    } else if old.tags == new.tags {
        sanitize_label(new.label.as_str()).into_owned() + rest
    } else {
        serialize_phrase_label(new).into_owned()
            + &iter_suffixes(rest).filter(|suffix| !is_function_tag(suffix)).collect::<String>()
    }
}

/// Returns the maximum nesting depth of `phrases`, which are in preorder.
fn compute_max_depth(phrases: &[Phrase]) -> usize {
    let mut ends = Vec::new();
    let enter_phrase = |phrase: &Phrase| {
        while ends.pop_if(|end| *end <= phrase.words.start).is_some() {}
        ends.push(phrase.words.end);
        ends.len()
    };
    phrases.iter().map(enter_phrase).max().unwrap_or(0)
}

/// Returns whether `new` replaces the label of `old` with the placeholder.
fn loses_label(old: &Phrase, new: &Phrase) -> bool {
    new.label.as_str() == PLACEHOLDER && old.label != new.label
}

/// Inserts the unlabelled `node`, which covers `words`, into `pairs` unless a pair crosses it.
fn insert_grouping_pair(pairs: &mut Vec<BracketPair>, node: NodeId, words: TokenRange) {
    let crosses = |range: TokenRange| {
        let overlaps = range.start < words.end && words.start < range.end;
        overlaps && !range.contains_range(words) && !words.contains_range(range)
    };
    if !pairs.iter().any(|pair| crosses(pair.words)) {
        let get_sort_key = |words: TokenRange, node| (words.start, Reverse(words.end), node);
        let is_later = |pair: &BracketPair| {
            get_sort_key(pair.words, pair.node) > get_sort_key(words, Some(node))
        };
        let index = pairs.iter().position(is_later).unwrap_or(pairs.len());
        pairs.insert(index, BracketPair { words, label: String::new(), node: Some(node) });
    }
}
