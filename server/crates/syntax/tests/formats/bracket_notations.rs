//! Bracketed files with SGML tags, bracketed words, tagged words and unescaped parentheses.

use treewright_syntax::Format::Brackets;
use treewright_syntax::{InputKind, detect_input_kind, is_likely_treebank};

use crate::assertions::{
    apply_all_fixes, apply_annotation, assert_sentences, assert_single_error, collect_annotations,
    format_text, read_document, strip_whitespace,
};

const VALID_SENTENCE: &str = "(S (N I) (V ran))";
const VARIANT_FILES: [&str; 4] = [
    "<s n=1> (S (N I) (V ran)) </s>\n<s n=2> (S (N I)\n  (V ran))\n</s>\n",
    "<p><s text=\"a > (b)\">(S (N I) (V ran))</s><s>(S (N I) (V ran))</s></p>\n",
    "(S (N (I)) (V (ran)))\n(S (N (I))\n  (V (ran)))\n",
    "( (S (N I)\n     (V ran))\n(ID a,1))\n( (S (N I) (V ran))\n\n(ID a,2))\n",
];

#[test]
fn variants_are_read_and_survive_formatting() {
    for text in VARIANT_FILES {
        assert_sentences(Brackets, text, &[VALID_SENTENCE; 2]);
        let formatted = format_text(Brackets, text);
        assert_sentences(Brackets, &formatted, &[VALID_SENTENCE; 2]);
        assert_eq!(strip_whitespace(&formatted), strip_whitespace(text));
        assert_eq!(format_text(Brackets, &formatted), formatted);
    }
}

#[test]
fn annotation_edits_preserve_variants() {
    let annotation = &collect_annotations(&read_document(Brackets, "(X (Y I) (V ran))"))[0];
    for text in VARIANT_FILES {
        let edited = apply_annotation(&read_document(Brackets, text), 0, annotation);
        assert_eq!(edited, text.replacen("(S (N", "(X (Y", 1));
    }
}

#[test]
fn incremental_edits_of_variants_equal_a_full_read() {
    for text in VARIANT_FILES.map(|text| text.repeat(2)) {
        for offset in 0..text.len() {
            for replacement in ["", "\n", "(", ">"] {
                let mut document = read_document(Brackets, &text);
                document.apply_edit(offset..offset + 1, replacement);
                let edited = document.rope().to_string();
                assert_eq!(document.blocks(), read_document(Brackets, &edited).blocks());
            }
        }
    }
}

#[test]
fn unclosed_tree_ends_at_the_next_tagged_tree() {
    let text = format!("<s> (S (N I)\n<s> {VALID_SENTENCE}\n");
    assert_single_error(Brackets, &text, "1:5: This tree is not closed", 1);
}

#[test]
fn brackets_in_markup_are_not_trees() {
    for line in ["<!-- > (S (N a)) -->", "<title>News (late edition)</title>", "<doc a=(b c)>"] {
        assert_sentences(Brackets, &format!("{line}\n{VALID_SENTENCE}"), &[VALID_SENTENCE]);
    }
}

#[test]
fn tagged_trees_are_detected_as_brackets() {
    let text = format!("<s> {VALID_SENTENCE} </s>\n");
    assert_eq!(detect_input_kind(&text), Some(InputKind::Corpus(Brackets)));
}

#[test]
fn variants_are_detected_as_treebanks() {
    for text in VARIANT_FILES {
        assert!(is_likely_treebank(Brackets, text.as_bytes()), "{text}");
    }
}

#[test]
fn bracketed_words_are_leaves() {
    for (text, expected) in [
        ("(NN (dog))", "(NN dog)"),
        ("(NP (NN (hot dog)) (Z (.)))", "(NP (NN hot dog) (Z .))"),
        ("(NP (NNP (AP)) (NN (news)) (CD (7)))", "(NP (NNP AP) (NN news) (CD 7))"),
        ("(S (NP (D a) (N (dog))) (VP (V ran)))", "(S (NP (D a) (N dog)) (VP (V ran)))"),
    ] {
        assert_sentences(Brackets, text, &[expected]);
    }
}

#[test]
fn empty_nodes_are_not_bracketed_words() {
    for (text, expected_error) in [
        ("(S (N (I)) (X (HYPH )))", "1:15: `(HYPH )` is empty"),
        ("(S (NP (N I)) (VP (V)))", "1:19: `(V)` is empty"),
        ("(S (NP))", "1:4: `(NP)` is empty"),
        ("(NP (a) (N (dog)))", "1:5: `(a)` is empty"),
        ("(ROOT (dog))", "1:7: `(dog)` is empty"),
        ("(S (N I) (X ()))", "1:13: `()` is empty"),
    ] {
        assert_single_error(Brackets, text, expected_error, 0);
    }
}

#[test]
fn tagged_words_are_an_error() {
    for text in [
        "(S (NP_SBJ 개/NNG + 가/JKS) (VP 짖/VV + 다/EF + ./SF))",
        "(S (NP dogs/NNS) (VP bark/VBP ./.))",
        "(X 개/ncn+가/jcs)",
    ] {
        let errors = read_document(Brackets, text).collect_errors();
        assert!(matches!(&errors[..], [error] if error.message.contains("`word/TAG`")), "{text}");
    }
    for text in ["(NP (NN HIV/AIDS))", "(NP 1/2)", "(ADD http://a.org/b)", "(S (NP A/B) (V ran))"] {
        assert_sentences(Brackets, text, &[text]);
    }
}

#[test]
fn unescaped_parentheses_give_one_error_with_a_fix() {
    for (leaves, column, expected_leaves) in [
        ("(( () (N a) () ))", 5, "(-LRB- -LRB-) (N a) (-RRB- -RRB-)"),
        ("(P () (N a) (P ))", 7, "(P -LRB-) (N a) (P -RRB-)"),
        ("(N a) (P )) (N b)", 13, "(N a) (P -RRB-) (N b)"),
        ("($( () (N a)", 6, "($-LRB- -LRB-) (N a)"),
    ] {
        let build_file = |leaves| format!("(S {leaves})\n{VALID_SENTENCE}\n");
        let expected_error =
            format!("1:{column}: A bracket in a word or class is an unescaped parenthesis");
        assert_single_error(Brackets, &build_file(leaves), &expected_error, 1);
        assert_eq!(apply_all_fixes(Brackets, &build_file(leaves)), build_file(expected_leaves));
    }
}
