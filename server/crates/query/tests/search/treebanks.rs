//! Compares match counts on public treebanks with those of Stanford Tregex and of Grew.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use treewright_query::{LazyTree, QueryOptions};
use treewright_syntax::{AnnotationTree, Document, Format};

use crate::fixture::{parse_query, read_document};

fn get_shared_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared").join(relative_path)
}

fn read_file(path: &Path) -> String {
    fs::read_to_string(path).expect("readable file")
}

fn build_trees(document: &Document) -> impl Iterator<Item = AnnotationTree<'_>> {
    document.blocks().iter().map(|block| document.build_annotation_tree(block))
}

/// Returns the numbers of matches and of sentences with a match.
fn count_matches(query: &str, options: &QueryOptions, trees: &[AnnotationTree]) -> (usize, usize) {
    let query = parse_query(query, options);
    let counts: Vec<usize> = (trees.par_iter().filter(|tree| query.may_match(tree.text())))
        .map(|tree| query.find_matches(tree).expect("enough steps").len())
        .filter(|&count| count > 0)
        .collect();
    (counts.iter().sum(), counts.len())
}

/// Returns the number of matches that a search finds, which reads outlines instead of trees.
fn count_block_matches(query: &str, documents: &[Document]) -> usize {
    let query = parse_query(query, &QueryOptions::default());
    let count_in_document = |document: &Document| -> usize {
        let trees = (0..document.blocks().len()).map(|index| LazyTree::new(document, index));
        trees.map(|tree| query.find_block_matches(&tree).expect("enough steps").len()).sum()
    };
    documents.par_iter().map(count_in_document).sum()
}

/// Asserts that `compute_counts` returns the counts in each row of `table_path` for its query.
fn assert_table(table_path: &str, compute_counts: impl Fn(&str) -> Vec<usize>) {
    let table = read_file(&get_shared_path(table_path));
    let mut mismatches = Vec::new();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let expected: Vec<usize> =
            cells[3..].iter().map(|cell| cell.parse().expect("count")).collect();
        let actual = compute_counts(cells[2]);
        if actual != expected {
            mismatches.push(format!("{}: expected {expected:?}, found {actual:?}", cells[2]));
        }
    }
    assert!(table.lines().count() > 1 && mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn tregex_counts_equal_those_of_the_original() {
    let entries = fs::read_dir(get_shared_path("data/craft/dev")).expect("readable directory");
    let documents: Vec<Document> = entries
        .map(|entry| read_document(Format::Brackets, &read_file(&entry.expect("entry").path())))
        .collect();
    let trees: Vec<_> = documents.iter().flat_map(build_trees).collect();
    assert_table("oracles/tregex.tsv", |pattern| {
        let (node_count, sentence_count) = count_matches(pattern, &QueryOptions::default(), &trees);
        let options = QueryOptions { all_matches: true, ..QueryOptions::default() };
        assert_eq!(count_block_matches(pattern, &documents), node_count, "{pattern}");
        vec![node_count, count_matches(pattern, &options, &trees).0, sentence_count]
    });
}

#[test]
#[ignore = "needs ../shared"]
fn grew_counts_equal_those_of_the_original() {
    let document =
        read_document(Format::Conllu, &read_file(&get_shared_path("data/ewt/dev.conllu")));
    let trees: Vec<_> = build_trees(&document).collect();
    assert_table("oracles/grew.tsv", |request| {
        let count = |enhanced| {
            count_matches(request, &QueryOptions { enhanced, ..QueryOptions::default() }, &trees).0
        };
        vec![count(false), count(true)]
    });
}
