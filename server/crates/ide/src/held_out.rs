//! The predictions of models that were not trained on a sentence.

use treewright_audit::{CrossValidationReport, HeldOutPrediction};
use treewright_base::{format_probability, format_quantity};
use treewright_diff::TreeDifference;
use treewright_lint::{AuditState, CorpusLints};
use treewright_parser::EncoderReport;
use treewright_transition::SystemKind;
use treewright_workspace::SentenceContext;

/// A differing held-out prediction is shown only from this confidence. Below it, the prediction is
/// more often wrong than right.
const MIN_SHOWN_CONFIDENCE: f32 = 0.5;

/// A confident held-out prediction that differs from the annotation of a finished sentence.
pub(crate) struct HeldOutDisagreement<'a> {
    pub prediction: HeldOutPrediction<'a>,
    /// The first difference from the annotation. The left tree is the prediction.
    pub difference: TreeDifference,
}

/// Returns a line with the held-out score of `report`: F1 or LAS, depending on `system`.
pub fn format_held_out_score(report: &CrossValidationReport, system: SystemKind) -> String {
    let metric = get_metric_name(system);
    format!(
        "Held out: {metric} {:.1}% on {}, {:.0}% of them wholly right",
        100.0 * report.score.f1(),
        format_quantity(report.score.sentence_count, "sentence"),
        100.0 * report.score.exact_match(),
    )
}

/// Returns a line with the effect of a sentence encoder on the held-out score.
pub fn format_encoder_report(report: EncoderReport, system: SystemKind) -> String {
    format!(
        "The sentence encoder changes {} from {:.1}% to {:.1}% on {}{}",
        get_metric_name(system),
        100.0 * report.score_without_encoder,
        100.0 * report.score_with_encoder,
        format_quantity(report.sentence_count, "held-out sentence"),
        if report.is_improvement() { "" } else { ", so it is not used" },
    )
}

fn get_metric_name(system: SystemKind) -> &'static str {
    if system == SystemKind::Phrases { "F1" } else { "LAS" }
}

/// Returns the last audit's prediction for the words of `context`, if it is in the current transition
/// system.
pub(crate) fn find_held_out_prediction<'a>(
    context: &SentenceContext<'_>,
    lints: &'a CorpusLints,
) -> Option<HeldOutPrediction<'a>> {
    let prediction = lints.get::<AuditState>()?.report().get_prediction(context.words())?;
    (SystemKind::from_tree(prediction.tree) == context.corpus.config().system).then_some(prediction)
}

/// Returns the last audit's prediction for the finished sentence of `context`, if it is confident
/// and differs from the annotation.
pub(crate) fn find_held_out_disagreement<'a>(
    context: &SentenceContext<'_>,
    lints: &'a CorpusLints,
) -> Option<HeldOutDisagreement<'a>> {
    let prediction = find_held_out_prediction(context, lints)?;
    if prediction.confidence < MIN_SHOWN_CONFIDENCE || !context.is_finished() {
        return None;
    }
    let difference = TreeDifference::find_first(prediction.tree, &context.build_tree())?;
    Some(HeldOutDisagreement { prediction, difference })
}

/// Returns the sentence that explains the `confidence` of a held-out prediction.
pub(crate) fn explain_held_out_confidence(confidence: f32) -> String {
    let confidence = format_probability(confidence);
    format!("A parser trained only on other sentences is {confidence} sure of its whole tree.")
}
