//! Projects on disk and corpora in memory.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use treewright_base::FileId;
use treewright_syntax::Format;
use treewright_workspace::{
    CorpusId, CorpusObserver, LoadMode, Scope, Settings, Workspace, normalize_path,
};

/// A finished `.wca` sentence.
pub const NOUN_PHRASE: &str = "the art shift\ndog n shift reduce np\n";

/// A temporary directory with files.
pub struct Project {
    pub root: PathBuf,
    _directory: TempDir,
}

impl Project {
    /// Creates a directory with `files`, which are pairs of a relative path and a text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let project = Self { root: normalize_path(directory.path()), _directory: directory };
        for (name, text) in files {
            project.write_file(name, text);
        }
        project
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.root.join(name).components().collect()
    }

    pub fn write_file(&self, name: &str, text: &str) {
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn load_root<O: CorpusObserver>(&self) -> Workspace<O> {
        Workspace::load(Scope { paths: vec![self.root.clone()], ..Scope::default() })
    }

    pub fn load_paths(&self, names: &[&str], load_mode: LoadMode) -> Workspace {
        let paths = names.iter().map(|name| self.get_path(name)).collect();
        Workspace::load(Scope { paths, load_mode, ..Scope::default() })
    }

    pub fn get_file_id<O: CorpusObserver>(&self, workspace: &Workspace<O>, name: &str) -> FileId {
        workspace.vfs().find_file_id(&self.get_path(name)).unwrap()
    }

    pub fn format_relative_path(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    /// Returns the relative paths of each corpus, separated by spaces.
    pub fn list_corpora(&self, workspace: &Workspace) -> Vec<String> {
        (workspace.corpora())
            .map(|corpus| {
                let names = corpus.files().map(|file| self.format_relative_path(&file.path));
                names.collect::<Vec<_>>().join(" ")
            })
            .collect()
    }
}

/// Returns a workspace with one corpus, whose file `FileId(index)` has the text `texts[index]`.
pub fn load_texts<O: CorpusObserver>(
    format: Format,
    settings: &str,
    texts: &[impl AsRef<str>],
) -> Workspace<O> {
    let files = texts.iter().enumerate().map(|(index, text)| (index.to_string(), text));
    Workspace::from_texts(
        CorpusId { root: "".into(), format },
        Settings::from_toml(settings),
        files,
    )
}
