//! Writes edits back to corpus files.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use treewright_base::{AtomicFileWriter, TextEdit};
use treewright_workspace::CorpusFile;

/// Replaces `file` on disk with its text after `edits`. Fails if it has changed since it was read.
pub fn write_edited_file(file: &CorpusFile, edits: &[TextEdit]) -> Result<()> {
    let old_text = file.document.rope().to_string();
    replace_file_text(&file.path, &old_text, &TextEdit::apply_all(edits, &old_text))
}

/// Replaces the file at `path` with `new_text` atomically. Fails unless it contains `old_text`.
pub fn replace_file_text(path: &Path, old_text: &str, new_text: &str) -> Result<()> {
    let writer = AtomicFileWriter::acquire(path, Duration::ZERO)?;
    Ok(writer.replace_if_unchanged(old_text.as_bytes(), new_text.as_bytes())?)
}
