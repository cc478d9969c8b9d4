//! Splits words into the pieces of a model's vocabulary.

use std::path::Path;

use tokenizers::{Result, Tokenizer};
use treewright_base::Symbol;

/// A tokenizer for text that is already split into words.
pub struct PieceTokenizer {
    tokenizer: Tokenizer,
    /// The IDs of the special tokens that start and end each sequence.
    delimiter_ids: [u32; 2],
}

/// One piece of a word.
pub struct Piece {
    pub id: u32,
    pub word_index: usize,
}

impl PieceTokenizer {
    /// The number of tokens that [`build_sequence`](Self::build_sequence) adds.
    pub const DELIMITER_COUNT: usize = 2;

    /// Reads the `tokenizer.json` at `path`.
    pub fn load(path: &Path) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_file(path)?;
        tokenizer.with_padding(None).with_truncation(None)?;
        // A word that is spelled like a special token, such as `[SEP]`, is ordinary text.
        tokenizer.set_encode_special_tokens(true);
        let delimiter_ids = (tokenizer.encode_fast("", true)?.get_ids().try_into())
            .map_err(|_| "the post-processor must add one start token and one end token")?;
        Ok(Self { tokenizer, delimiter_ids })
    }

    /// Returns the pieces of `forms`, in order. A word may have none.
    pub fn split_words(&self, forms: &[Symbol]) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for (word_index, form) in forms.iter().enumerate() {
            let text = form.as_str().trim();
            if !text.is_empty() {
                // RoBERTa's vocabulary marks the start of a word by the space before it.
                let encoding = self.tokenizer.encode_fast(format!(" {text}"), false)?;
                pieces.extend(encoding.get_ids().iter().map(|&id| Piece { id, word_index }));
            }
        }
        Ok(pieces)
    }

    /// Returns the IDs of `pieces` between the start token and the end token.
    pub fn build_sequence(&self, pieces: &[Piece]) -> Vec<u32> {
        let [start_id, end_id] = self.delimiter_ids;
        [start_id].into_iter().chain(pieces.iter().map(|piece| piece.id)).chain([end_id]).collect()
    }
}
