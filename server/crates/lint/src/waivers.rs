//! Findings that a project has accepted. A waiver only hides its finding: it has no effect on the
//! rule index or on training.

pub(crate) mod file;
pub(crate) mod index;
pub(crate) mod key;
pub(crate) mod position;
pub(crate) mod writer;
