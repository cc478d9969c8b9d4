//! Serializes the types of other crates that stored audit results contain.

use serde::{Deserialize, Serialize};
use treewright_base::TokenRange;
use treewright_diff::Score;
use treewright_transition::MorphologyColumn;

#[derive(Serialize, Deserialize)]
#[serde(remote = "MorphologyColumn")]
pub(crate) enum MorphologyColumnSchema {
    Features,
    SecondaryTag,
    Lemma,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TokenRange")]
pub(crate) struct TokenRangeSchema {
    start: u32,
    end: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Score")]
pub(crate) struct ScoreSchema {
    sentence_count: usize,
    exact_match_count: usize,
    word_count: usize,
    matched_class_count: usize,
    reference_count: usize,
    predicted_count: usize,
    matched_count: usize,
    matched_with_subtypes: usize,
    matched_head_count: usize,
}

/// The `serde(with)` module of an `Arc<Tree>`.
pub(crate) mod shared_tree {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use treewright_base::{Symbol, TokenRange};
    use treewright_syntax::{Dependency, Phrase, Tree};

    #[derive(Serialize, Deserialize)]
    enum TreeSchema {
        /// The label, function tags, start and end of each phrase.
        Phrases(Vec<(Symbol, Symbol, u32, u32)>),
        /// The head and relation of each word.
        Dependencies(Vec<Option<(Option<u32>, Symbol)>>),
    }

    pub fn serialize<S: Serializer>(tree: &Arc<Tree>, serializer: S) -> Result<S::Ok, S::Error> {
        let encode_phrase = |&Phrase { label, tags, words }| (label, tags, words.start, words.end);
        let encode_arc = |Dependency { head, relation }| (head, relation);
        let schema = match &**tree {
            Tree::Phrases(phrases) => {
                TreeSchema::Phrases(phrases.iter().map(encode_phrase).collect())
            }
            Tree::Dependencies(arcs) => {
                TreeSchema::Dependencies(arcs.iter().map(|arc| arc.map(encode_arc)).collect())
            }
        };
        schema.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Tree>, D::Error> {
        let decode_phrase =
            |(label, tags, start, end)| Phrase { label, tags, words: TokenRange { start, end } };
        let decode_arc = |(head, relation)| Dependency { head, relation };
        Ok(Arc::new(match TreeSchema::deserialize(deserializer)? {
            TreeSchema::Phrases(phrases) => {
                Tree::Phrases(phrases.into_iter().map(decode_phrase).collect())
            }
            TreeSchema::Dependencies(arcs) => {
                Tree::Dependencies(arcs.into_iter().map(|arc| arc.map(decode_arc)).collect())
            }
        }))
    }
}

/// The `serde(with)` module of an `Arc<SparseNetwork>` that has no exception units.
pub(crate) mod shared_network {
    use std::sync::Arc;

    use ndarray::Array2;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use treewright_network::{SparseNetwork, SparseWeights};

    #[derive(Serialize, Deserialize)]
    struct NetworkSchema<'a> {
        layer_sizes: [usize; 3],
        /// The embeddings, in native byte order.
        input: &'a [u8],
        output: Vec<f32>,
        bias: Vec<f32>,
    }

    pub fn serialize<S: Serializer>(
        network: &Arc<SparseNetwork>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let SparseWeights { input, output, bias, .. } = network.weights();
        let schema = NetworkSchema {
            layer_sizes: network.layer_sizes(),
            input: bytemuck::cast_slice(input.as_slice().unwrap_or_default()),
            output: output.into_iter().collect(),
            bias: bias.to_vec(),
        };
        schema.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Arc<SparseNetwork>, D::Error> {
        let NetworkSchema { layer_sizes, input, output, bias } =
            NetworkSchema::deserialize(deserializer)?;
        let [input_size, hidden_size, output_size] = layer_sizes;
        let input = bytemuck::pod_collect_to_vec(input);
        let weights = SparseWeights {
            input: Array2::from_shape_vec((input_size, hidden_size), input)
                .map_err(Error::custom)?
                .into(),
            output: Array2::from_shape_vec((hidden_size, output_size), output)
                .map_err(Error::custom)?,
            bias: bias.into(),
            error_state_head: None,
        };
        let network = SparseNetwork::from_weights(&weights, Default::default());
        network.map(Arc::new).ok_or_else(|| Error::custom("invalid network weights"))
    }
}
