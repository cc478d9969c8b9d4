//! Builds the completion list: the range to replace, and the candidates for its kind of field.

use treewright_base::{TextRange, normalize_text};
use treewright_lint::FileContext;
use treewright_lint::checks::ud::UdValidator;
use treewright_parser::Model;
use treewright_syntax::{FieldContext, FieldKind, find_field_at};

use crate::completion::candidates::{CandidateRanker, CompletionItem};
use crate::completion::declared_labels::append_declared_labels;
use crate::completion::morphology::predict_values;
use crate::completion::universal_values::append_universal_values;
use crate::completion::values::{ValueQuery, rank_values};
use crate::model_status::filter_compatible_model;

/// The candidates for one field.
#[derive(Clone, Debug, PartialEq)]
pub struct CompletionList {
    /// The text that an item replaces. It is on one line, and contains the cursor.
    pub range: TextRange,
    /// The candidates, most probable first.
    pub items: Vec<CompletionItem>,
}

/// Returns the candidates for the field at `offset` of the file, or `None` if it is not an
/// annotation field.
pub fn compute_completions(
    file_context: FileContext<'_>,
    offset: usize,
    model: Option<&Model>,
) -> Option<CompletionList> {
    let (corpus, document) = (file_context.corpus, &file_context.file.document);
    let FieldContext { kind, range, words } = find_field_at(document, offset)?;
    let field_text = document.rope().byte_slice(range.to_range()).to_string();
    let create_ranker =
        || CandidateRanker::new(corpus, &words, filter_compatible_model(corpus, model));
    let block_index = document.block_index_at(offset)?;
    let field_offset = offset - document.get_block_offset(block_index);
    let collect_values = |word, kind, scope, excluded_values: &[String]| {
        let typed_text =
            if field_text == "_" { "" } else { &field_text[..offset - range.start as usize] };
        let location = (&*document.blocks()[block_index], field_offset);
        let query = ValueQuery { word, kind, scope, typed_text, location };
        let model = filter_compatible_model(corpus, model);
        let mut items =
            model.and_then(|model| predict_values(model, document, &query)).unwrap_or_default();
        let mut values = rank_values(corpus, &query);
        values.retain(|value| items.iter().all(|item| item.text != *value));
        items.extend(values.into_iter().map(|value| CompletionItem::new(value, None)));
        items.retain(|item| !excluded_values.contains(&item.text));
        items
    };
    let is_ud_corpus = file_context.lints.get().is_some_and(UdValidator::is_ud_corpus);
    let ranked_items = match &kind {
        FieldKind::Class { word_index } => create_ranker().rank_classes(*word_index),
        FieldKind::Sense { word_index } => create_ranker().rank_senses(*word_index),
        FieldKind::Action { preceding_actions } => create_ranker().rank_actions(preceding_actions),
        FieldKind::ActionLabel { preceding_actions, action } => {
            create_ranker().rank_action_labels(preceding_actions, *action)
        }
        FieldKind::PhraseLabel { phrases, phrase_index } => {
            let typed_label = normalize_text(&field_text);
            create_ranker().rank_phrase_labels(phrases.clone(), *phrase_index, &typed_label)
        }
        FieldKind::Head { word_index, arcs } => Some(create_ranker().rank_heads(arcs, *word_index)),
        FieldKind::Relation { word_index, arcs } => {
            create_ranker().rank_relations(arcs, *word_index)
        }
        FieldKind::AttributeName { word, kind, used_names } => {
            Some(collect_values(*word, *kind, None, used_names))
        }
        FieldKind::AttributeValue { word, key } => {
            Some(collect_values(*word, key.kind, Some(&key.name), &[]))
        }
    };
    let is_ranked = ranked_items.is_some();
    let mut items = ranked_items.unwrap_or_default();
    append_declared_labels(corpus, &kind, &field_text, &mut items);
    if is_ud_corpus {
        append_universal_values(corpus, &kind, &mut items);
    }
    (is_ranked || !items.is_empty()).then_some(CompletionList { range, items })
}
