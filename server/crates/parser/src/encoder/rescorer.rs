//! Combines the window network's action probabilities with the encoder's.

use treewright_network::Encoding;
use treewright_syntax::{Action, Morphology, Word};
use treewright_transition::{State, StateArena, StateOutline, SystemKind};

use crate::encoder::pointers::PointerTable;
use crate::encoder::scorer::SentenceScorer;

/// The weights in the geometric mean of an action's probabilities. The window network has the rest.
const DECISION_WEIGHT: f32 = 0.35;
const POINTER_WEIGHT: f32 = 0.15;

/// The lower bound of the decision head's probabilities.
const MIN_PROBABILITY: f32 = 1e-5;

/// The encoder's outputs for one sentence.
pub(crate) struct EncoderRescorer<'a> {
    scorer: &'a SentenceScorer,
    encoding: Encoding<'a>,
    pointers: PointerTable,
}

impl<'a> EncoderRescorer<'a> {
    /// Reads `words`, whose `morphology` may be empty. Returns `None` if `scorer` cannot.
    pub fn new(
        scorer: &'a SentenceScorer,
        system: SystemKind,
        words: &[Word],
        morphology: &[Morphology],
    ) -> Option<Self> {
        let mut encoding = scorer.network.encode_sequence(&scorer.build_input(words, morphology)?);
        let pointers = PointerTable::new(system, std::mem::take(&mut encoding.pointer_logits));
        Some(Self { scorer, encoding, pointers })
    }

    /// Replaces the scores of `scored_actions`, which are alternatives in `state`, with normalized
    /// geometric means. Returns the negative logarithm of the normalizer, which is high where the
    /// networks disagree.
    pub fn rescore_actions(
        &mut self,
        arena: &StateArena,
        state: State,
        scored_actions: &mut [(Action, f32)],
    ) -> f32 {
        let vocabulary = &self.scorer.vocabulary;
        let outline = StateOutline::new(arena, state);
        let structure = self.pointers.score_state(arena, state, &outline);
        // Most states have only one likely action, and skipping them costs no accuracy.
        let decisions = (scored_actions.len() > 1)
            .then(|| self.encoding.predict_decision(&vocabulary.build_decision(&outline)));
        let mut normalizer = 0.0;
        for (action, score) in scored_actions.iter_mut() {
            // An action that is newer than the encoder has no output.
            let decision = decisions
                .and_then(|decisions| {
                    Some(decisions[vocabulary.actions.get_index(*action)? as usize])
                })
                .map_or(*score, |probability| probability.max(MIN_PROBABILITY));
            let pointer = structure.get_probability(*action);
            *score *=
                (decision / *score).powf(DECISION_WEIGHT) * (pointer / *score).powf(POINTER_WEIGHT);
            normalizer += *score;
        }
        scored_actions.iter_mut().for_each(|(_, score)| *score /= normalizer);
        -normalizer.ln()
    }
}
