//! The lemma, the secondary tag and the features of a word.

use treewright_base::Symbol;

/// The annotation of a word besides its form and class. `None` is a value that is not annotated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Morphology {
    /// The lemma.
    pub lemma: Option<Symbol>,
    /// The CoNLL-U tag that is not the class: XPOS, or UPOS if the classes are in XPOS.
    pub secondary_tag: Option<Symbol>,
    /// The whole FEATS column.
    pub features: Option<Symbol>,
}

impl Morphology {
    /// Iterates over the name and the value of each feature.
    pub fn iter_features(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let entries = self.features.into_iter().flat_map(|features| features.as_str().split('|'));
        entries.map(|entry| entry.split_once('=').unwrap_or((entry, "")))
    }

    /// Collects one entry for each word. The result is empty if no word has a value, so that a
    /// corpus without morphology stores none.
    pub(crate) fn collect_if_annotated(entries: impl Iterator<Item = Self>) -> Box<[Self]> {
        let entries: Box<[Self]> = entries.collect();
        if entries.iter().all(|&entry| entry == Self::default()) { Box::default() } else { entries }
    }
}
