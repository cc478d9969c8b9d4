//! The output formats of `parse`.

use clap::ValueEnum;
use treewright_syntax::Format;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TargetFormat {
    /// A row a word, with its actions
    Wca,
    /// Brackets
    Penn,
    /// CoNLL-U
    Conllu,
    /// An object a line
    Json,
    /// One picture of all the trees
    Svg,
}

impl TargetFormat {
    /// Returns the corpus format that it writes, if any.
    pub fn to_corpus_format(self) -> Option<Format> {
        match self {
            Self::Wca => Some(Format::Wca),
            Self::Penn => Some(Format::Brackets),
            Self::Conllu => Some(Format::Conllu),
            Self::Json | Self::Svg => None,
        }
    }
}
