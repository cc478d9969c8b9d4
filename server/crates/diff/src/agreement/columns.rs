//! Compares two annotations of a sentence, column by column.

use std::collections::BTreeMap;

use treewright_base::{Matching, normalize_text};
use treewright_syntax::{
    AnnotationTree, AttributeKind, NodeId, NodeKind, TreeKind, collect_coindex_edges,
};

use crate::agreement::confusion::ColumnAgreement;
use crate::change::{UNSPECIFIED, format_entry, get_attribute_name};
use crate::tree_alignment::{TreeAlignment, align_trees};

/// A part of the annotation that has a score. The order is that of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AgreementColumn {
    /// The words with the same form and boundaries.
    Words,
    /// The attributes of this kind on a word, or the function tags of a phrase.
    Attribute(AttributeKind),
    /// HEAD and DEPREL together.
    LabelledArcs,
    /// The entries of DEPS.
    EnhancedArcs,
    /// The phrases with the same words and category.
    Phrases,
    /// The traces and other empty elements with the same form and position.
    EmptyElements,
    /// The edges from antecedents to their traces.
    Coindexation,
}

/// The attributes that every word is expected to have, so that their absence is missing data.
const REQUIRED_KINDS: [AttributeKind; 6] = [
    AttributeKind::Lemma,
    AttributeKind::Class,
    AttributeKind::Sense,
    AttributeKind::Upos,
    AttributeKind::Xpos,
    AttributeKind::Relation,
];

pub(super) type Columns = BTreeMap<AgreementColumn, ColumnAgreement>;

impl AgreementColumn {
    /// Returns the name used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Words => "words",
            Self::Attribute(kind) => get_attribute_name(kind),
            Self::LabelledArcs => "head+deprel",
            Self::EnhancedArcs => "deps",
            Self::Phrases => "phrases",
            Self::EmptyElements => "empty-elements",
            Self::Coindexation => "coindexation",
        }
    }
}

struct SentenceComparison<'a> {
    trees: [&'a AnnotationTree<'a>; 2],
    alignment: TreeAlignment,
    columns: &'a mut Columns,
}

/// Adds the agreement of `first` and `second` to `columns`.
pub(super) fn compare_sentence(
    columns: &mut Columns,
    first: &AnnotationTree<'_>,
    second: &AnnotationTree<'_>,
) {
    let alignment = align_trees(first, second);
    let mut comparison = SentenceComparison { trees: [first, second], alignment, columns };
    comparison.compare_words();
    comparison.compare_phrases();
    comparison.compare_empty_elements();
    comparison.compare_edges();
}

/// Adds each item of `first` to `columns` as one that the second annotator lacks.
pub(super) fn count_missing_sentence(columns: &mut Columns, first: &AnnotationTree<'_>) {
    let mut own_columns = Columns::new();
    compare_sentence(&mut own_columns, first, first);
    for (column, agreement) in own_columns {
        columns.entry(column).or_default().missing_count += agreement.compared_count;
    }
}

impl<'a> SentenceComparison<'a> {
    fn compare_words(&mut self) {
        let [first, second] = self.trees;
        let mut matched_count = 0;
        for &word in first.words() {
            let form = format_label(first, word, AttributeKind::Form);
            let counterpart = (self.alignment.get_new_node(word))
                .filter(|&other| format_label(second, other, AttributeKind::Form) == form);
            matched_count += usize::from(counterpart.is_some());
            for kind in REQUIRED_KINDS {
                let other_label = counterpart.and_then(|other| format_label(second, other, kind));
                self.add_labels(kind, format_label(first, word, kind), other_label);
            }
            self.compare_entries(AttributeKind::Feature, word, counterpart);
            self.compare_heads(word, counterpart);
        }
        self.add_nodes(
            AgreementColumn::Words,
            first.words().len() + second.words().len(),
            matched_count,
        );
    }

    fn compare_heads(&mut self, word: NodeId, counterpart: Option<NodeId>) {
        let [first, second] = self.trees;
        let Some(arc) = first.get_basic_arc(word) else { return };
        let other_arc = counterpart.and_then(|other| second.get_basic_arc(other));
        let head = self.alignment.get_new_node(arc.source);
        for (column, compares_label) in [
            (AgreementColumn::Attribute(AttributeKind::Head), false),
            (AgreementColumn::LabelledArcs, true),
        ] {
            let agreement = self.columns.entry(column).or_default();
            match other_arc {
                Some(other) => {
                    let is_match =
                        head == Some(other.source) && (!compares_label || arc.label == other.label);
                    agreement.add_items(1, usize::from(is_match));
                }
                None => agreement.missing_count += 1,
            }
        }
    }

    /// Compares the phrases by their words and category, and the function tags of those that match.
    fn compare_phrases(&mut self) {
        let [first, second] = self.trees;
        if first.kind() != TreeKind::Phrases {
            return;
        }
        let [phrases, other_phrases] = self.trees.map(|tree| {
            let is_overt_phrase = |&node: &NodeId| {
                tree.get_kind(node) == NodeKind::Phrase && !tree.get_tokens(node).is_empty()
            };
            tree.nodes().iter().copied().filter(is_overt_phrase).collect::<Vec<_>>()
        });
        let build_key = |tree: &'a AnnotationTree<'a>, node| {
            let words = &tree.words()[tree.get_tokens(node).to_range()];
            ([words[0], words[words.len() - 1]], tree.get_value(node, AttributeKind::Category))
        };
        let matching = Matching::from_keys(
            phrases.iter().map(|&node| build_key(first, node)).map(|(words, category)| {
                (words.map(|word| self.alignment.get_new_node(word)), category)
            }),
            (other_phrases.iter().map(|&node| build_key(second, node)))
                .map(|(words, category)| (words.map(Some), category)),
        );
        let matched_count = matching.iter_new_indices().flatten().count();
        self.add_nodes(
            AgreementColumn::Phrases,
            phrases.len() + other_phrases.len(),
            matched_count,
        );
        for (&phrase, index) in phrases.iter().zip(matching.iter_new_indices()) {
            let counterpart = index.map(|index| other_phrases[index]);
            self.compare_entries(AttributeKind::FunctionTag, phrase, counterpart);
            let other = counterpart.or(self.alignment.get_new_node(phrase));
            let other_category =
                other.and_then(|node| format_label(second, node, AttributeKind::Category));
            let category = format_label(first, phrase, AttributeKind::Category);
            self.add_labels(AttributeKind::Category, category, other_category);
        }
    }

    fn compare_empty_elements(&mut self) {
        let [keys, other_keys] = self.trees.map(|tree| {
            let nodes =
                tree.nodes().iter().filter(|&&node| tree.get_kind(node) == NodeKind::EmptyElement);
            let build_key = |&node| {
                let next_word = tree.words().get(tree.get_tokens(node).start as usize).copied();
                (next_word, tree.get_value(node, AttributeKind::Form))
            };
            nodes.map(build_key).collect::<Vec<_>>()
        });
        let translate_word = |word| self.alignment.get_new_node(word);
        let keys = keys.into_iter().map(|(word, form)| (word.map(translate_word), form)).collect();
        let other_keys =
            other_keys.into_iter().map(|(word, form)| (word.map(Some), form)).collect();
        self.compare_keys(AgreementColumn::EmptyElements, keys, other_keys);
    }

    fn compare_edges(&mut self) {
        let enhanced_arcs = self.trees.map(|tree| tree.iter_enhanced_arcs().collect::<Vec<_>>());
        let coindex_edges = self.trees.map(collect_coindex_edges);
        for (column, [edges, other_edges]) in [
            (AgreementColumn::EnhancedArcs, enhanced_arcs),
            (AgreementColumn::Coindexation, coindex_edges),
        ] {
            // The label of a link is its index, which is arbitrary.
            let select_label = |label| (column == AgreementColumn::EnhancedArcs).then_some(label);
            let keys = edges.iter().map(|edge| {
                (
                    [edge.source, edge.target].map(|node| self.alignment.get_new_node(node)),
                    select_label(edge.label),
                )
            });
            let other_keys = other_edges
                .iter()
                .map(|edge| ([edge.source, edge.target].map(Some), select_label(edge.label)));
            self.compare_keys(column, keys.collect(), other_keys.collect());
        }
    }

    fn compare_keys<Key: Ord>(
        &mut self,
        column: AgreementColumn,
        keys: Vec<Key>,
        other_keys: Vec<Key>,
    ) {
        let total_count = keys.len() + other_keys.len();
        let matching = Matching::from_keys(keys.into_iter(), other_keys.into_iter());
        self.add_nodes(column, total_count, matching.iter_new_indices().flatten().count());
    }

    /// Compares all attributes of `kind` as one label. To have none is a label too.
    fn compare_entries(&mut self, kind: AttributeKind, node: NodeId, counterpart: Option<NodeId>) {
        let [first, second] = self.trees;
        let format_entries =
            |tree, node| format_label(tree, node, kind).unwrap_or(UNSPECIFIED.into());
        let other_label = counterpart.map(|other| format_entries(second, other));
        self.add_labels(kind, Some(format_entries(first, node)), other_label);
    }

    fn add_labels(
        &mut self,
        kind: AttributeKind,
        label: Option<String>,
        other_label: Option<String>,
    ) {
        let Some(label) = label else { return };
        let agreement = self.columns.entry(AgreementColumn::Attribute(kind)).or_default();
        match other_label {
            Some(other_label) => agreement.add_labels([label, other_label]),
            None => agreement.missing_count += 1,
        }
    }

    /// Adds `total_count` nodes of both annotators, among which there are `pair_count` equal pairs.
    fn add_nodes(&mut self, column: AgreementColumn, total_count: usize, pair_count: usize) {
        if total_count > 0 {
            self.columns.entry(column).or_default().add_items(total_count, 2 * pair_count);
        }
    }
}

/// Returns the sorted attributes of `node` with `kind` as one label in NFC, if it has any.
fn format_label(tree: &AnnotationTree<'_>, node: NodeId, kind: AttributeKind) -> Option<String> {
    let attributes = tree.iter_attributes(node).filter(|attribute| attribute.kind == kind);
    let mut entries: Vec<String> =
        attributes.map(|attribute| format_entry(&attribute.to_key(), attribute.value)).collect();
    entries.sort_unstable();
    (!entries.is_empty()).then(|| normalize_text(&entries.join("|")).into())
}
