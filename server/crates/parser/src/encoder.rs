//! The sentence encoder: a network that reads the whole sentence, and whose scores are added to the
//! window network's on sentences that were not trained on.

pub(crate) mod annotation_scorer;
pub(crate) mod batches;
pub(crate) mod class_scores;
pub(crate) mod examples;
pub(crate) mod features;
pub(crate) mod held_out;
pub(crate) mod limits;
pub(crate) mod pointers;
pub(crate) mod rescorer;
pub(crate) mod schedule;
pub(crate) mod schema;
pub(crate) mod scorer;
pub(crate) mod sentence_encoder;
pub(crate) mod trainer;
pub(crate) mod training_loop;
pub(crate) mod update;
pub(crate) mod vocabulary;
pub(crate) mod word_vectors;
