//! Edits of the phrase structure, and the whitespace of their results.

use treewright_syntax::AttributeKind::{Class, Form, Label};
use treewright_syntax::ChildPosition::{Before, Last, WordOrder};
use treewright_syntax::{NodeKind, TreeEdit, TreeEditError};

use crate::bracket_edits::fixture::Fixture;

const ONE_LINE: &str = "( (S (NP (D a) (N b)) (VP (V c) (PP (P d)))) )\n";

#[test]
fn tree_on_one_line_stays_on_one_line() {
    let file = Fixture::repairing(ONE_LINE);
    for (result, expected) in [
        (file.wrap_nodes("V", "PP", "X"), "(NP (D a) (N b)) (VP (X (V c) (PP (P d))))"),
        (file.unwrap_node("NP"), "(D a) (N b) (VP (V c) (PP (P d)))"),
        (file.reattach_node("PP", "S", WordOrder), "(NP (D a) (N b)) (VP (V c)) (PP (P d))"),
        (file.reattach_node("D", "S", WordOrder), "(D a) (NP (N b)) (VP (V c) (PP (P d)))"),
        (file.reattach_node("N", "VP", WordOrder), "(NP (D a)) (VP (N b) (V c) (PP (P d)))"),
        (file.reattach_node("P", "VP", WordOrder), "(NP (D a) (N b)) (VP (V c) (P d))"),
        (file.delete_node("P"), "(NP (D a) (N b)) (VP (V c))"),
        (
            file.insert_node("NP", Last, NodeKind::Word, &[(Form, "e"), (Class, "N")]),
            "(NP (D a) (N b) (N e)) (VP (V c) (PP (P d)))",
        ),
    ] {
        assert_eq!(result.unwrap(), format!("( (S {expected}) )\n"));
    }
}

#[test]
fn impossible_edit_is_refused_with_its_reason() {
    let file = Fixture::repairing(ONE_LINE);
    assert_eq!(file.reattach_node("D", "VP", WordOrder), Err(TreeEditError::ReorderedWords));
    assert_eq!(file.reattach_node("N", "VP", Last), Err(TreeEditError::ReorderedWords));
    assert_eq!(file.reattach_node("VP", "PP", WordOrder), Err(TreeEditError::Cycle));
    assert_eq!(file.wrap_nodes("N", "V", "X"), Err(TreeEditError::NotSiblings));
    assert!(matches!(file.unwrap_node("V"), Err(TreeEditError::WrongNodeKind { .. })));
    let result = Fixture::repairing("(S (N a) (V b))").unwrap_node("S");
    assert!(matches!(result, Err(TreeEditError::InvalidTree { .. })));
}

#[test]
fn verbatim_edits_reorder_words_and_pass_through_childless_phrases() {
    let file = Fixture::verbatim(ONE_LINE);
    let move_last = |name, parent| TreeEdit::Reattach {
        node: file.find_node(name),
        parent: file.find_node(parent),
        position: Last,
    };
    assert_eq!(
        file.apply_edits(&[move_last("P", "NP"), move_last("D", "PP")]).unwrap(),
        "( (S (NP (N b) (P d)) (VP (V c) (PP (D a)))) )\n"
    );
    assert_eq!(
        file.delete_node("P").unwrap_err().to_string(),
        "The result is not a tree: `(PP)` has no children."
    );
    assert_eq!(file.unwrap_node("").unwrap(), "(S (NP (D a) (N b)) (VP (V c) (PP (P d))))\n");
    assert_eq!(file.delete_node("").unwrap(), "");
}

#[test]
fn aligned_tree_keeps_its_tabs_and_line_endings() {
    let join = |lines: &[&str]| lines.join("\r\n");
    let (first, last) = ("( (IP-MAT (NP (D a)", "  (ID x))");
    let file =
        Fixture::repairing(&join(&[first, "\t      (N b))", "\t  (V c)", "\t  (. .))", last]));
    assert_eq!(
        file.wrap_nodes("NP", "V", "XP").unwrap(),
        join(&["( (IP-MAT (XP (NP (D a)", "\t\t  (N b))", "\t      (V c))", "\t  (. .))", last])
    );
    assert_eq!(
        file.unwrap_node("NP").unwrap(),
        join(&["( (IP-MAT (D a)", "\t  (N b)", "\t  (V c)", "\t  (. .))", last])
    );
    assert_eq!(
        file.reattach_node("V", "NP", WordOrder).unwrap(),
        join(&[first, "\t      (N b)", "\t      (V c))", "\t  (. .))", last])
    );
    assert_eq!(
        file.insert_node(
            "IP-MAT",
            Before(file.find_node("V")),
            NodeKind::Metadata,
            &[(Label, "CODE"), (Form, "<p>")]
        )
        .unwrap(),
        join(&[first, "\t      (N b))", "\t  (CODE <p>)", "\t  (V c)", "\t  (. .))", last])
    );
}

#[test]
fn irregular_lines_outside_the_edit_are_not_reindented() {
    let file =
        Fixture::repairing("(S\n  (NP (D a)\n         (N b) )\n  (VP (V c)\n    (PP (P d))))\n");
    assert_eq!(
        file.reattach_node("PP", "S", WordOrder).unwrap(),
        "(S\n  (NP (D a)\n         (N b) )\n  (VP (V c))\n  (PP (P d)))\n"
    );
}

#[test]
fn comments_outlive_their_neighbours() {
    let file =
        Fixture::repairing(";; head\n(S (NP (N a)) ;; first\n   (V b) ;; second\n   (P c))\n");
    assert_eq!(
        file.delete_node("P").unwrap(),
        ";; head\n(S (NP (N a)) ;; first\n   (V b) ;; second\n   )\n"
    );
    assert_eq!(
        file.wrap_nodes("V", "P", "VP").unwrap(),
        ";; head\n(S (NP (N a)) ;; first\n   (VP (V b) ;; second\n       (P c)))\n"
    );
}
