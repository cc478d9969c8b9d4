//! Builds the annotation tree of a paragraph by replaying its actions.

use treewright_base::TextRange;

use crate::annotation::analysis::LabelSource;
use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::conllu::annotation_tree::read_comment;
use crate::derivation::replay::replay_actions;
use crate::model::action::Action;
use crate::model::sentence::Word;
use crate::text::paragraph::Paragraph;
use crate::text::slice::TextSlice;
use crate::wca::escaping::{split_sense, unescape_field};
use crate::wca::reader::read_wca_sentence;
use crate::wca::sentence_lines::get_written_actions;

/// Returns the tree of the block `text`, with the structure that its legal actions build. A phrase
/// has the range of the action that completes it.
pub(super) fn build_wca_tree(text: &str) -> AnnotationTree<'_> {
    let paragraph = Paragraph::read_first(text);
    let sentence = read_wca_sentence(&paragraph).ok().flatten();
    let (words, written_actions) = sentence
        .as_ref()
        .map_or((&[][..], &[][..]), |sentence| (&sentence.words, get_written_actions(sentence)));
    let actions: Vec<_> = written_actions.iter().map(|written| written.action).collect();
    let kind = detect_tree_kind(&actions).unwrap_or(TreeKind::Phrases);
    let replay = replay_actions(kind, words.len(), actions.iter().copied());
    let mut tree = AnnotationTree::new(text, kind, AttributeKind::Class);
    for &comment in &paragraph.comments {
        tree.push_attribute(NodeId::SENTENCE, read_comment(comment));
    }
    let find_source = |index: usize| {
        let last_step = replay.step_ranges[index].end as usize - 1;
        let written = written_actions[..replay.legal_count].get(last_step)?;
        Some(LabelSource { range: written.range, label_range: written.label_range })
    };
    tree.push_analysis(
        words.len(),
        &replay.tree,
        |tree, at| push_word(tree, &words[at]),
        find_source,
    );
    tree.set_actions(actions);
    tree
}

/// Returns the kind of tree that `actions` build, or `None` if they are all shifts.
pub(super) fn detect_tree_kind(actions: &[Action]) -> Option<TreeKind> {
    actions.iter().copied().find_map(TreeKind::from_action)
}

fn push_word(tree: &mut AnnotationTree<'_>, word: &Word) -> NodeId {
    let text = tree.text();
    let get_slice =
        |range: TextRange| TextSlice { text: &text[range.to_range()], start: range.start as usize };
    // In the three-line layout, other words are between a word and its class.
    let gap = text.get(word.range.end as usize..word.class_range.start as usize);
    let is_contiguous = gap.is_some_and(|gap| gap.chars().all(char::is_whitespace));
    let range = if is_contiguous { word.range.cover(word.class_range) } else { word.range };
    let node = tree.push_node(NodeKind::Word, None, Some(range));
    let field = get_slice(word.class_range);
    let (class, rest) = field.split_at(split_sense(field.text).0.len());
    let fields = [
        (AttributeKind::Form, Some(get_slice(word.range))),
        (AttributeKind::Class, word.class.map(|_| class)),
        (AttributeKind::Sense, word.sense.map(|_| rest.split_at(1).1)),
    ];
    for (kind, field) in fields {
        if let Some(field) = field {
            let value = unescape_field(field.text);
            tree.push_attribute(node, Attribute::new(kind, &value).with_range(field.range()));
        }
    }
    node
}
