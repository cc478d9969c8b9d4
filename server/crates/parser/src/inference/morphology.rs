//! Predicts and ranks the lemmas, secondary tags and features of words.

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::{Morphology, Word};
use treewright_transition::{MorphologyColumn, Task, apply_lemma_script};

use crate::inference::word_labels::rank_word_labels;
use crate::model::classifier_set::ClassifierSet;
use crate::model::predictor::Predictor;

/// The factor by which a value is preferred if the corpus has it for the same form and class.
const ATTESTED_WEIGHT: f32 = 4.0;

/// When only the best lemma is needed, a script is skipped if its probability is below this fraction
/// of the best applicable one's.
const MIN_SCRIPT_RATIO: f32 = 0.02;

/// Predicts one column, one word at a time.
struct ColumnPredictor<'a> {
    column: MorphologyColumn,
    predictor: Predictor<'a>,
    window: Vec<Symbol>,
}

/// Returns an entry for each of `words`, which have classes. It has the values of `given`, which
/// may be empty, and a prediction for each missing value for which `is_requested` returns true.
pub(crate) fn predict_morphology(
    classifiers: &ClassifierSet,
    words: &[Word],
    given: &[Morphology],
    is_requested: impl Fn(MorphologyColumn, usize) -> bool,
) -> Vec<Morphology> {
    let mut morphology = given.to_vec();
    morphology.resize(words.len(), Morphology::default());
    for column in MorphologyColumn::ALL {
        let Some(mut predictor) = ColumnPredictor::new(classifiers, column) else { continue };
        for position in (0..words.len()).filter(|&position| is_requested(column, position)) {
            if column.get_value(morphology[position]).is_none() {
                let ranking = predictor.rank_values(words, &morphology, position, MIN_SCRIPT_RATIO);
                let best = ranking.first().map(|&(value, _)| value);
                *column.get_value_mut(&mut morphology[position]) =
                    best.filter(|&value| value != Symbol::BLANK);
            }
        }
    }
    morphology
}

/// Like [`predict_morphology`], for each column that has no value anywhere in `given`.
pub(crate) fn complete_morphology(
    classifiers: &ClassifierSet,
    words: &[Word],
    given: &[Morphology],
) -> Vec<Morphology> {
    let is_annotated = MorphologyColumn::ALL.map(|column| column.is_annotated(given));
    predict_morphology(classifiers, words, given, |column, _| !is_annotated[column as usize])
}

/// Returns the likely values of `column` for the word at `position`, best first. The blank value
/// means that the word has no features.
pub(crate) fn rank_morphology(
    classifiers: &ClassifierSet,
    column: MorphologyColumn,
    words: &[Word],
    given: &[Morphology],
    position: usize,
) -> Vec<(Symbol, f32)> {
    let Some(mut predictor) = ColumnPredictor::new(classifiers, column) else { return Vec::new() };
    let is_input = |other, index| other < column && index == position;
    let morphology = predict_morphology(classifiers, words, given, is_input);
    predictor.rank_values(words, &morphology, position, 0.0)
}

impl<'a> ColumnPredictor<'a> {
    /// Returns `None` if the training corpus does not use `column`.
    fn new(classifiers: &'a ClassifierSet, column: MorphologyColumn) -> Option<Self> {
        let predictor = classifiers.create_predictor(Task::from(column), Temperature::Normal)?;
        Some(Self { column, predictor, window: Vec::new() })
    }

    /// See [`MIN_SCRIPT_RATIO`] for `min_script_ratio`.
    fn rank_values(
        &mut self,
        words: &[Word],
        morphology: &[Morphology],
        position: usize,
        min_script_ratio: f32,
    ) -> Vec<(Symbol, f32)> {
        let Word { form, class, .. } = words[position];
        self.column.fill_window(words, morphology, position, &mut self.window);
        let prediction = self.predictor.run(&self.window);
        let labels = rank_word_labels(prediction, form, class.unwrap_or_default(), ATTESTED_WEIGHT);
        if self.column != MorphologyColumn::Lemma {
            return labels;
        }
        // Several scripts may give one lemma, and possibly none applies.
        let mut lemmas = vec![(form, 0.0)];
        let mut min_probability = 0.0_f32;
        for (script, probability) in labels {
            if probability < min_probability {
                break;
            }
            let Some(lemma) = apply_lemma_script(script, form) else { continue };
            min_probability = min_probability.max(min_script_ratio * probability);
            match lemmas.iter_mut().find(|(other, _)| *other == lemma) {
                Some((_, total)) => *total += probability,
                None => lemmas.push((lemma, probability)),
            }
        }
        lemmas.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        lemmas
    }
}
