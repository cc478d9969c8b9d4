//! A loaded settings file.

use std::path::Path;
use std::sync::Arc;

use ropey::Rope;
use treewright_base::{Code, FileId, Finding};

use super::parsing::{LintRanges, ParsedSettings, SeverityKey};
use super::values::Settings;

/// The name of the file that marks the root of a corpus and holds its settings.
pub const SETTINGS_FILE: &str = "treewright.toml";

/// A settings file as it was last read from disk. Unsaved changes in the editor do not apply.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingsFile {
    /// The ID of the file.
    pub id: FileId,
    /// The normalized path.
    pub path: Arc<Path>,
    /// The saved text, which is empty if the file could not be read.
    pub text: Rope,
    pub(crate) parsed: ParsedSettings,
}

impl SettingsFile {
    /// Parses `text` as the content of the settings file `id` at `path`.
    pub fn from_text(id: FileId, path: &Path, text: &str) -> Self {
        let mut parsed = ParsedSettings::from_toml(text);
        parsed.settings.source_path = Some(path.into());
        Self { id, path: path.into(), text: text.into(), parsed }
    }

    /// Returns the valid settings of the file.
    pub fn settings(&self) -> &Settings {
        &self.parsed.settings
    }

    /// Returns the keys of the `[severity]` table, in text order.
    pub fn severity_keys(&self) -> &[SeverityKey] {
        &self.parsed.severity_keys
    }

    /// Returns the ranges of each of the lints in [`settings`](Self::settings).
    pub fn lint_ranges(&self) -> &[LintRanges] {
        &self.parsed.lint_ranges
    }

    /// Returns a `syntax` finding for each unknown key, invalid value or read error, in text order.
    pub fn collect_findings(&self) -> Vec<Finding> {
        (self.parsed.errors.iter())
            .map(|error| {
                Finding::new(self.id, error.range, Code::SYNTAX, error.severity, &error.message)
            })
            .collect()
    }
}
