//! The inputs and targets of an encoder.

use std::ops::Range;

use ndarray::Array2;
use smallvec::SmallVec;

/// The number of positions that a [`Decision`] reads.
pub const DECISION_SLOT_COUNT: usize = 3;

/// The input of an encoder.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    /// The features of each token, as rows of the embedding table.
    pub tokens: Vec<SmallVec<[u32; 16]>>,
    /// A fixed vector for each token; `None` stands for zeros.
    pub vectors: Option<Array2<f32>>,
}

/// A sequence with its targets.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// The input.
    pub sequence: Sequence,
    /// The targets of the pointer head. Those with the same source have disjoint candidates.
    pub pointers: Vec<Pointer>,
    /// Each input of the decision head, with the index of the correct output.
    pub decisions: Vec<(Decision, usize)>,
    /// The targets of the tag head.
    pub tags: Vec<Tag>,
}

/// The choice of one position for another.
#[derive(Clone, Debug)]
pub struct Pointer {
    /// The position that chooses.
    pub source: usize,
    /// The positions that it chooses among.
    pub candidates: Range<usize>,
    /// The correct candidate.
    pub target: usize,
}

/// A classification of a few positions of a sequence.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The position in each slot.
    pub positions: [usize; DECISION_SLOT_COUNT],
    /// Further features, as rows of the embedding table.
    pub features: SmallVec<[u32; 8]>,
}

/// The correct tag of a token.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    /// The index of the token.
    pub token: usize,
    /// The index of the tag.
    pub target: usize,
}
