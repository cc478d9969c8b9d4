//! Maps the sentences and labels of an audit report to the current text of the corpus.

use treewright_audit::{AnnotatedSentence, CandidateEdit, LabelSlot};
use treewright_base::TextRange;
use treewright_syntax::{Annotation, Block, Column, Tree, Word};
use treewright_transition::{SentenceId, Task, WindowKey, fill_class_window};
use treewright_workspace::{Corpus, SentenceContext};

use crate::morphology_values::find_value_range;

/// Returns the sentences of `corpus` that have the words and annotation of `block`, in corpus order.
pub(super) fn find_copies<'a>(
    corpus: &'a Corpus,
    block: &Block,
) -> impl Iterator<Item = (SentenceContext<'a>, AnnotatedSentence)> + use<'a> {
    let (candidate_ids, target_hash) = match AnnotatedSentence::from_block(corpus.config(), block) {
        Some(target) => (find_candidates(corpus, &target.words), Some(target.compute_hash())),
        None => (Vec::new(), None),
    };
    candidate_ids.into_iter().filter_map(move |sentence_id| {
        let context = SentenceContext::from_id(corpus, sentence_id)?;
        let annotated = AnnotatedSentence::from_block(corpus.config(), context.block)?;
        (Some(annotated.compute_hash()) == target_hash).then_some((context, annotated))
    })
}

/// Returns the sentences that have the class window of the middle one of `words` at the same
/// position, in corpus order. The rule index answers this without a scan of the corpus.
fn find_candidates(corpus: &Corpus, words: &[Word]) -> Vec<SentenceId> {
    let Some(rule_index) = corpus.get_rule_index(Task::Class) else { return Vec::new() };
    let middle_index = words.len() / 2;
    let mut window = Vec::new();
    fill_class_window(words, middle_index, &mut window);
    let mut sentence_ids: Vec<SentenceId> = rule_index
        .find_occurrences(WindowKey::from_symbols(&window))
        .filter(|occurrence| occurrence.position == middle_index)
        .map(|occurrence| occurrence.sentence)
        .collect();
    sentence_ids.sort_by_key(|&sentence_id| corpus.get_location(sentence_id));
    sentence_ids
}

/// Returns the block-relative range of the first part of `annotated` that `edit` changes.
pub(super) fn get_edit_range(
    context: &SentenceContext<'_>,
    annotated: &AnnotatedSentence,
    edit: &CandidateEdit,
) -> TextRange {
    let get_head = |sentence: &AnnotatedSentence, word_index: usize| match &sentence.tree {
        Tree::Dependencies(arcs) => arcs[word_index].and_then(|arc| arc.head),
        Tree::Phrases(_) => None,
    };
    match (edit.removed.first(), &context.sentence.annotation) {
        (Some(&LabelSlot::Node(word_index)), Annotation::Dependencies(_))
            if get_head(annotated, word_index) != get_head(&edit.edited, word_index) =>
        {
            context.get_cell_range(word_index, Column::Head)
        }
        (Some(&slot), _) => get_slot_range(context, slot),
        (None, _) => {
            let token_range = edit.added.first().map(|&slot| edit.edited.token_range_at(slot));
            context.words()[token_range.map_or(0, |range| range.start as usize)].range
        }
    }
}

/// Returns the block-relative range of the text that defines the label of `slot`.
pub(super) fn get_slot_range(context: &SentenceContext<'_>, slot: LabelSlot) -> TextRange {
    match (slot, &context.sentence.annotation) {
        (LabelSlot::Class(word_index), _) => context.words()[word_index].class_range,
        (LabelSlot::Morphology(column, word_index), _) => {
            find_value_range(context, column, word_index)
        }
        (LabelSlot::Node(node_index), Annotation::Phrases { phrases, .. }) => {
            context.get_label_range(phrases[node_index].node)
        }
        (LabelSlot::Node(word_index), Annotation::Dependencies(_)) => {
            context.get_cell_range(word_index, Column::Deprel)
        }
        (LabelSlot::Node(node_index), Annotation::Actions(_)) => {
            let (_, step_ranges) = context.derivation().build_tree_with_steps();
            context.get_step_range(step_ranges[node_index].to_range().end - 1, None)
        }
    }
}
