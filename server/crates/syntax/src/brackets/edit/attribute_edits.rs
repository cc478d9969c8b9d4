//! Sets, removes and renames the attributes of a node by rewriting its label or its leaf text.

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::dialect::Dialect;
use crate::brackets::edit::derivation::{EditContext, get_label, get_leaf_text, set_node_text};
use crate::brackets::edit::leaf_text::{escape_trace, write_word_leaf};
use crate::brackets::escaping::{escape_leaf, sanitize_label};
use crate::brackets::label_parts::{
    replace_category, replace_feature, replace_function_tag, replace_suffix,
};
use crate::brackets::labels::{EMPTY_LABEL, split_features, strip_index};
use crate::brackets::leaves::is_trace_form;
use crate::brackets::lexer::{Lexer, TokenKind};
use crate::edit::error::TreeEditError;
use crate::edit::phrase_structure::require_parent;
use crate::model::tree::PLACEHOLDER;
use crate::text::characters::is_space;

/// Gives `node` the attribute `key` with `value`, or removes it if `value` is `None`. A function tag
/// whose `value` differs from its name is renamed.
pub(super) fn set_attribute(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    value: Option<&str>,
) -> Result<(), TreeEditError> {
    let description = describe_attribute(key.kind)?;
    require_parent(tree, node)?;
    if tree.find_attribute(node, key.kind, &key.name).map(|attribute| attribute.value) == value {
        return Ok(());
    }
    let old_kind = tree.get_kind(node);
    let (label, leaf_text) = rewrite_node_text(context, tree, node, key, value)?;
    let is_writable = (label == get_label(tree, node) || is_valid_label(&label))
        && (leaf_text == get_leaf_text(tree, node) || is_valid_leaf_text(&leaf_text))
        && (leaf_text.is_empty() || !label.is_empty());
    set_node_text(context, tree, node, &label, &leaf_text);
    let kind = tree.get_kind(node);
    let has_value = |value| {
        tree.iter_attributes(node)
            .any(|attribute| attribute.kind == key.kind && attribute.value == value)
    };
    let reads_back = match (key.kind, old_kind, kind) {
        (AttributeKind::Label | AttributeKind::LeafText, ..)
        | (AttributeKind::Category, _, NodeKind::Grouping) => true,
        // The index of a word is part of its class until a trace refers to it.
        (AttributeKind::Index, _, NodeKind::Word) => {
            value.is_none() || strip_index(split_features(&label).0) != split_features(&label).0
        }
        (AttributeKind::Class | AttributeKind::Lemma, ..) if value == Some(PLACEHOLDER) => true,
        (_, NodeKind::Grouping, NodeKind::Phrase) => value.is_none_or(has_value),
        _ => kind == old_kind && value.is_none_or(has_value),
    };
    if is_writable && reads_back {
        Ok(())
    } else {
        Err(TreeEditError::InvalidValue {
            attribute: description,
            value: value.unwrap_or_default().into(),
        })
    }
}

/// Gives the function tag or feature `key` of `node`, if it has it, the name `new_name`.
pub(super) fn rename_attribute(
    context: EditContext,
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    new_name: &str,
) -> Result<(), TreeEditError> {
    require_parent(tree, node)?;
    let Some(attribute) = tree.find_attribute(node, key.kind, &key.name) else { return Ok(()) };
    match key.kind {
        AttributeKind::FunctionTag => set_attribute(context, tree, node, key, Some(new_name)),
        AttributeKind::Feature if new_name.is_empty() || new_name.contains(['=', '|']) => {
            Err(TreeEditError::InvalidValue { attribute: "feature name", value: new_name.into() })
        }
        AttributeKind::Feature => {
            let label = replace_feature(
                get_label(tree, node),
                &key.name,
                Some((new_name, attribute.value)),
            );
            set_attribute(context, tree, node, &AttributeKind::Label.into(), Some(&label))
        }
        _ => Err(TreeEditError::WrongNodeKind { expected: "a function tag or a feature" }),
    }
}

/// Returns the name of the attribute of `kind` in messages. Fails if brackets do not have it.
fn describe_attribute(kind: AttributeKind) -> Result<&'static str, TreeEditError> {
    Ok(match kind {
        AttributeKind::Label => "label",
        AttributeKind::LeafText => "leaf",
        AttributeKind::Category => "category",
        AttributeKind::Class => "class",
        AttributeKind::FunctionTag => "function tag",
        AttributeKind::Index | AttributeKind::GapIndex => "index",
        AttributeKind::Form => "form",
        AttributeKind::Lemma => "lemma",
        AttributeKind::Feature => "feature",
        _ => return Err(build_unsupported_error("this attribute")),
    })
}

/// Returns the error for `content` that brackets cannot represent.
pub(super) fn build_unsupported_error(content: &'static str) -> TreeEditError {
    TreeEditError::Unsupported { format: "A bracketed tree", content }
}

/// Returns the label and the leaf text that `node` has when its attribute `key` has `value`.
fn rewrite_node_text(
    context: EditContext,
    tree: &AnnotationTree<'_>,
    node: NodeId,
    key: &AttributeKey,
    value: Option<&str>,
) -> Result<(String, String), TreeEditError> {
    let (label, leaf_text) = (get_label(tree, node), get_leaf_text(tree, node));
    let with_label = |label: String| Ok((label, leaf_text.to_owned()));
    let with_leaf_text = |leaf_text: String| Ok((label.to_owned(), leaf_text));
    let fail = |expected| Err(TreeEditError::WrongNodeKind { expected });
    let text = value.unwrap_or_default();
    let kind = tree.get_kind(node);
    let has_category =
        kind == NodeKind::Phrase || kind == NodeKind::EmptyElement && label != EMPTY_LABEL;
    let form = tree.get_value(node, AttributeKind::Form).unwrap_or_default();
    match (key.kind, kind) {
        (AttributeKind::Label, _) => with_label(text.into()),
        (AttributeKind::LeafText, _) if tree.get_children(node).is_empty() => {
            with_leaf_text(text.into())
        }
        (AttributeKind::Class | AttributeKind::Index, NodeKind::Word) => {
            let label = rewrite_word_label(tree, node, key.kind, value);
            let leaf_text = escape_trace(context.file.dialect, &label, leaf_text);
            Ok((label, leaf_text))
        }
        (AttributeKind::Form, NodeKind::Word) => {
            let lemma = tree.get_value(node, AttributeKind::Lemma);
            with_leaf_text(write_word_leaf(context, label, leaf_text, text, lemma))
        }
        (AttributeKind::Lemma, NodeKind::Word) if context.has_lemmas => {
            with_leaf_text(write_word_leaf(context, label, leaf_text, form, value))
        }
        (AttributeKind::Lemma | AttributeKind::Feature, _)
            if (has_category || kind == NodeKind::Word) && has_features(tree) =>
        {
            let name = if key.kind == AttributeKind::Lemma { "lem" } else { &key.name };
            with_label(replace_feature(label, name, value.map(|value| (name, value))))
        }
        (AttributeKind::Feature, _) => {
            Err(build_unsupported_error("a feature unless its labels already have features"))
        }
        (AttributeKind::Lemma, NodeKind::Word) => {
            Err(build_unsupported_error("a lemma unless all of its words have one"))
        }
        (AttributeKind::Class | AttributeKind::Lemma, _) => fail("a word"),
        (AttributeKind::Form, _)
            if tree.get_children(node).is_empty() && kind != NodeKind::Phrase =>
        {
            let index = if kind == NodeKind::EmptyElement {
                &leaf_text[strip_index(leaf_text).len()..]
            } else {
                ""
            };
            with_leaf_text([&escape_leaf(text, label, Dialect::default()), index].concat())
        }
        (AttributeKind::LeafText | AttributeKind::Form, _) => fail("a leaf"),
        (AttributeKind::Index, NodeKind::EmptyElement) if has_index_in_leaf(label, leaf_text) => {
            with_leaf_text(replace_leaf_index(leaf_text, value))
        }
        (AttributeKind::Category, _) if has_category || kind == NodeKind::Grouping => {
            with_label(replace_category(label, value.unwrap_or(PLACEHOLDER)))
        }
        (AttributeKind::FunctionTag, _) if has_category => {
            with_label(replace_function_tag(label, &key.name, value))
        }
        (AttributeKind::Index | AttributeKind::GapIndex, _) if has_category => {
            with_label(replace_suffix(label, key.kind, None, value))
        }
        _ => fail("a phrase"),
    }
}

/// Returns the label of `word` with `value` as its class or index, which `kind` selects.
fn rewrite_word_label(
    tree: &AnnotationTree<'_>,
    word: NodeId,
    kind: AttributeKind,
    value: Option<&str>,
) -> String {
    let (label, features) = split_features(get_label(tree, word));
    let class = tree.get_value(word, AttributeKind::Class).unwrap_or(PLACEHOLDER);
    match kind {
        AttributeKind::Class => {
            // A word outside its own brackets has an empty label.
            let index = label.strip_prefix(class).unwrap_or_default();
            [value.unwrap_or(PLACEHOLDER), index, features].concat()
        }
        _ => [class, value.map_or("", |_| "-"), value.unwrap_or_default(), features].concat(),
    }
}

/// Returns whether the first index of the empty element `(label leaf_text)` belongs in its leaf
/// text, as in `(NP *T*-1)`, and not in its label, as in `(WNP-1 0)`.
fn has_index_in_leaf(label: &str, leaf_text: &str) -> bool {
    let form = strip_index(leaf_text);
    label == EMPTY_LABEL
        || replace_suffix(label, AttributeKind::Index, None, None) == label
            && (form != leaf_text || is_trace_form(form))
}

/// Returns `leaf_text`, that of an empty element, with `index`.
pub(super) fn replace_leaf_index(leaf_text: &str, index: Option<&str>) -> String {
    [strip_index(leaf_text), index.map_or("", |_| "-"), index.unwrap_or_default()].concat()
}

/// Returns whether a label of `tree` has a lemma or features, as in `N##lem=dog|n=p##`.
fn has_features(tree: &AnnotationTree<'_>) -> bool {
    tree.nodes().iter().any(|&node| !split_features(get_label(tree, node)).1.is_empty())
}

fn is_valid_label(label: &str) -> bool {
    label.is_empty() || sanitize_label(label) == label
}

/// Returns whether `leaf_text` consists of atoms on one line.
fn is_valid_leaf_text(leaf_text: &str) -> bool {
    let text = format!("(X {leaf_text})");
    let kinds: Vec<TokenKind> = Lexer::new(&text).map(|token| token.kind).collect();
    let is_leaf = matches!(&kinds[..], [_, atoms @ .., TokenKind::Close] if atoms.iter().all(|&kind| kind == TokenKind::Atom));
    is_leaf && !leaf_text.starts_with(is_space) && !leaf_text.contains(['\n', '\r'])
}
