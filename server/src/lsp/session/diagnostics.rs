//! Converts findings to diagnostics, and publishes them for every file of the workspace.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString,
    PublishDiagnosticsParams, Url,
};
use treewright_base::{FileId, Finding, RelatedLocation, Severity, format_count};
use treewright_lint::{OmittedFindings, abbreviate_findings};

use super::workspace_state::WorkspaceState;
use crate::lsp::protocol::uri::is_same_uri;

/// The time without an edit after which the diagnostics of other files are published.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(30);

/// Replaces [`DEBOUNCE_DELAY`] after only a part of the edited file's diagnostics was published.
const PARTIAL_DEBOUNCE_DELAY: Duration = Duration::from_millis(700);

/// Tracks the diagnostics that the client has, and the files for which they may be outdated.
pub struct DiagnosticPublisher {
    /// Has no entry for a file without diagnostics.
    published: HashMap<FileId, PublishedDiagnostics>,
    stale_files: BTreeSet<FileId>,
    /// Stale files wait until this time, because the next keystroke may change their findings.
    debounce_deadline: Instant,
}

struct PublishedDiagnostics {
    uri: Url,
    diagnostics: Vec<Diagnostic>,
}

impl DiagnosticPublisher {
    pub fn new() -> Self {
        Self {
            published: HashMap::new(),
            stale_files: BTreeSet::new(),
            debounce_deadline: Instant::now(),
        }
    }

    pub fn mark_stale(&mut self, files: impl IntoIterator<Item = FileId>) {
        self.stale_files.extend(files);
    }

    /// Returns the time until the next stale file is due, or `None` if no file is stale.
    pub fn time_until_due(&self) -> Option<Duration> {
        let delay = self.debounce_deadline.saturating_duration_since(Instant::now());
        (!self.stale_files.is_empty()).then_some(delay)
    }

    /// Publishes the diagnostics of one stale file, preferably an open one, unless they are
    /// unchanged.
    pub fn publish_next_stale_file(&mut self, state: &WorkspaceState) {
        let open_file = state.documents.keys().find_map(|file| self.stale_files.take(file));
        let Some(file) = open_file.or_else(|| self.stale_files.pop_first()) else { return };
        let diagnostics = convert_findings(state, &state.workspace.collect_findings(file));
        let is_unchanged = match self.published.get(&file) {
            Some(published) => {
                published.diagnostics == diagnostics
                    && state.get_file_uri(file).is_none_or(|uri| is_same_uri(&uri, &published.uri))
            }
            None => diagnostics.is_empty(),
        };
        if !is_unchanged {
            self.send_diagnostics(state, file, diagnostics);
        }
    }

    /// Publishes the diagnostics of `file` immediately. The protocol has no incremental update, so a
    /// file with very many findings gets only those near `edit_offset` until typing pauses.
    pub fn publish_file(
        &mut self,
        state: &WorkspaceState,
        file: FileId,
        edit_offset: Option<usize>,
    ) {
        let nearby_findings = edit_offset.and_then(|offset| {
            state.workspace.get_file_context(file)?.collect_findings_near(offset)
        });
        let (findings, delay) = match nearby_findings {
            Some(findings) => {
                self.stale_files.insert(file);
                (findings, PARTIAL_DEBOUNCE_DELAY)
            }
            None => {
                self.stale_files.remove(&file);
                (state.workspace.collect_findings(file), DEBOUNCE_DELAY)
            }
        };
        self.debounce_deadline = Instant::now() + delay;
        self.send_diagnostics(state, file, convert_findings(state, &findings));
    }

    fn send_diagnostics(
        &mut self,
        state: &WorkspaceState,
        file: FileId,
        diagnostics: Vec<Diagnostic>,
    ) {
        let last_uri = self.published.remove(&file).map(|published| published.uri);
        // A closed untitled document has no URI, but its diagnostics must still be cleared.
        let Some(uri) = state.get_file_uri(file).or(last_uri.clone()) else { return };
        // A file that is opened through a symbolic link has another URI than when it is closed.
        if let Some(last_uri) = last_uri.filter(|last_uri| !is_same_uri(last_uri, &uri)) {
            let params = PublishDiagnosticsParams::new(last_uri, Vec::new(), None);
            state.client.publish_diagnostics(params);
        }
        if !diagnostics.is_empty() {
            let published =
                PublishedDiagnostics { uri: uri.clone(), diagnostics: diagnostics.clone() };
            self.published.insert(file, published);
        }
        let version = state.get_version(file);
        state.client.publish_diagnostics(PublishDiagnosticsParams { uri, diagnostics, version });
    }
}

/// Returns the diagnostic for `finding`, or `None` if its file is no longer loaded.
pub fn convert_finding(state: &WorkspaceState, finding: &Finding) -> Option<Diagnostic> {
    let convert_related = |related: &RelatedLocation| {
        let location = state.get_location(related.file, related.range)?;
        Some(DiagnosticRelatedInformation { location, message: related.message.to_string() })
    };
    let related_information: Vec<_> = finding.related.iter().filter_map(convert_related).collect();
    let mut message = finding.message.to_string();
    if !state.client.capabilities.related_information
        && let Some((related, information)) =
            finding.related.first().zip(related_information.first())
    {
        let file_name = state.format_file_name(related.file);
        let line_number = information.location.range.start.line + 1;
        message = format!("{message} See {file_name}, line {line_number}.");
    }
    Some(Diagnostic {
        range: state.get_converter(finding.file)?.to_lsp_range(finding.range),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Information => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.code.name().into())),
        source: Some("treewright".into()),
        message,
        related_information: (!related_information.is_empty()).then_some(related_information),
        ..Diagnostic::default()
    })
}

/// Converts `findings`. One diagnostic stands for all that are omitted of an abbreviated code.
fn convert_findings(state: &WorkspaceState, findings: &[Finding]) -> Vec<Diagnostic> {
    let (shown_indices, omissions) = abbreviate_findings(findings.iter());
    let convert_omission = |omitted: OmittedFindings| {
        let mut diagnostic = convert_finding(state, &findings[omitted.first_index])?;
        diagnostic.message += &format!(
            " This file has {} more findings with this code, which `treewright check --format \
             concise` lists.",
            format_count(omitted.count - 1)
        );
        Some(diagnostic)
    };
    let shown =
        shown_indices.into_iter().filter_map(|index| convert_finding(state, &findings[index]));
    shown.chain(omissions.into_iter().filter_map(convert_omission)).collect()
}
