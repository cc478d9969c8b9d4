//! The paths that a workspace covers, and how they are loaded.

use std::path::{Path, PathBuf};

use treewright_syntax::ClassColumn;

use crate::paths::canonicalize_path;
use crate::settings::ud::UdSettings;
use crate::settings::values::WindowName;

/// The files and directories that a workspace covers.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// The editor's workspace folders, or the paths on a command line. Each is normalized.
    pub paths: Vec<PathBuf>,
    /// How `paths` are grouped into corpora and loaded.
    pub load_mode: LoadMode,
    /// Overrides the `window` setting of every corpus.
    pub window: Option<WindowName>,
    /// Overrides the class column of every CoNLL-U corpus.
    pub class_column: Option<ClassColumn>,
    /// Each value that is set overrides that of the `[ud]` table of every corpus.
    pub ud: UdSettings,
}

/// How the paths of a [`Scope`] become corpora. In every mode, a settings file, a repository root
/// and a `not-to-release` directory each start a separate corpus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoadMode {
    /// Each path is a corpus, and a corpus with a settings file is loaded entirely.
    #[default]
    CorpusPerPath,
    /// The paths together are one corpus, and a corpus with a settings file is loaded entirely.
    WholeCorpora,
    /// The paths together are one corpus, and no corpus file outside them is loaded.
    ExactPaths,
    /// Like `ExactPaths`, but no rule is indexed.
    SentencesOnly,
    /// Like `ExactPaths`, but each corpus file is left empty, for a caller that streams it.
    PathsOnly,
}

impl Scope {
    /// Returns whether `path` is one of the scope's paths or lies below one.
    pub fn contains_path(&self, path: &Path) -> bool {
        self.paths.iter().any(|root| path.starts_with(root))
    }

    /// Returns whether `path`, with symbolic links resolved, is inside the scope. If
    /// `requesting_file` is outside the scope, its own directory is also allowed.
    pub fn is_write_allowed(&self, path: &Path, requesting_file: &Path) -> bool {
        let resolved_path = match canonicalize_path(path) {
            Ok(resolved_path) => resolved_path,
            // The target of a dangling link may be anywhere.
            Err(_) if path.is_symlink() => return false,
            Err(_) => path.into(),
        };
        self.contains_path(&resolved_path)
            || !self.contains_path(requesting_file)
                && resolved_path.parent() == requesting_file.parent()
    }

    pub(crate) fn loads_whole_corpora(&self) -> bool {
        matches!(self.load_mode, LoadMode::CorpusPerPath | LoadMode::WholeCorpora)
    }
}
