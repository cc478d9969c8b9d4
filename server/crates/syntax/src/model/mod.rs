//! Format-independent data: sentences, trees and actions.

pub(crate) mod action;
pub(crate) mod empty_element;
pub(crate) mod limits;
pub(crate) mod name_kind;
pub(crate) mod phrase_matching;
pub(crate) mod sentence;
pub(crate) mod structure;
pub(crate) mod surface;
pub(crate) mod traversal;
pub(crate) mod tree;
pub(crate) mod word_morphology;
