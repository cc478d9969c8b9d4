//! Combines the tagger's class probabilities with the encoder's.

use ndarray::Array2;
use treewright_base::Symbol;
use treewright_syntax::Word;

use crate::encoder::scorer::SentenceScorer;
use crate::encoder::vocabulary::IndexedSet;
use crate::model::predictor::Predictor;

/// The encoder's weight in the geometric mean of the two probabilities.
const ENCODER_WEIGHT: f32 = 0.5;

/// The lower bound of the encoder's probabilities.
const MIN_PROBABILITY: f32 = 1e-5;

/// The encoder's probability of each class for each word of one sentence.
pub(crate) struct ClassScores<'a> {
    classes: &'a IndexedSet<Symbol>,
    /// A row for each token, starting with the one before the first word.
    probabilities: Array2<f32>,
}

impl<'a> ClassScores<'a> {
    /// Reads `words`, of which some may have classes. Returns `None` if `scorer` has no pretrained
    /// vectors for them, since it then adds nothing to the tagger.
    pub fn new(scorer: &'a SentenceScorer, words: &[Word]) -> Option<Self> {
        let input = scorer.build_input(words, &[]).filter(|input| input.vectors.is_some())?;
        let probabilities = scorer.network.predict_tags(&input);
        Some(Self { classes: &scorer.vocabulary.classes, probabilities })
    }

    /// Returns the geometric mean of `probability` and the encoder's, for `class` at `position`.
    pub fn combine_with(&self, position: usize, class: Symbol, probability: f32) -> f32 {
        let Some(index) = self.classes.get_index(class) else { return probability };
        let own_probability =
            self.probabilities[(position + 1, index as usize)].max(MIN_PROBABILITY);
        probability.powf(1.0 - ENCODER_WEIGHT) * own_probability.powf(ENCODER_WEIGHT)
    }

    /// Returns the best class at `position` with its confidence, given the tagger's `prediction`.
    pub fn select_class(
        &self,
        position: usize,
        prediction: &Predictor<'_>,
    ) -> Option<(Symbol, f32)> {
        let scores = prediction.likely_targets().filter_map(|(target, probability)| {
            let class = target.label()?;
            Some((class, self.combine_with(position, class, probability)))
        });
        let mut total_score = 0.0;
        let (class, score) = (scores.inspect(|&(_, score)| total_score += score))
            .max_by(|(_, left), (_, right)| left.total_cmp(right))?;
        Some((class, (score / total_score).min(prediction.max_confidence())))
    }
}
