//! Candidates from the corpus for the values of attributes, such as lemmas and features.
//!
//! No index of their values is kept. Each request reads a bounded sample of the corpus: sentences
//! with the same word, sentences with each continuation of the typed text, and evenly spaced ones.

use std::cmp::Reverse;

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};
use treewright_base::normalize_text;
use treewright_syntax::{AnnotationTree, AttributeKind, Block, Document, NodeId, Word};
use treewright_workspace::Corpus;

use crate::names::visit_node_names;

/// The maximum number of blocks in each of the three parts of the sample.
const SAMPLE_SIZE: usize = 100;

/// The maximum number of candidates.
const MAX_VALUE_COUNT: usize = 100;

/// The field to complete.
pub(super) struct ValueQuery<'a> {
    /// The word that has the field.
    pub word: Word,
    pub kind: AttributeKind,
    /// The name of the attribute, or `None` to complete that name.
    pub scope: Option<&'a str>,
    /// The text of the field before the cursor.
    pub typed_text: &'a str,
    /// The block with the field, and the field's offset in it. Its own node is not counted.
    pub location: (&'a Block, usize),
}

/// The numbers of occurrences of a value on words with the same form and class, with the same form,
/// with the same class, and on all words.
type Evidence = [usize; 4];

/// Returns the values that the corpus has for the field of `query`, as they are written. Those of
/// the most similar words come first.
pub(super) fn rank_values(corpus: &Corpus, query: &ValueQuery<'_>) -> Vec<String> {
    let mut evidence_by_value: FxHashMap<String, Evidence> = FxHashMap::default();
    let typed_text = query.typed_text.to_lowercase();
    for (document, block) in sample_blocks(corpus, query) {
        let tree = document.build_annotation_tree(block);
        let (field_block, field_offset) = query.location;
        let own_node = tree.find_node_at(field_offset).filter(|_| std::ptr::eq(block, field_block));
        for &node in tree.nodes().iter().filter(|&&node| Some(node) != own_node) {
            visit_node_names(&tree, node, |occurrence, _| {
                if occurrence.kind != query.kind || occurrence.scope != query.scope {
                    return;
                }
                let text = &block.text[occurrence.range.to_range()];
                let evidence = compare_words(&tree, node, query.word);
                // Another word's lemma is relevant only once its start is typed.
                let is_relevant = query.kind != AttributeKind::Lemma
                    || evidence[1] > 0
                    || !typed_text.is_empty() && text.to_lowercase().starts_with(&typed_text);
                if is_relevant {
                    let total = evidence_by_value.entry(text.into()).or_default();
                    *total = std::array::from_fn(|index| total[index] + evidence[index]);
                }
            });
        }
    }
    let mut ranking: Vec<_> = evidence_by_value.into_iter().collect();
    ranking.sort_by_cached_key(|(value, evidence)| {
        (!value.to_lowercase().starts_with(&typed_text), Reverse(*evidence), value.clone())
    });
    ranking.into_iter().take(MAX_VALUE_COUNT).map(|(value, _)| value).collect()
}

/// Returns the evidence that one value on `node` gives for `word`.
fn compare_words(tree: &AnnotationTree<'_>, node: NodeId, word: Word) -> Evidence {
    let get_value = |kind| tree.get_value(node, kind).map(normalize_text);
    let has_form = get_value(AttributeKind::Form).is_some_and(|form| form == word.form.as_str());
    let has_class = get_value(tree.class_kind())
        .zip(word.class)
        .is_some_and(|(left, right)| left == right.as_str());
    [has_form && has_class, has_form, has_class, true].map(usize::from)
}

/// Returns the distinct blocks from which the candidates for `query` are collected.
fn sample_blocks<'a>(corpus: &'a Corpus, query: &ValueQuery<'_>) -> Vec<(&'a Document, &'a Block)> {
    let blocks: Vec<(&Document, &Block)> = (corpus.files().map(|file| &file.document))
        .flat_map(|document| document.blocks().iter().map(move |block| (document, &**block)))
        .collect();
    let has_word = |&index: &usize| {
        let mut words = blocks[index].1.sentence.iter().flat_map(|sentence| &sentence.words);
        words.any(|word| word.form == query.word.form)
    };
    let mut indices: Vec<usize> = (0..blocks.len()).filter(has_word).take(SAMPLE_SIZE).collect();
    indices.extend((0..blocks.len()).step_by(blocks.len().div_ceil(SAMPLE_SIZE).max(1)));
    let prefix = match query.scope {
        Some(name) if !name.is_empty() => format!("{name}={}", query.typed_text),
        _ => query.typed_text.into(),
    };
    if !prefix.is_empty() {
        let (finder, mut seen) = (Finder::new(&prefix), FxHashSet::default());
        let has_new_continuation = |&index: &usize| {
            let seen_count = seen.len();
            seen.extend(iter_continuations(&blocks[index].1.text, &finder));
            seen.len() > seen_count
        };
        indices.extend((0..blocks.len()).filter(has_new_continuation).take(SAMPLE_SIZE));
    }
    indices.sort_unstable();
    indices.dedup();
    indices.into_iter().map(|index| blocks[index]).collect()
}

/// Returns the letters and digits after each match of `finder` that starts a word of `text`.
fn iter_continuations<'a>(text: &'a str, finder: &Finder<'_>) -> impl Iterator<Item = &'a str> {
    (finder.find_iter(text.as_bytes()))
        .filter(|&start| !text[..start].ends_with(char::is_alphanumeric))
        .filter_map(|start| {
            let rest = &text[start + finder.needle().len()..];
            rest.split(|character: char| !character.is_alphanumeric()).next()
        })
}
