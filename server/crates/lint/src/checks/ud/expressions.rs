//! Level 3: the words that `fixed` and `goeswith` join into one unit.

use super::catalog::Test;
use super::tree::BasicTree;
use super::violation::Report;

/// Checks the fixed expression and the split word that start at `index`, if there are any.
pub(super) fn check_expressions<'a>(
    tree: &BasicTree<'_, 'a>,
    index: usize,
    report: &mut Report<'a>,
) {
    let word = &tree.words[index];
    let row = word.row;
    let iter_parts = |relation| {
        let parts = tree.iter_children(index).filter(move |(_, child)| child.relation == relation);
        parts.map(|(part, _)| part)
    };
    if let Some(last) = iter_parts("fixed").last() {
        if row.find_feature("ExtPos").is_none() {
            report.add(Test::FixedWithoutExtpos, &[row.feats, row.form, word.relation]);
        }
        let tag = row.find_feature("ExtPos").unwrap_or(row.upos);
        if tag == "PROPN" {
            report.add(Test::RelUposFixed, &[tag, row.form, tag]);
        }
        let mut inner_words = tree.words.get(index + 1..last).into_iter().flatten();
        let intruder = inner_words.find(|inner| {
            inner.relation != "punct" && (inner.relation, inner.head) != ("fixed", Some(index))
        });
        if let Some(intruder) = intruder {
            report.add(Test::FixedGap, &[row.form, row.form, intruder.row.form]);
        }
    }
    if let Some(last) = iter_parts("goeswith").last() {
        if !iter_parts("goeswith").eq(index + 1..=last) {
            report.add(Test::GoeswithGap, &[row.form]);
        }
        let mut parts = std::iter::once(index).chain(iter_parts("goeswith"));
        let is_joined =
            |&part: &usize| part < last.max(index) && !tree.words[part].row.has_space_after();
        if let Some(part) = parts.find(is_joined) {
            report.add(Test::GoeswithNospace, &[tree.words[part].row.form]);
        }
        let mut marked_rows = word.token.into_iter().chain([row]);
        if !marked_rows.any(|row| row.find_feature("Typo") == Some("Yes")) {
            report.add(Test::GoeswithMissingTypo, &[row.feats, row.form]);
        }
    }
}
