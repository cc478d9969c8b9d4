//! `search`: lists or counts the matches of a Tregex pattern or a Grew request.

mod excerpt;
mod json;
mod searched_files;
mod table;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use treewright_base::{format_count, format_quantity};
use treewright_query::{CountKey, CountTable, QueryOptions};
use treewright_syntax::Format;

use self::excerpt::{format_concise_match, format_full_match};
use self::json::{JsonMatch, JsonMatches, JsonTable};
use self::searched_files::SearchedFiles;
use self::table::write_table;
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, is_stdout_closed, print_note};
use crate::sanitize::serialize_json;

/// The keys of a cross table.
const MAX_KEY_COUNT: usize = 2;

#[derive(Args)]
pub struct Arguments {
    /// A Tregex pattern for phrase structure, or a Grew request for dependencies
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// Corpus files, or directories of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print only the number of matches
    #[arg(long, conflicts_with = "count_by")]
    count: bool,
    /// Count the matches by KEY, such as X.upos, e.label or file; twice for a cross table
    #[arg(long, value_name = "KEY")]
    count_by: Vec<String>,
    /// Tregex: report every assignment of the pattern, not each matching node once
    #[arg(long)]
    all_matches: bool,
    /// Grew: include DEPS and empty nodes
    #[arg(long)]
    enhanced: bool,
    /// How to print the matches
    #[arg(long, default_value = "full")]
    format: MatchFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum MatchFormat {
    /// The whole sentence, and a line for each name
    Full,
    /// A line for each match
    Concise,
    /// For programs
    Json,
}

/// Writes the matches of the query. The outcome is clean whether or not there are any.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    ensure!(
        arguments.count_by.len() <= MAX_KEY_COUNT,
        "`--count-by` takes at most {MAX_KEY_COUNT} keys"
    );
    let Arguments { all_matches, enhanced, .. } = *arguments;
    let options = QueryOptions { all_matches, enhanced, ..QueryOptions::default() };
    let files = SearchedFiles::load(&arguments.paths, &arguments.query, &options)?;
    if arguments.count {
        let totals = files.search(|_| (), |()| ControlFlow::Continue(()))?;
        writeln!(output, "{}", totals.match_count)?;
    } else if !arguments.count_by.is_empty() {
        write_counts(&files, arguments, output)?;
    } else if arguments.format == MatchFormat::Json {
        let mut matches = Vec::new();
        let totals = files.search(JsonMatch::new, |found| {
            matches.push(found);
            ControlFlow::Continue(())
        })?;
        writeln!(output, "{}", serialize_json(&JsonMatches::new(totals, matches))?)?;
    } else {
        write_excerpts(&files, arguments.format, output)?;
    }
    Ok(Outcome::Clean)
}

/// Writes a line for each match of `query` in `text`, which is the content of `display_path`.
pub fn write_text_matches(
    display_path: &str,
    format: Format,
    text: String,
    query: &str,
    output: Output,
) -> Result<()> {
    let files = SearchedFiles::from_text(display_path, format, text, query)?;
    write_excerpts(&files, MatchFormat::Concise, output)
}

fn write_excerpts(files: &SearchedFiles, format: MatchFormat, output: Output) -> Result<()> {
    let format_match =
        if format == MatchFormat::Full { format_full_match } else { format_concise_match };
    let mut write_result = Ok(());
    let totals = files.search(format_match, |text| {
        write_result = writeln!(output, "{text}");
        if write_result.is_err() || is_stdout_closed() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    write_result.and_then(|()| output.flush())?;
    if !is_stdout_closed() {
        let noun = if totals.match_count == 1 { "match" } else { "matches" };
        let match_count = format_count(totals.match_count);
        print_note(&format!(
            "{match_count} {noun} in {}.",
            format_quantity(totals.sentence_count, "sentence")
        ));
    }
    Ok(())
}

fn write_counts(files: &SearchedFiles, arguments: &Arguments, output: Output) -> Result<()> {
    let keys = arguments.count_by.iter().map(|key| CountKey::parse(key, files.get_query()));
    let keys = keys.collect::<Result<Vec<_>, _>>()?;
    let mut table = CountTable::default();
    let totals = files.search(
        |context| {
            keys.iter()
                .map(|key| key.get_value(context.tree, context.found, &context.file.display_path))
                .collect()
        },
        |values| {
            table.add_match(values);
            ControlFlow::Continue(())
        },
    )?;
    if arguments.format == MatchFormat::Json {
        writeln!(
            output,
            "{}",
            serialize_json(&JsonTable::new(totals, &arguments.count_by, &table))?
        )?;
    } else {
        write_table(&arguments.count_by, &table, output)?;
    }
    Ok(())
}
