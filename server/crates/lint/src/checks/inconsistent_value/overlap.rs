//! Removes the outliers on words that have a contradiction.

use rustc_hash::FxHashMap;
use treewright_base::Finding;
use treewright_workspace::{Corpus, CorpusFile, SentenceContext};

use crate::checks::contradiction::morphology;
use crate::checks::inconsistent_value::finding::CODE;

/// Removes each `inconsistent-value` from `findings` whose word has a `morphology-contradiction`. A
/// contradiction on the same value gets its fix. `findings` must be those of `file`, in text order.
pub(crate) fn remove_contradicted_outliers(
    corpus: &Corpus,
    file: &CorpusFile,
    findings: &mut Vec<Finding>,
) {
    let find_word = |finding: &Finding| {
        let offset = finding.range.start as usize;
        let context = SentenceContext::from_offset(corpus, file, offset)?;
        let node = context.annotation_tree().find_node_at(offset - context.offset())?;
        Some((context.block_index, node))
    };
    let has_code = |code| findings.iter().any(|finding| finding.code == code);
    if !has_code(CODE) || !has_code(morphology::CODE) {
        return;
    }
    let mut contradictions = FxHashMap::<_, Vec<usize>>::default();
    for (index, finding) in
        findings.iter().enumerate().filter(|(_, finding)| finding.code == morphology::CODE)
    {
        contradictions.entry(find_word(finding)).or_default().push(index);
    }
    let mut is_kept = vec![true; findings.len()];
    for index in 0..findings.len() {
        if findings[index].code == CODE
            && let Some(indices) = contradictions.get(&find_word(&findings[index]))
        {
            is_kept[index] = false;
            let range = findings[index].range;
            if let Some(&other) =
                indices.iter().find(|&&other| findings[other].range.contains_range(range))
            {
                findings[other].fixes = std::mem::take(&mut findings[index].fixes);
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    findings.retain(|_| is_kept.next() == Some(true));
}
