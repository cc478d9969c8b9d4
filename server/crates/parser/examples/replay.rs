//! Simulates the annotation of a treebank: the parser proposes an analysis of each sentence, is
//! corrected, and is retrained on that sentence before the next.
//!
//! Usage: `replay FILE...`, with the files of one bracketed or CoNLL-U treebank in corpus order. It
//! prints a JSON object for each evaluated range of sentences.
//!
//! The simulated annotator checks the classes first and then the actions from left to right, so
//! each prediction is made with all earlier ones corrected. An incorrect prediction counts as one
//! correction.

use std::error::Error;
use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use treewright_base::CancellationToken;
use treewright_parser::{Model, Stage, Trainer, TrainingError, TrainingSettings};
use treewright_syntax::{Block, Document, Format, ReadOptions, Sentence};
use treewright_transition::{Derivation, DerivationStatus, ParserConfig, SystemKind, Task, Window};

/// The sentences that measure the accuracy after 25, 100 and 1,000 annotated sentences.
const EVALUATION_RANGES: [Range<usize>; 3] = [25..50, 100..200, 1000..1100];

/// The finished sentences of a treebank, with the configuration for its format.
struct Treebank {
    config: ParserConfig,
    blocks: Vec<Arc<Block>>,
}

/// The accuracy of the top-ranked predictions in one range of sentences.
#[derive(Default, Serialize)]
struct RangeReport {
    #[serde(rename = "after")]
    start_index: usize,
    #[serde(rename = "sentences")]
    sentence_count: usize,
    /// The number of sentences whose actions needed no correction.
    #[serde(rename = "right_trees")]
    correct_tree_count: usize,
    #[serde(rename = "actions")]
    action_count: usize,
    #[serde(rename = "right_actions")]
    correct_action_count: usize,
    #[serde(rename = "classes")]
    class_count: usize,
    #[serde(rename = "right_classes")]
    correct_class_count: usize,
    #[serde(rename = "retraining_seconds")]
    retraining_seconds: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let Treebank { config, blocks } = read_treebank(&paths)?;
    let tasks = &[Task::Action, Task::Class];
    let settings = TrainingSettings { thread_count: 1, tasks, ..TrainingSettings::default() };
    let cancellation = CancellationToken::default();
    let mut trainer = Trainer::new(config, None, settings, &cancellation);
    let mut annotated_count = 0;
    for range in EVALUATION_RANGES.into_iter().filter(|range| range.end <= blocks.len()) {
        let mut report = RangeReport { start_index: range.start, ..RangeReport::default() };
        for index in annotated_count..range.end {
            let evaluated_sentence =
                blocks[index].valid_sentence().filter(|_| range.contains(&index));
            if let Some(sentence) = evaluated_sentence {
                report.evaluate_sentence(&trainer.model(), sentence);
            }
            let start_time = Instant::now();
            trainer.set_blocks(blocks[..=index].to_vec())?;
            train_until_ready(&mut trainer, &cancellation)?;
            if evaluated_sentence.is_some() {
                report.retraining_seconds += start_time.elapsed().as_secs_f64();
            }
        }
        annotated_count = range.end;
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&report)?)?;
    }
    Ok(())
}

/// Trains until every rule is correct, and then cancels through `cancellation`, since an annotator
/// does not wait for the lower epsilon levels.
fn train_until_ready(
    trainer: &mut Trainer,
    cancellation: &CancellationToken,
) -> Result<(), TrainingError> {
    let result =
        trainer.train(|progress, _| cancellation.set_cancelled(progress.stage == Stage::Ready));
    cancellation.set_cancelled(false);
    match result {
        Ok(_) | Err(TrainingError::Cancelled(_)) => Ok(()),
        Err(error) => Err(error),
    }
}

/// Reads the files at `paths`, in the format of the first.
fn read_treebank(paths: &[String]) -> Result<Treebank, Box<dyn Error>> {
    let extension = paths.first().and_then(|path| Path::new(path).extension()?.to_str());
    let (format, system) = match extension.and_then(Format::from_extension) {
        Some(Format::Brackets) => (Format::Brackets, SystemKind::Phrases),
        Some(Format::Conllu) => (Format::Conllu, SystemKind::Dependencies),
        _ => return Err("expected the files of a bracketed or CoNLL-U treebank".into()),
    };
    let config = ParserConfig { system, window: Window::Words };
    let is_finished = |sentence: &Sentence| {
        Derivation::from_sentence(config, sentence).status() == DerivationStatus::Finished
    };
    let mut blocks = Vec::new();
    for path in paths {
        let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
        let document = Document::read(format, &text, &ReadOptions::default());
        for block in document.blocks() {
            if block.valid_sentence().is_some_and(is_finished) {
                blocks.push(block.clone());
            }
        }
    }
    Ok(Treebank { config, blocks })
}

impl RangeReport {
    /// Counts the actions and classes of `sentence` that `model` ranks first.
    fn evaluate_sentence(&mut self, model: &Model, sentence: &Sentence) {
        let words = &sentence.words;
        let derivation = Derivation::from_sentence(model.config(), sentence);
        let steps = derivation.steps();
        let temperature = model.select_temperature(words);
        let is_action_correct = |&index: &usize| {
            let state = derivation.state_before(index);
            let ranked_actions = model.rank_legal_actions(derivation.arena(), state, temperature);
            ranked_actions.first().map(|&(action, _)| action) == Some(steps[index].action)
        };
        let is_class_correct = |&position: &usize| {
            let ranked_classes = model.rank_classes(words, position);
            ranked_classes.first().map(|&(class, _)| class) == words[position].class
        };
        let correct_action_count = (0..steps.len()).filter(is_action_correct).count();
        self.sentence_count += 1;
        self.correct_tree_count += usize::from(correct_action_count == steps.len());
        self.action_count += steps.len();
        self.correct_action_count += correct_action_count;
        self.class_count += words.len();
        self.correct_class_count += (0..words.len()).filter(is_class_correct).count();
    }
}
