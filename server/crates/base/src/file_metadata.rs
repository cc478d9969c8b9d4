//! Copies the ownership, permissions and extended attributes of a file to its replacement.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Applies `metadata` and the extended attributes of `source_path` to `target`. An owner, group or
/// attribute that the process is not permitted to set is skipped.
#[cfg(unix)]
pub(crate) fn copy_metadata(
    source_path: &Path,
    metadata: &Metadata,
    target: &File,
) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    // Only a privileged process can change the owner, but any member of a group can assign it.
    ignore_unpermitted(fchown(target, None, Some(metadata.gid())))?;
    ignore_unpermitted(copy_extended_attributes(source_path, target))?;
    target.set_permissions(metadata.permissions())?;
    ignore_unpermitted(fchown(target, Some(metadata.uid()), None))
}

/// Applies the permissions in `metadata` to `target`.
#[cfg(not(unix))]
pub(crate) fn copy_metadata(
    _source_path: &Path,
    metadata: &Metadata,
    target: &File,
) -> io::Result<()> {
    target.set_permissions(metadata.permissions())
}

#[cfg(unix)]
fn copy_extended_attributes(source_path: &Path, target: &File) -> io::Result<()> {
    use xattr::FileExt;

    let names: Vec<_> = xattr::list(source_path)?.collect();
    // A new file inherits its directory's default ACL, which the source may not have.
    for name in target.list_xattr()?.filter(|name| !names.contains(name)) {
        ignore_unpermitted(target.remove_xattr(name))?;
    }
    for name in names {
        let result = xattr::get(source_path, &name)
            .and_then(|value| value.map_or(Ok(()), |value| target.set_xattr(&name, &value)));
        ignore_unpermitted(result)?;
    }
    Ok(())
}

/// Discards errors that mean a missing privilege or file system feature. An ID that is unmapped in
/// a user namespace gives `InvalidInput`.
#[cfg(unix)]
fn ignore_unpermitted(result: io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    use rustix::io::Errno;

    match result {
        Err(error)
            if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported)
                || Errno::from_io_error(&error) == Some(Errno::NOTSUP) =>
        {
            Ok(())
        }
        result => result,
    }
}
