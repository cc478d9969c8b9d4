//! Splits untokenized text into sentences and words, using Unicode segmentation and no
//! language-specific word list.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::text::characters::is_space;

/// Returns the word forms of each sentence in `lines`, which form one paragraph.
pub(crate) fn split_sentences(lines: &[&str]) -> Vec<Vec<String>> {
    let text = join_wrapped_lines(lines);
    let ranges = find_sentence_ranges(&text).into_iter();
    ranges.map(|range| split_words(&text[range])).filter(|words| !words.is_empty()).collect()
}

/// Returns the byte range of each sentence in `text`, by Unicode's rules. The ranges tile `text`.
pub fn find_sentence_ranges(text: &str) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (offset, segment) in text.split_sentence_bound_indices() {
        let end = offset + segment.len();
        let is_inside_word = segment.ends_with(|character: char| character.is_ascii_graphic());
        if end == text.len()
            || segment.ends_with('\n')
            || !is_inside_word && !ends_in_abbreviation(segment)
        {
            sentences.push(start..end);
            start = end;
        }
    }
    sentences
}

/// Returns whether `text` ends in sentence-final punctuation, ignoring closing quotation marks.
pub fn has_final_punctuation(text: &str) -> bool {
    let text = text.trim_end().trim_end_matches(['"', '\'', '”', '’', '»', '」']);
    text.ends_with(['.', '!', '?', '…', '。', '！', '？', '؟', '।'])
}

/// Joins `lines` with a space at each line wrap and with LF elsewhere. Text without sentence-final
/// punctuation is assumed to have one sentence per line.
fn join_wrapped_lines(lines: &[&str]) -> String {
    const MIN_WRAPPED_LINE_BYTES: usize = 50;
    let is_punctuated = lines.iter().any(|line| has_final_punctuation(line));
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        let next_line = lines.get(index + 1).unwrap_or(&"");
        let may_continue =
            line.len() >= MIN_WRAPPED_LINE_BYTES || !next_line.starts_with(char::is_uppercase);
        let is_wrapped = is_punctuated
            && may_continue
            && (!has_final_punctuation(line) || ends_in_abbreviation(line));
        text.extend([*line, if is_wrapped { " " } else { "\n" }]);
    }
    text
}

/// Returns whether `text` ends in a capitalized abbreviation without a vowel, such as `J.` or
/// `Dr.`.
fn ends_in_abbreviation(text: &str) -> bool {
    let word = text.split_whitespace().next_back().and_then(|word| word.strip_suffix('.'));
    word.is_some_and(|word| {
        word.starts_with(|character: char| character.is_ascii_uppercase())
            && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
            && !word.bytes().any(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase()))
    })
}

/// Splits `sentence` at Unicode word boundaries, except inside a URL, a compound, an abbreviation
/// or a sequence of one punctuation mark.
pub fn split_words(sentence: &str) -> Vec<String> {
    let last_letter_offset = sentence.rfind(char::is_alphanumeric).unwrap_or(0);
    let mut words = Vec::<String>::new();
    let mut url_end = 0;
    let mut previous = " ";
    for (start, segment) in sentence.split_word_bound_indices() {
        let rest = &sentence[start + segment.len()..];
        if segment == ":" && rest.starts_with("//") && start >= url_end {
            url_end = start + 1 + measure_url(rest);
        }
        let follows_word = previous.ends_with(char::is_alphanumeric);
        let is_connector = |text: &str| matches!(text, "-" | "‐" | "/" | "@" | "&");
        let is_inner_connector =
            is_connector(segment) && follows_word && rest.starts_with(char::is_alphanumeric);
        let follows_inner_connector = is_connector(previous)
            && words
                .last()
                .is_some_and(|word| word.ends_with(previous) && !word.starts_with(previous));
        let is_abbreviation_period =
            segment == "." && follows_word && start < last_letter_offset && !rest.starts_with('.');
        let is_repeated_mark = segment == previous && matches!(segment, "." | "-" | "!" | "?");
        let continues_word = start < url_end
            || is_inner_connector
            || follows_inner_connector
            || is_abbreviation_period
            || is_repeated_mark;
        let content = segment.trim_matches(is_space);
        match words.last_mut() {
            _ if content.is_empty() => {}
            Some(word) if continues_word && !previous.ends_with(is_space) => *word += content,
            _ => words.push(content.into()),
        }
        previous = segment;
    }
    words
}

/// Returns the byte length of the URL at the start of `text`, without trailing punctuation.
fn measure_url(text: &str) -> usize {
    let token = text.split(is_space).next().unwrap_or(text);
    token.trim_end_matches(|character: char| !character.is_alphanumeric() && character != '/').len()
}
