//! Empty elements and co-indexation in each dialect.

use treewright_syntax::AttributeKind::{Form, Index, Label};
use treewright_syntax::ChildPosition::Last;
use treewright_syntax::NodeKind;

use crate::bracket_edits::fixture::Fixture;

#[test]
fn empty_element_is_inserted_in_the_dialect_of_the_file() {
    let insert_trace = |text| {
        let attributes = [(Label, "NP-OB1"), (Form, "*T*"), (Index, "1")];
        Fixture::repairing(text)
            .insert_node("S", Last, NodeKind::EmptyElement, &attributes)
            .unwrap()
    };
    assert_eq!(insert_trace("(S (V a))"), "(S (V a) (NP-OB1 (-NONE- *T*-1)))");
    assert_eq!(insert_trace("(S (NP *pro*) (V a))"), "(S (NP *pro*) (V a) (NP-OB1 *T*-1))");
    assert_eq!(
        insert_trace("(S (PP (-NONE- *T*)) (V a))"),
        "(S (PP (-NONE- *T*)) (V a) (NP-OB1-1 (-NONE- *T*)))"
    );
}

#[test]
fn coindexing_follows_the_convention_of_the_tree_or_the_file() {
    let coindex = |text: &str, name| Fixture::repairing(text).coindex_nodes(name, "WNP").unwrap();
    assert_eq!(coindex("(S (WNP 0) (NP-3 *T*) (V a))", "*T*"), "(S (WNP-4 0) (NP-3 *T*-4) (V a))");
    let tree = "(S (WNP (W a)) (NP (-NONE- *)))\n";
    let penn = "(S (X-1 (W a)) (NP (-NONE- *T*-1)))\n";
    let craft = "(S (X-1 (W a)) (NP-1 (-NONE- *T*)))\n";
    for name in ["NP", "*"] {
        assert_eq!(
            coindex(&[tree, penn].concat(), name),
            ["(S (WNP-1 (W a)) (NP (-NONE- *-1)))\n", penn].concat()
        );
        assert_eq!(
            coindex(&[tree, craft].concat(), name),
            ["(S (WNP-1 (W a)) (NP-1 (-NONE- *)))\n", craft].concat()
        );
    }
}

#[test]
fn coindexing_again_removes_the_index_of_the_old_antecedent() {
    let file = Fixture::repairing("(S (A-1 (N a)) (B (N b)) (NP *ICH*-1))");
    assert_eq!(file.coindex_nodes("NP", "B").unwrap(), "(S (A (N a)) (B-2 (N b)) (NP *ICH*-2))");
}

#[test]
fn only_repairing_removes_an_index_that_loses_its_partner() {
    let text = "(S (A-1 (N a)) (B *T*-1) (C=1 (N c)) (D-2 (N d)) (E *T*-2) (F-7 (N f)))";
    let file = Fixture::repairing(text);
    assert_eq!(file.delete_node("E").unwrap(), text.replace("D-2", "D").replace(" (E *T*-2)", ""));
    assert_eq!(
        file.unwrap_node("D-2").unwrap(),
        text.replace("(D-2 (N d))", "(N d)").replace("-2", "")
    );
    assert_eq!(file.delete_node("B").unwrap(), text.replace(" (B *T*-1)", ""));
    assert_eq!(Fixture::verbatim(text).delete_node("E").unwrap(), text.replace(" (E *T*-2)", ""));
}

#[test]
fn traces_lose_their_index_with_their_antecedent() {
    for trace in ["(NP (-NONE- *T*-1))", "(NP-1 (-NONE- *T*))"] {
        let file = Fixture::repairing(&format!("(S (A-1 (N a)) {trace} {trace})"));
        assert_eq!(
            file.set_attribute("A-1", Label, "A").unwrap(),
            "(S (A (N a)) (NP (-NONE- *T*)) (NP (-NONE- *T*)))"
        );
    }
}

#[test]
fn word_keeps_its_class_when_its_trace_is_deleted() {
    let file = Fixture::repairing("(S (V-1 a) (X *ICH*-1) (NP *pro*))");
    assert_eq!(file.delete_node("X").unwrap(), "(S (V a) (NP *pro*))");
}
