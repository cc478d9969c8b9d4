//! The features that predict token boundaries, expansions and sentence boundaries.
//!
//! A rule depends on one sentence only, so the text after a sentence is unknown in training. Every
//! window continues with the start of the same text instead, which is a typical sentence start.

use treewright_base::Symbol;
use treewright_syntax::is_unspaced_script;

use crate::features::count_bucket::bucket_count;
use crate::segmentation::atoms::Atom;

/// The maximum number of characters of an atom that is combined with its neighbour.
const MAX_CONJOINED_LENGTH: usize = 3;

/// A sequence of atoms that is one token, or that is expanded into several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    /// The text.
    pub form: Symbol,
    /// Whether whitespace follows.
    pub has_space_after: bool,
}

/// The features of the segments from the start of a sentence to a possible end.
#[derive(Clone, Copy, Debug, Default)]
pub struct SentencePrefix {
    length: usize,
    quote_count: usize,
    bracket_depth: usize,
}

/// Replaces the contents of `window` with the features of the gap after `atoms[index]`.
pub fn fill_gap_window(atoms: &[Atom], index: usize, window: &mut Vec<Symbol>) {
    let space = Symbol::new(" ");
    let (mut left, mut right) = ([space; 3], [space; 3]);
    let preceding = atoms[..=index]
        .iter()
        .rev()
        .flat_map(|atom| [atom.has_space_after.then_some(space), Some(atom.form)]);
    left.iter_mut().zip(preceding.skip(1).flatten()).for_each(|(slot, form)| *slot = form);
    let following = atoms[index + 1..]
        .iter()
        .chain(atoms)
        .flat_map(|atom| [Some(atom.form), atom.has_space_after.then_some(space)]);
    right.iter_mut().zip(following.flatten()).for_each(|(slot, form)| *slot = form);
    let context = [left[2], left[1], left[0], right[0], right[1], right[2]].map(Symbol::features);
    let forms = context.map(|features| features.lowercase);
    let shapes = context.map(|features| features.shape);
    window.clear();
    window.extend(forms);
    window.extend(shapes);
    // Each distinct pair is interned, so long atoms are reduced to their shapes.
    let is_short = |form: Symbol| form.as_str().chars().nth(MAX_CONJOINED_LENGTH).is_none();
    let abridged: [Symbol; 6] =
        std::array::from_fn(|slot| if is_short(forms[slot]) { forms[slot] } else { shapes[slot] });
    let adjacent = if atoms[index].has_space_after { &forms[2..4] } else { &abridged[2..4] };
    window.extend([&abridged[1..3], adjacent, &abridged[3..5]].map(conjoin_symbols));
    window.extend([conjoin_symbols(&shapes[1..5]), conjoin_symbols(&shapes[2..4])]);
    window.extend([context[2].suffixes[0], context[3].prefixes[0]]);
    let lengths = [forms[2], forms[3]].map(|form| form.as_str().chars().count() as u32);
    window.extend(lengths.map(bucket_count));
    window.push(bucket_count(atoms[index].ends_default_word.into()));
}

/// Replaces the contents of `window` with the features that predict the expansion of
/// `segments[index]`, in a text that consists of `segments`.
pub fn fill_expansion_window(segments: &[Segment], index: usize, window: &mut Vec<Symbol>) {
    let get_features =
        |index: usize| segments.get(index).map_or(Symbol::BLANK, |segment| segment.form).features();
    let [previous, current, next] = [index.wrapping_sub(1), index, index + 1].map(get_features);
    window.clear();
    let length = bucket_count(current.lowercase.as_str().chars().count() as u32);
    window.extend([current.lowercase, current.shape, length]);
    window.extend(current.prefixes);
    window.extend(current.suffixes);
    window.extend([previous.lowercase, previous.suffixes[1], next.lowercase, next.suffixes[1]]);
}

impl SentencePrefix {
    /// Extends the prefix with `segment`.
    pub fn push_segment(&mut self, segment: Segment) {
        self.length += 1;
        match segment.form.as_str() {
            "\"" => self.quote_count += 1,
            "(" | "[" | "“" | "«" | "（" | "「" | "『" => self.bracket_depth += 1,
            ")" | "]" | "”" | "»" | "）" | "」" | "』" => {
                self.bracket_depth = self.bracket_depth.saturating_sub(1);
            }
            _ => {}
        }
    }

    /// Replaces the contents of `window` with the features of the gap after `segments[index]`, the
    /// last segment of the prefix. Returns `false`, with no window, if no sentence can end there.
    pub fn fill_window(self, segments: &[Segment], index: usize, window: &mut Vec<Symbol>) -> bool {
        let context: [Segment; 6] = std::array::from_fn(|slot| match slot + self.length {
            ..3 => Segment::default(),
            _ => segments[(index + slot - 2) % segments.len()],
        });
        let [left, right] = [context[2], context[3]].map(|segment| segment.form.as_str());
        let is_candidate = !left.contains(char::is_alphanumeric)
            || left.ends_with(|last: char| last.is_ascii_punctuation())
            || context[2].has_space_after
                && (right.starts_with(char::is_uppercase) || left.ends_with(is_unspaced_script));
        if !is_candidate {
            return false;
        }
        let features = context.map(|segment| segment.form.features());
        let shapes = features.map(|features| features.shape);
        let [spacing_before, spacing, spacing_after] =
            [1, 2, 3].map(|slot| bucket_count(context[slot].has_space_after.into()));
        window.clear();
        window.extend(features[..5].iter().map(|features| features.lowercase));
        window.extend(&shapes[..5]);
        window.extend([spacing_before, spacing, spacing_after, features[2].suffixes[0]]);
        window.push(conjoin_symbols(&[shapes[2], spacing, shapes[3]]));
        window.push(conjoin_symbols(&shapes[1..4]));
        let word_length = context[1].form.as_str().chars().count();
        let counts = [self.length, self.quote_count % 2, self.bracket_depth.min(1), word_length];
        window.extend(counts.map(|count| bucket_count(count as u32)));
        true
    }
}

/// Returns one feature for the combination of `symbols`.
fn conjoin_symbols(symbols: &[Symbol]) -> Symbol {
    Symbol::new(&symbols.iter().flat_map(|symbol| [symbol.as_str(), "\t"]).collect::<String>())
}
