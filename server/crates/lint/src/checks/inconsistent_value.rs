//! The `inconsistent-value` check: a lemma, tag or feature that the corpus nearly never has there.

mod finding;
mod lint;
mod observation;
pub(crate) mod overlap;
mod statistics;

pub use finding::CODE;
pub(crate) use lint::DESCRIPTOR;
