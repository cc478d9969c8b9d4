//! The `[ud]` table of the settings. Its doc comments are descriptions in the settings schema.

use std::path::PathBuf;

#[cfg(test)]
use schemars::JsonSchema;
use serde::Deserialize;

/// The `[ud]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "a table with `level`, `language` or `data-directory`")]
pub struct UdSettings {
    /// The level of validation, with the findings of the official validator. 0 turns it off.
    #[serde(rename = "level")]
    #[cfg_attr(test, schemars(with = "u8", range(max = UdLevel::MAX)))]
    pub level: Option<UdLevel>,
    /// The ISO 639 code of the language, for levels 4 and 5. The default is in each file's name.
    #[serde(rename = "language")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub language: Option<String>,
    /// The `data` directory of UD's `tools` repository, relative to the settings file.
    #[serde(rename = "data-directory")]
    #[cfg_attr(test, schemars(with = "String"))]
    pub data_directory: Option<PathBuf>,
}

/// A level of UD validation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct UdLevel(u8);

impl UdSettings {
    /// Replaces each value that `overrides` has.
    pub(crate) fn apply_overrides(&mut self, overrides: &Self) {
        self.level = overrides.level.or(self.level);
        self.language = overrides.language.clone().or(self.language.take());
        self.data_directory = overrides.data_directory.clone().or(self.data_directory.take());
    }
}

impl UdLevel {
    /// The highest level.
    pub const MAX: u8 = 5;

    /// Returns the number, from 0 to [`MAX`](Self::MAX).
    pub fn get(self) -> u8 {
        self.0
    }
}

impl TryFrom<i64> for UdLevel {
    type Error = String;

    fn try_from(level: i64) -> Result<Self, String> {
        let level = u8::try_from(level).ok().filter(|&level| level <= Self::MAX);
        level.map(Self).ok_or_else(|| format!("expected a level from 0 to {}", Self::MAX))
    }
}
