//! The schema of the `treewright/status` notification.

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::Url;
use tower_lsp::lsp_types::notification::Notification;
use treewright_syntax::Format;

/// Reports the training state of one corpus or template grammar to the client.
pub enum StatusNotification {}

/// The training status of a corpus or template grammar. The counts are those of the action rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StatusParams {
    #[serde(flatten)]
    pub corpus: CorpusDescriptor,
    pub state: TrainingState,
    /// The number of rule occurrences.
    #[serde(rename = "rules")]
    pub rule_count: usize,
    /// The maximum number of occurrences that a network can predict correctly.
    #[serde(rename = "reachable")]
    pub reachable_count: usize,
    /// The number of occurrences that are verified to be predicted correctly. After a save, it
    /// keeps its last value until the next verification.
    #[serde(rename = "correct")]
    pub correct_count: usize,
    #[serde(rename = "contradictions")]
    pub contradiction_count: usize,
    /// The lowest epsilon level that the weights are verified to meet.
    pub epsilon: Option<f64>,
    #[serde(rename = "epochs")]
    pub epoch_count: usize,
    /// One line that states the accuracy on held-out sentences, and whether an encoder is in training.
    #[serde(rename = "heldOut", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub held_out_summary: Option<String>,
}

/// Identifies the corpus or template grammar of a status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CorpusDescriptor {
    /// The display name.
    #[serde(rename = "corpus")]
    pub name: String,
    /// The URI of the corpus's directory, or of its only file.
    #[cfg_attr(test, ts(type = "string | null"))]
    pub root: Option<Url>,
    pub format: FileFormat,
    /// The additional file extensions in the corpus's settings, in lower case and without the dot.
    pub extensions: Vec<String>,
}

/// The format of a corpus, or `cdp` for a template grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Format"))]
#[serde(rename_all = "lowercase")]
pub enum FileFormat {
    Wca,
    Brackets,
    Conllu,
    Cdp,
}

/// The phase of training. An `idle` corpus is not trained, because none of its files is open or
/// training is turned off. After `failed`, training restarts at the next save. After `removed`, the
/// corpus no longer exists and the client discards its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum TrainingState {
    Idle,
    Training,
    Ready,
    Failed,
    Removed,
}

impl Notification for StatusNotification {
    type Params = StatusParams;
    const METHOD: &'static str = "treewright/status";
}

impl From<Format> for FileFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Wca => Self::Wca,
            Format::Brackets => Self::Brackets,
            Format::Conllu => Self::Conllu,
        }
    }
}
