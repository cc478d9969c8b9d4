//! Applies and validates the `[severity]` table of the settings.

use treewright_base::{Code, Finding, Severity};
use treewright_workspace::{Settings, SettingsFile, SeverityLevel};

use crate::registry::find_descriptor;

/// Returns `false` if `settings` turn `code` off.
pub(crate) fn is_code_enabled(settings: &Settings, code: Code) -> bool {
    match settings.severity.get(code.name()) {
        Some(&level) => level != SeverityLevel::Off,
        None => !settings.lints.iter().any(|lint| {
            lint.severity == Some(SeverityLevel::Off)
                && lint.code == code.name()
                && find_descriptor(&lint.code).is_none()
        }),
    }
}

/// Gives each of `findings` the severity that `settings` assign to its code, and removes those whose
/// code is off.
pub(crate) fn apply_severity_overrides(settings: &Settings, findings: &mut Vec<Finding>) {
    findings.retain_mut(|finding| {
        match settings.resolve_severity(finding.code, finding.severity) {
            Some(severity) => {
                finding.severity = severity;
                true
            }
            None => false,
        }
    });
}

/// Returns a warning for each key in the `[severity]` table of `file` that is neither a built-in code
/// nor that of a project lint.
pub(crate) fn report_unknown_codes(file: &SettingsFile) -> impl Iterator<Item = Finding> {
    let unknown_keys = file.severity_keys().iter().filter(|key| {
        find_descriptor(&key.code).is_none()
            && !file.settings().lints.iter().any(|lint| lint.code == key.code)
    });
    unknown_keys.map(|key| {
        let message = format!(
            "Unknown code `{}` in `[severity]`. `treewright explain --help` lists the codes.",
            key.code
        );
        Finding::new(file.id, key.range, Code::SYNTAX, Severity::Warning, message)
    })
}
