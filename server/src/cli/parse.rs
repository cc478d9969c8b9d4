//! `treewright parse`: streams sentences through a model.

mod corpus;
mod pipeline;
mod running_text;
mod sentence_parser;
mod source;
mod target_format;
mod template_grammar;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use treewright_base::format_quantity;

use self::corpus::CorpusParser;
use self::pipeline::parse_sources;
use self::sentence_parser::SentenceParser;
use self::source::{Source, collect_sources};
use self::target_format::TargetFormat;
use self::template_grammar::GrammarParser;
use crate::cli::model_file::{LoadedModel, load_model};
use crate::cli::options::ParserOptions;
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    parser_options: ParserOptions,
    /// The model file
    #[arg(long)]
    model: PathBuf,
    /// Corpus files or directories; or `-` or a .txt file, with a sentence per line or a corpus
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// What to write [default: penn for phrases, conllu for dependencies]
    #[arg(long)]
    to: Option<TargetFormat>,
    /// Read files of running text, and split their sentences and words as the training corpus does
    #[arg(long)]
    tokenize: bool,
}

/// Writes the parse of every valid sentence, and then fails if the input had any error.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    arguments.parser_options.thread_options.initialize_thread_pool()?;
    let model = load_model(&arguments.model, &arguments.parser_options)?;
    let mut sources = Vec::new();
    let mut error_count = 0;
    for path in &arguments.files {
        if arguments.tokenize {
            sources.push(Source::RunningText(path.clone()));
        } else {
            error_count += collect_sources(path, &mut sources)?;
        }
    }
    let parser: &dyn SentenceParser = match &model {
        LoadedModel::Corpus(model) => {
            &CorpusParser::new(model, &arguments.parser_options, arguments.to)?
        }
        LoadedModel::TemplateGrammar(model) => &GrammarParser::new(model, arguments.to)?,
    };
    error_count += parse_sources(parser, &sources, output)?;
    ensure!(error_count == 0, "the input has {}", format_quantity(error_count, "error"));
    Ok(Outcome::Clean)
}
