//! Describes the changed attributes of words, empty elements, tokens and the sentence.

use treewright_syntax::{AnnotationTree, Attribute, AttributeKind, NodeId, NodeKind};

use crate::messages::format_text;
use crate::sentence_edit::change::{AnnotationChange, ChangeKind, contains_node, quote_node};

/// Returns one change for each node in both `old` and `new`, and each kind of attribute that differs.
pub(super) fn list_attribute_changes(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
) -> Vec<AnnotationChange> {
    let mut changes = Vec::new();
    for &node in new.nodes() {
        let is_bracket = matches!(new.get_kind(node), NodeKind::Phrase | NodeKind::Grouping);
        if is_bracket || !contains_node(old, node) {
            continue;
        }
        let removed = subtract_attributes(old, new, node);
        let added = subtract_attributes(new, old, node);
        let mut kinds: Vec<_> = removed.iter().chain(&added).map(|entry| entry.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        for kind in kinds {
            let display_kind = if kind == new.class_kind() { AttributeKind::Class } else { kind };
            let Some((name, noun)) = get_attribute_names(display_kind) else { continue };
            let bare_name = name.trim_start_matches("the ");
            let (effect, summary) = match [&removed, &added].map(|list| format_values(list, kind)) {
                [Some(old), Some(new)] => ("changed", format!("{name} `{new}` instead of `{old}`")),
                [Some(old), None] => ("removed", format!("no {bare_name} `{old}`")),
                [None, new] => ("new", format!("{name} `{}`", new.unwrap_or_default())),
            };
            let location = format!("for {}", quote_node(old, node));
            changes.push(AnnotationChange::new(ChangeKind::new(effect, noun), summary, location));
        }
    }
    changes
}

/// Returns the attributes that `node` has in `tree` and lacks in `other`.
fn subtract_attributes<'t>(
    tree: &'t AnnotationTree<'_>,
    other: &AnnotationTree<'_>,
    node: NodeId,
) -> Vec<Attribute<'t>> {
    let is_missing = |left: &Attribute<'_>| {
        !other.iter_attributes(node).any(|right| {
            (left.kind, left.name, left.value) == (right.kind, right.name, right.value)
        })
    };
    tree.iter_attributes(node).filter(is_missing).collect()
}

/// Returns those of `attributes` that have `kind`, joined by `|`, or `None` if there are none.
fn format_values(attributes: &[Attribute<'_>], kind: AttributeKind) -> Option<String> {
    let format_value = |&Attribute { name, value, .. }: &Attribute<'_>| match (name, value) {
        _ if name.is_empty() || kind == AttributeKind::FunctionTag => format_text(value),
        (_, "") => format_text(name),
        _ => format_text(&format!("{name}={value}")),
    };
    let values: Vec<_> =
        attributes.iter().filter(|entry| entry.kind == kind).map(format_value).collect();
    (!values.is_empty()).then(|| values.join("|"))
}

/// Returns the name of `kind` before a value, and its countable noun. Returns `None` for a kind that
/// is described through its parts, or as an arc.
fn get_attribute_names(kind: AttributeKind) -> Option<(&'static str, &'static str)> {
    use AttributeKind as Kind;
    Some(match kind {
        Kind::RowId | Kind::Head | Kind::Relation | Kind::Label | Kind::LeafText => return None,
        Kind::Form => ("the form", "form"),
        Kind::Lemma => ("the lemma", "lemma"),
        Kind::Class => ("the class", "class"),
        Kind::Sense => ("the sense", "sense"),
        Kind::Upos => ("UPOS", "UPOS tag"),
        Kind::Xpos => ("XPOS", "XPOS tag"),
        Kind::Feature => ("FEATS", "FEATS value"),
        Kind::Misc => ("MISC", "MISC value"),
        Kind::Column => ("the column", "column"),
        Kind::Category => ("the label", "label"),
        Kind::FunctionTag => ("the function tag", "function tag"),
        Kind::Index => ("the index", "index number"),
        Kind::GapIndex => ("the gap index", "index number"),
        Kind::Metadata => ("the comment", "comment"),
    })
}
