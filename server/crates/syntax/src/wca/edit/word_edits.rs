//! Inserts, deletes, splits and merges words, in either kind of tree.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::edit::dependencies::{
    UNSPECIFIED_RELATION, check_word, delete_dependency_node, merge_dependency_nodes,
    reattach_word, set_relation,
};
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{delete_subtree, find_position_after, insert_node};
use crate::edit::tree_edit::{ChildPosition, EditMode};
use crate::wca::edit::attribute_edits::set_attribute;

/// Creates a word with no form at `position`, as a child or dependent of `parent`, and returns it.
pub(super) fn insert_word(
    tree: &mut AnnotationTree<'_>,
    parent: Option<NodeId>,
    position: ChildPosition,
    mode: EditMode,
) -> Result<NodeId, TreeEditError> {
    if tree.kind() == TreeKind::Phrases {
        return insert_node(tree, parent.unwrap_or(NodeId::SENTENCE), position, NodeKind::Word);
    }
    let index = match position {
        ChildPosition::Before(next) => check_word(tree, next)?,
        ChildPosition::WordOrder | ChildPosition::Last => tree.words().len(),
    };
    let word = tree.push_node(NodeKind::Word, None, None);
    tree.order_mut()[index + 1..].rotate_right(1);
    tree.rebuild_indexes();
    reattach_word(tree, word, parent, mode)?;
    if parent.is_some_and(|head| head != NodeId::SENTENCE) {
        set_relation(tree, word, Some(UNSPECIFIED_RELATION));
    }
    Ok(word)
}

/// Deletes the word `node`, or the phrase `node` with its words.
pub(super) fn delete_node(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    mode: EditMode,
) -> Result<(), TreeEditError> {
    match tree.kind() {
        TreeKind::Phrases => delete_subtree(tree, node, mode),
        TreeKind::Dependencies => {
            check_word(tree, node).map(|_| delete_dependency_node(tree, node, mode))
        }
    }
}

/// Splits `word` into words with `forms`. The new words have no class, and are its siblings or, if
/// it has a head, its dependents.
pub(super) fn split_word(
    tree: &mut AnnotationTree<'_>,
    word: NodeId,
    forms: &[String],
    mode: EditMode,
) -> Result<(), TreeEditError> {
    let index = check_word(tree, word)?;
    let (parent, position) = match tree.kind() {
        TreeKind::Phrases => (tree.get_parent(word), find_position_after(tree, word)),
        TreeKind::Dependencies => {
            let position = tree
                .words()
                .get(index + 1)
                .map_or(ChildPosition::Last, |&next| ChildPosition::Before(next));
            (tree.get_parent(word).map(|_| word), position)
        }
    };
    let key = AttributeKind::Form.into();
    set_attribute(tree, word, &key, forms.first().map(String::as_str))?;
    forms.iter().skip(1).try_for_each(|form| {
        let new_word = insert_word(tree, parent, position, mode)?;
        set_attribute(tree, new_word, &key, Some(form))
    })
}

/// Merges the words from `first` to `last` into `first`, which keeps its class.
pub(super) fn merge_words(
    tree: &mut AnnotationTree<'_>,
    first: NodeId,
    last: NodeId,
) -> Result<(), TreeEditError> {
    let (start, end) = (check_word(tree, first)?, check_word(tree, last)?);
    if start >= end {
        return Err(TreeEditError::NotAdjacent);
    }
    let words = tree.words()[start..=end].to_vec();
    let form: String =
        words.iter().filter_map(|&word| tree.get_value(word, AttributeKind::Form)).collect();
    set_attribute(tree, first, &AttributeKind::Form.into(), Some(&form))?;
    if tree.kind() == TreeKind::Dependencies {
        merge_dependency_nodes(tree, &words);
        return Ok(());
    }
    words[1..].iter().try_for_each(|&word| delete_subtree(tree, word, EditMode::Repairing))
}
