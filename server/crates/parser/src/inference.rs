//! Parsing, tagging and ranking with trained classifiers, and the calibration of confidences.

pub(crate) mod action_scorer;
pub(crate) mod calibration;
pub(crate) mod class_revision;
pub(crate) mod empty_elements;
pub(crate) mod logistic_regression;
pub(crate) mod morphology;
pub(crate) mod morphology_rescorer;
pub(crate) mod parse;
pub(crate) mod parse_builder;
pub(crate) mod proposal;
pub(crate) mod ranking;
pub(crate) mod request;
pub(crate) mod search;
pub(crate) mod segmentation;
pub(crate) mod tagging;
pub(crate) mod word_labels;
