//! Tests of the public API on tiny models with random weights.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor};
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};
use serde_json::json;
use tempfile::TempDir;
use treewright_base::{CancellationToken, Cancelled, Symbol};
use treewright_pretrained::{CachingProgress, PretrainedError, PretrainedModel, download_model};

const VOCABULARY: [&str; 9] =
    ["[CLS]", "[SEP]", "[UNK]", "the", "dog", "cat", "bark", "##s", "##ed"];
/// Smaller matrices would select a product kernel whose rounding depends on the size of the batch.
const DIMENSION: usize = 96;
const HEAD_SIZE: usize = 32;
const INTERMEDIATE_SIZE: usize = 128;
const POSITION_COUNT: usize = 10;
/// The model has three layers, of which two are run. The file omits the third.
const USED_LAYER_COUNT: usize = 2;

/// A model in the subdirectory `model` of a temporary directory.
struct TinyModel {
    directory: TempDir,
    /// The tensors by name. A vector is a matrix with one row.
    tensors: HashMap<String, Array2<f32>>,
}

impl TinyModel {
    fn new(model_type: &str, seed: u64) -> Self {
        let mut shapes = vec![
            ("embeddings.word_embeddings".to_owned(), VOCABULARY.len(), DIMENSION),
            ("embeddings.position_embeddings".to_owned(), POSITION_COUNT, DIMENSION),
            ("embeddings.token_type_embeddings".to_owned(), 2, DIMENSION),
            ("embeddings.LayerNorm".to_owned(), 1, DIMENSION),
        ];
        for index in 0..USED_LAYER_COUNT {
            let modules = [
                ("attention.self.query", DIMENSION, DIMENSION),
                ("attention.self.key", DIMENSION, DIMENSION),
                ("attention.self.value", DIMENSION, DIMENSION),
                ("attention.output.dense", DIMENSION, DIMENSION),
                ("attention.output.LayerNorm", 1, DIMENSION),
                ("intermediate.dense", INTERMEDIATE_SIZE, DIMENSION),
                ("output.dense", DIMENSION, INTERMEDIATE_SIZE),
                ("output.LayerNorm", 1, DIMENSION),
            ];
            shapes.extend(modules.map(|(name, row_count, column_count)| {
                (format!("encoder.layer.{index}.{name}"), row_count, column_count)
            }));
        }
        let mut random = fastrand::Rng::with_seed(seed);
        let mut create_matrix =
            |shape| Array2::from_shape_simple_fn(shape, || random.f32() * 2.0 - 1.0);
        let mut tensors = HashMap::new();
        for (name, row_count, column_count) in shapes {
            let bias_size = if row_count == 1 { column_count } else { row_count };
            // Larger linear weights would saturate the attention, and hide errors in it.
            let scale = if row_count == 1 { 1.0 } else { 0.25 };
            tensors
                .insert(format!("{name}.weight"), create_matrix((row_count, column_count)) * scale);
            tensors.insert(format!("{name}.bias"), create_matrix((1, bias_size)));
        }

        let model = Self { directory: tempfile::tempdir().unwrap(), tensors };
        fs::create_dir(model.get_path("")).unwrap();
        model.write_config(model_type);
        model.write_tokenizer();
        model.write_weights(|name| name.into());
        model
    }

    fn get_path(&self, file_name: &str) -> PathBuf {
        self.directory.path().join("model").join(file_name)
    }

    fn write_config(&self, model_type: &str) {
        let config = json!({
            "model_type": model_type, "num_hidden_layers": 3, "hidden_act": "relu",
            "num_attention_heads": DIMENSION / HEAD_SIZE, "layer_norm_eps": 1e-5, "pad_token_id": 1,
        });
        fs::write(self.get_path("config.json"), config.to_string()).unwrap();
    }

    fn write_tokenizer(&self) {
        let vocabulary: BTreeMap<&str, usize> = VOCABULARY.into_iter().zip(0..).collect();
        let tokenizer = json!({
            "truncation": {"max_length": 3, "strategy": "LongestFirst", "stride": 0},
            "added_tokens": [{
                "id": 1, "content": "[SEP]", "special": true, "single_word": false, "lstrip": false,
                "rstrip": false, "normalized": false,
            }],
            "normalizer": {
                "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                "lowercase": true,
            },
            "pre_tokenizer": {"type": "WhitespaceSplit"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 1]},
            "model": {
                "type": "WordPiece", "vocab": vocabulary, "unk_token": "[UNK]",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            },
        });
        fs::write(self.get_path("tokenizer.json"), tokenizer.to_string()).unwrap();
    }

    fn write_weights(&self, rename_tensor: impl Fn(&str) -> String) {
        let convert_entry = |(name, matrix): (&String, &Array2<f32>)| {
            let tensor = Tensor::from_slice(matrix.as_slice().unwrap(), matrix.dim(), &Device::Cpu);
            (rename_tensor(name), tensor.unwrap().squeeze(0).unwrap())
        };
        let tensors: HashMap<String, Tensor> = self.tensors.iter().map(convert_entry).collect();
        candle_core::safetensors::save(&tensors, self.get_path("model.safetensors")).unwrap();
    }

    fn open(&self, cache_directory: Option<&Path>) -> Result<PretrainedModel, PretrainedError> {
        PretrainedModel::open("model", self.directory.path(), cache_directory)
    }

    /// Returns the vectors of the space-separated words of `text`, computed without a cache.
    fn embed_text(&self, text: &str) -> Array2<f32> {
        self.open(None).unwrap().compute_word_vectors(&split_forms(text)).unwrap()
    }

    /// Returns the states of the space-separated `pieces`, by the textbook definition of BERT.
    fn compute_reference_states(&self, pieces: &str, first_position: usize) -> Array2<f32> {
        let get_tensor = |name: &str, kind: &str| &self.tensors[&format!("{name}.{kind}")];
        let apply_linear = |input: &Array2<f32>, name: &str| {
            input.dot(&get_tensor(name, "weight").t()) + get_tensor(name, "bias")
        };
        let normalize_rows = |mut input: Array2<f32>, name: &str| {
            for mut row in input.rows_mut() {
                let (mean, variance) = (row.mean().unwrap(), row.var(0.0));
                row.mapv_inplace(|value| (value - mean) / (variance + 1e-5).sqrt());
            }
            input * get_tensor(name, "weight") + get_tensor(name, "bias")
        };
        let ids: Vec<usize> = (pieces.split(' '))
            .map(|piece| VOCABULARY.iter().position(|&entry| entry == piece).unwrap())
            .collect();
        let get_table = |name| get_tensor(&format!("embeddings.{name}_embeddings"), "weight");
        let embeddings = get_table("word").select(Axis(0), &ids)
            + get_table("position").slice(s![first_position..first_position + ids.len(), ..])
            + get_table("token_type").row(0);
        let mut states = normalize_rows(embeddings, "embeddings.LayerNorm");
        for index in 0..USED_LAYER_COUNT {
            let qualify_name = |name: &str| format!("encoder.layer.{index}.{name}");
            let [queries, keys, values] = ["query", "key", "value"].map(|name| {
                apply_linear(&states, &qualify_name(&format!("attention.self.{name}")))
            });
            let mut context = Array2::zeros(states.dim());
            for start in (0..DIMENSION).step_by(HEAD_SIZE) {
                let head = s![.., start..start + HEAD_SIZE];
                let scores = queries.slice(head).dot(&keys.slice(head).t());
                let exponentials = (scores / (HEAD_SIZE as f32).sqrt()).exp();
                let weights = &exponentials / &exponentials.sum_axis(Axis(1)).insert_axis(Axis(1));
                context.slice_mut(head).assign(&weights.dot(&values.slice(head)));
            }
            states += &apply_linear(&context, &qualify_name("attention.output.dense"));
            states = normalize_rows(states, &qualify_name("attention.output.LayerNorm"));
            let hidden = apply_linear(&states, &qualify_name("intermediate.dense"));
            states +=
                &apply_linear(&hidden.mapv(|value| value.max(0.0)), &qualify_name("output.dense"));
            states = normalize_rows(states, &qualify_name("output.LayerNorm"));
        }
        states
    }
}

fn split_forms(text: &str) -> Vec<Symbol> {
    text.split(' ').map(Symbol::new).collect()
}

/// Asserts that the matrices are equal up to the precision of `f16`.
#[track_caller]
fn assert_close(actual: ArrayView2<f32>, expected: ArrayView2<f32>) {
    assert_eq!(actual.dim(), expected.dim());
    assert!((&actual - &expected).iter().all(|error| error.abs() < 3e-3), "{actual}\n{expected}");
}

fn list_cache_files(cache_directory: &Path) -> Vec<PathBuf> {
    let entries = cache_directory.join("word-vectors").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Caches `sentences`, and returns the last progress report.
fn cache_sentences(model: &PretrainedModel, sentences: &[&[Symbol]]) -> CachingProgress {
    let mut reports = Vec::new();
    model
        .cache_sentences(sentences, &CancellationToken::default(), |report| reports.push(report))
        .unwrap();
    reports.pop().unwrap()
}

#[test]
fn word_vector_is_the_mean_state_of_its_pieces() {
    for (model_type, first_position) in [("bert", 0), ("roberta", 2), ("xlm-roberta", 2)] {
        let model = TinyModel::new(model_type, 1);
        let states =
            model.compute_reference_states("[CLS] the dog ##s bark ##ed [SEP]", first_position);
        let expected =
            (states.select(Axis(0), &[1, 2, 4]) + states.select(Axis(0), &[1, 3, 5])) / 2.0;
        assert_close(model.embed_text("The dogs barked").view(), expected.view());
        assert_eq!(model.open(None).unwrap().dimension(), DIMENSION);
    }
}

#[test]
fn prefixed_and_legacy_tensor_names_give_the_same_vectors() {
    let model = TinyModel::new("bert", 1);
    let expected = model.embed_text("the dog");
    model.write_weights(|name| {
        format!("bert.{name}")
            .replace("Norm.weight", "Norm.gamma")
            .replace("Norm.bias", "Norm.beta")
    });
    assert_eq!(model.embed_text("the dog"), expected);
}

#[test]
fn word_without_pieces_has_a_zero_vector() {
    let model = TinyModel::new("bert", 1);
    let vectors = model.embed_text("the \u{200b} dog");
    assert_eq!(vectors.row(1), Array1::<f32>::zeros(DIMENSION));
    assert_eq!(vectors.select(Axis(0), &[0, 2]), model.embed_text("the dog"));
    assert_eq!(model.embed_text("\u{200b}"), Array2::<f32>::zeros((1, DIMENSION)));
    assert_eq!(model.open(None).unwrap().compute_word_vectors(&[]).unwrap().dim(), (0, DIMENSION));
}

#[test]
fn word_that_is_spelled_like_a_special_token_is_text() {
    let model = TinyModel::new("bert", 1);
    assert_eq!(model.embed_text("the [SEP]"), model.embed_text("the unknown"));
}

#[test]
fn long_sentence_is_read_in_overlapping_windows() {
    let model = TinyModel::new("bert", 1);
    let first_window = model.embed_text("the dog bark the cat bark cat dog");
    let second_window = model.embed_text("cat bark cat dog the the dog cat");
    let expected =
        concatenate![Axis(0), first_window.slice(s![..6, ..]), second_window.slice(s![2.., ..])];
    let vectors = model.embed_text("the dog bark the cat bark cat dog the the dog cat");
    assert_close(vectors.view(), expected.view());
}

#[test]
fn batched_cached_and_fresh_vectors_are_identical() {
    let tiny_model = TinyModel::new("bert", 1);
    let mut random = fastrand::Rng::with_seed(1);
    let words = split_forms("the dogs cat barked unknown");
    let sentences: Vec<Vec<Symbol>> = (1..60)
        .map(|length| (0..length).map(|_| words[random.usize(..words.len())]).collect())
        .collect();
    let sentences: Vec<&[Symbol]> = sentences.iter().map(Vec::as_slice).collect();
    let cache = tempfile::tempdir().unwrap();
    // Two instances write the same files concurrently, as two processes would.
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                cache_sentences(&tiny_model.open(Some(cache.path())).unwrap(), &sentences)
            });
        }
    });
    assert_eq!(list_cache_files(cache.path()).len(), sentences.len());

    let uncached_model = tiny_model.open(None).unwrap();
    let expected: Vec<_> =
        sentences.iter().map(|forms| uncached_model.compute_word_vectors(forms).unwrap()).collect();
    // Without its tokenizer, the open model can only read the cache.
    let cached_model = tiny_model.open(Some(cache.path())).unwrap();
    fs::remove_file(tiny_model.get_path("tokenizer.json")).unwrap();
    for (forms, expected) in sentences.iter().zip(expected) {
        assert_eq!(cached_model.compute_word_vectors(forms), Ok(expected));
    }
}

#[test]
fn only_distinct_missing_sentences_are_computed() {
    let (tiny_model, cache) = (TinyModel::new("bert", 1), tempfile::tempdir().unwrap());
    let model = tiny_model.open(Some(cache.path())).unwrap();
    let [first, second] = ["the dog", "the cat barked"].map(split_forms);
    model.compute_word_vectors(&first).unwrap();
    assert_eq!(
        cache_sentences(&model, &[&first, &second, &second]),
        CachingProgress { completed_word_count: 3, total_word_count: 3 }
    );
}

#[test]
fn cancellation_stops_caching() {
    let (tiny_model, cache) = (TinyModel::new("bert", 1), tempfile::tempdir().unwrap());
    let model = tiny_model.open(Some(cache.path())).unwrap();
    let cancellation = CancellationToken::default();
    let result = model.cache_sentences(&[&split_forms("dog")], &cancellation, |_| {
        cancellation.set_cancelled(true)
    });
    assert_eq!(result, Err(Cancelled.into()));
}

#[test]
fn corrupt_cache_file_is_recomputed() {
    let (tiny_model, cache) = (TinyModel::new("bert", 1), tempfile::tempdir().unwrap());
    let model = tiny_model.open(Some(cache.path())).unwrap();
    let forms = split_forms("the dog");
    let expected = model.compute_word_vectors(&forms).unwrap();
    let path = &list_cache_files(cache.path())[0];
    let content = fs::read(path).unwrap();
    for corrupt_content in [vec![], content[..10].to_vec(), vec![0; content.len()]] {
        fs::write(path, &corrupt_content).unwrap();
        assert_eq!(model.compute_word_vectors(&forms).unwrap(), expected);
        assert_eq!(fs::read(path).unwrap(), content);

        fs::write(path, corrupt_content).unwrap();
        assert_eq!(model.read_cached_vectors(&forms), None);
        cache_sentences(&model, &[&forms]);
        assert_eq!(fs::read(path).unwrap(), content);
    }
}

#[test]
fn model_that_is_overwritten_while_open_fails_and_caches_nothing() {
    let other_weights = fs::read(TinyModel::new("bert", 2).get_path("model.safetensors")).unwrap();
    for copied_size in [0, other_weights.len()] {
        let (tiny_model, cache) = (TinyModel::new("bert", 1), tempfile::tempdir().unwrap());
        let path = tiny_model.get_path("model.safetensors");
        // Two writes in quick succession can have the same modification time.
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        let model = tiny_model.open(Some(cache.path())).unwrap();
        model.compute_word_vectors(&split_forms("the dog")).unwrap();
        assert!(!model.is_stale());

        fs::write(path, &other_weights[..copied_size]).unwrap();
        assert!(model.is_stale());
        let result = model.compute_word_vectors(&split_forms("the cat"));
        assert_eq!(result, Err(PretrainedError::FilesChanged(tiny_model.get_path(""))));
        assert_eq!(list_cache_files(cache.path()).len(), 1);
    }
}

#[test]
fn unwritable_cache_fails_only_explicit_caching() {
    let tiny_model = TinyModel::new("bert", 1);
    let model = tiny_model.open(Some(&tiny_model.get_path("config.json"))).unwrap();
    let forms = split_forms("the dog");
    assert_eq!(model.compute_word_vectors(&forms), Ok(tiny_model.embed_text("the dog")));
    let result = model.cache_sentences(&[&forms], &CancellationToken::default(), |_| {});
    assert!(matches!(result, Err(PretrainedError::Write { .. })), "{result:?}");
}

#[test]
fn fingerprint_depends_only_on_the_content_of_the_files() {
    let get_fingerprint =
        |model_type, seed| TinyModel::new(model_type, seed).open(None).unwrap().fingerprint();
    assert_eq!(get_fingerprint("bert", 1), get_fingerprint("bert", 1));
    assert_ne!(get_fingerprint("bert", 1), get_fingerprint("bert", 2));
    assert_ne!(get_fingerprint("bert", 1), get_fingerprint("roberta", 1));
}

#[test]
fn unknown_name_is_reported_by_its_kind() {
    let directory = tempfile::tempdir().unwrap();
    let open_model = |name| PretrainedModel::open(name, directory.path(), None).unwrap_err();
    assert_eq!(
        open_model("nobody/nothing").to_string(),
        "the pretrained model `nobody/nothing` is neither a local directory nor downloaded; if it \
         is on Hugging Face, run `treewright download nobody/nothing`"
    );
    for name in ["", "./absent", "a/b/c", "a; b", "--help", "//tmp"] {
        assert_eq!(open_model(name), PretrainedError::InvalidName(name.into()));
    }
}

#[test]
fn unusable_directory_is_reported_when_it_is_opened() {
    let model = TinyModel::new("bert", 1);
    let weights_path = model.get_path("model.safetensors");
    let content = fs::read(&weights_path).unwrap();
    fs::write(&weights_path, &content[..content.len() - 1]).unwrap();
    assert!(matches!(
        model.open(None),
        Err(PretrainedError::InvalidFile { path, .. }) if path == weights_path
    ));
    model.write_config("gpt2");
    assert_eq!(
        model.open(None).unwrap_err(),
        PretrainedError::UnsupportedArchitecture("gpt2".into())
    );
    fs::remove_file(&weights_path).unwrap();
    assert_eq!(model.open(None).unwrap_err(), PretrainedError::MissingFile(weights_path));
}

#[test]
fn inconsistent_tensors_are_reported_at_the_first_computation() {
    for (name, shape) in [
        ("embeddings.word_embeddings.weight", (3, DIMENSION)),
        ("encoder.layer.1.output.dense.weight", (DIMENSION, 5)),
    ] {
        let mut model = TinyModel::new("bert", 1);
        model.tensors.insert(name.into(), Array2::zeros(shape));
        model.write_weights(|name| name.into());
        let result = model.open(None).unwrap().compute_word_vectors(&split_forms("dog"));
        assert!(matches!(result, Err(PretrainedError::InvalidFile { .. })), "{result:?}");
    }
}

#[test]
fn local_directory_needs_no_download() {
    let model = TinyModel::new("bert", 1);
    assert_eq!(download_model("model", model.directory.path(), |_| {}), Ok(model.get_path("")));
}
