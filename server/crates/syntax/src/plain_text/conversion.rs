//! The error for plain text in a corpus file, and the fix that converts it to sentences.

use treewright_base::{TextEdit, TextRange};

use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::model::sentence::Word;
use crate::plain_text::segmentation::split_sentences;
use crate::text::lines::iter_lines;

/// Returns the error for the plain text at `range` of `text`. Its fix replaces each sentence with
/// the result of `write_words`, keeps comment lines, and ends lines with `line_ending`.
pub(crate) fn build_plain_text_error(
    text: &str,
    range: TextRange,
    line_ending: &str,
    write_words: &dyn Fn(&[Word]) -> String,
) -> SyntaxError {
    SyntaxError::new(
        SyntaxErrorKind::PlainText,
        range,
        "This is plain text. Turn it into sentences to annotate it, or make it a comment.",
    )
    .with_fix(FixKind::ConvertPlainText, [convert_text(text, range, line_ending, write_words)])
}

/// Returns the edit that converts `range` of `text`, as [`build_plain_text_error`] describes it.
fn convert_text(
    text: &str,
    range: TextRange,
    line_ending: &str,
    write_words: &dyn Fn(&[Word]) -> String,
) -> TextEdit {
    let lines: Vec<&str> =
        iter_lines(&text[range.to_range()]).map(|line| line.trim().text).collect();
    let is_text = |line: &str| !line.is_empty() && !line.starts_with('#');
    let mut segments = Vec::new();
    for group in lines.chunk_by(|line, next_line| is_text(line) && is_text(next_line)) {
        if is_text(group[0]) {
            segments.extend(tokenize_paragraph(group).iter().map(|words| write_words(words)));
        } else if !group[0].is_empty() {
            segments.push(group[0].into());
        }
    }
    let replacement = segments.join("\n").trim_end_matches('\n').replace('\n', line_ending);
    TextEdit::replace_range(range, replacement)
}

/// Returns the words of each sentence in `lines`. Their ranges refer to the lines joined by spaces,
/// which lets a writer detect adjacent words.
fn tokenize_paragraph(lines: &[&str]) -> Vec<Vec<Word>> {
    let text = lines.join(" ");
    let mut search_offset = 0;
    let mut locate_word = |form: &String| {
        let mut word = Word::new(form, None);
        if let Some(distance) = text[search_offset..].find(form) {
            let start = search_offset + distance;
            search_offset = start + form.len();
            word.range = TextRange::new(start, search_offset);
        }
        word
    };
    split_sentences(lines)
        .iter()
        .map(|forms| forms.iter().map(&mut locate_word).collect())
        .collect()
}
