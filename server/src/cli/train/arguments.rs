//! The arguments of `treewright train`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::options::{InputOptions, OutputFormat, ThreadOptions};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    pub input_options: InputOptions,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    pub output: PathBuf,
    /// Give the parser a published network in place of the default one
    #[arg(long)]
    pub preset: Option<PresetArgument>,
    /// Train one network alone, and not the tagger or the others
    #[arg(long)]
    pub only: Option<NetworkArgument>,
    /// Skip the sentence encoder: several times faster, and less accurate on new sentences
    #[arg(long)]
    pub no_encoder: bool,
    /// The same seed and number of threads give the same model
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub thread_options: ThreadOptions,
    /// How to print the result
    #[arg(long, default_value = "text")]
    pub format: OutputFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum NetworkArgument {
    Parser,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PresetArgument {
    /// Simmons and Yu's: 60 inputs, 30 to 50 hidden units and 7 outputs
    #[value(name = "1990")]
    SimmonsYu,
}
