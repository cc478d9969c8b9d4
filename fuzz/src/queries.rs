//! The properties of the Tregex and Grew parsers, and of matching what they accept.

use std::sync::LazyLock;

use treewright_base::TextRange;
use treewright_query::{GrewLexer, LazyTree, Query, QueryError, QueryOptions};
use treewright_syntax::{Document, Format, ReadOptions};

static DOCUMENTS: LazyLock<[Document; 2]> = LazyLock::new(|| {
    let brackets = "( (S (NP-SBJ-1 (DT the) (NN cafe\u{301})) (VP (VBD shut) (NP (-NONE- *-1))) (-LRB- -LRB-)))";
    let conllu = "# text = a\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\ta\tNOUN\t_\tCase=Nom\t2\tnsubj:pass\t2:nsubj\t_\n\
                  2\tb\tb\tVERB\t_\t_\t0\troot\t0:root\tN=2\n2.1\tc\t_\t_\t_\t_\t_\t_\t2:conj\t_\n";
    [(Format::Brackets, brackets), (Format::Conllu, conllu)]
        .map(|(format, text)| Document::read(format, text, &ReadOptions::default()))
});

pub fn check_tregex_pattern(text: &str) {
    check_query(
        text,
        Query::parse_tregex(text, TextRange::new(0, text.len()), &build_options(text)),
    );
}

pub fn check_grew_request(text: &str) {
    check_query(text, Query::parse_grew(&mut GrewLexer::new(text), &build_options(text)));
}

/// Returns options whose flags vary with the length of `text`.
fn build_options(text: &str) -> QueryOptions {
    let is_set = text.len().is_multiple_of(2);
    QueryOptions {
        all_matches: is_set,
        enhanced: is_set,
        max_steps: 100_000,
        ..QueryOptions::default()
    }
}

/// Asserts that an error lies within `text`, that an outline has the matches of its tree, and that
/// the prefilter rejects no block with a match.
fn check_query(text: &str, result: Result<Query, QueryError>) {
    let query = match result {
        Ok(query) => query,
        Err(error) => return assert!(text.get(error.range.to_range()).is_some(), "{error:?}"),
    };
    for document in &*DOCUMENTS {
        let block = &document.blocks()[0];
        let matches = query.find_matches(&document.build_annotation_tree(block));
        let block_matches = query.find_block_matches(&LazyTree::new(document, 0));
        assert!(matches.is_err() || block_matches == matches);
        assert!(matches.unwrap_or_default().is_empty() || query.may_match(&block.text));
    }
}
