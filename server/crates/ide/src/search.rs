//! Searches with Tregex and Grew, and helps to write their queries.

pub mod completion;
pub mod corpus_search;
pub mod excerpt;
pub mod query_file;
mod quoting;
pub mod similar_query;
