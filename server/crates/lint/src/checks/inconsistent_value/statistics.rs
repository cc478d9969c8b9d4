//! Counts the values in each context, and decides which are outliers.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use treewright_base::Symbol;

use crate::checks::inconsistent_value::observation::{Context, Observation};

/// A more frequent value is taken to be intended.
const MAX_OUTLIER_COUNT: u32 = 5;

/// The minimum ratio of the usual value of a word to all its other values, which is 95%.
const MIN_WORD_RATIO: u32 = 19;

/// The minimum ratio of the usual class of a tag or feature to an outlier.
const MIN_CLASS_RATIO: u32 = 50;

/// The number of occurrences from which a lemma shows whether a feature varies.
const MIN_LEMMA_COUNT: u32 = 10;

/// The number of such lemmas from which a feature can count as inherent.
const MIN_LEMMAS: u32 = 5;

/// The counts of the values in one context.
#[derive(Debug, Default)]
struct Histogram(SmallVec<[(Symbol, u32); 2]>);

/// The value counts of a corpus.
#[derive(Debug, Default)]
pub(super) struct ValueStatistics {
    histograms: FxHashMap<Context, Histogram>,
    /// For each class and feature name, the numbers of frequent lemmas with several values and one.
    lemma_counts: FxHashMap<(Symbol, Symbol), [u32; 2]>,
}

/// The evidence against a value.
pub(super) struct Outlier {
    pub count: u32,
    pub usual_value: Symbol,
    pub usual_count: u32,
}

impl Histogram {
    fn count_all(&self) -> u32 {
        self.0.iter().map(|(_, count)| count).sum()
    }

    fn add_count(&mut self, value: Symbol, delta: i32) {
        match self.0.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count = count.saturating_add_signed(delta),
            None => self.0.push((value, delta.unsigned_abs())),
        }
        self.0.retain(|(_, count)| *count > 0);
    }
}

impl ValueStatistics {
    /// Adds `delta` to the count of `observation`.
    pub fn add_count(&mut self, (context, value): Observation, delta: i32) {
        let histogram = self.histograms.entry(context).or_default();
        let mut count_lemma = |histogram: &Histogram, delta| {
            if let Context::InherentFeature { class, name, .. } = context
                && histogram.count_all() >= MIN_LEMMA_COUNT
            {
                let counts = self.lemma_counts.entry((class, name)).or_default();
                let count = &mut counts[usize::from(histogram.0.len() == 1)];
                *count = count.saturating_add_signed(delta);
            }
        };
        count_lemma(histogram, -1);
        histogram.add_count(value, delta);
        count_lemma(histogram, 1);
        if histogram.0.is_empty() {
            self.histograms.remove(&context);
        }
    }

    /// Returns the values in `context` that are rare enough to be outliers, with their counts.
    pub fn iter_rare_values(&self, context: Context) -> impl Iterator<Item = (Symbol, u32)> {
        let entries = self.histograms.get(&context).map_or(&[][..], |histogram| &histogram.0);
        let entries = entries.iter().copied().filter(move |_| entries.len() > 1);
        entries.filter(move |&(value, _)| self.compare_with_usual((context, value)).is_some())
    }

    /// Returns the evidence against `observation`, if it is an outlier.
    pub fn find_outlier(&self, observation: Observation) -> Option<Outlier> {
        match observation.0 {
            Context::InherentFeature { class, name, .. } if !self.is_inherent(class, name) => None,
            _ => self.compare_with_usual(observation),
        }
    }

    /// Returns whether nine in ten frequent lemmas of `class` have one value of the feature `name`.
    pub fn is_inherent(&self, class: Symbol, name: Symbol) -> bool {
        let [varying, constant] =
            self.lemma_counts.get(&(class, name)).copied().unwrap_or_default();
        constant >= MIN_LEMMAS.max(9 * varying)
    }

    fn compare_with_usual(&self, (context, value): Observation) -> Option<Outlier> {
        let histogram = self.histograms.get(&context)?;
        let &(_, count) = histogram.0.iter().find(|(known, _)| *known == value)?;
        let &(usual_value, usual_count) =
            histogram.0.iter().max_by_key(|(value, count)| (*count, value.as_str()))?;
        let min_usual_count = match context {
            Context::ClassOfTag { .. } | Context::ClassOfFeature { .. } => MIN_CLASS_RATIO * count,
            _ => MIN_WORD_RATIO * (histogram.count_all() - usual_count),
        };
        (value != usual_value && count <= MAX_OUTLIER_COUNT && usual_count >= min_usual_count)
            .then_some(Outlier { count, usual_value, usual_count })
    }
}
