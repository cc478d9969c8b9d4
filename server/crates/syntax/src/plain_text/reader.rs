//! Reads tokenized text, with one sentence per line and whitespace between words.

use treewright_base::TextRange;

use crate::format_syntax::ReadResult;
use crate::model::limits::check_word_limit;
use crate::model::sentence::{Annotation, Sentence, Word};
use crate::model::surface::Surface;
use crate::text::characters::is_space;
use crate::text::lines::iter_lines;

/// Returns the words of each non-blank line of `text`. They have no classes and no source ranges.
pub fn read_plain_text(text: &str) -> Vec<Vec<Word>> {
    iter_lines(text)
        .filter(|line| !line.is_blank())
        .map(|line| {
            let forms = line.text.split(is_space).filter(|form| !form.is_empty());
            forms.map(|form| Word::new(form, None)).collect()
        })
        .collect()
}

/// Reads `line` as one sentence. A blank line has no sentence.
pub(crate) fn read_tokenized_line(line: &str) -> ReadResult {
    let mut word_ranges = Vec::new();
    let mut offset = 0;
    for segment in line.split_inclusive(is_space) {
        let range = TextRange::new(0, segment.trim_end_matches(is_space).len()).offset_by(offset);
        offset += segment.len();
        if !range.is_empty() {
            check_word_limit(word_ranges.len(), range)?;
            word_ranges.push(range);
        }
    }
    let read_word = |&range: &TextRange| Word { range, ..Word::new(&line[range.to_range()], None) };
    Ok(word_ranges.iter().copied().reduce(TextRange::cover).map(|range| Sentence {
        id: None,
        range,
        words: word_ranges.iter().map(read_word).collect(),
        morphology: Box::default(),
        surface: Surface::default(),
        empty_elements: Box::default(),
        annotation: Annotation::Actions(Box::default()),
    }))
}
