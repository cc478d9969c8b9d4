//! Property tests over trees of any size, shape and script.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use treewright_render::{Drawing, Extent, Focus, render_paired_svg};
use treewright_syntax::{AnnotationTree, Tree};
use unicode_width::UnicodeWidthStr;

use crate::fixtures::{parse_dependencies, parse_phrases};

fn generate_name() -> impl Strategy<Value = String> {
    prop_oneof![8 => "[a-z]{1,9}", 1 => "[A-Z]{15,60}", 1 => "[日本שלום<&\u{1b}\u{202e}é]{1,12}"]
}

/// Generates a forest in which each word opens and closes up to two phrases.
fn generate_phrase_tree() -> impl Strategy<Value = AnnotationTree<'static>> {
    let labels = prop::collection::vec(generate_name(), 0..3);
    let word = (labels, generate_name(), generate_name(), 0..3_usize);
    prop::collection::vec(word, 1..50).prop_map(|words| {
        let mut text = String::new();
        let mut depth = 0;
        for (labels, form, class, max_closed_count) in words {
            text.extend(labels.iter().map(|label| format!("({label} ")));
            depth += labels.len();
            let closed_count = max_closed_count.min(depth);
            depth -= closed_count;
            text += &format!("{form}/{class} {}", ") ".repeat(closed_count));
        }
        parse_phrases(&(text + &") ".repeat(depth)))
    })
}

/// Generates a forest with crossing arcs. Each head has a lower rank than its dependent, so there
/// is no cycle.
fn generate_dependency_tree() -> impl Strategy<Value = AnnotationTree<'static>> {
    let word = (generate_name(), generate_name(), 0..100, 0..50_usize);
    prop::collection::vec(word, 1..50).prop_map(|words| {
        let mut text = String::new();
        for (form, relation, rank, head) in &words {
            text += &match words.get(*head) {
                Some((_, _, head_rank, _)) if head_rank < rank => {
                    format!("{form}/n/{}/{relation} ", head + 1)
                }
                _ => format!("{form} "),
            };
        }
        parse_dependencies(&text)
    })
}

fn generate_tree() -> impl Strategy<Value = AnnotationTree<'static>> {
    prop_oneof![generate_phrase_tree(), generate_dependency_tree()]
}

/// Returns the numeric value of the first attribute called `name` in `svg`.
fn parse_attribute(svg: &str, name: &str) -> usize {
    let value = svg.split(&format!(" {name}=\"")).nth(1).and_then(|tail| tail.split('"').next());
    value.and_then(|value| value.parse().ok()).expect("the attribute is a number")
}

fn assert_hover_size(svg: &str) {
    assert!(parse_attribute(svg, "width") <= 720, "{svg}");
    assert!(parse_attribute(svg, "height") <= 210, "{svg}");
}

pub fn assert_excerpts_fit_hover(drawing: &Drawing<'_>) {
    let svg = drawing.render_svg(Extent::Hover);
    assert_hover_size(&svg);
    assert!(svg.len() < 30_000);
    if let Some(Focus::Word(word)) = drawing.focus {
        assert!(svg.contains(&format!(r#"class="word focus" data-word="{word}""#)));
    }
    if let Some(paired_svg) = render_paired_svg([("Parser", *drawing), ("Annotated", *drawing)]) {
        assert_hover_size(&paired_svg);
    }
    let text = drawing.render_text_excerpt();
    assert!(text.lines().count() <= 12 && text.lines().all(|line| line.width() <= 78), "{text}");
    assert!(!(svg + &text).contains(['\u{1b}', '\u{202e}']));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn excerpt_fits_a_hover_and_contains_the_focus(
        tree in generate_tree(),
        confidence in prop::collection::vec(0.0..1.0_f32, 0..100),
        difference_mask in prop::collection::vec(any::<bool>(), 0..100),
        index in 0..100_usize,
    ) {
        for focus in [None, Some(Focus::Word(index % tree.words().len())), Some(Focus::Node(index))] {
            assert_excerpts_fit_hover(&Drawing {
                confidence: &confidence,
                difference_mask: &difference_mask,
                focus,
                ..Drawing::new(&tree)
            });
        }
    }

    #[test]
    fn full_svg_contains_every_word_and_node(tree in generate_tree()) {
        let svg = Drawing::new(&tree).render_svg(Extent::Whole);
        let node_count = match tree.to_analysis().1 {
            Tree::Phrases(phrases) => phrases.len(),
            Tree::Dependencies(arcs) => arcs.iter().flatten().count(),
        };
        prop_assert_eq!(svg.matches("data-word=").count(), tree.words().len());
        prop_assert_eq!(svg.matches("data-node=").count(), node_count);
    }

    #[test]
    fn single_line_respects_max_columns_and_elides_only_when_necessary(
        tree in generate_tree(),
        max_columns in 0..120_usize,
    ) {
        let drawing = Drawing::new(&tree);
        prop_assert!(drawing.render_line(max_columns).width() <= max_columns);
        let full_line = drawing.render_line(usize::MAX);
        prop_assert!(!full_line.contains('…'));
        prop_assert_eq!(drawing.render_line(full_line.width()), full_line);
    }
}

#[test]
fn output_size_is_linear_for_ten_thousand_nested_words() {
    const WORD_COUNT: usize = 10_000;
    let chain: String = (0..WORD_COUNT).map(|word| format!("w/n/{word}/r ")).collect();
    let star: String = (0..WORD_COUNT).map(|word| format!("w/n/{}/r ", word.min(1))).collect();
    let nested = "(p w/n ".repeat(WORD_COUNT) + &") ".repeat(WORD_COUNT);
    for tree in [parse_phrases(&nested), parse_dependencies(&chain), parse_dependencies(&star)] {
        let drawing = Drawing { focus: Some(Focus::Word(WORD_COUNT / 2)), ..Drawing::new(&tree) };
        assert_excerpts_fit_hover(&drawing);
        assert!(drawing.render_svg(Extent::Whole).len() < WORD_COUNT * 1000);
        assert!(drawing.render_text().len() < WORD_COUNT * 400);
        assert_eq!(drawing.render_line(usize::MAX).matches('w').count(), WORD_COUNT);
        assert!(drawing.collect_case_frames().len() < WORD_COUNT);
    }
}
