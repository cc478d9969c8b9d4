//! Finds a model's files, in a local directory or in the Hugging Face cache.

use std::path::{Path, PathBuf};
use std::{env, fs};

use treewright_base::write_atomically;

use crate::error::PretrainedError;
use crate::local_directory::find_local_directory;

pub const CONFIG_FILE: &str = "config.json";
pub const TOKENIZER_FILE: &str = "tokenizer.json";
pub const WEIGHTS_FILE: &str = "model.safetensors";
pub const MODEL_FILES: [&str; 3] = [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE];

/// The directory of one hub repository in the Hugging Face cache, which other programs share.
pub struct CachedRepository {
    directory: PathBuf,
}

/// Returns the directory that contains all files of the model `name`. A directory of that name in
/// `base_directory` takes precedence over a hub repository.
pub fn find_model_directory(name: &str, base_directory: &Path) -> Result<PathBuf, PretrainedError> {
    if let Some(local_directory) = find_local_directory(name, base_directory) {
        return match find_missing_file(&local_directory) {
            Some(path) => Err(PretrainedError::MissingFile(path)),
            None => Ok(local_directory),
        };
    }
    CachedRepository::new(&get_hub_cache_directory(), name)?
        .find_complete_snapshot()
        .ok_or_else(|| PretrainedError::NotDownloaded(name.into()))
}

/// Returns the content of the model file at `path`.
pub fn read_model_file(path: &Path) -> Result<Vec<u8>, PretrainedError> {
    fs::read(path).map_err(|error| PretrainedError::from_invalid_file(path, error))
}

/// Returns the root of the Hugging Face cache, by the same rules as the Python client.
pub fn get_hub_cache_directory() -> PathBuf {
    let read_path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let get_default_home = || {
        read_path("XDG_CACHE_HOME")
            .unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"))
            .join("huggingface")
    };
    read_path("HF_HUB_CACHE")
        .unwrap_or_else(|| read_path("HF_HOME").unwrap_or_else(get_default_home).join("hub"))
}

impl CachedRepository {
    /// Returns the repository `name` below `hub_cache_directory`, without accessing the disk. Fails
    /// unless `name` has the form `MODEL` or `OWNER/MODEL`.
    pub fn new(hub_cache_directory: &Path, name: &str) -> Result<Self, PretrainedError> {
        let is_valid_segment = |segment: &str| {
            segment.starts_with(|first: char| first.is_ascii_alphanumeric())
                && segment
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        if !name.splitn(2, '/').all(is_valid_segment) {
            return Err(PretrainedError::InvalidName(name.into()));
        }
        let directory_name = format!("models--{}", name.replace('/', "--"));
        Ok(Self { directory: hub_cache_directory.join(directory_name) })
    }

    /// Returns the directory for the files of `commit`, or `None` if that is not a commit hash.
    pub fn get_snapshot_directory(&self, commit: &str) -> Option<PathBuf> {
        let is_hash = !commit.is_empty() && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| self.directory.join("snapshots").join(commit))
    }

    /// Returns the snapshot directory of the main branch, if it contains all of [`MODEL_FILES`].
    pub fn find_complete_snapshot(&self) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.directory.join("refs/main")).ok()?;
        let directory = self.get_snapshot_directory(commit.trim())?;
        find_missing_file(&directory).is_none().then_some(directory)
    }

    /// Records `commit` as the head of the main branch.
    pub fn set_main_commit(&self, commit: &str) -> Result<(), PretrainedError> {
        let directory = self.directory.join("refs");
        fs::create_dir_all(&directory)
            .and_then(|()| write_atomically(&directory.join("main"), commit.as_bytes()))
            .map_err(|error| PretrainedError::from_failed_write(&directory, error))
    }
}

fn find_missing_file(directory: &Path) -> Option<PathBuf> {
    MODEL_FILES.iter().map(|name| directory.join(name)).find(|path| !path.is_file())
}
