//! The annotation by which one side of a contradiction differs from the other.

use treewright_base::{Symbol, TextRange, TokenRange};
use treewright_syntax::{Annotation, Column, Dependency, Phrase, Tree};
use treewright_transition::{MorphologyColumn, RuleTarget, Task};

use crate::checks::contradiction::label_counts::WordLabel;
use crate::checks::contradiction::side::Side;
use crate::messages::{describe_action, describe_node, format_symbol, quote_words};
use crate::morphology_values::{describe_value, find_value_range};

/// A class, morphological value, arc, phrase or action of one sentence.
pub(super) struct Subject {
    /// The block-relative range of its text.
    pub range: TextRange,
    /// Its value, as a noun phrase.
    pub description: String,
    /// The words that it annotates.
    pub words: TokenRange,
    /// The words from the first to the last that it connects.
    pub connected_words: TokenRange,
    /// The label under which the corpus counts it, for the first of `words`.
    pub label: Option<WordLabel>,
}

impl Subject {
    /// Returns the step of `side` itself, compared with `other`.
    pub fn from_step(side: &Side<'_>, other: &Side<'_>) -> Self {
        let (context, step_index) = (&side.context, side.occurrence.position);
        let words = side.get_stack_item(0).map(|item| item.words).unwrap_or_default();
        let describe_step = |action| describe_action(context, step_index, action);
        Self {
            range: context.get_step_range(step_index, other.action()),
            description: side.action().map(describe_step).unwrap_or_default(),
            words,
            connected_words: words,
            label: None,
        }
    }

    /// Returns the target of `side` in a task that labels words.
    pub fn from_word_label(side: &Side<'_>) -> Self {
        let index = side.occurrence.position;
        let words = TokenRange::new(index, index + 1);
        let label = side.occurrence.target.label().unwrap_or_default();
        let is_class = side.task == Task::Class;
        let connected_words = match &side.tree {
            _ if !is_class => words,
            Tree::Phrases(phrases) => find_parent_words(phrases, words),
            Tree::Dependencies(arcs) => cover_arc(index, arcs[index]),
        };
        let word = quote_words(&side.context.words()[words.to_range()]);
        Self {
            range: side.context.words()[index].class_range,
            description: format!("the {} `{}` for {word}", side.task.name(), format_symbol(label)),
            words,
            connected_words,
            label: is_class.then_some(WordLabel::Class(label)),
        }
    }

    /// Returns the target of `side`, which is its value in `column`.
    pub fn from_morphology(side: &Side<'_>, column: MorphologyColumn) -> Self {
        let index = side.occurrence.position;
        let words = TokenRange::new(index, index + 1);
        let value = describe_value(column, side.occurrence.target.label().unwrap_or_default());
        Self {
            range: find_value_range(&side.context, column, index),
            description: format!(
                "{value} for {}",
                quote_words(&side.context.words()[words.to_range()])
            ),
            words,
            connected_words: words,
            label: None,
        }
    }

    /// Returns the arc to the word at `index`, with the range of `column`.
    pub fn from_arc(side: &Side<'_>, index: usize, column: Column) -> Option<Self> {
        let Tree::Dependencies(arcs) = &side.tree else { return None };
        let words = side.context.words();
        let has_rows = matches!(side.context.sentence.annotation, Annotation::Dependencies(_));
        Some(Self {
            range: if has_rows {
                side.context.get_cell_range(index, column)
            } else {
                words[index].range
            },
            description: describe_node(words, &side.tree, index)?.1,
            words: TokenRange::new(index, index + 1),
            connected_words: cover_arc(index, arcs[index]),
            label: Some(WordLabel::from_arc(words, arcs[index]?)),
        })
    }

    /// Returns the phrase at `index` of the tree of `side`: its function tags if they are the target.
    pub fn from_phrase(side: &Side<'_>, index: usize) -> Option<Self> {
        let Tree::Phrases(phrases) = &side.tree else { return None };
        let Phrase { label, tags, words } = phrases[index];
        let range = match &side.context.sentence.annotation {
            Annotation::Phrases { phrases, .. } => {
                side.context.get_label_range(phrases[index].node)
            }
            _ => side.context.sentence.range,
        };
        let mut name = format_symbol(label);
        let (connected_words, label) = match side.occurrence.target {
            RuleTarget::Action(_) => (words, WordLabel::Phrase(label)),
            RuleTarget::Label(_) => {
                name += &if tags == Symbol::BLANK {
                    " with no tag".into()
                } else {
                    format_symbol(tags)
                };
                (find_parent_words(phrases, words), WordLabel::TaggedPhrase(label, tags))
            }
        };
        let description =
            format!("{name} over {}", quote_words(&side.context.words()[words.to_range()]));
        Some(Self { range, description, words, connected_words, label: Some(label) })
    }
}

/// Returns the words of the smallest of `phrases` that has more than `words`, or else `words`.
fn find_parent_words(phrases: &[Phrase], words: TokenRange) -> TokenRange {
    let mut ranges = phrases.iter().map(|phrase| phrase.words);
    ranges.rfind(|range| range.contains_range(words) && *range != words).unwrap_or(words)
}

/// Returns the words from the word at `index` to the head of its `arc`.
fn cover_arc(index: usize, arc: Option<Dependency>) -> TokenRange {
    let head = arc.and_then(|arc| arc.head).map_or(index, |head| head as usize);
    TokenRange::new(index.min(head), index.max(head) + 1)
}
