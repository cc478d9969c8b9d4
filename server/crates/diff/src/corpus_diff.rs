//! Lists every change between two versions of a corpus.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use treewright_base::TextRange;
use treewright_syntax::{AnnotationTree, AttributeKind, Document, NodeId};

use crate::change::Change;
use crate::differences::{Difference, Field, collect_differences};
use crate::sentence_alignment::key::{SentenceKey, concatenate_forms};
use crate::sentence_alignment::{SentenceGroup, align_sentences};
use crate::sentence_source::{SentenceSource, collect_sentences};
use crate::sequence_diff::Region;
use crate::tree_alignment::{TreeAlignment, align_trees, align_word_ranges};

/// The number of words by which a sentence is identified in a list.
const MAX_TITLE_WORDS: usize = 12;

/// The sentences of an old and a new corpus, and their correspondence.
#[derive(Debug)]
pub struct CorpusAlignment<'a> {
    /// The old sentences.
    pub old: Vec<SentenceSource<'a>>,
    /// The new sentences.
    pub new: Vec<SentenceSource<'a>>,
    /// The corresponding sentences, in the new order.
    pub groups: Vec<SentenceGroup>,
}

/// The changes in one group of corresponding sentences.
#[derive(Clone, Debug)]
pub struct SentenceDiff<'a> {
    /// The old sentences: none, one, or the parts of a merged sentence.
    pub old: &'a [SentenceSource<'a>],
    /// The new sentences: none, one, or the parts of a split sentence.
    pub new: &'a [SentenceSource<'a>],
    /// The indices of those sentences.
    pub group: &'a SentenceGroup,
    /// The changes, of which there is at least one.
    pub changes: Vec<Change>,
}

impl<'a> CorpusAlignment<'a> {
    /// Aligns the sentences of `old` and `new`. A sentence may be in a different document.
    pub fn new(
        old: impl IntoIterator<Item = &'a Document>,
        new: impl IntoIterator<Item = &'a Document>,
    ) -> Self {
        let (old, new) = (collect_sentences(old), collect_sentences(new));
        let [old_keys, new_keys] = [&old, &new].map(|sources| {
            sources.par_iter().copied().map(SentenceKey::from_source).collect::<Vec<_>>()
        });
        Self { groups: align_sentences(&old_keys, &new_keys), old, new }
    }

    /// Returns the groups that have changes. Layout and renumbering are not changes.
    pub fn collect_diffs(&self) -> Vec<SentenceDiff<'_>> {
        let diffs = self.groups.par_iter().map(|group| {
            let (old, new) = (&self.old[group.old.clone()], &self.new[group.new.clone()]);
            SentenceDiff { old, new, group, changes: collect_changes(old, new, group.is_moved) }
        });
        diffs.filter(|diff| !diff.changes.is_empty()).collect()
    }
}

impl<'a> SentenceDiff<'a> {
    /// Returns the first new sentence, or else the old one.
    pub fn get_first_sentence(&self) -> SentenceSource<'a> {
        *self.new.first().unwrap_or_else(|| &self.old[0])
    }

    /// Returns the ID and the first words of the first sentence.
    pub fn format_title(&self) -> String {
        let tree = self.get_first_sentence().build_tree();
        let words = format_words(&tree, MAX_TITLE_WORDS);
        match tree.find_sentence_id() {
            Some(id) => format!("{}: {words}", id.value),
            None => words,
        }
    }

    /// Returns the sentence that shows `change`, and the range in its document. The sentence is an
    /// old one only if it has been removed.
    pub fn locate_change(&self, change: &Change) -> (SentenceSource<'a>, TextRange) {
        let source = *self.new.get(change.part_indices[1]).unwrap_or_else(|| &self.old[0]);
        let range = change.range.map(|range| range.offset_by(source.offset()));
        (source, range.unwrap_or_else(|| source.content_range()))
    }
}

/// Returns each distinct [`Change::summary`] in `diffs` with its count, most frequent first.
pub fn count_change_kinds<'a>(diffs: &'a [SentenceDiff<'_>]) -> Vec<(&'a str, usize)> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for change in diffs.iter().flat_map(|diff| &diff.changes) {
        *counts.entry(&change.summary).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_unstable_by_key(|&(summary, count)| (Reverse(count), summary));
    counts
}

/// Returns the changes from the tree `old` to the tree `new`.
pub fn collect_tree_changes(old: &AnnotationTree<'_>, new: &AnnotationTree<'_>) -> Vec<Change> {
    describe_differences([old, new], &align_trees(old, new), |_| true)
}

fn collect_changes(
    old: &[SentenceSource<'_>],
    new: &[SentenceSource<'_>],
    is_moved: bool,
) -> Vec<Change> {
    let format_sentences = |sources: &[SentenceSource<'_>]| {
        let texts = sources.iter().map(|source| format_words(&source.build_tree(), usize::MAX));
        texts.reduce(|left, right| format!("{left} ‖ {right}"))
    };
    let describe_group =
        |verb| Change::from_sentence(verb, [format_sentences(old), format_sentences(new)]);
    let mut changes = Vec::new();
    if is_moved {
        changes.push(Change::from_sentence("moved", [None, None]));
    }
    match (old, new) {
        ([], _) => changes.push(describe_group("added")),
        (_, []) => changes.push(describe_group("removed")),
        (&[old], &[new]) => changes.extend(compare_sentences(old, new)),
        (&[whole], parts) => {
            changes.push(describe_group("split"));
            changes.extend(compare_parts(whole, parts, 0));
        }
        (parts, wholes) => {
            changes.push(describe_group("merged"));
            changes.extend(compare_parts(wholes[0], parts, 1));
        }
    }
    changes
}

fn compare_sentences(old: SentenceSource<'_>, new: SentenceSource<'_>) -> Vec<Change> {
    if old.content() == new.content() {
        return Vec::new();
    }
    let mut changes = collect_tree_changes(&old.build_tree(), &new.build_tree());
    let comments = [old, new].map(SentenceSource::collect_outer_comments);
    if comments[0] != comments[1] {
        changes.push(Change::from_comments(comments));
    }
    // The tree of a block with a syntax error lacks the text that cannot be read.
    let error_counts = [old, new].map(|source| source.block().errors.len());
    let has_unread_change =
        error_counts[0] != error_counts[1] || error_counts[0] > 0 && !old.has_same_tokens(new);
    if changes.is_empty() && has_unread_change {
        changes.push(Change::from_sentence("edited", [None, None]));
    }
    changes
}

/// Compares each of `parts` with its words in `whole`. `whole_side` is 0 if `whole` is the old
/// sentence, and 1 if it is the new one.
fn compare_parts(
    whole: SentenceSource<'_>,
    parts: &[SentenceSource<'_>],
    whole_side: usize,
) -> Vec<Change> {
    let whole = whole.build_tree();
    let mut changes = Vec::new();
    let (mut words, mut part_length, mut whole_length) = (0..0, 0, 0);
    let get_length = |tree: &AnnotationTree<'_>, word| {
        concatenate_forms(tree.get_value(word, AttributeKind::Form)).len()
    };
    for (part_index, part) in parts.iter().map(|part| part.build_tree()).enumerate() {
        part_length += part.words().iter().map(|&word| get_length(&part, word)).sum::<usize>();
        words.start = words.end;
        while whole_length < part_length && words.end < whole.words().len() {
            whole_length += get_length(&whole, whole.words()[words.end]);
            words.end += 1;
        }
        let mut sides = [(&whole, words.clone()), (&part, 0..part.words().len())];
        sides.rotate_left(whole_side);
        let [(old, old_words), (new, new_words)] = sides;
        let alignment = align_word_ranges(old, new, Region { old: old_words, new: new_words });
        let is_in_part = |difference: &Difference| {
            let node = [difference.old_node, difference.new_node][whole_side];
            node.is_none_or(|node| belongs_to_part(&whole, node, &words))
        };
        for mut change in describe_differences([old, new], &alignment, is_in_part) {
            change.part_indices[1 - whole_side] = part_index;
            changes.push(change);
        }
    }
    changes
}

/// Returns whether `node` of `whole` is compared with the part that has `words`. A node that spans
/// several parts belongs to the first.
fn belongs_to_part(whole: &AnnotationTree<'_>, node: NodeId, words: &Range<usize>) -> bool {
    let start = whole.get_tokens(node).start as usize;
    words.contains(&start.min(whole.words().len().saturating_sub(1)))
}

/// Describes the differences between `trees` that `is_selected` accepts. A removed node is located
/// at the next node that remains.
fn describe_differences(
    trees: [&AnnotationTree<'_>; 2],
    alignment: &TreeAlignment,
    is_selected: impl Fn(&Difference) -> bool,
) -> Vec<Change> {
    let [old, new] = trees;
    let find_successor = |node: NodeId| {
        let later_nodes = old.nodes()[old.get_position(node)?..].iter();
        later_nodes.copied().find_map(|node| alignment.get_new_node(node))
    };
    let mut located: Vec<(NodeId, Difference)> = Vec::new();
    for difference in collect_differences(old, new, alignment).into_iter().filter(is_selected) {
        let anchor = (difference.new_node.or_else(|| find_successor(difference.old_node?)))
            .or(new.nodes().last().copied());
        located.push((anchor.unwrap_or(NodeId::SENTENCE), difference));
    }
    // The changes of one node are in the order of the CoNLL-U columns.
    located.sort_by_key(|(anchor, difference)| {
        let column = match &difference.field {
            Field::Attribute(key) => Some((key.kind, false)),
            Field::Parent | Field::Position => Some((AttributeKind::Head, false)),
            Field::EnhancedArc => Some((AttributeKind::Relation, true)),
            Field::Node(_) | Field::Tokenization => None,
        };
        (new.get_position(*anchor), column)
    });
    let describe_difference =
        |(anchor, difference)| Change::from_difference(trees, difference, anchor);
    located.into_iter().map(describe_difference).collect()
}

/// Returns at most `max_count` forms of `tree`, or its first line if it has no words.
fn format_words(tree: &AnnotationTree<'_>, max_count: usize) -> String {
    let forms = tree.words().iter().filter_map(|&word| tree.get_value(word, AttributeKind::Form));
    let mut forms: Vec<&str> = forms.take(max_count).collect();
    if tree.words().len() > max_count {
        forms.push("…");
    } else if forms.is_empty() {
        forms.extend(tree.text().trim().lines().next());
    }
    forms.join(" ")
}
