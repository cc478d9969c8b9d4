//! CoNLL-U files: reading, syntax errors and fixes.

mod plus;

use treewright_syntax::Format::Conllu;
use treewright_syntax::{BlockStream, ClassColumn, InputKind, MAX_WORDS, ReadOptions};

use crate::assertions::{apply_all_fixes, assert_sentences, assert_single_error, read_document};

/// Expands `summary`, which has lines of `ID FORM UPOS HEAD DEPREL` separated by LF or `;`, to
/// rows.
pub fn build_rows(summary: &str) -> String {
    let build_row = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [id, form, class, head, relation] if id != "#" => {
            format!("{id}\t{form}\t_\t{class}\t_\t_\t{head}\t{relation}\t_\t_\n")
        }
        _ => format!("{line}\n"),
    };
    summary.split(['\n', ';']).map(build_row).collect()
}

#[test]
fn multiword_tokens_empty_nodes_crossing_arcs_and_missing_heads_are_read() {
    let text = build_rows(
        "# sent_id = 1;1-2 ab _ _ _;1 # X 3 a:b;2 b X 4 c;2.1 e X _ _;3 c X 0 root;4 _ _ _ _",
    );
    assert_sentences(Conllu, &text, &["#/X | b/X | c/X | _/? [3:a:b, 4:c, 0:root, ?]"]);
}

#[test]
fn classes_come_from_one_column_and_forms_may_contain_spaces() {
    let text = "1\tNew York\t_\tPROPN\tNNP\t_\t0\troot\t_\t_\n2\tb\t_\t_\tNN\t_\t1\tdep\t_\t_\n";
    assert_sentences(Conllu, text, &["New York/PROPN | b/? [0:root, 1:dep]"]);
    assert_sentences(Conllu, &text.replace("PROPN", "_"), &["New York/NNP | b/NN [0:root, 1:dep]"]);
}

#[test]
fn invalid_sentence_gives_one_specific_error() {
    for (sentence, expected_error) in [
        ("1 a X 2 dep;2 b X 1 dep", "1:13: The heads form a cycle"),
        ("1 a X 1 dep", "1:13: The heads form a cycle"),
        ("1 a X 0 root;2 b X 0 root", "2:13: This sentence has two roots, `a` and `b`"),
        ("1 a X 3 dep;2 b X 0 root", "1:13: The head `3` is out of range"),
        ("1 a X -1 dep", "1:13: The head `-1` is not a number"),
        ("1 a X 0 root;3 b X 1 dep", "2:1: This is word 2"),
        ("1 a X 0 root;x b X 1 dep", "2:1: `x` is not an ID"),
        ("1\ta\tX\t0\troot", "1:1: A row needs 10 columns"),
        ("1 a a X x F=1 0 root 0:root M=1", "1:1: Spaces separate the columns"),
        ("(S (V Go))", "1:1: This is a bracketed tree"),
    ] {
        assert_single_error(
            Conllu,
            &build_rows(&format!("{sentence};;1 a X 0 root")),
            expected_error,
            1,
        );
    }
}

#[test]
fn common_errors_have_fixes() {
    let valid_text = build_rows("1 a X 0 root;2 b X 1 dep");
    for (text, expected_error, expected_text) in [
        (valid_text.replace('\t', "  "), "1:1: Spaces separate", valid_text.clone()),
        (
            valid_text.replace("\tb\t_", "\tb\t"),
            "2:1: The LEMMA column is empty",
            valid_text.clone(),
        ),
        (
            format!("{valid_text}# c\n{valid_text}"),
            "4:1: A new sentence starts",
            format!("{valid_text}\n# c\n{valid_text}"),
        ),
    ] {
        assert_single_error(Conllu, &text, expected_error, 0);
        assert_eq!(apply_all_fixes(Conllu, &text), expected_text);
    }
}

#[test]
fn exceeding_the_word_limit_gives_one_error() {
    let text: String = (1..MAX_WORDS + 5).map(|id| build_rows(&format!("{id} a X _ _"))).collect();
    assert_single_error(Conllu, &text, "10001:7: This sentence has more than", 0);
}

#[test]
fn renumbering_updates_every_reference() {
    let build_rows_with_deps =
        |summary, deps| build_rows(summary).replace("det\t_", &format!("det\t{deps}"));
    let misnumbered = "1 Go V 0 root;3-4 ab _ _ _;3 a D 4 det;4 b N 1 obj;4.1 e X _ _;5 c A _ _";
    let expected_text = "1 Go V 0 root;2-3 ab _ _ _;2 a D 3 det;3 b N 1 obj;3.1 e X _ _;4 c A _ _";
    assert_eq!(
        apply_all_fixes(Conllu, &build_rows_with_deps(misnumbered, "4:det|4.1:x")),
        build_rows_with_deps(expected_text, "3:det|3.1:x")
    );
}

#[test]
fn renumbering_is_not_offered_for_a_missing_or_duplicate_id() {
    for sentence in ["1 a X 0 root;3 b X 2 dep", "1 a X 2 dep;2 b X 0 root;2 c X _ _"] {
        assert_eq!(read_document(Conllu, &build_rows(sentence)).collect_errors()[0].fix, None);
    }
}

#[test]
fn plain_text_conversion_preserves_spacing() {
    let text = apply_all_fixes(Conllu, "Oh, go\nhome!\n");
    assert!(text.starts_with("# text = Oh, go home!\n"), "{text}");
    let has_no_space_after =
        text.lines().skip(1).take(5).map(|row| row.ends_with("\tSpaceAfter=No"));
    assert_eq!(Vec::from_iter(has_no_space_after), [true, false, false, true, false]);
}

#[test]
fn invalid_range_gives_one_error() {
    for (sentence, expected_error) in [
        ("1-3 ab _ _ _;1 a X _ _;2 b X _ _", "1:1: The range `1-3` ends after the last word"),
        ("1 a X _ _;2-1 ab _ _ _;2 b X _ _", "2:1: The range `2-1` ends before it starts"),
        ("1 a X _ _;1-2 ab _ _ _;2 b X _ _", "2:1: The range `1-2` is not directly above word 1"),
        (
            "1-2 ab _ _ _;1 a X _ _;2-3 bc _ _ _;2 b X _ _;3 c X _ _",
            "3:1: The range `2-3` overlaps",
        ),
    ] {
        let valid_sentence = "1-2 ab _ _ _;1 a X _ _;2 b X _ _;3-4 cd _ _ _;3 c X _ _;4 d X _ _";
        let text = build_rows(&format!("{sentence};;{valid_sentence}"));
        assert_single_error(Conllu, &text, expected_error, 1);
    }
}

#[test]
fn root_relation_on_a_dependent_is_an_error_only_in_universal_dependencies() {
    let text = build_rows("1 a NOUN 2 root;2 b VERB 0 root");
    assert_single_error(Conllu, &text, "1:18: `a` has the head 2, but `root`", 0);
    assert_eq!(apply_all_fixes(Conllu, &text), build_rows("1 a NOUN 2 _;2 b VERB 0 root"));
    for sentence in [
        "1 a NN 2 root;2 b VB 0 root",
        "1 a NOUN 2 root;2 b VERB 0 PRED",
        "1 a NOUN _ root;2 b VERB 0 root",
    ] {
        assert_eq!(read_document(Conllu, &build_rows(sentence)).collect_errors(), []);
    }
}

#[test]
fn stream_ignores_the_root_relation_on_placeholder_heads() {
    let mut stream =
        BlockStream::new(InputKind::Corpus(Conllu), ReadOptions::default(), ClassColumn::Upos);
    let blocks = stream.push_bytes(build_rows("1 a NOUN 0 root;2 b VERB 1 root;").as_bytes());
    assert!(blocks[0].block.valid_sentence().is_some());
}
