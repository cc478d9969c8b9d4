//! `treewright rewrite`: applies a Tsurgeon or Grew script, as a diff or in place.

mod contradictions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use ropey::Rope;
use treewright_base::{CancellationToken, Code, TextEdit, TextRange, format_quantity};

use treewright_ide::{
    CorpusRewrite, SentenceFailure, format_unified_diff, group_edits_by_file, rewrite_corpus,
};
use treewright_query::{Language, QueryOptions, RewriteErrorKind, Script};
use treewright_syntax::Format;
use treewright_workspace::{LoadMode, read_text};

use self::contradictions::count_contradiction_changes;
use crate::cli::file_writer::replace_file_text;
use crate::cli::input::Input;
use crate::cli::location::SourceLocation;
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, print_note};
use crate::cli::query_error::format_query_error;

#[derive(Args)]
pub struct Arguments {
    /// A .tsurgeon script for phrase structure, or a .grs script for dependencies
    script: PathBuf,
    /// Corpus files, or directories of them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Replace the files instead of printing a diff
    #[arg(long)]
    write: bool,
    /// Let the script add, delete, change or reorder words
    #[arg(long)]
    allow_word_changes: bool,
    /// Let Grew rules match DEPS and empty nodes
    #[arg(long)]
    enhanced: bool,
}

/// The text of a file before and after the rewrite.
struct ChangedFile {
    path: Arc<Path>,
    old_text: String,
    new_text: String,
}

/// Writes the diff or the files, and a summary to standard error. The outcome is not clean if a
/// sentence is refused.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let script_text = read_text(&arguments.script)
        .with_context(|| format!("cannot open {}", arguments.script.display()))?;
    let input = Input::load(&arguments.paths, LoadMode::SentencesOnly, None)?;
    input.require_readable_corpus()?;
    let rewrite = run_script(arguments, &script_text, &input)?;
    input.report_unusable_input(|code| code == Code::SYNTAX);
    let changed_files: Vec<ChangedFile> = (group_edits_by_file(&rewrite.changes).into_iter())
        .filter_map(|file_edits| {
            let (_, file) = input.workspace.get_corpus_file(file_edits.file)?;
            let old_text = file.document.rope().to_string();
            let new_text = TextEdit::apply_all(&file_edits.edits, &old_text);
            Some(ChangedFile { path: file.path.clone(), old_text, new_text })
        })
        .collect();
    let new_texts: Vec<_> =
        changed_files.iter().map(|file| (&*file.path, &*file.new_text)).collect();
    let (added_count, removed_count) = count_contradiction_changes(&arguments.paths, &new_texts);
    if arguments.write {
        write_files(&input, &changed_files)?;
    } else {
        for ChangedFile { path, old_text, new_text } in &changed_files {
            let diff = format_unified_diff(&input.format_path(path), old_text, new_text);
            output.write_all(diff.as_bytes())?;
        }
        output.flush()?;
    }
    report_refusals(&input, &rewrite.refusals);
    print_note(&format!(
        "{} {} in {}, and refused {}. {} added, {removed_count} removed.",
        if arguments.write { "Changed" } else { "Would change" },
        format_quantity(rewrite.changes.len(), "sentence"),
        format_quantity(changed_files.len(), "file"),
        rewrite.refusals.len(),
        format_quantity(added_count, "contradiction"),
    ));
    Ok(if rewrite.refusals.is_empty() { Outcome::Clean } else { Outcome::Findings })
}

/// Runs `script_text` on each corpus of `input` whose format its language applies to.
fn run_script(arguments: &Arguments, script_text: &str, input: &Input) -> Result<CorpusRewrite> {
    let is_grew = arguments.script.extension().is_some_and(|extension| extension == "grs");
    let (language, excluded_format) = match is_grew {
        true => (Language::Grew, Format::Brackets),
        false => (Language::Tregex, Format::Conllu),
    };
    let script_path = arguments.script.display().to_string();
    let script_rope = Rope::from(script_text);
    let mut corpora =
        input.workspace.corpora().filter(|corpus| corpus.id().format != excluded_format).peekable();
    ensure!(
        corpora.peek().is_some(),
        "{script_path} does not apply to these files: dependencies need a .grs script, and phrase structure \
         a .tsurgeon script"
    );
    let mut total = CorpusRewrite::default();
    for corpus in corpora {
        let options = QueryOptions {
            enhanced: arguments.enhanced,
            ..corpus.settings().build_query_options()
        };
        let script = Script::parse(language, script_text, &options).map_err(|error| {
            anyhow!(format_query_error("script", Some(&script_path), script_text, &error))
        })?;
        let files = Vec::from_iter(corpus.files());
        let cancellation = CancellationToken::default();
        match rewrite_corpus(corpus, &files, &script, arguments.allow_word_changes, &cancellation) {
            Ok(rewrite) => {
                total.changes.extend(rewrite.changes);
                total.refusals.extend(rewrite.refusals);
            }
            Err(failure) => {
                let range =
                    failure.error.rule.as_ref().map_or(TextRange::default(), |rule| rule.range);
                bail!(
                    "{}: {} The sentence is at {}. No file is changed.",
                    SourceLocation::new(script_path, &script_rope, range),
                    failure.error,
                    locate_failure(input, &failure),
                );
            }
        }
    }
    Ok(total)
}

/// Replaces each of `files` atomically, unless it has changed since it was read.
fn write_files(input: &Input, files: &[ChangedFile]) -> Result<()> {
    let mut failure_count = 0;
    for ChangedFile { path, old_text, new_text } in files {
        if let Err(error) = replace_file_text(path, old_text, new_text) {
            print_note(&format!("cannot write {}: {error}", input.format_path(path)));
            failure_count += 1;
        }
    }
    ensure!(
        failure_count == 0,
        "{failure_count} of {} could not be written",
        format_quantity(files.len(), "file")
    );
    Ok(())
}

fn report_refusals(input: &Input, refusals: &[SentenceFailure]) {
    for refusal in refusals {
        print_note(&format!("{}: refused: {}", locate_failure(input, refusal), refusal.error));
    }
    if refusals.iter().any(|refusal| refusal.error.kind == RewriteErrorKind::WordChange) {
        print_note("If the script is meant to change words, add --allow-word-changes.");
    }
}

fn locate_failure(input: &Input, failure: &SentenceFailure) -> String {
    let location = input.locate_range(failure.location.file, failure.location.range);
    location.map(|location| location.to_string()).unwrap_or_default()
}
