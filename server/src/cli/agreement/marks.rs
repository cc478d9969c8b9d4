//! The marks of students against a key. The structs are the schema of the JSON output.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use treewright_diff::Agreement;

use crate::cli::agreement::table::{format_fraction, write_table};
use crate::cli::annotators::Annotator;
use crate::cli::options::OutputFormat;
use crate::cli::output::Output;
use crate::sanitize::serialize_json;

#[derive(Serialize)]
struct MarksReport<'a> {
    #[serde(rename = "key_sentences")]
    key_sentence_count: usize,
    #[serde(rename = "students")]
    students: Vec<StudentReport<'a>>,
}

#[derive(Serialize)]
struct StudentReport<'a> {
    #[serde(rename = "marks")]
    marks: BTreeMap<&'static str, Option<f64>>,
    #[serde(rename = "name")]
    name: &'a str,
    #[serde(rename = "sentences")]
    sentence_count: usize,
}

/// Writes a row for each of `students`, with a mark for each column that `key` uses.
pub fn write_marks(
    key: &Annotator,
    students: &[Annotator],
    format: OutputFormat,
    output: Output,
) -> Result<()> {
    let key_sentences = key.collect_sentences();
    let full_marks = Agreement::compute(&key_sentences, &key_sentences);
    let columns: BTreeSet<_> = full_marks.columns.into_keys().collect();
    let mark_student =
        |student: &'_ Annotator| Agreement::compute(&key_sentences, &student.collect_sentences());
    let agreements: Vec<Agreement> = students.par_iter().map(mark_student).collect();
    let students = students.iter().zip(&agreements).map(|(student, agreement)| StudentReport {
        marks: (columns.iter())
            .map(|column| {
                (
                    column.name(),
                    agreement
                        .columns
                        .get(column)
                        .map_or(Some(0.0), |scores| scores.compute_accuracy_against_key()),
                )
            })
            .collect(),
        name: &student.name,
        sentence_count: agreement.shared_count,
    });
    let report = MarksReport {
        key_sentence_count: full_marks.sentence_counts[0],
        students: students.collect(),
    };
    if format == OutputFormat::Json {
        return Ok(writeln!(output, "{}", serialize_json(&report)?)?);
    }
    let iter_names = || columns.iter().map(|column| column.name());
    let mut rows =
        vec![["student", "sentences"].into_iter().chain(iter_names()).map(String::from).collect()];
    for StudentReport { marks, name, sentence_count } in &report.students {
        let mut row =
            vec![name.to_string(), format!("{sentence_count}/{}", report.key_sentence_count)];
        row.extend(iter_names().map(|name| format_fraction(marks[name])));
        rows.push(row);
    }
    write_table(&rows, output)
}
