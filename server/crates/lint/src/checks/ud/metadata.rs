//! Level 2: the comments of a sentence, and the agreement of `# text` with its tokens.

use super::catalog::Test;
use super::rows::{Lines, NO_SPACE_AFTER, Row, RowId, iter_entries, parse_number};
use super::violation::Report;

/// The comments that are compared between sentences.
#[derive(Default)]
pub(super) struct Metadata<'a> {
    pub sentence_id: Option<&'a str>,
    pub parallel_id: Option<&'a str>,
    /// A `newdoc` or `newpar` comment.
    pub paragraph_start: Option<&'a str>,
}

/// The parts of a `parallel_id` such as `pud/n01/alt2part1`.
#[derive(Clone, Copy)]
pub(super) struct ParallelId<'a> {
    /// The corpus and the sentence, such as `pud/n01`.
    pub base: &'a str,
    pub alternative: Option<usize>,
    pub part: Option<usize>,
}

impl<'a> ParallelId<'a> {
    pub fn parse(id: &'a str) -> Option<Self> {
        let mut segments = id.splitn(3, '/');
        let (corpus, sentence, suffix) = (segments.next()?, segments.next()?, segments.next());
        let is_sentence_byte = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
        let is_valid = !corpus.is_empty()
            && corpus.bytes().all(|byte| byte.is_ascii_lowercase())
            && !sentence.is_empty()
            && sentence.bytes().all(is_sentence_byte)
            && suffix != Some("");
        let suffix = suffix.unwrap_or_default();
        let (alternative, part) = suffix.split_at(suffix.find("part").unwrap_or(suffix.len()));
        let parse_counter = |text: &str, prefix| match text {
            "" => Some(None),
            _ => parse_number(text.strip_prefix(prefix)?).filter(|&number| number > 0).map(Some),
        };
        is_valid.then_some(Self {
            base: &id[..corpus.len() + 1 + sentence.len()],
            alternative: parse_counter(alternative, "alt")?,
            part: parse_counter(part, "part")?,
        })
    }
}

/// Checks the comments of `lines`, which have at least one row.
pub(super) fn check_metadata<'a>(lines: &Lines<'a>, report: &mut Report<'a>) -> Metadata<'a> {
    let first_id = lines.rows[0].id;
    let is_sentence_id = |id: &str| !id.is_empty() && !id.contains(char::is_whitespace);
    let sentence_ids = collect_ids(lines, "sent_id", is_sentence_id, Test::InvalidSentId, report);
    let sentence_id = get_single(&sentence_ids, Test::MultipleSentId, report);
    if sentence_ids.is_empty() {
        report.add(Test::MissingSentId, &[first_id]);
    }
    if let Some(id) = sentence_id.filter(|id| id.contains('/')) {
        report.add(Test::SlashInSentId, &[id]);
    }
    let is_parallel_id = |id: &str| ParallelId::parse(id).is_some();
    let parallel_ids =
        collect_ids(lines, "parallel_id", is_parallel_id, Test::InvalidParallelId, report);
    let parallel_id = get_single(&parallel_ids, Test::MultipleParallelId, report);

    let mut paragraph_start = None;
    for (key, test) in [("newdoc", Test::MultipleNewdoc), ("newpar", Test::MultipleNewpar)] {
        // Like the official validator, this ignores the form `# newpar id = …`.
        let is_start = |comment: &&str| {
            let mut fields = comment[1..].split_whitespace();
            fields.next() == Some(key) && fields.nth(1).is_none()
        };
        let comments: Vec<_> = lines.comments.iter().copied().filter(is_start).collect();
        get_single(&comments, test, report);
        paragraph_start = paragraph_start.or(comments.first().copied());
    }

    let texts: Vec<_> = lines.comments.iter().filter_map(|line| get_value(line, "text")).collect();
    if texts.is_empty() {
        report.add(Test::MissingText, &[first_id]);
    }
    if let Some(text) = get_single(&texts, Test::MultipleText, report) {
        if text.is_empty() {
            report.add(Test::EmptyText, &[text]);
        } else if text.ends_with(char::is_whitespace) {
            report.add(Test::TextTrailingWhitespace, &[&text[text.trim_end().len()..]]);
        }
        check_spacing_entries(&lines.rows, report);
        check_text(text, &lines.rows, report);
    }
    Metadata { sentence_id, parallel_id, paragraph_start }
}

/// Returns the value of `comment` if it has the form `# key = value`.
pub(super) fn get_value<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let suffix = comment[1..].trim_start().strip_prefix(key)?;
    Some(suffix.trim_start().strip_prefix('=')?.trim_start())
}

/// Returns each of `rows` with whether it is a token: a multiword token, or a word outside any.
fn classify_tokens<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = (&'r Row<'a>, bool)> {
    let mut covered_ids = 0..0;
    rows.iter().map(move |row| match row.kind {
        Some(RowId::Range(first, last)) => {
            covered_ids = first..last + 1;
            (row, true)
        }
        Some(RowId::Word(id)) => (row, !covered_ids.contains(&id)),
        _ => (row, false),
    })
}

/// Returns those of `rows` that are part of the text.
pub(super) fn iter_tokens<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r Row<'a>> {
    classify_tokens(rows).filter_map(|(row, is_token)| is_token.then_some(row))
}

/// Returns the values of the comments `key` that `is_valid` accepts, and reports any other comment
/// that starts with `key` as a violation of `test`.
fn collect_ids<'a>(
    lines: &Lines<'a>,
    key: &str,
    is_valid: impl Fn(&str) -> bool,
    test: Test,
    report: &mut Report<'a>,
) -> Vec<&'a str> {
    let mut ids = Vec::new();
    for comment in lines.comments.iter().filter(|line| line[1..].trim_start().starts_with(key)) {
        match get_value(comment, key).filter(|id| is_valid(id)) {
            Some(id) => ids.push(id),
            None => report.add(test, &[comment]),
        }
    }
    ids
}

/// Returns the only one of `values`, and reports a second as a violation of `test`.
fn get_single<'a>(values: &[&'a str], test: Test, report: &mut Report<'a>) -> Option<&'a str> {
    if let [_, second, ..] = values {
        report.add(test, &[second]);
        return None;
    }
    values.first().copied()
}

fn check_spacing_entries<'a>(rows: &[Row<'a>], report: &mut Report<'a>) {
    for (row, is_token) in classify_tokens(rows) {
        for entry in iter_entries(row.misc) {
            let test = match entry {
                "NoSpaceAfter=Yes" => Test::NospaceafterYes,
                NO_SPACE_AFTER if is_token => continue,
                NO_SPACE_AFTER if row.is_empty_node() => Test::SpaceafterEmptyNode,
                NO_SPACE_AFTER => Test::SpaceafterMwtNode,
                _ if entry.starts_with("SpaceAfter=") => Test::SpaceafterValue,
                _ => continue,
            };
            report.add(test, &[row.misc, entry]);
        }
    }
}

/// Checks that the tokens among `rows` reproduce `text`. Only the first mismatch is reported.
fn check_text<'a>(text: &'a str, rows: &[Row<'a>], report: &mut Report<'a>) {
    let (mut remainder, mut has_mismatch) = (text, false);
    let mut previous_misc = &text[..0];
    let mut tokens = iter_tokens(rows).peekable();
    while let Some(token) = tokens.next() {
        let Some(suffix) = remainder.strip_prefix(token.form) else {
            if !std::mem::replace(&mut has_mismatch, true) {
                report.add(Test::TextFormMismatch, &[token.form, remainder, previous_misc]);
            }
            continue;
        };
        (remainder, previous_misc) = (suffix, token.misc);
        if token.has_space_after() {
            remainder = suffix.trim_start();
            if !suffix.is_empty() && remainder.len() == suffix.len() {
                let joined_token = tokens.peek().filter(|next| suffix.starts_with(next.form));
                let joined_form = joined_token.map_or(&text[..0], |next| next.form);
                report.add(Test::MissingSpaceafter, &[token.form, token.misc, joined_form]);
            }
        }
    }
    if !remainder.is_empty() {
        report.add(Test::TextExtraChars, &[remainder]);
    }
}
