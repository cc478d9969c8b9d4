//! `eval --model` on a CoNLL-U corpus whose class column differs from that of the model.

use crate::project::TestProject;

const UPOS: [&str; 2] = ["NOUN\t_", "VERB\t_"];
const XPOS: [&str; 2] = ["_\tNNS", "_\tVBP"];
const BOTH_COLUMNS: [&str; 2] = ["NOUN\tNNS", "VERB\tVBP"];
const EVAL_ARGUMENTS: [&str; 4] = ["eval", "--model", "model", "test.conllu"];

/// Returns a two-word sentence with the given UPOS and XPOS columns.
fn build_sentence([noun_tags, verb_tags]: [&str; 2]) -> String {
    format!(
        "1\tDogs\t_\t{noun_tags}\t_\t2\tnsubj\t_\t_\n2\tbark\t_\t{verb_tags}\t_\t0\troot\t_\t_\n\n"
    )
}

/// Returns a project with a model trained on `training_tags`, and a test file with `test_tags`.
fn create_project(training_tags: [&str; 2], test_tags: [&str; 2]) -> TestProject {
    let project = TestProject::new(&[
        ("train.conllu", &build_sentence(training_tags)),
        ("test.conllu", &build_sentence(test_tags)),
    ]);
    project.run_expecting_success(&["train", "train.conllu", "-o", "model"]);
    project
}

#[test]
fn eval_reads_the_class_column_of_the_model() {
    for training_tags in [UPOS, XPOS] {
        let report = create_project(training_tags, BOTH_COLUMNS).run_json(&EVAL_ARGUMENTS);
        assert_eq!([&report["class_accuracy"], &report["las"]], [1.0, 1.0], "{training_tags:?}");
    }
}

#[test]
fn eval_fails_if_the_class_column_of_the_model_is_empty() {
    for (training_tags, test_tags, expected) in [
        (UPOS, XPOS, "from the UPOS column, but the corpus has them only in XPOS"),
        (XPOS, UPOS, "from the XPOS column, but the corpus has them only in UPOS"),
    ] {
        let message =
            create_project(training_tags, test_tags).run_expecting_failure(&EVAL_ARGUMENTS);
        assert!(message.contains(expected), "{message}");
    }
}
