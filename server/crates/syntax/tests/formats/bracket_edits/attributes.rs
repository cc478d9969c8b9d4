//! Edits of labels, leaves and their parts.

use treewright_syntax::AttributeKind::{
    Category, Class, Feature, Form, FunctionTag, GapIndex, Index, Label, LeafText, Lemma, Upos,
};
use treewright_syntax::{AttributeKey, TreeEdit, TreeEditError};

use crate::bracket_edits::fixture::Fixture;

#[test]
fn label_part_changes_and_others_stay() {
    let file = Fixture::verbatim("(S (NP-SBJ-1;x (N a)))");
    let name = "NP-SBJ-1;x";
    let tag = |name| AttributeKey::new(FunctionTag, name);
    let rename = TreeEdit::RenameAttribute {
        node: file.find_node(name),
        key: tag("SBJ"),
        new_name: "OB1".into(),
    };
    for (result, expected) in [
        (file.set_attribute(name, Category, "QP"), "QP-SBJ-1;x"),
        (file.set_attribute(name, tag("TMP"), "TMP"), "NP-SBJ-TMP-1;x"),
        (file.set_attribute(name, Index, "12"), "NP-SBJ-12;x"),
        (file.set_attribute(name, GapIndex, "2"), "NP-SBJ-1=2;x"),
        (file.set_attribute(name, Label, "PP"), "PP"),
        (file.remove_attribute(name, tag("SBJ")), "NP-1;x"),
        (file.remove_attribute(name, Index), "NP-SBJ;x"),
        (file.apply_edits(&[rename]), "NP-OB1-1;x"),
    ] {
        assert_eq!(result.unwrap(), format!("(S ({expected} (N a)))"));
    }
}

#[test]
fn value_that_would_not_read_back_is_refused() {
    let file = Fixture::repairing("(S (NP (N a)))");
    for (name, kind, value) in [
        ("NP", Label, "N P"),
        ("NP", Category, "NP-SBJ"),
        ("NP", Index, "one"),
        ("N", Label, ""),
        ("N", Class, "CODE"),
        ("N", Form, ""),
        ("N", LeafText, "a) (N b"),
    ] {
        let result = file.set_attribute(name, kind, value);
        assert!(matches!(result, Err(TreeEditError::InvalidValue { .. })), "{value}: {result:?}");
    }
    assert!(matches!(
        file.set_attribute("NP", Label, "@NP"),
        Err(TreeEditError::InvalidTree { .. })
    ));
    assert!(matches!(file.set_attribute("N", Upos, "X"), Err(TreeEditError::Unsupported { .. })));
    assert!(matches!(file.set_attribute("N", Lemma, "a"), Err(TreeEditError::Unsupported { .. })));
    assert!(matches!(
        file.set_attribute("NP", Form, "a"),
        Err(TreeEditError::WrongNodeKind { .. })
    ));
}

#[test]
fn form_and_lemma_are_escaped_only_where_necessary() {
    let text = "( (IP (NP *con*) (V hét-heita) (. .-.)) (ID a))";
    let file = Fixture::repairing(text);
    for (result, expected) in [
        (file.set_attribute("V", Form, "a-b"), "a\\-b-heita"),
        (file.set_attribute("V", Lemma, "a-b"), "hét-a-b"),
        (file.set_attribute("V", Form, "("), "\\(-heita"),
        (file.set_attribute("V", Form, "*T*"), "\\*T*-heita"),
        (file.remove_attribute("V", Lemma), "hét-_"),
    ] {
        assert_eq!(result.unwrap(), text.replace("hét-heita", expected));
    }
    let file = Fixture::repairing("(S (N a) (NUM 0))");
    assert_eq!(file.set_attribute("N", Form, "(").unwrap(), "(S (N -LRB-) (NUM 0))");
    assert_eq!(file.set_attribute("NUM", Class, "C").unwrap(), "(S (N a) (C \\0))");
}

#[test]
fn lemma_and_features_in_a_label_are_edited_there() {
    let name = "N##lem=dog|n=p##";
    let file = Fixture::repairing(&format!("(S ({name} dogs))"));
    let key = AttributeKey::new(Feature, "n");
    let rename = TreeEdit::RenameAttribute {
        node: file.find_node(name),
        key: key.clone(),
        new_name: "num".into(),
    };
    for (result, expected) in [
        (file.set_attribute(name, Lemma, "cat"), "N##lem=cat|n=p##"),
        (file.set_attribute(name, Class, "V"), "V##lem=dog|n=p##"),
        (file.set_attribute(name, AttributeKey::new(Feature, "g"), "m"), "N##lem=dog|n=p|g=m##"),
        (file.remove_attribute(name, key), "N##lem=dog##"),
        (file.apply_edits(&[rename]), "N##lem=dog|num=p##"),
    ] {
        assert_eq!(result.unwrap(), format!("(S ({expected} dogs))"));
    }
}

#[test]
fn label_determines_the_kind_of_a_node_and_its_descendants() {
    let file = Fixture::verbatim("( (S (X (N a)) (V b)))");
    assert_eq!(file.set_attribute("X", Label, "CODE").unwrap(), "( (S (CODE (N a)) (V b)))");
    assert_eq!(file.set_attribute("N", Label, "-NONE-").unwrap(), "( (S (X (-NONE- a)) (V b)))");
    assert_eq!(file.set_attribute("", Label, "ROOT").unwrap(), "(ROOT (S (X (N a)) (V b)))");
}

#[test]
fn tree_with_unbalanced_brackets_is_not_edited() {
    let result = Fixture::repairing("(S (NP (N a)) (V b)\n").set_attribute("NP", Label, "PP");
    assert_eq!(result, Err(TreeEditError::UnreadableSentence));
}

#[test]
fn class_of_a_word_outside_its_own_brackets_is_refused() {
    let result = Fixture::repairing("(S dog (V ran))").set_attribute("dog", Class, "N");
    assert_eq!(result, Err(TreeEditError::UnreadableSentence));
}
