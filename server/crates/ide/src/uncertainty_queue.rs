//! Uncertainty sampling: visits the unfinished sentences in order of increasing confidence, so that
//! annotation effort goes where the parser has most to learn.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use treewright_base::{CancellationToken, Cancelled};
use treewright_lint::CorpusLints;
use treewright_lint::checks::unfinished;
use treewright_parser::{DEFAULT_BEAM_WIDTH, Model, ParseRequest};
use treewright_transition::SentenceId;
use treewright_workspace::{Corpus, SentenceContext};

use crate::model_status::filter_compatible_model;

/// A greedy parse of every sentence selects this many for the slower beam search that hints use.
const SHORTLIST_LENGTH: usize = 64;

/// The unfinished sentences of one corpus that have already been returned.
#[derive(Clone, Debug, Default)]
pub struct UncertaintyQueue {
    visited: FxHashSet<SentenceId>,
}

impl UncertaintyQueue {
    /// Returns the least certain unfinished sentence of `corpus` that has not been visited, and
    /// marks it as visited. It starts again after the last one, and returns `None` if all sentences
    /// are finished. Without a `model`, the sentences are in corpus order.
    pub fn visit_next_sentence<'a>(
        &mut self,
        corpus: &'a Corpus,
        lints: &CorpusLints,
        model: Option<&Model>,
        cancellation: &CancellationToken,
    ) -> Result<Option<SentenceContext<'a>>, Cancelled> {
        cancellation.check()?;
        let mut sentence_ids = lints.find_sentences_with_code(corpus, unfinished::CODE);
        if sentence_ids.iter().all(|id| self.visited.contains(id)) {
            self.visited.clear();
        }
        sentence_ids.retain(|id| !self.visited.contains(id));
        if let Some(model) = filter_compatible_model(corpus, model) {
            if sentence_ids.len() > SHORTLIST_LENGTH {
                sentence_ids = sort_by_confidence(corpus, model, &sentence_ids, 1, cancellation)?;
                sentence_ids.truncate(SHORTLIST_LENGTH);
            }
            sentence_ids =
                sort_by_confidence(corpus, model, &sentence_ids, DEFAULT_BEAM_WIDTH, cancellation)?;
        }
        let Some(&next_id) = sentence_ids.first() else { return Ok(None) };
        self.visited.insert(next_id);
        Ok(SentenceContext::from_id(corpus, next_id))
    }
}

/// Parses `sentence_ids` with `beam_width`, and returns them in order of increasing confidence.
/// Sentences that `model` cannot parse are omitted.
fn sort_by_confidence(
    corpus: &Corpus,
    model: &Model,
    sentence_ids: &[SentenceId],
    beam_width: usize,
    cancellation: &CancellationToken,
) -> Result<Vec<SentenceId>, Cancelled> {
    let compute_confidence = |id: SentenceId| {
        let sentence = SentenceContext::from_id(corpus, id)?.sentence;
        let request = ParseRequest::from_partial_sentence(corpus.config(), sentence);
        Some(model.parse(&ParseRequest { beam_width, ..request })?.confidence.sentence)
    };
    let confidences: Vec<Option<f32>> = sentence_ids
        .par_iter()
        .with_min_len(SHORTLIST_LENGTH)
        .map(|&id| cancellation.check().map(|()| compute_confidence(id)))
        .collect::<Result<_, _>>()?;
    let mut ranking: Vec<(SentenceId, f32)> = sentence_ids
        .iter()
        .zip(confidences)
        .filter_map(|(&id, confidence)| Some((id, confidence?)))
        .collect();
    ranking.sort_by(|(_, left), (_, right)| left.total_cmp(right));
    Ok(ranking.into_iter().map(|(id, _)| id).collect())
}
