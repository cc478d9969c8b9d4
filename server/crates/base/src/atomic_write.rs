//! Replaces a file atomically, so that a killed process, a full disk or a concurrent writer cannot
//! leave it partly written.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::{Builder, TempPath};

use crate::file_metadata::copy_metadata;

/// A pending replacement of a file. It holds an exclusive lock on the parent directory, if the
/// operating system supports one.
#[derive(Debug)]
pub struct AtomicFileWriter {
    path: PathBuf,
    directory: PathBuf,
    directory_lock: Option<File>,
}

/// The name, or name prefix, of the temporary file that is renamed to the destination.
const STAGING_FILE_NAME: &str = ".treewright-new";

/// Replaces the file at `path`, so that it contains either its old content or `bytes` after any
/// failure. A symbolic link is followed, and permissions, ownership and extended attributes are
/// preserved.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    AtomicFileWriter::acquire(path, Duration::ZERO)?.replace_file(None, bytes)
}

impl AtomicFileWriter {
    /// Locks the parent directory of `path`, waiting at most `timeout`. It then continues without
    /// the lock, so that a suspended process cannot block other writers.
    pub fn acquire(path: &Path, timeout: Duration) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let directory = path.parent().ok_or(io::ErrorKind::IsADirectory)?.to_owned();
        let directory_lock = lock_directory(&directory, timeout);
        Ok(Self { path, directory, directory_lock })
    }

    /// Writes `new_bytes` like [`write_atomically`], but fails unless the file still contains
    /// `expected_bytes`. A missing file counts as empty.
    pub fn replace_if_unchanged(self, expected_bytes: &[u8], new_bytes: &[u8]) -> io::Result<()> {
        self.replace_file(Some(expected_bytes), new_bytes)
    }

    fn replace_file(self, expected_bytes: Option<&[u8]>, bytes: &[u8]) -> io::Result<()> {
        let metadata = self.path.metadata().ok();
        // A rename would replace a pipe or a device with a regular file.
        if metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fs::write(&self.path, bytes);
        }
        if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let write_content = |mut file: &File| {
            if let Some(metadata) = &metadata {
                copy_metadata(&self.path, metadata, file)?;
            }
            file.write_all(bytes)?;
            file.sync_all()
        };
        let staging_file = self
            .stage_unnamed_file(write_content)
            .or_else(|_| self.stage_named_file(write_content))?;
        if let Some(expected_bytes) = expected_bytes
            && fs::read(&self.path).unwrap_or_default() != expected_bytes
        {
            return Err(io::Error::other("another program has just changed it; try again"));
        }
        Ok(staging_file.persist(&self.path)?)
    }

    /// Calls `write_content` on an `O_TMPFILE` file and only then links it into the directory, so a
    /// process that is killed while writing leaves no file. Returns the path of the link.
    #[cfg(target_os = "linux")]
    fn stage_unnamed_file(
        &self,
        write_content: impl Fn(&File) -> io::Result<()>,
    ) -> io::Result<TempPath> {
        use rustix::fs::{AtFlags, CWD, OFlags, linkat, open};
        use std::os::fd::AsRawFd;

        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(&self.directory, flags, 0o666.into())?);
        write_content(&file)?;
        let descriptor_path = format!("/proc/self/fd/{}", file.as_raw_fd());
        let create_link =
            |path: &Path| Ok(linkat(CWD, &descriptor_path, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
        Ok(self.prepare_staging_name().make_in(&self.directory, create_link)?.into_temp_path())
    }

    #[cfg(not(target_os = "linux"))]
    fn stage_unnamed_file(
        &self,
        _write_content: impl Fn(&File) -> io::Result<()>,
    ) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Calls `write_content` on a new temporary file, and returns its path.
    fn stage_named_file(
        &self,
        write_content: impl Fn(&File) -> io::Result<()>,
    ) -> io::Result<TempPath> {
        // `File::create_new` applies the default permissions, where tempfile would use 0o600.
        let staging_file =
            self.prepare_staging_name().make_in(&self.directory, |path| File::create_new(path))?;
        write_content(staging_file.as_file())?;
        Ok(staging_file.into_temp_path())
    }

    /// Returns the builder of the temporary file's name. With the lock held the name is fixed, and
    /// a file of that name that a killed process left is removed. Otherwise it has a random suffix.
    fn prepare_staging_name(&self) -> Builder<'static, 'static> {
        let mut builder = Builder::new();
        if self.directory_lock.is_some() {
            fs::remove_file(self.directory.join(STAGING_FILE_NAME)).ok();
            builder.rand_bytes(0);
        }
        builder.prefix(STAGING_FILE_NAME);
        builder
    }
}

/// Returns a locked handle of `directory`, or `None` after `timeout` or if locking is unsupported.
fn lock_directory(directory: &Path, timeout: Duration) -> Option<File> {
    const POLL_INTERVAL: Duration = Duration::from_millis(5);
    let start_time = Instant::now();
    let handle = File::open(directory).ok()?;
    loop {
        match handle.try_lock() {
            Ok(()) => return Some(handle),
            Err(TryLockError::WouldBlock) if start_time.elapsed() < timeout => {
                std::thread::sleep(POLL_INTERVAL);
            }
            Err(_) => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concurrently_modified_file_is_not_replaced() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a");
        let writer = AtomicFileWriter::acquire(&path, Duration::ZERO).unwrap();
        write_atomically(&path, b"concurrent").unwrap();
        assert!(writer.replace_if_unchanged(b"", b"new").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"concurrent");
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn write_removes_the_staging_file_of_a_killed_writer() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a");
        let writer = AtomicFileWriter::acquire(&path, Duration::ZERO).unwrap();
        writer.stage_named_file(|mut file| file.write_all(b"partial")).unwrap().keep().unwrap();
        drop(writer);
        write_atomically(&path, b"complete").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"complete");
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn replacement_preserves_ownership_permissions_and_extended_attributes() {
        use std::fs::Permissions;
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
        // These two calls need file system support and root. Without them the defaults are
        // compared.
        let has_attribute = xattr::set(&path, "user.annotator", b"ada").is_ok();
        chown(&path, Some(1234), Some(5678)).ok();
        let original = path.metadata().unwrap();

        write_atomically(&path, b"new").unwrap();

        let replaced = path.metadata().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!((replaced.uid(), replaced.gid()), (original.uid(), original.gid()));
        assert_eq!(replaced.mode() & 0o7777, 0o640);
        if has_attribute {
            assert_eq!(xattr::get(&path, "user.annotator").unwrap().unwrap(), b"ada");
        }
    }
}
