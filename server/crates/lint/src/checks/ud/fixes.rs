//! The quick fixes that rewrite a cell, a comment or whitespace. They also apply to a block whose
//! annotation tree cannot be edited.

use treewright_base::{Fix, TextEdit, normalize_text};
use treewright_syntax::{Block, Document, UNIVERSAL_TAGS};

use super::catalog::Test;
use super::columns::{compare_ignoring_case, find_standard_misc_name};
use super::inventory::is_universal_relation;
use super::metadata::{get_value, iter_tokens};
use super::rows::{
    Lines, NO_SPACE_AFTER, UNSPECIFIED, get_entry_name, iter_entries, parse_node_id, split_entry,
};
use super::violation::{Violation, locate_slice};

/// A block with violations.
pub(super) struct FixContext<'a> {
    pub document: &'a Document,
    pub block: &'a Block,
    pub block_index: usize,
    /// Returns a `sent_id` for the block that no sentence has.
    pub create_sentence_id: &'a dyn Fn() -> String,
}

/// The title of a fix, the slice of the block that it replaces, and the new text.
type Replacement<'a> = (String, &'a str, String);

/// Returns the block-relative fix of `violation`, if its correct text follows.
pub(super) fn build_text_fix(context: &FixContext<'_>, violation: Violation) -> Option<Fix> {
    let text = &*context.block.text;
    let texts = violation.get_texts(text);
    let safe_replacement = find_normalization(context, violation.test, texts);
    let preserves_analysis = safe_replacement.is_some();
    let (title, slice, new_text) =
        safe_replacement.or_else(|| find_correction(context, violation.test, texts))?;
    let edit = TextEdit::diff_range(text, locate_slice(text, slice), &new_text)?;
    Some(Fix { title, edits: vec![edit], preserves_analysis })
}

/// Returns the replacement for a violation of `test` with `texts`, if it keeps every annotated value.
fn find_normalization<'a>(
    context: &FixContext<'a>,
    test: Test,
    [subject, detail, neighbour]: [&'a str; 3],
) -> Option<Replacement<'a>> {
    use Test::*;
    let line_ending = context.document.line_ending();
    let remove_entry = |cell, removed| join_entries(iter_entries(cell).filter(|&e| e != removed));
    let (title, slice, new_text) = match test {
        InvalidLine => ("Remove the indentation", detail, String::new()),
        EmptySentence
            if has_detached_comments(context.document, context.block_index)
                && detail.is_empty() =>
        {
            let rest =
                &context.block.text[locate_slice(&context.block.text, subject).start as usize..];
            ("Remove the blank line", rest.split_inclusive('\n').next()?, String::new())
        }
        EmptySentence => ("Remove the blank line", detail, String::new()),
        PseudoEmptyLine | TextTrailingWhitespace => {
            ("Remove the whitespace", subject, String::new())
        }
        MissingEmptyLine => ("Add the final blank line", detail, line_ending.repeat(2)),
        EmptyColumn => ("Insert `_`", subject, UNSPECIFIED.into()),
        LeadingWhitespace | TrailingWhitespace | InvalidWhitespace => {
            let trimmed = Some(subject.trim()).filter(|trimmed| !trimmed.is_empty())?;
            ("Remove the surrounding whitespace", subject, trimmed.into())
        }
        UnicodeNormalization => {
            let line = if detail.is_empty() { subject } else { detail };
            ("Normalize to NFC", line, normalize_text(line).into())
        }
        UnsortedFeatures | UnsortedFeatureValues => {
            ("Sort the features", subject, normalize_features(subject))
        }
        RepeatedFeature | RepeatedFeatureValue => {
            ("Remove the repetition", subject, normalize_features(subject))
        }
        UnsortedDeps | UnsortedDeps2 | RepeatedDeps => {
            let mut arcs: Vec<_> = iter_entries(subject).collect();
            arcs.sort_by_key(|arc| {
                split_entry(arc, b':').map(|(id, label)| (parse_node_id(id), label))
            });
            arcs.dedup();
            ("Sort DEPS and remove repetitions", subject, join_entries(arcs))
        }
        // As in `Translit=|`, the separator may be meant as a value.
        EmptyMisc | MiscExtraSpace | RepeatedMisc
            if subject.ends_with("=|") || subject.contains("=||") =>
        {
            return None;
        }
        EmptyMisc | MiscExtraSpace | RepeatedMisc => {
            ("Remove the redundant text from MISC", subject, normalize_misc(subject))
        }
        NospaceafterYes => ("Change to `SpaceAfter=No`", detail, NO_SPACE_AFTER.into()),
        SpaceafterValue if detail != "SpaceAfter=Yes" => return None,
        SpaceafterValue | SpaceafterEmptyNode | SpaceafterMwtNode => {
            ("Remove `SpaceAfter`", subject, remove_entry(subject, detail))
        }
        MissingSpaceafter if !detail.contains("SpaceAfter") && !neighbour.is_empty() => {
            ("Add `SpaceAfter=No`", detail, insert_entry(detail, NO_SPACE_AFTER))
        }
        TextFormMismatch
            if neighbour.contains(NO_SPACE_AFTER) && detail.trim_start().starts_with(subject) =>
        {
            let new_misc = remove_entry(neighbour, NO_SPACE_AFTER);
            ("Remove `SpaceAfter=No` from the previous token", neighbour, new_misc)
        }
        MissingText | MissingSentId
            if (context.block_index.checked_sub(1))
                .is_some_and(|index| has_detached_comments(context.document, index)) =>
        {
            return None;
        }
        MissingText => {
            let comment = format!("# text = {}{line_ending}", build_text(&read_lines(context)));
            ("Add the text of the tokens", &subject[..0], comment)
        }
        EmptyText => ("Add the text of the tokens", subject, build_text(&read_lines(context))),
        MissingSentId => {
            let comments = read_lines(context).comments;
            if comments.iter().any(|comment| comment.contains("sent_id")) {
                return None;
            }
            let text_comment = comments.into_iter().find(|line| get_value(line, "text").is_some());
            let comment = format!("# sent_id = {}{line_ending}", (context.create_sentence_id)());
            ("Add a sentence ID", &text_comment.unwrap_or(subject)[..0], comment)
        }
        _ => return None,
    };
    Some((title.into(), slice, new_text))
}

/// Returns whether block `index` of `document` has only comments, and the next block starts with a row.
/// The comments then belong to that sentence.
fn has_detached_comments(document: &Document, index: usize) -> bool {
    let [comments, next, ..] = &document.blocks()[index..] else { return false };
    comments.sentence.is_none()
        && comments.errors.is_empty()
        && comments.text.contains('#')
        && next.text.starts_with(|first: char| first.is_ascii_digit())
}

/// Returns the replacement for a violation of `test` with `texts` that changes or removes a value.
fn find_correction<'a>(
    context: &FixContext<'a>,
    test: Test,
    [subject, _, detail]: [&'a str; 3],
) -> Option<Replacement<'a>> {
    use Test::*;
    let add_feature =
        |entry| Some((format!("Add `{entry}`"), subject, insert_entry(subject, entry)));
    let new_value = match test {
        RepeatedWhitespace => subject.split_whitespace().collect::<Vec<_>>().join(" "),
        MwtNonemptyField | EmptyNodeNonemptyField | GoeswithLemma | GoeswithFeats => {
            UNSPECIFIED.into()
        }
        GoeswithUpos => "X".into(),
        GoeswithEdeps => format!("{detail}:goeswith"),
        UnknownUpos => {
            Some(subject.to_uppercase()).filter(|tag| UNIVERSAL_TAGS.contains(&&**tag))?
        }
        InvalidDeprel | InvalidEdeprel => {
            Some(subject.to_lowercase()).filter(|relation| is_universal_relation(relation))?
        }
        EnhancedZeroIsNotRoot => "root".into(),
        MiscAttrTypo => find_standard_misc_name(subject)?.into(),
        SlashInSentId => subject.replace('/', "-"),
        NonUniqueSentId => (context.create_sentence_id)(),
        GoeswithMissingTypo if !subject.contains("Typo=") => return add_feature("Typo=Yes"),
        FixedWithoutExtpos => {
            return add_feature(match detail {
                "advmod" => "ExtPos=ADV",
                "case" => "ExtPos=ADP",
                "cc" => "ExtPos=CCONJ",
                "det" => "ExtPos=DET",
                "mark" => "ExtPos=SCONJ",
                _ => return None,
            });
        }
        TextFormMismatch | TextExtraChars => {
            let lines = read_lines(context);
            let text = lines.comments.iter().find_map(|comment| get_value(comment, "text"))?;
            return Some((
                "Replace the text with that of the tokens".into(),
                text,
                build_text(&lines),
            ));
        }
        _ => return None,
    };
    Some((format!("Change to `{new_value}`"), subject, new_value))
}

fn read_lines<'a>(context: &FixContext<'a>) -> Lines<'a> {
    Lines::from_tree(&context.document.build_syntax_tree(context.block))
}

/// Returns the text that the tokens of `lines` spell once the other safe fixes are applied.
fn build_text(lines: &Lines<'_>) -> String {
    let tokens = iter_tokens(&lines.rows);
    let is_joined = |misc| {
        iter_entries(&normalize_misc(misc))
            .any(|entry| matches!(entry, NO_SPACE_AFTER | "NoSpaceAfter=Yes"))
    };
    let parts =
        tokens.flat_map(|row| [row.form.trim(), if is_joined(row.misc) { "" } else { " " }]);
    parts.collect::<String>().trim_end().into()
}

/// Returns the cell that has `entries`.
fn join_entries(entries: impl IntoIterator<Item = impl Into<String>>) -> String {
    let entries: Vec<String> = entries.into_iter().map(Into::into).collect();
    if entries.is_empty() { UNSPECIFIED.into() } else { entries.join("|") }
}

/// Returns `cell` with `new_entry` before the first entry that sorts after it.
fn insert_entry(cell: &str, new_entry: &str) -> String {
    let mut entries: Vec<_> = iter_entries(cell).collect();
    let index = entries.iter().position(|entry| compare_ignoring_case(entry, new_entry).is_gt());
    entries.insert(index.unwrap_or(entries.len()), new_entry);
    join_entries(entries)
}

/// Returns the FEATS `cell` with its entries and their values sorted and distinct.
fn normalize_features(cell: &str) -> String {
    let sort_values = |entry| {
        let Some((name, values)) = split_entry(entry, b'=') else { return String::from(entry) };
        let mut values: Vec<_> = values.split(',').collect();
        values.sort_by(|left, right| compare_ignoring_case(left, right));
        values.dedup();
        format!("{name}={}", values.join(","))
    };
    let entries = iter_entries(cell).filter(|entry| !entry.is_empty());
    let mut entries: Vec<_> = entries.map(sort_values).collect();
    entries.sort_by(|left, right| compare_ignoring_case(left, right));
    entries.dedup();
    join_entries(entries)
}

/// Returns the MISC `cell` without empty entries, repeated standard entries, or whitespace around
/// names and values.
fn normalize_misc(cell: &str) -> String {
    let mut entries: Vec<String> = Vec::new();
    for entry in iter_entries(cell).map(str::trim).filter(|entry| !entry.is_empty()) {
        let entry = entry.splitn(2, '=').map(str::trim).collect::<Vec<_>>().join("=");
        if find_standard_misc_name(get_entry_name(&entry)).is_none() || !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    join_entries(entries)
}
