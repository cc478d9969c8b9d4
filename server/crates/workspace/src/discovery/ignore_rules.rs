//! Decides which directory entries are skipped, from `exclude`, `.ignore` and git's ignore rules.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::repository::Repository;
use crate::disk::read_text;
use crate::settings::file::SETTINGS_FILE;
use crate::settings::values::Settings;

/// The rules that apply to the entries of one directory.
#[derive(Clone, Default)]
pub(super) struct IgnoreRules {
    exclude: PatternStack,
    dot_ignore: PatternStack,
    git: PatternStack,
    repository: Option<Rc<Repository>>,
}

/// The rules of each directory above a named path, so that each ignore file is read once.
#[derive(Default)]
pub(super) struct IgnoreRulesCache(FxHashMap<PathBuf, IgnoreRules>);

/// The patterns from one kind of file.
#[derive(Clone, Default)]
struct PatternStack {
    /// In ascending order of precedence.
    matchers: Vec<Rc<Gitignore>>,
    /// Whether the patterns ignore the directory itself or one of its ancestors.
    is_directory_ignored: bool,
}

impl IgnoreRules {
    /// Returns whether the entry at `path` is skipped.
    pub fn is_ignored(&self, path: &Path, is_directory: bool) -> bool {
        let is_ignored_by_git = || {
            self.git.match_entry(path, is_directory) == Some(true)
                && !self.repository.as_ref().is_some_and(|repository| repository.is_tracked(path))
        };
        self.exclude.match_entry(path, is_directory) == Some(true)
            || self.dot_ignore.match_entry(path, is_directory).unwrap_or_else(is_ignored_by_git)
    }

    /// Returns the rules for the entries of `directory`, which is an entry of this directory.
    pub fn enter_directory(&self, directory: &Path) -> Self {
        let mut rules = self.inherit_rules(directory);
        rules.load_files(directory);
        rules
    }

    /// Returns these rules as they apply inside `directory`, without its own ignore files.
    fn inherit_rules(&self, directory: &Path) -> Self {
        let mut rules = self.clone();
        for stack in [&mut rules.exclude, &mut rules.dot_ignore, &mut rules.git] {
            stack.is_directory_ignored = stack.match_entry(directory, true) == Some(true);
        }
        // A `!` pattern in `.ignore` overrides git.
        rules.git.is_directory_ignored &= self.dot_ignore.match_entry(directory, true).is_none();
        rules
    }

    /// Adds the patterns from the ignore files and the settings file in `directory`.
    fn load_files(&mut self, directory: &Path) {
        if let Some(repository) = Repository::from_root(directory) {
            self.git = PatternStack::default();
            self.git.matchers.push(GitignoreBuilder::new(directory).build_global().0.into());
            self.git.load_file(directory, &repository.get_exclude_file());
            self.repository = Some(repository.into());
        }
        self.git.load_file(directory, &directory.join(".gitignore"));
        self.dot_ignore.load_file(directory, &directory.join(".ignore"));
        let settings_file = directory.join(SETTINGS_FILE);
        if settings_file.is_file() {
            let settings = Settings::from_toml(&read_text(&settings_file).unwrap_or_default());
            let matchers = settings.build_exclude_matcher(directory).into_iter().map(Rc::new);
            self.exclude = PatternStack { matchers: matchers.collect(), ..PatternStack::default() };
        }
    }
}

impl IgnoreRulesCache {
    /// Returns the rules for a walk that starts at `directory`. A named directory is read, so
    /// inherited patterns that ignore it are dropped.
    pub fn get_root_rules(&mut self, directory: &Path) -> IgnoreRules {
        let mut rules = self.get_parent_rules(directory).inherit_rules(directory);
        rules.exclude.is_directory_ignored = self.is_excluded(directory, true);
        // Outside a repository, nothing ties a `.gitignore` further up to this directory.
        rules.git.is_directory_ignored |= rules.repository.is_none();
        for stack in [&mut rules.exclude, &mut rules.dot_ignore, &mut rules.git] {
            if stack.is_directory_ignored {
                *stack = PatternStack::default();
            }
        }
        rules.load_files(directory);
        rules
    }

    /// Returns whether any pattern ignores `directory` or one of its ancestors.
    pub fn is_directory_ignored(&mut self, directory: &Path) -> bool {
        let rules = self.get_parent_rules(directory).inherit_rules(directory);
        rules.git.is_directory_ignored
            || rules.dot_ignore.is_directory_ignored
            || self.is_excluded(directory, true)
    }

    /// Returns whether the `exclude` setting covers all of `path`.
    pub fn is_excluded(&mut self, path: &Path, is_directory: bool) -> bool {
        let exclude = self.get_parent_rules(path).exclude;
        // `output/**` matches every entry of `output`, but not `output` itself.
        let matches_every_entry = |matcher: &Rc<Gitignore>| {
            let glob = matcher.matched(path.join("entry"), false).inner().copied();
            matcher.num_whitelists() == 0
                && glob.is_some_and(|glob| glob.original().ends_with("/**"))
        };
        exclude.match_entry(path, is_directory) == Some(true)
            || is_directory && exclude.matchers.iter().any(matches_every_entry)
    }

    fn get_parent_rules(&mut self, path: &Path) -> IgnoreRules {
        let Some(parent) = path.parent() else { return IgnoreRules::default() };
        if !self.0.contains_key(parent) {
            let rules = self.get_parent_rules(parent).enter_directory(parent);
            self.0.insert(parent.into(), rules);
        }
        self.0[parent].clone()
    }
}

impl PatternStack {
    /// Returns `Some(true)` if `path` is ignored, `Some(false)` if a `!` pattern includes it, and
    /// `None` if no pattern matches.
    fn match_entry(&self, path: &Path, is_directory: bool) -> Option<bool> {
        if self.is_directory_ignored {
            return Some(true);
        }
        let mut matches = self.matchers.iter().map(|matcher| matcher.matched(path, is_directory));
        matches.rfind(|result| !result.is_none()).map(|result| result.is_ignore())
    }

    /// Adds the patterns in `file`, if it exists. They are relative to `directory`.
    fn load_file(&mut self, directory: &Path, file: &Path) {
        if file.is_file() {
            let mut builder = GitignoreBuilder::new(directory);
            if let Some(error) = builder.add(file) {
                tracing::warn!("skipped an ignore pattern: {error}");
            }
            self.matchers.extend(builder.build().map(Rc::new));
        }
    }
}
