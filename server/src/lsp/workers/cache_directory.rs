//! The files that let a restarted server skip training and auditing. They are outside the workspace,
//! and losing them only costs time.
//!
//! A file is named `CORPUS-VERSION.KIND`, where `CORPUS` hashes the corpus's identity and settings,
//! and `VERSION` hashes the text that the file was computed from.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use treewright_audit::Fold;
use treewright_base::{
    create_private_directory, evict_cache_files, list_cache_files, mark_file_used,
    restrict_to_owner,
};
use treewright_parser::Model;
use treewright_transition::ParserConfig;
use treewright_workspace::CorpusId;

use crate::cache_root::locate_cache_root;

/// The maximum total size of the cache, in bytes.
const MAX_TOTAL_SIZE: u64 = 1 << 30;

/// The contents of a cache file. A corpus has at most one file of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    Model,
    Encoder,
    AuditResults,
    Statistics,
    FoldModel(Fold),
}

/// The cache files of one corpus under one configuration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CorpusCache {
    directory: PathBuf,
    file_prefix: String,
}

impl FileKind {
    fn format_extension(self) -> String {
        match self {
            Self::Model => "model".into(),
            Self::Encoder => "encoder".into(),
            Self::AuditResults => "audit".into(),
            Self::Statistics => "statistics".into(),
            Self::FoldModel(Fold(index)) => format!("fold{index}"),
        }
    }
}

impl CorpusCache {
    /// Returns the cache of `corpus_id` under `config`, without accessing the disk. Returns `None`
    /// for the corpus of an untitled document, or if the user has no cache directory.
    pub fn locate(corpus_id: &CorpusId, config: ParserConfig) -> Option<Self> {
        let root = locate_cache_root()?;
        let mut hasher = DefaultHasher::new();
        (corpus_id, config).hash(&mut hasher);
        let file_prefix = format!("{:016x}", hasher.finish());
        let directory = root.join("treewright-weights");
        corpus_id.root.is_absolute().then_some(Self { directory, file_prefix })
    }

    pub fn get_path(&self, kind: FileKind, version: u64) -> PathBuf {
        let extension = kind.format_extension();
        self.directory.join(format!("{}-{version:016x}.{extension}", self.file_prefix))
    }

    /// Returns the path of the most recent file of `kind`, whatever its version.
    pub fn find_latest_path(&self, kind: FileKind) -> Option<PathBuf> {
        let files = list_cache_files(&self.directory).ok()?;
        files.into_iter().map(|file| file.path).find(|path| self.is_own_file(path, kind))
    }

    /// Calls `write_content` with the path for `kind` and `version`, and then deletes the files that
    /// are superseded, expired or over the size limit. Logs any error, and returns whether the file
    /// was written.
    pub fn write_file(
        &self,
        kind: FileKind,
        version: u64,
        write_content: impl FnOnce(&Path) -> io::Result<()>,
    ) -> bool {
        let path = self.get_path(kind, version);
        let result = create_private_directory(&self.directory)
            .and_then(|()| write_content(&path))
            .and_then(|()| restrict_to_owner(&path));
        if let Err(error) = &result {
            tracing::warn!("cannot write the cache file {}: {error}", path.display());
        } else if let Err(error) = self.evict_files(kind, &path) {
            tracing::warn!("cannot clean the cache {}: {error}", self.directory.display());
        }
        result.is_ok()
    }

    /// Deletes the files of `kind` that are older than `new_path`, the expired files, and the least
    /// recently used files beyond [`MAX_TOTAL_SIZE`].
    fn evict_files(&self, kind: FileKind, new_path: &Path) -> io::Result<()> {
        let mut files = list_cache_files(&self.directory)?;
        files.retain(|file| file.path != new_path);
        let metadata = fs::metadata(new_path)?;
        // A newer file is another server's. If each deleted the other's file, none would remain.
        let write_time = metadata.modified()?;
        evict_cache_files(&files, MAX_TOTAL_SIZE.saturating_sub(metadata.len()), |file| {
            file.last_use_time <= write_time && self.is_own_file(&file.path, kind)
        });
        Ok(())
    }

    fn is_own_file(&self, path: &Path, kind: FileKind) -> bool {
        path.extension().is_some_and(|extension| *extension == *kind.format_extension())
            && path
                .file_name()
                .is_some_and(|name| name.to_string_lossy().starts_with(&self.file_prefix))
    }
}

/// Returns the contents of the cache file at `path`, and marks it as recently used.
pub fn read_cache_file(path: &Path) -> Option<Vec<u8>> {
    let bytes = fs::read(path).ok()?;
    mark_file_used(path);
    Some(bytes)
}

/// Returns the model in the cache file at `path`, unless it is missing, corrupt or in another format.
pub fn read_cached_model(path: &Path) -> Option<Model> {
    let result = Model::from_bytes(&read_cache_file(path)?);
    result.inspect_err(|error| tracing::warn!("retraining: {} {error}", path.display())).ok()
}
