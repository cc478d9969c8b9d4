//! The stored form of a model: the JSON description and the tensor names.
//!
//! Every stored name is a string literal here, in the task table, or on [`Action`] and
//! [`ConlluConventions`], so renaming a Rust item cannot change the file. The order of the fields
//! is the order of the keys.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use treewright_base::Symbol;
use treewright_syntax::{Action, ConlluConventions};
use treewright_transition::{ParserConfig, RuleTarget, SystemKind, Task, Window};

/// The role of a tensor in its network.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TensorRole {
    InputWeights,
    OutputWeights,
    OutputBias,
    ErrorStateHead,
}

/// `Encoder` is the description of a sentence encoder, which includes a calibration.
#[derive(Serialize, Deserialize)]
pub(crate) struct ModelSchema<Encoder> {
    #[serde(rename = "grammar")]
    pub config: ConfigSchema,
    #[serde(rename = "longest_unary_chain")]
    pub max_unary_chain: u32,
    #[serde(rename = "calibration")]
    pub calibration: Option<CalibrationSchema>,
    #[serde(rename = "conllu_conventions", skip_serializing_if = "Option::is_none")]
    pub conllu_conventions: Option<ConlluConventions>,
    #[serde(rename = "networks")]
    pub classifiers: BTreeMap<TaskKey, ClassifierSchema>,
    #[serde(rename = "encoder", skip_serializing_if = "Option::is_none")]
    pub encoder: Option<Encoder>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ConfigSchema {
    #[serde(rename = "system")]
    system: SystemSchema,
    #[serde(rename = "window")]
    window: WindowSchema,
}

#[derive(Serialize, Deserialize)]
enum SystemSchema {
    #[serde(rename = "phrases")]
    Phrases,
    #[serde(rename = "dependencies")]
    Dependencies,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum WindowSchema {
    #[serde(rename = "classes")]
    Classes {
        #[serde(rename = "stack")]
        stack: u8,
        #[serde(rename = "input")]
        input: u8,
    },
    #[serde(rename = "words")]
    Words,
}

/// The weights of the two logistic models of a calibration.
#[derive(Serialize, Deserialize)]
pub(crate) struct CalibrationSchema {
    #[serde(rename = "sentence")]
    pub sentence_weights: [f32; 5],
    #[serde(rename = "node")]
    pub node_weights: [f32; 5],
}

/// A task, stored as its [name](Task::name) and ordered as in [`Task::ALL`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TaskKey(pub Task);

#[derive(Serialize, Deserialize)]
pub(crate) struct ClassifierSchema {
    /// The slot and symbol of each input unit after the unknown one.
    #[serde(rename = "inputs")]
    pub features: Vec<(u8, Symbol)>,
    #[serde(rename = "choices")]
    pub targets: Vec<TargetSchema>,
    /// Sorted by window key.
    #[serde(rename = "units")]
    pub exception_units: Vec<ExceptionUnitSchema>,
    /// Indexed by window key.
    #[serde(rename = "majority_shares")]
    pub majority_fractions: BTreeMap<u64, f32>,
    /// Sorted.
    #[serde(rename = "sentences")]
    pub sentence_keys: Vec<u64>,
    #[serde(rename = "inventory")]
    pub lexicon: LexiconSchema,
    #[serde(rename = "patched", default)]
    pub incremental_pattern_count: usize,
    #[serde(rename = "pending_sentences", skip_serializing_if = "Option::is_none")]
    pub pending_sentence_count: Option<NonZeroUsize>,
    /// Present only for the network of the 1990 preset.
    #[serde(rename = "coding", skip_serializing_if = "Option::is_none")]
    pub encoding: Option<EncodingSchema>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum TargetSchema {
    #[serde(rename = "action")]
    Action(Action),
    #[serde(rename = "label")]
    Label(Symbol),
}

/// The window key, output index and weight of an exception unit.
pub(crate) type ExceptionUnitSchema = (u64, u16, f32);

/// The label counts of each lowercase form.
pub(crate) type LexiconSchema = BTreeMap<Symbol, Vec<LabelCountSchema>>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LabelCountSchema {
    #[serde(rename = "class")]
    pub class: Symbol,
    #[serde(rename = "sense")]
    pub label: Symbol,
    #[serde(rename = "count")]
    pub count: i32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EncodingSchema {
    #[serde(rename = "window")]
    pub window: WindowSchema,
    #[serde(rename = "codebook")]
    pub codebook: CodebookSchema,
    #[serde(rename = "actions")]
    pub actions: Vec<Action>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CodebookSchema {
    #[serde(rename = "bits")]
    pub bit_count: u8,
    #[serde(rename = "symbols")]
    pub symbols: Vec<Symbol>,
}

/// Returns the stored name of the tensor that has `role` in the network of `task`.
pub(crate) fn format_tensor_name(task: Task, role: TensorRole) -> String {
    let suffix = match role {
        TensorRole::InputWeights => "input",
        TensorRole::OutputWeights => "output",
        TensorRole::OutputBias => "bias",
        TensorRole::ErrorStateHead => "critic",
    };
    format!("{}.{suffix}", task.name())
}

impl Serialize for TaskKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name())
    }
}

impl<'de> Deserialize<'de> for TaskKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        match Task::from_name(&name) {
            Some(task) => Ok(Self(task)),
            None => Err(serde::de::Error::custom(format!("unknown task `{name}`"))),
        }
    }
}

impl From<ParserConfig> for ConfigSchema {
    fn from(config: ParserConfig) -> Self {
        let system = match config.system {
            SystemKind::Phrases => SystemSchema::Phrases,
            SystemKind::Dependencies => SystemSchema::Dependencies,
        };
        Self { system, window: config.window.into() }
    }
}

impl From<ConfigSchema> for ParserConfig {
    fn from(schema: ConfigSchema) -> Self {
        let system = match schema.system {
            SystemSchema::Phrases => SystemKind::Phrases,
            SystemSchema::Dependencies => SystemKind::Dependencies,
        };
        Self { system, window: schema.window.into() }
    }
}

impl From<Window> for WindowSchema {
    fn from(window: Window) -> Self {
        match window {
            Window::Classes { stack, input } => Self::Classes { stack, input },
            Window::Words => Self::Words,
        }
    }
}

impl From<WindowSchema> for Window {
    fn from(schema: WindowSchema) -> Self {
        match schema {
            WindowSchema::Classes { stack, input } => Self::Classes { stack, input },
            WindowSchema::Words => Self::Words,
        }
    }
}

impl From<RuleTarget> for TargetSchema {
    fn from(target: RuleTarget) -> Self {
        match target {
            RuleTarget::Action(action) => Self::Action(action),
            RuleTarget::Label(label) => Self::Label(label),
        }
    }
}

impl From<TargetSchema> for RuleTarget {
    fn from(schema: TargetSchema) -> Self {
        match schema {
            TargetSchema::Action(action) => Self::Action(action),
            TargetSchema::Label(label) => Self::Label(label),
        }
    }
}
