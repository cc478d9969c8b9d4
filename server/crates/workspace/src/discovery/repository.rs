//! The parts of a git repository that decide which files are ignored.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::disk::read_text;

/// The name of the directory or file that marks the root of a working tree.
pub(crate) const GIT_MARKER: &str = ".git";

/// A git working tree.
pub(super) struct Repository {
    root: PathBuf,
    git_directory: PathBuf,
    /// Loaded on first use. `None` if the index cannot be listed.
    tracked_paths: OnceCell<Option<BTreeSet<PathBuf>>>,
}

impl Repository {
    /// Returns the repository whose working tree starts at `root`, if there is one.
    pub fn from_root(root: &Path) -> Option<Self> {
        let marker = root.join(GIT_MARKER);
        marker.exists().then(|| Self {
            root: root.into(),
            // In a submodule or a linked worktree, the marker is a file that names the directory.
            git_directory: read_path_file(&marker, "gitdir:").unwrap_or(marker),
            tracked_paths: OnceCell::new(),
        })
    }

    /// Returns the path of `info/exclude`, which linked worktrees share.
    pub fn get_exclude_file(&self) -> PathBuf {
        let common_directory = read_path_file(&self.git_directory.join("commondir"), "");
        common_directory.as_ref().unwrap_or(&self.git_directory).join("info/exclude")
    }

    /// Returns whether `path` is or contains a tracked file. If the index cannot be listed, every
    /// path counts as tracked, so that no tracked file is hidden.
    pub fn is_tracked(&self, path: &Path) -> bool {
        let tracked_paths = self.tracked_paths.get_or_init(|| {
            let log_error = |error: &io::Error| {
                let root = self.root.display();
                tracing::warn!("gitignore rules are off in {root}: `git ls-files` failed: {error}");
            };
            self.list_tracked_paths().inspect_err(log_error).ok()
        });
        let (Some(tracked_paths), Ok(path)) = (tracked_paths, path.strip_prefix(&self.root)) else {
            return true;
        };
        let first_candidate = tracked_paths.range(path.to_owned()..).next();
        first_candidate.is_some_and(|tracked| tracked.starts_with(path))
    }

    /// Returns the paths in the index, relative to the root.
    fn list_tracked_paths(&self) -> io::Result<BTreeSet<PathBuf>> {
        let index_file = self.git_directory.join("index");
        if !index_file.try_exists()? {
            return Ok(BTreeSet::new());
        }
        let output =
            create_git_command(&self.root).args(["ls-files", "--cached", "-z"]).output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim()));
        }
        let names = output.stdout.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        Ok(names.map(decode_path).collect())
    }
}

/// Returns a git command, without its subcommand, for the working tree at `root`.
///
/// The repository's config is untrusted. Reading the index or an object can start two programs that
/// it names: the file system monitor, and the transport of a partial clone's lazy fetch.
pub(crate) fn create_git_command(root: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .args(["--no-pager", "-c", "core.fsmonitor=", "-C"])
        .arg(root)
        .args(["--git-dir", GIT_MARKER, "--work-tree", "."])
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_ALLOW_PROTOCOL", "")
        // A git hook inherits these, and they may describe another repository.
        .env_remove("GIT_INDEX_FILE")
        .env_remove("GIT_COMMON_DIR")
        .env_remove("GIT_OBJECT_DIRECTORY");
    command
}

/// Returns the path that follows `prefix` in `file`, resolved against the directory of `file`.
fn read_path_file(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = file.is_file().then(|| read_text(file))?.ok()?;
    Some(file.parent()?.join(text.strip_prefix(prefix)?.trim()))
}

pub(crate) fn decode_path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return OsStr::new(&*String::from_utf8_lossy(bytes)).into();
}
