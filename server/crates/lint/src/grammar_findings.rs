//! The findings of one file of a template grammar.

use treewright_base::{Finding, TextRange};
use treewright_workspace::{GrammarDirectory, GrammarFile};

/// Returns the findings of `file`, which is part of `directory`, without waivers and severity
/// overrides.
pub(crate) fn collect_grammar_findings(
    directory: &GrammarDirectory,
    file: &GrammarFile,
) -> Vec<Finding> {
    if let Some(read_error) = &file.read_error {
        return vec![Finding::syntax_error(file.id, TextRange::default(), read_error)];
    }
    directory.grammar.findings().iter().filter(|finding| finding.file == file.id).cloned().collect()
}
