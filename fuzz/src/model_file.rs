//! The property of the model loader: it rejects a file, or returns a model that serves every
//! request.
//!
//! Random bytes would never pass the checksum. The first byte of an input therefore selects a valid
//! file, and each further group of four bytes is a mutation of that file.

use std::sync::{Arc, LazyLock};

use serde_json::json;
use treewright_base::{CancellationToken, FileId};
use treewright_deterministic::{DeterministicModel, TemplateGrammar};
use treewright_parser::{Model, ParseRequest, Preset, TrainingSettings};
use treewright_syntax::{Format, Word};

use crate::fixture::Fixture;
use crate::model_mutation::mutate_model_file;
use crate::random::create_rng;
use crate::requests::{SAMPLE_CORPORA, SAMPLE_MODELS, check_random_request};

static SAMPLE_FIXTURES: LazyLock<[Fixture; SAMPLE_CORPORA.len()]> =
    LazyLock::new(|| SAMPLE_CORPORA.map(|(format, text)| Fixture::new(format, text)));

static VALID_FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(build_valid_files);

/// Loads the mutated model file that `input` specifies, and uses the model if it is accepted.
pub fn check_model_loader(input: &[u8]) {
    let Some((&file_selector, mutation_bytes)) = input.split_first() else { return };
    let valid_file = &VALID_FILES[usize::from(file_selector) % VALID_FILES.len()];
    let (mutations, _) = mutation_bytes.as_chunks();
    let bytes = mutate_model_file(valid_file, mutations);
    let words = ["the", "dog", "barks"].map(|form| Word::new(form, None));
    if let Ok(model) = DeterministicModel::from_bytes(&bytes) {
        model.parse(&words).structure.to_brackets();
    }
    if let Ok(model) = Model::from_bytes(&bytes) {
        model.parse(&ParseRequest::new(&words)).unwrap();
        let mut rng = create_rng(input);
        for (fixture, (_, text)) in SAMPLE_FIXTURES.iter().zip(SAMPLE_CORPORA) {
            if fixture.context().corpus.config() == model.config() {
                check_random_request(fixture.context(), text, Some(&model), &mut rng);
            }
        }
    }
}

/// Returns a file of each kind of model. The seeds depend on their order.
fn build_valid_files() -> Vec<Vec<u8>> {
    let mut models = SAMPLE_MODELS.to_vec();
    let calibration = json!({"sentence": [0, 1, 0, 0, 0], "node": [0, 1, 0, 0, 0]});
    models[2].calibration = Some(serde_json::from_value(calibration).unwrap());
    let settings = TrainingSettings { preset: Some(Preset::SimmonsYu), ..Default::default() };
    models.push(Fixture::new(Format::Wca, "a b shift\nc d shift reduce e\n").train_model(settings));

    let grammar_text = include_str!("../seeds/grammar/tiny.cdp");
    let grammar = Arc::new(TemplateGrammar::read(vec![(FileId(0), grammar_text.into())]));
    let (deterministic_model, _) =
        DeterministicModel::train(&grammar, 0, &CancellationToken::default(), |_| {}).unwrap();

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("model");
    let mut files = Vec::new();
    for model in models {
        model.save(&path).unwrap();
        files.push(std::fs::read(&path).unwrap());
    }
    deterministic_model.save(&path).unwrap();
    files.push(std::fs::read(&path).unwrap());
    files.push(include_bytes!("../../tests/released/1/parser.model").into());
    files
}
