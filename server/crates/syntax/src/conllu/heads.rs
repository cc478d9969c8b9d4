//! Reads the HEAD column, and checks that the heads can form a tree.

use crate::conllu::root_relation::report_root_relations;
use crate::conllu::row::{Column, Row, is_specified, parse_number};
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;
use crate::text::quoting::quote_excerpt;

/// Returns the HEAD of each of `rows`, or `None` if it is `_` or invalid. Appends to `errors`.
pub(super) fn read_heads(rows: &[Row], errors: &mut Vec<SyntaxError>) -> Vec<Option<usize>> {
    let read_head = |row| {
        parse_head(row, rows.len()).unwrap_or_else(|error| {
            errors.push(error);
            None
        })
    };
    let heads: Vec<_> = rows.iter().map(read_head).collect();
    errors.extend(check_single_root(rows, &heads).err());
    report_cycles(rows, &heads, errors);
    report_root_relations(rows, &heads, errors);
    heads
}

/// Returns a head for each of `rows`: 0 for the only row with HEAD 0, and otherwise `None`.
pub(super) fn read_single_root(rows: &[Row]) -> Vec<Option<usize>> {
    let is_root = |row: &Row| row[Column::Head].text == "0";
    let has_single_root = rows.iter().filter(|row| is_root(row)).count() == 1;
    rows.iter().map(|row| (has_single_root && is_root(row)).then_some(0)).collect()
}

/// Returns the HEAD of `row`, which is 0 for the root and at most `word_count`, or `None` for `_`.
fn parse_head(row: &Row, word_count: usize) -> Result<Option<usize>, SyntaxError> {
    let head = row[Column::Head];
    let (kind, cause) = match parse_number(head.text) {
        Some(number) if number <= word_count => return Ok(Some(number)),
        None if !is_specified(head.text) => return Ok(None),
        Some(_) => (
            SyntaxErrorKind::HeadOutOfRange,
            format!("is out of range: the last word is {word_count}"),
        ),
        None => (SyntaxErrorKind::NonNumericHead, "is not a number".to_owned()),
    };
    let advice = "Write the ID of a word, 0 for the root, or `_` to choose it later.";
    let message = format!("The head {} {cause}. {advice}", quote_excerpt(head.text));
    Err(SyntaxError::new(kind, head.range(), message))
}

fn check_single_root(rows: &[Row], heads: &[Option<usize>]) -> Result<(), SyntaxError> {
    let mut roots = rows.iter().zip(heads).filter(|(_, head)| **head == Some(0));
    let (Some((first, _)), Some((second, _))) = (roots.next(), roots.next()) else { return Ok(()) };
    let message = format!(
        "This sentence has two roots, {} and {}. Only one word may have the head 0.",
        quote_excerpt(first[Column::Form].text),
        quote_excerpt(second[Column::Form].text)
    );
    Err(SyntaxError::new(SyntaxErrorKind::MultipleRoots, second[Column::Head].range(), message))
}

/// Appends an error for each cycle in `heads` to `errors`.
fn report_cycles(rows: &[Row], heads: &[Option<usize>], errors: &mut Vec<SyntaxError>) {
    // For each word, the first word from which following the heads reached it.
    let mut search_origins = vec![None; heads.len()];
    for start in 0..heads.len() {
        let mut next = Some(start);
        while let Some(word) = next.filter(|&word| search_origins[word].is_none()) {
            search_origins[word] = Some(start);
            next = heads[word].and_then(|head| head.checked_sub(1));
        }
        if let Some(word) = next.filter(|&word| search_origins[word] == Some(start)) {
            let message = format!(
                "The heads form a cycle: following them from {} leads back to it, and never to the \
                 root. Change one of them.",
                quote_excerpt(rows[word][Column::Form].text)
            );
            errors.push(SyntaxError::new(
                SyntaxErrorKind::HeadCycle,
                rows[word][Column::Head].range(),
                message,
            ));
        }
    }
}
