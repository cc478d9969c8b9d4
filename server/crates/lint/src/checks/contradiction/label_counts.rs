//! Counts how the whole corpus annotates each word, as evidence for one side of a contradiction.

use rustc_hash::FxHashMap;
use treewright_base::{Symbol, format_count};
use treewright_syntax::{Dependency, Sentence, Tree, Word};
use treewright_transition::{Derivation, ParserConfig};

use crate::messages::format_symbol;

/// The odds from which the counts favour one side slightly, and from which they do so clearly.
const MIN_SLIGHT_ODDS: f64 = 1.5;
const MIN_CLEAR_ODDS: f64 = 3.0;

/// An annotation of a word, or of a phrase that starts with the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum WordLabel {
    Class(Symbol),
    /// A relation, and the class of the head, which is blank for the root.
    Arc(Symbol, Symbol),
    Phrase(Symbol),
    /// A phrase label and its function tags.
    TaggedPhrase(Symbol, Symbol),
}

/// The frequency of each label of each lower-cased form.
#[derive(Debug, Default)]
pub(super) struct LabelCounts(FxHashMap<(Symbol, WordLabel), u32>);

/// A word, with its label on the reported side and on the other side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    pub form: Symbol,
    pub labels: [WordLabel; 2],
}

impl WordLabel {
    /// Returns the label of a word that has `arc` in a sentence with `words`.
    pub fn from_arc(words: &[Word], arc: Dependency) -> Self {
        let head_class = arc.head.and_then(|head| words[head as usize].class);
        Self::Arc(arc.relation, head_class.unwrap_or(Symbol::BLANK))
    }

    fn is_phrase(self) -> bool {
        matches!(self, Self::Phrase(_) | Self::TaggedPhrase(..))
    }

    fn describe(self) -> String {
        match self {
            Self::Class(class) => format!("`{}`", format_symbol(class)),
            Self::Arc(relation, class) if class == Symbol::BLANK => format_symbol(relation),
            Self::Arc(relation, class) => {
                format!("{} of any {}", format_symbol(relation), format_symbol(class))
            }
            Self::Phrase(label) => format_symbol(label),
            Self::TaggedPhrase(label, tags) if tags == Symbol::BLANK => {
                format!("{} with no tag", format_symbol(label))
            }
            Self::TaggedPhrase(label, tags) => format_symbol(label) + &format_symbol(tags),
        }
    }
}

impl LabelCounts {
    pub fn add_sentence(&mut self, config: ParserConfig, sentence: &Sentence) {
        visit_labels(config, sentence, |key| *self.0.entry(key).or_default() += 1);
    }

    /// Removes the labels of `sentence`, which was added with `config`.
    pub fn remove_sentence(&mut self, config: ParserConfig, sentence: &Sentence) {
        visit_labels(config, sentence, |key| match self.0.get_mut(&key) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(self.0.remove(&key)),
        });
    }

    /// Returns sentences with the frequency of both labels of `evidence`, if any, and with the side
    /// that those and the `window_counts` of the two sides favour.
    pub fn describe_evidence(&self, evidence: Option<Evidence>, window_counts: [u32; 2]) -> String {
        let compute_odds = |[own, other]: [u32; 2]| f64::from(own.max(1)) / f64::from(other.max(1));
        let window_odds = compute_odds(window_counts);
        let Some(Evidence { form, labels }) = evidence else { return describe_odds(window_odds) };
        let counts =
            labels.map(|label| self.0.get(&(to_lowercase(form), label)).copied().unwrap_or(0));
        let [reported, other] = [0, 1].map(|side| {
            format!("{} {}×", labels[side].describe(), format_count(counts[side] as usize))
        });
        let prefix = if labels[0].is_phrase() { "a phrase that starts with " } else { "" };
        let (form, conclusion) =
            (format_symbol(form), describe_odds(window_odds * compute_odds(counts)));
        format!("In the whole corpus, {prefix}“{form}” is {reported} and {other}. {conclusion}")
    }
}

/// Returns a sentence that says which side is favoured by `odds` for the reported one.
fn describe_odds(odds: f64) -> String {
    let side = if odds > 1.0 { "this side" } else { "the other side" };
    match odds.max(odds.recip()) {
        MIN_CLEAR_ODDS.. => format!("The counts favour {side}."),
        MIN_SLIGHT_ODDS.. => format!("The counts slightly favour {side}."),
        _ => "The counts favour neither side.".into(),
    }
}

/// Returns the form under which the labels of `form` are counted.
pub(super) fn to_lowercase(form: Symbol) -> Symbol {
    form.features().lowercase
}

fn visit_labels(
    config: ParserConfig,
    sentence: &Sentence,
    mut visit: impl FnMut((Symbol, WordLabel)),
) {
    let words = &*sentence.words;
    let mut visit_label = |word: &Word, label| visit((to_lowercase(word.form), label));
    for word in words {
        if let Some(class) = word.class {
            visit_label(word, WordLabel::Class(class));
        }
    }
    match Derivation::build_annotated_tree(config, sentence) {
        Tree::Phrases(phrases) => {
            for phrase in phrases {
                let first_word = &words[phrase.words.start as usize];
                visit_label(first_word, WordLabel::Phrase(phrase.label));
                visit_label(first_word, WordLabel::TaggedPhrase(phrase.label, phrase.tags));
            }
        }
        Tree::Dependencies(arcs) => {
            for (word, arc) in words.iter().zip(arcs) {
                if let Some(arc) = arc {
                    visit_label(word, WordLabel::from_arc(words, arc));
                }
            }
        }
    }
}
