//! The client's settings, from `initializationOptions` or the `treewright` configuration section.

use serde::Deserialize;
use treewright_ide as ide;

/// The client settings that the server reads.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ClientSettings {
    pub hints: HintSettings,
    pub background: BackgroundSettings,
}

/// The kinds of background work to run. An omitted kind runs.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct BackgroundSettings {
    /// Training, without which there is no model and no audit.
    pub training: bool,
    /// The audit, and the calibration of confidences.
    pub audit: bool,
    /// The sentence encoder, which makes the parses of new sentences more accurate.
    pub encoder: bool,
}

impl Default for BackgroundSettings {
    fn default() -> Self {
        Self { training: true, audit: true, encoder: true }
    }
}

/// The kinds of inlay hint to show. An omitted kind is shown, except for `alignment`.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct HintSettings {
    /// Each sentence's verdict, confidence and tree.
    pub sentence: bool,
    /// The parser's prediction, where it differs from a finished annotation.
    pub disagreement: bool,
    /// The predicted classes, actions and arcs, where the annotation has none.
    pub proposal: bool,
    /// The top of the stack, after each row that builds structure.
    pub stack: bool,
    /// Spaces that align the columns of CoNLL-U.
    pub alignment: bool,
}

impl Default for HintSettings {
    fn default() -> Self {
        let ide::HintSettings { sentence, disagreement, proposal, stack, alignment } =
            ide::HintSettings::default();
        Self { sentence, disagreement, proposal, stack, alignment }
    }
}

impl From<HintSettings> for ide::HintSettings {
    fn from(settings: HintSettings) -> Self {
        let HintSettings { sentence, disagreement, proposal, stack, alignment } = settings;
        Self { sentence, disagreement, proposal, stack, alignment }
    }
}
