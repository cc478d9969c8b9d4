//! Updates the workspace from the disk, and the watches and training workers from the workspace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Registration;
use tower_lsp::lsp_types::notification::{DidChangeWatchedFiles, Notification};
use treewright_workspace::{
    Corpus, CorpusId, GrammarDirectory, SETTINGS_FILE, WAIVERS_FILE, normalize_path,
};

use super::corpus_training::CorpusTraining;
use super::grammar_training::GrammarTraining;
use super::state::Session;
use super::workspace_state::WorkspaceState;
use crate::lsp::protocol::status::{CorpusDescriptor, FileFormat};
use crate::lsp::workers::events::DiskChanges;
use crate::lsp::workers::training_job::InitialWeights;

/// The files that the client is asked to watch by name, and not by extension.
const CONFIGURATION_FILE_NAMES: [&str; 4] = [SETTINGS_FILE, WAIVERS_FILE, ".gitignore", ".ignore"];

/// Reloads the files that `changes` affect, and trains on the result.
pub fn apply_disk_changes(session: &mut Session, changes: &DiskChanges) {
    let mut is_relevant = false;
    for path in &changes.paths {
        let workspace = &mut session.state.wait_and_write().workspace;
        is_relevant |= workspace.record_disk_change(&normalize_path(path));
    }
    if changes.needs_rescan {
        rescan_and_train(session);
    } else if is_relevant {
        apply_pending_changes(session);
    }
}

/// Applies the changes that the workspace has recorded, and trains on the result.
pub fn apply_pending_changes(session: &mut Session) {
    let has_rescanned = session.state.wait_and_write().workspace.apply_pending_changes();
    if has_rescanned {
        synchronize_workers(session);
    } else {
        synchronize_corpus_trainings(session);
    }
    train_workspace(session, InitialWeights::Current);
}

/// Rescans the disk, and trains on the result.
pub fn rescan_and_train(session: &mut Session) {
    rescan_workspace(session);
    train_workspace(session, InitialWeights::Current);
}

/// Rescans the disk. Only new corpora and grammars are trained.
pub fn rescan_workspace(session: &mut Session) {
    session.state.wait_and_write().workspace.rescan();
    synchronize_workers(session);
}

/// Updates the watches, and starts or stops the training of added or removed corpora and grammars.
pub fn synchronize_workers(session: &mut Session) {
    // A new directory may have changed between its scan and the start of its watch. A build may
    // create directories indefinitely, so those that the second scan finds wait for the next batch.
    if !update_watches(session).is_empty() {
        session.state.wait_and_write().workspace.rescan();
        let new_directories = update_watches(session);
        session.state.change_sender.send_paths(new_directories);
    }
    register_client_watchers(session);
    synchronize_grammar_trainings(session);
    synchronize_corpus_trainings(session);
}

/// Trains every corpus and template grammar from `initial_weights`.
pub fn train_workspace(session: &mut Session, initial_weights: InitialWeights) {
    train_corpora(session, |_| true, initial_weights);
    train_grammars(session, |_| true, initial_weights);
}

/// Trains the corpora that satisfy `predicate` on their current text, saved or not.
pub fn train_corpora(
    session: &mut Session,
    predicate: impl Fn(&Corpus) -> bool,
    initial_weights: InitialWeights,
) {
    let Some(scheduler) = &session.scheduler else { return };
    let state = &*session.state;
    let settings = session.background_settings;
    for corpus in state.workspace.corpora().filter(|corpus| predicate(corpus)) {
        if let Some(training) = session.corpus_trainings.get_mut(corpus.id()) {
            training.set_descriptor(describe_corpus(state, corpus));
            training.submit_corpus(corpus, initial_weights, settings, scheduler, &state.client);
        }
    }
}

/// Trains the template grammars that satisfy `predicate` on their current text, saved or not.
pub fn train_grammars(
    session: &mut Session,
    predicate: impl Fn(&GrammarDirectory) -> bool,
    initial_weights: InitialWeights,
) {
    for directory in session.state.workspace.grammars().filter(|directory| predicate(directory)) {
        if let Some(training) = session.grammar_trainings.get_mut(&directory.root) {
            let descriptor = describe_grammar(&session.state, directory);
            training.submit_grammar(&directory.grammar, descriptor, initial_weights);
        }
    }
}

/// Adds and removes the records of corpora, and starts or stops training as files open and close.
pub fn synchronize_corpus_trainings(session: &mut Session) {
    let Some(scheduler) = &session.scheduler else { return };
    let state = &*session.state;
    let removed_trainings = (session.corpus_trainings)
        .extract_if(.., |corpus_id, _| state.workspace.get_corpus(corpus_id).is_none());
    for (corpus_id, training) in removed_trainings {
        training.remove_corpus(scheduler, &state.client);
        session.uncertainty_queues.remove(&corpus_id);
    }
    let trained_ids = select_trained_corpora(session);
    let mut changed_ids = BTreeSet::new();
    for corpus in state.workspace.corpora() {
        let training = session.corpus_trainings.entry(corpus.id().clone()).or_insert_with(|| {
            changed_ids.insert(corpus.id().clone());
            CorpusTraining::new(describe_corpus(state, corpus))
        });
        match (training.worker_id(), trained_ids.contains(corpus.id())) {
            (None, true) => training.start_training(session.worker_ids.allocate_id()),
            (Some(_), false) => training.stop_training(scheduler, &state.client),
            _ => continue,
        }
        changed_ids.insert(corpus.id().clone());
    }
    train_corpora(session, |corpus| changed_ids.contains(corpus.id()), InitialWeights::Current);
}

/// Returns the only corpus, or those that have an open file. While no file is open, the selection
/// stays as it is, because an editor may close one file before it opens the next.
fn select_trained_corpora(session: &Session) -> BTreeSet<CorpusId> {
    let workspace = &session.state.workspace;
    if !session.background_settings.training {
        return BTreeSet::new();
    }
    if workspace.corpora().count() == 1 {
        return workspace.corpora().map(|corpus| corpus.id().clone()).collect();
    }
    let open_ids: BTreeSet<CorpusId> = (session.state.documents.keys())
        .filter_map(|&file| Some(workspace.get_corpus_file(file)?.0.id().clone()))
        .collect();
    if !open_ids.is_empty() {
        return open_ids;
    }
    let trainings = session.corpus_trainings.iter();
    trainings
        .filter(|(_, training)| training.worker_id().is_some())
        .map(|(id, _)| id.clone())
        .collect()
}

fn synchronize_grammar_trainings(session: &mut Session) {
    let state = &*session.state;
    let is_trained = session.background_settings.training;
    let directories: Vec<_> = state.workspace.grammars().filter(|_| is_trained).collect();
    let roots: BTreeSet<&PathBuf> = directories.iter().map(|directory| &directory.root).collect();
    for (_, training) in session.grammar_trainings.extract_if(.., |root, _| !roots.contains(root)) {
        training.remove_grammar(&state.client);
    }
    for directory in directories {
        session.grammar_trainings.entry(directory.root.clone()).or_insert_with(|| {
            let descriptor = describe_grammar(state, directory);
            let worker_id = session.worker_ids.allocate_id();
            GrammarTraining::new(&directory.grammar, descriptor, worker_id, &session.events)
        });
    }
}

fn describe_corpus(state: &WorkspaceState, corpus: &Corpus) -> CorpusDescriptor {
    let corpus_id = corpus.id();
    let extensions = (corpus.settings().extensions.iter())
        .filter(|(_, format)| **format == corpus_id.format)
        .map(|(extension, _)| extension.clone())
        .collect();
    CorpusDescriptor {
        name: corpus_id.display_name(),
        root: state.get_path_uri(&corpus_id.root),
        format: corpus_id.format.into(),
        extensions,
    }
}

fn describe_grammar(state: &WorkspaceState, directory: &GrammarDirectory) -> CorpusDescriptor {
    CorpusDescriptor {
        name: directory.display_name(),
        root: state.get_path_uri(&directory.root),
        format: FileFormat::Cdp,
        extensions: Vec::new(),
    }
}

/// Updates the server's own watches. Returns the directories that were not covered before.
fn update_watches(session: &mut Session) -> Vec<PathBuf> {
    let workspace = &session.state.workspace;
    let files = workspace.collect_files();
    let file_paths: Vec<&Path> =
        files.keys().map(|path| &**path).chain(workspace.symlink_targets()).collect();
    let project_roots = workspace.settings_files().filter_map(|file| file.path.parent());
    let mut roots: BTreeSet<PathBuf> = project_roots.map(Path::to_owned).collect();
    roots.extend(session.state.workspace_folders.keys().cloned());
    session.watcher.update_watches(workspace.watched_directories(), &file_paths, &roots)
}

/// Asks the client to watch the configuration files and each extension of the corpus and grammar
/// files, because it may detect changes that the server misses. Each pattern is registered once.
fn register_client_watchers(session: &mut Session) {
    let client = &session.state.client;
    if !client.capabilities.watcher_registration {
        return;
    }
    let files = session.state.workspace.collect_files();
    let extensions: BTreeSet<&str> = files
        .keys()
        .filter(|path| !CONFIGURATION_FILE_NAMES.iter().any(|name| path.ends_with(name)))
        .filter_map(|path| path.extension()?.to_str())
        .collect();
    let watchers: Vec<Value> = (CONFIGURATION_FILE_NAMES.iter().map(|name| format!("**/{name}")))
        .chain(extensions.iter().map(|extension| format!("**/*.{extension}")))
        .filter(|pattern| session.client_watch_patterns.insert(pattern.clone()))
        .map(|pattern| json!({"globPattern": pattern}))
        .collect();
    if !watchers.is_empty() {
        client.register_capability(Registration {
            id: format!("treewright/watchers/{}", session.client_watch_patterns.len()),
            method: DidChangeWatchedFiles::METHOD.into(),
            register_options: Some(json!({"watchers": watchers})),
        });
    }
}
