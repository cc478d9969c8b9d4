//! Completes the labels, relations and features in a query from those of a corpus.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use treewright_query::Language;
use treewright_syntax::{AnnotationTree, AttributeKind, Block, Document, NodeId};
use treewright_workspace::Corpus;

use crate::search::quoting::{quote_grew_relation, quote_grew_value, quote_tregex_label};

/// The number of blocks in each of the two samples that the candidates come from.
const SAMPLE_SIZE: usize = 300;

const MAX_ITEM_COUNT: usize = 200;

/// The features that every word has in Grew, each with the attributes that it reads.
const GREW_COLUMNS: [(&str, &[AttributeKind]); 4] = [
    ("form", &[AttributeKind::Form]),
    ("lemma", &[AttributeKind::Lemma]),
    ("upos", &[AttributeKind::Upos, AttributeKind::Class]),
    ("xpos", &[AttributeKind::Xpos]),
];

/// The candidates for the token before the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryCompletions {
    /// The number of bytes before the cursor that an item replaces.
    pub typed_length: usize,
    /// The text of each candidate and its form in a query, the most frequent first.
    pub items: Vec<(String, String)>,
}

/// What the query expects at the cursor.
#[derive(Clone, Copy)]
enum Field<'a> {
    Label,
    Relation,
    FeatureName,
    FeatureValue(&'a str),
}

/// Returns the candidates that `corpus` has after `line_prefix`, the text before the cursor.
pub fn complete_query(
    corpus: &Corpus,
    language: Language,
    line_prefix: &str,
) -> Option<QueryCompletions> {
    let extra_characters = if language == Language::Tregex { "_-" } else { "_:@" };
    let context = line_prefix
        .trim_end_matches(|next: char| next.is_alphanumeric() || extra_characters.contains(next));
    let typed_text = &line_prefix[context.len()..];
    let field = match language {
        Language::Tregex => (!context.ends_with(['=', '~', '$'])).then_some(Field::Label)?,
        Language::Grew => detect_grew_field(context)?,
    };
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for (document, block) in sample_blocks(corpus, typed_text) {
        let tree = document.build_annotation_tree(block);
        for value in tree.nodes().iter().flat_map(|&node| collect_values(&tree, node, field)) {
            *counts.entry(value).or_default() += 1;
        }
    }
    let lowercase_prefix = typed_text.to_lowercase();
    counts.retain(|value, _| {
        !matches!(value.as_str(), "" | "_") && value.to_lowercase().starts_with(&lowercase_prefix)
    });
    let mut ranking = Vec::from_iter(counts);
    ranking.sort_by_cached_key(|(value, count)| (Reverse(*count), value.clone()));
    let build_item = |(value, _): (String, usize)| {
        let literal = match field {
            _ if context.ends_with(['"', '/']) || context.ends_with("/^") => value.clone(),
            Field::FeatureName => value.clone(),
            Field::Label => quote_tregex_label(&value),
            Field::Relation => quote_grew_relation(&value),
            Field::FeatureValue(_) => quote_grew_value(&value),
        };
        (value, literal)
    };
    let items = ranking.into_iter().take(MAX_ITEM_COUNT).map(build_item).collect();
    Some(QueryCompletions { typed_length: typed_text.len(), items })
}

/// Returns the field that follows `context` in a Grew request or command.
fn detect_grew_field(context: &str) -> Option<Field<'_>> {
    let clause = context.rsplit([';', '{', ']']).next()?;
    if clause.contains("-[") {
        return Some(Field::Relation);
    }
    let test = clause.rsplit(['[', ',']).next()?;
    let Some((left_side, _)) = test.split_once('=').or_else(|| test.split_once("<>")) else {
        return (clause.contains('[') || clause.ends_with('.')).then_some(Field::FeatureName);
    };
    let name = left_side.rsplit('.').next()?.trim();
    Some(if name == "label" { Field::Relation } else { Field::FeatureValue(name) })
}

/// Returns the values that `node` has for `field`.
fn collect_values(tree: &AnnotationTree<'_>, node: NodeId, field: Field<'_>) -> Vec<String> {
    let attributes = tree.iter_attributes(node);
    let get_feature_name = |kind, name: &str| match kind {
        // Grew writes `Number[psor]` as `Number__psor`.
        AttributeKind::Feature | AttributeKind::Misc => {
            Some(name.replace('[', "__").replace(']', ""))
        }
        _ => GREW_COLUMNS.iter().find(|(_, kinds)| kinds.contains(&kind)).map(|row| row.0.into()),
    };
    match field {
        Field::Label => {
            let kinds = [AttributeKind::Category, AttributeKind::Label, AttributeKind::Class];
            let labels = attributes.filter(|attribute| kinds.contains(&attribute.kind));
            labels.map(|attribute| attribute.value.into()).collect()
        }
        Field::Relation => Vec::from_iter(tree.get_basic_arc(node).map(|arc| arc.label.into())),
        Field::FeatureName => attributes
            .filter_map(|attribute| get_feature_name(attribute.kind, attribute.name))
            .collect(),
        Field::FeatureValue(name) => attributes
            .filter(|other| get_feature_name(other.kind, other.name).as_deref() == Some(name))
            .map(|attribute| attribute.value.into())
            .collect(),
    }
}

/// Returns evenly spaced blocks of `corpus`, and the first ones that contain `typed_text`.
fn sample_blocks<'a>(corpus: &'a Corpus, typed_text: &str) -> Vec<(&'a Document, &'a Block)> {
    let blocks: Vec<(&Document, &Block)> = (corpus.files().map(|file| &file.document))
        .flat_map(|document| document.blocks().iter().map(move |block| (document, &**block)))
        .collect();
    let spaced_blocks = blocks.iter().step_by(blocks.len().div_ceil(SAMPLE_SIZE).max(1));
    let matching_blocks = blocks.iter().filter(|(_, block)| block.text.contains(typed_text));
    spaced_blocks.chain(matching_blocks.take(SAMPLE_SIZE)).copied().collect()
}
