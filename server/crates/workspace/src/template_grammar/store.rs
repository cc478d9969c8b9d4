//! Loads the template grammars of a workspace, and parses them again when their files change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use treewright_base::FileId;

use super::directory::{GrammarDirectory, GrammarFile, get_grammar_root};
use crate::disk::read_rope_or_error;
use crate::observer::StaleFiles;
use crate::vfs::Vfs;

/// The template grammars of a workspace, by root.
#[derive(Debug, Default)]
pub(crate) struct GrammarStore(BTreeMap<PathBuf, GrammarDirectory>);

impl GrammarStore {
    pub fn directories(&self) -> impl Iterator<Item = &GrammarDirectory> {
        self.0.values()
    }

    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.directories().flat_map(GrammarDirectory::file_ids)
    }

    /// Returns the file at `path` with its grammar.
    pub fn find_file(&self, path: &Path) -> Option<(&GrammarDirectory, &GrammarFile)> {
        let directory = self.0.get(get_grammar_root(path))?;
        Some((directory, directory.files.iter().find(|file| *file.path == *path)?))
    }

    /// Makes `paths` the files of the grammars. Only a grammar whose files changed is parsed again,
    /// and its files are added to `stale_files`.
    pub fn load_files(
        &mut self,
        vfs: &mut Vfs,
        paths: BTreeSet<Arc<Path>>,
        stale_files: &mut StaleFiles,
    ) {
        let mut files_by_root = BTreeMap::<PathBuf, Vec<GrammarFile>>::new();
        for path in paths {
            let id = vfs.intern_path(&path);
            let (text, read_error) = match vfs.get_editor_text(id) {
                Some(text) => (text.clone(), None),
                None => read_rope_or_error(&path),
            };
            let files = files_by_root.entry(get_grammar_root(&path).into()).or_default();
            files.push(GrammarFile { id, path, text, read_error });
        }
        let is_outdated = |root: &PathBuf, directory: &mut GrammarDirectory| {
            files_by_root.get(root) != Some(&directory.files)
        };
        for (_, directory) in self.0.extract_if(.., is_outdated) {
            stale_files.extend(directory.file_ids());
        }
        for (root, files) in files_by_root {
            if !self.0.contains_key(&root) {
                self.insert_grammar(root, files, stale_files);
            }
        }
    }

    /// Parses the grammar of `file` again with the editor's text, if `file` is an open grammar file.
    pub fn load_editor_text(&mut self, vfs: &Vfs, file: FileId, stale_files: &mut StaleFiles) {
        let Some(text) = vfs.get_editor_text(file) else { return };
        let Some((directory, _)) = self.find_file(vfs.get_path(file)) else { return };
        let mut files = directory.files.clone();
        if let Some(edited_file) = files.iter_mut().find(|candidate| candidate.id == file) {
            edited_file.text = text.clone();
            edited_file.read_error = None;
        }
        self.insert_grammar(directory.root.clone(), files, stale_files);
    }

    fn insert_grammar(
        &mut self,
        root: PathBuf,
        files: Vec<GrammarFile>,
        stale_files: &mut StaleFiles,
    ) {
        let directory = GrammarDirectory::from_files(root.clone(), files);
        stale_files.extend(directory.file_ids());
        self.0.insert(root, directory);
    }
}
