//! Adds entries to a waivers file and removes them. This is the only module that writes to disk.

use std::io;
use std::path::Path;
use std::slice;
use std::time::Duration;

use rustc_hash::FxHashSet;
use treewright_base::{AtomicFileWriter, TextEdit, TextRange};
use treewright_workspace::{ReadError, read_text};

use crate::waivers::file::ParsedWaivers;
use crate::waivers::key::WaiverKey;

/// The maximum time to wait for another process to release a waivers file.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

/// The reason why a waivers file was not modified.
#[derive(Debug, thiserror::Error)]
pub enum WaiverError {
    /// The file cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The file cannot be written.
    #[error("This file cannot be written: {0}")]
    Write(#[from] io::Error),
    /// The file is not a TOML list of waivers.
    #[error("This file has a syntax error. Fix it first: `treewright check` shows where.")]
    InvalidSyntax,
}

/// Appends a waiver with `reason` for each of `keys` that the waivers file at `path` lacks, and
/// creates the file if necessary. Returns the range of the reason of the last key.
pub fn add_waivers(
    path: &Path,
    keys: &[WaiverKey],
    reason: &str,
) -> Result<TextRange, WaiverError> {
    let writer = AtomicFileWriter::acquire(path, LOCK_TIMEOUT)?;
    let old_text = match read_text(path) {
        Err(ReadError::Io(error)) if error.kind() == io::ErrorKind::NotFound => String::new(),
        result => result?,
    };
    let old_file = ParsedWaivers::parse(&old_text);
    let new_text = old_text.clone() + &old_file.format_new_entries(&old_text, keys, reason);
    let new_file = ParsedWaivers::parse(&new_text);
    let reason_range = match keys.last() {
        Some(key) => new_file.get_reason_range(key).ok_or(WaiverError::InvalidSyntax)?,
        None => TextRange::default(),
    };
    if new_file.waivers.len() > old_file.waivers.len() {
        writer.replace_if_unchanged(old_text.as_bytes(), new_text.as_bytes())?;
    }
    Ok(reason_range)
}

/// Returns the edit that appends a waiver for `key` with `reason` to the waivers file `text`.
pub fn build_waiver_edit(text: &str, key: &WaiverKey, reason: &str) -> TextEdit {
    TextEdit {
        range: TextRange::new(text.len(), text.len()),
        text: ParsedWaivers::parse(text).format_new_entries(text, slice::from_ref(key), reason),
    }
}

/// Removes the waivers with `keys` from the waivers file at `path`, and returns their number.
pub(crate) fn remove_waivers(
    path: &Path,
    keys: &FxHashSet<&WaiverKey>,
) -> Result<usize, WaiverError> {
    let writer = AtomicFileWriter::acquire(path, LOCK_TIMEOUT)?;
    // Another process may have added waivers since the workspace was loaded.
    let old_text = read_text(path)?;
    let mut waivers = ParsedWaivers::parse(&old_text).waivers;
    waivers.retain(|waiver| keys.contains(&waiver.key));
    if !waivers.is_empty() {
        let edits: Vec<TextEdit> =
            waivers.iter().flat_map(|waiver| waiver.build_removal_edits(&old_text)).collect();
        let new_text = TextEdit::apply_all(&edits, &old_text);
        writer.replace_if_unchanged(old_text.as_bytes(), new_text.as_bytes())?;
    }
    Ok(waivers.len())
}
