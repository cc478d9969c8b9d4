//! Collects the syntax errors of a file, and merges those of one kind that occur systematically.

use rustc_hash::FxHashMap;
use treewright_base::Fix;

use crate::document::block_list::BlockList;
use crate::error::kind::SyntaxErrorKind;
use crate::error::syntax_error::SyntaxError;

/// This many errors of one kind are attributed to the way the file was generated, and are merged.
const MERGE_THRESHOLD: usize = 50;
/// The threshold that applies if the errors outnumber the valid sentences.
const MAJORITY_MERGE_THRESHOLD: usize = 10;

/// Returns the errors in `block_list` in text order, with ranges relative to the file.
pub(super) fn collect_grouped_errors(block_list: &BlockList) -> Vec<SyntaxError> {
    if !block_list.has_errors() {
        return Vec::new();
    }
    let mut groups: FxHashMap<SyntaxErrorKind, Vec<SyntaxError>> = FxHashMap::default();
    let mut valid_count = 0;
    for (block, &offset) in block_list.blocks().iter().zip(block_list.offsets()) {
        valid_count += usize::from(block.valid_sentence().is_some());
        for error in &block.errors {
            groups.entry(error.kind).or_default().push(error.clone().offset_by(offset));
        }
    }
    let mut errors = Vec::new();
    for group in groups.into_values() {
        let count = group.len();
        if count >= MERGE_THRESHOLD || count >= MAJORITY_MERGE_THRESHOLD && count > valid_count {
            errors.push(merge_errors(&group));
        } else {
            errors.extend(group);
        }
    }
    errors.sort_by_key(|error| error.range);
    errors
}

/// Returns the first error of `group`, extended with the edits of all fixes of the same kind.
fn merge_errors(group: &[SyntaxError]) -> SyntaxError {
    let first = &group[0];
    let fix = first.fix_kind.map(|fix_kind| Fix {
        title: format!("{fix_kind} throughout the file"),
        edits: group.iter().flat_map(|error| error.get_fix_edits(fix_kind)).cloned().collect(),
        preserves_analysis: fix_kind.preserves_analysis(),
    });
    let message = format!(
        "{} The same error occurs at {} more locations in this file.",
        first.message,
        group.len() - 1
    );
    SyntaxError { message, fix, ..*first }
}
