//! Loads the corpora that discovery found, and recovers from a panic so that one file's text does
//! not disable the other files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::{FileId, TextRange};

use crate::corpus::Corpus;
use crate::corpus_change::CorpusChange;
use crate::corpus_file::{CorpusFile, FileContent};
use crate::corpus_id::CorpusId;
use crate::discovery::CorpusManifest;
use crate::disk::{self, INTERNAL_ERROR_MESSAGE, MAX_FILE_SIZE, ReadError};
use crate::observed_corpus::ObservedCorpus;
use crate::observer::{CorpusObserver, StaleFiles};
use crate::scope::{LoadMode, Scope};
use crate::settings::values::Settings;
use crate::vfs::Vfs;

/// The corpora of a workspace, each with its observer.
#[derive(Debug)]
pub(crate) struct CorpusStore<O> {
    pub corpora: BTreeMap<CorpusId, ObservedCorpus<O>>,
    pub stale_files: StaleFiles,
    /// Set when a corpus is discarded after a panic.
    pub has_recovered: bool,
    manifests: BTreeMap<CorpusId, CorpusManifest>,
    /// The corpus of each file in `manifests`.
    corpus_ids: FxHashMap<FileId, CorpusId>,
    /// The paths of the scope, which are loaded even if they do not look like treebanks.
    named_paths: FxHashSet<PathBuf>,
    load_mode: LoadMode,
}

impl<O> Default for CorpusStore<O> {
    fn default() -> Self {
        Self {
            corpora: BTreeMap::new(),
            stale_files: StaleFiles::new(),
            has_recovered: false,
            manifests: BTreeMap::new(),
            corpus_ids: FxHashMap::default(),
            named_paths: FxHashSet::default(),
            load_mode: LoadMode::default(),
        }
    }
}

impl<O: CorpusObserver> CorpusStore<O> {
    /// Returns `file` with its corpus, if it is a loaded corpus file.
    pub fn get_file(&self, file: FileId) -> Option<(&ObservedCorpus<O>, &CorpusFile)> {
        let observed = self.corpora.get(self.corpus_ids.get(&file)?)?;
        Some((observed, observed.corpus.get_file(file)?))
    }

    /// Replaces the corpora with those of `manifests`, which were discovered in `scope`.
    pub fn load_manifests(
        &mut self,
        vfs: &mut Vfs,
        scope: &Scope,
        manifests: BTreeMap<CorpusId, CorpusManifest>,
    ) {
        self.corpus_ids.clear();
        for (id, manifest) in &manifests {
            for path in &manifest.paths {
                self.corpus_ids.insert(vfs.intern_path(path), id.clone());
            }
        }
        self.manifests = manifests;
        self.named_paths = scope.paths.iter().cloned().collect();
        self.load_mode = scope.load_mode;
        self.reload_changed_files(vfs);
    }

    /// Makes the corpora match the manifests, reading only the files that are new or modified.
    pub fn reload_changed_files(&mut self, vfs: &mut Vfs) {
        let mut old_corpora = std::mem::take(&mut self.corpora);
        for (id, manifest) in self.manifests.clone() {
            let mut observed =
                self.reuse_or_create_corpus(old_corpora.remove(&id), &id, manifest.settings);
            self.synchronize_files(vfs, &mut observed, manifest.paths);
            if observed.corpus.files().next().is_some() {
                self.corpora.insert(id, observed);
            }
        }
        for observed in old_corpora.values() {
            self.stale_files.extend(observed.corpus.file_ids());
        }
    }

    /// Replaces the text of `file` with the editor's, if they differ.
    pub fn load_editor_text(&mut self, vfs: &mut Vfs, file: FileId) {
        let Some((observed, _)) = self.get_file(file) else { return };
        if let Some(content) = get_changed_editor_content(vfs, observed, file) {
            self.update_corpus(vfs, file, |corpus| corpus.replace_files(vec![content], &[]));
        }
    }

    /// Applies to the corpus of `file` an edit that `vfs` already reflects.
    pub fn edit_file(&mut self, vfs: &mut Vfs, file: FileId, range: TextRange, text: &str) {
        let Some((_, corpus_file)) = self.get_file(file) else { return };
        if corpus_file.read_error.is_some() {
            self.load_editor_text(vfs, file);
        } else {
            self.update_corpus(vfs, file, |corpus| corpus.edit_file(file, range, text));
        }
    }

    /// Runs `update` on the corpus of `file`. After a panic, that corpus is loaded again.
    fn update_corpus(
        &mut self,
        vfs: &mut Vfs,
        file: FileId,
        update: impl FnOnce(&mut Corpus) -> CorpusChange,
    ) {
        let Some(id) = self.corpus_ids.get(&file) else { return };
        let Some(observed) = self.corpora.get_mut(id) else { return };
        if observed.try_update(&mut self.stale_files, update).is_err() {
            self.has_recovered = true;
            self.stale_files.extend(observed.corpus.file_ids());
            self.corpora.remove(id);
            self.reload_changed_files(vfs);
        }
    }

    /// Returns `existing` if it was indexed under equivalent `settings`, and otherwise an empty
    /// corpus.
    fn reuse_or_create_corpus(
        &mut self,
        existing: Option<ObservedCorpus<O>>,
        id: &CorpusId,
        settings: Settings,
    ) -> ObservedCorpus<O> {
        if let Some(mut observed) = existing {
            if *observed.corpus.settings() != settings {
                self.stale_files.extend(observed.corpus.file_ids());
                observed.corpus.copy_severity_overrides(&settings);
            }
            if *observed.corpus.settings() == settings {
                return observed;
            }
        }
        let indexes_rules = self.load_mode != LoadMode::SentencesOnly;
        ObservedCorpus::new(Corpus::new(id.clone(), settings, indexes_rules))
    }

    /// Makes `paths` the files of `observed`, reading those that are new or modified.
    fn synchronize_files(
        &mut self,
        vfs: &mut Vfs,
        observed: &mut ObservedCorpus<O>,
        mut paths: BTreeSet<Arc<Path>>,
    ) {
        let contents = self.read_changed_contents(vfs, observed, &mut paths);
        let removed_files: Vec<_> = (observed.corpus.files())
            .filter(|file| !paths.contains(&file.path))
            .map(|file| file.id)
            .collect();
        let update = |corpus: &mut Corpus| corpus.replace_files(contents, &removed_files);
        if observed.try_update(&mut self.stale_files, update).is_err() {
            self.has_recovered = true;
            self.stale_files.extend(removed_files);
            self.rebuild_after_panic(vfs, observed, paths);
        }
    }

    /// Loads `paths` into an empty corpus that replaces `observed`. The files that cause a panic in
    /// isolation get a read error. If the others panic together, all files get one.
    fn rebuild_after_panic(
        &mut self,
        vfs: &mut Vfs,
        observed: &mut ObservedCorpus<O>,
        mut paths: BTreeSet<Arc<Path>>,
    ) {
        *observed = observed.create_empty_copy();
        let contents = (self.read_changed_contents(vfs, observed, &mut paths).into_iter())
            .map(|content| reject_if_panicking(observed, content))
            .collect();
        let update = |corpus: &mut Corpus| corpus.replace_files(contents, &[]);
        if observed.try_update(&mut self.stale_files, update).is_ok() {
            return;
        }
        *observed = observed.create_empty_copy();
        let mut rejected_contents = Vec::new();
        for path in paths {
            let id = vfs.intern_path(&path);
            // No single file is the cause, so the next scan retries all of them.
            vfs.replace_metadata(id, None);
            rejected_contents.push(FileContent {
                id,
                path,
                text: Err(INTERNAL_ERROR_MESSAGE.into()),
            });
        }
        let update = |corpus: &mut Corpus| corpus.replace_files(rejected_contents, &[]);
        if observed.try_update(&mut self.stale_files, update).is_err() {
            // A corpus without files is dropped by the caller.
            *observed = observed.create_empty_copy();
        }
    }

    /// Returns the contents of those `paths` that `observed` lacks or has in an outdated version.
    /// Files that are not treebanks are removed from `paths`.
    fn read_changed_contents(
        &self,
        vfs: &mut Vfs,
        observed: &ObservedCorpus<O>,
        paths: &mut BTreeSet<Arc<Path>>,
    ) -> Vec<FileContent> {
        let mut contents = Vec::new();
        let mut unread_files = Vec::new();
        for path in &*paths {
            let id = vfs.intern_path(path);
            if vfs.is_open(id) {
                contents.extend(get_changed_editor_content(vfs, observed, id));
            } else if let Some(metadata) = disk::read_metadata(path) {
                let is_modified = vfs.replace_metadata(id, Some(metadata)) != Some(metadata);
                if is_modified || observed.corpus.get_file(id).is_none() {
                    unread_files.push((id, vfs.get_path(id).clone()));
                }
            }
        }
        let format = observed.corpus.id().format;
        let Self { named_paths, load_mode, .. } = self;
        let read_treebank = |path: &Path| {
            if !named_paths.contains(path) && disk::is_foreign_file(path, format) {
                return None;
            }
            Some(match load_mode {
                LoadMode::PathsOnly => Ok(String::new()),
                _ => disk::read_text(path).map_err(|error| error.to_string()),
            })
        };
        let texts: Vec<_> = unread_files.par_iter().map(|(_, path)| read_treebank(path)).collect();
        for ((id, path), text) in unread_files.into_iter().zip(texts) {
            if let Some(text) = text {
                contents.push(FileContent { id, path, text });
            } else {
                tracing::info!("skipped {}, which is not a treebank", path.display());
                paths.remove(&path);
            }
        }
        contents
    }
}

/// Returns the editor's text of `file`, or `None` if it is closed or `observed` has that text.
fn get_changed_editor_content<O: CorpusObserver>(
    vfs: &Vfs,
    observed: &ObservedCorpus<O>,
    file: FileId,
) -> Option<FileContent> {
    let editor_text = vfs.get_editor_text(file)?;
    let copy_content = || {
        let text = if editor_text.len_bytes() as u64 <= MAX_FILE_SIZE {
            Ok(editor_text.to_string())
        } else {
            Err(ReadError::TooLarge.to_string())
        };
        FileContent { id: file, path: vfs.get_path(file).clone(), text }
    };
    match observed.corpus.get_file(file) {
        // A trial in isolation avoids rebuilding the corpus after a panic at each keystroke.
        Some(loaded_file) if loaded_file.read_error.is_some() => {
            Some(reject_if_panicking(observed, copy_content()))
        }
        Some(loaded_file) if loaded_file.document.rope() == editor_text => None,
        _ => Some(copy_content()),
    }
}

/// Returns `content`, with a read error in place of its text if loading it alone into a corpus with
/// the settings of `observed` panics.
fn reject_if_panicking<O: CorpusObserver>(
    observed: &ObservedCorpus<O>,
    mut content: FileContent,
) -> FileContent {
    let update = |corpus: &mut Corpus| corpus.replace_files(vec![content.clone()], &[]);
    if observed.create_empty_copy().try_update(&mut StaleFiles::new(), update).is_err() {
        content.text = Err(INTERNAL_ERROR_MESSAGE.into());
    }
    content
}
