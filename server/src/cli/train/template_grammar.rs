//! `treewright train` on a template grammar.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;
use treewright_base::{CancellationToken, Code, format_count, format_quantity};
use treewright_deterministic::{DeterministicModel, TemplateGrammar, TrainingProgress};

use crate::cli::input::Input;
use crate::cli::options::OutputFormat;
use crate::cli::output::Output;
use crate::cli::train::arguments::Arguments;
use crate::cli::train::destination::ModelDestination;
use crate::cli::train::summary::{describe_saved_model, report_contradictions};
use crate::cli::training::run_with_progress;
use crate::sanitize::serialize_json;

/// The result of training, and the schema of the JSON output. Keys are in alphabetical order.
#[derive(Serialize)]
struct GrammarSummary {
    #[serde(rename = "contradictions")]
    contradiction_count: usize,
    #[serde(rename = "correct")]
    correct_count: usize,
    #[serde(rename = "epochs")]
    epoch_count: usize,
    #[serde(rename = "epsilon")]
    epsilon: Option<f64>,
    #[serde(rename = "layers")]
    layer_sizes: [usize; 3],
    #[serde(rename = "presentations")]
    presentation_count: usize,
    #[serde(rename = "reachable")]
    reachable_count: usize,
    #[serde(rename = "rules")]
    template_count: usize,
    #[serde(rename = "seconds")]
    training_seconds: f64,
}

/// Trains a model on `grammar`, which is all of `input`, saves it at `destination`, and writes a
/// summary.
pub fn train_on_grammar(
    arguments: &Arguments,
    input: &Input,
    grammar: &Arc<TemplateGrammar>,
    destination: &ModelDestination,
    output: Output,
) -> Result<()> {
    let has_corpus_options = arguments.preset.is_some()
        || arguments.only.is_some()
        || arguments.input_options.window.is_some();
    ensure!(
        !has_corpus_options,
        "--preset, --only and --window are for corpora, not for a template grammar"
    );
    input.report_unusable_input(|code| code != Code::CONTRADICTION);
    ensure!(
        grammar.counts().reachable > 0,
        "there is nothing to train on: the grammar has no usable template"
    );
    let (model, summary) = train_grammar_model(grammar, arguments.seed)?;
    destination.save_model(|path| model.save(path))?;

    if arguments.format == OutputFormat::Json {
        writeln!(output, "{}", serialize_json(&summary)?)?;
        return Ok(());
    }
    writeln!(output, "{}", describe_training(&summary))?;
    if summary.correct_count < summary.reachable_count {
        writeln!(output, "The network is too small for the rest: raise `hidden` in the grammar.")?;
    }
    if summary.contradiction_count > 0 {
        let heading = "Of two templates that contradict each other, only the earlier is trained:";
        report_contradictions(input, heading, output)?;
    }
    writeln!(output, "{}", describe_saved_model(destination, &summary.layer_sizes, 0))?;
    Ok(())
}

/// Trains a network initialized from `seed` on the templates of `grammar`.
fn train_grammar_model(
    grammar: &Arc<TemplateGrammar>,
    seed: u64,
) -> Result<(DeterministicModel, GrammarSummary)> {
    let counts = grammar.counts();
    let ((model, progress), training_time) = run_with_progress("training", |progress_bar| {
        let report_progress = |progress: TrainingProgress| {
            let mut message = format!("{} of {} correct", progress.correct_count, counts.rules);
            if let Some(epsilon) = progress.epsilon {
                message += &format!(", ε = {epsilon}");
            }
            progress_bar.set_message(message);
            progress_bar.set_position(progress.percentage() as u64);
        };
        let cancellation = CancellationToken::default();
        Ok(DeterministicModel::train(grammar, seed, &cancellation, report_progress)?)
    })?;
    let summary = GrammarSummary {
        contradiction_count: counts.contradictions,
        correct_count: progress.correct_count,
        epoch_count: progress.epochs,
        epsilon: progress.epsilon,
        layer_sizes: model.layer_sizes(),
        presentation_count: progress.presentations,
        reachable_count: counts.reachable,
        template_count: counts.rules,
        training_seconds: training_time.as_secs_f64(),
    };
    Ok((model, summary))
}

fn describe_training(summary: &GrammarSummary) -> String {
    format!(
        "{} of {} correct{}, after {} and {:.2} s.",
        format_count(summary.correct_count),
        format_quantity(summary.template_count, "template"),
        summary.epsilon.map_or(String::new(), |epsilon| format!(" at ε = {epsilon}")),
        format_quantity(summary.presentation_count, "presentation"),
        summary.training_seconds,
    )
}
