//! Accuracy metrics of a predicted annotation against a reference: bracket scores, attachment
//! scores and class accuracy.

use treewright_base::{Matching, Symbol, TokenRange};
use treewright_syntax::{Dependency, Phrase, Tree, Word};

/// The Penn Treebank classes that bracket scoring ignores.
const PUNCTUATION_CLASSES: [&str; 5] = [",", ":", "``", "''", "."];

/// Labels that denote a wrapper only on the outermost phrase.
const WRAPPER_LABELS: [&str; 4] = ["ROOT", "TOP", "S1", "VROOT"];

/// Match counts between a reference and a prediction, which can be summed over sentences.
///
/// Phrases follow EVALB's usual conventions: function tags, a wrapper around the tree and the Penn
/// punctuation classes are ignored, and `PRT` equals `ADVP`. Dependencies follow the CoNLL 2018
/// scorer: every word counts, and a relation is compared without its subtype.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// The number of sentences compared.
    pub sentence_count: usize,
    /// The number of sentences in which every phrase or arc matches, including relation subtypes.
    pub exact_match_count: usize,
    /// The number of words compared.
    pub word_count: usize,
    /// The number of words whose classes match.
    pub matched_class_count: usize,
    /// The number of phrases or arcs in the reference.
    pub reference_count: usize,
    /// The number of phrases or arcs in the prediction.
    pub predicted_count: usize,
    /// The number of phrases or arcs that match, including their labels.
    pub matched_count: usize,
    /// The number of arcs that match in their head and their full relation, including its subtype.
    pub matched_with_subtypes: usize,
    /// The number of arcs that match in their head, regardless of their relation.
    pub matched_head_count: usize,
}

impl Score {
    /// Scores `predicted_words` and `predicted_tree` against `reference_words` and
    /// `reference_tree`. Both analyses must have the same word forms. If the trees differ in kind,
    /// nothing matches.
    pub fn from_analyses(
        (reference_words, reference_tree): (&[Word], &Tree),
        (predicted_words, predicted_tree): (&[Word], &Tree),
    ) -> Self {
        let tree_score = match (reference_tree, predicted_tree) {
            (Tree::Phrases(reference), Tree::Phrases(predicted)) => {
                score_phrases(reference_words, reference, predicted)
            }
            (Tree::Dependencies(reference), Tree::Dependencies(predicted)) => {
                score_arcs(reference, predicted)
            }
            _ => Self { reference_count: reference_words.len(), ..Self::default() },
        };
        let matched_class_count = reference_words
            .iter()
            .zip(predicted_words)
            .filter(|(reference, predicted)| reference.class == predicted.class)
            .count();
        Self {
            sentence_count: 1,
            word_count: reference_words.len(),
            matched_class_count,
            ..tree_score
        }
    }

    /// Scores a reference sentence that has no usable prediction: every node of `tree` is missed.
    pub fn from_missing_prediction(words: &[Word], tree: &Tree) -> Self {
        let reference_count = match tree {
            Tree::Phrases(phrases) => collect_brackets(words, phrases).len(),
            Tree::Dependencies(arcs) => arcs.len(),
        };
        Self { sentence_count: 1, word_count: words.len(), reference_count, ..Self::default() }
    }

    /// Returns `tree` without the wrapper phrases that scoring ignores.
    pub fn strip_wrappers(mut tree: Tree) -> Tree {
        if let Tree::Phrases(phrases) = &mut tree {
            phrases.drain(..count_wrappers(phrases));
        }
        tree
    }

    /// Returns the fraction of the predicted phrases that are in the reference.
    pub fn precision(self) -> f64 {
        compute_ratio(self.matched_count, self.predicted_count)
    }

    /// Returns the fraction of the reference phrases that are predicted.
    pub fn recall(self) -> f64 {
        compute_ratio(self.matched_count, self.reference_count)
    }

    /// Returns the labelled bracket F1, which for dependencies is the labelled attachment score.
    pub fn f1(self) -> f64 {
        compute_ratio(2 * self.matched_count, self.reference_count + self.predicted_count)
    }

    /// Returns the labelled attachment score when relation subtypes must also match.
    pub fn las_with_subtypes(self) -> f64 {
        compute_ratio(self.matched_with_subtypes, self.reference_count)
    }

    /// Returns the unlabelled attachment score.
    pub fn uas(self) -> f64 {
        compute_ratio(self.matched_head_count, self.reference_count)
    }

    /// Returns the fraction of the sentences whose trees match completely.
    pub fn exact_match(self) -> f64 {
        compute_ratio(self.exact_match_count, self.sentence_count)
    }

    /// Returns the fraction of the words whose classes match.
    pub fn class_accuracy(self) -> f64 {
        compute_ratio(self.matched_class_count, self.word_count)
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |total, score| Self {
            sentence_count: total.sentence_count + score.sentence_count,
            exact_match_count: total.exact_match_count + score.exact_match_count,
            word_count: total.word_count + score.word_count,
            matched_class_count: total.matched_class_count + score.matched_class_count,
            reference_count: total.reference_count + score.reference_count,
            predicted_count: total.predicted_count + score.predicted_count,
            matched_count: total.matched_count + score.matched_count,
            matched_with_subtypes: total.matched_with_subtypes + score.matched_with_subtypes,
            matched_head_count: total.matched_head_count + score.matched_head_count,
        })
    }
}

/// Returns the bracket counts of `predicted` against `reference`. The classes of `words` determine
/// the punctuation in both.
fn score_phrases(words: &[Word], reference: &[Phrase], predicted: &[Phrase]) -> Score {
    let reference_brackets = collect_brackets(words, reference);
    let predicted_brackets = collect_brackets(words, predicted);
    let reference_count = reference_brackets.len();
    let predicted_count = predicted_brackets.len();
    let matching = Matching::from_keys(reference_brackets.iter(), predicted_brackets.iter());
    let matched = matching.iter_new_indices().flatten().count();
    let exact_match_count = usize::from(matched == reference_count && matched == predicted_count);
    Score {
        exact_match_count,
        reference_count,
        predicted_count,
        matched_count: matched,
        ..Score::default()
    }
}

/// Returns the attachment counts of `predicted` against `reference`.
fn score_arcs(reference: &[Option<Dependency>], predicted: &[Option<Dependency>]) -> Score {
    let mut score = Score {
        exact_match_count: usize::from(reference == predicted),
        reference_count: reference.len(),
        predicted_count: predicted.len(),
        ..Score::default()
    };
    for (reference_arc, predicted_arc) in reference.iter().zip(predicted) {
        score.matched_count +=
            usize::from(reference_arc.map(strip_subtype) == predicted_arc.map(strip_subtype));
        score.matched_with_subtypes += usize::from(reference_arc == predicted_arc);
        score.matched_head_count +=
            usize::from(reference_arc.map(|arc| arc.head) == predicted_arc.map(|arc| arc.head));
    }
    score
}

/// Returns `numerator / denominator`, or 1 if `denominator` is 0.
fn compute_ratio(numerator: usize, denominator: usize) -> f64 {
    if denominator == 0 { 1.0 } else { numerator as f64 / denominator as f64 }
}

/// Returns the head of `arc`, and its relation up to the first `:`.
fn strip_subtype(arc: Dependency) -> (Option<u32>, &'static str) {
    let relation = arc.relation.as_str();
    (arc.head, relation.split_once(':').map_or(relation, |(universal, _)| universal))
}

/// Counts the leading `phrases` that have a wrapper label and cover the whole tree.
fn count_wrappers(phrases: &[Phrase]) -> usize {
    let is_wrapper = |phrase: &&Phrase| {
        phrase.words == phrases[0].words && WRAPPER_LABELS.contains(&phrase.label.as_str())
    };
    phrases.iter().take_while(is_wrapper).count()
}

/// Returns the ranges and labels of the `phrases` that are scored. The ranges index `words`
/// with the punctuation removed.
fn collect_brackets(words: &[Word], phrases: &[Phrase]) -> Vec<(TokenRange, &'static str)> {
    let mut scored_word_count = 0;
    let mut positions = vec![0];
    for word in words {
        if !PUNCTUATION_CLASSES.contains(&word.class.map_or("", Symbol::as_str)) {
            scored_word_count += 1;
        }
        positions.push(scored_word_count);
    }
    let to_bracket = |phrase: &Phrase| {
        let indices = phrase.words.to_range();
        let range =
            TokenRange { start: *positions.get(indices.start)?, end: *positions.get(indices.end)? };
        match phrase.label.as_str() {
            _ if range.is_empty() => None,
            "ROOT" | "TOP" => None,
            "PRT" => Some((range, "ADVP")),
            label => Some((range, label)),
        }
    };
    phrases[count_wrappers(phrases)..].iter().filter_map(to_bracket).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_trees::{build_dependency_tree, build_phrase_tree};

    fn build_words(classes: &[&str]) -> Vec<Word> {
        classes.iter().map(|&class| Word::new("w", Some(class))).collect()
    }

    fn score_trees(classes: &[&str], reference: &Tree, predicted: &Tree) -> Score {
        let words = build_words(classes);
        Score::from_analyses((&words, reference), (&words, predicted))
    }

    #[test]
    fn brackets_match_by_range_and_label() {
        let reference = build_phrase_tree(&[("S", 0, 4), ("NP", 0, 2), ("VP", 2, 4), ("NP", 3, 4)]);
        let predicted = build_phrase_tree(&[("S", 0, 4), ("PP", 0, 2)]);
        let score = score_trees(&["DT", "NN", "VB", "NN"], &reference, &predicted);
        assert_eq!((score.precision(), score.recall()), (0.5, 0.25));
        assert_eq!(score.f1(), 1.0 / 3.0);
        assert_eq!(score.exact_match(), 0.0);
    }

    #[test]
    fn duplicate_brackets_match_at_most_once() {
        let single = build_phrase_tree(&[("NP", 0, 1)]);
        let double = build_phrase_tree(&[("NP", 0, 1), ("NP", 0, 1)]);
        for (reference, predicted) in [(&single, &double), (&double, &single)] {
            let score = score_trees(&["NN"], reference, predicted);
            assert_eq!((score.matched_count, score.exact_match_count), (1, 0));
        }
    }

    #[test]
    fn brackets_ignore_wrappers_tags_punctuation_and_the_particle_label() {
        let reference = build_phrase_tree(&[
            ("VROOT", 0, 3),
            ("S-TPC", 0, 3),
            ("VP", 0, 2),
            ("PRT", 1, 2),
            ("X", 2, 3),
        ]);
        let predicted = build_phrase_tree(&[("S", 0, 3), ("VP", 0, 3), ("ADVP", 1, 2)]);
        let score = score_trees(&["VB", "RP", "."], &reference, &predicted);
        assert_eq!((score.reference_count, score.predicted_count, score.matched_count), (3, 3, 3));
        assert_eq!(score.exact_match(), 1.0);
    }

    #[test]
    fn only_outermost_wrappers_are_stripped() {
        let tree = build_phrase_tree(&[("TOP", 0, 2), ("S", 0, 2), ("S1", 0, 2)]);
        assert_eq!(Score::strip_wrappers(tree), build_phrase_tree(&[("S", 0, 2), ("S1", 0, 2)]));
    }

    #[test]
    fn attachment_scores_distinguish_heads_relations_and_subtypes() {
        let reference =
            build_dependency_tree(&[(0, "root"), (1, "obl:tmod"), (1, "obj"), (1, "punct")]);
        let predicted =
            build_dependency_tree(&[(0, "root"), (1, "obl"), (1, "iobj"), (3, "punct")]);
        let score = score_trees(&["VB", "NN", "NN", "."], &reference, &predicted);
        assert_eq!(score.uas(), 0.75);
        assert_eq!(score.f1(), 0.5);
        assert_eq!(score.las_with_subtypes(), 0.25);
    }

    #[test]
    fn exact_match_requires_equal_subtypes() {
        let reference = build_dependency_tree(&[(0, "root"), (1, "obl:tmod")]);
        let predicted = build_dependency_tree(&[(0, "root"), (1, "obl")]);
        assert_eq!(score_trees(&["VB", "NN"], &reference, &predicted).exact_match(), 0.0);
        assert_eq!(score_trees(&["VB", "NN"], &reference, &reference).exact_match(), 1.0);
    }

    #[test]
    fn trees_of_different_kinds_match_only_in_classes() {
        let score = Score::from_analyses(
            (&build_words(&["VB", "NN"]), &build_phrase_tree(&[("S", 0, 2)])),
            (&build_words(&["VB", "RB"]), &build_dependency_tree(&[(0, "root"), (1, "obj")])),
        );
        assert_eq!((score.f1(), score.class_accuracy()), (0.0, 0.5));
    }

    #[test]
    fn missing_prediction_lowers_total_recall_but_not_precision() {
        let tree = build_phrase_tree(&[("TOP", 0, 2), ("S", 0, 2), ("NP", 0, 1)]);
        let missing = Score::from_missing_prediction(&build_words(&["NN", "VB"]), &tree);
        let total: Score = [score_trees(&["NN", "VB"], &tree, &tree), missing].into_iter().sum();
        assert_eq!((total.sentence_count, total.word_count, total.reference_count), (2, 4, 4));
        assert_eq!((total.precision(), total.recall(), total.exact_match()), (1.0, 0.5, 0.5));
    }

    #[test]
    fn empty_score_has_ratios_of_one() {
        assert_eq!((Score::default().f1(), Score::default().class_accuracy()), (1.0, 1.0));
    }
}
