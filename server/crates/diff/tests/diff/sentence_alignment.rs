//! Which sentences of two corpora correspond.

use treewright_diff::{CorpusAlignment, SentenceGroup};
use treewright_syntax::{Document, Format};

use crate::documents::read_document;

/// Reads sentences that are each written as `id: words`, or as `words` alone. A word may be
/// followed by `/` and its class.
fn read_sentences(sentences: &[&str]) -> Document {
    let mut text = String::new();
    for sentence in sentences {
        let mut words = *sentence;
        if let Some((id, remainder)) = sentence.split_once(": ") {
            text += &format!("# sent_id = {id}\n");
            words = remainder;
        }
        for (index, word) in words.split(' ').enumerate() {
            let (form, class) = word.split_once('/').unwrap_or((word, "X"));
            text += &format!("{}\t{form}\t_\t{class}\t_\t_\t_\t_\t_\t_\n", index + 1);
        }
        text.push('\n');
    }
    read_document(Format::Conllu, &text)
}

/// Returns each group as its old indices, `>` and its new indices, with `*` if it is moved.
fn align_texts(old: &[&str], new: &[&str]) -> String {
    let [old, new] = [old, new].map(read_sentences);
    let format_group = |SentenceGroup { old, new, is_moved }| {
        let [old, new] =
            [old, new].map(|range| range.map(|index| index.to_string()).collect::<String>());
        format!("{old}>{new}{}", if is_moved { "*" } else { "" })
    };
    let groups = CorpusAlignment::new([&old], [&new]).groups;
    groups.into_iter().map(format_group).collect::<Vec<_>>().join(" ")
}

#[test]
fn equal_texts_are_paired_by_id_and_otherwise_in_order() {
    assert_eq!(align_texts(&["a: go", "b: go"], &["b: go", "a: go"]), "1>0* 0>1");
    assert_eq!(align_texts(&["go", "go"], &["stop", "go", "go"]), ">0 0>1 1>2");
}

#[test]
fn equal_texts_are_distinguished_by_their_annotation() {
    assert_eq!(align_texts(&["go/A", "go/B", "go/C"], &["go/A", "go/C"]), "0>0 1> 2>1");
    assert_eq!(align_texts(&["go/A", "go/B"], &["go/B", "go/C"]), "0>0 1>1");
}

#[test]
fn text_takes_precedence_over_id_and_ignores_word_boundaries() {
    assert_eq!(align_texts(&["1: go", "2: can not"], &["1: cannot"]), "0> 1>0");
}

#[test]
fn different_texts_are_paired_by_id_by_similarity_or_by_index() {
    assert_eq!(align_texts(&["a: go", "b: stop"], &["b: halt"]), "0> 1>0");
    assert_eq!(align_texts(&["the dog barked"], &["yes", "the dogs barked"]), ">0 0>1");
    assert_eq!(align_texts(&["go"], &["run"]), "0>0");
    assert_eq!(align_texts(&["a: go"], &["b: run"]), ">0 0>");
    assert_eq!(align_texts(&["go"], &["run", "stop"]), ">0 >1 0>");
}

#[test]
fn split_and_merged_sentences_are_groups() {
    let (whole, parts) = (["x", "a: b c d", "y"], ["x", "a: b", "c", "e: d", "y"]);
    assert_eq!(align_texts(&whole, &parts), "0>0 1>123 2>4");
    assert_eq!(align_texts(&parts, &whole), "0>0 123>1 4>2");
}

#[test]
fn only_the_sentence_that_leaves_the_order_is_moved() {
    assert_eq!(align_texts(&["a", "b", "c", "d"], &["b", "c", "d", "a"]), "1>0 2>1 3>2 0>3*");
}

#[test]
fn empty_corpus_leaves_every_sentence_unmatched() {
    assert_eq!(align_texts(&["go"], &[]), "0>");
    assert_eq!(align_texts(&[], &["go"]), ">0");
}

#[test]
fn one_change_among_thousands_of_identical_sentences_is_one_change() {
    let old = vec!["go"; 5000];
    let mut new = old.clone();
    new[2500] = "go/V";
    let [old, new] = [old, new].map(|sentences| read_sentences(&sentences));
    let alignment = CorpusAlignment::new([&old], [&new]);
    let diffs = alignment.collect_diffs();
    let changes: Vec<_> = (diffs.iter())
        .flat_map(|diff| {
            diff.changes.iter().map(|change| (diff.group.new.start, change.describe()))
        })
        .collect();
    assert_eq!(changes, [(2500, "upos of “go”: X → V".into())]);
}
