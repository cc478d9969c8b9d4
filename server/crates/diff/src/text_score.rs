//! Scores an annotation of running text against a reference with other sentence and word
//! boundaries, by the definitions of the CoNLL 2018 shared task.

use std::ops::Range;

use treewright_base::Symbol;
use treewright_syntax::{CompleteAnalysis, Morphology, Tree, Word};

use crate::morphology_score::{ColumnCounts, MorphologyScore};
use crate::span_alignment::{SpannedWord, align_spanned_words};

/// The sentences of one annotation. Spans are byte ranges in its text without whitespace.
#[derive(Debug, Default)]
pub struct AnnotatedText {
    characters: String,
    sentence_spans: Vec<Range<usize>>,
    token_spans: Vec<Range<usize>>,
    spanned_words: Vec<SpannedWord>,
    annotations: Vec<WordAnnotation>,
}

#[derive(Clone, Copy, Debug)]
struct WordAnnotation {
    class: Option<Symbol>,
    morphology: Morphology,
    /// The index of the head in the whole text, or `None` for a root, and the universal relation.
    arc: Option<(Option<usize>, &'static str)>,
}

/// The counts behind one precision and recall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatchCounts {
    /// The number of items that both annotations have.
    pub matched: usize,
    /// The number of items in the reference.
    pub reference: usize,
    /// The number of items in the prediction.
    pub predicted: usize,
}

/// The score of each level and column. A column is `None` if the reference has no value in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextScore {
    /// Tokens with the same span.
    pub tokens: MatchCounts,
    /// Sentences with the same span.
    pub sentences: MatchCounts,
    /// Aligned words. Only they can match in a column.
    pub words: MatchCounts,
    /// Words with the same class.
    pub classes: Option<MatchCounts>,
    /// Words with the same secondary tag.
    pub secondary_tags: Option<MatchCounts>,
    /// Words with the same universal features.
    pub features: Option<MatchCounts>,
    /// Words with the same lemma, or with none in the reference.
    pub lemmas: Option<MatchCounts>,
    /// Words with aligned heads.
    pub heads: Option<MatchCounts>,
    /// Words with aligned heads and the same relation, without its subtype.
    pub arcs: Option<MatchCounts>,
}

impl AnnotatedText {
    /// Appends the sentence `analysis`, which must have tokens.
    pub fn push_sentence(&mut self, analysis: CompleteAnalysis<'_>) {
        let (sentence_start, first_word) = (self.characters.len(), self.annotations.len());
        for token in analysis.tokens {
            let start = self.characters.len();
            self.characters.extend(token.form.as_str().split_whitespace());
            let span = start..self.characters.len();
            let to_spanned_word = |word: &Word| SpannedWord {
                lowercase_form: word.form.features().lowercase,
                span: span.clone(),
                is_multiword: token.words.len() > 1,
            };
            self.spanned_words
                .extend(analysis.words[token.words.to_range()].iter().map(to_spanned_word));
            self.token_spans.push(span);
        }
        self.sentence_spans.push(sentence_start..self.characters.len());
        let arcs = if let Tree::Dependencies(arcs) = analysis.tree { &arcs[..] } else { &[] };
        self.annotations.extend(analysis.words.iter().enumerate().map(|(index, word)| {
            WordAnnotation {
                class: word.class,
                morphology: analysis.morphology.get(index).copied().unwrap_or_default(),
                arc: arcs.get(index).copied().flatten().map(|arc| {
                    let relation = arc.relation.as_str().split(':').next().unwrap_or_default();
                    (arc.head.map(|head| first_word + head as usize), relation)
                }),
            }
        }));
    }
}

impl MatchCounts {
    /// Returns the fraction of the predicted items that match.
    pub fn precision(self) -> f64 {
        self.matched as f64 / self.predicted.max(1) as f64
    }

    /// Returns the fraction of the reference items that match.
    pub fn recall(self) -> f64 {
        self.matched as f64 / self.reference.max(1) as f64
    }

    /// Returns the harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        2.0 * self.matched as f64 / (self.reference + self.predicted).max(1) as f64
    }
}

impl TextScore {
    /// Scores `predicted` against `reference`; `None` if their texts differ in more than whitespace.
    pub fn from_texts(reference: &AnnotatedText, predicted: &AnnotatedText) -> Option<Self> {
        if reference.characters != predicted.characters {
            return None;
        }
        let pairs = align_spanned_words(&reference.spanned_words, &predicted.spanned_words);
        let mut reference_indices = vec![None; predicted.annotations.len()];
        for &(reference_index, predicted_index) in &pairs {
            reference_indices[predicted_index] = Some(reference_index);
        }
        let words = MatchCounts {
            matched: pairs.len(),
            reference: reference.annotations.len(),
            predicted: predicted.annotations.len(),
        };
        let score_column =
            |has_value: fn(&WordAnnotation) -> bool,
             is_match: &dyn Fn(WordAnnotation, WordAnnotation) -> bool| {
                let matches = (pairs.iter()).filter(|&&(left, right)| {
                    is_match(reference.annotations[left], predicted.annotations[right])
                });
                (reference.annotations.iter().any(has_value))
                    .then(|| MatchCounts { matched: matches.count(), ..words })
            };
        let morphology: MorphologyScore = (pairs.iter())
            .map(|&(left, right)| {
                MorphologyScore::from_word(
                    reference.annotations[left].morphology,
                    predicted.annotations[right].morphology,
                )
            })
            .sum();
        let to_counts = |column: ColumnCounts| {
            column.is_annotated.then_some(MatchCounts { matched: column.matched_count, ..words })
        };
        let compare_arcs =
            |left: WordAnnotation, right: WordAnnotation, compares_relations: bool| {
                left.arc.zip(right.arc).is_some_and(|(left, right)| {
                    left.0.map(Some) == right.0.map(|head| reference_indices[head])
                        && (!compares_relations || left.1 == right.1)
                })
            };
        Some(Self {
            tokens: count_equal_spans(&reference.token_spans, &predicted.token_spans),
            sentences: count_equal_spans(&reference.sentence_spans, &predicted.sentence_spans),
            words,
            classes: score_column(|word| word.class.is_some(), &|left, right| {
                left.class == right.class
            }),
            secondary_tags: to_counts(morphology.secondary_tags),
            features: to_counts(morphology.features),
            lemmas: to_counts(morphology.lemmas),
            heads: score_column(|word| word.arc.is_some(), &|left, right| {
                compare_arcs(left, right, false)
            }),
            arcs: score_column(|word| word.arc.is_some(), &|left, right| {
                compare_arcs(left, right, true)
            }),
        })
    }
}

/// Counts the spans that are in both `reference` and `predicted`, which are sorted.
fn count_equal_spans(reference: &[Range<usize>], predicted: &[Range<usize>]) -> MatchCounts {
    let get_bounds = |span: &Range<usize>| (span.start, span.end);
    let is_in_reference = |span: &&Range<usize>| {
        reference.binary_search_by_key(&get_bounds(span), get_bounds).is_ok()
    };
    let matched = predicted.iter().filter(is_in_reference).count();
    MatchCounts { matched, reference: reference.len(), predicted: predicted.len() }
}
