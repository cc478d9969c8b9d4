//! Refuses the attribute names and values that would not read back.

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::annotation::node::NodeKind;
use crate::annotation::tree::AnnotationTree;
use crate::conllu::row::{Column, UNSPECIFIED};
use crate::conllu::schema::{ColumnSchema, is_column_declaration};
use crate::edit::error::TreeEditError;
use crate::text::characters::is_space;

/// Returns `key`, with a class replaced by the column that holds the classes of `tree`.
pub(super) fn resolve_key(tree: &AnnotationTree<'_>, key: &AttributeKey) -> AttributeKey {
    if key.kind == AttributeKind::Class { tree.class_kind().into() } else { key.clone() }
}

/// Fails unless a node of `node_kind` in a file with `schema` can have the attribute `key`.
pub(super) fn check_key(
    node_kind: NodeKind,
    key: &AttributeKey,
    schema: &ColumnSchema,
) -> Result<(), TreeEditError> {
    let AttributeKey { kind, name } = key;
    match (node_kind == NodeKind::Sentence, *kind == AttributeKind::Metadata) {
        (true, false) => return Err(TreeEditError::WrongNodeKind { expected: "a row" }),
        (false, true) => return Err(TreeEditError::WrongNodeKind { expected: "the sentence" }),
        _ => {}
    }
    let is_entry_name =
        is_trimmed_line(name) && name != UNSPECIFIED && !name.contains(['=', '|', '\t']);
    let (column, is_valid) = match kind {
        AttributeKind::Form => (Some(Column::Form), name.is_empty()),
        AttributeKind::Lemma => (Some(Column::Lemma), name.is_empty()),
        AttributeKind::Upos => (Some(Column::Upos), name.is_empty()),
        AttributeKind::Xpos => (Some(Column::Xpos), name.is_empty()),
        AttributeKind::Relation => (Some(Column::Deprel), name.is_empty()),
        AttributeKind::Feature => (Some(Column::Feats), is_entry_name && !name.contains(is_space)),
        AttributeKind::Misc => (Some(Column::Misc), is_entry_name),
        AttributeKind::Column => {
            let mut columns = schema.columns().iter().enumerate();
            (
                None,
                columns.any(|(index, column)| column.is_none() && schema.get_name(index) == name),
            )
        }
        AttributeKind::Metadata => {
            let is_name = name.is_empty() || is_trimmed_line(name) && !name.contains('=');
            (None, is_name && !is_column_declaration(&format!("#{name}=")))
        }
        AttributeKind::RowId | AttributeKind::Head => {
            return Err(create_unsupported_error("an ID or HEAD that is set as text"));
        }
        _ => return Err(create_unsupported_error("senses, phrase labels or indices")),
    };
    if !is_valid {
        return Err(TreeEditError::InvalidValue {
            attribute: "attribute name",
            value: name.clone(),
        });
    }
    column.map_or(Ok(()), |column| check_column(schema, column))
}

/// Fails unless `value` reads back as the attribute `key`.
pub(super) fn check_value(key: &AttributeKey, value: &str) -> Result<(), TreeEditError> {
    let is_cell = is_trimmed_line(value) && !value.contains('\t');
    let is_specified = is_cell && value != UNSPECIFIED;
    let is_label = is_specified && !value.contains(is_space);
    let (attribute, is_valid) = match key.kind {
        AttributeKind::Form => ("FORM", is_cell),
        AttributeKind::Lemma => ("LEMMA", is_specified),
        AttributeKind::Upos => ("UPOS", is_label),
        AttributeKind::Xpos => ("XPOS", is_label),
        AttributeKind::Relation => ("relation", is_label && !value.contains('|')),
        AttributeKind::Feature => {
            ("feature value", !value.contains(is_space) && !value.contains('|'))
        }
        AttributeKind::Misc => ("MISC value", value.is_empty() || is_cell && !value.contains('|')),
        AttributeKind::Metadata if key.name.is_empty() => {
            ("comment", is_trimmed_line(value) && !value.contains('='))
        }
        AttributeKind::Metadata => ("comment", value.is_empty() || is_trimmed_line(value)),
        _ => ("column value", is_specified),
    };
    if is_valid {
        Ok(())
    } else {
        Err(TreeEditError::InvalidValue { attribute, value: value.into() })
    }
}

/// Fails if `schema` lacks `column`.
pub(super) fn check_column(schema: &ColumnSchema, column: Column) -> Result<(), TreeEditError> {
    let content = "a value in a column that `global.columns` does not declare";
    let error = TreeEditError::Unsupported { format: "CoNLL-U Plus", content };
    schema.find_index(column).map(|_| ()).ok_or(error)
}

pub(super) fn create_unsupported_error(content: &'static str) -> TreeEditError {
    TreeEditError::Unsupported { format: "CoNLL-U", content }
}

/// Returns whether `text` is one non-empty line without leading or trailing whitespace.
fn is_trimmed_line(text: &str) -> bool {
    !text.is_empty() && text.trim_matches(is_space) == text && !text.contains(['\n', '\r'])
}
