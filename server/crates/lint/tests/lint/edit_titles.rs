//! The titles that are derived from tree edits.

use treewright_lint::sentence_edit::{describe_edits, format_changes};
use treewright_syntax::{AttributeKey, AttributeKind, ChildPosition, EditMode, NodeId, TreeEdit};

use crate::fixture::Fixture;

/// Returns the title of `edits` to the first sentence of the file `name`, which contains `text`.
fn compute_title(name: &str, text: &str, edits: &[TreeEdit]) -> Option<String> {
    let fixture = Fixture::new(&format!("//- {name}\n{text}"));
    let mut editor = fixture.get_context(name).file.document.create_editor(0, EditMode::Repairing);
    format_changes(&describe_edits(&mut editor, edits).unwrap())
}

fn create_set_edit(index: usize, key: impl Into<AttributeKey>, value: &str) -> TreeEdit {
    TreeEdit::SetAttribute { node: NodeId::from_index(index), key: key.into(), value: value.into() }
}

const ROWS: &str = "1\tgo\t_\tVERB\t_\t_\t0\troot\t0:root\t_\n\
                    2\thome\thom\tNOUN\t_\tCase=Acc\t1\tobj\t1:obj\t_\n\
                    3\tnow\t_\tADV\t_\t_\t1\tdep\t1:dep\t_\n\n";

#[test]
fn changes_to_one_word_share_their_location() {
    let edits = [
        create_set_edit(2, AttributeKind::Lemma, "home"),
        create_set_edit(2, AttributeKey::new(AttributeKind::Feature, "Number"), "Sing"),
    ];
    assert_eq!(
        compute_title("a.conllu", ROWS, &edits).unwrap(),
        "the lemma `home` instead of `hom`, FEATS `Number=Sing` for “home”"
    );
}

#[test]
fn enhanced_arc_is_named_unless_it_mirrors_the_basic_arc() {
    let [parent, node] = [2, 3].map(NodeId::from_index);
    let edits = [TreeEdit::Reattach { node, parent, position: ChildPosition::WordOrder }];
    assert_eq!(
        compute_title("a.conllu", ROWS, &edits).unwrap(),
        "“now” as dep of “home” instead of dep of “go”"
    );
    let edits = [TreeEdit::AddEnhancedArc { node, head: parent, relation: "advmod".into() }];
    assert_eq!(
        compute_title("a.conllu", ROWS, &edits).unwrap(),
        "the enhanced advmod of “home” for “now”"
    );
}

#[test]
fn edits_that_cancel_out_have_no_title() {
    let edits = ["X", "NOUN"].map(|class| create_set_edit(2, AttributeKind::Upos, class));
    assert_eq!(compute_title("a.conllu", ROWS, &edits), None);
}

#[test]
fn title_names_the_index_that_a_deletion_leaves_dangling() {
    let edits = [TreeEdit::DeleteNode { node: NodeId::from_index(6) }];
    assert_eq!(
        compute_title("a.mrg", "(S (NP-1 (N a)) (VP (V b) (-NONE- *-1)))", &edits).unwrap(),
        "no empty element (-NONE- *-1); NP instead of NP-1 over “a”"
    );
}

#[test]
fn long_title_lists_the_first_changes_and_counts_the_others() {
    let text = format!("(S{})", " (X (N a))".repeat(20));
    let create_edit = |index: usize| match index {
        ..15 => create_set_edit(2 + 2 * index, AttributeKind::Category, "NP"),
        _ => TreeEdit::Unwrap { node: NodeId::from_index(2 + 2 * index) },
    };
    let edits: Vec<_> = (0..20).map(create_edit).collect();
    assert_eq!(
        compute_title("a.mrg", &text, &edits).unwrap(),
        "NP instead of X over “a”; NP instead of X over “a”; 13 changed labels, 5 removed phrases"
    );
}
