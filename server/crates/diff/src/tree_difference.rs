//! Finds the nodes in which two trees over the same words differ.

use treewright_base::Matching;
use treewright_syntax::{Phrase, Tree};

/// The first unmatched node on each side of a comparison of two trees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeDifference {
    /// The index of the first node of the left tree that the right tree lacks, if there is one.
    pub left_node: Option<usize>,
    /// The index of the first node of the right tree that the left tree lacks, if there is one.
    pub right_node: Option<usize>,
}

impl TreeDifference {
    /// Returns, for each node of `left`, whether `right` lacks it. Phrases are compared by token
    /// range and bare label, and arcs by head and relation.
    pub fn compute_mask(left: &Tree, right: &Tree) -> Vec<bool> {
        match_nodes(left, right).iter_new_indices().map(|node| node.is_none()).collect()
    }

    /// Returns the index of the node of `right` that equals the node of `left` at `left_node`.
    pub fn find_counterpart(left: &Tree, right: &Tree, left_node: usize) -> Option<usize> {
        match_nodes(left, right).get_new_index(left_node)
    }

    /// Returns the first difference between `left` and `right`, or `None` if all their nodes match.
    pub fn find_first(left: &Tree, right: &Tree) -> Option<Self> {
        let matching = match_nodes(left, right);
        let left_node = matching.iter_new_indices().position(|node| node.is_none());
        let right_node = matching.iter_old_indices().position(|node| node.is_none());
        (left_node.is_some() || right_node.is_some()).then_some(Self { left_node, right_node })
    }
}

/// Pairs the equal nodes of `left` and `right`.
fn match_nodes(left: &Tree, right: &Tree) -> Matching {
    let [left_count, right_count] = [left, right].map(|tree| match tree {
        Tree::Phrases(phrases) => phrases.len(),
        Tree::Dependencies(arcs) => arcs.len(),
    });
    let mut matching = Matching::new(left_count, right_count);
    match (left, right) {
        (Tree::Phrases(left), Tree::Phrases(right)) => {
            let to_key = |phrase: &Phrase| (phrase.words, phrase.label.fingerprint());
            let [left_keys, right_keys] = [left, right].map(|phrases| phrases.iter().map(to_key));
            matching.match_by_key(left_keys.enumerate(), right_keys.enumerate());
        }
        (Tree::Dependencies(left), Tree::Dependencies(right)) => {
            for (word, (left_arc, right_arc)) in left.iter().zip(right).enumerate() {
                if left_arc == right_arc {
                    matching.insert(word, word);
                }
            }
        }
        _ => {}
    }
    matching
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_trees::{build_dependency_tree, build_phrase_tree};

    #[test]
    fn phrases_differ_by_range_or_label() {
        let left = build_phrase_tree(&[("S", 0, 3), ("NP", 0, 1), ("VP", 1, 3), ("NP", 2, 3)]);
        let right = build_phrase_tree(&[("S", 0, 3), ("NP", 0, 2), ("PP", 2, 3)]);
        assert_eq!(TreeDifference::compute_mask(&left, &right), [false, true, true, true]);
        assert_eq!(TreeDifference::compute_mask(&right, &left), [false, true, true]);
    }

    #[test]
    fn function_tags_are_not_a_difference() {
        let left = build_phrase_tree(&[("S", 0, 2), ("NP-SBJ", 0, 1)]);
        let right = build_phrase_tree(&[("S", 0, 2), ("NP", 0, 1)]);
        assert_eq!(TreeDifference::find_first(&left, &right), None);
    }

    #[test]
    fn duplicate_phrase_is_a_difference_on_one_side_only() {
        let single = build_phrase_tree(&[("NP", 0, 1)]);
        let double = build_phrase_tree(&[("NP", 0, 1), ("NP", 0, 1)]);
        assert_eq!(
            TreeDifference::find_first(&double, &single),
            Some(TreeDifference { left_node: Some(1), right_node: None })
        );
        assert_eq!(
            TreeDifference::find_first(&single, &double),
            Some(TreeDifference { left_node: None, right_node: Some(1) })
        );
    }

    #[test]
    fn arcs_differ_by_head_or_relation_subtype() {
        let left = build_dependency_tree(&[(0, "root"), (1, "obl:tmod"), (1, "punct")]);
        let right = build_dependency_tree(&[(0, "root"), (1, "obl"), (2, "punct")]);
        assert_eq!(TreeDifference::compute_mask(&left, &right), [false, true, true]);
        assert_eq!(
            TreeDifference::find_first(&left, &right),
            Some(TreeDifference { left_node: Some(1), right_node: Some(1) })
        );
    }

    #[test]
    fn trees_of_different_kinds_differ_in_every_node() {
        let phrases = build_phrase_tree(&[("S", 0, 2)]);
        let arcs = build_dependency_tree(&[(0, "root"), (1, "obj")]);
        assert_eq!(TreeDifference::compute_mask(&phrases, &arcs), [true]);
        assert_eq!(TreeDifference::compute_mask(&arcs, &phrases), [true, true]);
    }
}
