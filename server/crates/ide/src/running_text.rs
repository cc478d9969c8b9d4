//! Turns running text into unannotated sentences, which the parser then proposes to finish.

use treewright_base::{TextEdit, TextRange};
use treewright_lint::FileContext;
use treewright_parser::Model;
use treewright_syntax::{SurfaceToken, TextConverter, Word};

/// Returns the edit that appends the sentences of `text` to the file of `file_context`, split as
/// `model` has learned. Returns `None` if `text` has no words.
pub fn append_running_text(
    file_context: FileContext<'_>,
    text: &str,
    model: Option<&Model>,
) -> Option<TextEdit> {
    let end = file_context.file.document.rope().len_bytes();
    create_converter(file_context, end)
        .append_text(text, &|text| segment_text(file_context, text, model, |_| true))
}

/// Returns the edits that replace the plain text at `selection` by its sentences, or else the
/// unreadable text. There are none if the selection has neither.
pub fn convert_running_text(
    file_context: FileContext<'_>,
    selection: TextRange,
    model: Option<&Model>,
) -> Vec<TextEdit> {
    let document = &file_context.file.document;
    let mut ranges = document.find_plain_text(selection.to_range());
    if ranges.is_empty() {
        ranges.extend(document.find_unreadable_text(selection.to_range()));
    }
    convert_text_ranges(file_context, &ranges, model, |_| true)
}

/// Returns the edits that replace the text in `ranges` by its sentences, with only the words that
/// `is_included` accepts.
pub(crate) fn convert_text_ranges(
    file_context: FileContext<'_>,
    ranges: &[TextRange],
    model: Option<&Model>,
    is_included: fn(&Word) -> bool,
) -> Vec<TextEdit> {
    let Some(first) = ranges.first() else { return Vec::new() };
    let mut converter = create_converter(file_context, first.start as usize);
    let segment = |text: &str| segment_text(file_context, text, model, is_included);
    let mut edits: Vec<TextEdit> = Vec::new();
    for &range in ranges {
        let mut edit = converter.convert_range(range, &segment);
        // The previous edit has replaced the whitespace between two adjacent ranges.
        if let Some(previous) = edits.last().filter(|last| last.range.end >= edit.range.start) {
            edit.range.start = previous.range.end;
            edit.text = edit.text.trim_start().into();
        }
        edits.push(edit);
    }
    edits
}

fn create_converter(file_context: FileContext<'_>, offset: usize) -> TextConverter<'_> {
    let FileContext { corpus, file, .. } = file_context;
    let documents: Vec<_> = corpus.files().map(|file| &file.document).collect();
    let file_stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    TextConverter::new(&file.document, offset, &documents, &file_stem)
}

fn segment_text(
    file_context: FileContext<'_>,
    text: &str,
    model: Option<&Model>,
    is_included: fn(&Word) -> bool,
) -> Vec<(Vec<SurfaceToken>, Vec<Word>)> {
    let sentences = match model {
        Some(model) => model.segment_text(text),
        None => Model::new_untrained(file_context.corpus.config()).segment_text(text),
    };
    let mut sentences: Vec<_> =
        sentences.into_iter().map(|sentence| (sentence.tokens, sentence.words)).collect();
    sentences.retain_mut(|(tokens, words)| {
        if !words.iter().all(is_included) {
            words.retain(is_included);
            *tokens = SurfaceToken::from_spaced_words(words);
        }
        !words.is_empty()
    });
    sentences
}
