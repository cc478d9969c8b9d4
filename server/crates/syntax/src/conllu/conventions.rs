//! The conventions of a CoNLL-U corpus that a parser's output follows.

use serde::{Deserialize, Serialize};
use treewright_base::Symbol;

use crate::conllu::class_column::ClassColumn;

/// The properties of a CoNLL-U corpus that its rules do not record. They are stored in model files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConlluConventions {
    /// The column of the classes.
    #[serde(rename = "class_column")]
    pub class_column: ClassColumn,
    /// The most frequent DEPREL of a root.
    #[serde(rename = "root_relation")]
    pub root_relation: Symbol,
}
