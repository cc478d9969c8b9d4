//! Pairs each label of a sentence with the contexts in which its corpus frequency is counted.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use treewright_base::{Symbol, TokenRange};
use treewright_syntax::{Dependency, Tree};
use treewright_transition::WindowKey;

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot, TaggedLabel};
use crate::schema::TokenRangeSchema;
use crate::slot_tree::{Neighbours, SlotTree};

/// The maximum number of words in a [`ContextKind::Words`] context. Longer phrases rarely recur.
const MAX_CONTEXT_WORDS: usize = 8;

/// A label together with one kind of context.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LabelContext {
    /// The kind of context.
    pub kind: ContextKind,
    /// The slot that holds the label.
    pub slot: LabelSlot,
    /// The class, relation or bare phrase label, followed by its function tags.
    pub label: TaggedLabel,
    /// The label of the parent or sibling. For an arc, the classes of its dependent and its head.
    pub neighbour: [Symbol; 2],
    /// The words that `slot` covers.
    #[serde(with = "TokenRangeSchema")]
    pub(crate) range: TokenRange,
    /// A hash that is equal for contexts that are counted together.
    pub(crate) key: u64,
}

/// A kind of context in which labels are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ContextKind {
    /// The words that the label covers. A morphological value has no other context.
    Words,
    /// The label of the parent phrase. In a dependency tree, a word's relation, or the classes at
    /// both ends of an arc.
    Parent,
    /// The label of the previous sibling. In a dependency tree, the class of the previous word.
    Sibling,
}

/// Receives a slot, its [`ContextKind::Parent`] context and its previous sibling.
type SlotVisitor<'a> = &'a mut dyn FnMut(LabelSlot, [Symbol; 2], Option<LabelSlot>);

impl ContextKind {
    pub(crate) const ALL: [Self; 3] = [Self::Words, Self::Parent, Self::Sibling];
}

impl LabelContext {
    /// Returns whether `edited` is this context with a different label or a different neighbour.
    pub(crate) fn corresponds_to(&self, edited: &Self) -> bool {
        self.kind == edited.kind
            && self.range == edited.range
            && self.slot.kind() == edited.slot.kind()
            && (self.slot == edited.slot
                || self.label == edited.label
                || self.neighbour == edited.neighbour)
    }
}

/// Returns all label contexts of `sentence`, sorted by key.
pub(crate) fn collect_label_contexts(sentence: &AnnotatedSentence) -> Vec<LabelContext> {
    let mut contexts = Vec::with_capacity(8 * sentence.words.len());
    let mut form_buffer = Vec::new();
    let mut add_contexts = |slot: LabelSlot, parent: [Symbol; 2], sibling: Option<LabelSlot>| {
        let label = sentence.label_at(slot);
        let range = sentence.token_range_at(slot);
        let mut add_context = |kind: ContextKind, neighbour: [Symbol; 2], forms: &[Symbol]| {
            let forms_key = WindowKey::from_symbols(forms);
            let key = FxBuildHasher.hash_one((kind, slot.kind(), label, neighbour, forms_key));
            contexts.push(LabelContext { kind, slot, label, neighbour, range, key });
        };
        if range.len() <= MAX_CONTEXT_WORDS {
            form_buffer.clear();
            form_buffer.extend(sentence.iter_lowercase_forms(slot));
            add_context(ContextKind::Words, Default::default(), &form_buffer);
        }
        if !slot.is_morphology() {
            add_context(ContextKind::Parent, parent, &[]);
        }
        if let Some(sibling) = sibling {
            add_context(ContextKind::Sibling, sentence.label_at(sibling), &[]);
        }
    };
    match &sentence.tree {
        Tree::Phrases(_) => visit_phrase_slots(sentence, &mut add_contexts),
        Tree::Dependencies(arcs) => visit_dependency_slots(sentence, arcs, &mut add_contexts),
    }
    for slot in sentence.iter_morphology_slots() {
        add_contexts(slot, Default::default(), None);
    }
    contexts.sort_unstable_by_key(|context| (context.key, context.slot));
    contexts
}

fn visit_phrase_slots(sentence: &AnnotatedSentence, visit_slot: SlotVisitor<'_>) {
    let tree = SlotTree::from_sentence(sentence);
    for slot in sentence.iter_slots() {
        let Neighbours { parent, previous_sibling, .. } = tree.get_neighbours(slot);
        let parent_label = parent.map(|parent| sentence.label_at(parent)).unwrap_or_default();
        visit_slot(slot, parent_label, previous_sibling);
    }
}

fn visit_dependency_slots(
    sentence: &AnnotatedSentence,
    arcs: &[Option<Dependency>],
    visit_slot: SlotVisitor<'_>,
) {
    let get_class = |word: usize| sentence.words[word].class.unwrap_or_default();
    for (word, arc) in arcs.iter().enumerate() {
        let previous_word = word.checked_sub(1).map(LabelSlot::Class);
        visit_slot(LabelSlot::Class(word), sentence.label_at(LabelSlot::Node(word)), previous_word);
        let head_class = arc.and_then(|arc| arc.head).map(|head| get_class(head as usize));
        visit_slot(LabelSlot::Node(word), [get_class(word), head_class.unwrap_or_default()], None);
    }
}
