//! The content of a report of changes, which every format shares.

use treewright_base::{format_count, format_quantity};
use treewright_diff::{Change, SentenceDiff, count_change_kinds};

use crate::cli::comparison::{Comparison, FindingChanges};
use crate::cli::location::{LocatedFinding, SourceLocation};

/// The number of kinds of change that a summary for people lists.
const MAX_LISTED_KINDS: usize = 40;

/// The changed sentences and findings of a comparison.
pub struct Review<'a> {
    pub diffs: Vec<SentenceDiff<'a>>,
    pub findings: FindingChanges<'a>,
    comparison: &'a Comparison<'a>,
}

impl<'a> Review<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        let (diffs, findings) =
            rayon::join(|| comparison.alignment.collect_diffs(), || comparison.compare_findings());
        Self { diffs, findings, comparison }
    }

    /// Returns the location of `change` in the new text, or of a removed sentence in the old text.
    pub fn locate_change(&self, diff: &SentenceDiff<'a>, change: &Change) -> SourceLocation<'a> {
        let (source, range) = diff.locate_change(change);
        self.comparison.locate_range(source, range, diff.new.is_empty())
    }

    /// Returns `path:line` for the start of the sentence of `diff`.
    pub fn format_sentence_location(&self, diff: &SentenceDiff<'a>) -> String {
        let source = diff.get_first_sentence();
        let location =
            self.comparison.locate_range(source, source.content_range(), diff.new.is_empty());
        format!("{}:{}", location.display_path, location.line)
    }

    /// Returns the most frequent kinds of change with their counts, and then the total of the others.
    pub fn collect_summary_rows(&self) -> Vec<(String, usize)> {
        let kinds = count_change_kinds(&self.diffs);
        let (listed, others) = kinds.split_at(kinds.len().min(MAX_LISTED_KINDS));
        let mut rows: Vec<_> = listed.iter().map(|&(kind, count)| (kind.into(), count)).collect();
        if !others.is_empty() {
            let total = others.iter().map(|&(_, count)| count).sum();
            rows.push((format_quantity(others.len(), "other kind"), total));
        }
        rows
    }

    /// Returns the added and the removed findings under their headings, without an empty list.
    pub fn iter_finding_lists(
        &self,
    ) -> impl Iterator<Item = (&'static str, &[LocatedFinding<'a>])> {
        let FindingChanges { added, removed } = &self.findings;
        let lists = [("Findings added", &added[..]), ("Findings removed", &removed[..])];
        lists.into_iter().filter(|(_, findings)| !findings.is_empty())
    }

    /// Returns one line with the numbers of changes, sentences and findings.
    pub fn format_totals(&self) -> String {
        if self.diffs.is_empty() {
            let sentence_count = self.comparison.alignment.new.len();
            return format!("No change in {}.", format_quantity(sentence_count, "sentence"));
        }
        format!(
            "{} in {} of {}. {} added, {} removed.",
            format_quantity(self.diffs.iter().map(|diff| diff.changes.len()).sum(), "change"),
            format_count(self.diffs.len()),
            format_quantity(self.comparison.alignment.groups.len(), "sentence"),
            format_quantity(self.findings.added.len(), "finding"),
            format_count(self.findings.removed.len()),
        )
    }
}
