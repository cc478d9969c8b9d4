//! Opens the pretrained model that a corpus or a model file names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use treewright_parser::{MissingVectors, VectorSource};
use treewright_pretrained::{PretrainedError, PretrainedModel, find_local_directory};
use treewright_workspace::{Corpus, SETTINGS_FILE, Settings, read_text};

use crate::cache_root::locate_cache_root;

/// Returns the `pretrained` setting of `corpus`: a hub name, or an absolute directory.
pub fn resolve_pretrained_name(corpus: &Corpus) -> Option<String> {
    Some(resolve_name(corpus.settings().pretrained.as_ref()?, &corpus.id().root))
}

/// Returns the path of the directory `name` in `base_directory`, or else `name`.
pub fn resolve_name(name: &str, base_directory: &Path) -> String {
    find_local_directory(name, base_directory)
        .map_or_else(|| name.into(), |directory| directory.to_string_lossy().into())
}

/// Returns the `pretrained` setting of the nearest settings file at or above `start_directory`, and
/// the directory of that file.
pub fn read_pretrained_setting(start_directory: &Path) -> Result<(String, PathBuf)> {
    let directory = (start_directory.ancestors())
        .find(|directory| directory.join(SETTINGS_FILE).is_file())
        .with_context(|| format!("there is no {SETTINGS_FILE} in or above this directory"))?;
    let path = directory.join(SETTINGS_FILE);
    let text = read_text(&path).with_context(|| path.display().to_string())?;
    let name = (Settings::from_toml(&text).pretrained)
        .with_context(|| format!("{} has no valid `pretrained` setting", path.display()))?;
    Ok((name, directory.into()))
}

/// Opens the model `name`, with the user's cache of vectors. It never uses the network.
pub fn open_vector_source(
    name: &str,
    missing_vectors: MissingVectors,
) -> Result<VectorSource, PretrainedError> {
    let model = PretrainedModel::open(name, Path::new(""), locate_cache_root().as_deref())?;
    Ok(VectorSource { name: name.into(), model: Arc::new(model), missing_vectors })
}
