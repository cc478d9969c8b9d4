//! Annotation edits, formatting and plain text conversion.

use treewright_base::{Symbol, TextRange};
use treewright_syntax::Format::{self, Brackets, Conllu, Wca};

use crate::assertions::{
    apply_all_fixes, apply_annotation, collect_annotations, compute_text_edits, format_sentences,
    format_text, read_document,
};
use crate::conllu::build_rows;

/// Asserts that giving `text` the annotation of `target` results in `expected`.
#[track_caller]
fn assert_annotation_result(format: Format, text: &str, target: &str, expected: &str) {
    assert_eq!(
        apply_annotation(
            &read_document(format, text),
            0,
            &collect_annotations(&read_document(format, target))[0]
        ),
        expected
    );
}

#[test]
fn label_change_is_one_minimal_edit() {
    for (format, text, old, new) in [
        (Wca, "a   x\nb y  SHIFT,shift reduce  np\n".to_owned(), "np", "s"),
        (Wca, "word: a b\nclass: x y\naction: shift shift reduce np".into(), "np", "s"),
        (Brackets, "( (S\n (NP-SBJ-1 (N a) )\n      (V b)) )".into(), "NP", "X"),
        (Conllu, build_rows("1 a X 2 dep;2 b X 0 root"), "dep", "obj"),
    ] {
        let (words, structure) =
            &collect_annotations(&read_document(format, &text.replace(old, new)))[0];
        let edits = compute_text_edits(&read_document(format, &text), 0, words, structure);
        let changes: Vec<_> =
            edits.iter().map(|edit| (&text[edit.range.to_range()], &*edit.text)).collect();
        assert_eq!(changes, [(old, new)]);
    }
}

#[test]
fn new_annotation_is_aligned_in_the_existing_layout() {
    let target = "a art shift\ndog n shift reduce np\n";
    let rows = "a    art  shift\n# c\ndog  n    shift  reduce np\n";
    assert_annotation_result(Wca, "a\n# c\ndog\n", target, rows);
    assert_annotation_result(Wca, "a    _\n# c\ndog  _\n", target, rows);
    assert_annotation_result(Wca, "a    art  shift\n# c\ndog  adj\n", target, rows);
    let lines = "word:   a   dog\r\nclass:  art n\r\naction: shift shift reduce np\r\n";
    assert_annotation_result(Wca, "word: a dog\r\n", target, lines);
}

#[test]
fn traces_and_indices_stay_with_their_phrases() {
    assert_annotation_result(
        Brackets,
        "( (S (NP-SBJ-1 (N a)) (VP (V b) (NP (-NONE- *-1)) (PP=2 (P c)))) )",
        "(S (NP-OBJ (N a)) (VP (V b)) (PP (P c)))",
        "( (S (NP-OBJ-1 (N a)) (VP (V b) (NP (-NONE- *-1))) (PP=2 (P c))) )",
    );
    assert_annotation_result(
        Brackets,
        "(S (NP-1 (N a)) (N b) (X (-NONE- 0) (V c)))",
        "(S (NP (N a) (N b)) (V c))",
        "(S (NP-1 (N a) (N b)) (-NONE- 0) (V c))",
    );
}

#[test]
fn nested_phrases_with_equal_labels_keep_their_traces_and_indices() {
    let text = "(S (X-1 (NP (-NONE- *)) (Y=2 (V a) (N b))) (N c))";
    for (old, new) in [("X", "Y"), ("Y", "X")] {
        let expected = text.replace(old, new);
        assert_annotation_result(Brackets, text, &expected, &expected);
    }
}

#[test]
fn restructured_tree_keeps_its_indentation_style() {
    let target = "(IP (NP (N a)) (VP (V b) (NP (N c))))";
    assert_annotation_result(
        Brackets,
        "( (IP (NP (N a-a))\n      (V b-b)\n      (NP (N c-c)\n\t  (CP *ICH*-1))) (ID x,1))\n",
        target,
        "( (IP (NP (N a-a))\n      (VP (V b-b)\n\t  (NP (N c-c)\n\t      (CP *ICH*-1)))) (ID x,1))\n",
    );
    assert_annotation_result(
        Brackets,
        "(ROOT\n  (IP\n    (NP (N a))\n    (V b)\n    (NP (N c))))\n",
        target,
        "(ROOT\n  (IP\n    (NP (N a))\n    (VP (V b)\n      (NP (N c)))))\n",
    );
}

#[test]
fn unfinished_tree_is_completed_inside_its_wrapper() {
    assert_annotation_result(
        Brackets,
        "(TOP (_ (_ a) (_ b)))",
        "(S (N a) (V b))",
        "(TOP (S (N a) (V b)))",
    );
}

#[test]
fn word_is_escaped_if_its_new_class_would_make_it_a_trace() {
    assert_annotation_result(
        Brackets,
        "(S (NP *pro*) (NUM 0))",
        "(S (N 0))",
        r"(S (NP *pro*) (N \0))",
    );
}

#[test]
fn columns_are_aligned_by_display_width() {
    let text = "# c \n  犬 n  shift \nbarks\tverb shift   reduce   s\n\nWord: 犬 barks\nclass:  noun v\naction:shift,shift\n";
    let formatted = "# c \n犬     n     shift\nbarks  verb  shift  reduce s\n\nWord:   犬   barks\nclass:  noun v\naction: shift, shift\n";
    assert_eq!(format_text(Wca, text), formatted);
    assert_eq!(format_text(Wca, &text.replace('\n', "\r\n")), formatted.replace('\n', "\r\n"));
}

#[test]
fn brackets_are_indented_in_the_style_of_their_dialect() {
    assert_eq!(
        format_text(Brackets, ";; c\r\n((S (NP (D a)  (N b) ) (VP (V c) (NP (N d)))))\r\n"),
        ";; c\r\n( (S\r\n    (NP (D a) (N b))\r\n    (VP (V c)\r\n      (NP (N d)))))\r\n"
    );
    assert_eq!(
        format_text(Brackets, "( (IP (NP *pro*) (NP (N d)) (V c)) (ID x))"),
        "( (IP (NP *pro*)\n      (NP (N d))\n      (V c)) (ID x))"
    );
}

#[test]
fn backslash_word_does_not_escape_the_closing_bracket_of_its_phrase() {
    assert_eq!(format_text(Brackets, r"(S (SYM \)   )"), r"(S (SYM \) )");
    assert_annotation_result(
        Brackets,
        r"(S (SYM \) (N a))",
        r"(S (X (SYM \\)) (N a))",
        r"(S (X (SYM \) ) (N a))",
    );
}

#[test]
fn conllu_formatting_trims_columns_and_ends_in_one_blank_line() {
    let formatted = build_rows("# c ;1 a X 0 root;");
    assert_eq!(format_text(Conllu, &formatted.trim_end().replace("\ta", "\t a ")), formatted);
    assert_eq!(format_text(Conllu, &format!("{formatted} \n\n")), formatted);
}

#[test]
fn invalid_sentence_is_not_formatted() {
    for (format, text) in
        [(Wca, "a   x shfit\nbb y"), (Brackets, "(S  (NP (N a)) x)"), (Conllu, " 1\ta")]
    {
        assert_eq!(format_text(format, text), text);
    }
}

#[test]
fn plain_text_is_split_into_sentences_and_words() {
    let text = "Dr. Who didn't pay $3.50 (see http://a.b/c?d), e.g. for a well-known\nbook... \"Why?\"\n\nNo stop here\nNor here";
    let forms: Vec<String> = format_sentences(Wca, &apply_all_fixes(Wca, text))
        .iter()
        .map(|line| line.replace("/? |", "").replace("/? []", ""))
        .collect();
    let first = "Dr. Who didn't pay $ 3.50 ( see http://a.b/c?d ) , e.g. for a well-known book ...";
    assert_eq!(forms, [first, "\" Why ? \"", "No stop here", "Nor here"]);
}

#[test]
fn plain_text_conversion_follows_the_conventions_of_its_file() {
    for (format, prefix, converted) in [
        (Wca, "a x\r\n\r\n", "Dogs  _\r\nbark  _\r\n.     _".to_owned()),
        (Brackets, "(ROOT (N a))\r\n", "(ROOT (_ (_ Dogs) (_ bark) (_ .)))".into()),
        (Brackets, "( (N a-a) (ID x))\n", "( (_ (_ Dogs-_) (_ bark-_) (_ .-_)))".into()),
        (
            Conllu,
            "",
            build_rows("# text = Dogs bark.;1 Dogs _ _ _;2 bark _ _ _;3 . _ _ _")
                .trim_end()
                .replace("_\n3", "SpaceAfter=No\n3"),
        ),
    ] {
        let text = format!("{prefix}Dogs bark.");
        let document = read_document(format, &text);
        let ranges = document.find_plain_text(text.len()..text.len());
        assert_eq!(ranges, [TextRange::new(prefix.len(), text.len())]);
        assert_eq!(apply_all_fixes(format, &text), format!("{prefix}{converted}"));
        assert_eq!(document.find_plain_text(0..0).is_empty(), !prefix.is_empty());
    }
}

#[test]
fn label_is_serialized_for_its_format_or_rejected() {
    let serialize_in_all_formats = |label| {
        [Wca, Brackets, Conllu]
            .map(|format| format.serialize_label(Symbol::new(label)).unwrap_or("none".into()))
    };
    assert_eq!(serialize_in_all_formats("left"), [r"\left", "left", "left"]);
    assert_eq!(serialize_in_all_formats("a b"), [r"a\ b", "none", "none"]);
    assert_eq!(serialize_in_all_formats("_"), [r"\_", "none", "none"]);
    assert_eq!(serialize_in_all_formats("a("), ["a(", "none", "a("]);
    assert_eq!(serialize_in_all_formats(""), ["none"; 3]);
}
