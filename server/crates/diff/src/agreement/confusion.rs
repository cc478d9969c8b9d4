//! The counts of the pairs of labels that two annotators gave, and the statistics of agreement.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The agreement of a first and a second annotator in one column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnAgreement {
    /// The number of items that both have annotated. In a column of phrases or other nodes, each
    /// annotator's node is an item, so that the observed agreement is the F1 score.
    pub compared_count: usize,
    /// The number of those items on which they agree.
    pub matched_count: usize,
    /// The number of items that only the first has annotated.
    pub missing_count: usize,
    /// The number of items with each pair of labels. It is empty unless the column has labels.
    label_counts: BTreeMap<[String; 2], usize>,
}

impl ColumnAgreement {
    pub(super) fn add_items(&mut self, compared_count: usize, matched_count: usize) {
        self.compared_count += compared_count;
        self.matched_count += matched_count;
    }

    pub(super) fn add_labels(&mut self, labels: [String; 2]) {
        self.add_items(1, usize::from(labels[0] == labels[1]));
        *self.label_counts.entry(labels).or_default() += 1;
    }

    /// Returns whether a label other than `label` occurs, or the column has no labels.
    pub(super) fn has_label_other_than(&self, label: &str) -> bool {
        self.label_counts.is_empty()
            || self.label_counts.keys().flatten().any(|other| other != label)
    }

    /// Adds the counts of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.add_items(other.compared_count, other.matched_count);
        self.missing_count += other.missing_count;
        for (labels, count) in &other.label_counts {
            *self.label_counts.entry(labels.clone()).or_default() += count;
        }
    }

    /// Returns the fraction of the compared items that match, if there are any.
    pub fn compute_observed_agreement(&self) -> Option<f64> {
        divide_counts(self.matched_count, self.compared_count)
    }

    /// Like the observed agreement, but an item that the second annotator lacks is a mismatch.
    pub fn compute_accuracy_against_key(&self) -> Option<f64> {
        divide_counts(self.matched_count, self.compared_count + self.missing_count)
    }

    /// Returns Cohen's kappa, which estimates chance from each annotator's own label frequencies.
    /// It is undefined without labels, or if only one label occurs.
    pub fn compute_cohen_kappa(&self) -> Option<f64> {
        self.correct_for_chance(|[first, second]| first * second)
    }

    /// Returns Scott's pi, which estimates chance from the pooled label frequencies. On the merged
    /// counts of all pairs of annotators of the same items, it is Fleiss's kappa.
    pub fn compute_fleiss_kappa(&self) -> Option<f64> {
        self.correct_for_chance(|[first, second]| f64::midpoint(first, second).powi(2))
    }

    /// Returns each pair of different labels with its count, most frequent first. Both orders of a
    /// pair are counted together.
    pub fn collect_confusions(&self) -> Vec<([&str; 2], usize)> {
        let mut counts: BTreeMap<[&str; 2], usize> = BTreeMap::new();
        for ([first, second], count) in
            self.label_counts.iter().filter(|(labels, _)| labels[0] != labels[1])
        {
            *counts.entry([first.min(second), first.max(second)]).or_default() += count;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    /// `compute_chance` returns the probability of agreeing on a label by chance, from its relative
    /// frequency for each annotator.
    fn correct_for_chance(&self, compute_chance: impl Fn([f64; 2]) -> f64) -> Option<f64> {
        let mut totals: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for (labels, count) in &self.label_counts {
            for (side, label) in labels.iter().enumerate() {
                totals.entry(label).or_default()[side] += count;
            }
        }
        let observed = self.compute_observed_agreement().filter(|_| totals.len() > 1)?;
        let to_frequencies =
            |counts: [usize; 2]| counts.map(|count| count as f64 / self.compared_count as f64);
        let expected: f64 = totals.into_values().map(to_frequencies).map(compute_chance).sum();
        Some((observed - expected) / (1.0 - expected))
    }
}

fn divide_counts(numerator: usize, denominator: usize) -> Option<f64> {
    (denominator > 0).then(|| numerator as f64 / denominator as f64)
}
