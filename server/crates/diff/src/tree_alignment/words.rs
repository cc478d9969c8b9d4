//! Aligns the words of two trees, across insertions, deletions and retokenization.

use std::borrow::Cow;
use std::ops::Range;

use treewright_base::{TokenRange, normalize_text};
use treewright_syntax::{AnnotationTree, AttributeKind};

use crate::sequence_diff::{Region, diff_sequences};

/// Consecutive words that have the same characters in both trees, but different boundaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retokenization {
    /// The words in the old tree.
    pub old_words: TokenRange,
    /// The words in the new tree.
    pub new_words: TokenRange,
}

/// The correspondence between two sequences of words.
#[derive(Default)]
pub(super) struct WordAlignment {
    /// The indices of corresponding words. A retokenization contributes its first words.
    pub pairs: Vec<(usize, usize)>,
    /// In word order.
    pub retokenizations: Vec<Retokenization>,
}

/// Aligns `all_words` of `old` and `new` by their characters, then by their classes, and then by
/// their positions. The alignment preserves the word order.
pub(super) fn align_words(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    all_words: Region,
) -> WordAlignment {
    let forms = [old, new].map(|tree| collect_values(tree, AttributeKind::Form));
    let [old_forms, new_forms] = &forms;
    let mut alignment = WordAlignment::default();
    let remainder = alignment.align_ends(&forms, all_words);
    let (equal_words, changed_regions) = diff_sequences(old_forms, new_forms, &remainder);
    alignment.pairs.extend(equal_words);
    if !changed_regions.is_empty() {
        let [old_classes, new_classes] =
            [old, new].map(|tree| collect_values(tree, tree.class_kind()));
        for region in changed_regions {
            let region = alignment.align_ends(&forms, region);
            if region.old.len() == region.new.len() {
                alignment.pairs.extend(region.iter_pairs());
            } else {
                let (pairs, remainders) = diff_sequences(&old_classes, &new_classes, &region);
                alignment.pairs.extend(pairs);
                alignment.pairs.extend(remainders.iter().flat_map(Region::iter_pairs));
            }
        }
    }
    alignment.retokenizations.sort_unstable_by_key(|group| group.old_words);
    alignment
}

fn collect_values<'t>(tree: &'t AnnotationTree<'_>, kind: AttributeKind) -> Vec<Cow<'t, str>> {
    tree.words()
        .iter()
        .map(|&word| normalize_text(tree.get_value(word, kind).unwrap_or("")))
        .collect()
}

impl WordAlignment {
    /// Aligns the words with equal characters at both ends of `region`, and returns the remainder.
    fn align_ends(&mut self, [old, new]: &[Vec<Cow<'_, str>>; 2], mut region: Region) -> Region {
        while let Some([old_count, new_count]) = count_equivalent_words(
            old[region.old.clone()].iter().map(|form| form.chars()),
            new[region.new.clone()].iter().map(|form| form.chars()),
        ) {
            let (old_start, new_start) = (region.old.start, region.new.start);
            region.old.start += old_count;
            region.new.start += new_count;
            self.push_group(old_start..region.old.start, new_start..region.new.start);
        }
        while let Some([old_count, new_count]) = count_equivalent_words(
            old[region.old.clone()].iter().rev().map(|form| form.chars().rev()),
            new[region.new.clone()].iter().rev().map(|form| form.chars().rev()),
        ) {
            let (old_end, new_end) = (region.old.end, region.new.end);
            region.old.end -= old_count;
            region.new.end -= new_count;
            self.push_group(region.old.end..old_end, region.new.end..new_end);
        }
        region
    }

    fn push_group(&mut self, old: Range<usize>, new: Range<usize>) {
        self.pairs.push((old.start, new.start));
        if old.len() > 1 || new.len() > 1 {
            let [old_words, new_words] =
                [old, new].map(|range| TokenRange::new(range.start, range.end));
            self.retokenizations.push(Retokenization { old_words, new_words });
        }
    }
}

/// Returns the lengths of the shortest non-empty prefixes of `old_words` and `new_words` that have
/// the same characters apart from whitespace, if there are such prefixes.
fn count_equivalent_words<Word: Iterator<Item = char>>(
    mut old_words: impl Iterator<Item = Word>,
    mut new_words: impl Iterator<Item = Word>,
) -> Option<[usize; 2]> {
    let read_character = |word: &mut Word| word.find(|character| !character.is_whitespace());
    let (mut old_word, mut new_word) = (old_words.next()?, new_words.next()?);
    let (mut old_count, mut new_count) = (1, 1);
    loop {
        let mut old_character = read_character(&mut old_word);
        let mut new_character = read_character(&mut new_word);
        match (old_character, new_character) {
            (None, None) => return Some([old_count, new_count]),
            (None, Some(_)) => {
                old_word = old_words.next()?;
                old_character = read_character(&mut old_word);
                old_count += 1;
            }
            (Some(_), None) => {
                new_word = new_words.next()?;
                new_character = read_character(&mut new_word);
                new_count += 1;
            }
            (Some(_), Some(_)) => {}
        }
        if old_character != new_character {
            return None;
        }
    }
}
