//! Rankings, confidences and calibration.

use treewright_base::Symbol;
use treewright_parser::{
    Calibration, CalibrationExample, CalibrationFeatures, ConfidenceKind, Model, ParseRequest,
    PartialAnalysis, Temperature,
};
use treewright_syntax::{Action, Tree};
use treewright_transition::{Derivation, Step};

use crate::fixture::{ACTIONS, CONTRADICTORY, create_words, parse_text};

const NEW_SENTENCE: &str = "a/art bell/n rang/v";

/// Returns `example_count` copies of the parse of [`NEW_SENTENCE`], of which every second one is
/// labelled incorrect.
pub fn create_calibration_examples(model: &Model, example_count: usize) -> Vec<CalibrationExample> {
    let parse = parse_text(model, NEW_SENTENCE);
    let Tree::Phrases(mut phrases) = parse.tree.clone() else { panic!("expected phrases") };
    for phrase in &mut phrases {
        phrase.label = Symbol::new("other");
    }
    let gold_trees = [parse.tree.clone(), Tree::Phrases(phrases)];
    (0..example_count)
        .map(|index| CalibrationExample::new(&parse, &gold_trees[index % 2]))
        .collect()
}

#[test]
fn training_sentence_has_the_confidence_of_its_weakest_step() {
    let confidence = parse_text(&ACTIONS.train_model(None), "dogs/n ran/v").confidence;
    assert_eq!(confidence.kind, ConfidenceKind::Fit);
    assert_eq!(confidence.sentence, confidence.steps.iter().copied().fold(1.0, f32::min));
    assert!(confidence.sentence > 0.95, "{confidence:?}");
}

#[test]
fn new_sentence_has_the_product_of_its_step_confidences() {
    let confidence = parse_text(&ACTIONS.train_model(None), NEW_SENTENCE).confidence;
    assert_eq!(confidence.kind, ConfidenceKind::Uncalibrated);
    assert_eq!(confidence.sentence, confidence.steps.iter().product::<f32>());
    assert!(confidence.nodes.iter().all(|&node| node >= confidence.sentence), "{confidence:?}");
}

#[test]
fn confidence_at_a_contradictory_window_is_the_majority_fraction() {
    let parse = parse_text(&CONTRADICTORY.train_model(None), "birds/n sang/v");
    assert_eq!(parse.derivation.steps()[2].action, Action::Reduce("snt".into()));
    assert!((parse.confidence.steps[2] - 2.0 / 3.0).abs() < 1e-6, "{:?}", parse.confidence);
}

#[test]
fn unseen_class_is_reported_and_halves_its_shift() {
    let parse = parse_text(&ACTIONS.train_model(None), "wow/interjection ran/v");
    assert_eq!(parse.unseen_classes, [Symbol::new("interjection")]);
    assert!(parse.confidence.steps[0] <= 0.5, "{:?}", parse.confidence);
}

#[test]
fn action_ranking_is_sorted_and_omits_illegal_actions() {
    let model = ACTIONS.train_model(None);
    let steps = [Step::from(Action::Shift); 2];
    let derivation = Derivation::from_steps(model.config(), &create_words("dogs/n ran/v"), steps);
    let ranked =
        model.rank_legal_actions(derivation.arena(), derivation.last_state(), Temperature::Low);
    let actions: Vec<_> = ranked.iter().map(|&(action, _)| action).collect();
    assert_eq!(actions, [Action::Reduce("snt".into()), Action::Reduce("np".into())]);
    assert!(ranked[0].1 > 0.95 && ranked[1].1 < 0.05, "{ranked:?}");
}

#[test]
fn sense_ranking_is_restricted_to_the_senses_of_the_word() {
    let model = ACTIONS.train_model(None);
    let words = create_words("the/art light/n broke/v");
    let senses: Vec<_> =
        model.rank_senses(&words, 1).iter().map(|(sense, _)| sense.as_str()).collect();
    assert_eq!(senses, ["lamp", "daylight"]);
    assert_eq!(model.rank_senses(&words, 2), []);
}

#[test]
fn calibration_requires_one_hundred_examples() {
    let examples = create_calibration_examples(&ACTIONS.train_model(None), 100);
    assert!(Calibration::fit(&examples).is_some());
    assert_eq!(Calibration::fit(&examples[1..]), None);
}

#[test]
fn calibrated_confidence_is_the_held_out_accuracy_with_a_new_document_penalty() {
    let mut model = ACTIONS.train_model(None);
    let calibration = Calibration::fit(&create_calibration_examples(&model, 200)).unwrap();
    model.calibration = Some(calibration);
    let confidence = parse_text(&model, NEW_SENTENCE).confidence;
    let features = CalibrationFeatures::from_step_probabilities(&confidence.steps);
    let held_out_probability = calibration.estimate_sentence_probability(features);
    assert!((held_out_probability - 0.5).abs() < 0.02, "{held_out_probability}");
    assert_eq!(confidence.kind, ConfidenceKind::Calibrated);
    assert!((0.42..0.46).contains(&confidence.sentence), "{confidence:?}");
    assert!(confidence.nodes.iter().all(|&node| node >= confidence.sentence), "{confidence:?}");
    assert_eq!(parse_text(&model, "dogs/n ran/v").confidence.kind, ConfidenceKind::Fit);
}

#[test]
fn required_node_has_a_calibrated_confidence_of_one() {
    let mut model = ACTIONS.train_model(None);
    model.calibration = Calibration::fit(&create_calibration_examples(&model, 200));
    let words = create_words(NEW_SENTENCE);
    let prefix = vec![Action::Shift, Action::Shift, Action::Reduce("np".into())];
    let constraint = PartialAnalysis::Actions(prefix);
    let parse = model.parse(&ParseRequest { constraint, ..ParseRequest::new(&words) }).unwrap();
    let [root, required] = parse.confidence.nodes[..] else { panic!("expected two phrases") };
    assert!(root < 1.0);
    assert_eq!(required, 1.0);
}
