//! Computes word vectors from a model's files, without a cache.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use half::f16;
use ndarray::{Array2, ArrayView1};
use treewright_base::Symbol;
use xxhash_rust::xxh3::Xxh3;

use super::batching::{split_into_batches, split_into_windows};
use super::config::Config;
use super::location::{CONFIG_FILE, MODEL_FILES, TOKENIZER_FILE, WEIGHTS_FILE, read_model_file};
use super::tokenizer::{Piece, PieceTokenizer};
use super::transformer::{POSITION_EMBEDDINGS, Transformer};
use super::weights::{PIECE_EMBEDDINGS, Weights};
use crate::error::PretrainedError;

/// The maximum number of pieces in one forward pass, which bounds its memory.
const MAX_BATCH_PIECE_COUNT: usize = 2048;

/// The maximum length of a sequence in any model. Attention takes quadratic time in it.
const MAX_SEQUENCE_LENGTH: usize = 512;

/// The size and the modification time of each of a model's files.
type FileVersions = [Option<(u64, SystemTime)>; MODEL_FILES.len()];

/// A model whose tokenizer and layers are loaded at their first use.
pub struct Embedder {
    pub dimension: usize,
    pub fingerprint: u64,
    directory: PathBuf,
    /// The versions of the files from which `fingerprint` was computed.
    file_versions: FileVersions,
    config: Config,
    weights: Weights,
    /// The number of pieces that fit between the delimiters of a sequence.
    window_capacity: usize,
    components: OnceLock<Result<(PieceTokenizer, Transformer), PretrainedError>>,
}

impl Embedder {
    /// Validates the configuration and the header of the weights in `directory`.
    pub fn open(directory: &Path) -> Result<Self, PretrainedError> {
        let file_versions = read_file_versions(directory);
        let config_path = directory.join(CONFIG_FILE);
        let config_bytes = read_model_file(&config_path)?;
        let config = Config::from_json(&config_bytes, &config_path)?;
        let convert_error = |error| convert_weights_error(directory, error);
        let weights = Weights::open(&directory.join(WEIGHTS_FILE)).map_err(convert_error)?;
        let (_, dimension) = weights.get_matrix_shape(PIECE_EMBEDDINGS).map_err(convert_error)?;
        let window_capacity = compute_window_capacity(&weights, &config).map_err(convert_error)?;

        let mut hasher = Xxh3::new();
        hasher.update(&config_bytes);
        hasher.update(&read_model_file(&directory.join(TOKENIZER_FILE))?);
        weights.hash_samples(&mut hasher).map_err(convert_error)?;
        Ok(Self {
            dimension,
            fingerprint: hasher.digest(),
            directory: directory.into(),
            file_versions,
            config,
            weights,
            window_capacity,
            components: OnceLock::new(),
        })
    }

    /// Returns whether a file has changed since [`open`](Self::open).
    pub fn is_stale(&self) -> bool {
        read_file_versions(&self.directory) != self.file_versions
    }

    /// Returns a matrix for each of `sentences`, with the mean state of each word's pieces as a row.
    /// Fails if a file has changed, since the result would not be that of `fingerprint`.
    pub fn embed_sentences(
        &self,
        sentences: &[&[Symbol]],
    ) -> Result<Vec<Array2<f16>>, PretrainedError> {
        let result = self.run_model(sentences);
        if self.is_stale() {
            Err(PretrainedError::FilesChanged(self.directory.clone()))
        } else {
            result
        }
    }

    fn run_model(&self, sentences: &[&[Symbol]]) -> Result<Vec<Array2<f16>>, PretrainedError> {
        let components = self.components.get_or_init(|| self.load_components());
        let (tokenizer, transformer) = components.as_ref().map_err(Clone::clone)?;
        let pieces: Vec<Vec<Piece>> = (sentences.iter())
            .map(|forms| tokenizer.split_words(forms))
            .collect::<Result<_, _>>()
            .map_err(|error| self.convert_tokenizer_error(error))?;
        let mut windows = Vec::new();
        for (index, sentence_pieces) in pieces.iter().enumerate() {
            let sentence_windows = split_into_windows(sentence_pieces.len(), self.window_capacity);
            windows.extend(sentence_windows.into_iter().map(|window| (index, window)));
        }

        let mut sums: Vec<Array2<f32>> =
            sentences.iter().map(|forms| Array2::zeros((forms.len(), self.dimension))).collect();
        for batch in
            split_into_batches(&windows, MAX_BATCH_PIECE_COUNT, |(_, window)| window.input.len())
        {
            let sequences: Vec<Vec<u32>> = (batch.iter())
                .map(|(index, window)| {
                    tokenizer.build_sequence(&pieces[*index][window.input.clone()])
                })
                .collect();
            let states = (transformer.compute_states(&self.weights, &sequences))
                .and_then(|states| states.to_vec2::<f32>())
                .map_err(|error| convert_weights_error(&self.directory, error))?;
            let mut sequence_start = 0;
            for ((index, window), sequence) in batch.iter().zip(&sequences) {
                // The first state of a sequence is that of its start token.
                let first_row = sequence_start + 1 + window.output.start - window.input.start;
                for (piece, state) in
                    pieces[*index][window.output.clone()].iter().zip(&states[first_row..])
                {
                    sums[*index]
                        .row_mut(piece.word_index)
                        .scaled_add(1.0, &ArrayView1::from(state));
                }
                sequence_start += sequence.len();
            }
        }
        Ok(sums
            .into_iter()
            .zip(&pieces)
            .map(|(sums, pieces)| compute_means(sums, pieces))
            .collect())
    }

    fn load_components(&self) -> Result<(PieceTokenizer, Transformer), PretrainedError> {
        let tokenizer = PieceTokenizer::load(&self.directory.join(TOKENIZER_FILE))
            .map_err(|error| self.convert_tokenizer_error(error))?;
        let transformer = Transformer::load(&self.weights, &self.config)
            .map_err(|error| convert_weights_error(&self.directory, error))?;
        Ok((tokenizer, transformer))
    }

    fn convert_tokenizer_error(&self, error: tokenizers::Error) -> PretrainedError {
        PretrainedError::from_invalid_file(&self.directory.join(TOKENIZER_FILE), error)
    }
}

fn read_file_versions(directory: &Path) -> FileVersions {
    MODEL_FILES.map(|name| {
        let metadata = directory.join(name).metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    })
}

fn convert_weights_error(directory: &Path, error: candle_core::Error) -> PretrainedError {
    PretrainedError::from_invalid_file(&directory.join(WEIGHTS_FILE), error)
}

fn compute_window_capacity(weights: &Weights, config: &Config) -> candle_core::Result<usize> {
    let (position_count, _) = weights.get_matrix_shape(POSITION_EMBEDDINGS)?;
    let max_length = position_count.saturating_sub(config.first_position).min(MAX_SEQUENCE_LENGTH);
    match max_length.saturating_sub(PieceTokenizer::DELIMITER_COUNT) {
        0 => Err(candle_core::Error::msg(format!("{position_count} positions are too few"))),
        capacity => Ok(capacity),
    }
}

/// Divides each word's row of `sums` by its number of `pieces`, and rounds the result.
fn compute_means(mut sums: Array2<f32>, pieces: &[Piece]) -> Array2<f16> {
    for word_pieces in pieces.chunk_by(|piece, next| piece.word_index == next.word_index) {
        let mut row = sums.row_mut(word_pieces[0].word_index);
        row /= word_pieces.len() as f32;
    }
    sums.mapv(f16::from_f32)
}
