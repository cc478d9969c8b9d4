//! Finds the field at a cursor, even while that field is partly typed or still empty.

pub(crate) mod context;
pub(crate) mod lookup;
