//! The errors of opening, running and downloading a model.

use std::path::PathBuf;

use treewright_base::Cancelled;

/// The reason why a pretrained model cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PretrainedError {
    /// The program was built without the `pretrained` feature.
    #[error(
        "this build of Treewright does not support pretrained models; use a release binary, or \
         build with `--features pretrained`"
    )]
    FeatureDisabled,
    /// The name is neither a local directory nor a valid hub name.
    #[error(
        "the pretrained model `{0}` is neither a local directory nor a Hugging Face name such as \
         `FacebookAI/xlm-roberta-base`"
    )]
    InvalidName(String),
    /// The name is a valid hub name, but the Hugging Face cache lacks one of the model's files.
    #[error(
        "the pretrained model `{0}` is neither a local directory nor downloaded; if it is on \
         Hugging Face, run `treewright download {0}`"
    )]
    NotDownloaded(String),
    /// A local directory lacks the file at this path.
    #[error(
        "{0} is missing; the directory of a pretrained model must contain config.json, \
         tokenizer.json and model.safetensors"
    )]
    MissingFile(PathBuf),
    /// The configuration names this architecture, which is not implemented.
    #[error(
        "the architecture `{0}` is not supported; use a BERT, RoBERTa or XLM-RoBERTa model such as \
         `FacebookAI/xlm-roberta-base`"
    )]
    UnsupportedArchitecture(String),
    /// A file of the model is unreadable, malformed, or inconsistent with the others.
    #[error("cannot use {path}: {message}; replace the file, or delete it and download it again")]
    InvalidFile {
        /// The path of the file.
        path: PathBuf,
        /// The cause.
        message: String,
    },
    /// A file in this directory was modified after the model was opened.
    #[error("the files in {0} have changed while they were in use")]
    FilesChanged(PathBuf),
    /// A request failed, or its response was invalid.
    #[error("cannot download {url}: {message}")]
    Download {
        /// The requested URL.
        url: String,
        /// The cause.
        message: String,
    },
    /// A downloaded file or a cache entry cannot be written.
    #[error("cannot write {path}: {message}")]
    Write {
        /// The path of the file or of its directory.
        path: PathBuf,
        /// The cause.
        message: String,
    },
    /// The caller cancelled the operation.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[cfg(feature = "enabled")]
impl PretrainedError {
    pub(crate) fn from_invalid_file(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::InvalidFile { path: path.into(), message: cause.to_string() }
    }

    pub(crate) fn from_failed_write(path: &std::path::Path, cause: impl ToString) -> Self {
        Self::Write { path: path.into(), message: cause.to_string() }
    }
}
