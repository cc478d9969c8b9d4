//! The state that the session thread owns.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::TextDocumentItem;
use treewright_base::{CancellationToken, FileId};
use treewright_deterministic::DeterministicModel;
use treewright_ide::{HintSettings, UncertaintyQueue};
use treewright_lint::LintedWorkspace;
use treewright_parser::Model;
use treewright_workspace::{Corpus, CorpusId, GrammarDirectory, SnapshotHost};

use super::corpus_training::CorpusTraining;
use super::diagnostics::DiagnosticPublisher;
use super::grammar_training::GrammarTraining;
use super::workspace_state::WorkspaceState;
use crate::lsp::protocol::settings::BackgroundSettings;
use crate::lsp::transport::client_sender::ClientSender;
use crate::lsp::workers::events::{EventSender, WorkerEvent, WorkerIdAllocator};
use crate::lsp::workers::request_pool::{PendingResponse, RequestPool};
use crate::lsp::workers::scheduler::Scheduler;
use crate::lsp::workers::watcher::FileWatcher;

pub struct Session {
    /// An edit cancels the snapshots of this state. Every other write waits for them.
    pub state: SnapshotHost<WorkspaceState>,
    pub hint_settings: HintSettings,
    pub background_settings: BackgroundSettings,
    /// Documents whose file is also open under another URI, which was edited more recently.
    pub inactive_documents: Vec<TextDocumentItem>,
    /// The byte offset of the last edit or hover in each open file.
    pub cursor_offsets: HashMap<FileId, usize>,
    pub diagnostics: DiagnosticPublisher,
    pub corpus_trainings: BTreeMap<CorpusId, CorpusTraining>,
    /// Keyed by the root of each template grammar.
    pub grammar_trainings: BTreeMap<PathBuf, GrammarTraining>,
    /// `None` after shutdown.
    pub scheduler: Option<Scheduler>,
    /// Shared with the request that advances the queue.
    pub uncertainty_queues: BTreeMap<CorpusId, Arc<Mutex<UncertaintyQueue>>>,
    pub watcher: FileWatcher,
    /// The glob patterns that the client has been asked to watch.
    pub client_watch_patterns: BTreeSet<String>,
    /// Sends events to this session's queue.
    pub events: EventSender<WorkerEvent>,
    pub worker_ids: WorkerIdAllocator,
    request_pool: RequestPool,
}

impl Session {
    /// Creates a session with an empty workspace, whose workers report to `events`.
    pub fn new(client: ClientSender, events: EventSender<WorkerEvent>) -> Self {
        let watcher = FileWatcher::new(events.map_events(WorkerEvent::DiskChanged));
        Self {
            state: SnapshotHost::new(WorkspaceState {
                workspace: LintedWorkspace::default(),
                documents: HashMap::new(),
                workspace_folders: BTreeMap::new(),
                client,
                change_sender: watcher.change_sender().clone(),
            }),
            hint_settings: HintSettings::default(),
            background_settings: BackgroundSettings::default(),
            inactive_documents: Vec::new(),
            cursor_offsets: HashMap::new(),
            diagnostics: DiagnosticPublisher::new(),
            corpus_trainings: BTreeMap::new(),
            grammar_trainings: BTreeMap::new(),
            scheduler: Some(Scheduler::spawn_threads(events.clone())),
            uncertainty_queues: BTreeMap::new(),
            watcher,
            client_watch_patterns: BTreeSet::new(),
            request_pool: RequestPool::new(events.clone()),
            events,
            worker_ids: WorkerIdAllocator::default(),
        }
    }

    /// Returns the last published model of `corpus`.
    pub fn get_model(&self, corpus: &Corpus) -> Option<&Model> {
        self.get_shared_model(corpus).map(Arc::as_ref)
    }

    /// Like [`get_model`](Self::get_model), for a model that is sent to the request pool.
    pub fn get_shared_model(&self, corpus: &Corpus) -> Option<&Arc<Model>> {
        self.corpus_trainings.get(corpus.id())?.model()
    }

    /// Returns the last published model of the template grammar in `directory`.
    pub fn get_grammar_model(&self, directory: &GrammarDirectory) -> Option<&DeterministicModel> {
        self.grammar_trainings.get(&directory.root)?.model()
    }

    /// Runs `compute` in the request pool, on a snapshot of the current state.
    pub fn spawn_request<T: Send + 'static>(
        &mut self,
        compute: impl FnOnce(&WorkspaceState, &CancellationToken) -> jsonrpc::Result<T> + Send + 'static,
    ) -> PendingResponse<T> {
        self.request_pool.spawn_request(self.state.snapshot(), compute)
    }

    /// Moves the workspace's stale files to the diagnostic publisher. While a snapshot exists, they
    /// remain in the workspace until a later call.
    pub fn collect_stale_files(&mut self) {
        if let Some(state) = self.state.try_write() {
            self.diagnostics.mark_stale(state.workspace.take_stale_files());
        }
    }

    /// Stops all training. The first call returns the thread that exits once the cache is written.
    pub fn stop_workers(&mut self) -> Option<JoinHandle<()>> {
        self.grammar_trainings.clear();
        for training in std::mem::take(&mut self.corpus_trainings).into_values() {
            training.update_progress(None, &self.state.client);
        }
        self.scheduler.take().map(Scheduler::into_cache_thread)
    }
}
