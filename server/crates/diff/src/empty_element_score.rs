//! Scores empty elements by their labels and their positions among the words.

use treewright_base::{Matching, TokenRange};
use treewright_syntax::{Antecedent, EmptyElement, Tree};

use crate::text_score::MatchCounts;

/// The match counts of empty elements, which can be summed over sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EmptyElementScore {
    /// Elements with the same labels, function tags, leaves and position.
    pub elements: MatchCounts,
    /// Those whose antecedents also have the same category and words, or that both have none.
    pub with_antecedents: MatchCounts,
}

/// The text of an element without indices, and its position.
type ElementKey = (String, u32);

/// The category and the words of an antecedent.
type AntecedentKey = Option<(&'static str, TokenRange)>;

impl EmptyElementScore {
    /// Scores the `predicted` elements of a sentence against `reference`. Each side has its own tree.
    pub fn from_sentence(
        reference: (&[EmptyElement], &Tree),
        predicted: (&[EmptyElement], &Tree),
    ) -> Self {
        let keys = [reference, predicted].map(|(elements, tree)| collect_keys(elements, tree));
        let element_keys =
            keys.each_ref().map(|keys| keys.iter().map(|(key, _)| key).collect::<Vec<_>>());
        Self { elements: count_matches(&element_keys), with_antecedents: count_matches(&keys) }
    }
}

impl std::iter::Sum for EmptyElementScore {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        let add_counts = |left: MatchCounts, right: MatchCounts| MatchCounts {
            matched: left.matched + right.matched,
            reference: left.reference + right.reference,
            predicted: left.predicted + right.predicted,
        };
        scores.fold(Self::default(), |total, score| Self {
            elements: add_counts(total.elements, score.elements),
            with_antecedents: add_counts(total.with_antecedents, score.with_antecedents),
        })
    }
}

fn collect_keys(elements: &[EmptyElement], tree: &Tree) -> Vec<(ElementKey, AntecedentKey)> {
    let Tree::Phrases(phrases) = tree else { return Vec::new() };
    let describe_antecedent = |antecedent| match antecedent {
        Antecedent::Phrase(index) => {
            (phrases[index as usize].label.as_str(), phrases[index as usize].words)
        }
        Antecedent::Element(index) => {
            let EmptyElement { template, position, .. } = elements[index as usize];
            (template.get_category(), TokenRange { start: position, end: position })
        }
    };
    let describe_element = |element: &EmptyElement| {
        let key = (element.template.strip_reference(), element.position);
        (key, element.antecedent.map(describe_antecedent))
    };
    elements.iter().map(describe_element).collect()
}

fn count_matches<Key: Ord>([reference, predicted]: &[Vec<Key>; 2]) -> MatchCounts {
    let matching = Matching::from_keys(reference.iter(), predicted.iter());
    let matched = matching.iter_new_indices().flatten().count();
    MatchCounts { matched, reference: reference.len(), predicted: predicted.len() }
}
