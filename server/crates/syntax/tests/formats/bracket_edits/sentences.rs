//! Splitting and merging sentences.

use treewright_syntax::{TreeEdit, TreeEditError};

use crate::bracket_edits::fixture::{EditResult, Fixture};

fn split_sentence(text: &str, word: &str) -> EditResult {
    let file = Fixture::repairing(text);
    file.apply_edits(&[TreeEdit::SplitSentence { node: file.find_node(word) }])
}

fn merge_sentences(text: &str) -> EditResult {
    Fixture::repairing(text).apply_edits(&[TreeEdit::MergeWithNextSentence])
}

#[test]
fn split_reopens_phrases_and_removes_indices_that_cross_it() {
    let text = "( (IP (NP-1 (N a))\n      (VP (V b)\n          (PP (P c)\n              (NP *ICH*-1))))\n  (ID s))\n\n";
    let first = "( (IP (NP (N a))\n      (VP (V b)))\n  (ID s))\n\n";
    let second = "( (IP (VP (PP (P c)\n              (NP *ICH*))))\n  (ID s-w3))\n\n";
    assert_eq!(split_sentence(text, "c").unwrap(), [first, second].concat());
    assert!(matches!(split_sentence(text, "a"), Err(TreeEditError::WrongNodeKind { .. })));
}

#[test]
fn merge_keeps_the_first_id_and_renumbers_shared_indices() {
    let first = "( (IP (N-1 (N a))\n      (NP *T*-1))\n  (ID s))\n\n";
    let second = "( (CP (W-1 0)\n      (V b)\n      (NP *T*-1))\n  (ID t))\n";
    assert_eq!(
        merge_sentences(&[first, second].concat()).unwrap(),
        "( (IP (N-1 (N a))\n      (NP *T*-1))\n  (CP (W-2 0)\n      (V b)\n      (NP *T*-2))\n  (ID s))\n"
    );
}

#[test]
fn split_undoes_a_merge() {
    let text = "( (S (N a) (V b)) )\r\n( (S (N c) (V d)) )\r\n";
    let merged = merge_sentences(text).unwrap();
    assert_eq!(merged, "( (S (N a) (V b)) (S (N c) (V d)) )\r\n");
    assert_eq!(split_sentence(&merged, "c").unwrap(), text);
}

#[test]
fn trees_without_wrappers_merge_into_an_unfinished_phrase() {
    assert_eq!(merge_sentences("(S (N a))\n(S (N b))\n").unwrap(), "(_ (S (N a)) (S (N b)))\n");
}

#[test]
fn merge_needs_a_directly_following_tree() {
    assert!(matches!(merge_sentences("(S (N a))\n"), Err(TreeEditError::WrongNodeKind { .. })));
    let result = merge_sentences("(S (N a))\n# chapter 2\n(S (N b))\n");
    assert!(matches!(result, Err(TreeEditError::Unsupported { .. })));
}
