//! Converts and compares document URIs.

use std::path::PathBuf;

use tower_lsp::lsp_types::Url;
use treewright_workspace::normalize_path;

/// Returns the path that identifies the document at `uri` in the workspace. An untitled document
/// gets a relative path, which no file has. Other schemes give `None`, because a URI such as `git:`
/// is a copy of a file, which must not be counted twice.
pub fn convert_uri_to_path(uri: &Url) -> Option<PathBuf> {
    match uri.scheme() {
        "file" => Some(normalize_path(&uri.to_file_path().ok()?)),
        "untitled" => Some(uri.as_str().replace('/', "%2F").into()),
        _ => None,
    }
}

/// Whether two URIs differ at most in their percent-encoding. Symbolic links are not resolved.
pub fn is_same_uri(first: &Url, second: &Url) -> bool {
    first == second
        || first.scheme() == second.scheme()
            && first.to_file_path().is_ok_and(|path| second.to_file_path() == Ok(path))
}
