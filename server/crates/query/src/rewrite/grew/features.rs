//! Selects the attribute that stores an assigned feature.

use rustc_hash::FxHashSet;
use treewright_syntax::{AnnotationTree, AttributeKey, AttributeKind, NodeId};

use crate::grew::feature::{Feature, find_multiword_token, to_conllu_feature_name};

/// The features that Universal Dependencies defines for all languages.
const UNIVERSAL_FEATURES: [&str; 28] = [
    "Abbr",
    "Animacy",
    "Aspect",
    "Case",
    "Clusivity",
    "Definite",
    "Degree",
    "Deixis",
    "DeixisRef",
    "Evident",
    "ExtPos",
    "Foreign",
    "Gender",
    "Mood",
    "NounClass",
    "NumForm",
    "NumType",
    "Number",
    "Person",
    "Polarity",
    "Polite",
    "Poss",
    "PronType",
    "Reflex",
    "Tense",
    "Typo",
    "VerbForm",
    "Voice",
];

/// Returns whether the column that stores `feature` is independent of the corpus.
pub(crate) fn is_universal_feature(feature: &str) -> bool {
    let name = feature.split_once("__").map_or(feature, |(name, _)| name);
    matches!(name, "form" | "lemma" | "upos" | "xpos") || UNIVERSAL_FEATURES.contains(&name)
}

/// Returns the node and the key that an assignment to `feature` of `node` sets. The `textform` of the
/// first word of a multiword token is that token's form.
pub(crate) fn resolve_feature_target(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    feature: &str,
    feature_names: &FxHashSet<String>,
) -> (NodeId, AttributeKey) {
    if Feature::from_name(feature) == Feature::TextForm
        && let Some((token, true)) = find_multiword_token(tree, node)
    {
        return (token, AttributeKind::Form.into());
    }
    (node, resolve_feature_key(tree, node, feature, feature_names))
}

/// Returns the key of `feature` on `node`. A new feature belongs to FEATS if it is universal, or
/// `tree` or `feature_names` has it there, and otherwise to MISC.
fn resolve_feature_key(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    feature: &str,
    feature_names: &FxHashSet<String>,
) -> AttributeKey {
    let is_derivation = tree.actions().is_some();
    let name = match Feature::from_name(feature) {
        Feature::Form => return AttributeKind::Form.into(),
        Feature::Upos if is_derivation => return AttributeKind::Class.into(),
        Feature::Upos => return AttributeKind::Upos.into(),
        Feature::Attribute(kind) => return kind.into(),
        _ if is_derivation && feature == "sense" => return AttributeKind::Sense.into(),
        _ => to_conllu_feature_name(feature),
    };
    let has_attribute = |node, kind| tree.find_attribute(node, kind, &name).is_some();
    let kinds = [AttributeKind::Feature, AttributeKind::Misc, AttributeKind::Column];
    let kind = kinds.into_iter().find(|&kind| has_attribute(node, kind)).unwrap_or_else(|| {
        let is_feature = is_universal_feature(feature)
            || feature_names.contains(&name)
            || tree.words().iter().any(|&word| has_attribute(word, AttributeKind::Feature));
        if is_feature { AttributeKind::Feature } else { AttributeKind::Misc }
    });
    AttributeKey::new(kind, name)
}
