//! Splits and merges words.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::edit::attribute_edits::set_attribute;
use crate::brackets::edit::derivation::EditContext;
use crate::brackets::edit::insertion::insert_annotated_node;
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::{delete_subtree, find_position_after, require_parent};
use crate::edit::tree_edit::EditMode;

/// Marks both sides of a split in the historical corpora with lemmas: `bónda$` and `$num`.
const SPLIT_MARKER: char = '$';

/// Splits `word` into siblings with `forms`. The new words have no class and no lemma.
pub(super) fn split_word(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    word: NodeId,
    forms: &[String],
) -> Result<(), TreeEditError> {
    find_word_index(tree, word)?;
    if forms.len() < 2 || forms.iter().any(String::is_empty) {
        return Err(TreeEditError::InvalidValue {
            attribute: "sequence of two or more words",
            value: forms.join(" "),
        });
    }
    let mut forms = forms.to_vec();
    if uses_split_markers(context)
        && tree.get_value(word, AttributeKind::Form) == Some(&forms.concat())
    {
        for index in 1..forms.len() {
            forms[index - 1].push(SPLIT_MARKER);
            forms[index].insert(0, SPLIT_MARKER);
        }
    }
    set_attribute(context, tree, word, &AttributeKind::Form.into(), Some(&forms[0]))?;
    let (parent, position) = (require_parent(tree, word)?, find_position_after(tree, word));
    for form in forms.drain(1..) {
        insert_annotated_node(
            context,
            tree,
            parent,
            position,
            NodeKind::Word,
            &[(AttributeKind::Form.into(), form)],
        )?;
    }
    Ok(())
}

/// Merges the words from `first` to `last` into `first`, which keeps its class and lemma.
pub(super) fn merge_words(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    first: NodeId,
    last: NodeId,
) -> Result<(), TreeEditError> {
    let (start, end) = (find_word_index(tree, first)?, find_word_index(tree, last)?);
    if start >= end {
        return Err(TreeEditError::NotAdjacent);
    }
    let words = tree.words()[start..=end].to_vec();
    let mut merged_form = String::new();
    for &word in &words {
        let mut form = tree.get_value(word, AttributeKind::Form).unwrap_or_default();
        if uses_split_markers(context)
            && merged_form.ends_with(SPLIT_MARKER)
            && let Some(rest) = form.strip_prefix(SPLIT_MARKER)
        {
            merged_form.pop();
            form = rest;
        }
        merged_form += form;
    }
    set_attribute(context, tree, first, &AttributeKind::Form.into(), Some(&merged_form))?;
    words[1..].iter().try_for_each(|&word| delete_subtree(tree, word, EditMode::Repairing))
}

/// Returns the index of `word` among the words of `tree`.
pub(super) fn find_word_index(
    tree: &AnnotationTree<'_>,
    word: NodeId,
) -> Result<usize, TreeEditError> {
    require_parent(tree, word)?;
    if tree.get_kind(word) == NodeKind::Word {
        Ok(tree.get_tokens(word).start as usize)
    } else {
        Err(TreeEditError::WrongNodeKind { expected: "a word" })
    }
}

fn uses_split_markers(context: EditContext) -> bool {
    context.mode == EditMode::Repairing
        && context.has_lemmas
        && context.file.dialect.has_bare_traces
}
