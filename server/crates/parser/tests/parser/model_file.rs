//! The model file: round trips, released files, and the stored names, which must never change.

use std::path::Path;

use serde_json::{Value, json};
use treewright_network::{ModelFile, ModelFileError, ModelKind};
use treewright_parser::{Calibration, Model, Preset};
use treewright_syntax::{ClassColumn, ConlluConventions};
use treewright_transition::Task;

use crate::fixture::{
    ACTIONS, DEPENDENCIES, PHRASES, create_settings, list_tasks, parse_text, serialize_model,
    train_to_completion,
};
use crate::scoring::create_calibration_examples;

const CLASSIFIER_KEYS: [&str; 7] =
    ["choices", "inputs", "inventory", "majority_shares", "patched", "sentences", "units"];

fn read_released_model(name: &str) -> Vec<u8> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/released/1");
    std::fs::read(directory.join(name)).unwrap()
}

fn read_description(model: &Model) -> Value {
    let bytes = serialize_model(model);
    ModelFile::from_bytes(&bytes).unwrap().read_description(ModelKind::MultiTask).unwrap()
}

/// Returns the sorted names of the weight tensors in the safetensors header of `model`'s file.
fn list_tensor_names(model: &Model) -> Vec<String> {
    let bytes = serialize_model(model);
    let header_length = u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    let header: Value = serde_json::from_slice(&bytes[8..][..header_length]).unwrap();
    list_keys(&header).into_iter().filter(|name| name.contains('.')).collect()
}

fn list_keys(object: &Value) -> Vec<String> {
    let mut keys: Vec<String> = object.as_object().unwrap().keys().cloned().collect();
    keys.sort();
    keys
}

#[test]
fn loaded_model_has_the_same_bytes_and_predictions() {
    for (corpus, preset, text) in [
        (PHRASES, None, "the cat ate nuts"),
        (DEPENDENCIES, None, "the mice came"),
        (ACTIONS, None, "the light came"),
        (ACTIONS, Some(Preset::SimmonsYu), "the light came"),
    ] {
        let model = corpus.train_model(preset);
        let bytes = serialize_model(&model);
        let loaded = Model::from_bytes(&bytes).unwrap();
        assert!(serialize_model(&loaded) == bytes);
        let [expected, actual] = [&model, &loaded].map(|model| parse_text(model, text));
        assert_eq!((actual.words, actual.tree), (expected.words, expected.tree));
        assert_eq!(actual.confidence, expected.confidence);
    }
}

#[test]
fn loaded_model_needs_no_training_on_the_same_corpus() {
    let loaded = Model::from_bytes(&serialize_model(&PHRASES.train_model(None))).unwrap();
    let mut trainer = PHRASES.create_trainer(Some(&loaded), create_settings(None));
    let progress = train_to_completion(&mut trainer);
    assert_eq!((progress.epoch_count, progress.correct_count), (0, progress.counts.rules));
}

#[test]
fn modified_byte_is_reported_as_corruption() {
    let mut bytes = serialize_model(&ACTIONS.train_model(None));
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    assert_eq!(Model::from_bytes(&bytes).err(), Some(ModelFileError::Corrupt));
}

#[test]
fn released_models_load_and_are_saved_with_the_same_bytes() {
    // This file predates the key `patched`, which saving adds.
    let model = Model::from_bytes(&read_released_model("parser.model")).unwrap();
    assert_eq!(list_tasks(&model), [Task::Action, Task::Class, Task::Tags]);

    let bytes = read_released_model("critic.model");
    let model = Model::from_bytes(&bytes).unwrap();
    assert!(serialize_model(&model) == bytes);
    assert_eq!(
        list_tensor_names(&model),
        ["action.bias", "action.critic", "action.input", "action.output"]
    );
}

#[test]
fn default_networks_have_the_released_keys_and_tensor_names() {
    let model = PHRASES.train_model(None);
    let description = read_description(&model);
    assert_eq!(
        list_keys(&description),
        ["calibration", "grammar", "longest_unary_chain", "networks"]
    );
    assert_eq!(description["grammar"], json!({"system": "phrases", "window": "words"}));
    let networks = &description["networks"];
    assert_eq!(list_keys(networks), ["action", "class", "tags"]);
    for network in networks.as_object().unwrap().values() {
        assert_eq!(list_keys(network), CLASSIFIER_KEYS);
    }
    assert_eq!(networks["action"]["choices"][0], json!({"action": "shift"}));
    assert_eq!(networks["class"]["choices"][0], json!({"label": "D"}));
    assert!(
        list_tensor_names(&model).ends_with(
            &[
                "class.bias",
                "class.input",
                "class.output",
                "tags.bias",
                "tags.input",
                "tags.output"
            ]
            .map(String::from)
        )
    );
}

#[test]
fn preset_senses_and_calibration_have_the_released_keys_and_tensor_names() {
    let mut model = ACTIONS.train_model(Some(Preset::SimmonsYu));
    model.calibration = Calibration::fit(&create_calibration_examples(&model, 100));
    let description = read_description(&model);
    let window = json!({"classes": {"stack": 5, "input": 5}});
    assert_eq!(description["grammar"]["window"], window);
    assert_eq!(list_keys(&description["calibration"]), ["node", "sentence"]);
    let encoding = &description["networks"]["action"]["coding"];
    assert_eq!(list_keys(encoding), ["actions", "codebook", "window"]);
    assert_eq!(list_keys(&encoding["codebook"]), ["bits", "symbols"]);
    assert_eq!(encoding["window"], window);
    assert_eq!(
        description["networks"]["sense"]["inventory"]["light"][0],
        json!({"class": "n", "sense": "lamp", "count": 1})
    );
    assert_eq!(
        list_tensor_names(&model).join(" "),
        "action.input action.output class.bias class.input class.output \
         sense.bias sense.input sense.output"
    );
    let loaded = Model::from_bytes(&serialize_model(&model)).unwrap();
    assert_eq!(loaded.calibration, model.calibration);
}

#[test]
fn dependency_model_has_the_released_system_name_and_convention_keys() {
    let mut model = DEPENDENCIES.train_model(None);
    model.conllu_conventions =
        Some(ConlluConventions { class_column: ClassColumn::Upos, root_relation: "root".into() });
    let description = read_description(&model);
    assert_eq!(description["grammar"]["system"], "dependencies");
    assert_eq!(list_keys(&description["conllu_conventions"]), ["class_column", "root_relation"]);
}
