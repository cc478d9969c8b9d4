//! The annotated sentences that an experiment trains or tests on.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use treewright_base::{CancellationToken, Symbol};
use treewright_parser::{
    ActionRule, Codebook, Model, Preset, Progress, RuleEncoding, Trainer, TrainingSettings,
};
use treewright_syntax::{
    Action, Block, Document, Format, Layout, ReadOptions, Sentence, Structure, Word, write_sentence,
};
use treewright_transition::{ParserConfig, RuleTarget, SystemKind, TargetHistogram, Task, Window};

use crate::files::{read_text, resolve_repository_path};

/// Phrase structure with the paper's ten-symbol window.
pub const PARSER_CONFIG: ParserConfig =
    ParserConfig { system: SystemKind::Phrases, window: Window::SIMMONS_YU };

/// Provides the `'static` slices that [`TrainingSettings::tasks`] requires.
static TASKS: [Task; Task::ALL.len()] = Task::ALL;

/// A list of annotated sentences.
#[derive(Clone)]
pub struct Dataset {
    blocks: Vec<Arc<Block>>,
}

impl Dataset {
    /// Reads `text`, the content of a corpus file in `format`.
    pub fn from_text(format: Format, text: &str) -> Self {
        Self { blocks: Document::read(format, text, &ReadOptions::default()).blocks().to_vec() }
    }

    /// Creates a dataset from the words and actions of each of `sentences`.
    pub fn from_sentences<'a>(
        sentences: impl IntoIterator<Item = (&'a [Word], Vec<Action>)>,
    ) -> Self {
        let mut text = String::new();
        for (words, actions) in sentences {
            text += &write_sentence(Layout::WcaRows, None, words, &Structure::Actions(actions));
            text.push('\n');
        }
        Self::from_text(Format::Wca, &text)
    }

    /// Concatenates `datasets`.
    pub fn from_datasets<'a>(datasets: impl IntoIterator<Item = &'a Self>) -> Self {
        Self { blocks: datasets.into_iter().flat_map(|dataset| dataset.blocks.clone()).collect() }
    }

    /// Reads and concatenates `corpora/simmons-yu/{name}.wca` for each of `names`.
    pub fn load_bundled_texts(names: &[&str]) -> Result<Self> {
        let mut blocks = Vec::new();
        for name in names {
            let path = resolve_repository_path(&format!("corpora/simmons-yu/{name}.wca"));
            blocks.extend(Self::from_text(Format::Wca, &read_text(&path)?).blocks);
        }
        Ok(Self { blocks })
    }

    /// Iterates over the sentences that have no syntax error.
    pub fn iter_sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.blocks.iter().filter_map(|block| block.valid_sentence())
    }

    /// Returns the window and action of every parser step, including duplicates.
    pub fn collect_rules(&self) -> Vec<ActionRule> {
        let mut rules = Vec::new();
        for sentence in self.iter_sentences() {
            Task::Action.visit_rules(PARSER_CONFIG, sentence, |rule| {
                if let Some(action) = rule.target.action() {
                    rules.push((rule.window.to_vec(), action));
                }
            });
        }
        rules
    }

    /// Returns the training targets: each distinct window with its most frequent action.
    pub fn collect_distinct_rules(&self) -> Vec<ActionRule> {
        let mut histograms: BTreeMap<Vec<Symbol>, TargetHistogram> = BTreeMap::new();
        for (window, action) in self.collect_rules() {
            histograms.entry(window).or_default().add(RuleTarget::Action(action));
        }
        histograms
            .into_iter()
            .filter_map(|(window, histogram)| {
                let (most_frequent_target, _) = histogram.counts()[0];
                Some((window, most_frequent_target.action()?))
            })
            .collect()
    }

    /// Assigns 6-bit codes to the classes and labels in sorted order, as the preset does.
    pub fn build_codebook(&self) -> Result<Codebook> {
        let mut symbols: Vec<Symbol> =
            self.collect_rules().into_iter().flat_map(|(window, _)| window).collect();
        symbols.sort_unstable();
        Codebook::default().with_symbols(&symbols).context("a text has too many symbols for 6 bits")
    }

    /// Returns the encoding of this dataset's rules, using the codebook of `symbol_source`.
    pub fn build_encoding(&self, symbol_source: &Self) -> Result<RuleEncoding> {
        let codebook = symbol_source.build_codebook()?;
        Ok(RuleEncoding::new(PARSER_CONFIG.window, codebook, &self.collect_rules()))
    }

    /// Trains a model for `task` alone, on one thread, as `treewright train` does with `preset` and
    /// `seed`. Returns the model and the final progress.
    pub fn train_model(
        &self,
        task: Task,
        preset: Option<Preset>,
        seed: u64,
    ) -> Result<(Model, Progress)> {
        let tasks = std::slice::from_ref(&TASKS[task as usize]);
        let settings = TrainingSettings {
            seed,
            thread_count: 1,
            tasks,
            preset,
            ..TrainingSettings::default()
        };
        let mut trainer =
            Trainer::new(PARSER_CONFIG, None, settings, &CancellationToken::default());
        trainer.set_blocks(self.blocks.clone())?;
        let progress = trainer.train(|_, _| {})?;
        Ok((trainer.model(), progress))
    }
}
