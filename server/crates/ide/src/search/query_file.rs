//! The kinds of query files and rewrite scripts, and their syntax errors.

use std::path::Path;

use treewright_base::TextRange;
use treewright_query::{GrewLexer, Language, Query, QueryError, QueryOptions, Script};

/// The content of a query file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueryFileKind {
    /// The language of its patterns.
    pub language: Language,
    /// Whether it is a rewrite script, and not a single query.
    pub is_script: bool,
}

impl QueryFileKind {
    /// Returns the kind that the editor's `language_id` names, or else the extension of `path`.
    pub fn detect(language_id: &str, path: &Path) -> Option<Self> {
        Self::from_name(language_id).or_else(|| Self::from_name(path.extension()?.to_str()?))
    }

    /// Returns the first syntax error in `text`. A blank file has none.
    pub fn find_syntax_error(self, text: &str, options: &QueryOptions) -> Option<QueryError> {
        match self.language {
            _ if text.trim().is_empty() => None,
            language if self.is_script => Script::parse(language, text, options).err(),
            Language::Tregex => {
                Query::parse_tregex(text, TextRange::new(0, text.len()), options).err()
            }
            Language::Grew if Language::detect(text) == Language::Grew => {
                Query::parse(text, options).err()
            }
            Language::Grew => Some(GrewLexer::new(text).create_error("`pattern {`")),
        }
    }

    fn from_name(name: &str) -> Option<Self> {
        let (language, is_script) = match name {
            "tregex" => (Language::Tregex, false),
            "tsurgeon" => (Language::Tregex, true),
            "grew" | "req" => (Language::Grew, false),
            "grs" => (Language::Grew, true),
            _ => return None,
        };
        Some(Self { language, is_script })
    }
}
