//! Maps a cursor offset to the word or node to highlight in the annotated tree. Offsets and ranges
//! are relative to the sentence's block.

use treewright_base::TextRange;
use treewright_render::{Element, ElementKind, Elements, Focus};
use treewright_syntax::{AnnotationTree, AttributeKind, Format, NodeKind};
use treewright_workspace::SentenceContext;

/// The part of a sentence under the cursor.
pub(crate) struct CursorTarget {
    /// The text under the cursor. It is empty between fields.
    pub range: TextRange,
    /// The word or node that the text represents, or `None` for the whole sentence.
    pub focus: Option<Focus>,
}

/// Returns the target at `offset`, or `None` if `offset` is neither in the sentence nor on the line
/// with its ID. `elements` are those of the annotated tree.
pub(crate) fn find_cursor_target(
    context: &SentenceContext<'_>,
    elements: &Elements,
    offset: usize,
) -> Option<CursorTarget> {
    let empty_range = TextRange::new(offset, offset);
    let contains_cursor = |range: &TextRange| range.contains_inclusive(offset);
    if let Some(word_index) = context.find_word_at(offset) {
        let word = &context.words()[word_index];
        let range = [word.range, word.class_range].into_iter().find(contains_cursor);
        return Some(CursorTarget {
            range: range.unwrap_or(empty_range),
            focus: Some(Focus::Word(word_index)),
        });
    }
    // In `.wca`, the text of a phrase is an action.
    if context.format() != Format::Wca
        && let Some(target) = find_element_target(context.annotation_tree(), elements, offset)
    {
        return Some(target);
    }
    if let Some(step_index) = context.find_step_at(offset) {
        let legal_step_count = context.derivation().steps().len();
        return Some(CursorTarget {
            range: context.get_step_range(step_index.min(legal_step_count), None),
            focus: find_step_focus(context, step_index),
        });
    }
    let line = &context.block.text[context.get_line_range(empty_range).to_range()];
    let is_on_id_line = context.sentence.id.as_deref().is_some_and(|id| line.contains(id));
    (is_on_id_line || contains_cursor(&context.sentence.range))
        .then_some(CursorTarget { range: empty_range, focus: None })
}

/// Returns the innermost of `elements` of `tree` at `offset`. The brackets of a word belong to its
/// phrase.
pub(crate) fn find_element_target(
    tree: &AnnotationTree<'_>,
    elements: &Elements,
    offset: usize,
) -> Option<CursorTarget> {
    let contains_cursor = |range: &TextRange| range.contains_inclusive(offset);
    let find_range = |element: &Element| {
        let mut ranges = [AttributeKind::Label, AttributeKind::LeafText]
            .into_iter()
            .filter_map(|kind| tree.find_attribute(element.id, kind, "")?.range);
        let is_bracketed_word = tree.get_kind(element.id) == NodeKind::Word
            && tree.get_value(element.id, AttributeKind::LeafText).is_some();
        let node_range = tree.get_range(element.id).filter(|_| !is_bracketed_word);
        Some((element.id, ranges.find(contains_cursor).or(node_range.filter(contains_cursor))?))
    };
    let (id, range) = (elements.words.iter().chain(&elements.nodes))
        .filter_map(find_range)
        .max_by_key(|&(id, _)| tree.get_position(id))?;
    Some(CursorTarget { range, focus: elements.find_focus(id) })
}

/// Returns whether the parser reads `element` of `tree`, so that its trees can have a counterpart.
pub(crate) fn is_read_by_parser(tree: &AnnotationTree<'_>, element: &Element) -> bool {
    matches!(element.kind, ElementKind::Word | ElementKind::Phrase | ElementKind::Arc)
        && !tree.get_tokens(element.id).is_empty()
}

/// Returns the node that step `step_index` completes, or else the last word shifted up to that
/// step. Returns `None` if the step is not legal.
pub(crate) fn find_step_focus(context: &SentenceContext<'_>, step_index: usize) -> Option<Focus> {
    let derivation = context.derivation();
    if step_index >= derivation.steps().len() {
        return None;
    }
    let (_, node_steps) = derivation.build_tree_with_steps();
    let completed_node = node_steps.iter().position(|steps| steps.to_range().end == step_index + 1);
    let shifted_word = derivation.state_before(step_index + 1).next_word().checked_sub(1);
    completed_node.map(Focus::Node).or(shifted_word.map(Focus::Word))
}
