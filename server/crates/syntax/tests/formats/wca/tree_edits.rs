//! The annotation tree of a `.wca` block, and its edits.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use treewright_base::{Symbol, TextEdit};
use treewright_syntax::Format::{Brackets, Conllu, Wca};
use treewright_syntax::{
    Action, AnnotationTree, AttributeKey, AttributeKind, ChildPosition, Dependency, EditMode,
    NodeId, NodeKind, Tree, TreeEdit, TreeEditError, TreeKind,
};

use crate::assertions::read_document;

/// Nodes: 1 `s`, 2 `np-sbj`, 3 to 5 its words, 6 `ran`. The phrase is binarized from the right.
const PHRASES: &str = "# id = a\n\
    the  d  shift\n\
    big  a  shift\n\
    dog  n  shift  reduce @np-sbj  reduce np-sbj\n\
    ran  v  shift  reduce s\n";

/// The right dependent is attached before the left one.
const ARCS: &str = "word:   dogs chase cats\n\
    class:  n    v%1   n\n\
    action: shift shift shift right patient left agent\n";

fn get_id(index: usize) -> NodeId {
    NodeId::from_index(index)
}

fn set_attribute(index: usize, kind: AttributeKind, value: &str) -> TreeEdit {
    TreeEdit::SetAttribute { node: get_id(index), key: kind.into(), value: value.into() }
}

fn reattach_node(index: usize, parent: usize) -> TreeEdit {
    TreeEdit::Reattach {
        node: get_id(index),
        parent: get_id(parent),
        position: ChildPosition::WordOrder,
    }
}

fn wrap_nodes(first: usize, last: usize, label: &str) -> TreeEdit {
    TreeEdit::Wrap { first: get_id(first), last: get_id(last), label: label.into() }
}

fn try_edit_text(text: &str, edits: &[TreeEdit]) -> Result<String, TreeEditError> {
    let document = read_document(Wca, text);
    let text_edits = document.create_editor(0, EditMode::Repairing).apply_edits(edits)?;
    Ok(TextEdit::apply_all(&text_edits, text))
}

#[track_caller]
fn assert_replaces(text: &str, edits: &[TreeEdit], old: &str, new: &str) {
    assert!(text.contains(old));
    assert_eq!(try_edit_text(text, edits), Ok(text.replace(old, new)));
}

/// Returns the source text of each attribute of the node at `index`.
fn collect_sources(text: &str, index: usize) -> Vec<String> {
    let document = read_document(Wca, text);
    let tree = document.build_annotation_tree(&document.blocks()[0]);
    let ranges = tree.iter_attributes(get_id(index)).filter_map(|attribute| attribute.range);
    ranges.map(|range| text[range.to_range()].to_owned()).collect()
}

#[test]
fn attributes_have_the_ranges_of_their_fields() {
    assert_eq!(collect_sources(PHRASES, 0), ["a"]);
    assert_eq!(collect_sources(PHRASES, 2), ["np-sbj", "np", "sbj"]);
    assert_eq!(collect_sources(ARCS, 2), ["chase", "v", "1"]);
    assert_eq!(collect_sources(ARCS, 3), ["cats", "n", "patient"]);
    assert_eq!(collect_sources("a x shift unary b\\ c", 1), ["b\\ c"; 2]);
}

#[test]
fn an_analysis_round_trips_through_a_tree_without_source() {
    let rows = "1\ta\t_\tN\t_\t_\t2\tx\t_\t_\n2\tb\t_\tV\t_\t_\t0\troot\t_\t_\n3\tc\t_\t_\t_\t_\t_\t_\t_\t_\n";
    for (format, text) in [
        (Brackets, "( (NP-SBJ-1 (N a)) (VP (V b) (NP (-NONE- *-1))))"),
        (Conllu, rows),
        (Wca, ARCS),
    ] {
        let document = read_document(format, text);
        let (words, analysis) = document.build_annotation_tree(&document.blocks()[0]).to_analysis();
        let tree = AnnotationTree::from_analysis(&words, &analysis, AttributeKind::Class);
        assert_eq!(tree.to_analysis(), (words, analysis));
    }
}

#[test]
fn relabelling_keeps_the_binarization_and_the_action_order() {
    assert_replaces(PHRASES, &[set_attribute(2, AttributeKind::Category, "dp")], "np", "dp");
    let key = AttributeKey::new(AttributeKind::FunctionTag, "sbj");
    assert_replaces(PHRASES, &[TreeEdit::RemoveAttribute { node: get_id(2), key }], "-sbj", "");
    assert_replaces(ARCS, &[set_attribute(1, AttributeKind::Relation, "x")], "agent", "x");
}

#[test]
fn a_structural_edit_keeps_the_binarization_of_other_phrases() {
    assert_replaces(PHRASES, &[wrap_nodes(6, 6, "vp")], "reduce s", "unary vp  reduce s");
    assert_replaces(PHRASES, &[wrap_nodes(4, 5, "nom")], "@np-sbj", "nom");
}

#[test]
fn an_unfinished_derivation_shifts_only_the_required_words() {
    let text = "word: a b c d\n";
    assert_replaces(text, &[wrap_nodes(1, 2, "x")], "d\n", "d\naction: shift shift reduce x\n");
    let edits = [reattach_node(1, 2), set_attribute(1, AttributeKind::Relation, "x")];
    assert_replaces(text, &edits, "d\n", "d\naction: shift shift left x\n");
}

#[test]
fn illegal_actions_survive_relabelling_and_are_replaced_only_by_a_finished_tree() {
    let text = "word: a b c\naction: shift unary x reduce y shift\n";
    assert_replaces(text, &[set_attribute(1, AttributeKind::Label, "z")], "x", "z");
    assert_eq!(
        try_edit_text(text, &[wrap_nodes(1, 3, "z")]),
        Err(TreeEditError::UnreadableSentence)
    );
    assert_replaces(
        text,
        &[wrap_nodes(1, 4, "z")],
        "reduce y shift",
        "shift reduce @z shift reduce z",
    );
}

#[test]
fn set_actions_writes_exactly_its_actions() {
    let actions = vec![Action::Shift, Action::Shift, Action::Reduce(Symbol::new("@x"))];
    let edits = [TreeEdit::SetActions { actions }];
    assert_replaces(ARCS, &edits, "shift right patient left agent", "reduce @x");
}

#[test]
fn word_edits_keep_the_columns() {
    assert_replaces(PHRASES, &[set_attribute(4, AttributeKind::Form, "xl")], "big", "xl ");
    let edits = [set_attribute(1, AttributeKind::Form, "wolves")];
    assert_replaces(ARCS, &edits, "dogs chase cats\nclass:  n ", "wolves chase cats\nclass:  n   ");
    let edits = [TreeEdit::DeleteNode { node: get_id(4) }];
    assert_replaces(
        PHRASES,
        &edits,
        "big  a  shift\ndog  n  shift  reduce @np-sbj ",
        "dog  n  shift ",
    );
}

#[test]
fn comments_are_changed_inserted_and_deleted() {
    let (node, create_key) =
        (NodeId::SENTENCE, |name| AttributeKey::new(AttributeKind::Metadata, name));
    let set_comment =
        |name| TreeEdit::SetAttribute { node, key: create_key(name), value: "b".into() };
    assert_replaces(PHRASES, &[set_comment("id"), set_comment("x")], "= a\n", "= b\n# x = b\n");
    assert_replaces(
        PHRASES,
        &[TreeEdit::RemoveAttribute { node, key: create_key("id") }],
        "# id = a\n",
        "",
    );
}

#[test]
fn sentences_are_split_and_merged() {
    let edits = [TreeEdit::SplitSentence { node: get_id(6) }];
    assert_replaces(PHRASES, &edits, "ran  v  shift  reduce s", "\n# id = a-w4\nran  v  shift");
    let text = format!("{ARCS}\n# id = b\n# note\nrun v shift\nfast a shift right how\n");
    let document = read_document(Wca, &text);
    let editor = document.create_editor(0, EditMode::Repairing);
    let edits = editor.apply_edits(&[TreeEdit::MergeWithNextSentence]).unwrap();
    assert_eq!(
        TextEdit::apply_all(&edits, &text),
        "# note\nword:   dogs chase cats run fast\nclass:  n    v%1   n    v   a\n\
         action: shift shift left agent shift right patient shift shift right how right dep\n"
    );
}

#[test]
fn content_that_wca_lacks_is_refused() {
    let is_unsupported =
        |text, edit| matches!(try_edit_text(text, &[edit]), Err(TreeEditError::Unsupported { .. }));
    assert!(is_unsupported(ARCS, set_attribute(1, AttributeKind::Lemma, "dog")));
    assert!(is_unsupported(ARCS, set_attribute(2, AttributeKind::Relation, "pred")));
    assert!(is_unsupported(PHRASES, TreeEdit::Coindex { node: get_id(2), antecedent: get_id(1) }));
    assert!(matches!(
        try_edit_text(PHRASES, &[wrap_nodes(6, 6, "@x")]),
        Err(TreeEditError::InvalidValue { .. })
    ));
}

/// Returns an edit of `tree` that the four `choices` select.
fn generate_edit(tree: &AnnotationTree, choices: [usize; 4]) -> TreeEdit {
    const VALUES: [&str; 7] = ["x", "np-a", "shift", "a b", "#", "word:", "a%b\\"];
    let [node, other] = [1, 2].map(|index| tree.nodes()[choices[index] % tree.nodes().len()]);
    let value = VALUES[choices[3] % VALUES.len()];
    let set = |kind| set_attribute(node.index(), kind, value);
    match choices[0] % 14 {
        0 => set(AttributeKind::Form),
        1 => set(AttributeKind::Class),
        2 => set(AttributeKind::Sense),
        3 => set(AttributeKind::Label),
        4 => set(AttributeKind::Relation),
        5 | 6 => reattach_node(node.index(), other.index()),
        7 => wrap_nodes(node.index(), other.index(), value),
        8 => TreeEdit::Unwrap { node },
        9 => TreeEdit::Detach { node },
        10 => TreeEdit::DeleteNode { node },
        11 => TreeEdit::SplitWord { node, forms: vec![value.into(), "y".into()] },
        12 => TreeEdit::MergeWords { first: node, last: other },
        _ => TreeEdit::InsertNode {
            parent: tree.get_parent(node).filter(|_| tree.kind() == TreeKind::Phrases),
            position: ChildPosition::Before(node),
            kind: NodeKind::Word,
            attributes: vec![(AttributeKind::Form.into(), value.into())],
        },
    }
}

/// Returns the words, phrases and arcs of `tree`, without the root's arc, which has no action.
fn describe_tree(tree: &AnnotationTree) -> String {
    let (words, analysis) = tree.to_analysis();
    let structure: Vec<_> = match analysis {
        Tree::Phrases(phrases) => phrases.iter().map(|phrase| format!("{phrase:?}")).collect(),
        Tree::Dependencies(arcs) => {
            let has_head =
                |(_, arc): &(usize, &Option<Dependency>)| arc.is_some_and(|arc| arc.head.is_some());
            arcs.iter().enumerate().filter(has_head).map(|arc| format!("{arc:?}")).collect()
        }
    };
    format!("{words:?} {structure:?}")
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 400, ..ProptestConfig::default() })]

    #[test]
    fn reading_the_edited_text_equals_editing_the_tree(
        text in proptest::sample::select(&[
            PHRASES,
            ARCS,
            "words: a  b c d\r\nactions: shift, shift, shift\r\naction: reduce @x, reduce x",
            "a\tx\tshift\r\n# note\r\nb\ty\tshift\r\nc\tx\tshift swap left p\r\nd\t_\tshift shift left q right r",
            "a\nb\nc\n\n",
        ][..]),
        sessions in vec(vec(any::<[usize; 4]>(), 1..4), 1..6),
    ) {
        let mut text = text.to_owned();
        for choices in sessions {
            let document = read_document(Wca, &text);
            let mut editor = document.create_editor(0, EditMode::Repairing);
            for choice in choices {
                let before = describe_tree(editor.tree());
                if editor.apply_edit(&generate_edit(editor.tree(), choice)).is_err() {
                    prop_assert_eq!(describe_tree(editor.tree()), before);
                }
            }
            let expected = describe_tree(editor.tree());
            let Ok(edits) = editor.finish() else { continue };
            let new_text = TextEdit::apply_all(&edits, &text);
            let edited = read_document(Wca, &new_text);
            prop_assert_eq!(edited.collect_errors(), []);
            prop_assert_eq!(describe_tree(&edited.build_annotation_tree(&edited.blocks()[0])), expected, "{}", new_text);
            prop_assert_eq!(new_text.matches("# note").count(), text.matches("# note").count());
            text = new_text;
        }
    }

    #[test]
    fn setting_an_attribute_keeps_the_bytes_of_all_others(
        text in proptest::sample::select(&[PHRASES, ARCS][..]),
        (kind, node, value) in (0..5_usize, any::<usize>(), any::<usize>()),
    ) {
        let document = read_document(Wca, text);
        let tree = document.build_annotation_tree(&document.blocks()[0]);
        let edit = generate_edit(&tree, [kind, node, 0, value]);
        if let Ok(new_text) = try_edit_text(text, &[edit]) {
            for other in (0..tree.id_count()).filter(|&other| other != node % tree.id_count()) {
                prop_assert_eq!(collect_sources(&new_text, other), collect_sources(text, other));
            }
        }
    }
}
