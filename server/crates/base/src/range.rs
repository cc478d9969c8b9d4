//! Half-open ranges, with a type for each unit so that byte offsets, token indices and step indices
//! cannot be mixed.

use std::ops::Range;

macro_rules! define_range {
    ($(#[$documentation:meta])* $name:ident) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name {
            /// The inclusive lower bound.
            pub start: u32,
            /// The exclusive upper bound.
            pub end: u32,
        }

        impl $name {
            /// Creates the range `start..end`. The file size limit keeps both within 32 bits.
            #[inline]
            pub fn new(start: usize, end: usize) -> Self {
                Self { start: start as u32, end: end as u32 }
            }

            /// Converts to a standard range, for slicing and iteration.
            #[inline]
            pub fn to_range(self) -> Range<usize> {
                self.start as usize..self.end as usize
            }

            /// Returns the number of indices in the range.
            #[inline]
            pub fn len(self) -> usize {
                self.to_range().len()
            }

            /// Returns whether the range contains no index.
            #[inline]
            pub fn is_empty(self) -> bool {
                self.len() == 0
            }

            /// Returns whether `index` is in the range or equals its end, as a cursor offset may.
            #[inline]
            pub fn contains_inclusive(self, index: usize) -> bool {
                (self.start as usize..=self.end as usize).contains(&index)
            }

            /// Returns whether `other` lies entirely within the range.
            #[inline]
            pub fn contains_range(self, other: Self) -> bool {
                self.start <= other.start && other.end <= self.end
            }

            /// Returns the smallest range that contains both this range and `other`.
            #[inline]
            pub fn cover(self, other: Self) -> Self {
                Self { start: self.start.min(other.start), end: self.end.max(other.end) }
            }

            /// Returns the range with `offset` added to both bounds.
            #[inline]
            pub fn offset_by(self, offset: usize) -> Self {
                Self::new(self.start as usize + offset, self.end as usize + offset)
            }
        }
    };
}

define_range! {
    /// A range of byte offsets in a text.
    TextRange
}

define_range! {
    /// A range of zero-based word indices in a sentence.
    TokenRange
}

define_range! {
    /// A range of zero-based step indices in a derivation.
    StepRange
}
