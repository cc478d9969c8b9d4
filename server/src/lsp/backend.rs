//! Maps each protocol message to its handler, and enqueues it for the session thread.

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::handlers::{
    code_action, code_action_resolve, completion, configuration, definition, document_highlight,
    document_symbol, execute_command, folding_range, formatting, hover, initialize, inlay_hint,
    query_completion, references, rename, review, rewrite, save_lint, search, selection_range,
    signature_help, tree_edit, tree_view, workspace_symbol,
};
use super::protocol::edit::{
    EditParams, EditResult, LabelsParams, RankedLabel, Target, TargetsParams,
};
use super::protocol::review::{Review, ReviewParams};
use super::protocol::search::{
    RewriteParams, RewriteResult, SaveLintParams, SearchParams, SearchResult,
};
use super::protocol::tree::TreeView;
use super::session::event_loop::SessionQueue;
use super::session::state::Session;
use super::session::{documents, synchronization};
use super::transport::lifecycle::Lifecycle;

/// Every method enqueues its message before its first `await`, where tower-lsp could start a later
/// message.
pub struct Backend {
    queue: SessionQueue,
    lifecycle: Lifecycle,
}

impl Backend {
    pub fn new(queue: SessionQueue, lifecycle: Lifecycle) -> Self {
        Self { queue, lifecycle }
    }

    pub async fn request_review(&self, params: ReviewParams) -> Result<Review> {
        self.queue.run_pooled_request(review::handle_review, params).await
    }

    pub async fn request_tree_view(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<TreeView>> {
        self.queue.run_request(tree_view::handle_tree_view, params).await
    }

    pub async fn request_edit(&self, params: EditParams) -> Result<EditResult> {
        self.queue.run_request(tree_edit::handle_edit, params).await?
    }

    pub async fn request_targets(&self, params: TargetsParams) -> Result<Vec<Target>> {
        self.queue.run_request(tree_edit::handle_targets, params).await?
    }

    pub async fn request_labels(&self, params: LabelsParams) -> Result<Vec<RankedLabel>> {
        self.queue.run_request(tree_edit::handle_labels, params).await?
    }

    pub async fn request_next_unfinished(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<Location>> {
        self.queue.run_request(tree_edit::handle_next_unfinished, params).await
    }

    pub async fn request_search(&self, params: SearchParams) -> Result<SearchResult> {
        self.queue.run_pooled_request(search::handle_search, params).await
    }

    pub async fn request_similar_query(&self, selection: Location) -> Result<Option<String>> {
        self.queue.run_request(search::handle_similar_query, selection).await
    }

    pub async fn request_rewrite(&self, params: RewriteParams) -> Result<RewriteResult> {
        let rewrite = self.queue.run_pooled_request(rewrite::handle_rewrite, params).await?;
        let task = tokio::task::spawn_blocking(|| rewrite.count_contradictions());
        task.await.map_err(|_| Error::internal_error())
    }

    pub async fn request_save_lint(&self, params: SaveLintParams) -> Result<CodeAction> {
        self.queue.run_request(save_lint::handle_save_lint, params).await?
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        if let Some(process_id) = params.process_id {
            self.lifecycle.monitor_client_process(process_id);
        }
        self.queue.run_request(initialize::handle_initialize, params).await
    }

    async fn initialized(&self, _: InitializedParams) {
        self.queue.enqueue_job(synchronization::rescan_and_train);
    }

    async fn shutdown(&self) -> Result<()> {
        self.queue.stop_workers().await;
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.queue.enqueue_job(|session| documents::open_document(session, params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.queue.enqueue_job(|session| documents::change_document(session, params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let uri = params.text_document.uri;
        self.queue.enqueue_job(move |session| documents::save_document(session, &uri));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        self.queue.enqueue_job(move |session| documents::close_document(session, &uri));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.queue.enqueue_job(|session| configuration::handle_settings_change(session, params));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.queue
            .enqueue_job(|session| configuration::handle_workspace_folders_change(session, params));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.queue
            .enqueue_job(|session| configuration::handle_watched_files_change(session, params));
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.queue.run_request(definition::handle_definition, params).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.queue.run_request(document_highlight::handle_document_highlight, params).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.queue.run_pooled_request(workspace_symbol::handle_workspace_symbol, params).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.queue.run_pooled_request(references::handle_references, params).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.queue.run_request(rename::handle_prepare_rename, params).await?
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.queue.run_pooled_request(rename::handle_rename, params).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.queue.run_request(document_symbol::handle_document_symbol, params).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.queue.run_request(folding_range::handle_folding_range, params).await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        self.queue.run_request(selection_range::handle_selection_range, params).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.queue.run_request(hover::handle_hover, params).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.queue.run_request(formatting::handle_formatting, params).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.queue.run_request(inlay_hint::handle_inlay_hint, params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.queue.run_request(code_action::handle_code_action, params).await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        self.queue.run_pooled_request(code_action_resolve::handle_code_action_resolve, action).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let handle_completion = |session: &mut Session, params| {
            query_completion::complete_query_file(&session.state, &params)
                .or_else(|| completion::handle_completion(session, params))
        };
        self.queue.run_request(handle_completion, params).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.queue.run_request(signature_help::handle_signature_help, params).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.queue.run_pooled_request(execute_command::handle_execute_command, params).await
    }
}
