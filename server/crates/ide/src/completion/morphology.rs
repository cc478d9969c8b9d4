//! The model's candidates for a lemma, a secondary tag, or the name or value of a feature.

use treewright_parser::Model;
use treewright_syntax::{AttributeKind, Document, Format, Morphology, NodeKind};
use treewright_transition::MorphologyColumn;

use crate::completion::candidates::CompletionItem;
use crate::completion::values::ValueQuery;

/// A less probable value is left to the ranking by the corpus.
const MIN_PROBABILITY: f32 = 0.01;

/// Returns the likely values for the field of `query` in `document` that start with its typed text,
/// most probable first. Returns `None` if `model` does not predict such a field.
pub(super) fn predict_values(
    model: &Model,
    document: &Document,
    query: &ValueQuery<'_>,
) -> Option<Vec<CompletionItem>> {
    let (block, field_offset) = query.location;
    let tree = document.build_annotation_tree(block);
    let column = match query.kind {
        AttributeKind::Lemma => MorphologyColumn::Lemma,
        AttributeKind::Feature => MorphologyColumn::Features,
        kind if kind == tree.secondary_tag_kind() => MorphologyColumn::SecondaryTag,
        _ => return None,
    };
    let node =
        tree.find_node_at(field_offset).filter(|&node| tree.get_kind(node) == NodeKind::Word)?;
    let (words, _) = model.tag_words(&tree.to_analysis().0);
    let given = block.sentence.as_ref().map_or(&[][..], |sentence| &sentence.morphology);
    let mut items: Vec<CompletionItem> = Vec::new();
    for (value, probability) in
        model.rank_morphology(column, &words, given, tree.get_tokens(node).start as usize)
    {
        let features =
            Morphology { features: Some(value), ..Morphology::default() }.iter_features();
        let texts: Vec<&str> = match (column, query.scope) {
            (MorphologyColumn::Features, None) => features.map(|(name, _)| name).collect(),
            (MorphologyColumn::Features, Some(scope)) => {
                features.filter(|&(name, _)| name == scope).map(|(_, value)| value).collect()
            }
            _ => vec![value.as_str()],
        };
        for text in texts {
            match items.iter_mut().find(|item| item.text == text) {
                Some(item) => item.probability = item.probability.map(|total| total + probability),
                None => items.push(CompletionItem::new(text.into(), Some(probability))),
            }
        }
    }
    let typed_text = query.typed_text.to_lowercase();
    // Any other text may need escapes in brackets.
    let is_writable =
        |text: &str| document.format() == Format::Conllu || text.chars().all(char::is_alphanumeric);
    items.retain(|CompletionItem { text, probability, .. }| {
        *probability >= Some(MIN_PROBABILITY)
            && !text.is_empty()
            && is_writable(text)
            && text.to_lowercase().starts_with(&typed_text)
    });
    items.sort_by(|left, right| {
        right.probability.unwrap_or(0.0).total_cmp(&left.probability.unwrap_or(0.0))
    });
    Some(items)
}
