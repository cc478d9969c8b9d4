//! The `unused-waiver` code. Deciding which waivers are unused needs the findings of all other
//! checks, so it is done by the module `waiver_usage`.

use treewright_base::{Code, FileId, Finding, Severity, TextRange};

use crate::check::{LintConstructor, LintDescriptor};

/// The code for a waiver that matches no finding.
pub const CODE: Code = Code::new("unused-waiver");

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Information,
    manual_page: include_str!("../manual/unused-waiver.md"),
    is_waivable: false,
    needs_model: false,
    constructor: LintConstructor::NotInCorpus,
};

/// Returns the finding for an unused waiver of `waived_code`, whose header is at `header_range`.
pub(crate) fn build_finding(file: FileId, header_range: TextRange, waived_code: Code) -> Finding {
    let message = format!(
        "This waiver matches no `{waived_code}` finding any more. Delete it, or run `treewright \
         waive --prune`."
    );
    DESCRIPTOR.build_finding(file, header_range, &message)
}
