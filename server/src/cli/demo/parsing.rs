//! The demo's steps on `tutorial.wca`: contradictions, their fixes, training and parsing.

use anyhow::{Context, Result};
use treewright_base::{Code, TextRange, format_quantity};
use treewright_ide::compare_with_parser;
use treewright_parser::{Model, Preset, Progress, TrainingSettings};
use treewright_syntax::Format;
use treewright_transition::Task;
use treewright_workspace::{Corpus, SentenceContext};

use crate::cli::demo::tutorial::{Tutorial, write_heading};
use crate::cli::output::Output;
use crate::cli::percentage::format_percentage;
use crate::cli::training::train_corpus_model;

const TUTORIAL_TEXT: &str = include_str!("../../../../corpora/tutorial/tutorial.wca");
const TUTORIAL_PATH: &str = "tutorial.wca";

const TUTORIAL_FIXES: [TutorialFix; 2] = [
    TutorialFix {
        old_text: "dog     n    shift  reduce vp",
        new_text: "dog     n    shift  reduce np",
        reason: "“the dog” is a noun phrase",
    },
    TutorialFix {
        old_text: "forks  n ",
        new_text: "forks  tool ",
        reason: "both trees are right, so “forks” gets a finer class",
    },
];

/// A replacement that a comment in the tutorial asks its reader to make.
struct TutorialFix {
    old_text: &'static str,
    new_text: &'static str,
    reason: &'static str,
}

/// Writes steps 1 to 4.
pub fn write_steps(output: Output) -> Result<()> {
    let mut tutorial = Tutorial::load(TUTORIAL_PATH, Format::Wca, TUTORIAL_TEXT)?;

    write_heading(
        "1. Every annotated step is a rule, and some rules contradict each other",
        output,
    )?;
    write_contradictions(&tutorial, output)?;

    write_heading("2. Fix them", output)?;
    for fix in &TUTORIAL_FIXES {
        apply_fix(&mut tutorial, fix)?;
        writeln!(output, "- {}\n+ {:32}{}", fix.old_text, fix.new_text, fix.reason)?;
    }
    write_contradictions(&tutorial, output)?;

    let corpus = tutorial.get_file_context()?.corpus;
    write_heading("3. Train by descending epsilon", output)?;
    writeln!(output, "The paper's network, from random weights:")?;
    train_and_write_levels(corpus, Some(Preset::SimmonsYu), output)?;
    writeln!(
        output,
        "\nThe default network, which is first pretrained on the rules to generalise:"
    )?;
    let model = train_and_write_levels(corpus, None, output)?;

    write_heading("4. Parse sentences that have no annotation yet", output)?;
    write_unannotated_parses(corpus, &model, output)
}

fn apply_fix(tutorial: &mut Tutorial, fix: &TutorialFix) -> Result<()> {
    let start = (tutorial.get_text()?.find(fix.old_text))
        .with_context(|| format!("the tutorial does not contain `{}`", fix.old_text))?;
    tutorial.replace_range(TextRange::new(start, start + fix.old_text.len()), fix.new_text);
    Ok(())
}

/// Writes the contradictions of `tutorial`, and the ceiling that results from them.
fn write_contradictions(tutorial: &Tutorial, output: Output) -> Result<()> {
    let context = tutorial.get_file_context()?;
    let findings = (context.collect_findings().into_iter())
        .filter(|finding| finding.code == Code::CONTRADICTION);
    let counts = context.corpus.get_rule_counts(Task::Action);
    let summary = format!(
        "{}, {}: training can reach {}.",
        format_quantity(counts.rules, "rule"),
        format_quantity(counts.contradictions, "contradiction"),
        format_percentage(counts.ceiling()),
    );
    tutorial.write_findings(findings, &summary, output)
}

/// Trains a model on `corpus` with `preset`, and writes a line for each epsilon level that it met.
fn train_and_write_levels(
    corpus: &Corpus,
    preset: Option<Preset>,
    output: Output,
) -> Result<Model> {
    let settings = TrainingSettings { preset, ..TrainingSettings::default() };
    let run = train_corpus_model(corpus, settings)?;
    for (epsilon, Progress { epoch_count: epochs, correct_count: correct, counts, .. }) in
        run.epsilon_levels
    {
        let rule_count = counts.rules;
        let accuracy = format_percentage(correct as f64 / rule_count as f64);
        writeln!(
            output,
            "  ε = {epsilon:<4}  epoch {epochs:3}  {correct} of {rule_count} rules  {accuracy}"
        )?;
    }
    Ok(run.model)
}

/// Writes the tree and the confidence that `model` gives each sentence of `corpus` without actions.
fn write_unannotated_parses(corpus: &Corpus, model: &Model, output: Output) -> Result<()> {
    for context in SentenceContext::iter_corpus(corpus) {
        if !context.derivation().steps().is_empty() {
            continue;
        }
        let comparison = compare_with_parser(&context, model).context("the model cannot parse")?;
        writeln!(output, "{}", comparison.build_drawing(None).render_text().trim_end())?;
        writeln!(output, "Confidence: {}\n", comparison.explain_confidence())?;
    }
    Ok(())
}
