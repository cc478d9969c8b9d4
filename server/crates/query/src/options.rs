//! The options that a query is compiled with.

use std::collections::BTreeMap;

/// The options of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryOptions {
    /// If true, each assignment of a Tregex pattern is a match. Otherwise only the first one for
    /// each root node is. Each assignment of a Grew request is always a match.
    pub all_matches: bool,
    /// If true, a Grew request also sees DEPS and empty nodes.
    pub enhanced: bool,
    /// The labels or basic categories of the subtrees that a Tregex pattern does not see.
    pub skipped_labels: Vec<String>,
    /// The lists that `$name` refers to, where a label or value is expected.
    pub word_lists: BTreeMap<String, Vec<String>>,
    /// The maximum number of steps for one sentence.
    pub max_steps: u64,
}

impl Default for QueryOptions {
    fn default() -> Self {
        Self {
            all_matches: false,
            enhanced: false,
            skipped_labels: Vec::new(),
            word_lists: BTreeMap::new(),
            max_steps: 20_000_000,
        }
    }
}
