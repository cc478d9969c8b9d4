//! The sections of a hover.

use insta::assert_snapshot;
use treewright_ide::{HoverSection, TreeFormat, compute_hover};
use treewright_parser::Model;

use crate::corpora::WCA_CORPUS;
use crate::fixture::{Fixture, mask_percentages};

/// Returns the hover at the cursor of `fixture`, without its trees and probabilities.
fn format_hover(fixture: &Fixture, model: Option<&Model>) -> String {
    let hover = compute_hover(fixture.context(), fixture.cursor_offset, model, TreeFormat::Text);
    let format_section = |section: HoverSection| match section {
        HoverSection::Heading { title, detail } => format!("{title} | {detail}"),
        HoverSection::Paragraph(text) => text,
        HoverSection::Preformatted(text) if text.contains('╭') => "(tree)".into(),
        HoverSection::Preformatted(text) => {
            let without_bars = text.lines().map(|line| line.trim_start_matches(['█', '·', ' ']));
            without_bars.collect::<Vec<_>>().join("\n")
        }
        HoverSection::Svg(_) => "(tree)".into(),
    };
    let sections: Vec<String> =
        hover.into_iter().flat_map(|hover| hover.sections).map(format_section).collect();
    mask_percentages(&sections.join("\n"))
}

/// Returns the hover in the `.wca` file `text`, which is trained on together with [`WCA_CORPUS`].
fn format_wca_hover(text: &str) -> String {
    let fixture = Fixture::new(&format!("{WCA_CORPUS}//- a.wca\n{text}"));
    format_hover(&fixture, Some(&fixture.train_model()))
}

#[test]
fn word_hover_shows_both_trees_if_they_differ() {
    assert_snapshot!(format_wca_hover("the art shift\nd$0og n shift reduce vp\nran v shift reduce snt\n"), @r"
    The parser differs · N% | np over “the dog”: N%
    (tree)
    Annotated | 
    (tree)
    N% says how well the parser has learned this sentence, not whether the annotation is right.
    ");
}

#[test]
fn action_hover_shows_the_window_and_the_candidates() {
    assert_snapshot!(format_wca_hover("the art shift\ndog n shift red$0uce vp\nran v shift reduce snt\n"), @r"
    The parser differs · N% | np over “the dog”: N%
    (tree)
    Window (art n * v) | The parser sees this stack * input, and chooses:
    N%  reduce np · 2× in the corpus
    N%  shift · 0× in the corpus
    N%  reduce snt · 0× in the corpus
    N%  reduce vp · 1× in the corpus  ← here
    Annotated | 
    (tree)
    N% says how well the parser has learned this sentence, not whether the annotation is right.
    ");
}

#[test]
fn hover_names_a_class_that_is_absent_from_training() {
    let hover = format_wca_hover("$0the art\ndog beast\nran v\n");
    assert!(hover.contains("training never saw the class beast"));
}

#[test]
fn comments_have_no_hover() {
    assert_eq!(format_wca_hover("# a rem$0ark\nthe art\n"), "");
}

#[test]
fn hover_without_a_model_shows_the_annotated_tree() {
    assert_snapshot!(format_hover(&Fixture::new(WCA_CORPUS), None), @r"
    Annotated | Training is under way. The parser's tree will appear here.
    (tree)
    ");
}

#[test]
fn dependency_hover_shows_case_frames() {
    let fixture = Fixture::new(
        "//- a.wca
$0the   det shift
boy   n   shift left det
broke v   shift left agent
glass n   shift right object
",
    );
    assert_snapshot!(format_hover(&fixture, Some(&fixture.train_model())), @r"
    The parser agrees · N% | “the” as det of “boy”: N%
    (tree)
    broke(agent: the boy, object: glass)
    boy(det: the)
    N% says how well the parser has learned this sentence, not whether the annotation is right.
    ");
}

const TRACE_FILE: &str = "//- a.mrg\n(S (NP-1 (N dogs)) (VP (V bark) (NP (-NONE- *T*-1))))\n";

const CONLLU_FILE: &str = "//- a.conllu
1\tperros\tperro\tNOUN\tNCMP\tGender=Masc|Number=Plur\t2\tnsubj\t2:nsubj\tGloss=dogs
2\tladran\t_\tVERB\t_\t_\t0\troot\t0:root\t_
2.1\tcorren\tcorrer\tVERB\t_\t_\t_\t_\t2:conj\t_
";

/// Returns the hover, without a model, at the start of `target` in `fixture_text`.
fn format_hover_at(fixture_text: &str, target: &str) -> String {
    format_hover(&Fixture::new(&fixture_text.replacen(target, &format!("$0{target}"), 1)), None)
}

#[test]
fn word_hover_shows_the_lemma_features_and_gloss_without_a_model() {
    assert_snapshot!(format_hover_at(CONLLU_FILE, "NCMP"), @"
    Annotated | Training is under way. The parser's tree will appear here.
    (tree)
    perros | Lemma: perro · XPOS: NCMP · Gender=Masc, Number=Plur · Gloss: dogs
    ");
}

#[test]
fn empty_node_has_a_hover() {
    assert_snapshot!(format_hover_at(CONLLU_FILE, "corren"), @"
    Empty node | The parser does not read it.
    (tree)
    [corren] | Lemma: correr
    ");
}

#[test]
fn trace_hover_names_the_antecedent() {
    assert_snapshot!(format_hover_at(TRACE_FILE, "*T*"), @"
    Empty element | The parser does not read it.
    (tree)
    *T*-1 | Antecedent: NP-1 over “dogs”
    ");
}
