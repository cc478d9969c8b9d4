//! The demo's steps on `tutorial.conllu`: validation, a search and a rewrite.

use anyhow::{Result, anyhow};
use treewright_base::{CancellationToken, TextEdit, format_quantity};
use treewright_ide::{format_unified_diff, rewrite_corpus};
use treewright_lint::collect_safe_edits;
use treewright_query::{Language, QueryOptions, Script};
use treewright_syntax::Format;

use crate::cli::demo::tutorial::{Tutorial, write_heading};
use crate::cli::output::Output;
use crate::cli::search::write_text_matches;

const TUTORIAL_TEXT: &str = include_str!("../../../../corpora/tutorial/tutorial.conllu");
const TUTORIAL_PATH: &str = "tutorial.conllu";
const SCRIPT_TEXT: &str = include_str!("../../../../corpora/tutorial/tutorial.grs");
const QUERY: &str = "pattern { V -[obj]-> A; V -[obj]-> B; A << B }";

/// Writes steps 5 to 7.
pub fn write_steps(output: Output) -> Result<()> {
    let mut tutorial = Tutorial::load(TUTORIAL_PATH, Format::Conllu, TUTORIAL_TEXT)?;

    write_heading("5. Validate Universal Dependencies", output)?;
    let findings = tutorial.get_file_context()?.collect_findings();
    let (edits, fix_count) = collect_safe_edits(&findings);
    let summary = format!(
        "{}. `check --fix` fixes {fix_count} of them, without changing an analysis.",
        format_quantity(findings.len(), "finding")
    );
    tutorial.write_findings(findings, &summary, output)?;
    tutorial.apply_edits(&edits)?;

    write_heading("6. Search for verbs with two objects", output)?;
    writeln!(output, "{QUERY}\n")?;
    write_text_matches(TUTORIAL_PATH, Format::Conllu, tutorial.get_text()?, QUERY, output)?;

    write_heading("7. Edit those trees with a rule", output)?;
    let old_text = tutorial.get_text()?;
    let edits = compute_script_edits(&tutorial)?;
    tutorial.apply_edits(&edits)?;
    let diff = format_unified_diff(TUTORIAL_PATH, &old_text, &tutorial.get_text()?);
    writeln!(output, "{SCRIPT_TEXT}\n{diff}")?;
    let findings = tutorial.get_file_context()?.collect_findings();
    let summary = format!("{} left.", format_quantity(findings.len(), "finding"));
    tutorial.write_findings(findings, &summary, output)
}

/// Returns the edits that the tutorial's script makes to `tutorial`.
fn compute_script_edits(tutorial: &Tutorial) -> Result<Vec<TextEdit>> {
    let context = tutorial.get_file_context()?;
    let script = Script::parse(Language::Grew, SCRIPT_TEXT, &QueryOptions::default())?;
    let cancellation = CancellationToken::default();
    let rewrite = rewrite_corpus(context.corpus, &[context.file], &script, false, &cancellation)
        .map_err(|failure| anyhow!(failure.error))?;
    Ok(rewrite.changes.into_iter().flat_map(|change| change.edits).collect())
}
