//! The files of a cache directory, whose modification times record their last use.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A file that has been neither read nor written for this long is deleted.
pub const MAX_CACHE_FILE_AGE: Duration = Duration::from_secs(60 * 24 * 60 * 60);

/// A regular file in a cache directory.
pub struct CacheFile {
    /// The path, starting with the directory.
    pub path: PathBuf,
    /// The size in bytes.
    pub size: u64,
    /// The time of the last write, or of the last call of [`mark_file_used`].
    pub last_use_time: SystemTime,
}

/// Returns the regular files in `directory`, most recently used first.
pub fn list_cache_files(directory: &Path) -> io::Result<Vec<CacheFile>> {
    let describe_entry = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        let last_use_time = metadata.modified().ok()?;
        Some(CacheFile { path: entry.path(), size: metadata.len(), last_use_time })
    };
    let mut files: Vec<_> = directory.read_dir()?.filter_map(describe_entry).collect();
    files.sort_by_key(|file| Reverse(file.last_use_time));
    Ok(files)
}

/// Deletes those of `files`, which are most recently used first, that `is_obsolete` selects, that
/// have expired, or that do not fit in `max_total_size` bytes.
pub fn evict_cache_files(
    files: &[CacheFile],
    max_total_size: u64,
    is_obsolete: impl Fn(&CacheFile) -> bool,
) {
    let mut retained_size = 0;
    for file in files {
        let is_expired = file.last_use_time.elapsed().is_ok_and(|age| age > MAX_CACHE_FILE_AGE);
        if is_obsolete(file) || is_expired || retained_size + file.size > max_total_size {
            // Another process may have deleted the file already.
            fs::remove_file(&file.path).ok();
        } else {
            retained_size += file.size;
        }
    }
}

/// Records that the file at `path` was used now. A read-only cache is still usable, so a failure is
/// ignored.
pub fn mark_file_used(path: &Path) {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.set_modified(SystemTime::now())).ok();
}

/// Creates `directory` if it is missing, and makes it inaccessible to other users, because cached
/// files reveal the words of a corpus.
pub fn create_private_directory(directory: &Path) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    restrict_to_owner(directory)
}

/// Removes the permissions of the group and of others from `path`.
#[cfg(unix)]
pub fn restrict_to_owner(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let owner_mode = fs::metadata(path)?.permissions().mode() & 0o700;
    fs::set_permissions(path, fs::Permissions::from_mode(owner_mode))
}

/// Does nothing: on Windows, files inherit the access control list of the user's profile.
#[cfg(not(unix))]
pub fn restrict_to_owner(_path: &Path) -> io::Result<()> {
    Ok(())
}
