//! The owner of all loaded files.

mod changes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use ropey::Rope;
use treewright_base::FileId;

use crate::corpus::Corpus;
use crate::corpus_file::CorpusFile;
use crate::corpus_id::CorpusId;
use crate::corpus_store::CorpusStore;
use crate::discovery::{self, CorpusManifest};
use crate::disk;
use crate::observer::{CorpusObserver, StaleFiles};
use crate::scope::Scope;
use crate::settings::file::{SETTINGS_FILE, SettingsFile};
use crate::settings::values::Settings;
use crate::template_grammar::directory::{GrammarDirectory, GrammarFile};
use crate::template_grammar::store::GrammarStore;
use crate::vfs::{EditorLanguage, Vfs};
use crate::waivers_file::WaiversFile;

/// The corpora, template grammars, settings files and waivers files within a [`Scope`], with one
/// observer `O` for each corpus. Every path must be [normalized](crate::normalize_path), except the
/// relative path of an untitled buffer.
#[derive(Debug)]
pub struct Workspace<O: CorpusObserver = ()> {
    scope: Scope,
    vfs: Vfs,
    corpora: CorpusStore<O>,
    grammars: GrammarStore,
    settings_files: BTreeMap<Arc<Path>, SettingsFile>,
    waivers_files: BTreeMap<Arc<Path>, WaiversFile>,
    /// The open files that would be in no corpus, or in another one, if they were closed.
    open_only_files: BTreeSet<Arc<Path>>,
    watched_directories: BTreeSet<PathBuf>,
    unreadable_directories: Vec<PathBuf>,
    /// The files and directories that the last scan skipped because of an ignore rule.
    ignored_paths: BTreeSet<PathBuf>,
    /// The loaded files that are symbolic links, by the path that they resolve to.
    symlinks_by_target: BTreeMap<PathBuf, Vec<FileId>>,
    /// Whether a pending change may have altered the set of files or their corpora.
    needs_rescan: bool,
    stale_files: StaleFiles,
}

impl<O: CorpusObserver> Default for Workspace<O> {
    fn default() -> Self {
        Self {
            scope: Scope::default(),
            vfs: Vfs::default(),
            corpora: CorpusStore::default(),
            grammars: GrammarStore::default(),
            settings_files: BTreeMap::new(),
            waivers_files: BTreeMap::new(),
            open_only_files: BTreeSet::new(),
            watched_directories: BTreeSet::new(),
            unreadable_directories: Vec::new(),
            ignored_paths: BTreeSet::new(),
            symlinks_by_target: BTreeMap::new(),
            needs_rescan: false,
            stale_files: StaleFiles::new(),
        }
    }
}

impl<O: CorpusObserver> Workspace<O> {
    /// Discovers and loads the files in `scope`.
    pub fn load(scope: Scope) -> Self {
        let mut workspace = Self { scope, ..Self::default() };
        workspace.rescan();
        workspace
    }

    /// Creates a workspace with the single corpus `id`, without accessing the disk. `files` are
    /// pairs of a path and a text. They count as open, so they can be edited. A
    /// [`rescan`](Self::rescan) would regroup them like any other open files.
    pub fn from_texts(
        id: CorpusId,
        settings: Settings,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<str>)>,
    ) -> Self {
        let mut workspace = Self::default();
        let mut manifest = CorpusManifest { settings, paths: BTreeSet::new() };
        for (path, text) in files {
            let language = EditorLanguage::Corpus(id.format);
            workspace.vfs.open_file(path.as_ref(), text.as_ref(), language);
            manifest.paths.insert(path.as_ref().into());
        }
        let manifests = BTreeMap::from([(id, manifest)]);
        workspace.corpora.load_manifests(&mut workspace.vfs, &workspace.scope, manifests);
        workspace
    }

    /// Returns the scope.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Returns the scope for modification, which takes effect at the next [`rescan`](Self::rescan).
    pub fn scope_mut(&mut self) -> &mut Scope {
        &mut self.scope
    }

    /// Returns the virtual file system.
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// Returns the corpora, in the order of their IDs.
    pub fn corpora(&self) -> impl Iterator<Item = &Corpus> {
        self.iter_observers().map(|(corpus, _)| corpus)
    }

    /// Returns each corpus with its observer.
    pub fn iter_observers(&self) -> impl Iterator<Item = (&Corpus, &O)> {
        self.corpora.corpora.values().map(|observed| (&observed.corpus, &observed.observer))
    }

    /// Returns each corpus with its mutable observer. The caller reports the files whose findings
    /// it changes to [`mark_files_stale`](Self::mark_files_stale).
    pub fn iter_observers_mut(&mut self) -> impl Iterator<Item = (&Corpus, &mut O)> {
        self.corpora.corpora.values_mut().map(|observed| (&observed.corpus, &mut observed.observer))
    }

    /// Returns the corpus `id` with its observer.
    pub fn get_corpus(&self, id: &CorpusId) -> Option<(&Corpus, &O)> {
        let observed = self.corpora.corpora.get(id)?;
        Some((&observed.corpus, &observed.observer))
    }

    /// Returns the corpus `id` with its mutable observer.
    pub fn get_corpus_mut(&mut self, id: &CorpusId) -> Option<(&Corpus, &mut O)> {
        let observed = self.corpora.corpora.get_mut(id)?;
        Some((&observed.corpus, &mut observed.observer))
    }

    /// Returns `file` with its corpus, if it is a corpus file.
    pub fn get_corpus_file(&self, file: FileId) -> Option<(&Corpus, &CorpusFile)> {
        let (observed, corpus_file) = self.corpora.get_file(file)?;
        Some((&observed.corpus, corpus_file))
    }

    /// Returns the observer of the corpus that contains `file`.
    pub fn get_observer(&self, file: FileId) -> Option<&O> {
        Some(&self.corpora.get_file(file)?.0.observer)
    }

    /// Returns the template grammars, in the order of their roots.
    pub fn grammars(&self) -> impl Iterator<Item = &GrammarDirectory> {
        self.grammars.directories()
    }

    /// Returns `file` with its grammar, if it is part of a template grammar.
    pub fn get_grammar_file(&self, file: FileId) -> Option<(&GrammarDirectory, &GrammarFile)> {
        self.grammars.find_file(self.vfs.get_path(file))
    }

    /// Returns the settings files, in path order.
    pub fn settings_files(&self) -> impl Iterator<Item = &SettingsFile> {
        self.settings_files.values()
    }

    /// Returns `file` if it is a settings file.
    pub fn get_settings_file(&self, file: FileId) -> Option<&SettingsFile> {
        self.settings_files.get(self.vfs.get_path(file))
    }

    /// Returns the settings that apply to `file`, which may be of any kind: those of its corpus, or
    /// else those of the nearest loaded settings file, or else the defaults.
    pub fn get_settings(&self, file: FileId) -> &Settings {
        if let Some((corpus, _)) = self.get_corpus_file(file) {
            return corpus.settings();
        }
        let mut directories = self.vfs.get_path(file).ancestors().skip(1);
        directories
            .find_map(|directory| self.settings_files.get(&*directory.join(SETTINGS_FILE)))
            .map_or(Settings::get_defaults(), SettingsFile::settings)
    }

    /// Returns the waivers files, in path order. Only a [`rescan`](Self::rescan) changes them, which
    /// [`open_file`](Self::open_file), [`open_grammar_file`](Self::open_grammar_file) and
    /// [`apply_pending_changes`](Self::apply_pending_changes) may start.
    pub fn waivers_files(&self) -> impl Iterator<Item = &WaiversFile> {
        self.waivers_files.values()
    }

    /// Returns `file` if it is a waivers file.
    pub fn get_waivers_file(&self, file: FileId) -> Option<&WaiversFile> {
        self.waivers_files.get(self.vfs.get_path(file))
    }

    /// Returns the corpus, grammar, settings and waivers files, in path order.
    pub fn collect_files(&self) -> BTreeMap<Arc<Path>, FileId> {
        self.iter_file_ids().map(|file| (self.vfs.get_path(file).clone(), file)).collect()
    }

    /// Returns the text to which the ranges of the findings of `file` refer, or `None` if `file` is
    /// not loaded. For a settings or waivers file, it is the saved text even if the file is open.
    pub fn get_text(&self, file: FileId) -> Option<&Rope> {
        (self.get_settings_file(file).map(|settings_file| &settings_file.text))
            .or_else(|| Some(&self.get_waivers_file(file)?.text))
            .or_else(|| Some(&self.get_grammar_file(file)?.1.text))
            .or_else(|| Some(self.get_corpus_file(file)?.1.document.rope()))
    }

    /// Returns the directories in which a change can affect the workspace, including those of
    /// [`symlink_targets`](Self::symlink_targets).
    pub fn watched_directories(&self) -> &BTreeSet<PathBuf> {
        &self.watched_directories
    }

    /// Returns the paths that the loaded symbolic links resolve to.
    pub fn symlink_targets(&self) -> impl Iterator<Item = &Path> {
        self.symlinks_by_target.keys().map(PathBuf::as_path)
    }

    /// Returns whether `directory` is inside the scope, and it and all its subdirectories were
    /// readable.
    pub fn is_directory_fully_scanned(&self, directory: &Path) -> bool {
        self.scope.contains_path(directory)
            && !self.unreadable_directories.iter().any(|path| path.starts_with(directory))
    }

    /// Returns the corpus and grammar files within the scope that an ignore rule or `exclude` left
    /// unloaded. It walks the ignored directories, which loading does not.
    pub fn find_ignored_files(&self) -> BTreeSet<PathBuf> {
        let mut paths = discovery::list_ignored_files(&self.scope, &self.ignored_paths);
        paths.retain(|path| {
            self.vfs.find_file_id(path).and_then(|file| self.get_text(file)).is_none()
        });
        paths
    }

    /// Returns those of `files` that are loaded and closed, and whose text differs from the disk.
    /// Contents are compared, because a change can preserve both size and modification time.
    pub fn find_outdated_files(&self, files: impl IntoIterator<Item = FileId>) -> Vec<FileId> {
        let loaded_texts: Vec<_> = (files.into_iter())
            .filter(|&file| !self.vfs.is_open(file))
            .filter_map(|file| Some((file, self.vfs.get_path(file), self.get_text(file)?)))
            .collect();
        loaded_texts
            .into_par_iter()
            .filter(|(_, path, text)| **text != disk::read_text(path).unwrap_or_default())
            .map(|(file, ..)| file)
            .collect()
    }

    /// Returns the files whose findings may have changed since the last call, including files that
    /// are no longer loaded.
    pub fn take_stale_files(&mut self) -> StaleFiles {
        self.stale_files.append(&mut self.corpora.stale_files);
        std::mem::take(&mut self.stale_files)
    }

    /// Adds `files` to the result of the next [`take_stale_files`](Self::take_stale_files).
    pub fn mark_files_stale(&mut self, files: impl IntoIterator<Item = FileId>) {
        self.stale_files.extend(files);
    }

    /// Returns whether a corpus has been reloaded after a panic since the last call.
    pub fn take_recovery_flag(&mut self) -> bool {
        std::mem::take(&mut self.corpora.has_recovered)
    }

    fn iter_file_ids(&self) -> impl Iterator<Item = FileId> {
        (self.corpora().flat_map(Corpus::file_ids))
            .chain(self.grammars.file_ids())
            .chain(self.settings_files().map(|file| file.id))
            .chain(self.waivers_files().map(|file| file.id))
    }
}
