//! `treewright eval`: scores a model against a corpus, or one annotation against another.

mod agreement;
mod evaluation;
mod gold;
mod json_metric;
mod model_accuracy;
mod report;
mod running_text;

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, bail, ensure};
use clap::Args;
use treewright_workspace::LoadMode;

use self::agreement::evaluate_agreement;
use self::model_accuracy::{evaluate_model, match_class_column};
use self::report::write_evaluation;
use self::running_text::{score_annotation_of_text, score_model_on_text, write_text_score};
use crate::cli::input::Input;
use crate::cli::model_file::load_corpus_model;
use crate::cli::options::{OutputFormat, ParserOptions};
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;

#[derive(Args)]
#[command(
    override_usage = "treewright eval --model MODEL PATHS...\n       treewright eval GOLD OTHER"
)]
pub struct Arguments {
    /// Score this model's parses. Without it, compare two annotations
    #[arg(long)]
    model: Option<PathBuf>,
    /// Corpus files, or directories of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    parser_options: ParserOptions,
    /// Start from the running text, and also score sentence and word boundaries
    #[arg(long)]
    tokenize: bool,
    /// How to print the scores
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

/// Writes the scores, and then fails if no sentence could be scored.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    arguments.parser_options.thread_options.initialize_thread_pool()?;
    let evaluation = match (&arguments.model, arguments.paths.as_slice()) {
        (Some(model_path), paths) => {
            let mut input = load_annotation(paths)?;
            let model = load_corpus_model(model_path, &arguments.parser_options)?;
            match_class_column(&model, &mut input)?;
            let gold = input.get_single_corpus()?;
            if arguments.tokenize {
                let score = score_model_on_text(&model, gold, &arguments.parser_options)?;
                write_text_score(&score, gold.get_class_column(), arguments.format, output)?;
                return Ok(Outcome::Clean);
            }
            evaluate_model(&model, gold, &arguments.parser_options)?
        }
        (None, [gold_path, other_path]) => {
            let gold_input = load_annotation(slice::from_ref(gold_path))?;
            let other_input = load_annotation(slice::from_ref(other_path))?;
            if arguments.tokenize {
                let gold = gold_input.get_single_corpus()?;
                let score = score_annotation_of_text(gold, other_input.get_single_corpus()?)?;
                write_text_score(&score, gold.get_class_column(), arguments.format, output)?;
                return Ok(Outcome::Clean);
            }
            evaluate_agreement(&gold_input, &other_input)?
        }
        (None, _) => bail!("give --model and a corpus, or else two annotations: GOLD OTHER"),
    };
    write_evaluation(&evaluation, arguments.format, output)?;
    ensure!(evaluation.score.sentence_count > 0, "there is no finished sentence to score");
    Ok(Outcome::Clean)
}

/// Loads `paths`, and reports their invalid sentences on standard error.
fn load_annotation(paths: &[PathBuf]) -> Result<Input> {
    let input = Input::load(paths, LoadMode::ExactPaths, None)?;
    input.report_invalid_sentences();
    Ok(input)
}
