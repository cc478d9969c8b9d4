//! Abbreviates thousands of findings with one code, which would hide all others.

use rustc_hash::FxHashMap;
use treewright_base::{Code, Finding};

/// The number of findings with one code from which they are abbreviated.
const MIN_ABBREVIATED_COUNT: usize = 1_000;

/// The number of findings that are kept of an abbreviated code.
const KEPT_COUNT: usize = 20;

/// The findings with one code that an abbreviated list omits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OmittedFindings {
    /// The index of the first omitted finding.
    pub first_index: usize,
    /// The number of omitted findings.
    pub count: usize,
}

/// Returns the indices of the `findings` to show, and what is omitted of each abbreviated code.
pub fn abbreviate_findings<'a>(
    findings: impl Iterator<Item = &'a Finding>,
) -> (Vec<usize>, Vec<OmittedFindings>) {
    let mut indices_by_code: FxHashMap<Code, Vec<usize>> = FxHashMap::default();
    for (index, finding) in findings.enumerate() {
        indices_by_code.entry(finding.code).or_default().push(index);
    }
    let (mut shown_indices, mut omissions) = (Vec::new(), Vec::new());
    for mut indices in indices_by_code.into_values() {
        if indices.len() >= MIN_ABBREVIATED_COUNT {
            let (first_index, count) = (indices[KEPT_COUNT], indices.len() - KEPT_COUNT);
            omissions.push(OmittedFindings { first_index, count });
            indices.truncate(KEPT_COUNT);
        }
        shown_indices.append(&mut indices);
    }
    shown_indices.sort_unstable();
    omissions.sort_unstable_by_key(|omitted| omitted.first_index);
    (shown_indices, omissions)
}
