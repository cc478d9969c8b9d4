//! Parses the compact tree notations that the tests use.

use treewright_base::{Symbol, TokenRange};
use treewright_syntax::{AnnotationTree, AttributeKind, Dependency, Phrase, Tree, Word};

/// Parses `text` such as `(np the/art dog/n ) ran`. Whitespace separates all tokens, and a class
/// follows a slash.
pub fn parse_phrases(text: &str) -> AnnotationTree<'static> {
    let mut words = Vec::new();
    let mut phrases: Vec<Phrase> = Vec::new();
    let mut open_phrases: Vec<usize> = Vec::new();
    for token in text.split_whitespace() {
        if let Some(label) = token.strip_prefix('(') {
            open_phrases.push(phrases.len());
            let range = TokenRange::new(words.len(), 0);
            phrases.push(Phrase { label: label.into(), tags: Symbol::BLANK, words: range });
        } else if token == ")" {
            let index = open_phrases.pop().expect("the brackets are balanced");
            phrases[index].words.end = words.len() as u32;
        } else {
            let mut fields = token.split('/');
            words.push(Word::new(fields.next().unwrap_or_default(), fields.next()));
        }
    }
    AnnotationTree::from_analysis(&words, &Tree::Phrases(phrases), AttributeKind::Class)
}

/// Parses `text` such as `dogs/n/2/agent bark/v/0/root`. Heads are 1-based, as in CoNLL-U.
pub fn parse_dependencies(text: &str) -> AnnotationTree<'static> {
    let mut words = Vec::new();
    let mut arcs = Vec::new();
    for token in text.split_whitespace() {
        let fields: Vec<&str> = token.split('/').collect();
        let head = fields.get(2).and_then(|head| head.parse::<u32>().ok());
        words.push(Word::new(fields[0], fields.get(1).copied()));
        arcs.push(
            head.map(|head| Dependency { head: head.checked_sub(1), relation: fields[3].into() }),
        );
    }
    AnnotationTree::from_analysis(&words, &Tree::Dependencies(arcs), AttributeKind::Class)
}
