//! Aligns the words of two tokenizations of one text by their positions in it.

use std::ops::Range;

use treewright_base::Symbol;

/// In a longer run of overlapping multiword tokens no word is aligned, which bounds the time.
const MAX_REGION_LENGTH: usize = 1_000;

/// A word with the span of its token.
#[derive(Clone, Debug)]
pub(crate) struct SpannedWord {
    pub lowercase_form: Symbol,
    pub span: Range<usize>,
    /// Whether the token has other words too.
    pub is_multiword: bool,
}

/// Returns the index pairs of the aligned words of `left` and `right`. Two single-word tokens are
/// aligned if their spans are equal. Within multiword tokens, a longest common subsequence is.
pub(crate) fn align_spanned_words(
    left: &[SpannedWord],
    right: &[SpannedWord],
) -> Vec<(usize, usize)> {
    let sides = [left, right];
    let mut pairs = Vec::with_capacity(left.len());
    let mut cursors = [0, 0];
    while let (Some(left_word), Some(right_word)) = (left.get(cursors[0]), right.get(cursors[1])) {
        if left_word.is_multiword || right_word.is_multiword {
            let [left_region, right_region] = find_multiword_region(sides, cursors);
            cursors = [left_region.end, right_region.end];
            let (left_start, right_start) = (left_region.start, right_region.start);
            let common = find_common_subsequence(&left[left_region], &right[right_region]);
            pairs.extend(
                common.into_iter().map(|(left, right)| (left_start + left, right_start + right)),
            );
        } else if left_word.span == right_word.span {
            pairs.push((cursors[0], cursors[1]));
            cursors = cursors.map(|cursor| cursor + 1);
        } else {
            cursors[usize::from(left_word.span.start > right_word.span.start)] += 1;
        }
    }
    pairs
}

/// Returns the words of both `sides` in the shortest region that starts with the multiword token at
/// one of `starts`, and that no multiword token extends beyond.
fn find_multiword_region(sides: [&[SpannedWord]; 2], mut starts: [usize; 2]) -> [Range<usize>; 2] {
    let side = usize::from(!sides[0][starts[0]].is_multiword);
    let (token, other) = (&sides[side][starts[side]], &sides[1 - side][starts[1 - side]]);
    starts[1 - side] += usize::from(!other.is_multiword && other.span.start < token.span.start);
    let mut text_end = token.span.end;
    let mut ends = starts;
    loop {
        let next_words = [0, 1].map(|side| sides[side].get(ends[side]));
        let is_inside = |word: &&SpannedWord| match word.is_multiword {
            true => word.span.start < text_end,
            false => word.span.end <= text_end,
        };
        if !next_words.iter().flatten().any(is_inside) {
            // A token that consists of whitespace has an empty span.
            ends[side] = ends[side].max(starts[side] + 1);
            return [0, 1].map(|side| starts[side]..ends[side]);
        }
        let [left_start, right_start] =
            next_words.map(|word| word.map_or(usize::MAX, |word| word.span.start));
        let next_side = usize::from(left_start > right_start);
        if let Some(word) = next_words[next_side].filter(|word| word.is_multiword) {
            text_end = text_end.max(word.span.end);
        }
        ends[next_side] += 1;
    }
}

/// Returns the index pairs of a longest common subsequence of the forms of `left` and `right`.
fn find_common_subsequence(left: &[SpannedWord], right: &[SpannedWord]) -> Vec<(usize, usize)> {
    if left.len().max(right.len()) > MAX_REGION_LENGTH {
        return Vec::new();
    }
    let is_equal =
        |row: usize, column: usize| left[row].lowercase_form == right[column].lowercase_form;
    // The length of the result for each pair of suffixes.
    let mut lengths = vec![vec![0; right.len() + 1]; left.len() + 1];
    for row in (0..left.len()).rev() {
        for column in (0..right.len()).rev() {
            lengths[row][column] = match is_equal(row, column) {
                true => lengths[row + 1][column + 1] + 1,
                false => lengths[row + 1][column].max(lengths[row][column + 1]),
            };
        }
    }
    let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
    while row < left.len() && column < right.len() {
        if is_equal(row, column) {
            pairs.push((row, column));
            (row, column) = (row + 1, column + 1);
        } else if lengths[row][column] == lengths[row + 1][column] {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}
