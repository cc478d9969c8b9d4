//! `treewright train`: trains a model on a corpus or a template grammar, and saves it.

pub mod arguments;
mod corpus;
mod destination;
mod encoder;
mod summary;
mod template_grammar;

use anyhow::Result;
use treewright_workspace::LoadMode;

use self::arguments::Arguments;
use self::corpus::train_on_corpus;
use self::destination::ModelDestination;
use self::template_grammar::train_on_grammar;
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;

/// Trains and saves the model, and writes a summary. The output path is validated before training.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    arguments.thread_options.initialize_thread_pool()?;
    let input = arguments.input_options.load_input(LoadMode::ExactPaths)?;
    let destination = ModelDestination::new(&arguments.output, &input)?;
    match input.find_single_grammar() {
        Some(directory) => {
            train_on_grammar(arguments, &input, &directory.grammar, &destination, output)?;
        }
        None => train_on_corpus(arguments, &input, &destination, output)?,
    }
    Ok(Outcome::Clean)
}
