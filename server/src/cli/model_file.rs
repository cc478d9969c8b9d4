//! Loads the model file that a command is given.

use std::path::Path;
use std::sync::Once;

use anyhow::{Context, Result, anyhow, bail, ensure};
use treewright_deterministic::DeterministicModel;
use treewright_network::{ModelFile, ModelKind};
use treewright_parser::{MissingVectors, Model, SentenceEncoder};
use treewright_workspace::normalize_path;

use crate::cli::options::ParserOptions;
use crate::cli::output::print_note;
use crate::word_vectors::{open_vector_source, read_pretrained_setting, resolve_name};

/// The content of a model file.
pub enum LoadedModel {
    /// A model that was trained on a corpus.
    Corpus(Box<Model>),
    /// A model that was trained on a template grammar.
    TemplateGrammar(Box<DeterministicModel>),
}

/// Loads the model of either kind at `path`, without its encoder if `options` select a greedy search.
pub fn load_model(path: &Path, options: &ParserOptions) -> Result<LoadedModel> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot open {}", path.display()))?;
    let model = ModelFile::from_bytes(&bytes).and_then(|file| match file.kind() {
        ModelKind::MultiTask => {
            let mut model = Model::from_file(&file)?;
            model.encoder.take_if(|_| options.is_greedy());
            model.encoder.iter_mut().for_each(|encoder| connect_word_vectors(encoder, path));
            Ok(LoadedModel::Corpus(Box::new(model)))
        }
        ModelKind::Dense => {
            Ok(LoadedModel::TemplateGrammar(Box::new(DeterministicModel::from_file(&file)?)))
        }
    });
    model.map_err(|error| anyhow!("{} {error}", path.display()))
}

/// Loads the model at `path`, and fails unless it was trained on a corpus.
pub fn load_corpus_model(path: &Path, options: &ParserOptions) -> Result<Model> {
    match load_model(path, options)? {
        LoadedModel::Corpus(model) => Ok(*model),
        LoadedModel::TemplateGrammar(_) => {
            bail!("{} is the model of a template grammar, which only `parse` takes", path.display())
        }
    }
}

/// Opens the pretrained model that `encoder` was trained with, if any. A local one may have moved, so
/// the settings for `model_path` and for the current directory are tried too. If all fail, a note says so.
fn connect_word_vectors(encoder: &mut SentenceEncoder, model_path: &Path) {
    let Some(name) = encoder.get_pretrained_name().map(String::from) else { return };
    let Err(error) = connect_pretrained_model(encoder, &name) else { return };
    let mut settings = ([model_path, Path::new(".")].into_iter())
        .filter_map(|path| read_pretrained_setting(&normalize_path(path)).ok());
    if !settings.any(|(name, directory)| {
        connect_pretrained_model(encoder, &resolve_name(&name, &directory)).is_ok()
    }) {
        report_missing_vectors(&error.to_string());
    }
}

fn connect_pretrained_model(encoder: &mut SentenceEncoder, name: &str) -> Result<()> {
    let missing_vectors = MissingVectors::Compute {
        report_error: |error| report_missing_vectors(&error.to_string()),
    };
    ensure!(
        encoder.connect_vector_source(&open_vector_source(name, missing_vectors)?),
        "the files of `{name}` are not those that the model was trained with"
    );
    Ok(())
}

/// Prints a note with `cause`, unless one was printed before.
fn report_missing_vectors(cause: &str) {
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        print_note(&format!("Parsing without word vectors, and so less accurately: {cause}."));
    });
}
