//! Trained classifiers, the networks inside them, and their file format.

pub(crate) mod classifier;
pub(crate) mod classifier_set;
pub(crate) mod file;
pub(crate) mod lexicon;
pub(crate) mod network;
pub(crate) mod predictor;
pub(crate) mod preset;
pub(crate) mod schema;
pub(crate) mod sentence_key;
pub(crate) mod sparse_network;
pub(crate) mod vocabulary;
