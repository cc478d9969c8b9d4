//! Bracketed files: empty elements, lemmas, metadata nodes and the parts of a label.

use treewright_syntax::Format::Brackets;
use treewright_syntax::{DialectOverrides, Document, ReadOptions};

use crate::assertions::{
    apply_annotation, assert_sentences, assert_single_error, collect_annotations, format_errors,
    format_text, read_document, strip_whitespace,
};

/// Returns the forms of each sentence of `document`, separated by spaces.
fn collect_texts(document: &Document) -> Vec<String> {
    assert_eq!(format_errors(document), [""; 0]);
    let annotations = collect_annotations(document).into_iter();
    annotations
        .map(|(words, _)| words.iter().map(|word| word.form.as_str()).collect::<Vec<_>>().join(" "))
        .collect()
}

fn read_texts(text: &str) -> Vec<String> {
    collect_texts(&read_document(Brackets, text))
}

/// Returns the text of `document` after its first block is given the annotation of `target`.
fn apply_target(document: &Document, target: &str) -> String {
    apply_annotation(document, 0, &collect_annotations(&read_document(Brackets, target))[0])
}

#[test]
fn starred_name_in_any_script_is_an_empty_element() {
    for name in ["*3pl*", "*を*", "*hearer+pro*", "*он*-2"] {
        for text in [
            format!("(IP (NP-OB1 {name}) (V go))"),
            format!("( (IP (X {name}) (V go)) (ID a))"),
            format!("(IP (X {name}) (C 0) (V go))"),
        ] {
            assert_eq!(read_texts(&text), ["go"], "{text}");
        }
    }
    assert_eq!(read_texts("(S (UH *sigh*) (V go))"), ["*sigh* go"]);
    assert_eq!(read_texts("(S (NP *pro*) (X ***) (. *-*) (V go) (P on))"), ["*** *-* go on"]);
}

#[test]
fn id_nodes_do_not_make_zero_and_asterisk_empty_elements() {
    assert_eq!(read_texts("( (S (Z 2) (X *) (Z 0)) (ID a))"), ["2 * 0"]);
    assert_eq!(read_texts("( (S (NP *pro*) (TO *) (P 0) (CARD 0)) (ID a))"), ["0"]);
}

#[test]
fn unambiguous_trace_is_read_in_a_file_with_marked_traces() {
    let text = "(S (-NONE- *) (-NONE- 0) (X *))\n(S (NP *pro*) (V go))";
    assert_eq!(read_texts(text), ["*", "go"]);
}

#[test]
fn class_edit_escapes_a_word_that_would_become_a_trace() {
    let document = read_document(Brackets, "(S (Z 0) (X *))");
    assert_eq!(apply_target(&document, "(S (C a) (X b))"), r"(S (C \0) (X *))");
}

#[test]
fn metadata_nodes_contain_no_words_and_survive_edits() {
    for node in [
        "(-DFL- E_S)",
        r"(RM (-DFL- \[))",
        "(COMMENT {unsure})",
        "(LB |)",
        "(CODING-NP x:y)",
        "(VERSION (FORMAT dash))",
        "(META (ID-CORPUS 7) (URL example) (YEAR 1900))",
        "(COMMENT )",
        "(METADATA (NOTE ))",
    ] {
        let text = format!("(S (N cats-cat) {node} (V sat-sit) (. .-.))");
        assert_sentences(Brackets, &text, &["(S (N cats) (V sat) (. .))"]);
        let edited = apply_target(&read_document(Brackets, &text), "(X (N a) (V b) (. c))");
        assert_eq!(edited, text.replacen("(S", "(X", 1));
    }
}

#[test]
fn meta_phrase_and_lb_class_keep_their_words() {
    assert_eq!(read_texts("( (META (CODE <h>) (N Chapter) (NUM 2)) (ID a))"), ["Chapter 2"]);
    assert_eq!(read_texts("(VP (LB 被) (NN 人))"), ["被 人"]);
}

#[test]
fn header_does_not_affect_lemma_detection() {
    let text = "( (VERSION\n    (FORMAT dash)))\n( (IP (N mice-mouse) (V ran-run)) (ID a))";
    assert_eq!(read_texts(text), ["mice ran"]);
}

#[test]
fn metadata_inside_a_leaf_survives_edits() {
    let options = ReadOptions { metadata_labels: vec!["stem".into()], ..ReadOptions::default() };
    let text = "(S (N mice (stem mouse) (COMMENT )) (V ran (stem run)))";
    let document = Document::read(Brackets, text, &options);
    assert_eq!(collect_texts(&document), ["mice ran"]);
    assert_eq!(
        apply_target(&document, "(S (NP (NS mice)) (V ran))"),
        "(S (NP (NS mice (stem mouse) (COMMENT ))) (V ran (stem run)))"
    );
    let text = "(S (NP (N mice (CODE x))) (COMMENT ) (V ran))";
    assert_eq!(strip_whitespace(&format_text(Brackets, text)), strip_whitespace(text));
    assert_single_error(Brackets, "(S (N mice (CODE x) rats))", "1:21: ", 0);
}

#[test]
fn features_are_not_part_of_a_class_and_survive_edits() {
    let text = "(S (NP-SUJ##g=f## (N##lem=demi-heure|n=2## heure)) (###_## #))";
    assert_sentences(Brackets, text, &["(S (NP-SUJ (N heure)) (# #))"]);
    let document = read_document(Brackets, text);
    assert_eq!(
        apply_target(&document, "(S (AP (A heure)) (SYM #))"),
        "(S (AP##g=f## (A##lem=demi-heure|n=2## heure)) (SYM##_## #))"
    );
}

#[test]
fn label_is_split_at_an_equals_sign_only_before_an_index() {
    assert_sentences(
        Brackets,
        "(S (NP#case=acc=2 (N a)) (NP-X=3rd-1 (N b)) (IP=1-2 (N c)) (IP=XXX (N d)))",
        &["(S (NP#case=acc (N a)) (NP-X=3rd (N b)) (IP (N c)) (IP (N d)))"],
    );
}

#[test]
fn appended_trees_in_another_convention_do_not_change_existing_trees() {
    let lemma_trees =
        ["(S (N mice-mouse) (V ran-run))\n", "(S (N mice-mouse)\n   (V ran-run)\n   (. .-.))\n"];
    let plain_tree = "(S (A well-fed) (N cats) (V sat) (P down))\n";
    for (old_tree, new_tree) in
        lemma_trees.into_iter().flat_map(|tree| [(tree, plain_tree), (plain_tree, tree)])
    {
        let (old_text, new_text) = (old_tree.repeat(8), new_tree.repeat(6));
        let mut document = read_document(Brackets, &old_text);
        let old_texts = collect_texts(&document);
        document.apply_edit(old_text.len()..old_text.len(), &new_text);
        assert_eq!(collect_texts(&document)[..8], old_texts);
        assert_eq!(document.blocks(), read_document(Brackets, &(old_text + &new_text)).blocks());
    }
}

#[test]
fn words_without_hyphens_never_turn_lemmas_off() {
    let text = "(S (N mice-mouse) (V ran-run))\n".repeat(3) + &"(S (N I) (V sat))\n".repeat(500);
    assert_eq!(read_texts(&text)[0], "mice ran");
}

#[test]
fn overrides_replace_detection() {
    let read_with = |text, is_enabled| {
        let dialect =
            DialectOverrides { has_lemmas: Some(is_enabled), has_bare_traces: Some(is_enabled) };
        let options = ReadOptions { dialect, ..ReadOptions::default() };
        collect_texts(&Document::read(Brackets, text, &options))
    };
    assert_eq!(read_with("(S (P 0) (N mice-mouse) (V ran) (P off))", true), ["mice ran off"]);
    assert_eq!(read_with("( (S (NP *pro*) (N so-so)) (ID a))", false), ["*pro* so-so"]);
}
