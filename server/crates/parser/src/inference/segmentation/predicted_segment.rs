//! The result of segmenting a line group, by either method.

use treewright_base::{Symbol, TextRange};
use treewright_transition::{Atom, Expansion, Segment};

/// A segment of a line group, with the decisions about it.
pub(super) struct PredictedSegment {
    pub segment: Segment,
    /// The range in the line group.
    pub range: TextRange,
    /// `None` if the segment is one word.
    pub expansion: Option<Expansion>,
    pub ends_sentence: bool,
}

impl PredictedSegment {
    /// Joins `atoms` into segments. `ends_segment` is asked about the index of each but the last.
    pub fn join_atoms(atoms: &[Atom], mut ends_segment: impl FnMut(usize) -> bool) -> Vec<Self> {
        let mut segments = Vec::new();
        let mut start = 0;
        for index in
            (0..atoms.len()).filter(|&index| index + 1 == atoms.len() || ends_segment(index))
        {
            let Atom { has_space_after, range, .. } = atoms[index];
            segments.push(Self {
                segment: Segment {
                    form: concatenate_atoms(&atoms[start..=index]),
                    has_space_after,
                },
                range: atoms[start].range.cover(range),
                expansion: None,
                ends_sentence: false,
            });
            start = index + 1;
        }
        segments
    }
}

/// Returns the text of `atoms`, with one space for any whitespace between them.
pub(super) fn concatenate_atoms(atoms: &[Atom]) -> Symbol {
    if let [atom] = atoms {
        return atom.form;
    }
    let parts = atoms
        .iter()
        .flat_map(|atom| [atom.form.as_str(), if atom.has_space_after { " " } else { "" }]);
    Symbol::new(parts.collect::<String>().trim_end())
}
