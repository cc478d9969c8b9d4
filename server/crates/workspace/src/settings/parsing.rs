//! Parses a settings file. An invalid entry is reported and skipped, and the others still apply.

use std::collections::BTreeMap;
use std::ops::Range;

use ignore::gitignore::GitignoreBuilder;
use serde::Deserialize;
use toml::{Spanned, Table, Value};
use treewright_base::{Severity, TextRange};

use super::values::{LintSettings, Settings, SeverityLevel};

/// The result of parsing the text of a settings file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ParsedSettings {
    pub settings: Settings,
    /// In text order.
    pub errors: Vec<SettingsError>,
    /// In text order. Ranges are kept out of `settings`, so that editing a comment does not make
    /// the settings unequal and reload the corpus.
    pub severity_keys: Vec<SeverityKey>,
    /// One for each of the lints in `settings`.
    pub lint_ranges: Vec<LintRanges>,
}

/// The range of the value of each key of a `[[lints]]` entry, with its quotation marks.
pub type LintRanges = BTreeMap<String, TextRange>;

/// An unknown key, an invalid value, or text that cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SettingsError {
    pub range: TextRange,
    pub severity: Severity,
    pub message: String,
}

/// A key of the `[severity]` table. It is not compared with the codes that exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeverityKey {
    /// The name of the code, without quotes.
    pub code: String,
    /// The range of the key in the settings file.
    pub range: TextRange,
}

type SpannedTable = BTreeMap<Spanned<String>, Value>;

/// The part of a settings file whose nested keys need ranges.
#[derive(Deserialize)]
struct SeveritySection {
    severity: SpannedTable,
}

type LintEntry = Spanned<BTreeMap<Spanned<String>, Spanned<Value>>>;

/// The `[[lints]]` entries, whose keys and values need ranges.
#[derive(Deserialize)]
struct LintsSection {
    lints: Vec<LintEntry>,
}

impl Settings {
    /// Returns the valid settings in `text`. [`SettingsFile`](crate::SettingsFile) also reports the
    /// invalid ones.
    pub fn from_toml(text: &str) -> Self {
        ParsedSettings::from_toml(text).settings
    }
}

impl ParsedSettings {
    pub fn from_toml(text: &str) -> Self {
        let entries: SpannedTable = match toml::from_str(text) {
            Ok(entries) => entries,
            Err(error) => {
                let message =
                    format!("No settings are in use, as this is not TOML: {}", error.message());
                return Self::from_error(error.span().unwrap_or(0..0), message);
            }
        };
        let mut parsed = Self::default();
        let mut valid_entries = Table::new();
        for (key, mut value) in entries {
            if key.get_ref() == "severity"
                && let Ok(section) = toml::from_str::<SeveritySection>(text)
            {
                value = parsed.validate_severity_table(section.severity).into();
            }
            if key.get_ref() == "lints"
                && let Ok(section) = toml::from_str::<LintsSection>(text)
            {
                let entries = section.lints.iter().filter_map(|entry| parsed.validate_lint(entry));
                value = Value::Array(entries.map(Value::Table).collect());
            }
            if parsed.validate_entry(&key, &value) {
                valid_entries.insert(key.into_inner(), value);
            }
        }
        parsed.settings = valid_entries.try_into().unwrap_or_default();
        parsed.errors.sort_by_key(|error| error.range);
        parsed.severity_keys.sort_by_key(|key| key.range);
        parsed
    }

    /// Returns the default settings with one error, for a file that cannot be parsed at all.
    pub fn from_error(range: Range<usize>, message: String) -> Self {
        let mut parsed = Self::default();
        parsed.add_error(range, Severity::Error, message);
        parsed
    }

    /// Reports an unknown `key` or an invalid `value`, and returns whether the entry applies.
    fn validate_entry(&mut self, key: &Spanned<String>, value: &Value) -> bool {
        let name = key.get_ref();
        if !Settings::KEYS.contains(&name.as_str()) {
            let known_keys = Settings::KEYS.map(|known_key| format!("`{known_key}`")).join(", ");
            let message = format!("Unknown setting `{name}`. The settings are {known_keys}.");
            self.add_error(key.span(), Severity::Warning, message);
            return false;
        }
        match Table::from_iter([(name.clone(), value.clone())]).try_into::<Settings>() {
            Ok(settings) => {
                // The other patterns of `exclude` still apply.
                if let Err(error) = validate_patterns(&settings.exclude) {
                    self.add_value_error(key, &error.to_string());
                }
                true
            }
            Err(error) => {
                self.add_value_error(key, error.message());
                false
            }
        }
    }

    /// Records the keys of `entries`, reports their invalid values, and returns the valid entries.
    fn validate_severity_table(&mut self, entries: SpannedTable) -> Table {
        let mut valid_entries = Table::new();
        for (key, value) in entries {
            let range = TextRange::new(key.span().start, key.span().end);
            self.severity_keys.push(SeverityKey { code: key.get_ref().clone(), range });
            if SeverityLevel::deserialize(value.clone()).is_ok() {
                valid_entries.insert(key.into_inner(), value);
            } else {
                self.add_value_error(&key, "expected `error`, `warning`, `info` or `off`");
            }
        }
        valid_entries
    }

    /// Returns the table of `entry` and records its ranges, or reports why it is invalid.
    fn validate_lint(&mut self, entry: &LintEntry) -> Option<Table> {
        let to_pair = |(key, value): (&Spanned<String>, &Spanned<Value>)| {
            (key.get_ref().clone(), value.get_ref().clone())
        };
        // A lint's required keys are strings, so each key can be validated on its own.
        let required_entries = ["code", "query", "message"].map(|key| (key.into(), "".into()));
        for (key, value) in entry.get_ref() {
            let table =
                Table::from_iter(required_entries.iter().cloned().chain([to_pair((key, value))]));
            if let Err(error) = table.try_into::<LintSettings>() {
                self.add_value_error(key, error.message());
                return None;
            }
        }
        let table = Table::from_iter(entry.get_ref().iter().map(to_pair));
        if let Err(error) = table.clone().try_into::<LintSettings>() {
            let message = format!("This lint is incomplete: {}", error.message());
            self.add_error(entry.span(), Severity::Error, message);
            return None;
        }
        let ranges = entry.get_ref().iter().map(|(key, value)| {
            (key.get_ref().clone(), TextRange::new(value.span().start, value.span().end))
        });
        self.lint_ranges.push(ranges.collect());
        Some(table)
    }

    fn add_value_error(&mut self, key: &Spanned<String>, reason: &str) {
        let message = format!("`{}` has a wrong value: {reason}", key.get_ref());
        self.add_error(key.span(), Severity::Error, message);
    }

    fn add_error(&mut self, range: Range<usize>, severity: Severity, message: String) {
        let range = TextRange::new(range.start, range.end);
        self.errors.push(SettingsError { range, severity, message });
    }
}

/// Returns the error of the first of `patterns` that is not valid gitignore syntax.
fn validate_patterns(patterns: &[String]) -> Result<(), ignore::Error> {
    let mut builder = GitignoreBuilder::new("");
    for pattern in patterns {
        builder.add_line(None, pattern)?;
    }
    Ok(())
}
