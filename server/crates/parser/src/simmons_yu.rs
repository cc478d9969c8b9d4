//! The 1990 preset: the network of Simmons and Yu, with binary symbol codes and logistic units.

pub(crate) mod codebook;
pub(crate) mod compatibility;
pub(crate) mod encoding;
pub(crate) mod network;
pub(crate) mod trainer;
