//! The schema of the model file: the grammar's texts as the description, and a tensor per layer.

use std::io;
use std::path::Path;

use treewright_base::FileId;
use treewright_network::{
    Activation, DenseNetwork, ModelFile, ModelFileBuilder, ModelFileError, ModelKind,
};

use crate::grammar::TemplateGrammar;

/// The tensor names, which are part of the file format.
const LAYER_NAMES: [&str; 2] = ["hidden", "output"];

/// Writes the texts of `grammar` and the weights of `network` to `path`.
pub(crate) fn write_model_file(
    grammar: &TemplateGrammar,
    network: &DenseNetwork,
    path: &Path,
) -> io::Result<()> {
    let mut builder = ModelFileBuilder::new(ModelKind::Dense);
    for (name, layer) in LAYER_NAMES.into_iter().zip(&network.layers) {
        builder.add_array(name, layer)?;
    }
    builder.save(&grammar.texts(), path)
}

/// Returns the grammar in `file`, with file IDs from 0, and the network. The caller must check the
/// layer shapes against the grammar.
pub(crate) fn read_grammar_and_network(
    file: &ModelFile<'_>,
) -> Result<(TemplateGrammar, DenseNetwork), ModelFileError> {
    let texts: Vec<String> = file.read_description(ModelKind::Dense)?;
    let [hidden_layer, output_layer] =
        LAYER_NAMES.map(|name| file.read_matrix(name).ok_or(ModelFileError::Corrupt));
    let network =
        DenseNetwork { activation: Activation::Bipolar, layers: [hidden_layer?, output_layer?] };
    let grammar = TemplateGrammar::read((0..).map(FileId).zip(texts).collect());
    Ok((grammar, network))
}
