//! Finds, reads and indexes the files of a project, and keeps them current as they change on disk or
//! in an editor. This crate knows no check and no LSP: checks subscribe as a [`CorpusObserver`].

mod corpus;
mod corpus_change;
mod corpus_file;
mod corpus_id;
mod corpus_store;
mod discovery;
mod disk;
mod duplicates;
mod observed_corpus;
mod observer;
mod paths;
mod revision;
mod root_relations;
mod scope;
mod sentence_context;
mod settings;
mod snapshot;
mod template_grammar;
mod vfs;
mod waivers_file;
mod workspace;

pub use corpus::{Corpus, MIN_PARALLEL_BLOCKS, SentenceLocation};
pub use corpus_change::CorpusChange;
pub use corpus_file::{CorpusFile, IdentifiedBlock};
pub use corpus_id::CorpusId;
pub use discovery::{is_project_file, remove_excluded_paths};
pub use disk::{MAX_FILE_SIZE, ReadError, read_text};
pub use duplicates::{DuplicateFiles, find_duplicate_files};
pub use observer::{CorpusObserver, StaleFiles};
pub use paths::{PathSet, format_file_name, normalize_path};
pub use revision::{Revision, RevisionError, find_repository_root};
pub use root_relations::RootRelationCounts;
pub use scope::{LoadMode, Scope};
pub use sentence_context::SentenceContext;
pub use settings::edits::{build_exclude_edit, build_exclude_pattern, build_window_edits};
pub use settings::file::{SETTINGS_FILE, SettingsFile};
pub use settings::parsing::{LintRanges, SeverityKey};
pub use settings::ud::{UdLevel, UdSettings};
pub use settings::values::{
    DialectSettings, LintSettings, Settings, SeverityLevel, WindowName, WindowWidth,
};
pub use snapshot::{Snapshot, SnapshotHost};
pub use template_grammar::directory::{GrammarDirectory, GrammarFile, is_grammar_file};
pub use vfs::Vfs;
pub use waivers_file::{WAIVERS_FILE, WaiversFile};
pub use workspace::Workspace;
