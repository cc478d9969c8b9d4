//! The `syntax` check: unreadable files, data that yields no sentence, and the errors that the reader reports.

use std::ops::Range;

use treewright_base::{Code, Finding, Severity, TextRange};
use treewright_syntax::find_unread_data;
use treewright_workspace::{Corpus, CorpusChange, CorpusFile, StaleFiles};

use crate::check::{CorpusLint, LintConstructor, LintContext, LintDescriptor, starts_in_blocks};

/// The code for text that cannot be read.
pub const CODE: Code = Code::SYNTAX;

pub(crate) const DESCRIPTOR: LintDescriptor = LintDescriptor {
    code: CODE,
    default_severity: Severity::Error,
    manual_page: include_str!("../manual/syntax.md"),
    is_waivable: false,
    needs_model: false,
    constructor: LintConstructor::Corpus(|_, _| Box::new(SyntaxLint)),
};

/// A corpus check, because the reader merges the errors of a file that have the same cause.
#[derive(Debug)]
struct SyntaxLint;

impl CorpusLint for SyntaxLint {
    /// Does nothing, since each document stores its own errors.
    fn update(&mut self, _: LintContext<'_>, _: &CorpusChange, _: &mut StaleFiles) {}

    fn collect_findings(
        &self,
        _corpus: &Corpus,
        file: &CorpusFile,
        block_range: Range<usize>,
        findings: &mut Vec<Finding>,
    ) {
        if let Some(read_error) = &file.read_error {
            findings.push(DESCRIPTOR.build_finding(file.id, TextRange::default(), read_error));
        }
        if let Some(range) = find_unread_data(&file.document) {
            let message = format!(
                "This file has data but no sentence: in the `{}` format, this line is not part of \
                 one. Convert the file to that format, or exclude it in `treewright.toml`.",
                file.document.format().name()
            );
            let finding = DESCRIPTOR.build_finding(file.id, range, &message);
            if starts_in_blocks(&finding, file, &block_range) {
                findings.push(finding);
            }
        }
        for error in file.document.collect_errors() {
            let mut finding = DESCRIPTOR.build_finding(file.id, error.range, &error.message);
            if starts_in_blocks(&finding, file, &block_range) {
                finding.fixes.extend(error.fix);
                findings.push(finding);
            }
        }
    }
}
