//! The task table. A task is one kind of prediction, with its own window, rules and network.
//!
//! To add a task, write its feature function in `features/` and append a row to the table. The rule
//! index, the trainer, progress reports and the model file iterate over [`Task::ALL`].

use treewright_base::Symbol;
use treewright_syntax::{Sentence, TreeKind};

use crate::config::ParserConfig;
use crate::empty_elements::rules::{
    has_empty_element, visit_antecedent_rules, visit_position_rules, visit_template_rules,
};
use crate::features::class::fill_class_window;
use crate::features::morphology::fill_contextual_class_window;
use crate::features::sense::fill_sense_window;
use crate::morphology_column::MorphologyColumn;
use crate::rule::Rule;
use crate::rule_extraction::{
    EntryVisitor, LexiconEntry, RuleVisitor, compute_action_window_width, visit_action_rules,
    visit_morphological_action_rules, visit_phrase_rules, visit_word_entries, visit_word_rules,
};
use crate::segmentation::rules::{
    has_expansion, has_spaced_word, visit_expansion_entries, visit_expansion_rules,
    visit_gap_rules, visit_sentence_boundary_rules, visit_word_list_entries,
};

/// The size and training length of a task's default network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TaskHyperparameters {
    /// The number of hidden units.
    pub hidden_size: usize,
    /// The number of pretraining epochs on a large corpus.
    pub pretraining_epochs: usize,
    /// The maximum number of input units; `None` for as many as a network can have.
    pub max_input_count: Option<usize>,
    /// The number of targets that get output units. All rarer ones share one more unit, and the
    /// lexicon tells them apart. With `None`, each target needs a unit.
    pub max_target_count: Option<usize>,
}

impl TaskHyperparameters {
    const fn new(hidden_size: usize, pretraining_epochs: usize) -> Self {
        Self { hidden_size, pretraining_epochs, max_input_count: None, max_target_count: None }
    }

    /// Returns the hyperparameters of a network whose size is bounded for any corpus.
    const fn new_bounded(pretraining_epochs: usize, max_input_count: usize) -> Self {
        Self {
            max_input_count: Some(max_input_count),
            max_target_count: Some(512),
            ..Self::new(128, pretraining_epochs)
        }
    }
}

/// One row of the task table. The methods of [`Task`] document the fields.
struct TaskDefinition {
    name: &'static str,
    plural_name: &'static str,
    visit_rules: fn(ParserConfig, &Sentence, RuleVisitor<'_>),
    visit_entries: fn(&Sentence, EntryVisitor<'_>),
    is_used_by: fn(&Sentence) -> bool,
    window_width: fn(ParserConfig) -> usize,
    allows_blank_label: bool,
    hyperparameters: TaskHyperparameters,
    progress_weight: u32,
    is_checked: bool,
    is_verified: bool,
    format_version: u32,
}

/// The fields that a row need not set.
const DEFAULT_DEFINITION: TaskDefinition = TaskDefinition {
    name: "",
    plural_name: "",
    visit_rules: |_, _, _| {},
    visit_entries: |_, _| {},
    is_used_by: |_| true,
    window_width: |_| 0,
    allows_blank_label: false,
    hyperparameters: TaskHyperparameters::new(128, 8),
    progress_weight: 1,
    is_checked: false,
    is_verified: true,
    format_version: 2,
};

/// Generates [`Task`], [`Task::ALL`] and `DEFINITIONS` from one list, so that their orders agree.
macro_rules! define_tasks {
    ($($(#[$documentation:meta])* $variant:ident => $definition:expr,)+) => {
        /// A kind of prediction. Each task has its own window and network.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Task {
            $($(#[$documentation])* $variant,)+
        }

        impl Task {
            /// All tasks, in training order. `task as usize` is the index of `task`.
            pub const ALL: [Self; [$(Self::$variant),+].len()] = [$(Self::$variant),+];
        }

        static DEFINITIONS: [TaskDefinition; Task::ALL.len()] = [$($definition),+];
    };
}

define_tasks! {
    /// The parser's next action: a rule for each step of a finished derivation.
    Action => TaskDefinition {
        name: "action",
        plural_name: "actions",
        format_version: 1,
        visit_rules: visit_action_rules,
        window_width: compute_action_window_width,
        hyperparameters: TaskHyperparameters::new(256, 14),
        progress_weight: 60,
        is_checked: true,
        ..DEFAULT_DEFINITION
    },
    /// A word's class: a rule for each word that is not withheld.
    Class => TaskDefinition {
        name: "class",
        plural_name: "classes",
        format_version: 1,
        visit_rules: |_, sentence, visit| {
            visit_word_rules(sentence, fill_class_window, |index| sentence.words[index].class, visit);
        },
        window_width: |_| 25,
        hyperparameters: TaskHyperparameters::new(128, 8),
        progress_weight: 15,
        is_checked: true,
        ..DEFAULT_DEFINITION
    },
    /// A phrase's function tags: a rule for each phrase of a complete bracketed tree.
    Tags => TaskDefinition {
        name: "tags",
        plural_name: "function tags",
        format_version: 1,
        visit_rules: |_, sentence, visit| visit_phrase_rules(sentence, |phrase| phrase.tags, visit),
        window_width: |_| 19,
        allows_blank_label: true,
        hyperparameters: TaskHyperparameters::new(128, 3),
        progress_weight: 4,
        is_checked: true,
        ..DEFAULT_DEFINITION
    },
    /// A word's sense: a rule for each word that has a sense and is not withheld.
    Sense => TaskDefinition {
        name: "sense",
        plural_name: "senses",
        format_version: 1,
        visit_rules: |_, sentence, visit| {
            visit_word_rules(sentence, fill_sense_window, |index| sentence.words[index].sense, visit);
        },
        visit_entries: |sentence, visit| {
            visit_word_entries(sentence, |index| sentence.words[index].sense, visit);
        },
        window_width: |_| 36,
        hyperparameters: TaskHyperparameters::new(128, 20),
        progress_weight: 1,
        is_checked: true,
        ..DEFAULT_DEFINITION
    },
    /// A word's FEATS: a rule for each word of a sentence that has features.
    Features => TaskDefinition {
        name: "features",
        plural_name: "features",
        visit_rules: |_, sentence, visit| MorphologyColumn::Features.visit_rules(sentence, visit),
        visit_entries: |sentence, visit| MorphologyColumn::Features.visit_entries(sentence, visit),
        allows_blank_label: true,
        window_width: |_| 26,
        hyperparameters: TaskHyperparameters::new_bounded(7, 32_000),
        progress_weight: 8,
        ..DEFAULT_DEFINITION
    },
    /// A word's XPOS, or its UPOS if the classes are in XPOS: a rule for each word that has one.
    SecondaryTag => TaskDefinition {
        name: "secondary-tag",
        plural_name: "secondary tags",
        visit_rules: |_, sentence, visit| MorphologyColumn::SecondaryTag.visit_rules(sentence, visit),
        visit_entries: |sentence, visit| MorphologyColumn::SecondaryTag.visit_entries(sentence, visit),
        window_width: |_| 14,
        hyperparameters: TaskHyperparameters::new_bounded(4, 12_000),
        progress_weight: 2,
        ..DEFAULT_DEFINITION
    },
    /// The edit script from a word to its lemma: a rule for each word that has a lemma.
    Lemma => TaskDefinition {
        name: "lemma",
        plural_name: "lemmas",
        visit_rules: |_, sentence, visit| MorphologyColumn::Lemma.visit_rules(sentence, visit),
        visit_entries: |sentence, visit| MorphologyColumn::Lemma.visit_entries(sentence, visit),
        window_width: |_| 13,
        hyperparameters: TaskHyperparameters::new_bounded(8, 24_000),
        progress_weight: 2,
        ..DEFAULT_DEFINITION
    },
    /// Whether a token ends: a rule for each gap between two atoms that has no whitespace.
    TokenBoundary => TaskDefinition {
        name: "token-boundary",
        plural_name: "token boundaries",
        visit_rules: |_, sentence, visit| visit_gap_rules(sentence, false, visit),
        visit_entries: visit_word_list_entries,
        allows_blank_label: true,
        window_width: |_| 22,
        hyperparameters: TaskHyperparameters::new_bounded(8, 48_000),
        progress_weight: 2,
        ..DEFAULT_DEFINITION
    },
    /// The same for each gap that has whitespace, in a corpus that has words with spaces.
    SpacedWord => TaskDefinition {
        name: "spaced-word",
        plural_name: "words with spaces",
        visit_rules: |_, sentence, visit| visit_gap_rules(sentence, true, visit),
        is_used_by: has_spaced_word,
        allows_blank_label: true,
        window_width: |_| 22,
        hyperparameters: TaskHyperparameters::new_bounded(4, 48_000),
        progress_weight: 1,
        ..DEFAULT_DEFINITION
    },
    /// The words of a token: a rule for each token, in a corpus that has multiword tokens.
    Expansion => TaskDefinition {
        name: "expansion",
        plural_name: "multiword tokens",
        visit_rules: |_, sentence, visit| visit_expansion_rules(sentence, visit),
        visit_entries: visit_expansion_entries,
        is_used_by: has_expansion,
        allows_blank_label: true,
        window_width: |_| 15,
        hyperparameters: TaskHyperparameters::new_bounded(4, 16_000),
        progress_weight: 2,
        ..DEFAULT_DEFINITION
    },
    /// Whether a sentence ends: a rule for each position at which one could.
    SentenceBoundary => TaskDefinition {
        name: "sentence-boundary",
        plural_name: "sentence boundaries",
        visit_rules: |_, sentence, visit| visit_sentence_boundary_rules(sentence, visit),
        allows_blank_label: true,
        window_width: |_| 20,
        hyperparameters: TaskHyperparameters::new_bounded(4, 8_000),
        progress_weight: 1,
        ..DEFAULT_DEFINITION
    },
    /// A word's class given those of its neighbours, which revises the uncertain classes of new
    /// sentences in a dependency corpus.
    ContextualClass => TaskDefinition {
        name: "contextual-class",
        plural_name: "classes in context",
        visit_rules: |config, sentence, visit| {
            if config.system == TreeKind::Dependencies {
                let get_class = |index: usize| sentence.words[index].class;
                visit_word_rules(sentence, fill_contextual_class_window, get_class, visit);
            }
        },
        visit_entries: |sentence, visit| {
            for word in &sentence.words {
                let label = word.class.unwrap_or_default();
                visit(LexiconEntry { form: word.form, class: Symbol::BLANK, label });
            }
        },
        is_verified: false,
        window_width: |_| 25,
        hyperparameters: TaskHyperparameters::new_bounded(7, 32_000),
        progress_weight: 6,
        ..DEFAULT_DEFINITION
    },
    /// The parser's next action given morphology, which rescores the actions of new sentences.
    MorphologicalAction => TaskDefinition {
        name: "morphological-action",
        plural_name: "actions from morphology",
        visit_rules: visit_morphological_action_rules,
        is_verified: false,
        window_width: |_| 31,
        hyperparameters: TaskHyperparameters::new_bounded(5, 16_000),
        progress_weight: 10,
        ..DEFAULT_DEFINITION
    },
    /// A phrase's next empty element: a rule for each phrase and each element, in a corpus that has
    /// empty elements.
    EmptyElement => TaskDefinition {
        name: "empty-element",
        plural_name: "empty elements",
        visit_rules: |_, sentence, visit| visit_template_rules(sentence, visit),
        is_used_by: has_empty_element,
        allows_blank_label: true,
        is_verified: false,
        window_width: |_| 32,
        hyperparameters: TaskHyperparameters {
            max_target_count: Some(63),
            ..TaskHyperparameters::new_bounded(2, 6_000)
        },
        progress_weight: 2,
        ..DEFAULT_DEFINITION
    },
    /// Whether an empty element is at a gap: a rule for each gap between the children of its phrase.
    ElementPosition => TaskDefinition {
        name: "element-position",
        plural_name: "positions of empty elements",
        visit_rules: |_, sentence, visit| visit_position_rules(sentence, visit),
        allows_blank_label: true,
        is_verified: false,
        window_width: |_| 12,
        hyperparameters: TaskHyperparameters::new_bounded(2, 3_000),
        ..DEFAULT_DEFINITION
    },
    /// Whether a node is the antecedent of an empty element: a rule for each candidate.
    Antecedent => TaskDefinition {
        name: "antecedent",
        plural_name: "antecedents",
        visit_rules: |_, sentence, visit| visit_antecedent_rules(sentence, visit),
        allows_blank_label: true,
        is_verified: false,
        window_width: |_| 14,
        hyperparameters: TaskHyperparameters::new_bounded(2, 3_000),
        ..DEFAULT_DEFINITION
    },
}

impl From<MorphologyColumn> for Task {
    fn from(column: MorphologyColumn) -> Self {
        match column {
            MorphologyColumn::Features => Self::Features,
            MorphologyColumn::SecondaryTag => Self::SecondaryTag,
            MorphologyColumn::Lemma => Self::Lemma,
        }
    }
}

impl Task {
    /// Returns the task whose [`name`](Self::name) is `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|task| task.name() == name)
    }

    /// Returns the task's name in model files and reports. It must never change.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Returns the first version of the model file format that has the task.
    pub fn format_version(self) -> u32 {
        self.definition().format_version
    }

    /// Returns the plural noun for the task's targets, for messages.
    pub fn plural_name(self) -> &'static str {
        self.definition().plural_name
    }

    /// Returns whether the task's contradictions are reported as findings.
    pub fn is_checked(self) -> bool {
        self.definition().is_checked
    }

    /// Returns whether training continues until every reachable rule is verified correct. Any other
    /// task is only pretrained, and is not used on training sentences.
    pub fn is_verified(self) -> bool {
        self.definition().is_verified
    }

    /// Returns whether `sentence` shows that its corpus needs the task. Until one does, the task is
    /// not trained, because all its rules would have the same target.
    pub fn is_used_by(self, sentence: &Sentence) -> bool {
        (self.definition().is_used_by)(sentence)
    }

    /// Returns whether the blank symbol is a valid target, which means that there is no label.
    pub fn allows_blank_label(self) -> bool {
        self.definition().allows_blank_label
    }

    /// Returns the hyperparameters of the task's default network.
    pub fn hyperparameters(self) -> TaskHyperparameters {
        self.definition().hyperparameters
    }

    /// Returns the duration of the task's pretraining on a typical treebank, relative to the other
    /// tasks.
    pub fn progress_weight(self) -> u32 {
        self.definition().progress_weight
    }

    /// Returns the number of symbols in the task's windows under `config`.
    pub fn window_width(self, config: ParserConfig) -> usize {
        (self.definition().window_width)(config)
    }

    /// Calls `visit` with each of the task's rules in `sentence`, in order. A sentence in which
    /// some word has no class has no rules.
    pub fn visit_rules(
        self,
        config: ParserConfig,
        sentence: &Sentence,
        mut visit: impl FnMut(Rule<'_>),
    ) {
        if sentence.words.iter().all(|word| word.class.is_some()) {
            (self.definition().visit_rules)(config, sentence, &mut visit);
        }
    }

    /// Returns whether `sentence` has a rule of the task.
    pub fn has_rules(self, config: ParserConfig, sentence: &Sentence) -> bool {
        let mut has_rules = false;
        self.visit_rules(config, sentence, |_| has_rules = true);
        has_rules
    }

    /// Calls `visit` with each entry that `sentence`, which has rules, adds to the task's lexicon.
    pub fn visit_entries(self, sentence: &Sentence, mut visit: impl FnMut(LexiconEntry)) {
        (self.definition().visit_entries)(sentence, &mut visit);
    }

    fn definition(self) -> &'static TaskDefinition {
        &DEFINITIONS[self as usize]
    }
}
