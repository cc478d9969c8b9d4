//! The elements and errors of the tree view.

use treewright_ide::{TreeView, compute_tree_view};
use treewright_render::{ElementKind, Focus};

use crate::fixture::Fixture;

fn compute_view(fixture: &Fixture) -> TreeView {
    compute_tree_view(fixture.context(), fixture.cursor_offset, None).unwrap()
}

#[test]
fn empty_elements_follow_the_phrases_that_the_parser_reads() {
    let fixture =
        Fixture::new("//- a.mrg\n(S (NP-1 (N dogs)) (NP (-NONE- *$0T*-1)) (VP (V bark)))\n");
    let model = fixture.train_model();
    let view = compute_tree_view(fixture.context(), fixture.cursor_offset, Some(&model)).unwrap();
    let text = fixture.get_text();
    let nodes: Vec<_> = (view.annotated.nodes[2..].iter())
        .map(|node| (node.kind, node.id.index(), &text[node.range.to_range()]))
        .collect();
    let expected = [
        (ElementKind::Phrase, 6, "(VP (V bark))"),
        (ElementKind::Phrase, 4, "(NP (-NONE- *T*-1))"),
        (ElementKind::EmptyElement, 5, "(-NONE- *T*-1)"),
        (ElementKind::CoindexLink, 5, "1"),
    ];
    assert_eq!(nodes, expected);
    assert_eq!(view.annotated.focus, Some(Focus::Node(4)));
    assert_eq!(view.parsed.unwrap().focus, None);
}

#[test]
fn sentence_with_a_syntax_error_is_drawn_with_the_error_marked() {
    let format_rows = |first_head: u32, second_head: u32| {
        format!(
            "//- a.conllu\n1\tdogs\t_\tN\t_\t_\t{first_head}\tdep\t_\t_\n\
             2\tbark\t_\tV\t_\t_\t{second_head}\tdep\t_\t_\n"
        )
    };
    let unclosed_bracket = "//- a.mrg\n( (S (NP (N dogs)) (VP (V bark))\n";
    for fixture_text in [&format_rows(2, 1), &format_rows(0, 0), unclosed_bracket] {
        let view = compute_view(&Fixture::new(fixture_text));
        assert_eq!(view.title, "“dogs bark”");
        assert_eq!(view.annotated.words.len(), 2);
        assert!(!view.errors.is_empty(), "{fixture_text}");
        assert!(view.annotated.svg.contains("node sure error"), "{fixture_text}");
    }
}
