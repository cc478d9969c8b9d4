//! A grammar with a network trained on its templates.

use std::io;
use std::path::Path;
use std::sync::Arc;

use ndarray::Array1;
use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{DenseNetwork, ModelFile, ModelFileError};
use treewright_syntax::Word;

use crate::encoding::Encoding;
use crate::grammar::TemplateGrammar;
use crate::model_file::{read_grammar_and_network, write_model_file};
use crate::parse::{DeterministicParse, Step, parse_greedily};
use crate::state_arena::ParseFailure;
use crate::training::{TrainingProgress, have_same_training_input, train_network};

/// A grammar and a network trained on its templates.
#[derive(Clone, Debug)]
pub struct DeterministicModel {
    grammar: Arc<TemplateGrammar>,
    encoding: Encoding,
    network: DenseNetwork,
}

impl DeterministicModel {
    /// Trains a new network on the templates of `grammar`, calling `report_progress` after each
    /// round. Returns the model and the final progress, which depend only on `grammar` and `seed`.
    pub fn train(
        grammar: &Arc<TemplateGrammar>,
        seed: u64,
        cancellation: &CancellationToken,
        report_progress: impl FnMut(TrainingProgress),
    ) -> Result<(Self, TrainingProgress), Cancelled> {
        let encoding = Encoding::from_grammar(grammar);
        let (network, progress) =
            train_network(grammar, &encoding, seed, cancellation, report_progress)?;
        Ok((Self { grammar: grammar.clone(), encoding, network }, progress))
    }

    /// Loads a model from `bytes`, the content of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelFileError> {
        Self::from_file(&ModelFile::from_bytes(bytes)?)
    }

    /// Loads a model from `file`, which must be of the kind
    /// [`Dense`](treewright_network::ModelKind::Dense). The grammar's files get IDs from 0.
    pub fn from_file(file: &ModelFile<'_>) -> Result<Self, ModelFileError> {
        let (grammar, network) = read_grammar_and_network(file)?;
        let encoding = Encoding::from_grammar(&grammar);
        let [hidden_layer, output_layer] = &network.layers;
        let [input_count, hidden_count, output_count] =
            encoding.get_layer_sizes(hidden_layer.nrows());
        // Each layer has an extra column for the bias.
        if hidden_layer.dim() != (hidden_count, input_count + 1)
            || output_layer.dim() != (output_count, hidden_count + 1)
        {
            return Err(ModelFileError::Corrupt);
        }
        Ok(Self { grammar: Arc::new(grammar), encoding, network })
    }

    /// Writes the model file to `path`.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_model_file(&self.grammar, &self.network, path)
    }

    /// Returns a model with these weights and `grammar`, or `None` if training on `grammar` could
    /// produce different weights.
    pub fn with_grammar(&self, grammar: &Arc<TemplateGrammar>) -> Option<Self> {
        have_same_training_input(&self.grammar, grammar)
            .then(|| Self { grammar: grammar.clone(), ..self.clone() })
    }

    /// Returns the grammar that the network was trained on.
    pub fn grammar(&self) -> &TemplateGrammar {
        &self.grammar
    }

    /// Returns the numbers of input, hidden and output units.
    pub fn layer_sizes(&self) -> [usize; 3] {
        self.network.layer_sizes()
    }

    /// Parses `words`, taking the action with the highest output in each state.
    pub fn parse(&self, words: &[Word]) -> DeterministicParse {
        parse_greedily(&self.grammar.definition, words, |features| {
            let inputs = self.encoding.encode_state(features);
            let outputs = self.network.compute_outputs(inputs.view());
            let (action, output) =
                self.encoding.decode_action(&outputs).ok_or(ParseFailure::NoTemplate)?;
            let residuals: Array1<f32> = self.encoding.encode_action(action) - outputs;
            Ok(Step { error: residuals.dot(&residuals).sqrt(), output, action, features })
        })
    }
}
