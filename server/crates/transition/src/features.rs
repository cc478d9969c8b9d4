//! Feature extraction for the labelling tasks, and the encodings that feature functions share. The
//! features of action rules are defined by each transition system.

pub(crate) mod class;
pub(crate) mod context_words;
pub(crate) mod count_bucket;
pub(crate) mod encoder;
pub(crate) mod function_tags;
pub(crate) mod morphological_action;
pub(crate) mod morphology;
pub(crate) mod sense;
pub(crate) mod symbol_set;
