//! The names that the `[labels]` setting declares, which a corpus can use before it contains them.

use treewright_base::Symbol;
use treewright_syntax::{Action, FieldKind, Name, NameKind};
use treewright_workspace::Corpus;

use crate::completion::candidates::CompletionItem;

/// Appends the declared names for `field` that `items` lacks. After a hyphen in `typed_text`, a
/// phrase label continues with a function tag.
pub(super) fn append_declared_labels(
    corpus: &Corpus,
    field: &FieldKind,
    typed_text: &str,
    items: &mut Vec<CompletionItem>,
) {
    let (kind, prefix) = match field {
        FieldKind::Class { .. } => (NameKind::Class, ""),
        FieldKind::Relation { .. }
        | FieldKind::ActionLabel { action: Action::Left(_) | Action::Right(_), .. } => {
            (NameKind::Relation, "")
        }
        FieldKind::PhraseLabel { .. } if let Some(index) = typed_text.rfind('-') => {
            (NameKind::Tag, &typed_text[..=index])
        }
        FieldKind::PhraseLabel { .. } | FieldKind::ActionLabel { .. } => (NameKind::Label, ""),
        _ => return,
    };
    let names = corpus.settings().labels.find_set(kind).map_or(&[][..], |(_, names)| names);
    let serialize_name =
        |name: &String| Name { kind, text: Symbol::new(name) }.serialize(corpus.id().format);
    for text in names.iter().filter_map(serialize_name).map(|name| format!("{prefix}{name}")) {
        if items.iter().all(|item| item.text != text) {
            items.push(CompletionItem::new(text, None));
        }
    }
}
