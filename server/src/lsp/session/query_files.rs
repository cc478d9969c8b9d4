//! The open query files and rewrite scripts, which belong to no corpus.

use ropey::Rope;
use tower_lsp::lsp_types::{
    Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams,
};
use treewright_base::{Code, FileId};
use treewright_ide::{QueryFileKind, iter_searchable_corpora};
use treewright_workspace::Corpus;

use super::workspace_state::{OpenDocument, WorkspaceState};

/// An open query file or script.
pub struct QueryFile<'a> {
    pub kind: QueryFileKind,
    pub text: &'a Rope,
    /// The corpus that supplies labels and word lists: of those that the file's language applies
    /// to, the nearest in the directory tree.
    pub corpus: Option<&'a Corpus>,
    document: &'a OpenDocument,
}

/// Returns `file`, if it is an open query file or script.
pub fn find_query_file(state: &WorkspaceState, file: FileId) -> Option<QueryFile<'_>> {
    let path = state.get_path(file);
    let document = state.documents.get(&file)?;
    let kind = QueryFileKind::detect(&document.language_id, path)?;
    let corpus = iter_searchable_corpora(&state.workspace, kind.language).min_by_key(|corpus| {
        let root = &corpus.id().root;
        let distance = path.ancestors().position(|directory| root.starts_with(directory));
        (distance, !path.starts_with(root))
    });
    Some(QueryFile { kind, text: state.workspace.vfs().get_editor_text(file)?, corpus, document })
}

impl QueryFile<'_> {
    /// Publishes the file's syntax error, or that it has none.
    pub fn publish_diagnostics(&self, state: &WorkspaceState) {
        let options = self.corpus.map(|corpus| corpus.settings().build_query_options());
        let error =
            self.kind.find_syntax_error(&self.text.to_string(), &options.unwrap_or_default());
        let diagnostic = error.map(|error| Diagnostic {
            range: state.create_converter(self.text, true).to_lsp_range(error.range),
            severity: Some(DiagnosticSeverity::ERROR),
            code: Some(NumberOrString::String(Code::SYNTAX.name().into())),
            source: Some("treewright".into()),
            message: error.message,
            ..Diagnostic::default()
        });
        self.send_diagnostics(state, Vec::from_iter(diagnostic));
    }

    /// Removes the file's diagnostics from the client.
    pub fn clear_diagnostics(&self, state: &WorkspaceState) {
        self.send_diagnostics(state, Vec::new());
    }

    fn send_diagnostics(&self, state: &WorkspaceState, diagnostics: Vec<Diagnostic>) {
        let (uri, version) = (self.document.uri.clone(), Some(self.document.version));
        state.client.publish_diagnostics(PublishDiagnosticsParams { uri, diagnostics, version });
    }
}
