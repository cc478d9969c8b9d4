//! Segments a line group by Unicode's rules and the corpus's word list, for a corpus that is too small
//! to learn from.

use rustc_hash::FxHashSet;
use treewright_base::Symbol;
use treewright_syntax::find_sentence_ranges;
use treewright_transition::{Atom, Expansion, Task, split_atoms};

use crate::inference::segmentation::predicted_segment::{PredictedSegment, concatenate_atoms};
use crate::model::classifier_set::ClassifierSet;
use crate::model::lexicon::Lexicon;

/// The maximum number of atoms in a word that is looked up.
const MAX_ATOM_COUNT: usize = 12;

/// Returns the segments of `line_group`.
pub(super) fn segment_with_word_list(
    classifiers: &ClassifierSet,
    line_group: &str,
) -> Vec<PredictedSegment> {
    let get_lexicon = |task| classifiers.get(task).map(|classifier| &*classifier.lexicon);
    let mut atoms = split_atoms(line_group);
    if let Some(word_list) = get_lexicon(Task::TokenBoundary) {
        mark_listed_words(&mut atoms, word_list);
    }
    let mut segments = PredictedSegment::join_atoms(&atoms, |index| atoms[index].ends_default_word);
    let unwrapped_line_group = line_group.replace(['\n', '\r'], " ");
    let sentence_ends: Vec<usize> = (find_sentence_ranges(&unwrapped_line_group).into_iter())
        .map(|range| range.start + line_group[range].trim_end().len())
        .collect();
    for predicted in &mut segments {
        let form = predicted.segment.form;
        // A period that belongs to a listed word is that of an abbreviation.
        let is_abbreviation =
            form.as_str().ends_with('.') && form.as_str().contains(char::is_alphabetic);
        predicted.ends_sentence = !is_abbreviation
            && sentence_ends.binary_search(&(predicted.range.end as usize)).is_ok();
        predicted.expansion = get_lexicon(Task::Expansion).and_then(|lexicon| {
            let (label, _) =
                lexicon.iter_labels(form, Symbol::BLANK).max_by_key(|&(_, count)| count)?;
            Expansion::from_label(label, form)
        });
    }
    segments
}

/// Makes each leftmost, longest sequence of `atoms` that is in `word_list` one default word.
fn mark_listed_words(atoms: &mut [Atom], word_list: &Lexicon) {
    let prefixes: FxHashSet<&str> = (word_list.iter_forms().map(Symbol::as_str))
        .flat_map(|form| form.char_indices().map(|(index, last)| &form[..index + last.len_utf8()]))
        .collect();
    let mut start = 0;
    while start < atoms.len() {
        let longest_match = (start + 1..=atoms.len().min(start + MAX_ATOM_COUNT))
            .map(|end| (end, concatenate_atoms(&atoms[start..end]).features().lowercase))
            .take_while(|(_, form)| prefixes.contains(form.as_str()))
            .filter(|&(_, form)| word_list.iter_labels(form, Symbol::BLANK).next().is_some())
            .last();
        let Some((end, _)) = longest_match else {
            start += 1;
            continue;
        };
        for (index, atom) in atoms.iter_mut().enumerate().take(end).skip(start.saturating_sub(1)) {
            atom.ends_default_word = index + 1 == start || index + 1 == end;
        }
        start = end;
    }
}
