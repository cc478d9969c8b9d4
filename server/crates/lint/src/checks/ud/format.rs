//! Level 1: the lines of a block, the whitespace in its cells, and its IDs.

use treewright_base::normalize_text;
use treewright_syntax::SyntaxTree;

use super::catalog::Test;
use super::rows::{Lines, Row, RowId};
use super::violation::{Report, locate_slice};

/// Checks the blank lines before and after the lines of `tree`, and the line endings.
pub(super) fn check_blank_lines<'a>(tree: &SyntaxTree<'a>, lines: &Lines, report: &mut Report<'a>) {
    let text = tree.text();
    if let Some(offset) = text.find('\r') {
        report.add(Test::NonUnixNewline, &[&text[offset..offset]]);
        // The blank lines of a block whose lines end in CR alone are not checked.
        if !text.contains('\n') {
            return;
        }
    }
    let line_ranges = tree.root().iter_children().map(|line| line.range());
    let content = line_ranges.reduce(|left, right| left.cover(right)).unwrap_or_default();
    let (prefix, suffix) = (&text[..content.start as usize], &text[content.end as usize..]);
    let has_rows = !lines.rows.is_empty() || !lines.malformed_rows.is_empty();
    let leading_lines = prefix.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    // The first item of `suffix` is the ending of the last line.
    let trailing_lines = suffix.split_inclusive('\n').skip(usize::from(!content.is_empty()));
    let mut is_terminated = content.is_empty();
    let blank_lines =
        (leading_lines.map(|line| (line, false))).chain(trailing_lines.map(|line| (line, true)));
    for (line, is_trailing) in blank_lines {
        let whitespace = line.trim_end_matches(['\n', '\r']);
        if !whitespace.trim_start_matches('\u{feff}').is_empty() {
            report.add(Test::PseudoEmptyLine, &[whitespace]);
        }
        if !is_trailing || is_terminated {
            report.add(Test::EmptySentence, &[whitespace, line]);
        } else if !has_rows {
            report.add(Test::EmptySentence, &[whitespace]);
        }
        is_terminated |= is_trailing;
    }
    if !is_terminated {
        report.add(Test::MissingEmptyLine, &[&suffix[..0], suffix]);
    }
}

/// Checks that `lines` of the block `text` are comments and then rows with ten columns. A byte order
/// mark is reported only if `rejects_byte_order_mark`.
pub(super) fn check_line_kinds<'a>(
    text: &'a str,
    lines: &Lines<'a>,
    rejects_byte_order_mark: bool,
    report: &mut Report<'a>,
) {
    let get_start = |line: &str| locate_slice(text, line).start as usize;
    let iter_rows = || lines.rows.iter().map(|row| &row.line).chain(&lines.malformed_rows).copied();
    let has_valid_lines = report.passes(|report| {
        for line in lines.comments.iter().copied().chain(iter_rows()) {
            let prefix = &text[..get_start(line)];
            let indentation = &prefix[prefix.trim_end_matches(|c| c != '\n' && c != '\r').len()..];
            if !indentation.is_empty() && (rejects_byte_order_mark || indentation != "\u{feff}") {
                report.add(Test::InvalidLine, &[line, indentation]);
            } else if !matches!(line.as_bytes().first(), Some(b'#' | b'0'..=b'9')) {
                report.add(Test::InvalidLine, &[line]);
            }
        }
        let first_row_start = iter_rows().map(get_start).min().unwrap_or(text.len());
        for comment in lines.comments.iter().filter(|line| get_start(line) > first_row_start) {
            report.add(Test::MisplacedComment, &[comment]);
        }
    });
    for line in lines.malformed_rows.iter().filter(|_| has_valid_lines) {
        report.add(Test::NumberOfColumns, &[line]);
    }
}

/// Checks the normalization and the whitespace of `lines`.
pub(super) fn check_characters<'a>(lines: &Lines<'a>, report: &mut Report<'a>) {
    let is_normalized = |text: &str| text.is_ascii() || normalize_text(text) == text;
    for comment in lines.comments.iter().filter(|comment| !is_normalized(comment)) {
        report.add(Test::UnicodeNormalization, &[comment]);
    }
    for row in &lines.rows {
        let Row { id, form, lemma, upos, xpos, feats, head, deprel, deps, misc, .. } = *row;
        let cells = [id, form, lemma, upos, xpos, feats, head, deprel, deps, misc];
        for cell in cells.into_iter().filter(|cell| cell.is_empty()) {
            report.add(Test::EmptyColumn, &[cell]);
        }
        // Without an early exit, the compiler vectorizes this loop.
        let is_special = |byte: u8| byte != b'\t' && !byte.is_ascii_graphic();
        if !row.line.bytes().fold(false, |is_found, byte| is_found | is_special(byte)) {
            continue;
        }
        if let Some(cell) = cells.into_iter().find(|cell| !is_normalized(cell)) {
            report.add(Test::UnicodeNormalization, &[cell, row.line]);
        }
        for cell in [id, upos, xpos, feats, head, deprel, deps] {
            if cell.contains(char::is_whitespace) {
                report.add(Test::InvalidWhitespace, &[cell]);
            }
        }
        for cell in [form, lemma] {
            if row.is_multiword_token() && cell.contains(char::is_whitespace) {
                report.add(Test::InvalidWhitespaceMwt, &[cell]);
            } else {
                check_free_text(cell, report);
            }
        }
        check_free_text(misc, report);
    }
}

/// Checks `cell`, which may contain single spaces.
fn check_free_text<'a>(cell: &'a str, report: &mut Report<'a>) {
    if cell.starts_with(char::is_whitespace) {
        report.add(Test::LeadingWhitespace, &[cell]);
    }
    if cell.ends_with(char::is_whitespace) {
        report.add(Test::TrailingWhitespace, &[cell]);
    }
    let mut pairs = cell.chars().zip(cell.chars().skip(1));
    if pairs.any(|(left, right)| left.is_whitespace() && right.is_whitespace()) {
        report.add(Test::RepeatedWhitespace, &[cell]);
    }
}

/// Checks the form and the order of the IDs of `rows`.
pub(super) fn check_ids<'a>(rows: &[Row<'a>], report: &mut Report<'a>) {
    let word_count = rows.iter().filter(|row| row.is_word()).count();
    let is_ordered = report.passes(|report| {
        let mut words = rows.iter().filter(|row| row.is_word()).zip(1..);
        if let Some((row, _)) = words.find(|(row, id)| row.kind != Some(RowId::Word(*id))) {
            report.add(Test::WordIdSequence, &[row.id]);
        }
        let (mut previous_word, mut empty_node_count, mut range_start) = (0, 0, 0);
        for row in rows {
            let failed_test = match row.kind {
                None => Some(Test::InvalidWordId),
                Some(RowId::Word(id)) => {
                    (previous_word, empty_node_count) = (id, 0);
                    (id > word_count).then_some(Test::WordIntervalOut)
                }
                Some(RowId::Range(first, _)) if first <= previous_word => {
                    Some(Test::MisplacedWordInterval)
                }
                Some(RowId::Range(first, last)) if last < first => Some(Test::ReversedWordInterval),
                Some(RowId::Range(first, last)) => {
                    range_start = first;
                    (last > word_count).then_some(Test::WordIntervalOut)
                }
                Some(RowId::EmptyNode(word, index)) => {
                    empty_node_count += 1;
                    let is_next = (word, index) == (previous_word, empty_node_count);
                    (!is_next || range_start > previous_word).then_some(Test::MisplacedEmptyNode)
                }
            };
            if let Some(test) = failed_test {
                report.add(test, &[row.id]);
            }
        }
    });
    let mut covered_end = 0;
    for row in rows.iter().filter(|_| is_ordered) {
        if let Some(RowId::Range(first, last)) = row.kind {
            if first <= covered_end {
                report.add(Test::OverlappingWordIntervals, &[row.id]);
            }
            covered_end = covered_end.max(last);
        }
    }
}
