//! Small corpora, and functions that train on them.

use std::sync::Arc;

use treewright_base::CancellationToken;
use treewright_parser::{Model, Parse, ParseRequest, Preset, Progress, Trainer, TrainingSettings};
use treewright_syntax::{Block, Document, Format, ReadOptions, Tree, Word};
use treewright_transition::{ParserConfig, SystemKind, Task, Window};

/// A corpus in one file, with its configuration.
#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    pub config: ParserConfig,
    pub format: Format,
    pub text: &'a str,
}

/// Has function tags, unary phrases, ternary phrases and both attachments of a PP.
pub const PHRASES: Corpus<'_> = Corpus {
    config: ParserConfig { system: SystemKind::Phrases, window: Window::Words },
    format: Format::Brackets,
    text: "\
(S (NP-SBJ (D the) (N dog)) (VP (V ran) (ADVP-MNR (R fast))))
(S (NP-SBJ (D a) (J big) (N cat)) (VP (V slept)))
(S (NP-SBJ (N she)) (VP (V saw) (NP (D a) (N bird)) (PP (P with) (NP (N glasses)))))
(S (NP-SBJ (N he)) (VP (V ate) (NP (NP (D a) (N cake)) (PP (P with) (NP (N nuts))))))
",
};

/// The last sentence has crossing arcs.
pub const DEPENDENCIES: Corpus<'_> = Corpus {
    config: ParserConfig { system: SystemKind::Dependencies, window: Window::Words },
    format: Format::Conllu,
    text: "\
1\tthe\t_\tDET\t_\t_\t2\tdet\t_\t_
2\tdog\t_\tNOUN\t_\t_\t3\tnsubj\t_\t_
3\tran\t_\tVERB\t_\t_\t0\troot\t_\t_

1\tcats\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tchase\t_\tVERB\t_\t_\t0\troot\t_\t_
3\tthe\t_\tDET\t_\t_\t4\tdet\t_\t_
4\tmice\t_\tNOUN\t_\t_\t2\tobj\t_\t_

1\tnews\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_
2\tcame\t_\tVERB\t_\t_\t0\troot\t_\t_
3\tof\t_\tADP\t_\t_\t4\tcase\t_\t_
4\twar\t_\tNOUN\t_\t_\t1\tnmod\t_\t_

",
};

/// Has senses, and is compatible with the 1990 preset.
pub const ACTIONS: Corpus<'_> = Corpus::from_actions(
    "\
the art shift
light n%lamp shift reduce np
broke v shift reduce snt

morning adj shift
light n%daylight shift reduce np
came v shift reduce snt

dogs n shift
ran v shift reduce snt
",
);

/// Two copies of a sentence, and a third that contradicts them in one action.
pub const CONTRADICTORY: Corpus<'_> = Corpus::from_actions(
    "\
dogs n shift\nran v shift reduce snt\n
cats n shift\nsat v shift reduce snt\n
birds n shift\nsang v shift reduce vp\n",
);

impl<'a> Corpus<'a> {
    /// Creates a `.wca` corpus of phrase structure with the 1990 window.
    pub const fn from_actions(text: &'a str) -> Self {
        let config = ParserConfig { system: SystemKind::Phrases, window: Window::SIMMONS_YU };
        Self { config, format: Format::Wca, text }
    }

    pub fn read_blocks(self) -> Vec<Arc<Block>> {
        let document = Document::read(self.format, self.text, &ReadOptions::default());
        let blocks = document.blocks().to_vec();
        assert!(blocks.iter().all(|block| block.valid_sentence().is_some()), "{}", self.text);
        blocks
    }

    /// Returns an untrained trainer that has the corpus's blocks.
    pub fn create_trainer(
        self,
        initial_model: Option<&Model>,
        settings: TrainingSettings,
    ) -> Trainer {
        let cancellation = CancellationToken::default();
        let mut trainer = Trainer::new(self.config, initial_model, settings, &cancellation);
        trainer.set_blocks(self.read_blocks()).unwrap();
        trainer
    }

    pub fn train_model(self, preset: Option<Preset>) -> Model {
        let mut trainer = self.create_trainer(None, create_settings(preset));
        train_to_completion(&mut trainer);
        trainer.model()
    }
}

pub fn create_settings(preset: Option<Preset>) -> TrainingSettings {
    TrainingSettings { preset, thread_count: 1, ..TrainingSettings::default() }
}

pub fn train_to_completion(trainer: &mut Trainer) -> Progress {
    trainer.train(|_, _| {}).unwrap()
}

/// Returns the words of `text`, each written as `form/class` or as a form without a class.
pub fn create_words(text: &str) -> Vec<Word> {
    let create_word = |token: &str| match token.split_once('/') {
        Some((form, class)) => Word::new(form, Some(class)),
        None => Word::new(token, None),
    };
    text.split_whitespace().map(create_word).collect()
}

/// Parses `text`, in the notation of [`create_words`], without constraints.
pub fn parse_text(model: &Model, text: &str) -> Parse {
    model.parse(&ParseRequest::new(&create_words(text))).unwrap()
}

/// Returns the label, function tags and word range of each phrase, such as `NP-SBJ 0..2`.
pub fn format_phrases(tree: &Tree) -> Vec<String> {
    let Tree::Phrases(phrases) = tree else { panic!("expected phrase structure: {tree:?}") };
    phrases
        .iter()
        .map(|phrase| format!("{}{} {:?}", phrase.label, phrase.tags, phrase.words.to_range()))
        .collect()
}

pub fn list_tasks(model: &Model) -> Vec<Task> {
    Task::ALL.into_iter().filter(|&task| model.has_task(task)).collect()
}

/// Returns the contents of the file that `model` saves.
pub fn serialize_model(model: &Model) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("test.model");
    model.save(&path).unwrap();
    std::fs::read(path).unwrap()
}
