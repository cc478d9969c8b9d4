//! `treewright train` on a corpus.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde::Serialize;
use treewright_audit::{CrossValidationReport, ValidationScope};
use treewright_base::{format_count, format_quantity};
use treewright_ide::format_held_out_score;
use treewright_parser::{Preset, Progress, TrainingSettings};
use treewright_syntax::ConlluConventions;
use treewright_transition::Task;
use treewright_workspace::Corpus;

use crate::cli::input::Input;
use crate::cli::options::OutputFormat;
use crate::cli::output::Output;
use crate::cli::percentage::format_percentage;
use crate::cli::statistics::count_tagging_contradictions;
use crate::cli::train::arguments::{Arguments, NetworkArgument, PresetArgument};
use crate::cli::train::destination::ModelDestination;
use crate::cli::train::encoder::{EncoderRun, JsonEncoderSummary, train_encoder};
use crate::cli::train::summary::{describe_saved_model, report_contradictions};
use crate::cli::training::{TrainingRun, cross_validate_corpus, train_corpus_model};
use crate::sanitize::serialize_json;

/// The cross-validation that calibrates the confidence of a model.
struct CalibrationRun {
    /// `None` if calibration was skipped, or the corpus is too small.
    report: Option<CrossValidationReport>,
    seconds: f64,
}

/// The schema of the JSON output. Keys are in alphabetical order.
#[derive(Serialize)]
struct JsonSummary {
    #[serde(rename = "calibrated")]
    is_calibrated: bool,
    #[serde(rename = "calibration_seconds")]
    calibration_seconds: f64,
    #[serde(rename = "contradictions")]
    contradiction_count: usize,
    #[serde(rename = "correct")]
    correct_count: usize,
    #[serde(rename = "encoder", skip_serializing_if = "Option::is_none")]
    encoder: Option<JsonEncoderSummary>,
    #[serde(rename = "epochs")]
    epoch_count: usize,
    #[serde(rename = "epsilon")]
    epsilon: Option<f64>,
    #[serde(rename = "grown_units")]
    exception_unit_count: usize,
    #[serde(rename = "held_out")]
    held_out_score: Option<JsonHeldOutScore>,
    #[serde(rename = "layers")]
    layer_sizes: Vec<usize>,
    #[serde(rename = "parser_seconds")]
    parser_seconds: f64,
    #[serde(rename = "reachable")]
    reachable_count: usize,
    #[serde(rename = "rules")]
    rule_count: usize,
    #[serde(rename = "seconds")]
    training_seconds: f64,
}

#[derive(Serialize)]
struct JsonHeldOutScore {
    #[serde(rename = "exact_match")]
    exact_match: f64,
    /// F1 for phrases, and LAS for dependencies.
    #[serde(rename = "score")]
    score: f64,
    #[serde(rename = "sentences")]
    sentence_count: usize,
}

/// Trains and calibrates a model on the single corpus of `input`, saves it at `destination`, and
/// writes a summary.
pub fn train_on_corpus(
    arguments: &Arguments,
    input: &Input,
    destination: &ModelDestination,
    output: Output,
) -> Result<()> {
    let corpus = input.get_single_corpus()?;
    input.report_invalid_sentences();
    let has_rules = |task| corpus.get_rule_counts(task).rules > 0;
    ensure!(
        has_rules(Task::Action) || has_rules(Task::Class),
        "there is nothing to train on: no sentence is finished"
    );

    let settings = build_training_settings(arguments, corpus);
    let mut run = train_corpus_model(corpus, settings)?;
    let calibration_start = Instant::now();
    let is_default_network = arguments.only.is_none() && settings.preset.is_none();
    let report = if is_default_network {
        cross_validate_corpus(corpus, ValidationScope::Calibration, settings)?
    } else {
        None
    };
    let calibration = CalibrationRun { report, seconds: calibration_start.elapsed().as_secs_f64() };
    run.model.calibration = calibration.report.as_ref().and_then(|report| report.calibration);
    let encoder_run = if is_default_network && !arguments.no_encoder {
        train_encoder(corpus, settings)?
    } else {
        None
    };
    run.model.encoder = encoder_run.as_ref().and_then(EncoderRun::get_encoder_if_improved);
    run.model.conllu_conventions =
        corpus.get_class_column().map(|class_column| ConlluConventions {
            class_column,
            root_relation: corpus.root_relations().get_most_frequent(),
        });
    destination.save_model(|path| run.model.save(path))?;

    if arguments.format == OutputFormat::Json {
        let summary = JsonSummary::new(&run, &calibration, encoder_run.as_ref());
        writeln!(output, "{}", serialize_json(&summary)?)?;
        return Ok(());
    }
    writeln!(output, "{}", describe_training(&run))?;
    let contradiction_count = run.final_progress.counts.contradictions;
    if contradiction_count > 0 {
        report_contradictions(input, &describe_ceiling(corpus, contradiction_count), output)?;
    }
    if let Some(description) = describe_calibration(corpus, &calibration) {
        writeln!(output, "{description}")?;
    }
    if let Some(encoder_run) = encoder_run {
        writeln!(output, "{}", encoder_run.format_summary(corpus))?;
    }
    let layer_sizes = run.model.get_layer_sizes(Task::Action);
    let exception_unit_count = run.model.count_exception_units(Task::Action);
    writeln!(output, "{}", describe_saved_model(destination, &layer_sizes, exception_unit_count))?;
    Ok(())
}

/// Returns the settings that `arguments` select. `--preset` overrides the preset of `corpus`.
fn build_training_settings(arguments: &Arguments, corpus: &Corpus) -> TrainingSettings {
    TrainingSettings {
        seed: arguments.seed,
        tasks: match arguments.only {
            Some(NetworkArgument::Parser) => &[Task::Action],
            None => &Task::ALL,
        },
        preset: match arguments.preset {
            Some(PresetArgument::SimmonsYu) => Some(Preset::SimmonsYu),
            None => corpus.settings().preset,
        },
        ..TrainingSettings::default()
    }
}

fn describe_training(run: &TrainingRun) -> String {
    let Progress { counts, correct_count: correct, epsilon, epoch_count: epochs, .. } =
        run.final_progress;
    format!(
        "{} of {} correct ({}) at ε = {}, after {} and {:.2} s.",
        format_count(correct),
        format_quantity(counts.rules, "rule"),
        format_percentage(correct as f64 / counts.rules.max(1) as f64),
        epsilon.unwrap_or_default(),
        format_quantity(epochs, "epoch"),
        run.total_time.as_secs_f64(),
    )
}

/// Returns the heading for the contradictions of `corpus`. `contradiction_count` is the number
/// among its action rules.
fn describe_ceiling(corpus: &Corpus, contradiction_count: usize) -> String {
    let contradictions = format_quantity(contradiction_count, "contradiction");
    let tagging_contradictions = match count_tagging_contradictions(corpus) {
        0 => String::new(),
        count => format!(", and {} in classes, tags or senses", format_count(count)),
    };
    format!("That is the ceiling, with {contradictions}{tagging_contradictions}:")
}

/// Returns the held-out score and the result of `calibration`, or `None` if it has no report.
fn describe_calibration(corpus: &Corpus, calibration: &CalibrationRun) -> Option<String> {
    let report = calibration.report.as_ref()?;
    let score = format_held_out_score(report, corpus.config().system);
    Some(match report.calibration {
        Some(_) => format!("{score}. Calibrating on them took {:.2} s.", calibration.seconds),
        None => format!("{score}. They are too few to calibrate on."),
    })
}

impl JsonSummary {
    fn new(
        run: &TrainingRun,
        calibration: &CalibrationRun,
        encoder_run: Option<&EncoderRun>,
    ) -> Self {
        let Progress { counts, correct_count: correct, epsilon, epoch_count: epochs, .. } =
            run.final_progress;
        Self {
            is_calibrated: run.model.calibration.is_some(),
            calibration_seconds: calibration.seconds,
            contradiction_count: counts.contradictions,
            correct_count: correct,
            encoder: encoder_run.map(EncoderRun::to_json),
            epoch_count: epochs,
            epsilon,
            exception_unit_count: run.model.count_exception_units(Task::Action),
            held_out_score: calibration.report.as_ref().map(|report| JsonHeldOutScore {
                exact_match: report.score.exact_match(),
                score: report.score.f1(),
                sentence_count: report.score.sentence_count,
            }),
            layer_sizes: run.model.get_layer_sizes(Task::Action),
            parser_seconds: run.parser_time.as_secs_f64(),
            reachable_count: counts.reachable,
            rule_count: counts.rules,
            training_seconds: run.total_time.as_secs_f64(),
        }
    }
}
