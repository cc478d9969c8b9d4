//! Path normalization, display and containment queries.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use treewright_base::escape_control_characters;

/// A set of files and directories. The cost of a query does not grow with the size of the set.
#[derive(Debug, Default)]
pub struct PathSet(FxHashSet<PathBuf>);

/// Returns the absolute path that identifies the file at `path`, which need not exist. Symbolic
/// links to directories are resolved; a symbolic link to a file keeps its own path. On a
/// case-insensitive file system, existing components get their letter case on disk.
pub fn normalize_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let is_resolvable = |ancestor: &&Path| ancestor.is_dir() || !ancestor.is_symlink();
    let resolved_path = path.ancestors().filter(is_resolvable).find_map(|ancestor| {
        let suffix = path.strip_prefix(ancestor).ok()?;
        Some(canonicalize_path(ancestor).ok()?.components().chain(suffix.components()).collect())
    });
    resolved_path.unwrap_or(path)
}

/// Like [`Path::canonicalize`], without the `\\?\` prefix of Windows, which git rejects and which
/// no editor or shell shows.
pub(crate) fn canonicalize_path(path: &Path) -> io::Result<PathBuf> {
    let canonical_path = path.canonicalize()?;
    Ok(canonical_path.to_str().and_then(strip_verbatim_prefix).map_or(canonical_path, Into::into))
}

/// Returns the ordinary form of a verbatim drive or UNC `path`, and `None` for any other path.
///
/// Long paths lose the prefix too, so that every file starts with its directory. The standard
/// library restores the prefix where a system call needs it.
fn strip_verbatim_prefix(path: &str) -> Option<String> {
    let suffix = path.strip_prefix(r"\\?\")?;
    match suffix.as_bytes() {
        [drive_letter, b':', ..] if drive_letter.is_ascii_alphabetic() => Some(suffix.into()),
        _ => suffix.strip_prefix(r"UNC\").map(|share_path| format!(r"\\{share_path}")),
    }
}

/// Returns the last component of `path` for display, with control characters escaped.
pub fn format_file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    escape_control_characters(&name.to_string_lossy()).into()
}

impl PathSet {
    /// Returns the deepest member that is `path` or one of its ancestors.
    pub fn find_nearest<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|ancestor| self.0.contains(*ancestor))
    }

    /// Returns whether `path` is a member or lies below one.
    pub fn covers_path(&self, path: &Path) -> bool {
        self.find_nearest(path).is_some()
    }
}

impl<P: AsRef<Path>> FromIterator<P> for PathSet {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self(paths.into_iter().map(|path| path.as_ref().into()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::strip_verbatim_prefix;

    #[test]
    fn drives_and_network_shares_lose_the_verbatim_prefix() {
        for (path, expected) in [
            (r"\\?\C:\Users\Zoë\a.mrg", r"C:\Users\Zoë\a.mrg"),
            (r"\\?\d:\", r"d:\"),
            (r"\\?\UNC\server\share\a.mrg", r"\\server\share\a.mrg"),
        ] {
            assert_eq!(strip_verbatim_prefix(path).as_deref(), Some(expected));
        }
    }

    #[test]
    fn other_paths_have_no_ordinary_form() {
        for path in [r"\\?\Volume{1}\a.mrg", r"\\?\", r"C:\a.mrg", r"\\server\share", "/a/C:"] {
            assert_eq!(strip_verbatim_prefix(path), None, "{path}");
        }
    }
}
