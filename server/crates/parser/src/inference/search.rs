//! Parses a request: tags its words, runs the beam search and collects the best parses.

use treewright_network::Temperature;
use treewright_transition::{ConstrainedSystem, StateArena, Task, beam_search};

use crate::encoder::rescorer::EncoderRescorer;
use crate::encoder::scorer::SentenceScorer;
use crate::inference::action_scorer::NetworkScorer;
use crate::inference::calibration::Calibration;
use crate::inference::morphology::complete_morphology;
use crate::inference::morphology_rescorer::MorphologyRescorer;
use crate::inference::parse::{ConfidenceKind, Parse};
use crate::inference::parse_builder::ParseBuilder;
use crate::inference::request::{ParseRequest, PartialAnalysis};
use crate::inference::tagging::tag_words;
use crate::model::classifier_set::ClassifierSet;

/// A hypothesis is pruned when its log score is this far below the best.
const BEAM_MARGIN: f32 = 4.0;

/// The margin with an encoder. A wider one does not improve accuracy.
const ENCODER_MARGIN: f32 = 3.0;

/// The margin of a greedy search, where it only limits the actions that are checked for legality.
const GREEDY_MARGIN: f32 = 2.0;

/// The margin of an n-best search, which must retain unlikely alternatives.
const N_BEST_MARGIN: f32 = 12.0;

/// The networks that parse. Only `classifiers` apply to a training sentence.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'a> {
    pub classifiers: &'a ClassifierSet,
    pub calibration: Option<Calibration>,
    /// An encoder, with the calibration that replaces `calibration` where it is used.
    pub encoder: Option<(&'a SentenceScorer, Option<Calibration>)>,
}

/// Returns at most `parse_count` parses for `request` with distinct trees, best first.
pub(crate) fn parse_n_best(
    Parser { classifiers, calibration, encoder }: Parser<'_>,
    request: &ParseRequest<'_>,
    parse_count: usize,
) -> Vec<Parse> {
    let encoder = encoder.filter(|_| request.beam_width > 1);
    let (words, class_confidences) =
        tag_words(classifiers, encoder.map(|(scorer, _)| scorer), request.words);
    let is_training_sentence = classifiers.is_trained_on(&words);
    let morphology_predictor = classifiers
        .create_predictor(Task::MorphologicalAction, Temperature::Normal)
        .filter(|_| !is_training_sentence);
    // Morphology is predicted only if a window network reads it, and the encoder then reads it too.
    let morphology = &match morphology_predictor {
        Some(_) => complete_morphology(classifiers, &words, request.morphology),
        None => request.morphology.to_vec(),
    };
    let (encoder_rescorer, calibration) = encoder
        .filter(|_| !is_training_sentence)
        .and_then(|(scorer, calibration)| {
            let system = classifiers.config.system;
            Some((EncoderRescorer::new(scorer, system, &words, morphology)?, calibration))
        })
        .map_or((None, calibration), |(rescorer, calibration)| (Some(rescorer), calibration));
    let (beam_width, margin) = match parse_count {
        1 if is_training_sentence || request.beam_width <= 1 => (1, GREEDY_MARGIN),
        1 if encoder_rescorer.is_some() => (request.beam_width, ENCODER_MARGIN),
        1 => (request.beam_width, BEAM_MARGIN),
        _ => (request.beam_width.max(2 * parse_count), N_BEST_MARGIN),
    };
    let (confidence_kind, temperature) = match (is_training_sentence, calibration) {
        (true, _) => (ConfidenceKind::Fit, Temperature::Low),
        (false, Some(_)) => (ConfidenceKind::Calibrated, Temperature::Normal),
        (false, None) => (ConfidenceKind::Uncalibrated, Temperature::Normal),
    };

    let arena = StateArena::new(classifiers.config, &words);
    let mut system = match &request.constraint {
        PartialAnalysis::Actions(actions) => {
            ConstrainedSystem::from_actions(arena, actions.clone())
        }
        PartialAnalysis::Tree(tree) => ConstrainedSystem::from_tree(arena, tree),
    };
    system.keeps_alternatives = parse_count > 1;
    system.relations.clone_from(&request.relations);
    let predictor = classifiers.create_predictor(Task::Action, temperature);
    let mut scorer = NetworkScorer::new(predictor, classifiers.max_unary_chain, f32::exp(-margin));
    if let Some(rescorer) = encoder_rescorer {
        scorer.set_encoder(rescorer);
    }
    scorer.morphology_rescorer = morphology_predictor
        .map(|predictor| MorphologyRescorer::new(predictor, &words, morphology));
    let hypotheses = beam_search(&mut system, &mut scorer, beam_width, margin);

    let builder = ParseBuilder {
        classifiers,
        system: &system,
        words: &words,
        morphology,
        class_confidences: &class_confidences,
        confidence_kind,
        calibration: calibration
            .filter(|_| !is_training_sentence)
            .map(Calibration::adjust_for_new_documents),
    };
    let mut parses: Vec<Parse> = Vec::new();
    for hypothesis in &hypotheses {
        let parse = builder.build_parse(hypothesis);
        if parses.iter().all(|better| better.tree != parse.tree) {
            parses.push(parse);
        }
        if parses.len() == parse_count {
            break;
        }
    }
    parses
}
