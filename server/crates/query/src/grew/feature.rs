//! The features of a node as Grew names them.

use std::borrow::Cow;

use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind};

use crate::value_pattern::normalize_value;

const ANCHOR_FORM: &str = "__0__";
const EMPTY_NODE_FORM: &str = "__EMPTY__";

/// A feature name, resolved to the attributes that hold its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Form,
    /// The UPOS column, or the class in another format.
    Upos,
    /// An attribute that has no name.
    Attribute(AttributeKind),
    /// The token in the text, which is `_` for each later word of a multiword token.
    TextForm,
    /// The form, or a placeholder for an empty node.
    WordForm,
    /// An entry of FEATS or MISC, or a CoNLL-U Plus column.
    Entry(String),
}

/// Returns the value of the feature `name` of `node`, in NFC.
pub fn get_feature_value<'t>(
    tree: &'t AnnotationTree<'_>,
    node: NodeId,
    name: &str,
) -> Option<Cow<'t, str>> {
    Feature::from_name(name).get_value(tree, node).map(normalize_value)
}

/// Returns the CoNLL-U name of a layered feature: `Number[psor]` for `Number__psor`. Any other
/// `name` is unchanged.
pub fn to_conllu_feature_name(name: &str) -> String {
    match name.split_once("__") {
        Some((feature, layer)) if !feature.is_empty() && !layer.is_empty() => {
            format!("{feature}[{layer}]")
        }
        _ => name.to_owned(),
    }
}

impl Feature {
    pub fn from_name(name: &str) -> Self {
        match name {
            "form" => Self::Form,
            "upos" => Self::Upos,
            "lemma" => Self::Attribute(AttributeKind::Lemma),
            "xpos" => Self::Attribute(AttributeKind::Xpos),
            "textform" => Self::TextForm,
            "wordform" => Self::WordForm,
            _ => Self::Entry(to_conllu_feature_name(name)),
        }
    }

    /// Returns the value for `node`, as it is written.
    #[inline]
    pub fn get_value<'t>(&self, tree: &'t AnnotationTree<'_>, node: NodeId) -> Option<&'t str> {
        let get_form = || tree.get_value(node, AttributeKind::Form);
        let is_empty_node = || tree.get_kind(node) == NodeKind::EmptyElement;
        match self {
            _ if node == NodeId::SENTENCE => (*self == Self::Form).then_some(ANCHOR_FORM),
            Self::Form => get_form(),
            Self::Upos => tree
                .get_value(node, AttributeKind::Upos)
                .or_else(|| tree.get_value(node, AttributeKind::Class)),
            Self::Attribute(kind) => tree.get_value(node, *kind),
            Self::TextForm if is_empty_node() => Some("_"),
            Self::TextForm => find_entry(tree, node, "textform")
                .or_else(|| find_token_form(tree, node))
                .or_else(get_form),
            Self::WordForm if is_empty_node() => Some(EMPTY_NODE_FORM),
            Self::WordForm => find_entry(tree, node, "wordform").or_else(get_form),
            Self::Entry(name) => find_entry(tree, node, name),
        }
    }
}

fn find_entry<'t>(tree: &'t AnnotationTree<'_>, node: NodeId, name: &str) -> Option<&'t str> {
    [AttributeKind::Feature, AttributeKind::Misc, AttributeKind::Column]
        .into_iter()
        .find_map(|kind| Some(tree.find_attribute(node, kind, name)?.value))
        .or_else(|| tree.get_value(node, AttributeKind::Sense).filter(|_| name == "sense"))
}

/// Returns the `textform` of `word` if it is part of a multiword token.
fn find_token_form<'t>(tree: &'t AnnotationTree<'_>, word: NodeId) -> Option<&'t str> {
    match find_multiword_token(tree, word)? {
        (token, true) => tree.get_value(token, AttributeKind::Form),
        (_, false) => Some("_"),
    }
}

/// Returns the multiword token that contains `word`, and whether `word` is its first.
pub(crate) fn find_multiword_token(
    tree: &AnnotationTree<'_>,
    word: NodeId,
) -> Option<(NodeId, bool)> {
    let preceding_nodes = &tree.nodes()[..tree.get_position(word)?];
    let token =
        *preceding_nodes.iter().rfind(|&&node| tree.get_kind(node) == NodeKind::MultiwordToken)?;
    let (token_words, own_words) = (tree.get_tokens(token), tree.get_tokens(word));
    token_words.contains_range(own_words).then_some((token, token_words.start == own_words.start))
}
