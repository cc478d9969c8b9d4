//! Scores one annotation against another, and describes the first difference in each sentence.

use anyhow::Result;
use treewright_base::TextRange;
use treewright_diff::{
    EmptyElementScore, MorphologyScore, Score, SentenceKey, TreeDifference, align_sentences,
};
use treewright_lint::messages::{describe_node, format_symbol, quote_words};
use treewright_syntax::{Tree, Word};
use treewright_workspace::SentenceContext;

use crate::cli::eval::evaluation::{Difference, Evaluation};
use crate::cli::eval::gold::{
    count_sentences, ensure_same_system, extract_scored_tree, has_syntax_error,
    score_missing_prediction,
};
use crate::cli::input::Input;
use crate::cli::location::SourceLocation;

/// The result for one aligned pair, or for a sentence that only one annotation has.
struct SentenceComparison {
    /// `None` unless both sides have the same words and a complete tree.
    score: Option<Score>,
    /// The contribution to the overall score, or `None` if there is no complete gold tree.
    overall_score: Option<Score>,
    first_difference: Option<BlockDifference>,
}

/// The indices of two corresponding sentences, or of one that has no counterpart.
#[derive(Clone, Copy)]
enum SentencePair {
    Matched { gold_index: usize, other_index: usize },
    GoldOnly(usize),
    OtherOnly(usize),
}

/// A difference, located in the gold sentence if there is one.
struct BlockDifference {
    /// The bytes, relative to the block of the sentence.
    range: TextRange,
    message: String,
}

/// Aligns the sentences of the two inputs, and scores `other_input` against `gold_input`.
pub fn evaluate_agreement(gold_input: &Input, other_input: &Input) -> Result<Evaluation> {
    let gold_corpus = gold_input.get_single_corpus()?;
    let other_corpus = other_input.get_single_corpus()?;
    ensure_same_system(gold_corpus.config().system, other_corpus.config().system)?;
    let gold_contexts: Vec<_> = SentenceContext::iter_corpus(gold_corpus).collect();
    let other_contexts: Vec<_> = SentenceContext::iter_corpus(other_corpus).collect();
    let [gold_keys, other_keys] = [&gold_contexts, &other_contexts].map(|contexts| {
        Vec::from_iter(contexts.iter().map(|context| SentenceKey::from_sentence(context.sentence)))
    });
    let pairs = pair_sentences(&gold_keys, &other_keys);

    let describe_absence = |name, corpus| {
        let alternative =
            if has_syntax_error(corpus) { ", or has a syntax error in it" } else { "" };
        format!("{name} lacks this sentence{alternative}")
    };
    let other_absence = describe_absence("the other annotation", other_corpus);
    let gold_absence = describe_absence("the reference", gold_corpus);
    let mut scores = Vec::new();
    let mut overall_scores = Vec::new();
    let mut morphology_scores = Vec::new();
    let mut element_scores = Vec::new();
    let mut differences = Vec::new();
    for &pair in &pairs {
        let (context, comparison) = match pair {
            SentencePair::Matched { gold_index, other_index } => {
                let (gold, other) = (&gold_contexts[gold_index], &other_contexts[other_index]);
                let comparison = compare_sentences(gold, other);
                morphology_scores.extend(comparison.score.map(|score| {
                    MorphologyScore::from_sentence(
                        score.word_count,
                        &gold.sentence.morphology,
                        &other.sentence.morphology,
                    )
                }));
                element_scores.extend(comparison.score.map(|_| {
                    EmptyElementScore::from_sentence(
                        (&gold.sentence.empty_elements, &gold.build_tree()),
                        (&other.sentence.empty_elements, &other.build_tree()),
                    )
                }));
                (gold, comparison)
            }
            SentencePair::GoldOnly(index) => {
                let gold = &gold_contexts[index];
                (gold, skip_sentence(gold, 0, &other_absence))
            }
            SentencePair::OtherOnly(index) => {
                let other = &other_contexts[index];
                let skipped = skip_sentence(other, 0, &gold_absence);
                (other, SentenceComparison { overall_score: None, ..skipped })
            }
        };
        scores.extend(comparison.score);
        overall_scores.extend(comparison.overall_score);
        if let Some(BlockDifference { range, message }) = comparison.first_difference {
            let location = SourceLocation::new(
                gold_input.format_path(&context.file.path),
                context.file.document.rope(),
                range.offset_by(context.offset()),
            );
            differences.push(Difference { location: location.to_string(), message });
        }
    }
    Ok(Evaluation {
        system: gold_corpus.config().system,
        unscored_count: pairs.len() - scores.len(),
        score: scores.into_iter().sum(),
        overall_score: overall_scores.into_iter().sum(),
        morphology_score: morphology_scores.into_iter().sum(),
        empty_element_score: element_scores.into_iter().sum(),
        class_column: gold_corpus.get_class_column(),
        gold_sentence_count: count_sentences(gold_corpus),
        compares_classes: true,
        calibration_errors: None,
        differences,
    })
}

/// Returns an entry for each gold sentence in order, and then one for each unmatched other sentence.
/// Only the first part of a split or merged sentence is matched.
fn pair_sentences(gold_keys: &[SentenceKey], other_keys: &[SentenceKey]) -> Vec<SentencePair> {
    let mut pairs: Vec<_> = (0..gold_keys.len()).map(SentencePair::GoldOnly).collect();
    for mut group in align_sentences(gold_keys, other_keys) {
        if let Some(gold_index) = group.old.next()
            && let Some(other_index) = group.new.next()
        {
            pairs[gold_index] = SentencePair::Matched { gold_index, other_index };
        }
        pairs.extend(group.new.map(SentencePair::OtherOnly));
    }
    pairs
}

fn compare_sentences(
    gold: &SentenceContext<'_>,
    other: &SentenceContext<'_>,
) -> SentenceComparison {
    let gold_words = gold.words();
    let other_words = other.words();
    if let Some(word_index) = find_first_different_form(gold_words, other_words) {
        let quote_word = |words: &[Word]| {
            words.get(word_index..=word_index).map_or("no more words".into(), quote_words)
        };
        let reason = format!(
            "the words differ: {} against {}",
            quote_word(gold_words),
            quote_word(other_words)
        );
        return skip_sentence(gold, word_index.min(gold_words.len() - 1), &reason);
    }
    let (Some(gold_tree), Some(other_tree)) =
        (extract_scored_tree(gold), extract_scored_tree(other))
    else {
        return skip_sentence(gold, 0, "one side is unfinished");
    };
    let differences = [
        find_tree_difference(gold_words, &gold_tree, &other_tree),
        find_class_difference(gold_words, other_words),
    ];
    let score = Some(Score::from_analyses((gold_words, &gold_tree), (other_words, &other_tree)));
    SentenceComparison {
        score,
        overall_score: score,
        first_difference: differences
            .into_iter()
            .flatten()
            .min_by_key(|difference| difference.range),
    }
}

/// Returns the result for a sentence that is not scored, with `reason` reported at `word_index`.
fn skip_sentence(
    context: &SentenceContext<'_>,
    word_index: usize,
    reason: &str,
) -> SentenceComparison {
    SentenceComparison {
        score: None,
        overall_score: score_missing_prediction(context),
        first_difference: Some(BlockDifference {
            range: context.words()[word_index].range,
            message: format!("left out, as {reason}"),
        }),
    }
}

/// Returns the first index at which the forms differ, or at which only one side has a word.
fn find_first_different_form(gold_words: &[Word], other_words: &[Word]) -> Option<usize> {
    let get_form = |words: &[Word], index: usize| words.get(index).map(|word| word.form);
    (0..gold_words.len().max(other_words.len()))
        .find(|&index| get_form(gold_words, index) != get_form(other_words, index))
}

fn find_class_difference(gold_words: &[Word], other_words: &[Word]) -> Option<BlockDifference> {
    let (gold_word, other_word) =
        gold_words.iter().zip(other_words).find(|(gold, other)| gold.class != other.class)?;
    let format_class = |word: &Word| word.class.map_or("_".into(), format_symbol);
    let message = format!(
        "{} is {} against {}",
        quote_words(&[*gold_word]),
        format_class(gold_word),
        format_class(other_word)
    );
    Some(BlockDifference { range: gold_word.class_range, message })
}

/// Describes the first node that differs between two trees over `words`, at its first word.
fn find_tree_difference(
    words: &[Word],
    gold_tree: &Tree,
    other_tree: &Tree,
) -> Option<BlockDifference> {
    let difference = TreeDifference::find_first(gold_tree, other_tree)?;
    let nodes = [
        difference.left_node.and_then(|node| describe_node(words, gold_tree, node)),
        difference.right_node.and_then(|node| describe_node(words, other_tree, node)),
    ];
    let first_word_index = nodes.iter().flatten().map(|&(word_index, _)| word_index).min()?;
    let [gold_description, other_description] =
        nodes.map(|node| node.map_or("no such phrase".into(), |(_, description)| description));
    Some(BlockDifference {
        range: words[first_word_index].range,
        message: format!("{gold_description} against {other_description}"),
    })
}
