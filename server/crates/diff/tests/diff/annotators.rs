//! The agreement of annotators, and the adjudication of their disagreements.

use treewright_base::TextEdit;
use treewright_diff::{
    Agreement, AgreementColumn, OpenSentence, adjudicate, align_trees, collect_differences,
    collect_sentences,
};
use treewright_syntax::{AnnotationTree, AttributeKind, Format, NodeId, NodeKind};

use crate::documents::{build_conllu, build_first_tree, read_document};
use crate::generators::{Choices, GENERATORS};

fn compute_agreement(format: Format, first: &str, second: &str) -> Agreement {
    let [first, second] = [first, second].map(|text| read_document(format, text));
    Agreement::compute(&collect_sentences([&first]), &collect_sentences([&second]))
}

fn adjudicate_texts(format: Format, texts: &[&str]) -> String {
    let documents: Vec<_> = texts.iter().map(|text| read_document(format, text)).collect();
    adjudicate(&Vec::from_iter(["ann", "bob", "cy"].into_iter().zip(&documents))).text
}

/// Decides the first open choice of `text` that can be decided as `annotator` did. Returns `None` if
/// there is none.
fn decide_next_choice(format: Format, text: &str, annotator: &str) -> Option<String> {
    let document = read_document(format, text);
    let sentence = OpenSentence::read(collect_sentences([&document])[0])?;
    let edits = sentence.collect_choices().iter().find_map(|choice| {
        let option = choice
            .options
            .iter()
            .find(|option| option.annotators.iter().any(|name| name == annotator))?;
        sentence.decide_choice(choice, option)
    })?;
    Some(TextEdit::apply_all(&edits, text))
}

#[test]
fn kappa_corrects_the_observed_agreement_for_chance() {
    let first = "(S (N a) (N b) (N c) (V d) (V e))";
    let second = "(S (N a) (N b) (V c) (V d) (P e))";
    let agreement = compute_agreement(Format::Brackets, first, second);
    let classes = &agreement.columns[&AgreementColumn::Attribute(AttributeKind::Class)];
    assert_eq!(classes.compute_observed_agreement(), Some(0.6));
    // Chance is (3 × 2 + 2 × 2) / 25 for Cohen, and (5² + 4² + 1²) / 100 for Fleiss.
    assert!((classes.compute_cohen_kappa().unwrap() - 0.2 / 0.6).abs() < 1e-12);
    assert!((classes.compute_fleiss_kappa().unwrap() - 0.18 / 0.58).abs() < 1e-12);
    assert_eq!(classes.collect_confusions(), [(["N", "V"], 1), (["P", "V"], 1)]);
}

#[test]
fn function_tags_traces_and_their_links_have_scores() {
    let first = "(S (NP-SBJ-1 (N a)) (VP (V b) (NP (-NONE- *-1))))";
    let second = "(S (NP (N a)) (V b) (NP (-NONE- *)))";
    let scores: Vec<_> = (compute_agreement(Format::Brackets, first, second).columns.iter())
        .map(|(column, scores)| {
            format!("{} {}/{}", column.name(), scores.matched_count, scores.compared_count)
        })
        .collect();
    let expected = [
        "words 4/4",
        "class 2/2",
        "category 2/2",
        "function-tag 1/2",
        "phrases 4/5",
        "empty-elements 2/2",
        "coindexation 0/1",
    ];
    assert_eq!(scores, expected);
}

#[test]
fn missing_annotation_lowers_a_mark_but_not_the_agreement() {
    let key = build_conllu("1 a 0 root; 2 b 1 obj") + &build_conllu("1 c 0 root; 2 d 1 obj");
    let agreement = compute_agreement(Format::Conllu, &key, &build_conllu("1 a 0 root; 2 b"));
    let arcs = &agreement.columns[&AgreementColumn::LabelledArcs];
    assert_eq!(
        (arcs.compute_observed_agreement(), arcs.compute_accuracy_against_key()),
        (Some(1.0), Some(0.25))
    );
    assert_eq!((agreement.sentence_counts, agreement.shared_count), ([2, 1], 1));
}

#[test]
fn only_a_disputed_sentence_gets_alternatives() {
    let actual = adjudicate_texts(
        Format::Brackets,
        &["(S (N a))\n;; note\n(S (N b))", "(S\n  (N a))\n(S (N only))\n(S\n  (V b))\n"],
    );
    let expected = "(S (N a))\n(S (N only))\n;; note\n# alternative ann = (S (N b))\n\
                    # alternative bob = (S\n# alternative bob =   (V b))\n(S (N b))";
    assert_eq!(actual, expected);
}

#[test]
fn adjudicated_conllu_has_one_document_id_and_a_final_blank_line() {
    let [first, second] = ["1 a 0 root", "1 b 0 root"].map(build_conllu);
    let partial = format!("# newdoc id = d\n{}", second.trim_end());
    let complete = format!("# newdoc id = d\n{first}{}\n\n", second.trim_end());
    assert_eq!(adjudicate_texts(Format::Conllu, &[&partial, &complete]), complete);
}

#[test]
fn each_choice_is_decided_separately_and_the_last_removes_the_alternatives() {
    let texts = [
        "1 a 0 root 0:root; 2 b 1 obj 1:obj; 3 c 1 obl 1:obl",
        "1 a 0 root 0:root; 2 b 1 iobj 1:iobj; 3 c 2 nmod 2:nmod",
        "1 a 0 root 0:root; 2 b 1 xcomp 1:xcomp; 3 c 1 obl 1:obl",
    ]
    .map(|rows| format!("# sent_id = 1\n{}", build_conllu(rows)));
    let text = adjudicate_texts(Format::Conllu, &texts.each_ref().map(String::as_str));
    let text = decide_next_choice(Format::Conllu, &text, "cy").unwrap();
    let text = decide_next_choice(Format::Conllu, &text, "bob").unwrap();
    let expected = build_conllu("1 a 0 root 0:root; 2 b 1 xcomp 1:xcomp; 3 c 2 nmod 2:nmod");
    assert_eq!(text, format!("# sent_id = 1\n{expected}"));
}

#[test]
fn a_decision_that_changes_how_phrases_are_paired_leaves_other_choices_open() {
    let ann = "(S (VP (V was) (AP (R very))) (NP (A cold) (N today) (. .)))\n";
    let bob = "(S (VP (V was) (AP (R very) (A cold))) (NP (N today)) (. .))\n";
    let mut text = adjudicate_texts(Format::Brackets, &[ann, bob]);
    while let Some(next_text) = decide_next_choice(Format::Brackets, &text, "bob") {
        text = next_text;
    }
    assert_eq!(text, bob);
}

#[test]
fn deciding_every_choice_as_one_annotator_did_gives_that_annotation() {
    for (format, generate_sentence) in GENERATORS {
        for seed in 0..100 {
            let texts =
                Choices::create_triple(seed).map(|mut choices| generate_sentence(&mut choices));
            let mut text = adjudicate_texts(format, &[&texts[0], &texts[1]]);
            if !text.contains("# alternative") {
                continue;
            }
            let side = seed as usize % 2;
            for _ in 0..30 {
                text = decide_next_choice(format, &text, ["ann", "bob"][side]).unwrap_or(text);
            }
            assert!(!text.contains("# alternative"), "seed {seed}\n{text}");
            let [actual, expected] = [&text, &texts[side]].map(|text| read_document(format, text));
            let [actual, expected] = [&actual, &expected].map(build_first_tree);
            let is_metadata = |tree: &AnnotationTree<'_>, node: Option<NodeId>| {
                node.is_some_and(|node| {
                    matches!(tree.get_kind(node), NodeKind::Sentence | NodeKind::Metadata)
                })
            };
            let mut differences =
                collect_differences(&actual, &expected, &align_trees(&actual, &expected));
            differences.retain(|item| {
                !is_metadata(&actual, item.old_node) && !is_metadata(&expected, item.new_node)
            });
            assert_eq!(differences, [], "seed {seed}\n{text}\n{}", texts[side]);
        }
    }
}
