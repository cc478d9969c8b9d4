//! Tregex patterns and Grew requests, as two front ends of one matcher over annotation trees.

mod binding;
mod budget;
mod counting;
mod error;
mod grew;
mod language;
mod lexing;
mod matcher;
mod options;
mod prefilter;
mod query;
mod regex;
mod regex_dialects;
mod regex_literals;
mod rewrite;
mod search;
mod tree_source;
mod tregex;
mod value_pattern;

pub use binding::{Match, MatchedEdge, MatchedNode, Names};
pub use counting::{CountKey, CountKeyError, CountTable};
pub use error::{QueryError, StepLimitError};
pub use grew::feature::get_feature_value;
pub use grew::lexer::{GrewLexer, GrewToken};
pub use language::Language;
pub use options::QueryOptions;
pub use query::Query;
pub use regex::{GroupRanges, Regex};
pub use rewrite::error::{RewriteError, RewriteErrorKind, RuleId};
pub use rewrite::match_fix::MatchFix;
pub use rewrite::rewriter::{Rewrite, RewriteOptions};
pub use rewrite::script::Script;
pub use search::{
    BlockLocation, LanguageError, SearchError, SentenceMatches, check_language, search_documents,
};
pub use tree_source::{LazyTree, TreeSource};
pub use tregex::label::get_node_label;
