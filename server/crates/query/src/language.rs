//! The query languages, and the kind of tree that each one searches.

use treewright_syntax::TreeKind;

use crate::grew::lexer::GrewLexer;
use crate::grew::parser::ITEM_KEYWORDS;

/// A query language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// Tregex patterns, for phrase structure.
    Tregex,
    /// Grew requests, for dependencies.
    Grew,
}

impl Language {
    /// Returns Grew if `query` starts with an item such as `pattern {`, and otherwise Tregex.
    pub fn detect(query: &str) -> Self {
        let mut lexer = GrewLexer::new(query);
        let is_item =
            ITEM_KEYWORDS.iter().any(|keyword| lexer.consume(keyword)) && lexer.is_at("{");
        if is_item { Self::Grew } else { Self::Tregex }
    }

    /// Returns the kind of tree that a query in this language can match.
    pub fn tree_kind(self) -> TreeKind {
        match self {
            Self::Tregex => TreeKind::Phrases,
            Self::Grew => TreeKind::Dependencies,
        }
    }
}
