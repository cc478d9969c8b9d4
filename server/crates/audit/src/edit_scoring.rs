//! Scores the candidate edits of one sentence.
//!
//! The label classifiers propose relabellings, and a held-out parser proposes structural edits. An
//! edit's score is the log odds of the model that proposed it, plus the log odds from the corpus
//! frequencies of the label contexts that it changes, plus a fraction of the other evidence.
//! An encoder's log odds against the word add to the best edit that starts there, if that changes
//! a class or the tree.

use std::collections::BTreeMap;

use treewright_syntax::Tree;

use crate::annotated_sentence::AnnotatedSentence;
use crate::candidate_edit::{CandidateEdit, MAX_EDITS_PER_KIND, collect_structural_edits};
use crate::context_counts::ContextDiff;
use crate::corpus_statistics::CorpusStatistics;
use crate::held_out_evidence::HeldOutEvidence;
use crate::label_classifier::Membership;
use crate::label_context::collect_label_contexts;
use crate::likelihood::LikelihoodScorer;

/// The weight of evidence that is correlated with an edit's own: the parser's log odds for a
/// relabelling, and the scores of the other edits at the same word and next to it.
const SUPPORTING_WEIGHT: f32 = 0.5;

/// A candidate edit with the evidence for it.
pub(crate) struct ScoredEdit {
    pub edit: CandidateEdit,
    pub context_diff: ContextDiff,
    /// A sum of log odds against the annotation.
    pub score: f32,
    /// Whether the edit replaces a label that occurs nowhere else.
    pub is_novel_label: bool,
}

/// Returns the candidate edits of `sentence` in descending order of score, with at most one that
/// starts at each word.
pub(crate) fn score_edits(
    statistics: &CorpusStatistics,
    sentence: &AnnotatedSentence,
    membership: Membership<'_>,
    evidence: &HeldOutEvidence<'_>,
) -> Vec<ScoredEdit> {
    let Some(mut scorer) = LikelihoodScorer::new(evidence.model, sentence) else {
        return Vec::new();
    };
    let annotated_contexts = collect_label_contexts(sentence);
    let mut candidates = Vec::new();
    let mut add_candidate = |edit: CandidateEdit, log_odds: f32, is_novel_label: bool| {
        let edited_contexts = collect_label_contexts(&edit.edited);
        let counts = &statistics.context_counts;
        let context_diff = counts.diff_contexts(&annotated_contexts, &edited_contexts, membership);
        let score = log_odds + context_diff.compute_log_odds();
        candidates.push(ScoredEdit { edit, context_diff, score, is_novel_label });
    };
    let mut disagreements = statistics.find_disagreements(sentence, membership);
    disagreements.sort_by(|left, right| right.score.total_cmp(&left.score));
    for found in disagreements.into_iter().take(MAX_EDITS_PER_KIND) {
        let edit = CandidateEdit::from_relabelling(sentence, found.slot, found.predicted_label);
        let Some(edit) = edit else { continue };
        // A fold model does not read morphology.
        let parser_log_odds =
            if found.slot.is_morphology() { 0.0 } else { scorer.compute_log_odds(&edit.edited) };
        add_candidate(
            edit,
            found.score + SUPPORTING_WEIGHT * parser_log_odds,
            found.is_novel_label,
        );
    }
    for edit in collect_structural_edits(sentence, &evidence.parse.tree) {
        let log_odds = scorer.compute_log_odds(&edit.edited);
        add_candidate(edit, log_odds, false);
    }
    let mut edits = merge_by_first_word(sentence, candidates);
    for (&word, ScoredEdit { edit, score, .. }) in &mut edits {
        if !edit.removed.iter().any(|slot| slot.is_morphology()) {
            *score += evidence.word_log_odds.get(word).unwrap_or(&0.0);
        }
    }
    // Phrase trees are excluded, because their rank already sums all their edits.
    if matches!(sentence.tree, Tree::Dependencies(_)) {
        let scores = edits.iter().map(|(&word, edit)| (word, edit.score)).collect();
        for (&word, edit) in &mut edits {
            edit.score += compute_adjacent_evidence(&scores, word);
        }
    }
    let mut edits: Vec<_> = edits.into_values().collect();
    sort_by_score(&mut edits);
    edits
}

/// Returns the best of the `candidates` that start at each word of `sentence`. One error makes several
/// labels of a word appear wrong, so the others add to its score.
fn merge_by_first_word(
    sentence: &AnnotatedSentence,
    mut candidates: Vec<ScoredEdit>,
) -> BTreeMap<usize, ScoredEdit> {
    sort_by_score(&mut candidates);
    let mut best_by_word: BTreeMap<_, ScoredEdit> = BTreeMap::new();
    for candidate in candidates {
        best_by_word
            .entry(candidate.edit.find_first_word(sentence) as usize)
            .and_modify(|best| best.score += SUPPORTING_WEIGHT * candidate.score.max(0.0))
            .or_insert(candidate);
    }
    best_by_word
}

/// Returns a fraction of the higher of `scores` next to `word`, capped at the score of `word`. A
/// construction that is analysed wrongly has several wrong words.
fn compute_adjacent_evidence(scores: &BTreeMap<usize, f32>, word: usize) -> f32 {
    let [previous, own, next] =
        [word.wrapping_sub(1), word, word + 1].map(|word| *scores.get(&word).unwrap_or(&0.0));
    SUPPORTING_WEIGHT * previous.max(next).min(own).max(0.0)
}

fn sort_by_score(edits: &mut [ScoredEdit]) {
    edits.sort_by(|left, right| right.score.total_cmp(&left.score));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adjacent_evidence_is_capped_and_never_negative() {
        let scores = BTreeMap::from([(0, 2.0), (1, 8.0), (2, 6.0), (3, -4.0), (4, 5.0), (6, 9.0)]);
        let evidence = scores.keys().map(|&word| compute_adjacent_evidence(&scores, word));
        assert_eq!(Vec::from_iter(evidence), [1.0, 3.0, 3.0, 0.0, 0.0, 0.0]);
    }
}
