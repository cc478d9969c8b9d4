//! Segments a line group with the networks of the segmentation tasks.

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::has_final_punctuation;
use treewright_transition::{
    BOUNDARY_LABEL, Expansion, RuleTarget, Segment, SentencePrefix, Task, fill_expansion_window,
    fill_gap_window, split_atoms,
};

use crate::inference::segmentation::predicted_segment::PredictedSegment;
use crate::inference::word_labels::rank_word_labels;
use crate::model::classifier_set::ClassifierSet;
use crate::model::predictor::Predictor;

/// The factor by which an expansion is preferred if the corpus has it for the same form.
const ATTESTED_WEIGHT: f32 = 100.0;

/// The factor by which the expansion of a new form is preferred if its stem is a known form.
const KNOWN_STEM_WEIGHT: f32 = 10.0;

/// The probability from which a sentence ends without final punctuation. Such ends are rare, and
/// the network overfits them.
const MIN_UNPUNCTUATED_END_PROBABILITY: f32 = 0.92;

/// Returns the segments of `line_group`.
pub(super) fn segment_with_networks(
    classifiers: &ClassifierSet,
    line_group: &str,
) -> Vec<PredictedSegment> {
    let create_predictor = |task| classifiers.create_predictor(task, Temperature::Normal);
    let atoms = split_atoms(line_group);
    let mut gap_predictors = [Task::TokenBoundary, Task::SpacedWord].map(create_predictor);
    let mut window = Vec::new();
    let mut predicted = PredictedSegment::join_atoms(&atoms, |index| {
        gap_predictors[usize::from(atoms[index].has_space_after)].as_mut().is_none_or(|predictor| {
            fill_gap_window(&atoms, index, &mut window);
            get_boundary_probability(predictor.run(&window)) > 0.5
        })
    });
    let segments: Vec<Segment> = predicted.iter().map(|predicted| predicted.segment).collect();
    if let Some(mut predictor) = create_predictor(Task::Expansion) {
        for (index, predicted) in predicted.iter_mut().enumerate() {
            fill_expansion_window(&segments, index, &mut window);
            predicted.expansion = select_expansion(predictor.run(&window), segments[index].form);
        }
    }
    if let Some(mut predictor) = create_predictor(Task::SentenceBoundary) {
        let mut prefix = SentencePrefix::default();
        for (index, predicted) in predicted.iter_mut().enumerate() {
            prefix.push_segment(segments[index]);
            let is_punctuated = segments[index.saturating_sub(1)..=index]
                .iter()
                .any(|segment| has_final_punctuation(segment.form.as_str()));
            let min_probability =
                if is_punctuated { 0.5 } else { MIN_UNPUNCTUATED_END_PROBABILITY };
            if prefix.fill_window(&segments, index, &mut window)
                && get_boundary_probability(predictor.run(&window)) > min_probability
            {
                predicted.ends_sentence = true;
                prefix = SentencePrefix::default();
            }
        }
    }
    predicted
}

fn get_boundary_probability(prediction: &Predictor<'_>) -> f32 {
    prediction.get_probability(RuleTarget::Label(Symbol::new(BOUNDARY_LABEL)))
}

/// Returns the most probable expansion that applies to `form`; `None` if one word is more probable.
fn select_expansion(prediction: &Predictor<'_>, form: Symbol) -> Option<Expansion> {
    // A multiword token cannot contain whitespace.
    if form.as_str().contains(' ') {
        return None;
    }
    let lexicon = &prediction.classifier().lexicon;
    let is_known = |form| lexicon.iter_labels(form, Symbol::BLANK).next().is_some();
    let score_label = |(label, probability): (Symbol, f32)| {
        if label == Symbol::BLANK {
            return Some((None, probability));
        }
        let expansion = Expansion::from_label(label, form)?;
        let has_known_stem = !is_known(form) && is_known(expansion.find_stem());
        Some((
            Some(expansion),
            if has_known_stem { KNOWN_STEM_WEIGHT * probability } else { probability },
        ))
    };
    let labels = rank_word_labels(prediction, form, Symbol::BLANK, ATTESTED_WEIGHT).into_iter();
    labels.filter_map(score_label).max_by(|(_, left), (_, right)| left.total_cmp(right))?.0
}
