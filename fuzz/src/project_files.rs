//! The properties of settings files, waivers files and plain text.

use std::fs;
use std::path::Path;

use treewright_base::{Code, FileId, Finding};
use treewright_lint::{LintedWorkspace, WaiverKey, add_waivers};
use treewright_syntax::read_plain_text;
use treewright_workspace::{SETTINGS_FILE, Scope, SettingsFile, WAIVERS_FILE, normalize_path};

use crate::assertions::assert_valid_range;

/// Reads `text` as a settings file, as plain text, and as a waivers file.
pub fn check_project_files(text: &str) {
    let settings_file = SettingsFile::from_text(FileId(0), Path::new(SETTINGS_FILE), text);
    for finding in settings_file.collect_findings() {
        assert_valid_range(text, finding.range);
    }
    for key in settings_file.severity_keys() {
        assert_valid_range(text, key.range);
    }
    assert!(read_plain_text(text).iter().all(|words| !words.is_empty()));
    // Waivers are read from disk, which is too slow for every input.
    if text.contains("waiver") {
        check_waivers_file(text);
    }
}

/// Checks that adding a waiver to `text` only appends to it, and that pruning leaves no unused
/// waiver and no new syntax error.
fn check_waivers_file(text: &str) {
    let directory = tempfile::tempdir().unwrap();
    let root = normalize_path(directory.path());
    let path = root.join(WAIVERS_FILE);
    let load_workspace =
        || LintedWorkspace::load(Scope { paths: vec![root.clone()], ..Scope::default() });
    let collect_findings = || -> Vec<Finding> {
        let workspace = load_workspace();
        workspace.collect_findings(workspace.vfs().find_file_id(&path).unwrap())
    };
    fs::write(&path, text).unwrap();
    let old_findings = collect_findings();
    for finding in &old_findings {
        assert_valid_range(text, finding.range);
    }

    let key =
        WaiverKey { code: Code::CONTRADICTION, sentence: "a \"b\"".into(), position: "1".into() };
    let reason = text.lines().last().filter(|line| !line.trim().is_empty()).unwrap_or("reason");
    let result = add_waivers(&path, &[key], reason);
    let new_text = fs::read_to_string(&path).unwrap();
    assert!(new_text.starts_with(text) && (result.is_ok() || new_text == text));

    load_workspace().prune_waivers(&path).unwrap();
    let is_syntax_error = |finding: &Finding| finding.code == Code::SYNTAX;
    let old_error_count = old_findings.into_iter().filter(is_syntax_error).count();
    let new_findings = collect_findings();
    assert!(new_findings.iter().all(is_syntax_error), "{new_findings:?}");
    assert!(new_findings.len() <= old_error_count, "{new_findings:?}");
}
