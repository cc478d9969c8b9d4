//! Predicts the classes and senses of words, and the function tags of phrases.

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::{Phrase, Word};
use treewright_transition::{TagWindows, Task, fill_class_window};

use crate::encoder::class_scores::ClassScores;
use crate::encoder::scorer::SentenceScorer;
use crate::inference::class_revision::revise_classes;
use crate::inference::ranking::rank_senses;
use crate::model::classifier_set::ClassifierSet;
use crate::model::predictor::Predictor;

/// Returns `words` with their missing classes and senses predicted, and the confidence of each
/// class, which is 1 if it was not predicted. `encoder` helps unless it is a training sentence.
pub(crate) fn tag_words(
    classifiers: &ClassifierSet,
    encoder: Option<&SentenceScorer>,
    words: &[Word],
) -> (Vec<Word>, Vec<f32>) {
    let mut tagged_words = words.to_vec();
    let mut class_confidences = vec![1.0; words.len()];
    let mut encoder_scores = None;
    if let Some(mut predictor) = classifiers.create_predictor(Task::Class, Temperature::Normal) {
        let mut window = Vec::new();
        let mut predict_classes = |encoder_scores: Option<&ClassScores<'_>>,
                                   tagged_words: &mut [Word]| {
            for position in (0..words.len()).filter(|&position| words[position].class.is_none()) {
                fill_class_window(words, position, &mut window);
                let prediction = predictor.run(&window);
                let best = match encoder_scores {
                    Some(scores) => scores.select_class(position, prediction),
                    None => (prediction.find_best_target())
                        .and_then(|(target, confidence)| Some((target.label()?, confidence))),
                };
                if let Some((class, confidence)) = best {
                    tagged_words[position].class = Some(class);
                    class_confidences[position] = confidence;
                }
            }
        };
        predict_classes(None, &mut tagged_words);
        // Only its predicted classes show whether the tagger was trained on this sentence.
        encoder_scores = encoder
            .filter(|_| words.iter().any(|word| word.class.is_none()))
            .filter(|_| !classifiers.is_task_trained_on(Task::Class, &tagged_words))
            .and_then(|scorer| ClassScores::new(scorer, words));
        if encoder_scores.is_some() {
            predict_classes(encoder_scores.as_ref(), &mut tagged_words);
        }
    }
    revise_classes(classifiers, encoder_scores.as_ref(), &mut tagged_words, &mut class_confidences);
    if classifiers.get(Task::Sense).is_some() {
        for position in (0..words.len()).filter(|&position| words[position].sense.is_none()) {
            let ranked_senses = rank_senses(classifiers, &tagged_words, position);
            tagged_words[position].sense = ranked_senses.first().map(|&(sense, _)| sense);
        }
    }
    (tagged_words, class_confidences)
}

/// Sets the function tags of `phrases`, unless the training corpus has only one value for them.
pub(crate) fn tag_phrases(classifiers: &ClassifierSet, words: &[Word], phrases: &mut [Phrase]) {
    let Some(classifier) = classifiers.get(Task::Tags) else { return };
    if classifier.targets.len() <= 1 {
        return;
    }
    let windows = TagWindows::new(words, phrases);
    let mut predictor = Predictor::new(classifier, Temperature::Normal);
    let mut window = Vec::new();
    let mut predicted_tags: Vec<Symbol> = Vec::with_capacity(phrases.len());
    for node in 0..phrases.len() {
        windows.fill_window(node, &mut window);
        let best = predictor.run(&window).find_best_target();
        predicted_tags.push(best.and_then(|(target, _)| target.label()).unwrap_or_default());
    }
    for (phrase, tags) in phrases.iter_mut().zip(predicted_tags) {
        phrase.tags = tags;
    }
}
