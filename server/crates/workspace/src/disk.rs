//! Reads the text and metadata of files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::string::FromUtf8Error;
use std::time::SystemTime;

use ropey::Rope;
use treewright_syntax::{Format, is_likely_treebank};

/// The maximum size of a file, in bytes.
pub const MAX_FILE_SIZE: u64 = 256 << 20;

/// The treebank extensions that other programs also use.
const AMBIGUOUS_EXTENSIONS: [&str; 2] = ["psd", "tree"];

/// The number of leading bytes that decide whether a file is a treebank.
const SNIFF_LENGTH: u64 = 1 << 16;

/// The read error of a file whose text caused a panic.
pub(crate) const INTERNAL_ERROR_MESSAGE: &str = "This file is not checked: reading it caused an \
    internal error in Treewright. The log has the details. It is read again when it changes.";

/// The metadata that is compared to detect a modified file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FileMetadata {
    size: u64,
    modified_time: Option<SystemTime>,
}

/// The reason why a file cannot be read as text.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The operating system returned an error.
    #[error("This file cannot be read: {0}")]
    Io(#[from] io::Error),
    /// The file exceeds [`MAX_FILE_SIZE`].
    #[error("This file is larger than the limit of {} MB. Split it.", MAX_FILE_SIZE >> 20)]
    TooLarge,
    /// The file is not valid UTF-8.
    #[error(
        "This file is not UTF-8 text: line {} holds other bytes. Save it as UTF-8.",
        find_invalid_line(.0)
    )]
    NotUtf8(#[from] FromUtf8Error),
}

/// Returns the text of the file at `path`.
pub fn read_text(path: &Path) -> Result<String, ReadError> {
    if path.metadata()?.len() > MAX_FILE_SIZE {
        return Err(ReadError::TooLarge);
    }
    Ok(String::from_utf8(fs::read(path)?)?)
}

/// Returns the text of the file at `path`, or an empty text and the message of the read error.
pub(crate) fn read_rope_or_error(path: &Path) -> (Rope, Option<String>) {
    match read_text(path) {
        Ok(text) => (text.into(), None),
        Err(error) => (Rope::new(), Some(error.to_string())),
    }
}

/// Returns whether the file at `path` has an ambiguous extension, and content that is clearly not
/// in `format`, such as an image.
pub(crate) fn is_foreign_file(path: &Path, format: Format) -> bool {
    let is_ambiguous = |extension: &OsStr| {
        AMBIGUOUS_EXTENSIONS.iter().any(|ambiguous| extension.eq_ignore_ascii_case(ambiguous))
    };
    let mut prefix = Vec::new();
    path.extension().is_some_and(is_ambiguous)
        && File::open(path)
            .and_then(|file| file.take(SNIFF_LENGTH).read_to_end(&mut prefix))
            .is_ok()
        && !is_likely_treebank(format, &prefix)
}

/// Returns the metadata of the file at `path`, or `None` if it does not exist. An inaccessible file
/// has default metadata, so that it is read and its read error is reported.
pub(crate) fn read_metadata(path: &Path) -> Option<FileMetadata> {
    match path.metadata() {
        Ok(metadata) => {
            Some(FileMetadata { size: metadata.len(), modified_time: metadata.modified().ok() })
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(_) => Some(FileMetadata::default()),
    }
}

/// Returns the one-based number of the line that contains the first invalid byte.
fn find_invalid_line(error: &FromUtf8Error) -> usize {
    error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count()
}
