//! The column that contains the classes of a corpus.

use serde::{Deserialize, Serialize};

use crate::annotation::attribute::AttributeKind;

/// The UPOS values of Universal Dependencies.
pub const UNIVERSAL_TAGS: [&str; 17] = [
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
];

/// The CoNLL-U column that contains the classes. The serialized names are stored in model files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassColumn {
    /// The universal part-of-speech tag.
    #[default]
    #[serde(rename = "upos")]
    Upos,
    /// The language-specific tag.
    #[serde(rename = "xpos")]
    Xpos,
}

impl ClassColumn {
    /// Returns the kind of the attribute that the column holds.
    pub fn to_attribute_kind(self) -> AttributeKind {
        match self {
            Self::Upos => AttributeKind::Upos,
            Self::Xpos => AttributeKind::Xpos,
        }
    }
}
