//! A file of the tutorial as an in-memory workspace, and the reports that the demo writes on it.

use anyhow::{Context, Result};
use treewright_base::{FileId, Finding, TextEdit, TextRange};
use treewright_lint::{FileContext, LintedWorkspace};
use treewright_syntax::Format;
use treewright_workspace::{CorpusId, Settings};

use crate::cli::location::{LocatedFinding, SourceLocation};
use crate::cli::output::Output;
use crate::cli::report::{ReportFormat, write_report};
use crate::cli::statistics::WorkspaceStatistics;

pub struct Tutorial {
    path: &'static str,
    workspace: LintedWorkspace,
    file_id: FileId,
}

impl Tutorial {
    /// Reads `text` in `format`, as the only file of a corpus with default settings.
    pub fn load(path: &'static str, format: Format, text: &str) -> Result<Self> {
        let corpus_id = CorpusId { root: path.into(), format };
        let workspace = LintedWorkspace::from_texts(corpus_id, Settings::default(), [(path, text)]);
        let file_id = workspace.vfs().find_file_id(path.as_ref());
        Ok(Self { path, file_id: file_id.context("the tutorial is not loaded")?, workspace })
    }

    pub fn get_file_context(&self) -> Result<FileContext<'_>> {
        self.workspace.get_file_context(self.file_id).context("the tutorial is not loaded")
    }

    pub fn get_text(&self) -> Result<String> {
        Ok(self.get_file_context()?.file.document.rope().to_string())
    }

    /// Replaces `range` of the file with `new_text`.
    pub fn replace_range(&mut self, range: TextRange, new_text: &str) {
        self.workspace.edit_file(self.file_id, range, new_text);
    }

    /// Applies `edits`, whose ranges are relative to the current text.
    pub fn apply_edits(&mut self, edits: &[TextEdit]) -> Result<()> {
        let text = self.get_text()?;
        self.replace_range(TextRange::new(0, text.len()), &TextEdit::apply_all(edits, &text));
        Ok(())
    }

    /// Writes `findings` as `check` does, and then the line `summary`.
    pub fn write_findings(
        &self,
        findings: impl IntoIterator<Item = Finding>,
        summary: &str,
        output: Output,
    ) -> Result<()> {
        let text = self.get_file_context()?.file.document.rope();
        let locate_range = |_, range| Some(SourceLocation::new(self.path.into(), text, range));
        let findings: Vec<_> = (findings.into_iter())
            .filter_map(|finding| LocatedFinding::new(finding, locate_range))
            .collect();
        let statistics = WorkspaceStatistics::from_workspace(&self.workspace);
        write_report(&findings, &statistics, summary, ReportFormat::Full, output)
    }
}

/// Writes `text` in bold, between blank lines.
pub fn write_heading(text: &str, output: Output) -> Result<()> {
    Ok(writeln!(output, "\n\x1b[1m{text}\x1b[0m\n")?)
}
