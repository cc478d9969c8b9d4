//! Applies changes from the editor and from the disk to a workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use treewright_base::{FileId, TextRange};
use treewright_syntax::Format;

use crate::discovery::{self, Discovery};
use crate::disk;
use crate::observer::CorpusObserver;
use crate::paths::canonicalize_path;
use crate::settings::file::SettingsFile;
use crate::settings::parsing::ParsedSettings;
use crate::settings::values::Settings;
use crate::template_grammar::directory::is_grammar_file;
use crate::vfs::EditorLanguage;
use crate::waivers_file::WaiversFile;
use crate::workspace::Workspace;

impl<O: CorpusObserver> Workspace<O> {
    /// Registers `text` as the in-memory content of `path`, overriding the file on disk, and returns
    /// its ID. `format` applies if the extension of `path` does not select one.
    pub fn open_file(&mut self, path: &Path, text: &str, format: Option<Format>) -> FileId {
        if is_grammar_file(path) {
            return self.open_grammar_file(path, text);
        }
        let language = format.map_or(EditorLanguage::Other, EditorLanguage::Corpus);
        let file = self.vfs.open_file(path, text, language);
        if self.get_corpus_file(file).is_some() {
            self.corpora.load_editor_text(&mut self.vfs, file);
        } else {
            self.rescan();
        }
        self.stale_files.insert(file);
        file
    }

    /// Like [`open_file`](Self::open_file), for a file of a template grammar with any extension.
    pub fn open_grammar_file(&mut self, path: &Path, text: &str) -> FileId {
        let file = self.vfs.open_file(path, text, EditorLanguage::TemplateGrammar);
        self.rescan();
        file
    }

    /// Replaces `range` of the editor's text of `file` with `text`. It has no effect if `file` is
    /// closed.
    pub fn edit_file(&mut self, file: FileId, range: TextRange, text: &str) {
        if self.vfs.edit_file(file, range, text) {
            self.grammars.load_editor_text(&self.vfs, file, &mut self.stale_files);
            self.corpora.edit_file(&mut self.vfs, file, range, text);
        }
    }

    /// Discards the editor's text of `file`. The text on disk replaces it at the next
    /// [`apply_pending_changes`](Self::apply_pending_changes).
    pub fn close_file(&mut self, file: FileId) {
        self.needs_rescan |= !self.has_stable_membership(file);
        self.vfs.close_file(file);
    }

    /// Records that `path` has changed on disk. Returns whether the change can affect the
    /// workspace, in which case the caller should call
    /// [`apply_pending_changes`](Self::apply_pending_changes).
    pub fn record_disk_change(&mut self, path: &Path) -> bool {
        let mut is_relevant = self.invalidate_path(path);
        for symlink in self.symlinks_by_target.get(path).cloned().unwrap_or_default() {
            let symlink_path = self.vfs.get_path(symlink).clone();
            is_relevant |= self.invalidate_path(&symlink_path);
        }
        is_relevant
    }

    /// Applies the recorded disk changes and closed files. Returns whether that required a
    /// [`rescan`](Self::rescan), which new text in a known corpus file does not.
    pub fn apply_pending_changes(&mut self) -> bool {
        let needs_rescan = self.needs_rescan;
        if needs_rescan {
            self.rescan();
        } else {
            self.corpora.reload_changed_files(&mut self.vfs);
            self.mark_waivers_files_stale();
        }
        needs_rescan
    }

    /// Walks every directory of the scope, and loads the files that are new or modified. Open files
    /// keep the editor's text.
    pub fn rescan(&mut self) {
        let discovery = Discovery::scan_scope(&self.scope, &self.vfs.collect_open_files());
        self.open_only_files = discovery.open_only_files;
        self.watched_directories = discovery.directories;
        self.unreadable_directories = discovery.unreadable_directories;
        self.ignored_paths = discovery.ignored_paths;
        self.needs_rescan = false;
        self.grammars.load_files(&mut self.vfs, discovery.grammar_paths, &mut self.stale_files);
        self.corpora.load_manifests(&mut self.vfs, &self.scope, discovery.corpora);
        self.store_settings_files(discovery.settings_files);
        self.load_waivers_files(discovery.waivers_paths);
        self.resolve_symlinks();
    }

    /// Forces the next read of `path`, and returns whether its change can affect the workspace.
    fn invalidate_path(&mut self, path: &Path) -> bool {
        let file = self.vfs.find_file_id(path);
        let was_read = file.is_some_and(|file| self.vfs.replace_metadata(file, None).is_some());
        let open_file = file.filter(|&file| self.vfs.is_open(file));
        if open_file.is_some() {
            // Unused waivers are reported at a save, since any keystroke may briefly make one unused.
            self.mark_waivers_files_stale();
        }
        let is_open_corpus_file =
            open_file.is_some_and(|file| self.get_corpus_file(file).is_some());
        let is_relevant = discovery::is_configuration_path(path)
            || !is_open_corpus_file
                && (was_read
                    || self.has_known_extension(path)
                    || self.watched_directories.contains(path)
                    || path.is_dir());
        if is_relevant && !file.is_some_and(|file| self.has_stable_membership(file)) {
            self.needs_rescan = true;
        }
        is_relevant
    }

    /// Returns whether `path` is a grammar file, or a corpus file under any loaded settings.
    fn has_known_extension(&self, path: &Path) -> bool {
        let loaded_settings = self.settings_files().map(SettingsFile::settings);
        let mut all_settings = loaded_settings.chain([Settings::get_defaults()]);
        is_grammar_file(path) || all_settings.any(|settings| settings.get_format(path).is_some())
    }

    /// Returns whether `file` is a corpus file that another scan would assign to the same corpus.
    fn has_stable_membership(&self, file: FileId) -> bool {
        let path = self.vfs.get_path(file);
        self.scope.contains_path(path)
            && self.get_corpus_file(file).is_some()
            && !self.open_only_files.contains(path)
            && path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
    }

    fn mark_waivers_files_stale(&mut self) {
        self.stale_files.extend(self.waivers_files.values().map(|file| file.id));
    }

    fn store_settings_files(&mut self, parsed_files: BTreeMap<Arc<Path>, (Rope, ParsedSettings)>) {
        let old_files = std::mem::take(&mut self.settings_files);
        for (path, (text, parsed)) in parsed_files {
            let file =
                SettingsFile { id: self.vfs.intern_path(&path), path: path.clone(), text, parsed };
            self.settings_files.insert(path, file);
        }
        let all_files = old_files.values().chain(self.settings_files.values());
        self.stale_files.extend(all_files.map(|file| file.id));
        if old_files != self.settings_files {
            // `[severity]` also applies to template grammars.
            self.stale_files.extend(self.grammars.file_ids());
        }
    }

    fn load_waivers_files(&mut self, paths: BTreeSet<Arc<Path>>) {
        self.mark_waivers_files_stale();
        let old_files = std::mem::take(&mut self.waivers_files);
        for path in paths {
            let (text, read_error) = disk::read_rope_or_error(&path);
            let file = WaiversFile {
                id: self.vfs.intern_path(&path),
                path: path.clone(),
                text,
                read_error,
            };
            self.waivers_files.insert(path, file);
        }
        if old_files != self.waivers_files {
            let all_files: Vec<_> = self.iter_file_ids().collect();
            self.stale_files.extend(all_files);
        }
    }

    /// Records the target of each loaded symbolic link, and watches its directory. A write through
    /// the target's path causes no event in the directory of the link.
    fn resolve_symlinks(&mut self) {
        let mut symlinks_by_target = BTreeMap::<PathBuf, Vec<FileId>>::new();
        for file in self.iter_file_ids() {
            let path = self.vfs.get_path(file);
            if path.is_symlink()
                && let Ok(target) = canonicalize_path(path)
            {
                symlinks_by_target.entry(target).or_default().push(file);
            }
        }
        let target_directories = symlinks_by_target.keys().filter_map(|target| target.parent());
        self.watched_directories.extend(target_directories.map(Path::to_owned));
        self.symlinks_by_target = symlinks_by_target;
    }
}
