//! One template grammar and its files.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use treewright_base::FileId;
use treewright_deterministic::{EXTENSION, TemplateGrammar};

use crate::disk::INTERNAL_ERROR_MESSAGE;
use crate::paths::format_file_name;

/// A template grammar and the files from which it was parsed.
#[derive(Debug)]
pub struct GrammarDirectory {
    /// The directory, or the path of an untitled buffer.
    pub root: PathBuf,
    /// The parsed grammar, with its findings.
    pub grammar: Arc<TemplateGrammar>,
    /// The files, in path order.
    pub files: Vec<GrammarFile>,
}

/// A file of a template grammar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrammarFile {
    /// The ID of the file.
    pub id: FileId,
    /// The normalized path.
    pub path: Arc<Path>,
    /// The editor's text if the file is open, and otherwise the saved text.
    pub text: Rope,
    /// The reason why the file could not be read. If it is set, `text` is empty.
    pub read_error: Option<String>,
}

/// Returns whether `path` has the extension of a template grammar.
pub fn is_grammar_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Returns the root of the grammar that contains the file at `path`. An untitled buffer, whose path
/// is relative, is a separate grammar.
pub(crate) fn get_grammar_root(path: &Path) -> &Path {
    path.parent().filter(|_| path.is_absolute()).unwrap_or(path)
}

impl GrammarDirectory {
    /// Returns a short name for display, such as `english (cdp)`.
    pub fn display_name(&self) -> String {
        format!("{} ({EXTENSION})", format_file_name(&self.root))
    }

    /// Returns the IDs of the files, in path order.
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().map(|file| file.id)
    }

    /// Parses `files` as one grammar. After a panic, the grammar is empty and every file has a read
    /// error.
    pub(super) fn from_files(root: PathBuf, mut files: Vec<GrammarFile>) -> Self {
        let texts = files.iter().map(|file| (file.id, file.text.to_string())).collect();
        let grammar = catch_unwind(|| TemplateGrammar::read(texts)).unwrap_or_else(|_| {
            for file in &mut files {
                file.text = Rope::new();
                file.read_error = Some(INTERNAL_ERROR_MESSAGE.into());
            }
            TemplateGrammar::default()
        });
        Self { root, grammar: Arc::new(grammar), files }
    }
}
