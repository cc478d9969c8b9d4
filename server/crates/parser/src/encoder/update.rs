//! Keeps a trained encoder up to date with small changes of its corpus.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use treewright_base::{CancellationToken, Cancelled};
use treewright_syntax::Block;
use treewright_transition::ParserConfig;

use crate::encoder::batches::{TrainingSentence, count_words, hash_sentence, sort_hashes};
use crate::encoder::schedule::Schedule;
use crate::encoder::sentence_encoder::SentenceEncoder;
use crate::encoder::training_loop::TrainingLoop;

/// An encoder is trained from random weights once this fraction of the corpus has changed.
const MAX_CHANGED_FRACTION: f32 = 0.1;

/// An update mixes each changed sentence with this many others.
const REPLAY_FACTOR: usize = 3;

/// An update has at least this many other sentences.
const MIN_REPLAY_COUNT: usize = 20;

/// The result of [`update_encoder`].
#[derive(Debug)]
pub enum EncoderUpdate {
    /// The corpus has no finished sentence that the encoder was not trained on.
    Unchanged,
    /// The encoder after a few steps on the changed sentences.
    Updated(Box<SentenceEncoder>),
    /// So much has changed that an [`EncoderTrainer`](crate::EncoderTrainer) should replace the encoder.
    Outdated,
}

/// Trains a copy of `encoder` briefly on the distinct finished sentences of `blocks` that are new to it.
pub fn update_encoder(
    encoder: &SentenceEncoder,
    config: ParserConfig,
    blocks: &[Arc<Block>],
    cancellation: &CancellationToken,
) -> Result<EncoderUpdate, Cancelled> {
    let mut seen_hashes = FxHashSet::default();
    let (known_blocks, new_blocks): (Vec<_>, Vec<_>) = (blocks.iter())
        .filter_map(|block| Some((hash_sentence(config, block.valid_sentence()?), block)))
        .filter(|&(hash, _)| seen_hashes.insert(hash))
        .partition(|(hash, _)| encoder.annotation_hashes.binary_search(hash).is_ok());
    let convert_block = |&(_, block): &(u64, _)| TrainingSentence::from_block(config, block);
    let mut sentences: Vec<TrainingSentence> =
        new_blocks.iter().filter_map(convert_block).collect();
    let new_hashes = sentences.iter().map(|item| hash_sentence(config, item.sentence()));
    let annotation_hashes =
        sort_hashes(known_blocks.iter().map(|&(hash, _)| hash).chain(new_hashes));
    // A changed sentence is both added and removed, and counts once.
    let changed_sentence_count = encoder.changed_sentence_count
        + sentences.len()
        + encoder.annotation_hashes.len().saturating_sub(annotation_hashes.len());
    if changed_sentence_count as f32 > MAX_CHANGED_FRACTION * annotation_hashes.len() as f32 {
        return Ok(EncoderUpdate::Outdated);
    }
    if sentences.is_empty() || !encoder.report.is_improvement() {
        return Ok(EncoderUpdate::Unchanged);
    }
    let mut random = Rng::with_seed(changed_sentence_count as u64);
    let replay_count = (REPLAY_FACTOR * sentences.len()).max(MIN_REPLAY_COUNT);
    sentences.extend(
        random.choose_multiple(&known_blocks, replay_count).into_iter().filter_map(convert_block),
    );
    let schedule = Schedule::for_update(count_words(&sentences));
    let mut training_loop =
        TrainingLoop::from_scorer(config, encoder.scorer.clone(), schedule, random);
    training_loop.train_until(1.0, &sentences, cancellation, |_| {})?;
    let scorer = training_loop.snapshot_scorer();
    Ok(EncoderUpdate::Updated(Box::new(SentenceEncoder {
        scorer,
        annotation_hashes,
        changed_sentence_count,
        ..*encoder
    })))
}
