//! Trains networks on the grammars of `corpora/cdp`.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use treewright_base::{CancellationToken, FileId};
use treewright_deterministic::{DeterministicModel, TemplateGrammar, TrainingProgress};

use crate::files::{read_text, resolve_repository_path};

pub const SEED_COUNT: u64 = 5;

/// Trains the grammar `grammar_name` with each seed from 1 to [`SEED_COUNT`]. Returns each model
/// and its final progress, in seed order.
pub fn train_models(grammar_name: &str) -> Result<Vec<(DeterministicModel, TrainingProgress)>> {
    let grammar = Arc::new(TemplateGrammar::read(vec![
        (FileId(0), read_grammar_file(grammar_name, "grammar.cdp")?),
        (FileId(1), read_grammar_file(grammar_name, "lexicon.cdp")?),
    ]));
    let cancellation = CancellationToken::default();
    (1..=SEED_COUNT)
        .into_par_iter()
        .map(|seed| Ok(DeterministicModel::train(&grammar, seed, &cancellation, |_| {})?))
        .collect()
}

/// Returns the content of `file_name` in the directory of the grammar `grammar_name`.
pub fn read_grammar_file(grammar_name: &str, file_name: &str) -> Result<String> {
    read_text(&resolve_repository_path(&format!("corpora/cdp/{grammar_name}/{file_name}")))
}
