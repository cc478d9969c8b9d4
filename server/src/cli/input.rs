//! Loads the paths that a command is given, and reports the parts that cannot be used.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use treewright_base::{Code, FileId, Finding, Severity, TextRange, format_quantity};
use treewright_lint::LintedWorkspace;
use treewright_syntax::ClassColumn;
use treewright_workspace::{
    Corpus, CorpusFile, GrammarDirectory, LoadMode, PathSet, SETTINGS_FILE, Scope, WindowName,
    is_project_file, normalize_path,
};

use crate::cli::location::{LocatedFinding, SourceLocation};
use crate::cli::output::print_note;
use crate::cli::report::format_concise_finding;

/// The maximum number of findings that a command other than `check` lists on standard error.
const MAX_LISTED_FINDINGS: usize = 5;

/// The loaded files of a workspace, in path order.
type FilesByPath = BTreeMap<Arc<Path>, FileId>;

/// The workspace of a command, and the paths that the user requested. The workspace may contain
/// further files of the same corpora.
pub struct Input {
    pub workspace: LintedWorkspace,
    /// The normalized arguments, in their order.
    requested_paths: Vec<PathBuf>,
    /// The same paths, for containment queries.
    requested_path_set: PathSet,
    current_directory: PathBuf,
}

impl Input {
    /// Loads `arguments` in `load_mode`, with `window` overriding the settings. Fails unless each
    /// argument is a corpus file or a directory that contains one.
    pub fn load(
        arguments: &[PathBuf],
        load_mode: LoadMode,
        window: Option<WindowName>,
    ) -> Result<Self> {
        Self::load_scope(arguments, Scope { load_mode, window, ..Scope::default() })
    }

    /// Like [`load`](Self::load), with the mode and all overrides of `scope`.
    pub fn load_scope(arguments: &[PathBuf], scope: Scope) -> Result<Self> {
        for argument in arguments {
            argument.metadata().with_context(|| format!("cannot open {}", argument.display()))?;
        }
        let paths: Vec<PathBuf> = arguments.iter().map(|path| normalize_path(path)).collect();
        let scope = Scope { paths: paths.clone(), ..scope };
        let mut input = Self {
            workspace: LintedWorkspace::load(scope),
            requested_path_set: paths.iter().collect(),
            requested_paths: paths,
            current_directory: normalize_path(Path::new(".")),
        };
        let mut files = input.workspace.collect_files();
        let mut ignored_paths = input.workspace.find_ignored_files();
        let additional_paths = input.find_requested_ignored_files(&files, &ignored_paths);
        if !additional_paths.is_empty() {
            input.workspace.scope_mut().paths.extend(additional_paths);
            input.workspace.rescan();
            files = input.workspace.collect_files();
            ignored_paths.retain(|path| !files.contains_key(path.as_path()));
        }
        if let Some(first_path) = ignored_paths.first() {
            print_note(&format!(
                "Ignored {} matched by an ignore file or `exclude`, starting with {}. Name a path \
                 to read it.",
                format_quantity(ignored_paths.len(), "corpus file"),
                input.format_path(first_path),
            ));
        }
        for (path, argument) in input.requested_paths.iter().zip(arguments) {
            ensure!(
                has_corpus_file(&files, path),
                "{} {}. Treewright reads .wca, .mrg, .ptb, .tree, .psd, .conllu and .cdp; \
                 `extensions` in {SETTINGS_FILE} can name more.",
                argument.display(),
                if path.is_dir() { "holds no corpus files" } else { "is not a corpus file" },
            );
        }
        Ok(input)
    }

    /// Loads the same paths into a separate workspace.
    pub fn reload(&self) -> Self {
        Self {
            workspace: LintedWorkspace::load(self.workspace.scope().clone()),
            requested_paths: self.requested_paths.clone(),
            requested_path_set: self.requested_paths.iter().collect(),
            current_directory: self.current_directory.clone(),
        }
    }

    /// Reloads the CoNLL-U corpora, reading their classes from `class_column`.
    pub fn set_class_column(&mut self, class_column: ClassColumn) {
        self.workspace.scope_mut().class_column = Some(class_column);
        self.workspace.rescan();
    }

    /// Returns the corpus files in the order of the arguments, and in path order within a
    /// directory. A file that several arguments cover appears once, for the first of them.
    pub fn list_files_in_argument_order(&self) -> Vec<(&Corpus, &CorpusFile)> {
        let files = self.workspace.collect_files();
        let mut listed_ids = HashSet::new();
        (self.requested_paths.iter())
            .flat_map(|path| iter_files_below(&files, path))
            .filter(|&(_, file_id)| listed_ids.insert(file_id))
            .filter_map(|(_, file_id)| self.workspace.get_corpus_file(file_id))
            .collect()
    }

    /// Returns the IDs of the requested files, in path order.
    pub fn iter_requested_files(&self) -> impl Iterator<Item = FileId> {
        self.workspace.collect_files().into_values().filter(|&file_id| self.is_requested(file_id))
    }

    /// Returns whether an argument covers `file_id`, or it is a settings or waivers file.
    pub fn is_requested(&self, file_id: FileId) -> bool {
        let path = self.workspace.vfs().get_path(file_id);
        is_project_file(path) || self.requested_path_set.covers_path(path)
    }

    /// Returns `path` for display, relative to the current directory if it lies below that.
    pub fn format_path(&self, path: &Path) -> String {
        path.strip_prefix(&self.current_directory).unwrap_or(path).display().to_string()
    }

    /// Fails if the paths contain only template grammars.
    pub fn require_corpus(&self) -> Result<()> {
        match (self.workspace.corpora().next(), self.workspace.grammars().next()) {
            (None, Some(directory)) => bail!(
                "{} is a template grammar, which only `check`, `train` and `parse` take",
                directory.root.display()
            ),
            _ => Ok(()),
        }
    }

    /// Like [`require_corpus`](Self::require_corpus), but also fails if a file cannot be read.
    pub fn require_readable_corpus(&self) -> Result<()> {
        for (_, file) in self.list_files_in_argument_order() {
            if let Some(message) = &file.read_error {
                bail!("{}: {message}", self.format_path(&file.path));
            }
        }
        self.require_corpus()
    }

    /// Returns the corpus that the paths form. Fails if they contain anything else.
    pub fn get_single_corpus(&self) -> Result<&Corpus> {
        self.require_corpus()?;
        let root_count = self.count_corpora_and_grammars();
        if let (Some(corpus), 1) = (self.workspace.corpora().next(), root_count) {
            return Ok(corpus);
        }
        let corpus_roots =
            self.workspace.corpora().map(|corpus| (&corpus.id().root, corpus.id().format.name()));
        let grammar_roots = self.workspace.grammars().map(|directory| (&directory.root, "cdp"));
        let root_list: String = (corpus_roots.chain(grammar_roots))
            .map(|(root, format_name)| format!("\n  {} ({format_name})", root.display()))
            .collect();
        bail!("these paths hold {root_count} corpora; give the files of one:{root_list}")
    }

    /// Returns the template grammar that the paths form, if they contain nothing else.
    pub fn find_single_grammar(&self) -> Option<&GrammarDirectory> {
        self.workspace.grammars().next().filter(|_| self.count_corpora_and_grammars() == 1)
    }

    /// Returns the location of `range` in `file_id`, or `None` if that file is not loaded.
    pub fn locate_range(&self, file_id: FileId, range: TextRange) -> Option<SourceLocation<'_>> {
        let text = self.workspace.get_text(file_id)?;
        let display_path = self.format_path(self.workspace.vfs().get_path(file_id));
        Some(SourceLocation::new(display_path, text, range))
    }

    /// Resolves the locations of `finding`. Returns `None` if its file is not loaded.
    pub fn locate_finding(&self, finding: Finding) -> Option<LocatedFinding<'_>> {
        LocatedFinding::new(finding, |file_id, range| self.locate_range(file_id, range))
    }

    /// Returns the findings of the requested files in order, after waivers and severity overrides.
    pub fn iter_findings(&self) -> impl Iterator<Item = Finding> {
        self.iter_requested_files().flat_map(|file_id| self.workspace.collect_findings(file_id))
    }

    /// Reports the errors and warnings whose code `is_selected` accepts, and returns the count of
    /// [`report_findings`](Self::report_findings). The `[severity]` setting is ignored, because it
    /// does not change which sentences a command can use.
    pub fn report_unusable_input(&self, is_selected: impl Fn(Code) -> bool) -> usize {
        let findings = (self.iter_requested_files())
            .flat_map(|file_id| self.workspace.collect_default_findings(file_id));
        self.report_findings(findings.filter(|finding| is_selected(finding.code)))
    }

    /// Reports the sentences that have a syntax error or an illegal action.
    pub fn report_invalid_sentences(&self) {
        self.report_unusable_input(|code| code == Code::SYNTAX || code == Code::ILLEGAL_ACTION);
    }

    /// Lists the first errors and warnings among `findings` on standard error. Returns their total
    /// number without syntax warnings, such as an unknown setting, which leave all text readable.
    pub fn report_findings(&self, findings: impl Iterator<Item = Finding>) -> usize {
        let findings: Vec<Finding> = findings.filter(is_error_or_warning).collect();
        let listed_findings = findings.iter().take(MAX_LISTED_FINDINGS);
        for located in listed_findings.filter_map(|finding| self.locate_finding(finding.clone())) {
            print_note(&format_concise_finding(&located));
        }
        if findings.len() > MAX_LISTED_FINDINGS {
            let remaining = format_quantity(findings.len() - MAX_LISTED_FINDINGS, "more finding");
            print_note(&format!("… and {remaining}, which `treewright check` lists."));
        }
        let is_syntax_warning = |finding: &Finding| {
            finding.code == Code::SYNTAX && finding.severity == Severity::Warning
        };
        findings.iter().filter(|finding| !is_syntax_warning(finding)).count()
    }

    fn count_corpora_and_grammars(&self) -> usize {
        self.workspace.corpora().count() + self.workspace.grammars().count()
    }

    /// Returns the `ignored_paths` below each requested directory that has no corpus file in
    /// `files`. A pattern such as `output/*` ignores the content of a directory but not the
    /// directory. The current directory is the default argument, so it does not count as requested.
    fn find_requested_ignored_files(
        &self,
        files: &FilesByPath,
        ignored_paths: &BTreeSet<PathBuf>,
    ) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for root in &self.requested_paths {
            if *root != self.current_directory && !has_corpus_file(files, root) {
                let candidates = ignored_paths.range(root.clone()..);
                paths.extend(candidates.take_while(|path| path.starts_with(root)).cloned());
            }
        }
        paths
    }
}

/// Returns whether `finding` makes `check` exit with a nonzero code.
pub fn is_error_or_warning(finding: &Finding) -> bool {
    finding.severity != Severity::Information
}

/// Returns whether `root` is one of `files`, or contains one that is not a project file.
fn has_corpus_file(files: &FilesByPath, root: &Path) -> bool {
    iter_files_below(files, root).any(|(path, _)| path == root || !is_project_file(path))
}

/// Returns the entries of `files` that are `root` or lie below it.
fn iter_files_below<'a>(
    files: &'a FilesByPath,
    root: &'a Path,
) -> impl Iterator<Item = (&'a Path, FileId)> {
    files
        .range::<Path, _>((Bound::Included(root), Bound::Unbounded))
        .map(|(path, &file_id)| (&**path, file_id))
        .take_while(move |(path, _)| path.starts_with(root))
}
