//! Scores the hypothesis that an annotated label is an error for a predicted one.

use serde::{Deserialize, Serialize};

use crate::annotated_sentence::TaggedLabel;

/// A label, with the number of slots in the corpus that have it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LabelCount {
    pub label: TaggedLabel,
    pub count: u32,
}

/// An annotated label and the different label that a classifier predicts for its slot.
pub(crate) struct LabelConfusion {
    pub annotated: LabelCount,
    pub predicted: LabelCount,
    /// The number of slots with the annotated label for which any other label is predicted.
    pub disagreement_count: u32,
    /// The number of slots with this annotated label and this predicted label.
    pub confusion_count: u32,
}

impl LabelConfusion {
    /// Adjusts the classifier's `log_odds` against the annotated label by the statistics of the two
    /// labels, and returns the result.
    pub fn compute_score(&self, log_odds: f32) -> f32 {
        let annotated_count = self.annotated.count as f32;
        let predicted_count = self.predicted.count as f32;
        // A disagreement is weak evidence if the classifier has low recall for the annotated label.
        let log_odds =
            log_odds * (annotated_count + 1.0 - self.disagreement_count as f32) / annotated_count;
        let reliability = self.compute_reliability();
        if self.is_refinement() {
            return log_odds / 2.0 + reliability;
        }
        // A singleton label that replaces a frequent one is as improbable as any confusion.
        let novelty = predicted_count.ln() / annotated_count;
        log_odds + reliability + novelty
    }

    /// Like [`compute_score`](Self::compute_score), for a morphological value. Irregular words make
    /// rare values normal there, so one that the classifier never predicts correctly scores 0.
    pub fn compute_morphology_score(&self, log_odds: f32) -> f32 {
        let recall = 1.0 - self.disagreement_count as f32 / self.annotated.count as f32;
        log_odds * recall + self.compute_reliability()
    }

    /// Returns the logarithm of the annotated label's uses per confusion. A frequent confusion is more
    /// likely an error of the classifier than of the annotator.
    fn compute_reliability(&self) -> f32 {
        (self.annotated.count as f32 / self.confusion_count as f32).ln()
    }

    /// Returns whether the annotated label occurs only once in `label_counts`, and is neither a
    /// refinement nor a known bare label with a co-index or with known function tags.
    pub fn is_novel_label(&self, label_counts: &[LabelCount]) -> bool {
        let LabelCount { label: annotated @ [bare_label, tags], count } = self.annotated;
        let iter_known_labels =
            || label_counts.iter().map(|entry| entry.label).filter(|&label| label != annotated);
        let is_coindexed =
            bare_label.as_str().rsplit_once(is_label_separator).is_some_and(|(prefix, suffix)| {
                suffix.parse::<u32>().is_ok()
                    && iter_known_labels().any(|[known_label, _]| known_label.as_str() == prefix)
            });
        let has_known_parts = iter_known_labels().any(|[known_label, _]| known_label == bare_label)
            && iter_known_labels().any(|[_, known_tags]| known_tags == tags);
        count == 1 && !self.is_refinement() && !is_coindexed && !has_known_parts
    }

    /// Returns whether the annotated label has all parts of the predicted one, and more. Annotators
    /// omit or substitute a part far more often than they insert one by accident.
    fn is_refinement(&self) -> bool {
        let texts = [self.annotated.label, self.predicted.label]
            .map(|[bare_label, tags]| format!("{bare_label}{tags}"));
        let [annotated_parts, predicted_parts]: [Vec<&str>; 2] =
            texts.each_ref().map(|text| text.split(is_label_separator).collect());
        annotated_parts.len() > predicted_parts.len()
            && predicted_parts.iter().all(|part| annotated_parts.contains(part))
    }
}

/// Returns whether `character` separates the parts of a label, as in `NP-SBJ` or `nmod:poss`.
pub(crate) fn is_label_separator(character: char) -> bool {
    !character.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use treewright_base::Symbol;

    use super::*;

    fn create_label_count(bare_label: &str, tags: &str, count: u32) -> LabelCount {
        LabelCount { label: [Symbol::new(bare_label), Symbol::new(tags)], count }
    }

    /// Scores the annotated `label`, which occurs `count` times, against a frequent `NP-SBJ`.
    fn score_label(label: &str, count: u32, disagreement_count: u32, confusion_count: u32) -> f32 {
        let annotated = create_label_count(label, "", count);
        let predicted = create_label_count("NP-SBJ", "", 1000);
        LabelConfusion { annotated, predicted, disagreement_count, confusion_count }
            .compute_score(8.0)
    }

    #[test]
    fn singleton_label_scores_above_a_refinement_and_a_repeated_label() {
        assert!(score_label("NP-SJB", 1, 1, 1) > score_label("NP-SBJ-TTL", 1, 1, 1) + 7.0);
        assert!(score_label("NP-SJB", 1, 1, 1) > score_label("NP-SJB", 5, 1, 1) + 3.0);
    }

    #[test]
    fn known_label_with_known_tags_or_a_coindex_is_not_novel() {
        let predicted = create_label_count("S", "-TPC", 100);
        let is_novel = |bare_label, tags| {
            let annotated = create_label_count(bare_label, tags, 1);
            LabelConfusion { annotated, predicted, disagreement_count: 1, confusion_count: 1 }
                .is_novel_label(&[predicted, create_label_count("UCP", "", 20), annotated])
        };
        assert!(!is_novel("UCP", "-TPC"));
        assert!(!is_novel("UCP-3", ""));
        assert!(is_novel("UPC-3", ""));
        assert!(is_novel("UCP", "-TCP"));
        assert!(is_novel("UPC", "-TPC"));
    }

    #[test]
    fn singleton_morphological_value_is_not_suspected() {
        let [annotated, predicted] = [1, 1000].map(|count| create_label_count("a", "", count));
        let confusion =
            LabelConfusion { annotated, predicted, disagreement_count: 1, confusion_count: 1 };
        assert_eq!(confusion.compute_morphology_score(20.0), 0.0);
    }

    #[test]
    fn score_decreases_with_low_recall_of_the_annotated_label() {
        assert!(score_label("FRAG", 50, 1, 1) > score_label("FRAG", 50, 50, 1) + 7.0);
    }

    #[test]
    fn score_decreases_with_the_confusion_count() {
        assert!(score_label("NP-OBJ", 1000, 200, 1) > score_label("NP-OBJ", 1000, 200, 200) + 3.0);
    }
}
