//! Frozen word vectors from a pretrained transformer, cached on disk by sentence. Only
//! [`download_model`] uses the network.

mod error;
mod local_directory;
mod progress;

#[cfg(not(feature = "enabled"))]
mod disabled;
#[cfg(feature = "enabled")]
mod enabled;

#[cfg(not(feature = "enabled"))]
pub use disabled::{PretrainedModel, download_model};
#[cfg(feature = "enabled")]
pub use enabled::{download::download_model, model::PretrainedModel};
pub use error::PretrainedError;
pub use local_directory::find_local_directory;
pub use progress::{CachingProgress, DownloadProgress};
