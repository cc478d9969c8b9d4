//! CoNLL-U Plus: files whose columns `# global.columns` declares.

use treewright_syntax::Format::Conllu;
use treewright_syntax::{
    BlockStream, ClassColumn, InputKind, ReadOptions, Structure, Tree, detect_input_kind,
};

use crate::assertions::{
    AnnotatedWords, apply_all_fixes, apply_annotation, assert_sentences, assert_single_error,
    collect_annotations, format_text, read_document,
};
use crate::conllu::build_rows;

const REORDERED_COLUMNS: &str = "X:TAG DEPREL FORM ID DEPS HEAD UPOS";
const REORDERED_ROWS: &str = "B nsubj owls 1 2:nsubj 2 NOUN;* root hunt 2 0:root 0 VERB";

/// Returns a file that declares `columns`. In `rows`, a space separates columns and `;` lines.
fn build_file(columns: &str, rows: &str) -> String {
    format!("# global.columns = {columns}\n{}\n", rows.replace(' ', "\t").replace(';', "\n"))
}

/// Returns an annotation that differs from `REORDERED_ROWS` in the class and relation of word 1.
fn build_new_annotation() -> AnnotatedWords {
    let text = build_rows("1 owls PROPN 2 obj;2 hunt VERB 0 root");
    collect_annotations(&read_document(Conllu, &text)).remove(0)
}

#[test]
fn reordered_missing_and_extra_columns_are_read() {
    let text = build_file(REORDERED_COLUMNS, &format!("{REORDERED_ROWS};;{REORDERED_ROWS}"));
    let expected = "owls/NOUN | hunt/VERB [2:nsubj, 0:root]";
    assert_sentences(Conllu, &text, &[expected; 2]);
    assert_sentences(Conllu, &format!("\u{feff}{}", text.replace('\n', "\r\n")), &[expected; 2]);
    assert_sentences(Conllu, &format!("{text}\n{text}"), &[expected; 4]);
    for (columns, rows, expected) in [
        ("FORM ID", "owls 1;hunt 2", "owls/? | hunt/? [?, ?]"),
        ("ID FORM XPOS HEAD", "1 go VB 0", "go/VB [?]"),
        ("id form upostag head deprel", "1 go VERB 0 root", "go/VERB [0:root]"),
    ] {
        assert_sentences(Conllu, &build_file(columns, rows), &[expected]);
    }
}

#[test]
fn unreadable_declaration_gives_one_error() {
    for (columns, expected_error) in [
        ("ID X:TAG", "1:1: `global.columns` has no FORM column"),
        ("FORM UPOS", "1:1: `global.columns` has no ID column"),
        ("ID FORM FORM", "1:1: `global.columns` names FORM 2 times"),
    ] {
        assert_single_error(Conllu, &build_file(columns, "1 a;;1 b"), expected_error, 0);
    }
}

#[test]
fn later_declaration_must_equal_the_first() {
    for rows in ["a 1", ""] {
        let text = build_file("ID FORM", "1 a;") + &build_file("FORM ID", rows);
        assert_single_error(Conllu, &text, "4:1: These columns differ", 1);
    }
}

#[test]
fn fixes_keep_the_columns() {
    for (rows, expected_error, expected_rows) in [
        ("_ a 1", "2:1: A row needs 5 columns", "_ a 1 _ _"),
        ("_ a 1  M=1", "2:1: Column 4 is empty", "_ a 1 _ M=1"),
        ("3 a 1 3 _;0 b 3 3 _", "3:5: This is word 2", "2 a 1 3 _;0 b 2 3 _"),
    ] {
        let [text, expected_text] =
            [rows, expected_rows].map(|rows| build_file("HEAD FORM ID X:TAG MISC", rows));
        assert_single_error(Conllu, &text, expected_error, 0);
        assert_eq!(apply_all_fixes(Conllu, &text), expected_text);
    }
    let text = build_file(REORDERED_COLUMNS, REORDERED_ROWS);
    assert_eq!(apply_all_fixes(Conllu, &text.replace('\t', " ")), text);
}

#[test]
fn plain_text_is_converted_to_the_declared_columns() {
    let header = "# global.columns = FORM ID MISC X:TAG\n";
    assert_eq!(
        apply_all_fixes(Conllu, &format!("{header}Go!\n")),
        format!("{header}# text = Go!\nGo\t1\tSpaceAfter=No\t_\n!\t2\t_\t_\n")
    );
}

#[test]
fn formatting_keeps_the_columns() {
    let text = build_file(REORDERED_COLUMNS, REORDERED_ROWS);
    assert_eq!(format_text(Conllu, &text.replace('\t', " \t ")), text + "\n");
}

#[test]
fn annotation_edits_change_only_declared_columns() {
    let reordered_rows = REORDERED_ROWS.replace("nsubj", "obj").replace("NOUN", "PROPN");
    for (columns, rows, expected_rows) in [
        (REORDERED_COLUMNS, REORDERED_ROWS, reordered_rows.as_str()),
        ("ID FORM HEAD DEPREL", "1 owls _ _;2 hunt _ _", "1 owls 2 obj;2 hunt 0 root"),
        ("ID FORM UPOS DEPS", "1 owls _ 0:x;2 hunt _ 1:y", "1 owls PROPN 0:x;2 hunt VERB 1:y"),
    ] {
        let document = read_document(Conllu, &build_file(columns, rows));
        let (words, mut structure) = build_new_annotation();
        if !columns.contains("HEAD") {
            structure = Structure::Tree(Tree::Dependencies(Vec::new()));
        }
        let edited_text = apply_annotation(&document, 0, &(words, structure));
        assert_eq!(edited_text, build_file(columns, expected_rows));
    }
}

#[test]
fn editing_the_declaration_equals_a_full_read() {
    let text = build_file("ID FORM UPOS XPOS", &["1 a _ NN"; 6].join(";;"));
    for offset in 0..text.len() {
        for inserted_text in ["", "X", "\n", " "] {
            let mut document = read_document(Conllu, &text);
            document.apply_edit(offset..offset + 1, inserted_text);
            let fresh_document = read_document(Conllu, &document.rope().to_string());
            assert_eq!(document.blocks(), fresh_document.blocks());
            assert_eq!(document.get_class_column(), fresh_document.get_class_column());
            document.apply_edit(offset..offset + inserted_text.len(), &text[offset..=offset]);
            assert_eq!(document.blocks(), read_document(Conllu, &text).blocks());
        }
    }
}

#[test]
fn streamed_structure_is_replaced_in_the_declared_columns() {
    let text = build_file(REORDERED_COLUMNS, &[REORDERED_ROWS; 3].join(";;"));
    assert_eq!(detect_input_kind(&text), Some(InputKind::Corpus(Conllu)));
    let (words, structure) = build_new_annotation();
    for buffer_size in 1..=text.len() {
        let mut stream =
            BlockStream::new(InputKind::Corpus(Conllu), ReadOptions::default(), ClassColumn::Upos);
        let buffers = text.as_bytes().chunks(buffer_size);
        let mut blocks: Vec<_> = buffers.flat_map(|buffer| stream.push_bytes(buffer)).collect();
        blocks.extend(stream.finish());
        let output: Option<String> = blocks
            .iter()
            .map(|block| stream.replace_structure(block, &words, &[], &structure).ok())
            .collect();
        assert_eq!(output.unwrap(), text.replace("nsubj", "obj").replace("NOUN", "PROPN"));
    }
}
