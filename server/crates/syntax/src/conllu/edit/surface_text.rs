//! Keeps the `# text` comment equal to the tokens and their spacing.

use treewright_base::{TextEdit, TextRange};

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::edit::attributes::{assign_attribute, remove_attribute, set_attribute};

pub(super) const TEXT_KEY: &str = "text";

/// The MISC key whose value `No` joins a token to the next.
pub const SPACE_AFTER: &str = "SpaceAfter";

/// The MISC keys that describe the whitespace after a token.
const SPACING_KEYS: [&str; 3] = [SPACE_AFTER, "SpacesAfter", "CorrectSpaceAfter"];

/// Returns the multiword tokens among `nodes`, and the words that are in none of them.
pub(super) fn iter_tokens(
    tree: &AnnotationTree<'_>,
    nodes: &[NodeId],
) -> impl Iterator<Item = NodeId> {
    let mut covered_end = 0;
    nodes.iter().copied().filter(move |&node| {
        let words = tree.get_tokens(node);
        let is_token = matches!(tree.get_kind(node), NodeKind::Word | NodeKind::MultiwordToken)
            && words.start >= covered_end;
        if is_token {
            covered_end = words.end;
        }
        is_token
    })
}

/// Returns the text of the tokens among `nodes`.
pub(super) fn build_surface_text(tree: &AnnotationTree<'_>, nodes: &[NodeId]) -> String {
    let mut text = String::new();
    let mut separator = "";
    for token in iter_tokens(tree, nodes) {
        text.extend([separator, get_form(tree, token)]);
        separator = if has_space_after(tree, token) { " " } else { "" };
    }
    text
}

/// Applies the difference between `old_text` and the current surface text to `# text`, if `tree`
/// has that comment. Irregular whitespace outside the difference is kept.
pub(super) fn update_text_comment(tree: &mut AnnotationTree<'_>, old_text: &str) {
    let Some(comment) = get_comment(tree, TEXT_KEY) else { return };
    let text = build_surface_text(tree, tree.nodes());
    let whole_range = TextRange::new(0, old_text.len());
    let Some(edit) = TextEdit::diff_range(old_text, whole_range, &text) else { return };
    let range = edit.range.to_range();
    let prefix_rest = strip_surface_prefix(comment, &old_text[..range.start]);
    let suffix = strip_surface_prefix(comment, &old_text[..range.end]);
    let spliced = prefix_rest.zip(suffix).map(|(rest, suffix)| {
        [&comment[..comment.len() - rest.len()], &edit.text, suffix].concat()
    });
    let value = spliced.filter(|spliced| strip_surface_prefix(spliced, &text) == Some(""));
    set_attribute(
        tree,
        NodeId::SENTENCE,
        AttributeKind::Metadata,
        TEXT_KEY,
        &value.unwrap_or(text),
    );
}

/// Returns the rest of `comment` if it starts with `prefix`. Any runs of whitespace are equal.
pub(super) fn strip_surface_prefix<'a>(comment: &'a str, prefix: &str) -> Option<&'a str> {
    prefix.chars().try_fold(comment, |rest, character| {
        if character.is_whitespace() {
            rest.strip_prefix(char::is_whitespace).map(str::trim_start)
        } else {
            rest.strip_prefix(character)
        }
    })
}

pub(super) fn get_comment<'t>(tree: &'t AnnotationTree<'_>, name: &str) -> Option<&'t str> {
    Some(tree.find_attribute(NodeId::SENTENCE, AttributeKind::Metadata, name)?.value)
}

pub(super) fn get_form<'t>(tree: &'t AnnotationTree<'_>, node: NodeId) -> &'t str {
    tree.get_value(node, AttributeKind::Form).unwrap_or_default()
}

pub(super) fn has_space_after(tree: &AnnotationTree<'_>, token: NodeId) -> bool {
    tree.find_attribute(token, AttributeKind::Misc, SPACE_AFTER)
        .is_none_or(|entry| entry.value != "No")
}

pub(super) fn set_space_after(tree: &mut AnnotationTree<'_>, token: NodeId, has_space: bool) {
    if has_space != has_space_after(tree, token) {
        assign_attribute(
            tree,
            token,
            AttributeKind::Misc,
            SPACE_AFTER,
            (!has_space).then_some("No"),
        );
    }
}

/// Replaces the spacing entries of `target` with those of `source`, which loses them.
pub(super) fn move_spacing(tree: &mut AnnotationTree<'_>, source: NodeId, target: NodeId) {
    for name in SPACING_KEYS {
        let entry = tree.find_attribute(source, AttributeKind::Misc, name);
        let value = entry.map(|entry| entry.value.to_owned());
        remove_attribute(tree, source, AttributeKind::Misc, name);
        assign_attribute(tree, target, AttributeKind::Misc, name, value.as_deref());
    }
}
