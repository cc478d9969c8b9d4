//! Inserts, deletes, splits and merges words, empty nodes and multiword tokens.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::conllu::class_column::UNIVERSAL_TAGS;
use crate::conllu::edit::surface_text::{
    TEXT_KEY, build_surface_text, get_comment, get_form, has_space_after, iter_tokens,
    move_spacing, set_space_after,
};
use crate::conllu::edit::values::{check_value, create_unsupported_error};
use crate::conllu::row::UNSPECIFIED;
use crate::edit::attributes::{remove_attribute, set_attribute};
use crate::edit::dependencies::{
    UNSPECIFIED_RELATION, check_node, check_word, choose_head, delete_dependency_node,
    merge_dependency_nodes, remove_nodes, set_arc, set_relation,
};
use crate::edit::enhanced_graph::add_enhanced_arc;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{ChildPosition, EditMode};

/// Creates a word or an empty node at `position` of the rows. In [`EditMode::Repairing`], a word is
/// separated from the previous token by a space.
pub(super) fn insert_row(
    tree: &mut AnnotationTree<'_>,
    position: ChildPosition,
    kind: NodeKind,
    mode: EditMode,
) -> Result<NodeId, TreeEditError> {
    if !matches!(kind, NodeKind::Word | NodeKind::EmptyElement) {
        return Err(TreeEditError::WrongNodeKind { expected: "a word or an empty node" });
    }
    let position = match position {
        ChildPosition::Before(next) => find_insertion_position(tree, next)?,
        ChildPosition::WordOrder | ChildPosition::Last => tree.nodes().len(),
    };
    if kind == NodeKind::Word {
        if let Some(token) = find_token_spanning(tree, position) {
            tree.set_word_count(token, tree.get_tokens(token).len() + 1);
        } else if let (EditMode::Repairing, Some(token)) =
            (mode, find_previous_token(tree, position))
        {
            set_space_after(tree, token, true);
        }
    }
    let node = create_row(tree, position, kind, UNSPECIFIED);
    tree.rebuild_indexes();
    Ok(node)
}

/// Gives the new word `node` the relation `dep` if it has none, and likewise the UPOS `X` if `head`
/// has a universal tag.
pub(super) fn fill_placeholders(tree: &mut AnnotationTree<'_>, node: NodeId, head: NodeId) {
    if tree.get_parent(node).is_some() && tree.get_value(node, AttributeKind::Relation).is_none() {
        set_relation(tree, node, Some(UNSPECIFIED_RELATION));
    }
    let is_universal =
        tree.get_value(head, AttributeKind::Upos).is_some_and(|tag| UNIVERSAL_TAGS.contains(&tag));
    if is_universal && tree.get_value(node, AttributeKind::Upos).is_none() {
        set_attribute(tree, node, AttributeKind::Upos, "", "X");
    }
}

/// Turns the relation of the new empty node `node` into an enhanced arc from `head`.
pub(super) fn attach_empty_node(tree: &mut AnnotationTree<'_>, node: NodeId, head: NodeId) {
    let label =
        tree.get_value(node, AttributeKind::Relation).unwrap_or(UNSPECIFIED_RELATION).to_owned();
    remove_attribute(tree, node, AttributeKind::Relation, "");
    add_enhanced_arc(tree, head, node, &label);
}

/// Deletes the row `node`. A multiword token that loses a word is dissolved.
pub(super) fn delete_row(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    mode: EditMode,
) -> Result<(), TreeEditError> {
    match check_node(tree, node)? {
        NodeKind::Sentence => return Err(TreeEditError::WrongNodeKind { expected: "a row" }),
        NodeKind::MultiwordToken => return dissolve_multiword_token(tree, node),
        NodeKind::Word => {
            if let Some(token) = find_multiword_token(tree, node) {
                dissolve_multiword_token(tree, token)?;
            }
            // The neighbours are joined only if both were joined to the deleted word.
            if has_space_after(tree, node)
                && let Some(token) = find_previous_token(tree, find_insertion_position(tree, node)?)
            {
                set_space_after(tree, token, true);
            }
        }
        _ => {}
    }
    delete_dependency_node(tree, node, mode);
    Ok(())
}

/// Splits the word `node` into words with `forms`. The text is unchanged if they spell the word.
pub(super) fn split_word(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    forms: &[String],
    mode: EditMode,
) -> Result<(), TreeEditError> {
    let first_index = check_word(tree, node)?;
    let [first_form, other_forms @ ..] = forms else {
        return Err(create_unsupported_error("a row without FORM"));
    };
    forms.iter().try_for_each(|form| check_value(&AttributeKind::Form.into(), form))?;
    let old_form = get_form(tree, node).to_owned();
    let token = find_multiword_token(tree, node);
    set_attribute(tree, node, AttributeKind::Form, "", first_form);
    let next_position = tree.get_position(node).map_or(0, |position| position + 1);
    for (position, form) in (next_position..).zip(other_forms) {
        let word = create_row(tree, position, NodeKind::Word, form);
        if mode == EditMode::Repairing && tree.get_parent(node).is_some() {
            set_arc(tree, word, Some(node), Some(UNSPECIFIED_RELATION));
            fill_placeholders(tree, word, node);
        }
    }
    if let Some(token) = token {
        tree.set_word_count(token, tree.get_tokens(token).len() + other_forms.len());
    }
    tree.rebuild_indexes();
    if token.is_none() {
        let words = tree.words()[first_index..first_index + forms.len()].to_vec();
        distribute_spacing(tree, node, &old_form, &words);
    }
    Ok(())
}

/// Merges the words from `first` to `last` into one whose FORM is their text. In
/// [`EditMode::Repairing`], it gets the morphology and the MISC entries of their head.
pub(super) fn merge_words(
    tree: &mut AnnotationTree<'_>,
    first: NodeId,
    last: NodeId,
    mode: EditMode,
) -> Result<(), TreeEditError> {
    let words = collect_words(tree, first, last)?;
    let token = find_multiword_token(tree, first);
    if words.iter().any(|&word| find_multiword_token(tree, word) != token) {
        return Err(create_unsupported_error("a word that is partly in a multiword token"));
    }
    let form = match token {
        Some(token) if tree.get_tokens(token).len() == words.len() => {
            let form = get_form(tree, token).to_owned();
            dissolve_multiword_token(tree, token)?;
            form
        }
        Some(token) => {
            tree.set_word_count(token, tree.get_tokens(token).len() + 1 - words.len());
            words.iter().map(|&word| get_form(tree, word)).collect()
        }
        None => build_surface_text(tree, &words),
    };
    set_attribute(tree, first, AttributeKind::Form, "", &form);
    if let Some(head) =
        choose_head(tree, &words).filter(|&head| head != first && mode == EditMode::Repairing)
    {
        copy_word_annotation(tree, head, first);
    }
    move_spacing(tree, last, first);
    merge_dependency_nodes(tree, &words);
    // The text may have had other whitespace between the words than the one space of `form`.
    if form.contains(' ') && get_comment(tree, TEXT_KEY).is_some_and(|text| !text.contains(&form)) {
        let text = build_surface_text(tree, tree.nodes());
        set_attribute(tree, NodeId::SENTENCE, AttributeKind::Metadata, TEXT_KEY, &text);
    }
    Ok(())
}

/// Replaces the lemma, the tags and the features of `target` with those of `source`, and adds its MISC entries.
fn copy_word_annotation(tree: &mut AnnotationTree<'_>, source: NodeId, target: NodeId) {
    use AttributeKind::{Feature, Lemma, Misc, Upos, Xpos};
    let collect_entries = |node, kinds: &[AttributeKind]| -> Vec<_> {
        let attributes = tree.iter_attributes(node).filter(|entry| kinds.contains(&entry.kind));
        attributes.map(|entry| (entry.to_key(), entry.value.to_owned())).collect()
    };
    let old_entries = collect_entries(target, &[Lemma, Upos, Xpos, Feature]);
    let new_entries = collect_entries(source, &[Lemma, Upos, Xpos, Feature, Misc]);
    for (key, _) in old_entries {
        remove_attribute(tree, target, key.kind, &key.name);
    }
    for (key, value) in new_entries {
        set_attribute(tree, target, key.kind, &key.name, &value);
    }
}

/// Creates a multiword token with `form` over the words from `first` to `last`.
pub(super) fn make_multiword_token(
    tree: &mut AnnotationTree<'_>,
    first: NodeId,
    last: NodeId,
    form: &str,
) -> Result<(), TreeEditError> {
    let words = collect_words(tree, first, last)?;
    check_value(&AttributeKind::Form.into(), form)?;
    if form.contains(char::is_whitespace) {
        return Err(TreeEditError::InvalidValue {
            attribute: "multiword token",
            value: form.into(),
        });
    }
    if words.iter().any(|&word| find_multiword_token(tree, word).is_some()) {
        return Err(create_unsupported_error("overlapping multiword tokens"));
    }
    let token =
        create_row(tree, find_insertion_position(tree, first)?, NodeKind::MultiwordToken, form);
    tree.set_word_count(token, words.len());
    for word in words {
        move_spacing(tree, word, token);
    }
    tree.rebuild_indexes();
    Ok(())
}

/// Removes the multiword token `token`. The text is unchanged if its words spell it.
pub(super) fn dissolve_multiword_token(
    tree: &mut AnnotationTree<'_>,
    token: NodeId,
) -> Result<(), TreeEditError> {
    if check_node(tree, token)? != NodeKind::MultiwordToken {
        return Err(TreeEditError::WrongNodeKind { expected: "a multiword token" });
    }
    let words = tree.words()[tree.get_tokens(token).to_range()].to_vec();
    let form = get_form(tree, token).to_owned();
    distribute_spacing(tree, token, &form, &words);
    remove_nodes(tree, &[token]);
    Ok(())
}

/// Returns the position for a row before `next`. A multiword token stays directly above its words.
pub(super) fn find_insertion_position(
    tree: &AnnotationTree<'_>,
    next: NodeId,
) -> Result<usize, TreeEditError> {
    let position = tree.get_position(next).filter(|&position| position > 0);
    let position = position.ok_or(TreeEditError::UnknownNode)?;
    Ok(position
        - usize::from(tree.get_kind(tree.nodes()[position - 1]) == NodeKind::MultiwordToken))
}

/// Returns the multiword token that has words both before and after `position` of the rows.
pub(super) fn find_token_spanning(tree: &AnnotationTree<'_>, position: usize) -> Option<NodeId> {
    let next_word_index = tree.get_tokens(*tree.nodes().get(position)?).start;
    find_previous_token(tree, position)
        .filter(|&token| tree.get_tokens(token).end > next_word_index)
}

fn find_previous_token(tree: &AnnotationTree<'_>, position: usize) -> Option<NodeId> {
    iter_tokens(tree, &tree.nodes()[..position]).last()
}

fn find_multiword_token(tree: &AnnotationTree<'_>, word: NodeId) -> Option<NodeId> {
    find_token_spanning(tree, tree.get_position(word)?)
}

/// Gives the last of `words` the spacing of `token`, which they replace, and joins those that are
/// joined in its `form`.
fn distribute_spacing(tree: &mut AnnotationTree<'_>, token: NodeId, form: &str, words: &[NodeId]) {
    let Some((&last, others)) = words.split_last() else { return };
    move_spacing(tree, token, last);
    let mut rest = form;
    let mut joined_words = Vec::new();
    for &word in others {
        let Some(suffix) = rest.strip_prefix(get_form(tree, word)) else { return };
        rest = suffix.trim_start();
        joined_words.extend((rest == suffix).then_some(word));
    }
    if rest == get_form(tree, last) {
        joined_words.into_iter().for_each(|word| set_space_after(tree, word, false));
    }
}

/// Returns the words from `first` to `last`. Fails unless there are at least two.
fn collect_words(
    tree: &AnnotationTree<'_>,
    first: NodeId,
    last: NodeId,
) -> Result<Vec<NodeId>, TreeEditError> {
    let (first_index, last_index) = (check_word(tree, first)?, check_word(tree, last)?);
    if first_index >= last_index {
        return Err(TreeEditError::WrongNodeKind { expected: "two or more consecutive words" });
    }
    Ok(tree.words()[first_index..=last_index].to_vec())
}

/// Creates a row with `form` at `position`. The indexes of `tree` become stale.
fn create_row(
    tree: &mut AnnotationTree<'_>,
    position: usize,
    kind: NodeKind,
    form: &str,
) -> NodeId {
    let node = tree.push_node(kind, None, None);
    tree.order_mut()[position..].rotate_right(1);
    set_attribute(tree, node, AttributeKind::Form, "", form);
    node
}
