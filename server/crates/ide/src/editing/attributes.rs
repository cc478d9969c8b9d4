//! Reads and writes attributes by the names that clients use.

use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, Format, NodeId, NodeKind, TreeEdit, TreeKind,
    compute_entry_edits,
};

use crate::editing::operation::OperationError;

/// The name of each kind. An attribute of a kind with names is addressed as in `feats.Number`.
const ATTRIBUTE_NAMES: [(&str, AttributeKind); 18] = [
    ("form", AttributeKind::Form),
    ("lemma", AttributeKind::Lemma),
    ("class", AttributeKind::Class),
    ("sense", AttributeKind::Sense),
    ("upos", AttributeKind::Upos),
    ("xpos", AttributeKind::Xpos),
    ("feats", AttributeKind::Feature),
    ("deprel", AttributeKind::Relation),
    ("relation", AttributeKind::Relation),
    ("misc", AttributeKind::Misc),
    ("column", AttributeKind::Column),
    ("label", AttributeKind::Label),
    ("leaf", AttributeKind::LeafText),
    ("category", AttributeKind::Category),
    ("tag", AttributeKind::FunctionTag),
    ("index", AttributeKind::Index),
    ("gapIndex", AttributeKind::GapIndex),
    ("metadata", AttributeKind::Metadata),
];

const ENTRY_SEPARATOR: &str = "|";

/// Returns the kind of the attribute that `label` names on `node`: its label, relation or class.
pub(super) fn get_label_kind(tree: &AnnotationTree<'_>, node: NodeId) -> AttributeKind {
    match (tree.kind(), tree.get_kind(node)) {
        (TreeKind::Dependencies, NodeKind::Word) => AttributeKind::Relation,
        (TreeKind::Dependencies, _) => tree.class_kind(),
        (TreeKind::Phrases, NodeKind::Word) => AttributeKind::Class,
        (TreeKind::Phrases, _) => AttributeKind::Label,
    }
}

/// Returns the edits that set the attribute `name` of `node` to `value`, or remove it if `value` is
/// empty. `feats` and `misc` replace all entries of their kind.
pub(super) fn compute_attribute_edits(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    name: &str,
    value: &str,
) -> Result<Vec<TreeEdit>, OperationError> {
    let key =
        parse_key(tree, node, name).ok_or_else(|| OperationError::UnknownAttribute(name.into()))?;
    if !is_entry_list(&key) {
        let is_unset = value.is_empty() || value == "_" && tree.kind() == TreeKind::Dependencies;
        return Ok(vec![match is_unset && key.kind != AttributeKind::Form {
            true => TreeEdit::RemoveAttribute { node, key },
            false => TreeEdit::SetAttribute { node, key, value: value.into() },
        }]);
    }
    let entries: Vec<(&str, &str)> = (value.split(ENTRY_SEPARATOR))
        .filter(|entry| !matches!(*entry, "" | "_"))
        .map(|entry| entry.split_once('=').unwrap_or((entry, "")))
        .collect();
    Ok(compute_entry_edits(tree, node, key.kind, &entries))
}

/// Returns the name and the value of each attribute that `node` can have in `format`. The value of
/// one that it lacks is empty.
pub(super) fn list_attributes(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    format: Format,
) -> Vec<(String, String)> {
    let names: &[&str] = match (format, tree.get_kind(node)) {
        (Format::Conllu, NodeKind::MultiwordToken) => &["form", "misc"],
        (Format::Conllu, NodeKind::EmptyElement) => {
            &["form", "lemma", "upos", "xpos", "feats", "misc"]
        }
        (Format::Conllu, _) => &["form", "lemma", "upos", "xpos", "feats", "deprel", "misc"],
        (Format::Wca, NodeKind::Word) => &["form", "class", "sense"],
        (Format::Wca, _) => &["label"],
        (_, NodeKind::Word) => &["form", "lemma", "class"],
        (_, NodeKind::EmptyElement) => &["leaf", "label"],
        _ => &["label", "index", "gapIndex"],
    };
    let columns = (tree.iter_attributes(node))
        .filter(|attribute| attribute.kind == AttributeKind::Column)
        .map(|attribute| format!("column.{}", attribute.name));
    (names.iter().map(|&name| name.to_owned()).chain(columns))
        .filter_map(|name| Some((format_value(tree, node, &parse_key(tree, node, &name)?), name)))
        .map(|(value, name)| (name, value))
        .collect()
}

fn parse_key(tree: &AnnotationTree<'_>, node: NodeId, name: &str) -> Option<AttributeKey> {
    let (kind_name, entry_name) = name.split_once('.').unwrap_or((name, ""));
    let (_, kind) =
        ATTRIBUTE_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(kind_name))?;
    let kind = match kind {
        AttributeKind::Label => get_label_kind(tree, node),
        AttributeKind::Class => tree.class_kind(),
        _ => *kind,
    };
    Some(AttributeKey::new(kind, entry_name))
}

/// Returns whether `key` denotes all features or all MISC entries.
fn is_entry_list(key: &AttributeKey) -> bool {
    matches!(key.kind, AttributeKind::Feature | AttributeKind::Misc) && key.name.is_empty()
}

fn format_value(tree: &AnnotationTree<'_>, node: NodeId, key: &AttributeKey) -> String {
    if !is_entry_list(key) {
        let attribute = tree.find_attribute(node, key.kind, &key.name);
        return attribute.map_or("", |attribute| attribute.value).into();
    }
    let entries = tree.iter_attributes(node).filter(|attribute| attribute.kind == key.kind);
    let texts = entries.map(|entry| match entry.value {
        "" => entry.name.to_owned(),
        value => format!("{}={value}", entry.name),
    });
    texts.collect::<Vec<_>>().join(ENTRY_SEPARATOR)
}
