//! The classifiers of all tasks of one corpus.

use std::collections::BTreeSet;

use treewright_base::Symbol;
use treewright_network::Temperature;
use treewright_syntax::Word;
use treewright_transition::{ParserConfig, Task};

use crate::model::classifier::Classifier;
use crate::model::predictor::Predictor;
use crate::model::sentence_key::SentenceKey;

/// The result of training, and the input of inference.
#[derive(Clone, Debug)]
pub(crate) struct ClassifierSet {
    pub config: ParserConfig,
    /// Indexed by task; `None` for a task with no trained network.
    pub by_task: [Option<Classifier>; Task::ALL.len()],
    /// The longest chain of `unary` actions in the corpus. The parser never exceeds it, which
    /// guarantees termination.
    pub max_unary_chain: u32,
}

impl ClassifierSet {
    pub fn get(&self, task: Task) -> Option<&Classifier> {
        self.by_task[task as usize].as_ref()
    }

    /// Creates a predictor for `task`; `None` if there is no classifier for it.
    pub fn create_predictor(&self, task: Task, temperature: Temperature) -> Option<Predictor<'_>> {
        Some(Predictor::new(self.get(task)?, temperature))
    }

    /// Returns whether the parser was trained on a sentence with the forms and classes of `words`.
    pub fn is_trained_on(&self, words: &[Word]) -> bool {
        self.is_task_trained_on(Task::Action, words)
    }

    /// Returns whether `task` was trained on a sentence with the forms and classes of `words`.
    pub fn is_task_trained_on(&self, task: Task, words: &[Word]) -> bool {
        self.get(task).is_some_and(|classifier| {
            classifier.sentence_keys.contains(&SentenceKey::from_words(words))
        })
    }

    /// Returns whether the parser has an input unit for `class` as the next input item.
    pub fn is_known_class(&self, class: Symbol) -> bool {
        let slot = self.config.window.next_input_slot();
        self.get(Task::Action).is_some_and(|parser| parser.vocabulary.contains(slot, class))
    }

    /// Returns the classes that the parser has input units for or that the tagger predicts.
    pub fn collect_classes(&self) -> BTreeSet<Symbol> {
        let slot = self.config.window.next_input_slot();
        let mut classes = BTreeSet::new();
        if let Some(parser) = self.get(Task::Action) {
            for feature in parser.vocabulary.features() {
                if usize::from(feature.slot) == slot && feature.symbol != Symbol::BLANK {
                    classes.insert(feature.symbol);
                }
            }
        }
        if let Some(tagger) = self.get(Task::Class) {
            classes.extend(tagger.targets.iter().filter_map(|target| target.label()));
        }
        classes
    }
}
