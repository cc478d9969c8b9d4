//! Checks whether the 1990 network can represent the rules of a corpus.

use std::collections::BTreeMap;
use std::fmt;

use treewright_base::Symbol;
use treewright_syntax::{Action, Sentence};
use treewright_transition::{ParserConfig, RuleTarget, SystemKind, Task, Window};

use crate::simmons_yu::codebook::Codebook;

/// The properties of a corpus that the 1990 network cannot represent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PresetMismatchError {
    config: ParserConfig,
    symbol_count: usize,
    has_unary_actions: bool,
}

/// Incremental counts of the classes, labels and `unary` actions in a corpus's action rules.
#[derive(Debug)]
pub(crate) struct CompatibilityChecker {
    config: ParserConfig,
    symbol_counts: BTreeMap<Symbol, isize>,
    unary_action_count: isize,
}

impl PresetMismatchError {
    /// Returns a message for each violated limit of the network.
    fn describe_violations(&self) -> Vec<String> {
        let mut messages = Vec::new();
        if self.symbol_count > Codebook::MAX_SYMBOLS {
            messages.push(format!(
                "it has too many symbols: {} classes and labels, where 6-bit codes hold 64 \
                 symbols, one of them the blank",
                self.symbol_count
            ));
        }
        if self.config.system == SystemKind::Dependencies {
            messages.push(
                "it has dependency structure, and the network can only shift and reduce".into(),
            );
        }
        if self.has_unary_actions {
            messages.push(
                "it has unary phrases, of one child, and the network can only join two items"
                    .into(),
            );
        }
        if self.config.window == Window::Words {
            messages.push(
                "it uses the `words` window, and the network sees only the `classes` window".into(),
            );
        }
        messages
    }
}

impl fmt::Display for PresetMismatchError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let violations = self.describe_violations().join("; ");
        write!(formatter, "the 1990 preset does not fit this corpus: {violations}. ")?;
        write!(formatter, "Without the preset there is no such limit")
    }
}

impl CompatibilityChecker {
    pub fn new(config: ParserConfig) -> Self {
        Self { config, symbol_counts: BTreeMap::new(), unary_action_count: 0 }
    }

    /// Counts the rules of `added`, and subtracts those of `removed`.
    pub fn update_counts(&mut self, added: &[&Sentence], removed: &[&Sentence]) {
        let next_input_slot = self.config.window.next_input_slot();
        for (sentences, delta) in [(added, 1), (removed, -1)] {
            for sentence in sentences {
                Task::Action.visit_rules(self.config, sentence, |rule| {
                    let symbol = rule.target.label().unwrap_or(rule.window[next_input_slot]);
                    *self.symbol_counts.entry(symbol).or_default() += delta;
                    if let RuleTarget::Action(Action::Unary(_)) = rule.target {
                        self.unary_action_count += delta;
                    }
                });
            }
        }
        self.symbol_counts.retain(|&symbol, count| *count > 0 && symbol != Symbol::BLANK);
    }

    /// Returns an error if the network cannot represent the counted rules.
    pub fn check_corpus(&self) -> Result<(), PresetMismatchError> {
        let error = PresetMismatchError {
            config: self.config,
            symbol_count: self.symbol_counts.len(),
            has_unary_actions: self.unary_action_count > 0,
        };
        if error.describe_violations().is_empty() { Ok(()) } else { Err(error) }
    }

    /// Returns the symbols that need codes, sorted.
    pub fn collect_symbols(&self) -> Vec<Symbol> {
        self.symbol_counts.keys().copied().collect()
    }
}
