//! `treewright download`: fetches a pretrained model. No other command uses the network.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::Args;
use indicatif::HumanBytes;
use treewright_base::Symbol;
use treewright_pretrained::{DownloadProgress, PretrainedModel, download_model};
use treewright_workspace::normalize_path;

use crate::cli::outcome::Outcome;
use crate::cli::output::Output;
use crate::cli::progress::create_progress_bar;
use crate::word_vectors::read_pretrained_setting;

const USAGE_HINT: &str = "name a model, as in `treewright download FacebookAI/xlm-roberta-base`";

#[derive(Args)]
pub struct Arguments {
    /// A model on Hugging Face, such as FacebookAI/xlm-roberta-base [default: the `pretrained`
    /// setting]
    name: Option<String>,
}

/// Downloads the model unless it is present, verifies that it runs, and prints its directory.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let current_directory = normalize_path(Path::new("."));
    let (name, base_directory) = match &arguments.name {
        Some(name) => (name.clone(), current_directory),
        None => read_pretrained_setting(&current_directory)
            .map_err(|error| anyhow!("{error:#}; {USAGE_HINT}"))?,
    };
    let progress_bar = create_progress_bar("Downloading", 1);
    let directory = download_model(&name, &base_directory, |progress| {
        let DownloadProgress { file_name, received_byte_count, total_byte_count } = progress;
        let size = total_byte_count.unwrap_or(received_byte_count);
        if progress_bar.length() != Some(size) {
            progress_bar.set_length(size);
            progress_bar.set_message(format!("{file_name} ({})", HumanBytes(size)));
        }
        progress_bar.set_position(received_byte_count);
    })?;
    drop(progress_bar);
    PretrainedModel::open(&name, &base_directory, None)?
        .compute_word_vectors(&[Symbol::new("a")])?;
    writeln!(output, "{name} is in {}", directory.display())?;
    Ok(Outcome::Clean)
}
