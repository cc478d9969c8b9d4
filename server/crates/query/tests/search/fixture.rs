//! Runs a query on a corpus in a string.

use treewright_query::{LazyTree, Match, Query, QueryOptions};
use treewright_syntax::{Document, Format, ReadOptions};

pub fn read_document(format: Format, text: &str) -> Document {
    Document::read(format, text, &ReadOptions::default())
}

pub fn parse_query(query: &str, options: &QueryOptions) -> Query {
    Query::parse(query, options).unwrap_or_else(|error| panic!("{query}: {error}"))
}

/// Returns the matches of `query` in `document`, and asserts that the prefilter accepts their blocks,
/// and that a search of each block finds the same ones.
pub fn collect_matches(query: &str, options: &QueryOptions, document: &Document) -> Vec<Match> {
    let compiled = parse_query(query, options);
    let mut matches = Vec::new();
    for (index, block) in document.blocks().iter().enumerate() {
        let found =
            compiled.find_matches(&document.build_annotation_tree(block)).expect("enough steps");
        assert!(found.is_empty() || compiled.may_match(&block.text), "{query} in {}", block.text);
        let block_matches = compiled.find_block_matches(&LazyTree::new(document, index));
        assert_eq!(block_matches.as_ref(), Ok(&found), "{query} in {}", block.text);
        matches.extend(found);
    }
    matches
}

/// Asserts that each query in `cases` has its count in `document`.
#[track_caller]
pub fn assert_counts(document: &Document, options: &QueryOptions, cases: &[(&str, usize)]) {
    let actual =
        cases.iter().map(|&(query, _)| (query, collect_matches(query, options, document).len()));
    assert_eq!(Vec::from_iter(actual), cases);
}

/// Asserts that each query in `cases` has an error at the given text whose message has the given part.
#[track_caller]
pub fn assert_errors(cases: &[(&str, &str, &str)]) {
    for &(query, marked_text, message_part) in cases {
        let error = Query::parse(query, &QueryOptions::default()).expect_err(query);
        assert_eq!(&query[error.range.to_range()], marked_text, "{query}: {error}");
        assert!(error.message.contains(message_part), "{query}: {error}");
    }
}

pub fn choose<T: Copy>(random: &mut fastrand::Rng, values: &[T]) -> T {
    values[random.usize(..values.len())]
}
