//! Finds the line breaks that always end a sentence.

use std::ops::Range;

use treewright_syntax::has_final_punctuation;

/// A line break is no line wrap if the next word would have fit into this fraction of the longest
/// line of its paragraph. The margin allows for text that was wrapped in a proportional font.
const WRAP_FRACTION: f32 = 0.85;

/// A paragraph whose lines are shorter than this number of characters is not wrapped.
const MIN_WRAP_WIDTH: usize = 30;

/// Returns the byte ranges of the line groups of `text`: its paragraphs, divided at each line break
/// that is not a line wrap. No sentence extends beyond a line group.
pub(super) fn find_line_groups(text: &str) -> Vec<Range<usize>> {
    let lines = collect_lines(text);
    let mut line_groups = Vec::new();
    for paragraph in lines.split(|(_, line)| line.trim().is_empty()) {
        let width = paragraph.iter().map(|(_, line)| line.chars().count()).max().unwrap_or(0);
        let is_punctuated = paragraph.iter().any(|(_, line)| has_final_punctuation(line));
        let is_wrapped = |&(_, line): &(usize, &str), &(_, next_line): &(usize, &str)| {
            let next_word = next_line.split_whitespace().next().unwrap_or_default();
            let joined_length = line.chars().count() + 1 + next_word.chars().count();
            let is_full =
                width >= MIN_WRAP_WIDTH && joined_length as f32 > WRAP_FRACTION * width as f32;
            let is_continued =
                next_word.starts_with(char::is_lowercase) && !has_final_punctuation(line);
            is_punctuated && (is_full || is_continued)
        };
        for group in paragraph.chunk_by(is_wrapped) {
            let [(start, _), (last_start, last_line)] = [group[0], group[group.len() - 1]];
            line_groups.push(start..last_start + last_line.len());
        }
    }
    line_groups
}

/// Returns the offset and the text of each line of `text`, without its LF, CRLF or CR.
fn collect_lines(text: &str) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for segment in text.split('\n') {
        let mut line_offset = offset;
        for line in segment.strip_suffix('\r').unwrap_or(segment).split('\r') {
            lines.push((line_offset, line));
            line_offset += line.len() + 1;
        }
        offset += segment.len() + 1;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_line_groups(text: &str) -> Vec<&str> {
        find_line_groups(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn a_heading_and_a_blank_line_end_a_line_group_and_a_line_wrap_does_not() {
        let wrapped = "The ship sailed from the harbour of\r\nLisbon at dawn.";
        let text = format!("A Voyage\r\n{wrapped}\r\n \r\nIt rained.");
        assert_eq!(split_line_groups(&text), ["A Voyage", wrapped, "It rained."]);
    }

    #[test]
    fn text_without_final_punctuation_has_a_line_group_on_each_line() {
        assert_eq!(split_line_groups("the dog ran\nthe cat sat\n"), ["the dog ran", "the cat sat"]);
    }
}
