//! Writes an evaluation as text or JSON.

use anyhow::Result;
use serde::Serialize;
use treewright_base::{format_count, format_quantity};
use treewright_diff::EmptyElementScore;
use treewright_syntax::ClassColumn;
use treewright_transition::SystemKind;

use crate::cli::eval::evaluation::{CalibrationErrors, Difference, Evaluation};
use crate::cli::eval::json_metric::JsonMetric;
use crate::cli::options::OutputFormat;
use crate::cli::output::Output;
use crate::cli::percentage::format_percentage;
use crate::sanitize::{sanitize_line, serialize_json};

/// The metrics of an evaluation, and the schema of the JSON output. Keys are in alphabetical order.
/// A metric is omitted if it does not apply to the transition system, or has no sentences.
#[derive(Default, Serialize)]
struct EvaluationReport<'a> {
    #[serde(rename = "class_accuracy", skip_serializing_if = "Option::is_none")]
    class_accuracy: Option<f64>,
    #[serde(rename = "coverage")]
    coverage: f64,
    #[serde(rename = "differences")]
    differences: Vec<JsonDifference<'a>>,
    #[serde(rename = "empty_elements", skip_serializing_if = "Option::is_none")]
    empty_elements: Option<JsonMetric>,
    #[serde(rename = "empty_elements_with_antecedents", skip_serializing_if = "Option::is_none")]
    empty_elements_with_antecedents: Option<JsonMetric>,
    #[serde(rename = "exact_match", skip_serializing_if = "Option::is_none")]
    exact_match: Option<f64>,
    #[serde(rename = "f1", skip_serializing_if = "Option::is_none")]
    f1: Option<f64>,
    #[serde(rename = "feature_accuracy", skip_serializing_if = "Option::is_none")]
    feature_accuracy: Option<f64>,
    #[serde(rename = "gold_sentences")]
    gold_sentence_count: usize,
    #[serde(rename = "las", skip_serializing_if = "Option::is_none")]
    las: Option<f64>,
    #[serde(rename = "las_with_subtypes", skip_serializing_if = "Option::is_none")]
    las_with_subtypes: Option<f64>,
    #[serde(rename = "left_out")]
    unscored_count: usize,
    #[serde(rename = "lemma_accuracy", skip_serializing_if = "Option::is_none")]
    lemma_accuracy: Option<f64>,
    #[serde(rename = "node_calibration_error", skip_serializing_if = "Option::is_none")]
    node_calibration_error: Option<f64>,
    #[serde(rename = "overall_f1", skip_serializing_if = "Option::is_none")]
    overall_f1: Option<f64>,
    #[serde(rename = "overall_las", skip_serializing_if = "Option::is_none")]
    overall_las: Option<f64>,
    #[serde(rename = "overall_uas", skip_serializing_if = "Option::is_none")]
    overall_uas: Option<f64>,
    #[serde(rename = "precision", skip_serializing_if = "Option::is_none")]
    precision: Option<f64>,
    #[serde(rename = "recall", skip_serializing_if = "Option::is_none")]
    recall: Option<f64>,
    #[serde(rename = "sentence_calibration_error", skip_serializing_if = "Option::is_none")]
    sentence_calibration_error: Option<f64>,
    #[serde(rename = "sentences")]
    sentence_count: usize,
    #[serde(rename = "uas", skip_serializing_if = "Option::is_none")]
    uas: Option<f64>,
    #[serde(rename = "upos_accuracy", skip_serializing_if = "Option::is_none")]
    upos_accuracy: Option<f64>,
    #[serde(rename = "words")]
    word_count: usize,
    #[serde(rename = "xpos_accuracy", skip_serializing_if = "Option::is_none")]
    xpos_accuracy: Option<f64>,
}

#[derive(Serialize)]
struct JsonDifference<'a> {
    #[serde(rename = "message")]
    message: &'a str,
    #[serde(rename = "place")]
    location: &'a str,
}

/// Writes the differences and the metrics of `evaluation` in `format`.
pub fn write_evaluation(
    evaluation: &Evaluation,
    format: OutputFormat,
    output: Output,
) -> Result<()> {
    let report = EvaluationReport::new(evaluation);
    match format {
        OutputFormat::Json => Ok(writeln!(output, "{}", serialize_json(&report)?)?),
        OutputFormat::Text => write_text_report(evaluation, &report, output),
    }
}

impl<'a> EvaluationReport<'a> {
    fn new(evaluation: &'a Evaluation) -> Self {
        let &Evaluation { system, score, overall_score, calibration_errors, .. } = evaluation;
        let mut report = Self {
            coverage: evaluation.coverage(),
            differences: (evaluation.differences.iter())
                .map(|Difference { location, message }| JsonDifference { message, location })
                .collect(),
            gold_sentence_count: evaluation.gold_sentence_count,
            unscored_count: evaluation.unscored_count,
            node_calibration_error: calibration_errors.map(|errors| errors.node),
            sentence_calibration_error: calibration_errors.map(|errors| errors.sentence),
            sentence_count: score.sentence_count,
            word_count: score.word_count,
            ..Self::default()
        };
        if score.sentence_count > 0 {
            report.exact_match = Some(score.exact_match());
            report.class_accuracy = evaluation.compares_classes.then(|| score.class_accuracy());
            let EmptyElementScore { elements, with_antecedents } = evaluation.empty_element_score;
            if elements.reference > 0 {
                report.empty_elements = Some(elements.into());
                report.empty_elements_with_antecedents = Some(with_antecedents.into());
            }
            let morphology = evaluation.morphology_score;
            report.feature_accuracy = morphology.features.accuracy();
            report.lemma_accuracy = morphology.lemmas.accuracy();
            match evaluation.class_column {
                Some(ClassColumn::Xpos) => {
                    report.upos_accuracy = morphology.secondary_tags.accuracy()
                }
                _ => report.xpos_accuracy = morphology.secondary_tags.accuracy(),
            }
            match system {
                SystemKind::Phrases => {
                    report.f1 = Some(score.f1());
                    report.precision = Some(score.precision());
                    report.recall = Some(score.recall());
                }
                SystemKind::Dependencies => {
                    report.uas = Some(score.uas());
                    report.las = Some(score.f1());
                    report.las_with_subtypes = Some(score.las_with_subtypes());
                }
            }
        }
        if overall_score.sentence_count > 0 {
            match system {
                SystemKind::Phrases => report.overall_f1 = Some(overall_score.f1()),
                SystemKind::Dependencies => {
                    report.overall_uas = Some(overall_score.uas());
                    // Every word has one arc, so recall is the fraction of gold words attached
                    // correctly.
                    report.overall_las = Some(overall_score.recall());
                }
            }
        }
        report
    }
}

fn write_text_report(
    evaluation: &Evaluation,
    report: &EvaluationReport<'_>,
    output: Output,
) -> Result<()> {
    for Difference { location, message } in &evaluation.differences {
        writeln!(output, "{}", sanitize_line(&format!("{location}: {message}")))?;
    }
    let sentences = format_quantity(report.sentence_count, "sentence");
    write!(output, "{sentences}, {}", format_quantity(report.word_count, "word"))?;
    match report.unscored_count {
        0 => writeln!(output)?,
        count => writeln!(output, "; {} left out", format_quantity(count, "sentence"))?,
    }
    let metrics = [
        ("F1", report.f1),
        ("Precision", report.precision),
        ("Recall", report.recall),
        ("UAS", report.uas),
        ("LAS", report.las),
        ("With subtypes", report.las_with_subtypes),
        ("Whole sentences", report.exact_match),
        ("Classes", report.class_accuracy),
        ("UPOS", report.upos_accuracy),
        ("XPOS", report.xpos_accuracy),
        ("Features", report.feature_accuracy),
        ("Lemmas", report.lemma_accuracy),
    ];
    write_metrics(&metrics, output)?;
    for (name, metric) in [
        ("Empty elements", report.empty_elements),
        ("With antecedents", report.empty_elements_with_antecedents),
    ] {
        if let Some(JsonMetric { f1, precision, recall }) = metric {
            let [precision, recall] = [precision, recall].map(format_percentage);
            let f1 = format_metric(name, f1);
            writeln!(output, "{f1} (precision {precision}, recall {recall})")?;
        }
    }
    writeln!(
        output,
        "{} ({} of {})",
        format_metric("Coverage", report.coverage),
        format_count(report.sentence_count),
        format_quantity(report.gold_sentence_count, "gold sentence"),
    )?;
    if report.sentence_count < evaluation.overall_score.sentence_count {
        let overall_metrics = [
            ("Overall F1", report.overall_f1),
            ("Overall UAS", report.overall_uas),
            ("Overall LAS", report.overall_las),
        ];
        write_metrics(&overall_metrics, output)?;
    }
    if let Some(CalibrationErrors { sentence, node }) = evaluation.calibration_errors {
        let node_kind = if evaluation.system == SystemKind::Phrases { "phrases" } else { "arcs" };
        writeln!(
            output,
            "Calibration error: {sentence:.3} for sentences, {node:.3} for {node_kind}"
        )?;
    }
    Ok(())
}

/// Writes a row for each of the named `metrics` that has a value.
fn write_metrics(metrics: &[(&str, Option<f64>)], output: Output) -> Result<()> {
    for &(name, value) in metrics {
        if let Some(fraction) = value {
            writeln!(output, "{}", format_metric(name, fraction))?;
        }
    }
    Ok(())
}

fn format_metric(name: &str, fraction: f64) -> String {
    format!("{name:16}{:>7}", format_percentage(fraction))
}
