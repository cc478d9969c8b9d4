//! Runs the table of CorpusSearch equivalents in the manual on the tree that precedes it.

use treewright_query::QueryOptions;
use treewright_syntax::Format;

use crate::fixture::{assert_counts, read_document};

#[test]
fn each_corpussearch_equivalent_has_its_documented_count() {
    let page = include_str!("../../../../../docs/corpussearch.md");
    let tree = page.split("```").nth(1).expect("a code block");
    let rows: Vec<(String, usize)> = (page.lines().filter(|line| line.starts_with("| `")))
        .map(|line| {
            let cells = Vec::from_iter(line.trim_matches('|').split(" | ").map(str::trim));
            (cells[1].trim_matches('`').replace("\\|", "|"), cells[2].parse().expect("a count"))
        })
        .collect();
    let cases = Vec::from_iter(rows.iter().map(|(pattern, count)| (pattern.as_str(), *count)));
    assert!(!cases.is_empty());
    assert_counts(&read_document(Format::Brackets, tree), &QueryOptions::default(), &cases);
}
