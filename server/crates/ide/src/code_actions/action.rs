//! The request and result types of code actions.

use treewright_base::{Finding, TextEdit, TextRange};
use treewright_transition::Window;

use crate::code_actions::contradiction_fix::ContradictionFix;

/// The parameters of a request for code actions.
#[derive(Clone, Copy, Debug)]
pub struct CodeActionRequest<'a> {
    /// The selected bytes, or an empty range at the cursor.
    pub selection: TextRange,
    /// All findings of the file.
    pub findings: &'a [Finding],
    /// The kinds of action to compute.
    pub kinds: &'a [CodeActionKind],
    /// Whether the user made the request explicitly, and not by moving the cursor.
    pub is_invoked: bool,
}

impl<'a> CodeActionRequest<'a> {
    /// Returns the findings that overlap or touch the selection.
    pub fn iter_selected_findings(self) -> impl Iterator<Item = &'a Finding> {
        let TextRange { start, end } = self.selection;
        let findings = self.findings.iter();
        findings.filter(move |finding| finding.range.start <= end && start <= finding.range.end)
    }
}

/// A change that the user can select from a menu.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeAction {
    /// A description of the change, in the terms of the file's format.
    pub title: String,
    /// The category in the menu.
    pub kind: CodeActionKind,
    /// Whether the editor may apply it without showing a menu.
    pub is_preferred: bool,
    /// The finding that it resolves.
    pub finding: Option<Finding>,
    /// The change to apply.
    pub effect: CodeActionEffect,
}

impl CodeAction {
    /// Creates a quick fix for `finding` that is not preferred.
    pub(super) fn new_quick_fix(
        title: String,
        finding: Option<&Finding>,
        effect: CodeActionEffect,
    ) -> Self {
        let kind = CodeActionKind::QuickFix;
        Self { title, kind, is_preferred: false, finding: finding.cloned(), effect }
    }
}

/// The category of a [`CodeAction`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeActionKind {
    /// It corrects an error, or adds missing annotation.
    QuickFix,
    /// It replaces a finished annotation with an alternative.
    Rewrite,
    /// It applies one operation to the tree.
    Restructure,
    /// It applies all fixes of the file that cannot change an analysis.
    FixAll,
}

/// The change that a [`CodeAction`] makes.
#[derive(Clone, Debug, PartialEq)]
pub enum CodeActionEffect {
    /// Applies these edits to the requested file.
    EditFile(Vec<TextEdit>),
    /// Edits many sentences. [`compute_corpus_fix_edits`](crate::compute_corpus_fix_edits) computes
    /// the edits, which may be slow.
    FixCorpus(ContradictionFix),
    /// Selects this window in the settings file of the corpus.
    SetWindow(Window),
}
