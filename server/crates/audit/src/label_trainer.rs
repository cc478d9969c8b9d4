//! Trains a [`LabelClassifier`].
//!
//! The classifier is trained on the same labels that it evaluates, but for few epochs and without
//! the features that occur only once. It therefore fits regularities, even rare ones, and cannot
//! memorize annotation errors.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{
    Activations, InputId, MAX_INPUTS, MAX_OUTPUTS, OutputId, Pattern, Patterns,
    SparseHyperparameters, SparseNetwork, SparseOptimizer, TrainingCallbacks,
};

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot, TaggedLabel};
use crate::features::{Feature, FeatureExtractor};
use crate::label_classifier::{LabelClassifier, encode_features, predict_output};
use crate::label_confusion::LabelCount;

const HIDDEN_SIZE: usize = 128;

/// The maximum numbers of input and output units for a morphological column, which can have
/// thousands of rare values. Slots with other values are not audited.
const MAX_MORPHOLOGY_UNITS: [usize; 2] = [32_000, 512];

/// A single thread gives the editor and the command line the same weights.
const HYPERPARAMETERS: SparseHyperparameters =
    SparseHyperparameters { epoch_count: 3, thread_count: 1, seed: 1 };

/// The network for one kind of slot, with its training set.
#[derive(Debug)]
pub(crate) struct LabelTrainer {
    kind: LabelSlot,
    optimizer: SparseOptimizer,
    input_indices: FxHashMap<Feature, u16>,
    /// The label of each output.
    label_counts: Vec<LabelCount>,
}

/// Adapts a progress callback to [`TrainingCallbacks`].
struct ProgressCallback<F>(F);

impl LabelTrainer {
    /// Creates an untrained network for the slots of `sentences` that have `kind`.
    pub fn new(
        sentences: impl Iterator<Item = AnnotatedSentence> + Clone,
        kind: LabelSlot,
        cancellation: &CancellationToken,
    ) -> Result<Self, Cancelled> {
        let visit_slots = |visit_slot: &mut dyn FnMut(TaggedLabel, Vec<Feature>)| {
            for sentence in sentences.clone() {
                let extractor = FeatureExtractor::new(&sentence);
                for (slot, target) in sentence.iter_targets(kind) {
                    visit_slot(target, extractor.extract_features(slot));
                }
                cancellation.check()?;
            }
            Ok::<(), Cancelled>(())
        };
        let mut feature_counts = FxHashMap::default();
        let mut label_counts = FxHashMap::default();
        visit_slots(&mut |label, features| {
            *label_counts.entry(label).or_default() += 1;
            for feature in features {
                *feature_counts.entry(feature).or_default() += 1;
            }
        })?;
        feature_counts.retain(|_, count| *count > 1);
        let [max_input_count, max_output_count] =
            if kind.is_morphology() { MAX_MORPHOLOGY_UNITS } else { [MAX_INPUTS, MAX_OUTPUTS] };
        let features = select_most_frequent(feature_counts, max_input_count - 1);
        let input_indices = assign_indices(&features, InputId::UNKNOWN.0 + 1);
        let labels = select_most_frequent(label_counts, max_output_count);
        let output_indices = assign_indices(&labels, 0);

        let network = Arc::new(SparseNetwork::new(HIDDEN_SIZE));
        let mut optimizer = SparseOptimizer::new(network, HYPERPARAMETERS, cancellation.clone());
        optimizer.update_patterns(|network, patterns| {
            network.add_units(input_indices.len() + 1, labels.len());
            visit_slots(&mut |label, features| {
                let Some(&output_index) = output_indices.get(&label) else { return };
                let inputs = &encode_features(&input_indices, &features);
                let key = FxBuildHasher.hash_one(patterns.len());
                patterns.push(Pattern { inputs, key }, OutputId(output_index), false);
            })
        })?;
        let label_counts =
            labels.into_iter().map(|(label, count)| LabelCount { label, count }).collect();
        Ok(Self { kind, optimizer, input_indices, label_counts })
    }

    /// Completes training, and returns the classifier. `report_progress` receives the completed
    /// fraction.
    pub fn train_classifier(
        &mut self,
        report_progress: impl FnMut(f32),
    ) -> Result<LabelClassifier, Cancelled> {
        self.optimizer.pretrain(&mut ProgressCallback(report_progress))?;
        let (network, patterns) = (self.optimizer.network(), self.optimizer.patterns());
        let confusions: Vec<(u16, u16)> = (0..patterns.len())
            .into_par_iter()
            .map_init(Activations::default, |activations, pattern_index| {
                let (pattern, annotated) = patterns.get(pattern_index);
                let predicted = predict_output(network, pattern.inputs, activations)?;
                (predicted != annotated).then_some((annotated.0, predicted.0))
            })
            .flatten_iter()
            .collect();
        let mut confusion_counts = BTreeMap::new();
        for confusion in confusions {
            *confusion_counts.entry(confusion).or_default() += 1;
        }
        Ok(LabelClassifier {
            kind: self.kind,
            network: network.clone(),
            input_indices: self.input_indices.clone(),
            label_counts: self.label_counts.clone(),
            confusion_counts,
        })
    }
}

impl<F: FnMut(f32)> TrainingCallbacks for ProgressCallback<F> {
    fn report_progress(&mut self, _: &Arc<SparseNetwork>, completed_fraction: f32) {
        self.0(completed_fraction);
    }

    /// Slots are classified independently, so there are no error states.
    fn sample_error_states(
        &mut self,
        _: &Arc<SparseNetwork>,
        _: &Patterns,
        _: f32,
    ) -> Result<Vec<InputId>, Cancelled> {
        Ok(Vec::new())
    }
}

/// Returns at most `limit` entries of `counts`, in descending order of count.
fn select_most_frequent<T: Copy + Ord>(counts: FxHashMap<T, u32>, limit: usize) -> Vec<(T, u32)> {
    let mut entries: Vec<_> = counts.into_iter().collect();
    entries.sort_unstable_by_key(|&(key, count)| (Reverse(count), key));
    entries.truncate(limit);
    entries
}

/// Maps the key of each of `entries` to its index, counted from `first_index`.
fn assign_indices<T: Copy + Eq + Hash>(
    entries: &[(T, u32)],
    first_index: u16,
) -> FxHashMap<T, u16> {
    entries.iter().zip(first_index..=u16::MAX).map(|(&(key, _), index)| (key, index)).collect()
}
