//! Lower bounds on held-out parsing accuracy, on the public treebanks in `../shared/data`.
//!
//! Each bound is about one percentage point below the measured score. Training is deterministic
//! for a given seed and thread count, so the thread count is fixed.

use serde_json::Value;

use crate::project::TestProject;

/// Returns the absolute path of `name` in the shared data directory.
fn get_data_path(name: &str) -> String {
    format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

const PARSER_ONLY: &[&str] = &["--only", "parser"];

/// Trains on `training_files` with `options`, and returns the `eval` report for `held_out_file`.
fn train_and_evaluate(training_files: &[&str], options: &[&str], held_out_file: &str) -> Value {
    let project = TestProject::new(&[]);
    let training_paths: Vec<_> = training_files.iter().copied().map(get_data_path).collect();
    let mut arguments = vec!["train", "-o", "model", "--threads", "2"];
    arguments.extend(options);
    arguments.extend(training_paths.iter().map(String::as_str));
    project.run_expecting_success(&arguments);
    project.run_json(&["eval", "--model", "model", &get_data_path(held_out_file)])
}

/// Asserts that the value of `metric` in `report` is at least `minimum`.
#[track_caller]
fn assert_score_at_least(report: &Value, metric: &str, minimum: f64) {
    let score = report[metric].as_f64().unwrap();
    assert!(score >= minimum, "`{metric}` is {score}, below the minimum of {minimum}");
}

#[test]
#[ignore = "needs ../shared"]
fn dependency_accuracy_on_wolof_meets_the_minimum() {
    let report = train_and_evaluate(
        &["wolof/wo_wtb-ud-train.conllu"],
        PARSER_ONLY,
        "wolof/wo_wtb-ud-dev.conllu",
    );
    assert_score_at_least(&report, "coverage", 1.0);
    assert_score_at_least(&report, "uas", 0.858);
    assert_score_at_least(&report, "las", 0.82);
}

#[test]
#[ignore = "needs ../shared"]
fn phrase_structure_accuracy_on_craft_meets_the_minimum() {
    let training_files = ["craft/train/11597317.tree", "craft/train/11897010.tree"];
    let report = train_and_evaluate(&training_files, PARSER_ONLY, "craft/dev/17244351.tree");
    assert_score_at_least(&report, "coverage", 1.0);
    assert_score_at_least(&report, "f1", 0.752);
}

#[test]
#[ignore = "needs ../shared"]
fn accuracy_with_the_encoder_on_craft_meets_the_minimum() {
    let training_files =
        ["craft/train/11532192.tree", "craft/train/11597317.tree", "craft/train/11897010.tree"];
    let report = train_and_evaluate(&training_files, &[], "craft/dev/17244351.tree");
    assert_score_at_least(&report, "f1", 0.818);
}
