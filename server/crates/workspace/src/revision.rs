//! Reads files as a git commit has them. No filter, hook or transport of the repository is run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::discovery::repository::{GIT_MARKER, create_git_command, decode_path};
use crate::disk::{MAX_FILE_SIZE, ReadError};

/// A commit of a repository, and its regular files.
#[derive(Debug)]
pub struct Revision {
    name: String,
    root: PathBuf,
    /// The object ID of each file, by its absolute path.
    object_ids: BTreeMap<PathBuf, String>,
}

/// The reason why a revision cannot be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum RevisionError {
    #[error("{} is not in a git repository", .0.display())]
    NoRepository(PathBuf),
    #[error("`{name}` is not a commit, branch or tag of the repository at {}", .root.display())]
    UnknownRevision { name: String, root: PathBuf },
    #[error("cannot run git: {0}")]
    Git(#[from] io::Error),
    #[error("{} at `{name}`: {cause}", .path.display())]
    UnreadableFile { path: PathBuf, name: String, cause: ReadError },
}

/// Returns the root of the innermost working tree that contains the normalized `path`.
pub fn find_repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|directory| directory.join(GIT_MARKER).exists())
}

impl Revision {
    /// Resolves the revision `name` in the repository that contains the normalized `path`.
    pub fn resolve(path: &Path, name: &str) -> Result<Self, RevisionError> {
        let root = find_repository_root(path).ok_or(RevisionError::NoRepository(path.into()))?;
        // `name` follows `--end-of-options`, and later commands get only the object ID.
        let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
        let commit =
            run_git(create_git_command(root).args(arguments).arg(format!("{name}^{{commit}}")))?
                .and_then(|output| String::from_utf8(output).ok())
                .filter(|id| id.trim().bytes().all(|byte| byte.is_ascii_hexdigit()))
                .ok_or(RevisionError::UnknownRevision { name: name.into(), root: root.into() })?;
        let listing =
            run_git(create_git_command(root).args(["ls-tree", "-r", "-z", commit.trim()]))?;
        let parse_entry = |entry: &[u8]| {
            let (header, name) = entry.split_at(entry.iter().position(|&byte| byte == b'\t')?);
            // The mode of a regular file is 100644 or 100755.
            let header = str::from_utf8(header).ok().filter(|header| header.starts_with("100"))?;
            Some((root.join(decode_path(&name[1..])), header.rsplit(' ').next()?.to_owned()))
        };
        let listing = listing.unwrap_or_default();
        let object_ids = listing.split(|&byte| byte == 0).filter_map(parse_entry).collect();
        Ok(Self { name: name.into(), root: root.into(), object_ids })
    }

    /// Returns the absolute paths of the regular files of the commit.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.object_ids.keys().map(PathBuf::as_path)
    }

    /// Returns the absolute paths of the tracked files that a sparse checkout leaves out.
    pub fn list_sparse_paths(&self) -> Result<BTreeSet<PathBuf>, RevisionError> {
        let listing = run_git(create_git_command(&self.root).args(["ls-files", "-t", "-z"]))?;
        let listing = listing.unwrap_or_default();
        let names = listing.split(|&byte| byte == 0).filter_map(|entry| entry.strip_prefix(b"S "));
        Ok(names.map(|name| self.root.join(decode_path(name))).collect())
    }

    /// Returns the text of each of `paths`, which is empty if the commit has no such file. A file
    /// that is not UTF-8 or is too large gives an error of its own.
    pub fn read_files(
        &self,
        paths: &[&Path],
    ) -> Result<Vec<Result<String, RevisionError>>, RevisionError> {
        let mut command = create_git_command(&self.root);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take().map(BufReader::new));
        let (mut input, mut output) = pipes.ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        let read_file = |path: &&Path| {
            let Some(object_id) = self.object_ids.get(*path) else { return Ok(Ok(String::new())) };
            writeln!(input, "{object_id}")?;
            Ok(read_object(&mut output)?.map_err(|cause| RevisionError::UnreadableFile {
                path: path.into(),
                name: self.name.clone(),
                cause,
            }))
        };
        let texts: io::Result<Vec<_>> = paths.iter().map(read_file).collect();
        drop((input, output));
        child.wait()?;
        Ok(texts?)
    }
}

/// Returns the output of `command`, or `None` if it fails without a message.
fn run_git(command: &mut Command) -> io::Result<Option<Vec<u8>>> {
    let output = command.output()?;
    match String::from_utf8_lossy(&output.stderr).trim() {
        _ if output.status.success() => Ok(Some(output.stdout)),
        "" => Ok(None),
        message => Err(io::Error::other(message)),
    }
}

/// Reads one response of `git cat-file --batch`: a header that ends with the size, the content, and
/// a line feed.
fn read_object(output: &mut impl BufRead) -> io::Result<Result<String, ReadError>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
    let size = size.ok_or_else(|| io::Error::other(format!("object {}", header.trim())))?;
    let mut response = output.take(size + 1);
    if size > MAX_FILE_SIZE {
        io::copy(&mut response, &mut io::sink())?;
        return Ok(Err(ReadError::TooLarge));
    }
    let mut bytes = Vec::new();
    response.read_to_end(&mut bytes)?;
    bytes.pop();
    Ok(String::from_utf8(bytes).map_err(ReadError::from))
}
