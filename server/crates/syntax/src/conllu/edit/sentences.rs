//! Splits and merges sentences.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::sentence_id::CONLLU_ID_KEY;
use crate::annotation::tree::AnnotationTree;
use crate::conllu::edit::numbering::{check_references, renumber_rows};
use crate::conllu::edit::surface_text::{
    TEXT_KEY, build_surface_text, get_comment, has_space_after, iter_tokens, strip_surface_prefix,
};
use crate::conllu::edit::tokens::{find_insertion_position, find_token_spanning};
use crate::conllu::edit::values::create_unsupported_error;
use crate::edit::attributes::set_attribute;
use crate::edit::dependencies::{
    attach_dependent, check_word, remove_nodes, separate_dependencies,
};
use crate::edit::error::TreeEditError;
use crate::edit::sentence_boundary::{SentenceIds, create_split_id};

/// The relation of the second root after a merge.
const MERGED_ROOT_RELATION: &str = "parataxis";

/// The CoNLL-U Plus column whose values number the multiword expressions of a sentence.
const EXPRESSION_COLUMN: &str = "PARSEME:MWE";

/// Starts a new sentence at `word`.
pub(super) fn split_sentence(
    tree: &mut AnnotationTree<'_>,
    word: NodeId,
    used_ids: &dyn SentenceIds,
) -> Result<(), TreeEditError> {
    let word_index = check_word(tree, word)?;
    if word_index == 0 {
        return Err(TreeEditError::WrongNodeKind { expected: "a word other than the first" });
    }
    let position = find_insertion_position(tree, word)?;
    if find_token_spanning(tree, position).is_some() {
        return Err(create_unsupported_error("a sentence boundary inside a multiword token"));
    }
    let id = get_comment(tree, CONLLU_ID_KEY).map(|id| create_split_id(id, word_index, used_ids));
    let texts = get_comment(tree, TEXT_KEY).map(|comment| divide_text(tree, comment, position));
    separate_dependencies(tree, position);
    let sentence = tree.push_node(NodeKind::Sentence, None, None);
    tree.order_mut()[position..].rotate_right(1);
    let mut roots = tree.get_children(NodeId::SENTENCE).to_vec();
    roots.retain(|&root| tree.get_position(root) >= Some(position));
    for root in roots {
        tree.set_parent(root, Some(sentence));
    }
    tree.rebuild_indexes();
    if let Some(id) = id {
        set_attribute(tree, sentence, AttributeKind::Metadata, CONLLU_ID_KEY, &id);
    }
    for (node, text) in [NodeId::SENTENCE, sentence].into_iter().zip(texts.into_iter().flatten()) {
        set_attribute(tree, node, AttributeKind::Metadata, TEXT_KEY, &text);
    }
    renumber_rows(tree, 0, None);
    Ok(())
}

/// Replaces the node `boundary` of `tree` with the rows of `next`, whose root becomes a dependent.
pub(super) fn append_sentence(
    tree: &mut AnnotationTree<'_>,
    boundary: NodeId,
    next: &AnnotationTree<'_>,
) -> Result<(), TreeEditError> {
    check_references(next)?;
    remove_nodes(tree, &[boundary]);
    let mut next = next.clone();
    renumber_rows(&mut next, tree.words().len(), None);
    merge_comments(tree, &mut next)?;
    renumber_expressions(tree, &mut next);
    let root = tree.get_children(NodeId::SENTENCE).first().copied();
    let id_offset = tree.id_count() - 1;
    let map_node = |node: NodeId| match node {
        NodeId::SENTENCE => node,
        _ => NodeId::from_index(node.index() + id_offset),
    };
    for &row in &next.nodes()[1..] {
        let node = tree.push_node(next.get_kind(row), next.get_parent(row).map(map_node), None);
        tree.set_word_count(node, next.get_tokens(row).len());
        next.iter_attributes(row).for_each(|attribute| tree.push_attribute(node, attribute));
    }
    for arc in next.iter_enhanced_arcs() {
        tree.push_enhanced_arc(map_node(arc.source), map_node(arc.target), arc.label, None);
    }
    if let Some(root) = root {
        for &next_root in next.get_children(NodeId::SENTENCE) {
            attach_dependent(tree, map_node(next_root), root, MERGED_ROOT_RELATION);
        }
    }
    tree.rebuild_indexes();
    renumber_rows(tree, 0, None);
    Ok(())
}

/// Numbers the multiword expressions of `next`, as in `1:VID;2`, after those of `tree`.
fn renumber_expressions(tree: &AnnotationTree<'_>, next: &mut AnnotationTree<'_>) {
    let get_cell = |tree: &AnnotationTree<'_>, word| {
        Some(tree.find_attribute(word, AttributeKind::Column, EXPRESSION_COLUMN)?.value.to_owned())
    };
    let split_code = |code: &str| {
        let (number, category) = code.split_at(code.find(':').unwrap_or(code.len()));
        Some((u64::from(number.parse::<u32>().ok()?), category.to_owned()))
    };
    let cells = tree.words().iter().filter_map(|&word| get_cell(tree, word));
    let codes = cells.flat_map(|cell| Vec::from_iter(cell.split(';').filter_map(split_code)));
    let Some((offset, _)) = codes.max() else { return };
    let renumber_code = |code: &str| match split_code(code) {
        Some((number, category)) => format!("{}{category}", number + offset),
        None => code.into(),
    };
    for word in next.words().to_vec() {
        if let Some(cell) = get_cell(next, word) {
            let cell = Vec::from_iter(cell.split(';').map(renumber_code)).join(";");
            set_attribute(next, word, AttributeKind::Column, EXPRESSION_COLUMN, &cell);
        }
    }
}

/// Adds the comments of `next` to those of `tree`, except its ID. Texts and translations are joined,
/// and the start of a paragraph moves to MISC.
fn merge_comments(
    tree: &mut AnnotationTree<'_>,
    next: &mut AnnotationTree<'_>,
) -> Result<(), TreeEditError> {
    let has_space =
        iter_tokens(tree, tree.nodes()).last().is_none_or(|last| has_space_after(tree, last));
    let next_text = get_comment(next, TEXT_KEY)
        .map_or_else(|| build_surface_text(next, next.nodes()), String::from);
    if let Some(text) = get_comment(tree, TEXT_KEY) {
        let text = [text, if has_space { " " } else { "" }, &next_text].concat();
        set_attribute(tree, NodeId::SENTENCE, AttributeKind::Metadata, TEXT_KEY, &text);
    }
    let mut starts_paragraph = false;
    for Attribute { kind, name, value, .. } in next.iter_attributes(NodeId::SENTENCE) {
        let is_translation = name.starts_with("text_") || name == "translit";
        match (if name.is_empty() { value } else { name }, get_comment(tree, name)) {
            ("newdoc" | "newdoc id", _) => {
                return Err(create_unsupported_error("a sentence that spans two documents"));
            }
            ("newpar" | "newpar id", _) => starts_paragraph = true,
            (CONLLU_ID_KEY | TEXT_KEY, _) => {}
            (_, Some(old)) if is_translation => {
                set_attribute(tree, NodeId::SENTENCE, kind, name, &format!("{old} {value}"));
            }
            (_, Some(old)) if old == value => {}
            _ => tree.push_attribute(
                NodeId::SENTENCE,
                Attribute::new(kind, value).with_name(name, None),
            ),
        }
    }
    let first_token = iter_tokens(next, next.nodes()).next();
    if let Some(token) = first_token.filter(|_| starts_paragraph) {
        set_attribute(next, token, AttributeKind::Misc, "NewPar", "Yes");
    }
    Ok(())
}

/// Returns the parts of the text `comment` before and after `position` of the rows.
fn divide_text(tree: &AnnotationTree<'_>, comment: &str, position: usize) -> [String; 2] {
    let (first_rows, second_rows) = tree.nodes().split_at(position);
    let first_text = build_surface_text(tree, first_rows);
    match strip_surface_prefix(comment, &first_text) {
        Some(rest) => [comment[..comment.len() - rest.len()].into(), rest.trim_start().into()],
        None => [first_text, build_surface_text(tree, second_rows)],
    }
}
