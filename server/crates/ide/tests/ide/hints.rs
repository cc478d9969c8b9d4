//! Inlay hints in each format.

use insta::assert_snapshot;
use treewright_base::TextRange;
use treewright_ide::{HintSettings, compute_inlay_hints};

use crate::corpora::WCA_CORPUS;
use crate::fixture::{Fixture, mask_percentages};

/// Returns the last file of `fixture_text`, with each hint inserted at its offset.
fn insert_hints(fixture_text: &str) -> String {
    let fixture = Fixture::new(fixture_text);
    let (mut text, model) = (fixture.get_text(), fixture.train_model());
    let range = TextRange::new(0, text.len());
    let hints =
        compute_inlay_hints(fixture.context(), range, Some(&model), HintSettings::default());
    for hint in hints.iter().rev() {
        text.insert_str(hint.offset, &format!(" «{}»", hint.text));
    }
    mask_percentages(&text)
}

#[test]
fn wca_rows_show_the_outcome_the_stack_and_the_predicted_action() {
    assert_snapshot!(insert_hints(&format!("{WCA_CORPUS}//- a.wca
# id = wrong
the art shift
dog n   shift reduce vp
ran v   shift reduce snt
")), @r"
    # id = wrong «≠ differs N% (snt (np the dog) ran)»
    the art shift
    dog n   shift reduce vp «[vp]» «parser: reduce np N%»
    ran v   shift reduce snt
    ");
}

#[test]
fn unfinished_sentences_show_predicted_classes_and_actions() {
    assert_snapshot!(insert_hints(&format!("{WCA_CORPUS}//- a.wca
a   art shift
cat n   shift
sat v

the
dog
ran

word:  a   cat sat
class: art n   v
")), @r"
    a   art shift «→ proposes N% (snt (np a cat) sat)»
    cat n   shift «reduce np N%»
    sat v «shift  reduce snt N%»

    the «art» «shift N%» «→ proposes N% (snt (np the dog) ran)»
    dog «n» «shift  reduce np N%»
    ran «v» «shift  reduce snt N%»

    word:  a   cat sat «→ proposes N% (snt (np a cat) sat)»
    class: art n   v «shift  shift  reduce np  shift  reduce snt N%»
    ");
}

#[test]
fn brackets_show_the_first_differing_phrase() {
    let majority = "(S (NP (D the) (N dog)) (V ran))\n";
    assert_snapshot!(insert_hints(&format!("//- a.mrg\n{majority}{majority}(S (D the) (VP (N dog) (V ran)))\n")), @r"
    (S (NP (D the) (N dog)) (V ran)) «✓ agrees N% (S (NP the dog) ran)»
    (S (NP (D the) (N dog)) (V ran)) «✓ agrees N% (S (NP the dog) ran)»
    (S (D the) (VP (N dog «parser: NP over “the dog” N%») (V ran))) «≠ differs N% (S (NP the dog) ran)»
    ");
}

#[test]
fn conllu_shows_the_predicted_head() {
    let format_sentence = |head, relation| {
        format!(
            "1\tdogs\t_\tN\t_\t_\t{head}\t{relation}\t_\t_\n2\tbark\t_\tV\t_\t_\t0\troot\t_\t_\n\n"
        )
    };
    let text = insert_hints(&format!(
        "//- a.conllu\n{}//- b.conllu\n{}",
        format_sentence("2", "nsubj"),
        format_sentence("_", "_")
    ));
    assert_snapshot!(text.replace('\t', " "), @r"
    1 dogs _ N _ _ _ _ «nsubj of “bark” (2) N%» _ _ «→ proposes N% bark(nsubj: dogs)»
    2 bark _ V _ _ 0 root _ _
    ");
}

#[test]
fn padding_aligns_the_columns_of_a_sentence() {
    let fixture = Fixture::new(
        "//- a.conllu\n1\tI\t_\tN\t_\t_\t2\tnsubj\t_\t_\n2\t走った\t_\tV\t_\t_\t0\troot\t_\t_\n",
    );
    let settings = HintSettings { alignment: true, ..HintSettings::default() };
    let hints = compute_inlay_hints(fixture.context(), TextRange::new(0, 100), None, settings);
    let text = fixture.get_text();
    let padded_cells: Vec<_> = hints
        .iter()
        .map(|hint| (text[..hint.offset].rsplit('\t').next(), hint.text.len()))
        .collect();
    assert_eq!(padded_cells, [(Some("I"), 5), (Some("root"), 1)]);
}
