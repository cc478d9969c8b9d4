//! Snapshot tests of small sentences.

use insta::assert_snapshot;
use treewright_render::{CaseFrame, Drawing, Extent, Focus, render_paired_svg, render_stacked_svg};

use crate::fixtures::{parse_dependencies, parse_phrases};

const SHORT_PHRASE_TREE: &str =
    "(snt (np (np the/art old/adj man/n ) (pp from/p Spain/n ) ) (vp eats/v fish/n ) )";
const NON_PROJECTIVE_TREE: &str = "a/art/2/det hearing/n/3/object starts/v/0/root today/adv/3/time \
                       on/p/6/case taxes/n/2/topic";
const LONG_PHRASE_TREE: &str = "(S (NP (NP The/DT committee/NN ) (SBAR that/WDT (S (VP met/VBD (PP in/IN \
    (NP the/DT old/JJ library/NN ) ) (PP on/IN (NP Tuesday/NNP ) ) ) ) ) ) (VP has/VBZ (VP decided/VBN \
    (SBAR that/IN (S (NP every/DT new/JJ sentence/NN ) (VP should/MD (VP be/VB (VP checked/VBN (PP by/IN \
    (NP (NP two/CD annotators/NNS ) (PP from/IN (NP different/JJ teams/NNS ) ) ) ) (SBAR before/IN (S \
    (NP anyone/NN ) (VP adds/VBZ (NP it/PRP ) (PP to/IN (NP the/DT public/JJ release/NN ) ) ) ) ) ) ) ) \
    ) ) ) ) ./. )";

#[test]
fn phrases_show_confidence_differences_and_focus() {
    let tree = parse_phrases(SHORT_PHRASE_TREE);
    let drawing = Drawing {
        confidence: &[0.99, 0.62, 0.95, 0.97, 0.99],
        difference_mask: &[false, false, false, true, false],
        focus: Some(Focus::Node(2)),
        ..Drawing::new(&tree)
    };
    assert_snapshot!(drawing.render_text_excerpt(), @"
               ╭───────snt───────╮
         ╭──np 62%───╮           │
     ╭──np───╮    ╭≠ pp─╮     ╭─vp─╮
    art adj  n    p     n     v    n
    the old man from  Spain eats fish
    ━━━━━━━━━━━
    ");
    let svg = drawing.render_svg(Extent::Hover);
    assert!(svg.contains(r#"class="node doubtful" data-node="1""#));
    assert!(svg.contains(r#"class="node sure focus" data-node="2""#));
    assert!(svg.contains("<title>pp: from Spain · 97% · differs</title>"));
}

#[test]
fn crossing_arcs_are_drawn_on_different_levels() {
    let tree = parse_dependencies(NON_PROJECTIVE_TREE);
    assert_snapshot!(Drawing::new(&tree).render_text_excerpt(), @"
                  root
            ╭───────┼───topic──────────╮
     ╭─det╮╭object─╮│╭time─╮    ╭case─╮│
     ▼    │▼│      │▼│     ▼    ▼     │▼
    art    n        v     adv   p      n
     a  hearing  starts  today on    taxes
    ");
}

#[test]
fn long_sentence_is_collapsed_around_the_focus() {
    let tree = parse_phrases(LONG_PHRASE_TREE);
    let drawing = Drawing { focus: Some(Focus::Word(21)), ..Drawing::new(&tree) };
    assert_snapshot!(drawing.render_text_excerpt(), @"
    S › VP › VP › SBAR › S › VP ›
     ╭──────────────VP───────────────╮
     │    ╭─────────────┬───────────VP──────────────────────────╮
     │    │     ╭──────PP───────╮                               │
     │    │     │      ╭───────NP────────╮               ╭────SBAR────╮
     │    │     │      │           ╭────PP────╮          │      ╭─────S────╮
     │    │     │  ╭──NP───╮       │      ╭──NP───╮      │     NP         VP
    VB   VBN   IN CD      NNS     IN     JJ      NNS    IN     NN   ╱‾‾‾‾‾‾‾‾‾‾‾‾╲
    be checked by two annotators from different teams before anyone adds … release
                      ━━━━━━━━━━
    ");
}

#[test]
fn forest_without_classes_is_aligned_by_display_width() {
    let tree = parse_phrases("(np 古い 図書館 ) で (vp 本 を 読む )");
    assert_snapshot!(Drawing::new(&tree).render_text_excerpt(), @"
      ╭─np──╮       ╭──vp──╮
    古い 図書館 で 本 を 読む
    ");
}

#[test]
fn tree_wider_than_the_terminal_is_rendered_as_an_outline() {
    let long_form = "x".repeat(70);
    let tree = parse_phrases(&format!("(snt (np the/art {long_form}/n ) (vp ran/v off/p ) )"));
    assert_snapshot!(Drawing::new(&tree).render_text().replace(&long_form, "dog"), @"
    snt
    ├ np
    │ ├ the  art
    │ ╰ dog  n
    ╰ vp
      ├ ran  v
      ╰ off  p
    ");
}

#[test]
fn single_line_elides_the_lowest_levels_first() {
    let tree = parse_phrases(SHORT_PHRASE_TREE);
    let drawing = Drawing::new(&tree);
    assert_eq!(
        drawing.render_line(60),
        "(snt (np (np the old man) (pp from Spain)) (vp eats fish))"
    );
    assert_eq!(drawing.render_line(40), "(snt (np (np …) (pp …)) (vp eats fish))");
    assert_eq!(
        Drawing { focus: Some(Focus::Node(3)), ..drawing }.render_line(60),
        "(pp from Spain)"
    );

    let tree = parse_dependencies("the/art/2/det dog/n/3/agent ran/v/0/root off");
    assert_eq!(Drawing::new(&tree).render_line(60), "ran(agent: dog(det: the)) off");
}

#[test]
fn case_frame_lists_each_dependent_with_its_subtree_words() {
    let tree = parse_dependencies(NON_PROJECTIVE_TREE);
    let frames = Drawing::new(&tree).collect_case_frames();
    let dependents =
        vec![("object".into(), "a hearing on taxes".into()), ("time".into(), "today".into())];
    assert_eq!(frames[0], CaseFrame { head: 2, dependents });
    assert_eq!(frames.iter().map(|frame| frame.head).collect::<Vec<_>>(), [2, 1, 5]);
}

#[test]
fn markup_in_words_and_labels_is_escaped() {
    let tree = parse_phrases("(<a> <script>/&c \u{0}]]> )");
    let svg = Drawing::new(&tree).render_svg(Extent::Whole);
    for expected in [">&lt;a&gt;<", ">&lt;script&gt;<", ">&amp;c<", ">␀]]&gt;<"] {
        assert!(svg.contains(expected), "{expected} is not in {svg}");
    }
    assert!(!svg.contains("<a>") && !svg.contains("<script"));
}

#[test]
fn stacked_sentences_share_one_svg_document() {
    let tree = parse_phrases(SHORT_PHRASE_TREE);
    let svg = render_stacked_svg(&[Drawing::new(&tree); 2]);
    assert_eq!(svg.matches("<svg").count(), 1);
    assert!(svg.contains(r#"data-sentence="1" transform="translate(0 151)""#), "{svg}");
}

#[test]
fn paired_svg_requires_a_visible_difference() {
    let tree = parse_phrases(LONG_PHRASE_TREE);
    let render_pair = |word: usize| {
        let focus = Some(Focus::Word(word));
        let drawing = Drawing { focus, ..Drawing::new(&tree) };
        render_paired_svg([
            ("Left", Drawing { difference_mask: &[false, false, true], ..drawing }),
            ("Right", drawing),
        ])
    };
    let svg = render_pair(1).expect("the differing phrase contains the focus");
    assert!([">Left<", ">≠ NP<", ">Right<"].iter().all(|text| svg.contains(text)), "{svg}");
    assert_eq!(render_pair(30), None);
}
