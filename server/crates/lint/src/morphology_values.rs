//! Locates, describes and edits the lemma, the secondary tag or the features of a word.

use treewright_base::{Symbol, TextEdit, TextRange};
use treewright_syntax::{AnnotationTree, AttributeKind, EditMode, Morphology, compute_entry_edits};
use treewright_transition::MorphologyColumn;
use treewright_workspace::SentenceContext;

use crate::messages::format_symbol;

/// Describes `value` in `column`, as in ``the lemma `dog` ``. Blank features are none.
pub(crate) fn describe_value(column: MorphologyColumn, value: Symbol) -> String {
    match column {
        MorphologyColumn::Features if value == Symbol::BLANK => "no features".into(),
        MorphologyColumn::Features => format!("the features `{}`", format_symbol(value)),
        MorphologyColumn::SecondaryTag => format!("the tag `{}`", format_symbol(value)),
        MorphologyColumn::Lemma => format!("the lemma `{}`", format_symbol(value)),
    }
}

/// Returns the block-relative range of `column` of the word at `word_index`, or of its form if it has
/// no value.
pub(crate) fn find_value_range(
    context: &SentenceContext<'_>,
    column: MorphologyColumn,
    word_index: usize,
) -> TextRange {
    let tree = context.annotation_tree();
    let kind = get_attribute_kind(tree, column);
    let attributes =
        tree.iter_attributes(tree.words()[word_index]).filter(|attribute| attribute.kind == kind);
    let ranges = attributes.flat_map(|attribute| [attribute.name_range, attribute.range]).flatten();
    ranges.reduce(TextRange::cover).unwrap_or(context.words()[word_index].range)
}

/// Returns the block-relative edits that give the word at `word_index` the value that `morphology`
/// has in `column`; `None` if the format cannot represent it.
pub(crate) fn compute_value_edits(
    context: &SentenceContext<'_>,
    column: MorphologyColumn,
    word_index: usize,
    morphology: Morphology,
) -> Option<Vec<TextEdit>> {
    let tree = context.annotation_tree();
    let (node, kind) = (*tree.words().get(word_index)?, get_attribute_kind(tree, column));
    let entries: Vec<(&str, &str)> = match column {
        MorphologyColumn::Features => morphology.iter_features().collect(),
        _ => vec![("", column.get_value(morphology)?.as_str())],
    };
    let editor = context.file.document.create_editor(context.block_index, EditMode::Repairing);
    editor.apply_edits(&compute_entry_edits(tree, node, kind, &entries)).ok()
}

fn get_attribute_kind(tree: &AnnotationTree<'_>, column: MorphologyColumn) -> AttributeKind {
    match column {
        MorphologyColumn::Features => AttributeKind::Feature,
        MorphologyColumn::SecondaryTag => tree.secondary_tag_kind(),
        MorphologyColumn::Lemma => AttributeKind::Lemma,
    }
}
