//! Sets and removes the attributes of a word, a phrase or the sentence.

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::attributes::push_label_attributes;
use crate::brackets::label_parts::{replace_category, replace_function_tag, replace_suffix};
use crate::derivation::partial_label::PARTIAL_PREFIX;
use crate::edit::attributes::{self, assign_attribute};
use crate::edit::dependencies::check_node;
use crate::edit::error::TreeEditError;
use crate::text::slice::TextSlice;

/// Returns the error for `content` that `.wca` cannot represent.
pub(super) fn build_unsupported_error(content: &'static str) -> TreeEditError {
    TreeEditError::Unsupported { format: "A `.wca` file", content }
}

/// Gives `node` the attribute `key` with `value`, or removes it if `value` is `None`. A function tag
/// whose `value` differs from its name is renamed.
pub(super) fn set_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    value: Option<&str>,
) -> Result<(), TreeEditError> {
    check_node(tree, node)?;
    if tree.find_attribute(node, key.kind, &key.name).map(|attribute| attribute.value) == value {
        return Ok(());
    }
    let (name, node_kind) = match key.kind {
        AttributeKind::Metadata => ("comment", NodeKind::Sentence),
        AttributeKind::Form => ("form", NodeKind::Word),
        AttributeKind::Class => ("class", NodeKind::Word),
        AttributeKind::Sense => ("sense", NodeKind::Word),
        AttributeKind::Relation => ("relation", NodeKind::Word),
        AttributeKind::Label => ("label", NodeKind::Phrase),
        AttributeKind::Category => ("category", NodeKind::Phrase),
        AttributeKind::FunctionTag => ("function tag", NodeKind::Phrase),
        AttributeKind::Index | AttributeKind::GapIndex => ("index", NodeKind::Phrase),
        _ => return Err(build_unsupported_error("this attribute")),
    };
    if tree.get_kind(node) != node_kind {
        let expected = match node_kind {
            NodeKind::Sentence => "the sentence",
            NodeKind::Word => "a word",
            _ => "a phrase",
        };
        return Err(TreeEditError::WrongNodeKind { expected });
    }
    let is_valid = match (key.kind, value) {
        (AttributeKind::Metadata, _) => is_valid_comment(&key.name, value.unwrap_or_default()),
        (AttributeKind::Form | AttributeKind::Label | AttributeKind::Category, None)
        | (_, Some("")) => false,
        _ => true,
    };
    let is_valid = match node_kind {
        _ if !is_valid => false,
        NodeKind::Phrase => try_set_label_part(tree, node, key, value),
        _ => {
            assign_attribute(tree, node, key.kind, &key.name, value);
            true
        }
    };
    let value = value.unwrap_or_default().into();
    if is_valid { Ok(()) } else { Err(TreeEditError::InvalidValue { attribute: name, value }) }
}

/// Gives the sentence `node` one comment `key` for each of `values`.
pub(super) fn set_comments(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    values: &[String],
) -> Result<(), TreeEditError> {
    if (check_node(tree, node)?, key.kind) != (NodeKind::Sentence, AttributeKind::Metadata) {
        return Err(build_unsupported_error("a repeated attribute other than a comment"));
    }
    if let Some(value) = values.iter().find(|value| !is_valid_comment(&key.name, value)) {
        return Err(TreeEditError::InvalidValue { attribute: "comment", value: value.clone() });
    }
    attributes::set_attribute_values(tree, node, key, values);
    Ok(())
}

/// Gives the function tag or comment `key` of `node` the name `new_name`, if `node` has it.
pub(super) fn rename_attribute(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    new_name: &str,
) -> Result<(), TreeEditError> {
    check_node(tree, node)?;
    match key.kind {
        _ if tree.find_attribute(node, key.kind, &key.name).is_none() => Ok(()),
        AttributeKind::FunctionTag => set_attribute(tree, node, key, Some(new_name)),
        AttributeKind::Metadata if is_valid_comment(new_name, "") && !new_name.is_empty() => {
            attributes::rename_attribute(tree, node, key, new_name);
            Ok(())
        }
        _ => Err(TreeEditError::InvalidValue { attribute: "name", value: new_name.into() }),
    }
}

/// Returns whether a comment with `name` and `value` reads back as it is written.
fn is_valid_comment(name: &str, value: &str) -> bool {
    let is_trimmed_line = |text: &str| text == text.trim() && !text.contains(['\n', '\r']);
    is_trimmed_line(name)
        && is_trimmed_line(value)
        && !if name.is_empty() { value } else { name }.contains('=')
}

/// Rewrites the part `key` of the label of `phrase`, and returns whether it then reads as `value`.
fn try_set_label_part(
    tree: &mut AnnotationTree<'_>,
    phrase: NodeId,
    key: &AttributeKey,
    value: Option<&str>,
) -> bool {
    let old_label = tree.get_value(phrase, AttributeKind::Label).unwrap_or_default();
    let label = match key.kind {
        AttributeKind::Label => value.unwrap_or_default().to_owned(),
        AttributeKind::Category => replace_category(old_label, value.unwrap_or_default()),
        AttributeKind::FunctionTag => replace_function_tag(old_label, &key.name, value),
        kind => replace_suffix(old_label, kind, None, value),
    };
    tree.splice_attributes(phrase, 0..tree.iter_attributes(phrase).count(), &[]);
    push_label_attributes(tree, phrase, TextSlice { text: &label, start: 0 }, false);
    tree.set_attribute_ranges(phrase, None);
    let has_value = |value| {
        tree.iter_attributes(phrase)
            .any(|attribute| attribute.kind == key.kind && attribute.value == value)
    };
    !label.starts_with(PARTIAL_PREFIX) && value.is_none_or(has_value)
}
