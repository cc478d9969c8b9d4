//! Matches the phrases of a tree to a new list of phrases.

use crate::brackets::labels::ROOT_LABEL;
use crate::model::tree::Phrase;

/// Returns, for each phrase of `new`, the index of the phrase of `old` whose brackets it reuses
/// when a tree is edited, or `None` if it is an addition.
pub fn match_phrases(old: &[Phrase], new: &[Phrase]) -> Vec<Option<usize>> {
    // A `ROOT` at the top is the wrapper, which never becomes a phrase or replaces one.
    let [old_start, new_start] = [old, new].map(|phrases| {
        usize::from(phrases.first().is_some_and(|root| root.label.as_str() == ROOT_LABEL))
    });
    let wrapper_match = (new_start == 1).then_some((old_start == 1).then_some(0));
    let alignment = Phrase::align_lists(&old[old_start..], &new[new_start..]);
    let matches = alignment.iter_old_indices().map(|index| Some(old_start + index?));
    wrapper_match.into_iter().chain(matches).collect()
}
