//! Validates the output path of `train`, so that a model never replaces another kind of file.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use treewright_network::is_model_file;
use treewright_workspace::{Settings, is_grammar_file, is_project_file, normalize_path};

use crate::cli::input::Input;

/// A path at which a model may be saved.
pub struct ModelDestination {
    path: PathBuf,
    /// The path as the user gave it.
    pub display_path: String,
}

impl ModelDestination {
    /// Validates the path `argument`. Its name must not be that of a corpus file, under the default
    /// settings or those of `input`.
    pub fn new(argument: &Path, input: &Input) -> Result<Self> {
        let path = normalize_path(argument);
        let display_path = argument.display().to_string();
        ensure!(!path.is_dir(), "cannot write a file at {display_path}, which is a directory");
        ensure!(
            path.parent().is_some_and(Path::is_dir),
            "cannot write a file at {display_path}: its directory does not exist"
        );
        let has_corpus_extension = |settings: &Settings| settings.get_format(&path).is_some();
        let is_corpus_name = is_grammar_file(&path)
            || has_corpus_extension(&Settings::default())
            || input.workspace.corpora().any(|corpus| has_corpus_extension(corpus.settings()));
        ensure!(!is_corpus_name, "{display_path} is a name for a corpus file, not for a model");
        let destination = Self { path, display_path };
        destination.ensure_replaceable()?;
        Ok(destination)
    }

    /// Calls `write_model` with the path, unless a file other than a model has appeared there.
    pub fn save_model(&self, write_model: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        // Another program may have written the path during training.
        self.ensure_replaceable()?;
        write_model(&self.path).with_context(|| format!("cannot write {}", self.display_path))
    }

    /// Fails if writing the path would replace anything but a Treewright model or an empty file.
    fn ensure_replaceable(&self) -> Result<()> {
        let Self { path, display_path } = self;
        let has_content =
            path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        let is_replaceable = !has_content
            || is_model_file(path).with_context(|| {
                format!("cannot read {display_path} to verify that it is a model")
            })?;
        ensure!(
            is_replaceable && !is_project_file(path),
            "{display_path} is not a model written by Treewright, so it is not replaced. Choose \
             another name"
        );
        Ok(())
    }
}
