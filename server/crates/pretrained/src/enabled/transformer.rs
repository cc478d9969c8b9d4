//! The forward pass of BERT, which RoBERTa and XLM-RoBERTa share.
//!
//! The sequences of a batch are concatenated, and only attention separates them. A batch therefore
//! needs neither padding nor a mask.

use candle_core::{Error, Module, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Activation, LayerNorm, Linear};

use super::config::Config;
use super::weights::{PIECE_EMBEDDINGS, Weights};

/// The table of position embeddings, whose row count limits the length of a sequence.
pub const POSITION_EMBEDDINGS: &str = "embeddings.position_embeddings.weight";

const SEGMENT_EMBEDDINGS: &str = "embeddings.token_type_embeddings.weight";

/// The layers that are run. The embedding tables, often most of a model, stay in the file.
pub struct Transformer {
    first_position: usize,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    head_count: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    activation: Activation,
    output: Linear,
    output_norm: LayerNorm,
}

impl Transformer {
    /// Reads the layers that `config` selects from `weights`.
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        Ok(Self {
            first_position: config.first_position,
            embedding_norm: load_layer_norm(weights, config, "embeddings")?,
            layers: (0..config.get_used_layer_count())
                .map(|index| Layer::load(weights, config, index))
                .collect::<Result<_>>()?,
        })
    }

    /// Returns the last hidden state of each piece ID in `sequences`, one row each, in order.
    pub fn compute_states(&self, weights: &Weights, sequences: &[Vec<u32>]) -> Result<Tensor> {
        let lengths: Vec<usize> = sequences.iter().map(Vec::len).collect();
        let piece_ids = sequences.iter().flatten().map(|&id| id as usize);
        let positions = lengths.iter().flat_map(|&length| (self.first_position..).take(length));
        let embeddings = (weights.load_rows(PIECE_EMBEDDINGS, piece_ids)?)
            .add(&weights.load_rows(POSITION_EMBEDDINGS, positions)?)?
            .broadcast_add(&weights.load_rows(SEGMENT_EMBEDDINGS, 0..1)?)?;
        let states = self.embedding_norm.forward(&embeddings)?;
        self.layers.iter().try_fold(states, |states, layer| layer.forward(&states, &lengths))
    }
}

impl Layer {
    fn load(weights: &Weights, config: &Config, index: usize) -> Result<Self> {
        let prefix = format!("encoder.layer.{index}");
        let load_linear = |name: &str| {
            let weight = weights.load_tensor(&format!("{prefix}.{name}.weight"))?;
            let bias = weights.load_tensor(&format!("{prefix}.{name}.bias"))?;
            Ok::<_, Error>(Linear::new(weight, Some(bias)))
        };
        Ok(Self {
            head_count: config.head_count.get(),
            query: load_linear("attention.self.query")?,
            key: load_linear("attention.self.key")?,
            value: load_linear("attention.self.value")?,
            attention_output: load_linear("attention.output.dense")?,
            attention_norm: load_layer_norm(
                weights,
                config,
                &format!("{prefix}.attention.output"),
            )?,
            intermediate: load_linear("intermediate.dense")?,
            activation: config.activation,
            output: load_linear("output.dense")?,
            output_norm: load_layer_norm(weights, config, &format!("{prefix}.output"))?,
        })
    }

    /// Transforms `states`, whose rows are consecutive sequences of the given `lengths`.
    fn forward(&self, states: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let attention = self.compute_attention(states, lengths)?.apply(&self.attention_output)?;
        let states = attention.add(states)?.apply(&self.attention_norm)?;
        let update = states.apply(&self.intermediate)?.apply(&self.activation)?;
        update.apply(&self.output)?.add(&states)?.apply(&self.output_norm)
    }

    fn compute_attention(&self, states: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let head_size = states.dim(1)? / self.head_count;
        let queries = (states.apply(&self.query)? / (head_size as f64).sqrt())?;
        let keys = states.apply(&self.key)?;
        let values = states.apply(&self.value)?;
        let mut contexts = Vec::with_capacity(lengths.len());
        let mut start = 0;
        for &length in lengths {
            let split_heads = |rows: &Tensor| {
                let shape = (length, self.head_count, head_size);
                rows.narrow(0, start, length)?.reshape(shape)?.transpose(0, 1)?.contiguous()
            };
            let scores = split_heads(&queries)?.matmul(&split_heads(&keys)?.t()?)?;
            let context = softmax_last_dim(&scores)?.matmul(&split_heads(&values)?)?;
            contexts.push(context.transpose(0, 1)?.flatten_from(1)?);
            start += length;
        }
        Tensor::cat(&contexts, 0)
    }
}

/// Reads the layer normalization of the module `prefix`.
fn load_layer_norm(weights: &Weights, config: &Config, prefix: &str) -> Result<LayerNorm> {
    // Checkpoints that were converted from TensorFlow keep its names.
    let load_parameter = |name: &str, legacy_name: &str| {
        let [name, legacy_name] =
            [name, legacy_name].map(|suffix| format!("{prefix}.LayerNorm.{suffix}"));
        weights.load_tensor(if weights.has_tensor(&legacy_name) { &legacy_name } else { &name })
    };
    let (weight, bias) = (load_parameter("weight", "gamma")?, load_parameter("bias", "beta")?);
    Ok(LayerNorm::new(weight, bias, config.layer_norm_epsilon))
}
