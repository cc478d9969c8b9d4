//! The `unlikely` check: the suspected errors of the last audit, located in the current text.

mod description;
mod finding;
mod location;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use treewright_audit::{CandidateEdit, CrossValidationReport, SuspectedError};
use treewright_base::{Code, Finding, Severity};
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, StaleFiles};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor, starts_in_blocks};
use crate::checks::unlikely::finding::build_finding;
use crate::checks::unlikely::location::{find_copies, get_edit_range};

/// The code for an annotation that held-out weights predict to be an error.
pub const CODE: Code = Code::new("unlikely");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../manual/unlikely.md"),
    is_waivable: true,
    needs_model: true,
    constructor: LintConstructor::Corpus(|_, _| Box::<AuditState>::default()),
};

/// The number of top-ranked suspected errors that are reported in an editor.
const MAX_REPORTED_ERRORS: usize = 10;

/// The last audit of a corpus, the findings that are reported from it, and the user's progress
/// through its suspected errors.
#[derive(Debug, Default)]
pub struct AuditState {
    report: Arc<CrossValidationReport>,
    /// The indexes in `report.suspected_errors` of the errors that are reported.
    reported_ranks: Vec<usize>,
    /// The identity hashes of the errors that the user has visited. They remain valid across audits.
    visited_hashes: FxHashSet<u64>,
    last_visited_hash: Option<u64>,
    findings: Vec<Finding>,
}

impl AuditState {
    /// Returns the report of the last audit, which is empty before the first.
    pub fn report(&self) -> &CrossValidationReport {
        &self.report
    }

    /// Stores `report`, and reports its top-ranked suspected errors as findings.
    pub(crate) fn set_report(
        &mut self,
        context: LintContext<'_>,
        report: Arc<CrossValidationReport>,
        stale_files: &mut StaleFiles,
    ) {
        self.report = report;
        self.select_reported_ranks(context, stale_files);
    }

    /// Returns the finding of the top-ranked error that has not been visited, and reports it even if
    /// its rank is low. Starts again after the last error.
    pub(crate) fn visit_next_error(
        &mut self,
        context: LintContext<'_>,
        stale_files: &mut StaleFiles,
    ) -> Option<Finding> {
        let is_unvisited =
            |error: &SuspectedError| !self.visited_hashes.contains(&error.identity_hash);
        let unvisited_rank = self.iter_unresolved_ranks(context, is_unvisited).next();
        let rank = unvisited_rank.or_else(|| {
            self.visited_hashes.clear();
            self.iter_unresolved_ranks(context, |_| true).next()
        })?;
        let identity_hash = self.report.suspected_errors[rank].identity_hash;
        self.visited_hashes.insert(identity_hash);
        self.last_visited_hash = Some(identity_hash);
        self.select_reported_ranks(context, stale_files);
        self.build_first_finding(context, rank)
    }

    fn select_reported_ranks(&mut self, context: LintContext<'_>, stale_files: &mut StaleFiles) {
        let mut ranks: Vec<usize> =
            self.iter_unresolved_ranks(context, |_| true).take(MAX_REPORTED_ERRORS).collect();
        let is_last_visited =
            |error: &SuspectedError| Some(error.identity_hash) == self.last_visited_hash;
        if let Some(rank) = self.iter_unresolved_ranks(context, is_last_visited).next()
            && !ranks.contains(&rank)
        {
            ranks.push(rank);
        }
        self.reported_ranks = ranks;
        self.rebuild_findings(context, stale_files);
    }

    /// Locates the reported errors in the current text.
    fn rebuild_findings(&mut self, context: LintContext<'_>, stale_files: &mut StaleFiles) {
        let ranks = self.reported_ranks.iter();
        let findings: Vec<Finding> =
            ranks.filter_map(|&rank| self.build_first_finding(context, rank)).collect();
        let removed = self.findings.iter().filter(|finding| !findings.contains(finding));
        let added = findings.iter().filter(|finding| !self.findings.contains(finding));
        stale_files.extend(removed.chain(added).map(|finding| finding.file));
        self.findings = findings;
    }

    /// Returns the ranks of the errors that `filter` accepts and that are neither fixed nor waived.
    fn iter_unresolved_ranks(
        &self,
        context: LintContext<'_>,
        filter: impl Fn(&SuspectedError) -> bool,
    ) -> impl Iterator<Item = usize> {
        let errors = &self.report.suspected_errors;
        (0..errors.len()).filter(move |&rank| {
            filter(&errors[rank]) && self.build_first_finding(context, rank).is_some()
        })
    }

    fn build_first_finding(&self, context: LintContext<'_>, rank: usize) -> Option<Finding> {
        iter_error_findings(context, &self.report.suspected_errors[rank]).next()
    }
}

impl CorpusLint for AuditState {
    fn update(
        &mut self,
        context: LintContext<'_>,
        _change: &CorpusChange,
        stale_files: &mut StaleFiles,
    ) {
        self.rebuild_findings(context, stale_files);
    }

    fn update_waivers(&mut self, context: LintContext<'_>) {
        // A change of waivers already makes every file stale.
        self.rebuild_findings(context, &mut StaleFiles::new());
    }

    fn collect_findings(
        &self,
        _corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        let requested = self.findings.iter().filter(|finding| {
            finding.file == file.id && starts_in_blocks(finding, file, &block_range)
        });
        findings.extend(requested.cloned());
    }
}

/// Returns a finding for each current copy of the sentence of `error`, in corpus order. A copy is
/// skipped if the error is waived there, or if one of the edits that rank before it is not.
pub(crate) fn iter_error_findings<'a>(
    context: LintContext<'a>,
    error: &'a SuspectedError,
) -> impl Iterator<Item = Finding> {
    find_copies(context.corpus, &error.block).filter_map(move |(sentence, annotated)| {
        let is_waived = |edit: &Arc<CandidateEdit>| {
            let range = get_edit_range(&sentence, &annotated, edit);
            context.waivers.is_waived_at(&sentence, CODE, range.start as usize)
        };
        let is_reported = error.prior_edits.iter().all(is_waived) && !is_waived(&error.edit);
        is_reported.then(|| build_finding(&DESCRIPTOR, &sentence, &annotated, error))
    })
}
