//! Measures the agreement of two annotators.

pub(crate) mod columns;
pub(crate) mod confusion;

use std::collections::BTreeMap;

use crate::agreement::columns::{AgreementColumn, compare_sentence, count_missing_sentence};
use crate::agreement::confusion::ColumnAgreement;
use crate::change::UNSPECIFIED;
use crate::sentence_alignment::align_sentences;
use crate::sentence_alignment::key::SentenceKey;
use crate::sentence_source::SentenceSource;

/// The agreement of a first and a second annotator.
#[derive(Clone, Debug, Default)]
pub struct Agreement {
    /// The number of sentences of each annotator, including unreadable ones.
    pub sentence_counts: [usize; 2],
    /// The number of readable sentences that both have, with the same boundaries.
    pub shared_count: usize,
    /// The columns that the annotators use.
    pub columns: BTreeMap<AgreementColumn, ColumnAgreement>,
}

impl Agreement {
    /// Aligns the sentences of `first` and `second` regardless of their annotation, and compares it.
    pub fn compute(first: &[SentenceSource<'_>], second: &[SentenceSource<'_>]) -> Self {
        let [first, second] = [first, second].map(|sources| {
            Vec::from_iter(sources.iter().copied().filter(|source| source.is_sentence()))
        });
        let [first_keys, second_keys] = [&first, &second]
            .map(|sources| Vec::from_iter(sources.iter().copied().map(SentenceKey::from_words)));
        let mut agreement =
            Self { sentence_counts: [first.len(), second.len()], ..Self::default() };
        let is_readable = |source: &SentenceSource<'_>| source.block().errors.is_empty();
        for group in align_sentences(&first_keys, &second_keys) {
            match (&first[group.old], &second[group.new]) {
                ([source], [other]) if is_readable(source) && is_readable(other) => {
                    compare_sentence(
                        &mut agreement.columns,
                        &source.build_tree(),
                        &other.build_tree(),
                    );
                    agreement.shared_count += 1;
                }
                (sources, _) => {
                    for source in sources.iter().filter(|source| is_readable(source)) {
                        count_missing_sentence(&mut agreement.columns, &source.build_tree());
                    }
                }
            }
        }
        agreement.columns.retain(|_, column| column.has_label_other_than(UNSPECIFIED));
        agreement
    }
}
