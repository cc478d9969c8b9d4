//! Selects the fixes that can be applied without review.

use std::collections::BTreeMap;

use treewright_base::{Finding, Fix, TextEdit};

/// Returns the sorted edits of the fixes of `findings` that cannot change an analysis, and the
/// number of those fixes. A fix that touches the text of an earlier one is left for another pass.
pub fn collect_safe_edits(findings: &[Finding]) -> (Vec<TextEdit>, usize) {
    let mut edits_by_start: BTreeMap<u32, &TextEdit> = BTreeMap::new();
    let mut edits = Vec::new();
    let mut fix_count = 0;
    let is_safe = |fix: &&Fix| fix.preserves_analysis && !fix.edits.is_empty();
    for fix in findings.iter().filter_map(|finding| finding.fixes.iter().find(is_safe)) {
        let touches_accepted_edit = |edit: &TextEdit| {
            let previous = edits_by_start.range(..=edit.range.end).next_back();
            previous.is_some_and(|(_, accepted)| accepted.range.end >= edit.range.start)
        };
        if !fix.edits.iter().any(touches_accepted_edit) {
            edits_by_start.extend(fix.edits.iter().map(|edit| (edit.range.start, edit)));
            edits.extend_from_slice(&fix.edits);
            fix_count += 1;
        }
    }
    edits.sort_by_key(|edit| edit.range.start);
    (edits, fix_count)
}
