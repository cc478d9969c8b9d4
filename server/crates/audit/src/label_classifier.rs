//! Predicts the label of each slot from the rest of its sentence's annotation.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use treewright_network::{Activations, InputId, OutputId, Pattern, SparseNetwork, Temperature};

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot, TaggedLabel};
use crate::features::{Feature, FeatureExtractor};
use crate::label_confusion::{LabelConfusion, LabelCount};
use crate::schema::shared_network;

/// A trained classifier for one kind of slot, with its errors on its training set.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LabelClassifier {
    /// See [`LabelSlot::kind`].
    pub kind: LabelSlot,
    #[serde(with = "shared_network")]
    pub network: Arc<SparseNetwork>,
    pub input_indices: FxHashMap<Feature, u16>,
    /// The label of each output, most frequent first.
    pub label_counts: Vec<LabelCount>,
    /// The number of slots with each pair of an annotated and a different predicted output index.
    pub confusion_counts: BTreeMap<(u16, u16), u32>,
}

/// Whether a sentence is one of those from which the statistics of its corpus were computed.
#[derive(Clone, Copy)]
pub(crate) enum Membership<'a> {
    Counted,
    /// It has changed since. The changed sentences together have `repeated_labels` more than once.
    Changed {
        repeated_labels: &'a FxHashSet<TaggedLabel>,
    },
}

/// A slot whose predicted label differs from its annotated label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LabelDisagreement {
    pub slot: LabelSlot,
    pub predicted_label: TaggedLabel,
    /// See [`LabelConfusion::compute_score`].
    pub score: f32,
    /// See [`LabelConfusion::is_novel_label`].
    pub is_novel_label: bool,
}

impl LabelClassifier {
    /// Yields the disagreements in `sentence`, whose features `extractor` extracts. A changed
    /// sentence is scored as if its labels were included in the counts.
    pub fn find_disagreements(
        &self,
        sentence: &AnnotatedSentence,
        extractor: &FeatureExtractor<'_>,
        membership: Membership<'_>,
    ) -> impl Iterator<Item = LabelDisagreement> {
        let mut activations = Activations::default();
        sentence.iter_targets(self.kind).filter_map(move |(slot, label)| {
            let inputs = encode_features(&self.input_indices, &extractor.extract_features(slot));
            let predicted_output = predict_output(&self.network, &inputs, &mut activations)?;
            let predicted = *self.label_counts.get(predicted_output.index())?;
            if predicted.label == label {
                return None;
            }
            let (confusion, annotated_output) =
                self.describe_confusion(label, predicted_output, membership)?;
            let log_odds = activations.get_log_probability(predicted_output)
                - activations.get_log_probability(annotated_output);
            Some(LabelDisagreement {
                slot,
                predicted_label: sentence.decode_target(slot, predicted.label)?,
                score: match slot {
                    LabelSlot::Morphology(..) => confusion.compute_morphology_score(log_odds),
                    _ => confusion.compute_score(log_odds),
                },
                is_novel_label: !slot.is_morphology()
                    && confusion.is_novel_label(&self.label_counts),
            })
        })
    }

    /// Returns the statistics of predicting `predicted_output` for `label`, and the output of `label`.
    /// A class or node label that only one changed slot has takes the output of the rarest label.
    /// Returns `None` for any other label without an output.
    fn describe_confusion(
        &self,
        label: TaggedLabel,
        predicted_output: OutputId,
        membership: Membership<'_>,
    ) -> Option<(LabelConfusion, OutputId)> {
        let own_count = u32::from(matches!(membership, Membership::Changed { .. }));
        let mut confusion = LabelConfusion {
            annotated: LabelCount { label, count: own_count },
            predicted: self.label_counts[predicted_output.index()],
            disagreement_count: own_count,
            confusion_count: own_count,
        };
        let Some(index) = self.label_counts.iter().position(|entry| entry.label == label) else {
            let Membership::Changed { repeated_labels } = membership else { return None };
            let is_singleton = !self.kind.is_morphology() && !repeated_labels.contains(&label);
            let rarest_output = OutputId(self.label_counts.len() as u16 - 1);
            return is_singleton.then_some((confusion, rarest_output));
        };
        let output = OutputId(index as u16);
        confusion.annotated.count += self.label_counts[index].count;
        for (&(_, other), count) in self.confusion_counts.range((output.0, 0)..(output.0 + 1, 0)) {
            confusion.disagreement_count += count;
            confusion.confusion_count += if other == predicted_output.0 { *count } else { 0 };
        }
        Some((confusion, output))
    }
}

/// Returns the input unit of each of `features`.
pub(crate) fn encode_features(
    input_indices: &FxHashMap<Feature, u16>,
    features: &[Feature],
) -> Vec<InputId> {
    let get_input = |feature| input_indices.get(feature).copied().map_or(InputId::UNKNOWN, InputId);
    features.iter().map(get_input).collect()
}

/// Runs `network` on `inputs`, and returns the most probable output.
pub(crate) fn predict_output(
    network: &SparseNetwork,
    inputs: &[InputId],
    activations: &mut Activations,
) -> Option<OutputId> {
    network.run_forward(Pattern { inputs, key: 0 }, Temperature::Normal, activations);
    let outputs = activations.likely_outputs().iter();
    outputs.max_by(|(_, left), (_, right)| left.total_cmp(right)).map(|&(output, _)| output)
}
