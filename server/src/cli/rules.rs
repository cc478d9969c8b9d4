//! `treewright rules`: lists the action rules of a corpus.

use std::collections::HashSet;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use treewright_base::Symbol;
use treewright_lint::messages::format_rule;
use treewright_transition::{RuleIndex, RuleTarget, SentenceId, Task, WindowKey};
use treewright_workspace::{Corpus, LoadMode, SentenceContext};

use crate::cli::options::{InputOptions, OutputFormat};
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;
use crate::sanitize::{sanitize_line, serialize_json};

/// The number of sentences whose rules are formatted in parallel before they are written.
const BATCH_SIZE: usize = 256;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input_options: InputOptions,
    /// How to print the rules
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

/// The schema of one line of JSON output. Keys are in alphabetical order.
#[derive(Serialize)]
struct JsonRule {
    #[serde(rename = "action")]
    action: String,
    #[serde(rename = "count")]
    occurrence_count: u32,
    /// Blank positions are null.
    #[serde(rename = "window")]
    window: Vec<Option<Symbol>>,
}

/// One occurrence of a rule, with its line of output.
struct FormattedRule {
    /// The window and the target, if the rule occurs more than once.
    repeated_rule: Option<(WindowKey, RuleTarget)>,
    line: serde_json::Result<String>,
}

/// Writes the rules of each corpus.
pub fn run_command(arguments: &Arguments, output: Output) -> Result<Outcome> {
    let input = arguments.input_options.load_input(LoadMode::ExactPaths)?;
    input.require_readable_corpus()?;
    input.report_invalid_sentences();
    for corpus in input.workspace.corpora() {
        write_rules(corpus, arguments.format, output)?;
    }
    Ok(Outcome::Clean)
}

/// Writes each distinct rule of `corpus` with its frequency, in order of first occurrence.
fn write_rules(corpus: &Corpus, format: OutputFormat, output: Output) -> Result<()> {
    let Some(rule_index) = corpus.get_rule_index(Task::Action) else { return Ok(()) };
    // Most rules occur once, and need no entry.
    let mut listed_rules = HashSet::new();
    let sentence_ids: Vec<SentenceId> = corpus.iter_blocks().map(|&(id, _)| id).collect();
    for batch in sentence_ids.chunks(BATCH_SIZE) {
        let rules_by_sentence: Vec<Vec<FormattedRule>> = (batch.par_iter())
            .filter_map(|&id| SentenceContext::from_id(corpus, id))
            .filter(|context| context.block.errors.is_empty())
            .map(|context| format_rules(&context, rule_index, format))
            .collect();
        for FormattedRule { repeated_rule, line } in rules_by_sentence.into_iter().flatten() {
            if repeated_rule.is_none_or(|rule| listed_rules.insert(rule)) {
                writeln!(output, "{}", line?)?;
            }
        }
    }
    Ok(())
}

/// Returns the action rules of the sentence of `context`, with their frequencies in `rule_index`.
fn format_rules(
    context: &SentenceContext<'_>,
    rule_index: &RuleIndex,
    format: OutputFormat,
) -> Vec<FormattedRule> {
    let mut rules = Vec::new();
    Task::Action.visit_rules(context.corpus.config(), context.sentence, |rule| {
        let histogram = rule_index.get_histogram(rule.key());
        let occurrence_count = histogram.get_count(rule.target);
        let line = match format {
            OutputFormat::Json => serialize_json(&JsonRule {
                action: rule.target.to_string(),
                occurrence_count,
                window: (rule.window.iter())
                    .map(|&symbol| (symbol != Symbol::BLANK).then_some(symbol))
                    .collect(),
            }),
            OutputFormat::Text => {
                let mut line = sanitize_line(&format_rule(context.derivation(), rule.position));
                if occurrence_count > 1 {
                    line += &format!("  {occurrence_count}×");
                }
                if histogram.is_contradictory() {
                    line += "  contradiction";
                }
                Ok(line)
            }
        };
        let repeated_rule = (occurrence_count > 1).then_some((rule.key(), rule.target));
        rules.push(FormattedRule { repeated_rule, line });
    });
    rules
}
