//! The hyperparameters in a model's `config.json`.

use std::num::NonZeroUsize;
use std::path::Path;

use candle_nn::Activation;
use serde::Deserialize;

use crate::error::PretrainedError;

/// The hyperparameters that the shapes of the weights do not determine.
#[derive(Debug, Deserialize)]
pub struct Config {
    #[serde(rename = "num_hidden_layers")]
    total_layer_count: NonZeroUsize,
    #[serde(rename = "num_attention_heads")]
    pub head_count: NonZeroUsize,
    #[serde(rename = "hidden_act")]
    pub activation: Activation,
    #[serde(rename = "layer_norm_eps", default = "get_default_epsilon")]
    pub layer_norm_epsilon: f64,
    /// The row of the position embeddings for the first piece of a sequence.
    #[serde(skip)]
    pub first_position: usize,
}

/// The keys that identify the architecture. Other architectures name the remaining keys differently.
#[derive(Deserialize)]
struct Architecture {
    model_type: String,
    position_embedding_type: Option<String>,
    pad_token_id: Option<u16>,
}

impl Config {
    /// Parses `bytes`, the content of the file at `path`. Fails for an unsupported architecture.
    pub fn from_json(bytes: &[u8], path: &Path) -> Result<Self, PretrainedError> {
        let convert_error = |error| PretrainedError::from_invalid_file(path, error);
        let Architecture { model_type, position_embedding_type, pad_token_id } =
            serde_json::from_slice(bytes).map_err(convert_error)?;
        let first_position = match model_type.as_str() {
            "bert" => 0,
            // RoBERTa numbers its positions from after the ID of the padding token.
            "roberta" | "xlm-roberta" | "camembert" => usize::from(pad_token_id.unwrap_or(1)) + 1,
            _ => return Err(PretrainedError::UnsupportedArchitecture(model_type)),
        };
        if let Some(kind) = position_embedding_type.filter(|kind| kind != "absolute") {
            let architecture = format!("{model_type} with {kind} positions");
            return Err(PretrainedError::UnsupportedArchitecture(architecture));
        }
        Ok(Self { first_position, ..serde_json::from_slice(bytes).map_err(convert_error)? })
    }

    /// Returns the number of layers to run: two thirds of them, rounded up. The later layers are
    /// specialized for the pretraining task, and encode less syntax.
    pub fn get_used_layer_count(&self) -> usize {
        self.total_layer_count.get() - self.total_layer_count.get() / 3
    }
}

fn get_default_epsilon() -> f64 {
    1e-12
}
