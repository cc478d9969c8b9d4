//! `treewright diff`: lists every change of annotation between two versions of a corpus.

mod html;
mod json;
mod markdown;
mod review;
mod text;

use std::path::PathBuf;
use std::slice;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use treewright_workspace::LoadMode;

use self::review::Review;
use crate::cli::comparison::Comparison;
use crate::cli::input::Input;
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;
use crate::cli::revision::load_revision;

#[derive(Args)]
#[command(
    override_usage = "treewright diff OLD NEW\n       treewright diff --revision REV [PATHS]..."
)]
pub struct Arguments {
    /// Compare the paths with this git commit, branch or tag
    #[arg(long, value_name = "REV")]
    revision: Option<String>,
    /// Corpus files, or directories of them
    paths: Vec<PathBuf>,
    /// How to print the changes
    #[arg(long, default_value = "full")]
    format: DiffFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum DiffFormat {
    /// Grouped by sentence
    Full,
    /// A line a change
    Concise,
    /// One object
    Json,
    /// For a pull request
    Markdown,
    /// One page with the trees
    Html,
}

/// Writes the changes, which count as findings for the exit code.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let (old, new) = load_versions(arguments)?;
    let comparison = Comparison::new(&old, &new);
    let review = Review::new(&comparison);
    match arguments.format {
        DiffFormat::Full => text::write_full_report(&review, output)?,
        DiffFormat::Concise => text::write_concise_report(&review, output)?,
        DiffFormat::Json => json::write_json_report(&review, output)?,
        DiffFormat::Markdown => markdown::write_markdown_report(&review, output)?,
        DiffFormat::Html => html::write_html_report(&review, output)?,
    }
    Ok(if review.diffs.is_empty() { Outcome::Clean } else { Outcome::Findings })
}

fn load_versions(arguments: &Arguments) -> Result<(Input, Input)> {
    let load_path = |path| Input::load(slice::from_ref(path), LoadMode::ExactPaths, None);
    let (old, new) = match (&arguments.revision, arguments.paths.as_slice()) {
        (Some(name), paths) => {
            let default_paths = [PathBuf::from(".")];
            let paths = if paths.is_empty() { &default_paths } else { paths };
            let new = Input::load(paths, LoadMode::WholeCorpora, None)?;
            (load_revision(&new, name)?, new)
        }
        (None, [old_path, new_path]) => {
            let (old, new) = rayon::join(|| load_path(old_path), || load_path(new_path));
            (old?, new?)
        }
        (None, _) => bail!("give two paths, OLD NEW, or else --revision REV"),
    };
    old.require_readable_corpus()?;
    new.require_readable_corpus()?;
    Ok((old, new))
}
