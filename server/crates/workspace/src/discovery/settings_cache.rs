//! Finds the settings that apply to a path, reading each settings file once.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ropey::Rope;

use super::ancestor_search::AncestorSearch;
use crate::disk::read_text;
use crate::settings::file::SETTINGS_FILE;
use crate::settings::parsing::ParsedSettings;
use crate::settings::values::Settings;

/// The settings files that have been read during one scan.
pub(super) struct SettingsCache {
    projects: AncestorSearch,
    /// The text and the parse result of each file.
    pub files: BTreeMap<Arc<Path>, (Rope, ParsedSettings)>,
}

impl SettingsCache {
    pub fn new() -> Self {
        Self { projects: AncestorSearch::for_projects(), files: BTreeMap::new() }
    }

    /// Returns the settings of the nearest settings file above `file`, or else the defaults.
    pub fn get_settings(&mut self, file: &Path) -> &Settings {
        let Some(project) = self.projects.find_above(file) else { return Settings::get_defaults() };
        let entry = self.files.entry(project.join(SETTINGS_FILE).into());
        let (_, parsed) = entry.or_insert_with_key(|path| read_settings_file(path));
        &parsed.settings
    }
}

fn read_settings_file(path: &Path) -> (Rope, ParsedSettings) {
    let (text, mut parsed) = match read_text(path) {
        Ok(text) => (Rope::from_str(&text), ParsedSettings::from_toml(&text)),
        Err(error) => (Rope::new(), ParsedSettings::from_error(0..0, error.to_string())),
    };
    parsed.settings.source_path = Some(path.into());
    (text, parsed)
}
