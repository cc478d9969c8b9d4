//! Finds the files of a scope on disk, and groups them into corpora and template grammars.

mod ancestor_search;
mod ignore_rules;
pub(crate) mod repository;
mod root_finder;
mod settings_cache;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use rustc_hash::FxHashSet;
use treewright_syntax::Format;

use self::ancestor_search::AncestorSearch;
use self::ignore_rules::IgnoreRulesCache;
use self::repository::GIT_MARKER;
use self::root_finder::RootFinder;
use self::settings_cache::SettingsCache;
use self::walk::{Symlink, Walk, list_all_files, list_directory_files};
use crate::corpus_id::CorpusId;
use crate::disk::is_foreign_file;
use crate::paths::PathSet;
use crate::scope::Scope;
use crate::settings::file::SETTINGS_FILE;
use crate::settings::parsing::ParsedSettings;
use crate::settings::values::Settings;
use crate::template_grammar::directory::{get_grammar_root, is_grammar_file};
use crate::vfs::{EditorLanguage, OpenFiles};
use crate::waivers_file::WAIVERS_FILE;

/// The settings and the files of one corpus.
#[derive(Clone, Debug)]
pub(crate) struct CorpusManifest {
    pub settings: Settings,
    pub paths: BTreeSet<Arc<Path>>,
}

/// The result of scanning a scope.
#[derive(Debug, Default)]
pub(crate) struct Discovery {
    pub corpora: BTreeMap<CorpusId, CorpusManifest>,
    /// The open files that would be in no corpus, or in another one, if they were closed.
    pub open_only_files: BTreeSet<Arc<Path>>,
    /// The text and the parse result of each settings file.
    pub settings_files: BTreeMap<Arc<Path>, (Rope, ParsedSettings)>,
    pub waivers_paths: BTreeSet<Arc<Path>>,
    pub grammar_paths: BTreeSet<Arc<Path>>,
    /// The directories that were listed or that contain a waivers file.
    pub directories: BTreeSet<PathBuf>,
    pub unreadable_directories: Vec<PathBuf>,
    pub ignored_paths: BTreeSet<PathBuf>,
}

/// The state of one scan. A path is *requested* if the scope names it or the editor has it open.
struct Scanner<'a> {
    scope: &'a Scope,
    open_files: &'a OpenFiles,
    requested_paths: PathSet,
    /// The paths of `scope`.
    named_paths: FxHashSet<&'a Path>,
    root_finder: RootFinder,
    settings_cache: SettingsCache,
    discovery: Discovery,
}

/// Returns whether `path` names a settings or waivers file.
pub fn is_project_file(path: &Path) -> bool {
    path.ends_with(SETTINGS_FILE) || path.ends_with(WAIVERS_FILE)
}

/// Returns whether the entry at `path` decides which files are loaded, or how they are checked.
pub(crate) fn is_configuration_path(path: &Path) -> bool {
    [SETTINGS_FILE, WAIVERS_FILE, GIT_MARKER, ".gitignore", ".ignore"]
        .iter()
        .any(|name| path.ends_with(name))
}

/// Returns the corpus and grammar files at or below those `ignored_paths` that are within `scope`.
pub(crate) fn list_ignored_files(
    scope: &Scope,
    ignored_paths: &BTreeSet<PathBuf>,
) -> BTreeSet<PathBuf> {
    let mut settings_cache = SettingsCache::new();
    let named_paths: PathSet = scope.paths.iter().collect();
    let is_loadable = |path: &PathBuf| {
        let format = settings_cache.get_settings(path).get_format(path);
        is_grammar_file(path) || format.is_some_and(|format| !is_foreign_file(path, format))
    };
    (ignored_paths.iter().filter(|path| named_paths.covers_path(path)))
        .flat_map(|path| list_all_files(path))
        .filter(is_loadable)
        .collect()
}

impl Discovery {
    /// Finds the files of `scope`, and those that belong with `open_files`.
    pub fn scan_scope(scope: &Scope, open_files: &OpenFiles) -> Self {
        let mut walk = Walk::default();
        let mut scanner = Scanner {
            scope,
            open_files,
            requested_paths: iter_requested_paths(scope, open_files).collect(),
            named_paths: scope.paths.iter().map(PathBuf::as_path).collect(),
            root_finder: RootFinder::new(scope, &mut walk.rules),
            settings_cache: SettingsCache::new(),
            discovery: Self::default(),
        };
        let files = scanner.walk_directories(walk);
        scanner.collect_corpora(&files);
        scanner.collect_grammar_paths(&files);
        scanner.collect_waivers_paths(&files);
        scanner.collect_settings_files();
        scanner.discovery
    }
}

impl Scanner<'_> {
    /// Walks the scope and the projects of the requested paths, and returns the relevant files.
    fn walk_directories(&mut self, mut walk: Walk) -> BTreeSet<PathBuf> {
        let mut roots: BTreeSet<PathBuf> = self.scope.paths.iter().cloned().collect();
        if self.scope.loads_whole_corpora() {
            let requested_paths = iter_requested_paths(self.scope, self.open_files);
            roots.extend(
                requested_paths.filter_map(|path| self.root_finder.find_project_root(path)),
            );
        }
        for root in &roots {
            walk.add_root(root);
        }
        self.discovery.directories = walk.directories;
        self.discovery.unreadable_directories = walk.unreadable_directories;
        self.discovery.ignored_paths = walk.ignored_paths;
        walk.files.retain(|path| self.is_relevant_file(path));
        walk.symlinks.retain(|symlink| self.is_relevant_file(&symlink.path));
        self.add_distinct_symlinks(walk.symlinks, &mut walk.files);
        walk.files
    }

    /// Returns whether `path` is a corpus, grammar or waivers file. Most files of a large workspace
    /// are not.
    fn is_relevant_file(&mut self, path: &Path) -> bool {
        path.ends_with(WAIVERS_FILE)
            || is_grammar_file(path)
            || self.settings_cache.get_settings(path).get_format(path).is_some()
            || self.find_fallback_format(path).is_some()
    }

    /// Returns the format that the extension of `path` usually has, if the scope names `path`.
    fn find_fallback_format(&self, path: &Path) -> Option<Format> {
        Format::from_fallback_extension(path.extension()?.to_str()?)
            .filter(|_| self.named_paths.contains(path))
    }

    /// Adds to `files` each of `symlinks` whose target is not yet in the same corpus, where its
    /// sentences would count twice.
    fn add_distinct_symlinks(&mut self, mut symlinks: Vec<Symlink>, files: &mut BTreeSet<PathBuf>) {
        symlinks.sort();
        let mut seen_targets = FxHashSet::default();
        for Symlink { path, target } in symlinks {
            let root = self.root_finder.find_root(&path);
            let is_duplicate =
                files.contains(&target) && self.root_finder.find_root(&target) == root;
            if !is_duplicate && seen_targets.insert((root, target)) {
                files.insert(path);
            }
        }
    }

    /// Groups `files` and the open files into corpora, and keeps those with a requested file.
    fn collect_corpora(&mut self, files: &BTreeSet<PathBuf>) {
        for path in files {
            let root = self.root_finder.find_root(path);
            self.add_corpus_file(path, root, None);
        }
        for (path, language) in self.open_files {
            if files.contains(&**path) {
                continue;
            }
            // A file that exists but was not found is ignored, and so is a separate corpus.
            let root = self.root_finder.find_root(path).filter(|_| !path.exists());
            let editor_format = match language {
                EditorLanguage::Corpus(format) => Some(*format),
                EditorLanguage::TemplateGrammar | EditorLanguage::Other => None,
            };
            self.add_corpus_file(path, root, editor_format);
            self.discovery.open_only_files.insert(path.clone());
        }
        self.discovery.corpora.retain(|_, manifest| {
            manifest.paths.iter().any(|path| self.requested_paths.covers_path(path))
        });
        for manifest in self.discovery.corpora.values_mut() {
            manifest.settings.window = self.scope.window.or(manifest.settings.window);
            manifest.settings.class_column = self.scope.class_column;
            manifest.settings.ud.apply_overrides(&self.scope.ud);
        }
    }

    /// Adds `path` to the corpus at `root`, or to its own corpus if `root` is `None`. It is skipped
    /// if neither its extension nor `editor_format` gives a format.
    fn add_corpus_file(
        &mut self,
        path: &Path,
        root: Option<PathBuf>,
        editor_format: Option<Format>,
    ) {
        let fallback_format = editor_format.or_else(|| self.find_fallback_format(path));
        let settings = self.settings_cache.get_settings(path);
        let Some(format) = settings.get_format(path).or(fallback_format) else { return };
        let id = CorpusId { root: root.unwrap_or_else(|| path.into()), format };
        let manifest = self.discovery.corpora.entry(id).or_insert_with(|| CorpusManifest {
            settings: settings.clone(),
            paths: BTreeSet::new(),
        });
        manifest.paths.insert(path.into());
    }

    /// Finds the requested grammar files, and the other grammar files in their directories.
    fn collect_grammar_paths(&mut self, files: &BTreeSet<PathBuf>) {
        let requested_directories: FxHashSet<_> = iter_requested_paths(self.scope, self.open_files)
            .filter(|path| is_grammar_file(path))
            .map(Path::parent)
            .collect();
        let is_in_requested_grammar = |path: &&PathBuf| {
            is_grammar_file(path)
                && (self.requested_paths.covers_path(path)
                    || requested_directories.contains(&path.parent()))
        };
        let mut paths: BTreeSet<Arc<Path>> = files
            .iter()
            .filter(is_in_requested_grammar)
            .map(|path| path.as_path().into())
            .collect();
        for (path, language) in self.open_files {
            if *language == EditorLanguage::TemplateGrammar {
                paths.insert(path.clone());
            }
        }
        let roots: BTreeSet<PathBuf> =
            paths.iter().map(|path| get_grammar_root(path).into()).collect();
        for root in roots {
            if root.is_dir() && self.discovery.directories.insert(root.clone()) {
                let siblings = list_directory_files(&root).filter(|path| is_grammar_file(path));
                paths.extend(siblings.map(Arc::from));
            }
        }
        self.discovery.grammar_paths = paths;
    }

    /// Finds the nearest waivers file of each requested file. The search starts at the file, so that
    /// the result does not depend on which of its ancestors was requested.
    fn collect_waivers_paths(&mut self, files: &BTreeSet<PathBuf>) {
        if !self.scope.loads_whole_corpora() {
            return;
        }
        let Discovery { corpora, grammar_paths, waivers_paths, directories, .. } =
            &mut self.discovery;
        let corpus_paths = corpora.values().flat_map(|manifest| &manifest.paths).map(Arc::as_ref);
        let walked_waivers_paths =
            files.iter().map(PathBuf::as_path).filter(|path| path.ends_with(WAIVERS_FILE));
        let start_paths = (corpus_paths.chain(walked_waivers_paths))
            .filter(|path| self.requested_paths.covers_path(path))
            .chain(grammar_paths.iter().map(Arc::as_ref));
        let mut search = AncestorSearch::new(|directory| directory.join(WAIVERS_FILE).is_file());
        for directory in start_paths.filter_map(|path| search.find_above(path)) {
            waivers_paths.insert(directory.join(WAIVERS_FILE).into());
            directories.insert(directory);
        }
    }

    /// Keeps the settings files that are requested, or that apply to a corpus or a grammar.
    fn collect_settings_files(&mut self) {
        let mut used_paths: FxHashSet<PathBuf> = (self.discovery.corpora.values())
            .filter_map(|manifest| manifest.settings.source_path.clone())
            .collect();
        // Only `[severity]` applies to a grammar, and only the modes that report findings use it.
        if self.scope.loads_whole_corpora() {
            for path in &self.discovery.grammar_paths {
                if let Some(source_path) = &self.settings_cache.get_settings(path).source_path {
                    used_paths.insert(source_path.clone());
                }
            }
        }
        let mut files = std::mem::take(&mut self.settings_cache.files);
        files.retain(|path, _| {
            self.requested_paths.covers_path(path) || used_paths.contains(&**path)
        });
        self.discovery.settings_files = files;
    }
}

fn iter_requested_paths<'a>(
    scope: &'a Scope,
    open_files: &'a OpenFiles,
) -> impl Iterator<Item = &'a Path> {
    scope.paths.iter().map(PathBuf::as_path).chain(open_files.keys().map(Arc::as_ref))
}

/// Removes those of the file `paths` that the `exclude` setting leaves out of `scope`. They need not exist.
pub fn remove_excluded_paths(scope: &Scope, paths: &mut Vec<&Path>) {
    let mut rules = IgnoreRulesCache::default();
    paths.retain(|path| {
        !rules.is_excluded(path, false)
            || scope
                .paths
                .iter()
                .any(|named| path.starts_with(named) && rules.is_excluded(named, true))
    });
}
