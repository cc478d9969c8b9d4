//! The arguments that several commands have in common.

use std::path::PathBuf;

use anyhow::{Error, Result, ensure};
use clap::{Args, ValueEnum};
use treewright_parser::{
    DEFAULT_BEAM_WIDTH, Model, Parse, ParseRequest, ProposalOptions, ProposedSentence,
};
use treewright_syntax::{Morphology, Word};
use treewright_transition::Task;
use treewright_workspace::{LoadMode, Scope, WindowName, normalize_path};

use crate::cli::input::Input;

/// The paths to load, and the window of their rules.
#[derive(Args)]
pub struct InputOptions {
    /// Corpus files, or directories of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// What a rule sees [default: classes for .wca, else words]
    #[arg(long)]
    pub window: Option<WindowArgument>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum WindowArgument {
    /// The top stack labels and the next input classes
    Classes,
    /// Those, and the words around them
    Words,
}

/// The overrides of the `[ud]` table.
#[derive(Args)]
pub struct UdOptions {
    /// Validate as UD's official validator does at this level, from 1 to 5; 0 turns validation off
    #[arg(long, value_name = "N", value_parser = 0..=5)]
    ud_level: Option<i64>,
    /// The language for levels 4 and 5 [default: from the file names]
    #[arg(long, value_name = "CODE")]
    ud_language: Option<String>,
    /// The `data` directory of UD's `tools` repository, for levels 4 and 5
    #[arg(long, value_name = "DIRECTORY")]
    ud_data: Option<PathBuf>,
}

/// The size of the thread pool.
#[derive(Args)]
pub struct ThreadOptions {
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

/// The options for parsing with the model of a corpus.
#[derive(Args)]
pub struct ParserOptions {
    /// How many hypotheses the beam search keeps; 1 is greedy
    #[arg(
        long,
        value_name = "N",
        default_value_t = DEFAULT_BEAM_WIDTH as u16,
        value_parser = clap::value_parser!(u16).range(1..=256)
    )]
    beam: u16,
    #[command(flatten)]
    pub thread_options: ThreadOptions,
}

/// The output format of a command that prints no findings.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    /// For people
    Text,
    /// For programs
    Json,
}

impl InputOptions {
    /// Loads the paths in `load_mode`.
    pub fn load_input(&self, load_mode: LoadMode) -> Result<Input> {
        self.load_scope(Scope { load_mode, ..Scope::default() })
    }

    /// Loads the paths with the mode and the overrides of `scope`.
    pub fn load_scope(&self, scope: Scope) -> Result<Input> {
        let window = self.window.map(|window| match window {
            WindowArgument::Classes => WindowName::Classes,
            WindowArgument::Words => WindowName::Words,
        });
        Input::load_scope(&self.paths, Scope { window, ..scope })
    }
}

impl UdOptions {
    /// Returns a scope in `load_mode` with these overrides, and without paths. A relative directory
    /// starts at the current one.
    pub fn build_scope(&self, load_mode: LoadMode) -> Result<Scope> {
        let mut scope = Scope { load_mode, ..Scope::default() };
        scope.ud.level =
            self.ud_level.map(i64::try_into).transpose().map_err(Error::msg::<String>)?;
        scope.ud.language.clone_from(&self.ud_language);
        scope.ud.data_directory = self.ud_data.as_deref().map(normalize_path);
        Ok(scope)
    }
}

impl ThreadOptions {
    /// Creates the global thread pool. It must be called before any parallel work.
    pub fn initialize_thread_pool(&self) -> Result<()> {
        // Zero selects one thread for each core.
        let thread_count = self.threads.map_or(0, usize::from);
        Ok(rayon::ThreadPoolBuilder::new().num_threads(thread_count).build_global()?)
    }
}

impl ParserOptions {
    /// Returns whether the search keeps only one hypothesis, and so uses no encoder.
    pub fn is_greedy(&self) -> bool {
        self.beam == 1
    }

    /// Parses `words`, whose `morphology` may be empty, with `model` at the selected beam width.
    /// See [`Model::parse`].
    pub fn parse_words(
        &self,
        model: &Model,
        words: &[Word],
        morphology: &[Morphology],
    ) -> Option<Parse> {
        model.parse(&ParseRequest {
            morphology,
            beam_width: self.beam.into(),
            ..ParseRequest::new(words)
        })
    }

    /// Returns the sentences that `model` proposes for the running `text`, at the selected beam width.
    /// Fails if `model` has no tagger.
    pub fn propose_sentences(&self, model: &Model, text: &str) -> Result<Vec<ProposedSentence>> {
        ensure!(
            model.has_task(Task::Class),
            "`--tokenize` needs a tagger, and this model has none"
        );
        let conllu_conventions = model.conllu_conventions;
        Ok(model.propose_sentences(
            text,
            ProposalOptions { conllu_conventions, beam_width: self.beam.into() },
        ))
    }
}
