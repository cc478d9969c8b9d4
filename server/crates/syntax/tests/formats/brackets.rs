//! Bracketed files: dialects, syntax errors and fixes.

use treewright_syntax::Format::Brackets;
use treewright_syntax::{Document, MAX_DEPTH, MAX_WORDS, ReadOptions, is_likely_treebank};

use crate::assertions::{
    apply_all_fixes, assert_sentences, assert_single_error, collect_annotations, read_document,
};

const VALID_SENTENCE: &str = "(S (N I) (V ran))";

fn collect_forms(text: &str) -> Vec<&'static str> {
    let words = collect_annotations(&read_document(Brackets, text))
        .into_iter()
        .flat_map(|(words, _)| words);
    words.map(|word| word.form.as_str()).collect()
}

#[test]
fn invalid_tree_gives_one_fixable_error_and_adjacent_trees_are_read() {
    for (tree, expected_error, expected_text) in [
        ("(S (N cat(s)) (V run))", "2:10: A bracket in a word", "(S (N cat-LRB-s-RRB-) (V run))"),
        ("(S (N I) (SYM :-())", "2:17: A bracket in a word", "(S (N I) (SYM :--LRB-))"),
        ("(S (N I) (P ())", "2:13: A bracket in a word", "(S (N I) (P -LRB-))"),
        ("(NP (D a) (HYPH ) (N b))", "2:11: `(HYPH )` is empty", "(NP (D a) (N b))"),
        ("(NP (D a) x (N b))", "2:11: `x` stands between", "(NP (D a) (_ x) (N b))"),
        ("(S (NP (N I)", "2:1: This tree is not closed", "(S (NP (N I)))"),
        ("(S (N I (V ran))", "2:7: A `)` is missing after `I`", "(S (N I) (V ran))"),
        ("(S (N I) (V ran)))", "2:18: This `)` closes nothing", VALID_SENTENCE),
        (r"(S (X (SYM \)) (N a))", r"2:12: `\)` is the word", r"(S (X (SYM \\)) (N a))"),
        ("(S (@NP (N I)) (V ran))", "2:5: `@NP` cannot be", "(S (NP (N I)) (V ran))"),
    ] {
        let text = format!("{VALID_SENTENCE}\n{tree}\n{VALID_SENTENCE}\n");
        assert_single_error(Brackets, &text, expected_error, 2);
        assert_eq!(
            apply_all_fixes(Brackets, &text),
            format!("{VALID_SENTENCE}\n{expected_text}\n{VALID_SENTENCE}\n")
        );
    }
}

#[test]
fn trace_with_a_missing_asterisk_is_an_error() {
    let build_tree = |leaf: &str| format!("( (IP (NP {leaf}) (V ran)) (ID a))\n");
    for (malformed, trace) in [("ICH*-1", "*ICH*-1"), ("*ICH-12", "*ICH*-12"), ("pro*", "*pro*")] {
        assert_single_error(
            Brackets,
            &build_tree(malformed),
            &format!("1:11: `{malformed}` looks like"),
            0,
        );
        assert_eq!(apply_all_fixes(Brackets, &build_tree(malformed)), build_tree(trace));
    }
    assert_eq!(collect_forms(&build_tree(r"ICH\*-1")), ["ICH*-1", "ran"]);
    assert_eq!(collect_forms("(S (NN T*) (V ran))"), ["T*", "ran"]);
}

#[test]
fn unclosed_tree_ends_at_the_next_unindented_tree() {
    assert_single_error(
        Brackets,
        &format!("(S (NP\n{VALID_SENTENCE}\n"),
        "1:1: This tree is not closed",
        1,
    );
}

#[test]
fn tree_closed_early_is_not_split_into_sentences() {
    let text = format!("(S (N I))\n  (V ran))\n{VALID_SENTENCE}");
    assert_single_error(Brackets, &text, "2:10: This `)` closes nothing, because", 1);
}

#[test]
fn wrappers_and_whitespace_do_not_change_the_tree() {
    for text in [
        "( (S (N I) (V ran)) )",
        "((S(N I)(V ran)))",
        "(ROOT (S (N I) (V ran)))",
        "(TOP\n  (S\n    (N I)\n    (V ran)))",
        "(S ((N I)) (V ran))",
        "(S (N I)\n\n  (V ran))",
        "(S\n\u{a0}\u{a0}(N I)\n\u{3000}(V\tran))",
        "( (S (N I) (V ran)\n)\n)",
    ] {
        assert_sentences(Brackets, text, &[VALID_SENTENCE]);
    }
}

#[test]
fn wrapper_with_several_children_is_one_sentence() {
    let trees = "(S (N I) (V ran)) (S (N you) (V sat))";
    assert_sentences(Brackets, &format!("( {trees} )"), &[&format!("(ROOT {trees})")]);
}

#[test]
fn two_trees_on_one_line_are_two_sentences() {
    assert_sentences(
        Brackets,
        &format!("{VALID_SENTENCE} {VALID_SENTENCE}"),
        &[VALID_SENTENCE, VALID_SENTENCE],
    );
}

#[test]
fn single_leaf_is_a_sentence() {
    assert_sentences(Brackets, "(VB Go)\n(ROOT (VB Go))", &["(VB Go)", "(VB Go)"]);
}

#[test]
fn unindented_continuation_lines_belong_to_one_tree() {
    assert_sentences(Brackets, &"(S\n(N I)\n(V ran))\n".repeat(5), &[VALID_SENTENCE; 5]);
}

#[test]
fn word_forms_keep_spaces_and_are_unescaped() {
    let text = r"(S (NNP New York) (N 10 000) (L -LRB-) (L \() (R \)) (N 1\/2) (SYM \) (N a))";
    let text = text.replace("10 000", "10\u{a0}000");
    assert_eq!(
        collect_forms(&text),
        ["New York", "10\u{a0}000", "(", "(", ")", r"1\/2", r"\", "a"]
    );
}

#[test]
fn traces_and_indices_are_excluded_from_the_tree() {
    let text = "(S (NP-SBJ-1 (-NONE- *T*)) (NP-SBJ=2 (N a)) (NP;*SBJ* (N b)))";
    assert_sentences(Brackets, text, &["(S (NP-SBJ (N a)) (NP (N b)))"]);
}

#[test]
fn historical_dialect_has_bare_traces_lemmas_and_metadata() {
    let text = "( (IP (CODE <p1>) (NP-SBJ *pro*) (WNP-1 0) (N-A skip-skip) (V sá-sjá) (- ---))\n  \
                (ID saga,1))\n\n( (CODE <note>))\n";
    assert_sentences(Brackets, text, &["(IP (N-A skip) (V sá) (- -))"]);
    let document = read_document(Brackets, text);
    assert_eq!(document.blocks()[0].sentence.as_ref().unwrap().id.as_deref(), Some("saga,1"));
}

#[test]
fn penn_dialect_reads_asterisks_zeros_and_hyphens_as_words() {
    assert_eq!(collect_forms("(S (LS **) (CD 0) (JJ well-known))"), ["**", "0", "well-known"]);
    assert_eq!(collect_forms("(JJ well-known)"), ["well-known"]);
    assert_eq!(
        collect_forms("( (S (JJ well-known) (N man) (CD 0)) (ID a,1))"),
        ["well-known", "man", "0"]
    );
}

#[test]
fn read_options_add_metadata_labels() {
    let options = ReadOptions { metadata_labels: vec!["REF".into()], ..ReadOptions::default() };
    let document = Document::read(Brackets, "(S (REF 3:16) (N I) (V ran))", &options);
    assert_eq!(
        collect_annotations(&document),
        collect_annotations(&read_document(Brackets, VALID_SENTENCE))
    );
}

#[test]
fn banners_titles_and_comments_are_skipped() {
    for prefix in [
        "*x*x*x*x*x*x*\n*x*  Copyright (C) 1995.  *x*\n*x*x*x*x*x*x*\n\n",
        "My treebank (draft)\nVersion 2\n\n",
        ";; a (half\n",
        "/* (S (N no)\n   :) */\n",
        "# sent_id = 1\n",
        "<S ID=1>\n",
    ] {
        assert_sentences(
            Brackets,
            &format!("{prefix}{VALID_SENTENCE} ;; sure?\n"),
            &[VALID_SENTENCE],
        );
    }
    assert_sentences(Brackets, "(S (N I) ;; who)\n  /* ( */ (V ran))", &[VALID_SENTENCE]);
}

#[test]
fn unsupported_format_gives_one_error_and_no_sentence() {
    for (tree, expected_error) in [
        ("[S [N I] [V ran]]", "1:1: This tree is in square brackets"),
        ("[.S [.NP I ] [.VP ran ] ]", "1:1: This tree is in square brackets"),
        ("17\t(S (N I) (V ran))", "1:1: A tree must start its line"),
        ("S(NP(I) VP(ran))", "1:1: A tree must start its line"),
        ("(S (NP the dog) (VP barks))", "1:8: The words of this tree have no classes"),
        ("(S (NP the/DT dog/NN) (VP barks/VBZ))", "1:8: The words of this tree have no classes"),
        ("(S (N 1=I) (V 0=ran))", "1:7: The words of this tree are numbered"),
        ("(S (N (ORTHO I) (META (LEMMA i))))", "1:14: This tree is in the deep format"),
        ("(<L(N I))", "1:1: This is a CCG derivation"),
        ("(<T S 0 2> (<L N I N>) (<L V ran V>))", "1:1: This is a CCG derivation"),
    ] {
        assert_single_error(Brackets, tree, expected_error, 0);
        assert_single_error(Brackets, &format!("{tree}\n\n").repeat(2_000), expected_error, 0);
    }
}

#[test]
fn exceeding_a_size_limit_gives_one_error() {
    let build_wide_tree = |words| format!("(S{})\n{VALID_SENTENCE}", " (N a)".repeat(words));
    let build_deep_tree =
        |depth| format!("{}(N a){}\n{VALID_SENTENCE}", "(S ".repeat(depth), ")".repeat(depth));
    assert_eq!(collect_annotations(&read_document(Brackets, &build_wide_tree(MAX_WORDS))).len(), 2);
    assert_eq!(collect_annotations(&read_document(Brackets, &build_deep_tree(MAX_DEPTH))).len(), 2);
    assert_single_error(
        Brackets,
        &build_wide_tree(MAX_WORDS + 1),
        "1:60007: This sentence has more than",
        1,
    );
    assert_single_error(
        Brackets,
        &build_deep_tree(200 * MAX_DEPTH),
        "1:3001: This tree is more than",
        1,
    );
}

#[test]
fn files_of_other_programs_are_not_detected_as_treebanks() {
    assert!(is_likely_treebank(Brackets, VALID_SENTENCE.as_bytes()));
    assert!(is_likely_treebank(Brackets, b""));
    for content in [&b"8BPS\0\x01(a b)"[..], b"((A:0.1, B:0.2), C:0.3);\n", b".\n|-- src (old)\n"] {
        assert!(!is_likely_treebank(Brackets, content));
    }
}

#[test]
fn class_index_is_stripped_only_if_a_trace_refers_to_it() {
    let read_class = |rest: &str| {
        let tree = read_document(Brackets, &format!("(S (NEG-1 not) (V ran) {rest})"));
        collect_annotations(&tree)[0].0[0].class.unwrap().as_str()
    };
    assert_eq!(read_class("(NEG *ICH*-1)"), "NEG");
    assert_eq!(read_class("(ADVP (-NONE- *T*-1))"), "NEG");
    for rest in ["", "(N-1 a)", "(NEG *ICH*-11)", "(NP-1 (N a)) (NP (-NONE- *-1))"] {
        assert_eq!(read_class(rest), "NEG-1", "{rest}");
    }
}

#[test]
fn text_before_a_tree_of_several_lines_is_not_converted_with_the_tree() {
    for text in ["They left. (S (N a)\n  (V b))\n", "They left. ( (S\n  (N a) (V b)))\n"] {
        let document = Document::read(Brackets, text, &ReadOptions::default());
        assert_eq!(document.find_plain_text(0..text.len()), [], "{text}");
    }
}
