//! Reads text into values that tests can compare, and asserts on them.

use treewright_base::TextEdit;
use treewright_syntax::{
    Analysis, Annotation, Document, EditMode, Format, Layout, ReadOptions, Sentence, Structure,
    SyntaxError, Tree, TreeEditError, Word, compute_analysis_edits, write_sentence,
};

/// The words of a sentence without source ranges, and its structure.
pub type AnnotatedWords = (Vec<Word>, Structure);

pub fn read_document(format: Format, text: &str) -> Document {
    Document::read(format, text, &ReadOptions::default())
}

pub fn extract_annotation(sentence: &Sentence) -> AnnotatedWords {
    let strip_ranges = |word: &Word| Word {
        form: word.form,
        class: word.class,
        sense: word.sense,
        ..Word::default()
    };
    let structure = match &sentence.annotation {
        Annotation::Actions(written) => {
            Structure::Actions(written.iter().map(|entry| entry.action).collect())
        }
        Annotation::Phrases { phrases, .. } => {
            Structure::Tree(Tree::Phrases(phrases.iter().map(|entry| entry.phrase).collect()))
        }
        Annotation::Dependencies(arcs) => Structure::Tree(Tree::Dependencies(
            arcs.iter().map(|entry| entry.to_dependency()).collect(),
        )),
    };
    (sentence.words.iter().map(strip_ranges).collect(), structure)
}

pub fn collect_annotations(document: &Document) -> Vec<AnnotatedWords> {
    document
        .blocks()
        .iter()
        .filter_map(|block| block.valid_sentence())
        .map(extract_annotation)
        .collect()
}

/// Returns each sentence of `text` on one line: a tree, or words with classes and actions or heads.
pub fn format_sentences(format: Format, text: &str) -> Vec<String> {
    let format_line = |(words, structure): &AnnotatedWords| {
        let format_word = |word: &Word| {
            let sense = word.sense.map_or(String::new(), |sense| format!("/{sense}"));
            format!("{}/{}{sense}", word.form, word.class.map_or("?", |class| class.as_str()))
        };
        let rest: Vec<String> = match structure {
            Structure::Actions(actions) => actions.iter().map(ToString::to_string).collect(),
            Structure::Tree(Tree::Dependencies(arcs)) => (arcs.iter())
                .map(|arc| {
                    arc.map_or("?".into(), |arc| {
                        format!("{}:{}", arc.head.map_or(0, |head| head + 1), arc.relation)
                    })
                })
                .collect(),
            Structure::Tree(_) => {
                return write_sentence(Layout::Brackets, None, words, structure).trim_end().into();
            }
        };
        format!(
            "{} [{}]",
            words.iter().map(format_word).collect::<Vec<_>>().join(" | "),
            rest.join(", ")
        )
    };
    collect_annotations(&read_document(format, text)).iter().map(format_line).collect()
}

/// Returns each error of `document` as `line:column: message`, with one-based numbers.
pub fn format_errors(document: &Document) -> Vec<String> {
    let rope = document.rope();
    let format_error = |error: &SyntaxError| {
        let char_index = rope.byte_to_char(error.range.start as usize);
        let line = rope.char_to_line(char_index);
        format!("{}:{}: {}", line + 1, char_index - rope.line_to_char(line) + 1, error.message)
    };
    document.collect_errors().iter().map(format_error).collect()
}

/// Asserts that `text` has one error, which starts with `expected_prefix`, and `valid_count` valid
/// sentences.
#[track_caller]
pub fn assert_single_error(format: Format, text: &str, expected_prefix: &str, valid_count: usize) {
    let document = read_document(format, text);
    let errors = format_errors(&document);
    assert!(matches!(&errors[..], [only] if only.starts_with(expected_prefix)), "{errors:#?}");
    assert_eq!(collect_annotations(&document).len(), valid_count);
}

/// Asserts that `text` has no error and contains the `expected` sentences.
#[track_caller]
pub fn assert_sentences(format: Format, text: &str, expected: &[&str]) {
    assert_eq!(format_errors(&read_document(format, text)), [""; 0]);
    assert_eq!(format_sentences(format, text), expected);
}

/// Returns `text` with the fix of each error applied.
pub fn apply_all_fixes(format: Format, text: &str) -> String {
    let fixes =
        read_document(format, text).collect_errors().into_iter().filter_map(|error| error.fix);
    let mut edits: Vec<TextEdit> = fixes.flat_map(|fix| fix.edits).collect();
    edits.sort_by_key(|edit| edit.range);
    TextEdit::apply_all(&edits, text)
}

pub fn format_text(format: Format, text: &str) -> String {
    TextEdit::apply_all(&read_document(format, text).format_document_expanded(), text)
}

/// Returns the edits that give block `index` of `document` `words` and `structure`. There are none
/// if a phrase with an index would be removed.
pub fn compute_text_edits(
    document: &Document,
    index: usize,
    words: &[Word],
    structure: &Structure,
) -> Vec<TextEdit> {
    let editor = document.create_editor(index, EditMode::Verbatim);
    let analysis = Analysis { words, structure, root_relation: Some("root".into()) };
    match compute_analysis_edits(editor.tree(), analysis) {
        Err(TreeEditError::IndexedPhraseRemoved) => Vec::new(),
        edits => editor.apply_edits(&edits.unwrap()).unwrap(),
    }
}

/// Returns the text of `document` after block `index` is given `words` and `structure`.
pub fn apply_annotation(
    document: &Document,
    index: usize,
    (words, structure): &AnnotatedWords,
) -> String {
    let edits = compute_text_edits(document, index, words, structure);
    let blocks = document.blocks().iter().enumerate();
    blocks
        .map(|(block_index, block)| {
            TextEdit::apply_all(if block_index == index { &edits } else { &[] }, &block.text)
        })
        .collect()
}

pub fn strip_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}
