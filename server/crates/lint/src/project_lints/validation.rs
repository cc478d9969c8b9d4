//! Reports the invalid `[[lints]]` entries of a settings file.

use treewright_base::Finding;
use treewright_workspace::SettingsFile;

use crate::project_lints::definition::validate_lint;

/// Returns a `syntax` finding for each lint of `file` that does not compile.
pub(crate) fn report_invalid_lints(file: &SettingsFile) -> impl Iterator<Item = Finding> {
    let lints = file.settings().lints.iter().zip(file.lint_ranges()).enumerate();
    lints.filter_map(|(index, (lint, ranges))| {
        let error = validate_lint(file.settings(), index).err()?;
        let value_range = *ranges.get(error.key)?;
        let value = match error.key {
            "query" => &lint.query,
            "message" => &lint.message,
            "fix" => lint.fix.as_deref().unwrap_or_default(),
            _ => "",
        };
        // The offsets in a value that is written with escapes differ from those in the file.
        let source = file.text.byte_slice(value_range.to_range()).to_string();
        let range = match source.find(value).filter(|_| !value.is_empty()) {
            Some(offset) => error.cause.range.offset_by(value_range.start as usize + offset),
            None => value_range,
        };
        Some(Finding::syntax_error(file.id, range, error.to_string()))
    })
}
