//! Converts a whole audit report to findings, for the `audit` command.

use treewright_audit::CrossValidationReport;
use treewright_base::Finding;
use treewright_workspace::Corpus;

use crate::check::LintContext;
use crate::checks::unlikely::iter_error_findings;
use crate::engine::CorpusLints;
use crate::severity::apply_severity_overrides;

/// Returns the findings of `report` that still apply to `corpus`, after the waivers of `lints` and
/// the severity overrides. Each group has one cause, and the most probable group comes first.
pub fn group_audit_findings<'a>(
    corpus: &'a Corpus,
    lints: &'a CorpusLints,
    report: &'a CrossValidationReport,
) -> impl Iterator<Item = Vec<Finding>> {
    let context = LintContext { corpus, waivers: &**lints.waivers() };
    let groups =
        report.suspected_errors.chunk_by(|left, right| left.cause_hash == right.cause_hash);
    groups.filter_map(move |errors| {
        let mut findings: Vec<Finding> =
            errors.iter().flat_map(|error| iter_error_findings(context, error)).collect();
        apply_severity_overrides(corpus.settings(), &mut findings);
        (!findings.is_empty()).then_some(findings)
    })
}
