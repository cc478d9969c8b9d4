//! The tags, relations and features of Universal Dependencies, which a UD corpus can use before it
//! contains them.

use treewright_lint::checks::ud::{UNIVERSAL_FEATURES, UNIVERSAL_RELATIONS};
use treewright_syntax::{AttributeKind, ClassColumn, FieldKind, UNIVERSAL_TAGS};
use treewright_workspace::Corpus;

use crate::completion::candidates::CompletionItem;

/// Appends the universal values of `field` that `items` lacks.
pub(super) fn append_universal_values(
    corpus: &Corpus,
    field: &FieldKind,
    items: &mut Vec<CompletionItem>,
) {
    let values: Vec<&str> = match field {
        FieldKind::Class { .. } if corpus.get_class_column() == Some(ClassColumn::Upos) => {
            UNIVERSAL_TAGS.into()
        }
        FieldKind::AttributeValue { key, .. } if key.kind == AttributeKind::Upos => {
            UNIVERSAL_TAGS.into()
        }
        // The root has no other relation.
        FieldKind::Relation { .. } if items.iter().all(|item| item.text != "root") => {
            UNIVERSAL_RELATIONS.into_iter().filter(|&relation| relation != "root").collect()
        }
        FieldKind::AttributeName { kind: AttributeKind::Feature, used_names, .. } => {
            let names = UNIVERSAL_FEATURES.into_iter().map(|(name, _)| name);
            names.filter(|name| used_names.iter().all(|used| used != name)).collect()
        }
        FieldKind::AttributeValue { key, .. } if key.kind == AttributeKind::Feature => {
            let features = UNIVERSAL_FEATURES.into_iter().filter(|&(name, _)| name == key.name);
            features.flat_map(|(_, values)| values.split(' ')).collect()
        }
        _ => return,
    };
    for value in values {
        if items.iter().all(|item| item.text != value) {
            items.push(CompletionItem::new(value.into(), None));
        }
    }
}
