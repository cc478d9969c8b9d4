//! Drawings of the annotation that the parser does not read, and of trees with errors.

use insta::assert_snapshot;
use treewright_render::{Drawing, Elements, Extent, Focus};
use treewright_syntax::{AnnotationTree, Document, Format, ReadOptions};

use crate::properties::assert_excerpts_fit_hover;

const TRACE_TREE: &str = "( (SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP she)) \
                          (VP (VB see) (NP (-NONE- *T*-1))))) (ID a,1))\n";

const GAPPING_ROWS: &str = "1-2 I'd _ _ _ _ _ _ _ _
1 I _ PRON _ _ 3 nsubj 3:nsubj _
2 'd _ AUX _ _ 3 aux 3:aux _
3 go _ VERB _ _ 0 root 0:root _
4 you _ PRON _ _ 3 conj 4.1:nsubj _
4.1 go _ VERB _ _ _ _ 3:conj _
";

/// Returns the result of `render` on the first tree of `text`. In CoNLL-U, spaces stand for tabs.
fn render_tree<T>(format: Format, text: &str, render: impl Fn(&AnnotationTree<'_>) -> T) -> T {
    let text = if format == Format::Conllu { text.replace(' ', "\t") } else { text.into() };
    let document = Document::read(format, &text, &ReadOptions::default());
    render(&document.build_annotation_tree(&document.blocks()[0]))
}

fn render_text(tree: &AnnotationTree<'_>) -> String {
    Drawing::new(tree).render_text()
}

#[test]
fn trace_is_linked_to_its_antecedent() {
    assert_snapshot!(render_tree(Format::Brackets, TRACE_TREE, render_text), @"
       ╭───SBARQ───╮
       │    ╭─────SQ──────╮
       │    │     │    ╭─VP──╮
    WHNP-1  │  NP-SBJ  │    NP
      WP   VBD   PRP  VB  -NONE-
     What  did   she  see  *T*-1
       ▲                     │
       ╰─────────────────────╯
    ");
}

#[test]
fn only_differing_enhanced_arcs_are_drawn_below_tokens_and_empty_nodes() {
    assert_snapshot!(render_tree(Format::Conllu, GAPPING_ROWS, render_text), @"
              root
      ╭──nsubj─╮│
      │   ╭─aux┤│╭conj─╮
      ▼   ▼    │▼│     ▼
    PRON AUX  VERB   PRON    VERB
      I  'd    go     you    [go]
    └─I'd──┘     │     ▲      │▲
                 │     │      ││
                 │     ╰─nsubj╯│
                 ╰────conj─────╯
    ");
}

#[test]
fn outline_lists_tokens_and_enhanced_arcs() {
    let long_form = "x".repeat(80);
    let text = render_tree(Format::Conllu, &GAPPING_ROWS.replace("you", &long_form), render_text);
    assert_snapshot!(text.replace(&long_form, "you"), @"
    root: go  VERB
    ├ nsubj: I  PRON
    ├ aux: 'd  AUX
    ╰ conj: you  PRON
    [go]  VERB
    I'd = I 'd
    [go] ┄nsubj┄▶ you
    go ┄conj┄▶ [go]
    ");
}

#[test]
fn every_arc_of_a_cycle_is_marked() {
    let rows =
        "1 a _ X _ _ 2 x _ _\n2 b _ X _ _ 1 y _ _\n3 c _ X _ _ 2 z _ _\n4 d _ X _ _ 4 w _ _\n";
    assert_snapshot!(render_tree(Format::Conllu, rows, render_text), @"
                 ! w ↺
     ╭─! y╮        │
    ╭┼! x╮│╭─z╮    │
    ▼│   │▼│  ▼    ▼
    X     X   X    X
    a     b   c    d
    ");
}

#[test]
fn svg_elements_have_their_node_ids() {
    let svg = render_tree(Format::Brackets, TRACE_TREE, |tree| {
        Drawing::new(tree).render_svg(Extent::Whole)
    });
    for expected in [
        r#"class="node sure" data-node="0" data-id="2""#,
        r#"class="word" data-word="0" data-id="4""#,
        r#"class="node sure" data-node="5" data-id="11""#,
        r#"class="empty" data-node="6" data-id="12""#,
        r#"class="edge coindex" data-edge="7" data-id="12""#,
    ] {
        assert!(svg.contains(expected), "{expected} is not in {svg}");
    }
}

#[test]
fn excerpts_with_many_links_fit_a_hover() {
    let traces: String = (1..30)
        .map(|index| format!("(VP (NP-{index} (N a)) (NP (-NONE- *T*-{})) ", index / 2 + 1))
        .collect();
    let brackets = format!("(S {traces}{})\n", ")".repeat(29));
    let mut rows = String::new();
    for id in 1..41 {
        if id % 4 == 1 {
            rows += &format!("{id}-{} long-multiword-token-form _ _ _ _ _ _ _ _\n", id + 1);
        }
        let heads: Vec<String> =
            (0..41).step_by(3).map(|head| format!("{head}:obl:with")).collect();
        rows += &format!("{id} w _ X _ _ {} dep {} _\n", id - 1, heads[..id % 5 * 3 + 1].join("|"));
    }
    for (format, text) in [(Format::Brackets, brackets), (Format::Conllu, rows)] {
        render_tree(format, &text, |tree| {
            let Elements { words, nodes } = Elements::new(tree);
            let node_focuses = (0..nodes.len()).step_by(5).map(Focus::Node);
            for focus in (0..words.len()).map(Focus::Word).chain(node_focuses) {
                let drawing =
                    Drawing { focus: Some(focus), has_footer: true, ..Drawing::new(tree) };
                assert_excerpts_fit_hover(&drawing);
            }
        });
    }
}
