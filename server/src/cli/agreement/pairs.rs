//! The agreement of every pair of annotators. The structs are the schema of the JSON output.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::Serialize;
use treewright_base::{format_count, format_quantity};
use treewright_diff::{Agreement, AgreementColumn, ColumnAgreement};

use crate::cli::agreement::table::{format_fraction, format_kappa, write_table};
use crate::cli::annotators::Annotator;
use crate::cli::options::OutputFormat;
use crate::cli::output::Output;
use crate::sanitize::{sanitize_line, serialize_json};

/// The number of confused pairs of labels that are listed for each column.
const MAX_CONFUSIONS: usize = 5;

#[derive(Serialize)]
struct AgreementReport<'a> {
    /// The scores over all pairs.
    #[serde(rename = "columns")]
    columns: Vec<ColumnReport<'a>>,
    #[serde(rename = "pairs")]
    pairs: Vec<PairReport<'a>>,
}

#[derive(Serialize)]
struct PairReport<'a> {
    #[serde(rename = "annotators")]
    annotators: [&'a str; 2],
    #[serde(rename = "columns")]
    columns: Vec<ColumnReport<'a>>,
    #[serde(rename = "sentences")]
    sentence_counts: [usize; 2],
    #[serde(rename = "shared_sentences")]
    shared_count: usize,
}

#[derive(Serialize)]
struct ColumnReport<'a> {
    #[serde(rename = "agreement")]
    observed_agreement: Option<f64>,
    #[serde(rename = "confusions")]
    confusions: Vec<Confusion<'a>>,
    #[serde(rename = "items")]
    item_count: usize,
    /// Cohen's kappa for a pair, and Fleiss's for more annotators.
    #[serde(rename = "kappa")]
    kappa: Option<f64>,
    #[serde(rename = "name")]
    name: &'static str,
}

#[derive(Serialize)]
struct Confusion<'a> {
    #[serde(rename = "count")]
    count: usize,
    #[serde(rename = "labels")]
    labels: [&'a str; 2],
}

type Columns = BTreeMap<AgreementColumn, ColumnAgreement>;

/// Writes the agreement of `annotators`. Fails if no two of them share a sentence.
pub fn write_agreement(
    annotators: &[Annotator],
    format: OutputFormat,
    output: Output,
) -> Result<()> {
    let sentences: Vec<_> = annotators.iter().map(Annotator::collect_sentences).collect();
    let count = annotators.len();
    let pairs: Vec<_> = (0..count)
        .flat_map(|first| (first + 1..count).map(move |second| [first, second]))
        .collect();
    let agreements: Vec<_> = (pairs.par_iter())
        .map(|&[first, second]| Agreement::compute(&sentences[first], &sentences[second]))
        .collect();
    ensure!(
        agreements.iter().any(|agreement| agreement.shared_count > 0),
        "the annotations have no readable sentence in common"
    );
    let mut totals = Columns::new();
    for (&column, scores) in agreements.iter().flat_map(|agreement| &agreement.columns) {
        totals.entry(column).or_default().merge(scores);
    }
    let report = AgreementReport {
        columns: convert_columns(&totals, count),
        pairs: (pairs.iter().zip(&agreements))
            .map(|(pair, agreement)| PairReport {
                annotators: pair.map(|index| annotators[index].name.as_str()),
                columns: convert_columns(&agreement.columns, 2),
                sentence_counts: agreement.sentence_counts,
                shared_count: agreement.shared_count,
            })
            .collect(),
    };
    match format {
        OutputFormat::Json => Ok(writeln!(output, "{}", serialize_json(&report)?)?),
        OutputFormat::Text => write_text_report(&report, output),
    }
}

fn convert_columns(columns: &Columns, annotator_count: usize) -> Vec<ColumnReport<'_>> {
    (columns.iter().filter(|(_, scores)| scores.compared_count > 0))
        .map(|(column, scores)| ColumnReport {
            observed_agreement: scores.compute_observed_agreement(),
            confusions: (scores.collect_confusions().into_iter().take(MAX_CONFUSIONS))
                .map(|(labels, count)| Confusion { count, labels })
                .collect(),
            item_count: scores.compared_count,
            kappa: match annotator_count {
                2 => scores.compute_cohen_kappa(),
                _ => scores.compute_fleiss_kappa(),
            },
            name: column.name(),
        })
        .collect()
}

fn write_text_report(report: &AgreementReport<'_>, output: Output) -> Result<()> {
    for PairReport { annotators: [first, second], columns, sentence_counts, shared_count } in
        &report.pairs
    {
        let [first_count, second_count] = sentence_counts.map(format_count);
        let shared = format_quantity(*shared_count, "sentence");
        let heading =
            format!("{first} and {second} share {shared}, of {first_count} and {second_count}.");
        writeln!(output, "{}", sanitize_line(&heading))?;
        write_columns(columns, "Cohen's κ", output)?;
    }
    if report.pairs.len() > 1 {
        writeln!(output, "All pairs:")?;
        write_columns(&report.columns, "Fleiss's κ", output)?;
    }
    if report.columns.iter().any(|column| !column.confusions.is_empty()) {
        writeln!(output, "Most confused:")?;
    }
    for ColumnReport { name, confusions, .. } in &report.columns {
        for Confusion { count, labels: [first, second] } in confusions {
            let line = format!("  {name} {first} ↔ {second}, {}", format_quantity(*count, "time"));
            writeln!(output, "{}", sanitize_line(&line))?;
        }
    }
    Ok(())
}

fn write_columns(columns: &[ColumnReport<'_>], kappa_name: &str, output: Output) -> Result<()> {
    let mut rows = vec![["column", "items", "agreement", kappa_name].map(String::from).to_vec()];
    rows.extend(columns.iter().map(|column| {
        let agreement = format_fraction(column.observed_agreement);
        vec![
            column.name.into(),
            format_count(column.item_count),
            agreement,
            format_kappa(column.kappa),
        ]
    }));
    write_table(&rows, output)?;
    Ok(writeln!(output)?)
}
