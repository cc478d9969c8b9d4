//! Identifiers of a sparse network's input and output units.

use bytemuck::{Pod, Zeroable};

/// The maximum number of input units, including [`InputId::UNKNOWN`].
pub const MAX_INPUTS: usize = u16::MAX as usize;

/// The maximum number of output units.
pub const MAX_OUTPUTS: usize = 4096;

/// The output layer's column for the error-state head. The columns of the outputs follow it.
pub(super) const ERROR_STATE_COLUMN: usize = 0;

/// Identifies an input unit. Sixteen bits halve the memory of a large corpus's patterns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct InputId(pub u16);

/// Identifies an output unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct OutputId(pub u16);

impl InputId {
    /// The input for any out-of-vocabulary feature. Its embedding is always zero.
    pub const UNKNOWN: Self = Self(0);

    /// Returns the identifier as an array index.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl OutputId {
    /// Returns the identifier as an array index.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Returns this output's column in the output layer.
    #[inline]
    pub(super) fn column(self) -> usize {
        ERROR_STATE_COLUMN + 1 + self.index()
    }

    /// Returns the output at `column`, or `None` for the column of the error-state head.
    #[inline]
    pub(super) fn from_column(column: usize) -> Option<Self> {
        column.checked_sub(ERROR_STATE_COLUMN + 1).map(|index| Self(index as u16))
    }
}
