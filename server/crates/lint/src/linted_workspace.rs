//! A workspace together with its checks and its parsed waivers.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use treewright_audit::CrossValidationReport;
use treewright_base::{FileId, Finding, TextRange};
use treewright_syntax::Format;
use treewright_workspace::{CorpusId, Scope, Settings, StaleFiles, WAIVERS_FILE, Workspace};

use crate::check::LintContext;
use crate::checks::unlikely::AuditState;
use crate::checks::unused_waiver;
use crate::engine::CorpusLints;
use crate::file_context::FileContext;
use crate::grammar_findings::collect_grammar_findings;
use crate::project_lints::validation::report_invalid_lints;
use crate::severity::{apply_severity_overrides, report_unknown_codes};
use crate::waiver_usage::{can_find_unused_waivers, find_unused_keys};
use crate::waivers::index::{LoadedWaivers, WaiverIndex};
use crate::waivers::key::{WaiverKey, build_template_key};
use crate::waivers::writer::{WaiverError, remove_waivers};

/// The entry point for findings. It dereferences to its [`Workspace`] for reading, and wraps the
/// methods that modify it, so that the parsed waivers stay current.
#[derive(Debug, Default)]
pub struct LintedWorkspace {
    workspace: Workspace<CorpusLints>,
    waivers: Arc<WaiverIndex>,
}

impl Deref for LintedWorkspace {
    type Target = Workspace<CorpusLints>;

    fn deref(&self) -> &Self::Target {
        &self.workspace
    }
}

impl LintedWorkspace {
    /// Discovers, loads and checks the files in `scope`.
    pub fn load(scope: Scope) -> Self {
        let mut linted = Self { workspace: Workspace::load(scope), waivers: Arc::default() };
        linted.reload_waivers();
        linted
    }

    /// Checks a single in-memory corpus, which has no waivers. See [`Workspace::from_texts`].
    pub fn from_texts(
        corpus_id: CorpusId,
        settings: Settings,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<str>)>,
    ) -> Self {
        let workspace = Workspace::from_texts(corpus_id, settings, files);
        Self { workspace, waivers: Arc::default() }
    }

    /// Returns the context of `file_id`, or `None` if it is not a corpus file.
    pub fn get_file_context(&self, file_id: FileId) -> Option<FileContext<'_>> {
        let (corpus, file) = self.workspace.get_corpus_file(file_id)?;
        Some(FileContext { corpus, file, lints: self.workspace.get_observer(file_id)? })
    }

    /// Returns the findings of the corpus, grammar, settings or waivers file `file_id` in text
    /// order, after waivers and severity overrides. A file that is not loaded has none.
    pub fn collect_findings(&self, file_id: FileId) -> Vec<Finding> {
        let Some(mut findings) = self.collect_non_corpus_findings(file_id) else {
            return self
                .get_file_context(file_id)
                .map_or(Vec::new(), FileContext::collect_findings);
        };
        apply_severity_overrides(self.workspace.get_settings(file_id), &mut findings);
        findings
    }

    /// Like [`collect_findings`](Self::collect_findings), but without severity overrides. Commands
    /// use it to detect unusable input, which the `[severity]` setting must not hide.
    pub fn collect_default_findings(&self, file_id: FileId) -> Vec<Finding> {
        if let Some(findings) = self.collect_non_corpus_findings(file_id) {
            return findings;
        }
        let Some(context) = self.get_file_context(file_id) else { return Vec::new() };
        let mut findings = context.collect_raw_findings();
        context.remove_waived_findings(&mut findings);
        findings
    }

    /// Returns the key of the waiver that would hide `finding`, or `None` if it cannot be waived.
    pub fn build_waiver_key(&self, finding: &Finding) -> Option<WaiverKey> {
        if let Some(context) = self.get_file_context(finding.file) {
            return context.build_waiver_key(finding);
        }
        let (directory, file) = self.workspace.get_grammar_file(finding.file)?;
        build_template_key(&directory.grammar, finding).filter(|_| file.path.is_absolute())
    }

    /// Returns the path of the waivers file for the corpus or grammar file `file_id`: the nearest
    /// existing one, or else a new one at the root of its corpus or grammar.
    pub fn get_waivers_path(&self, file_id: FileId) -> Option<PathBuf> {
        let root = match self.workspace.get_corpus_file(file_id) {
            Some((corpus, _)) => &corpus.id().root,
            None => &self.workspace.get_grammar_file(file_id)?.0.root,
        };
        let path: &Path = self.workspace.vfs().get_path(file_id);
        Some(match self.waivers.find_nearest(path) {
            Some(nearest) => nearest.source.path.to_path_buf(),
            None if root == path => path.with_file_name(WAIVERS_FILE),
            None => root.join(WAIVERS_FILE),
        })
    }

    /// Returns whether every file that the waivers file at `waivers_path` covers has been loaded,
    /// with the project's own window. Otherwise none of its waivers counts as unused.
    pub fn can_find_unused_waivers(&self, waivers_path: &Path) -> bool {
        can_find_unused_waivers(&self.workspace, waivers_path)
    }

    /// Removes the unused waivers from the file at `waivers_path`, and returns their number.
    /// Comments are preserved.
    pub fn prune_waivers(&self, waivers_path: &Path) -> Result<usize, WaiverError> {
        let Some(waivers) = self.waivers.get(waivers_path) else { return Ok(0) };
        remove_waivers(waivers_path, &find_unused_keys(&self.workspace, &self.waivers, waivers))
    }

    /// Stores the audit `report` of the corpus `corpus_id`. Its top-ranked suspected errors become
    /// `unlikely` findings.
    pub fn set_audit_report(&mut self, corpus_id: &CorpusId, report: Arc<CrossValidationReport>) {
        self.update_audit_state(corpus_id, |state, context, stale_files| {
            state.set_report(context, report, stale_files);
        });
    }

    /// Returns the top-ranked `unlikely` finding of the corpus `corpus_id` that has not been
    /// visited, and adds it to the reported findings. Starts again after the last one.
    pub fn visit_next_unlikely(&mut self, corpus_id: &CorpusId) -> Option<Finding> {
        let mut finding = self.update_audit_state(corpus_id, AuditState::visit_next_error)??;
        let settings = self.workspace.get_settings(finding.file);
        finding.severity = settings.resolve_severity(finding.code, finding.severity)?;
        Some(finding)
    }

    /// See [`Workspace::scope_mut`].
    pub fn scope_mut(&mut self) -> &mut Scope {
        self.workspace.scope_mut()
    }

    /// See [`Workspace::take_stale_files`].
    pub fn take_stale_files(&mut self) -> StaleFiles {
        self.workspace.take_stale_files()
    }

    /// See [`Workspace::mark_files_stale`].
    pub fn mark_files_stale(&mut self, file_ids: impl IntoIterator<Item = FileId>) {
        self.workspace.mark_files_stale(file_ids);
    }

    /// See [`Workspace::take_recovery_flag`].
    pub fn take_recovery_flag(&mut self) -> bool {
        self.workspace.take_recovery_flag()
    }

    /// See [`Workspace::open_file`].
    pub fn open_file(&mut self, path: &Path, text: &str, format: Option<Format>) -> FileId {
        let file_id = self.workspace.open_file(path, text, format);
        self.reload_waivers();
        file_id
    }

    /// See [`Workspace::open_grammar_file`].
    pub fn open_grammar_file(&mut self, path: &Path, text: &str) -> FileId {
        let file_id = self.workspace.open_grammar_file(path, text);
        self.reload_waivers();
        file_id
    }

    /// See [`Workspace::edit_file`].
    pub fn edit_file(&mut self, file_id: FileId, range: TextRange, text: &str) {
        self.workspace.edit_file(file_id, range, text);
        // An edit changes no saved waivers, but recovery from a panic replaces a corpus's checks.
        self.distribute_waivers();
    }

    /// See [`Workspace::close_file`].
    pub fn close_file(&mut self, file_id: FileId) {
        self.workspace.close_file(file_id);
    }

    /// See [`Workspace::record_disk_change`].
    pub fn record_disk_change(&mut self, path: &Path) -> bool {
        self.workspace.record_disk_change(path)
    }

    /// See [`Workspace::apply_pending_changes`].
    pub fn apply_pending_changes(&mut self) -> bool {
        let has_rescanned = self.workspace.apply_pending_changes();
        self.reload_waivers();
        has_rescanned
    }

    /// See [`Workspace::rescan`].
    pub fn rescan(&mut self) {
        self.workspace.rescan();
        self.reload_waivers();
    }

    /// Returns the unwaived findings of a waivers, grammar or settings file, without severity
    /// overrides. Returns `None` if `file_id` is none of these.
    fn collect_non_corpus_findings(&self, file_id: FileId) -> Option<Vec<Finding>> {
        if let Some(waivers) = self.waivers.get(self.workspace.vfs().get_path(file_id)) {
            return Some(self.collect_waivers_file_findings(waivers));
        }
        if let Some((directory, file)) = self.workspace.get_grammar_file(file_id) {
            let mut findings = collect_grammar_findings(directory, file);
            if let Some(waivers) = self.waivers.find_nearest(&file.path) {
                let build_key = |finding: &Finding| build_template_key(&directory.grammar, finding);
                waivers.remove_waived_findings(&mut findings, build_key);
            }
            return Some(findings);
        }
        let settings_file = self.workspace.get_settings_file(file_id)?;
        let mut findings = settings_file.collect_findings();
        findings.extend(report_unknown_codes(settings_file));
        findings.extend(report_invalid_lints(settings_file));
        findings.sort_by_key(|finding| finding.range);
        Some(findings)
    }

    fn collect_waivers_file_findings(&self, waivers: &LoadedWaivers) -> Vec<Finding> {
        let unused_keys = find_unused_keys(&self.workspace, &self.waivers, waivers);
        let mut findings: Vec<Finding> = waivers.iter_syntax_errors().collect();
        for waiver in &waivers.parsed.waivers {
            if unused_keys.contains(&waiver.key) {
                let range = waiver.header_range();
                findings.push(unused_waiver::build_finding(
                    waivers.source.id,
                    range,
                    waiver.key.code,
                ));
            }
        }
        findings.sort_by_key(|finding| finding.range);
        findings
    }

    /// Calls `update` on the audit state of the corpus `corpus_id`, and records the files that it
    /// makes stale. Returns `None` if there is no such corpus.
    fn update_audit_state<T>(
        &mut self,
        corpus_id: &CorpusId,
        update: impl FnOnce(&mut AuditState, LintContext<'_>, &mut StaleFiles) -> T,
    ) -> Option<T> {
        let (corpus, lints) = self.workspace.get_corpus_mut(corpus_id)?;
        let mut stale_files = StaleFiles::new();
        let context = LintContext { corpus, waivers: &*self.waivers };
        let result = update(lints.get_mut()?, context, &mut stale_files);
        self.workspace.mark_files_stale(stale_files);
        Some(result)
    }

    /// Parses the waivers files again if any of them has changed.
    fn reload_waivers(&mut self) {
        if !self.waivers.sources().eq(self.workspace.waivers_files()) {
            self.waivers = Arc::new(WaiverIndex::from_files(self.workspace.waivers_files()));
        }
        self.distribute_waivers();
    }

    /// Passes the current waivers to the checks of every corpus.
    fn distribute_waivers(&mut self) {
        for (corpus, lints) in self.workspace.iter_observers_mut() {
            lints.set_waivers(corpus, &self.waivers);
        }
    }
}
