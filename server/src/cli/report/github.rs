//! The `github` report format: findings as workflow commands for GitHub Actions.

use std::path::{MAIN_SEPARATOR, Path};

use treewright_base::{Finding, Severity};
use treewright_workspace::normalize_path;

use crate::cli::location::{LocatedFinding, SourceLocation};
use crate::sanitize::sanitize_line;

/// Formats `located` as an annotation. The message repeats the location, because GitHub shows only
/// the message in the log, and attaches only the first ten annotations of each level to files.
pub fn format_annotation(located: &LocatedFinding<'_>) -> String {
    let Finding { severity, code, message, .. } = &located.finding;
    let SourceLocation { display_path, line, column, .. } = &located.location;
    let level = if *severity == Severity::Information { "notice" } else { severity.name() };
    let path = resolve_repository_path(display_path);
    let reference = match located.related_locations.first() {
        Some(related) => {
            let related_path = resolve_repository_path(&related.display_path);
            format!(" See {related_path}:{}:{}.", related.line, related.column)
        }
        None => String::new(),
    };
    let message = format!("{path}:{line}:{column}: {message}{reference}").replace('%', "%25");
    let escaped_path = path.replace('%', "%25").replace(':', "%3A").replace(',', "%2C");
    let properties = format!("file={escaped_path},line={line},col={column},title={code}");
    format!("::{}", sanitize_line(&format!("{level} {properties}::{message}")))
}

/// Converts `display_path`, which is absolute or relative to the current directory, to a path
/// relative to its repository. Returns it unchanged if it is in no repository.
fn resolve_repository_path(display_path: &str) -> String {
    let path = normalize_path(Path::new(".")).join(display_path);
    let github_workspace = std::env::var_os("GITHUB_WORKSPACE")
        .filter(|value| !value.is_empty())
        .map(|value| normalize_path(Path::new(&value)))
        .filter(|directory| path.starts_with(directory));
    let mut repositories = path.ancestors().filter(|directory| directory.join(".git").exists());
    let root = match github_workspace.as_deref() {
        // The checkout may be in a subdirectory of the workspace, and may contain submodules.
        Some(directory) => {
            repositories.filter(|root| root.starts_with(directory)).last().or(Some(directory))
        }
        None => repositories.next(),
    };
    match root.and_then(|root| path.strip_prefix(root).ok()) {
        Some(relative_path) => relative_path.to_string_lossy().replace(MAIN_SEPARATOR, "/"),
        None => display_path.into(),
    }
}
