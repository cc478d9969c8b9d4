//! Carries the annotated function tags over to a new analysis.

use treewright_base::Symbol;
use treewright_syntax::{Phrase, Tree, match_phrases};
use treewright_workspace::SentenceContext;

/// Copies the function tags of the annotated phrases of `context` to the matching `phrases`. A phrase
/// that had no tags and gets another label keeps the tags that it has in `phrases`.
pub fn copy_function_tags(context: &SentenceContext<'_>, phrases: &mut [Phrase]) {
    let Tree::Phrases(mut old_phrases) = context.build_tree() else { return };
    let mut unmatched_phrases = Vec::new();
    // Innermost first, since the parser may have wrapped a phrase in one with the same label.
    for phrase in phrases.iter_mut().rev() {
        let is_same = |old: &Phrase| old.words == phrase.words && old.label == phrase.label;
        match old_phrases.iter().rposition(is_same) {
            Some(index) => phrase.tags = old_phrases.remove(index).tags,
            None => unmatched_phrases.push(phrase),
        }
    }
    unmatched_phrases.reverse();
    let new_phrases: Vec<Phrase> = unmatched_phrases.iter().map(|phrase| **phrase).collect();
    let old_indexes = match_phrases(&old_phrases, &new_phrases);
    for (phrase, old_index) in unmatched_phrases.into_iter().zip(old_indexes) {
        if let Some(old) = old_index.map(|index| old_phrases[index])
            && (old.label == phrase.label || old.tags != Symbol::BLANK)
        {
            phrase.tags = old.tags;
        }
    }
}
