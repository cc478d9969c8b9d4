//! The virtual file system: one record for each file, with its path, its disk metadata and its text
//! in the editor. Nothing else records which files are open.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ropey::Rope;
use rustc_hash::FxHashMap;
use treewright_base::{FileId, TextRange};
use treewright_syntax::Format;

use crate::disk::{FileMetadata, ReadError, read_text};

/// Maps paths to [`FileId`]s and back. An ID stays valid after its file is deleted. IDs are assigned
/// in order of first use, so they do not sort in path order.
#[derive(Debug, Default)]
pub struct Vfs {
    /// Indexed by `FileId`.
    records: Vec<FileRecord>,
    file_ids: FxHashMap<Arc<Path>, FileId>,
}

/// The language that the editor reports for an open file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EditorLanguage {
    /// A corpus format, which applies if the extension does not select one.
    Corpus(Format),
    TemplateGrammar,
    Other,
}

/// The path and language of each open file.
pub(crate) type OpenFiles = BTreeMap<Arc<Path>, EditorLanguage>;

#[derive(Debug)]
struct FileRecord {
    path: Arc<Path>,
    /// The metadata at the last read from disk. `None` forces the next read.
    metadata: Option<FileMetadata>,
    /// Stored apart from the corpus, which may reject the text or be discarded after a panic.
    editor_buffer: Option<EditorBuffer>,
}

#[derive(Debug)]
struct EditorBuffer {
    text: Rope,
    language: EditorLanguage,
}

impl Vfs {
    /// Returns the path of `file`.
    ///
    /// # Panics
    ///
    /// Panics if `file` was not assigned by this `Vfs`.
    pub fn get_path(&self, file: FileId) -> &Arc<Path> {
        &self.get_record(file).path
    }

    /// Returns the ID of the normalized `path`, if the workspace has ever loaded or opened it.
    pub fn find_file_id(&self, path: &Path) -> Option<FileId> {
        self.file_ids.get(path).copied()
    }

    /// Returns whether `file` is open in the editor.
    pub fn is_open(&self, file: FileId) -> bool {
        self.get_record(file).editor_buffer.is_some()
    }

    /// Returns the editor's text of `file`, or `None` if it is closed.
    pub fn get_editor_text(&self, file: FileId) -> Option<&Rope> {
        Some(&self.get_record(file).editor_buffer.as_ref()?.text)
    }

    /// Returns the editor's text of the file at `path`, or `None` if it is closed.
    pub fn find_editor_text(&self, path: &Path) -> Option<&Rope> {
        self.get_editor_text(self.find_file_id(path)?)
    }

    /// Returns the editor's text of the file at `path` if it is open, and otherwise reads the disk.
    pub fn read_current_text(&self, path: &Path) -> Result<Rope, ReadError> {
        match self.find_editor_text(path) {
            Some(text) => Ok(text.clone()),
            None => read_text(path).map(Rope::from),
        }
    }

    /// Returns whether the file at `path` is open, with a text that differs from the disk.
    pub fn has_unsaved_changes(&self, path: &Path) -> bool {
        // Editors differ in the byte-order mark and line endings that they send.
        let normalize_text = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        self.find_editor_text(path).is_some_and(|editor_text| {
            let saved_text = read_text(path).unwrap_or_default();
            normalize_text(&editor_text.to_string()) != normalize_text(&saved_text)
        })
    }

    /// Returns the ID of `path`, and assigns one on first use.
    pub(crate) fn intern_path(&mut self, path: &Path) -> FileId {
        if let Some(file) = self.find_file_id(path) {
            return file;
        }
        let file = FileId(self.records.len() as u32);
        let path = Arc::<Path>::from(path);
        self.file_ids.insert(path.clone(), file);
        self.records.push(FileRecord { path, metadata: None, editor_buffer: None });
        file
    }

    pub(crate) fn collect_open_files(&self) -> OpenFiles {
        self.records
            .iter()
            .filter_map(|record| {
                Some((record.path.clone(), record.editor_buffer.as_ref()?.language))
            })
            .collect()
    }

    /// Registers `text` as the in-memory content of `path`, overriding the file on disk.
    pub(crate) fn open_file(
        &mut self,
        path: &Path,
        text: &str,
        language: EditorLanguage,
    ) -> FileId {
        let file = self.intern_path(path);
        let record = self.get_record_mut(file);
        record.editor_buffer = Some(EditorBuffer { text: text.into(), language });
        record.metadata = None;
        file
    }

    /// Replaces `range` of the editor's text of `file` with `text`, and returns false if `file` is
    /// closed. Offsets are clamped and rounded down to character boundaries, as in a `Document`.
    pub(crate) fn edit_file(&mut self, file: FileId, range: TextRange, text: &str) -> bool {
        let Some(buffer) = &mut self.get_record_mut(file).editor_buffer else { return false };
        let rope = &mut buffer.text;
        let [start, end] = [range.start.min(range.end), range.end]
            .map(|offset| rope.byte_to_char(rope.len_bytes().min(offset as usize)));
        rope.remove(start..end);
        rope.insert(start, text);
        true
    }

    pub(crate) fn close_file(&mut self, file: FileId) {
        self.get_record_mut(file).editor_buffer = None;
    }

    /// Stores `metadata` for `file`, and returns the previous value.
    pub(crate) fn replace_metadata(
        &mut self,
        file: FileId,
        metadata: Option<FileMetadata>,
    ) -> Option<FileMetadata> {
        std::mem::replace(&mut self.get_record_mut(file).metadata, metadata)
    }

    fn get_record(&self, file: FileId) -> &FileRecord {
        &self.records[file.0 as usize]
    }

    fn get_record_mut(&mut self, file: FileId) -> &mut FileRecord {
        &mut self.records[file.0 as usize]
    }
}
