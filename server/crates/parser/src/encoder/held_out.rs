//! Measures and calibrates an encoder on sentences that neither network was trained on.

use rayon::prelude::*;
use treewright_base::{CancellationToken, Cancelled};
use treewright_diff::Score;
use treewright_transition::{Derivation, ParserConfig, Task};

use crate::encoder::batches::TrainingSentence;
use crate::encoder::scorer::SentenceScorer;
use crate::encoder::sentence_encoder::EncoderReport;
use crate::inference::calibration::{Calibration, CalibrationExample};
use crate::inference::request::ParseRequest;
use crate::inference::search::{Parser, parse_n_best};
use crate::model::classifier_set::ClassifierSet;
use crate::training::error::TrainingError;
use crate::training::settings::{PretrainingLength, TrainingSettings};
use crate::training::trainer::Trainer;

/// The effect of an encoder on held-out sentences.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldOutEvaluation {
    pub report: EncoderReport,
    /// The calibration of the parser together with the encoder.
    pub calibration: Option<Calibration>,
}

/// Returns the window networks that parse, after a short pretraining on `sentences`.
pub(crate) fn pretrain_classifiers(
    config: ParserConfig,
    sentences: &[TrainingSentence],
    settings: TrainingSettings,
    cancellation: &CancellationToken,
) -> Result<ClassifierSet, TrainingError> {
    let settings = TrainingSettings {
        tasks: &[Task::Action, Task::MorphologicalAction],
        pretraining: PretrainingLength::Short,
        preset: None,
        ..settings
    };
    let mut trainer = Trainer::new(config, None, settings, cancellation);
    trainer.set_blocks(sentences.iter().map(|item| item.block().clone()).collect())?;
    trainer.pretrain(|_, _| {})?;
    Ok(trainer.model().classifiers)
}

/// Parses `sentences` with `classifiers`, with and without `scorer`.
pub(crate) fn evaluate_encoder(
    classifiers: &ClassifierSet,
    scorer: &SentenceScorer,
    sentences: &[TrainingSentence],
    cancellation: &CancellationToken,
) -> Result<HeldOutEvaluation, Cancelled> {
    let evaluate_parser = |encoder: Option<(&SentenceScorer, Option<Calibration>)>| {
        let parser = Parser { classifiers, calibration: None, encoder };
        let results = sentences.par_iter().map(|item| {
            cancellation.check()?;
            let sentence = item.sentence();
            let words = &sentence.words[..];
            let tree = Derivation::build_annotated_tree(classifiers.config, sentence);
            let request =
                ParseRequest { morphology: &sentence.morphology, ..ParseRequest::new(words) };
            Ok(parse_n_best(parser, &request, 1).pop().map(|parse| {
                let score = Score::from_analyses((words, &tree), (words, &parse.tree));
                (score, CalibrationExample::new(&parse, &tree))
            }))
        });
        let results: Vec<_> = results.collect::<Result<_, Cancelled>>()?;
        let (scores, examples): (Vec<Score>, Vec<_>) = results.into_iter().flatten().unzip();
        Ok::<_, Cancelled>((scores.into_iter().sum::<Score>().f1(), examples))
    };
    let (score_without_encoder, _) = evaluate_parser(None)?;
    let (score_with_encoder, examples) = evaluate_parser(Some((scorer, None)))?;
    let report = EncoderReport {
        sentence_count: sentences.len(),
        score_without_encoder,
        score_with_encoder,
    };
    Ok(HeldOutEvaluation { report, calibration: Calibration::fit_for_encoder(&examples) })
}
