//! Parses a waivers file, and computes the edits that add and remove its entries. The file is never
//! regenerated, so the user's comments and formatting are preserved.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use treewright_base::{Code, Symbol, TextEdit, TextRange};

use crate::registry::parse_waivable_code;
use crate::waivers::key::WaiverKey;

const FIELD_NAMES: [&str; 4] = ["code", "sentence", "at", "reason"];

const HEADER_COMMENT: &str =
    "# Findings that this project has accepted. Keep this file in version control.";

/// A parsed waivers file. An invalid entry waives nothing, and does not affect the other entries.
#[derive(Debug, Default)]
pub(crate) struct ParsedWaivers {
    pub waivers: Vec<Waiver>,
    pub errors: Vec<WaiverParseError>,
    /// The codes of `waivers`.
    pub codes: FxHashSet<Code>,
    /// The range of the reason of each waiver, without its quotation marks.
    reason_ranges: FxHashMap<WaiverKey, TextRange>,
}

/// One valid `[[waiver]]` entry.
#[derive(Debug)]
pub(crate) struct Waiver {
    pub key: WaiverKey,
    /// The ranges of its header and of each of its fields, in text order.
    part_ranges: Vec<TextRange>,
    reason_range: TextRange,
}

#[derive(Debug)]
pub(crate) struct WaiverParseError {
    pub range: TextRange,
    pub message: String,
}

impl ParsedWaivers {
    pub fn parse(text: &str) -> Self {
        let root_table = match DeTable::parse(text) {
            Ok(root_table) => root_table.into_inner(),
            Err(error) => {
                let message =
                    format!("No waivers are in use, as this is not TOML: {}", error.message());
                return Self::from_error(error.span().unwrap_or(0..0), message);
            }
        };
        let mut file = Self::default();
        for (name, value) in &root_table {
            let is_waiver_list = name.get_ref() == "waiver" && text[value.span()].starts_with("[[");
            let Some(entries) = value.get_ref().as_array().filter(|_| is_waiver_list) else {
                let message = "This file holds only waivers. Start each with `[[waiver]]`.";
                file.errors.push(WaiverParseError::new(name.span(), message));
                continue;
            };
            for entry in entries.iter() {
                match Waiver::from_entry(entry) {
                    Ok(waiver) => {
                        file.reason_ranges.insert(waiver.key.clone(), waiver.reason_range);
                        file.codes.insert(waiver.key.code);
                        file.waivers.push(waiver);
                    }
                    Err(error) => file.errors.push(error),
                }
            }
        }
        file
    }

    /// Returns a file without waivers that has the error `message` at the bytes `range`.
    pub fn from_error(range: Range<usize>, message: String) -> Self {
        Self { errors: vec![WaiverParseError::new(range, message)], ..Self::default() }
    }

    pub fn contains(&self, key: &WaiverKey) -> bool {
        self.reason_ranges.contains_key(key)
    }

    /// Returns the range of the reason of the waiver with `key`, if there is such a waiver.
    pub fn get_reason_range(&self, key: &WaiverKey) -> Option<TextRange> {
        self.reason_ranges.get(key).copied()
    }

    /// Returns the text to append to `text`, from which this file was parsed, so that it has a waiver
    /// for each of `keys`. Every new waiver has `reason`.
    pub fn format_new_entries(&self, text: &str, keys: &[WaiverKey], reason: &str) -> String {
        let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut suffix = String::new();
        if text.is_empty() {
            suffix += HEADER_COMMENT;
        }
        if !text.ends_with('\n') {
            suffix += line_ending;
        }
        let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut added_keys = FxHashSet::default();
        for key in keys {
            if self.contains(key) || !added_keys.insert(key) {
                continue;
            }
            suffix += &format!("{line_ending}[[waiver]]{line_ending}");
            let values = [key.code.name(), &key.sentence, &key.position, &reason];
            for (field_name, value) in FIELD_NAMES.into_iter().zip(values) {
                suffix += &format!("{field_name} = {}{line_ending}", toml::Value::from(value));
            }
        }
        suffix
    }
}

impl Waiver {
    /// Returns the range of its `[[waiver]]` header.
    pub fn header_range(&self) -> TextRange {
        self.part_ranges[0]
    }

    /// Returns the edits that remove it and one preceding blank line from `text`. Comments remain.
    pub fn build_removal_edits(&self, text: &str) -> impl Iterator<Item = TextEdit> {
        self.part_ranges.iter().map(move |&part_range| {
            let mut before = text[..part_range.start as usize].trim_end_matches([' ', '\t']);
            if part_range == self.header_range()
                && let Some(trimmed) = before.strip_suffix("\r\n").or(before.strip_suffix('\n'))
                && trimmed.ends_with('\n')
            {
                before = trimmed;
            }
            let after = text[part_range.end as usize..].trim_start_matches([' ', '\t']);
            let after = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after);
            let range = TextRange::new(before.len(), text.len() - after.len());
            TextEdit { range, text: String::new() }
        })
    }

    fn from_entry(entry: &Spanned<DeValue<'_>>) -> Result<Self, WaiverParseError> {
        let mut part_ranges = vec![to_text_range(entry.span())];
        for (name, value) in entry.get_ref().as_table().into_iter().flatten() {
            if !FIELD_NAMES.contains(&&**name.get_ref()) {
                let message = "A waiver has only `code`, `sentence`, `at` and `reason`.";
                return Err(WaiverParseError::new(name.span(), message));
            }
            part_ranges.push(to_text_range(name.span()).cover(to_text_range(value.span())));
        }
        part_ranges.sort_unstable();

        let (code_name, code_range) = get_string_field(entry, "code")?;
        let code = parse_waivable_code(code_name).ok_or_else(|| {
            WaiverParseError::new(code_range, format!("A `{code_name}` finding cannot be waived."))
        })?;
        let (sentence, _) = get_string_field(entry, "sentence")?;
        let (position, _) = get_string_field(entry, "at")?;
        let (_, quoted_range) = get_string_field(entry, "reason")?;
        let key = WaiverKey {
            code,
            // A symbol has the Unicode normal form of the corpus's words.
            sentence: Symbol::new(sentence).as_str().into(),
            position: position.into(),
        };
        let reason_range = TextRange::new(quoted_range.start + 1, quoted_range.end - 1);
        Ok(Self { key, part_ranges, reason_range })
    }
}

impl WaiverParseError {
    fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range: to_text_range(range), message: message.into() }
    }
}

/// Returns the non-empty string `field_name` of `entry`, and its range with the quotation marks.
fn get_string_field<'a>(
    entry: &'a Spanned<DeValue<'_>>,
    field_name: &str,
) -> Result<(&'a str, Range<usize>), WaiverParseError> {
    if let Some(value) = entry.get_ref().get(field_name)
        && let Some(text) = value.get_ref().as_str()
        && !text.is_empty()
    {
        return Ok((text, value.span()));
    }
    let message = format!("This waiver needs its `{field_name}`, as text in quotation marks.");
    Err(WaiverParseError::new(entry.span(), message))
}

fn to_text_range(bytes: Range<usize>) -> TextRange {
    TextRange::new(bytes.start, bytes.end)
}
