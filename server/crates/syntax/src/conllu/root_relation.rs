//! Validates the use of the relation `root` in Universal Dependencies.

use treewright_base::TextEdit;

use crate::conllu::class_column::UNIVERSAL_TAGS;
use crate::conllu::row::{Column, Row, UNSPECIFIED};
use crate::error::fix_kind::FixKind;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::quoting::quote_excerpt;

/// Appends an error to `errors` for each word of `rows` that has the relation `root` and a nonzero
/// entry in `heads`.
///
/// Other annotation schemes may allow that, so this applies only if the sentence has universal
/// UPOS tags throughout, and its root has the relation `root`.
pub(super) fn report_root_relations(
    rows: &[Row],
    heads: &[Option<usize>],
    errors: &mut Vec<SyntaxError>,
) {
    let mut labelled_roots =
        rows.iter().zip(heads).filter(|(row, _)| is_root_relation(row[Column::Deprel].text));
    let mut dependents =
        labelled_roots.clone().filter(|(_, head)| matches!(head, Some(1..))).peekable();
    if dependents.peek().is_some()
        && labelled_roots.any(|(_, head)| *head == Some(0))
        && rows.iter().all(|row| UNIVERSAL_TAGS.contains(&row[Column::Upos].text))
    {
        errors.extend(dependents.map(|(row, _)| build_root_relation_error(row)));
    }
}

fn build_root_relation_error(row: &Row) -> SyntaxError {
    let range = row[Column::Deprel].range();
    let message = format!(
        "{} has the head {}, but `root` is only for the word with the head 0. Change its DEPREL.",
        quote_excerpt(row[Column::Form].text),
        row[Column::Head].text
    );
    SyntaxError::new(SyntaxErrorKind::RootRelationOnDependent, range, message)
        .with_fix(FixKind::ClearRelation, [TextEdit::replace_range(range, UNSPECIFIED)])
}

/// Returns whether `relation` is `root` or a subtype of it.
fn is_root_relation(relation: &str) -> bool {
    relation.strip_prefix("root").is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(':'))
}
