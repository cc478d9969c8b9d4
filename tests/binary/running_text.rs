//! `parse --tokenize`, `eval --tokenize`, and the prediction of lemmas, XPOS and features.

use std::path::Path;

use serde_json::Value;

use crate::project::TestProject;

const SENTENCE: &str = "\
# sent_id = 1
# text = Geh zum Haus!
1\tGeh\tgehen\tVERB\tVV\tMood=Imp\t0\troot\t_\t_
2-3\tzum\t_\t_\t_\t_\t_\t_\t_\t_
2\tzu\tzu\tADP\tAP\t_\t4\tcase\t_\t_
3\tdem\tder\tDET\tART\tCase=Dat|Number=Sing\t4\tdet\t_\t_
4\tHaus\tHaus\tNOUN\tNN\tCase=Dat\t1\tobl\t_\tSpaceAfter=No
5\t!\t!\tPUNCT\tP\t_\t1\tpunct\t_\t_

";

fn create_trained_project() -> TestProject {
    let project = TestProject::new(&[("a.conllu", SENTENCE)]);
    project.run_expecting_success(&["train", "a.conllu", "-o", "m"]);
    project
}

fn get_f1(scores: &Value, metric: &str) -> f64 {
    scores[metric]["f1"].as_f64().unwrap()
}

/// Returns the scores from running text on the sentences `gold`, of a model trained on `training`.
fn score_running_text(training: &str, gold: &str) -> Value {
    let project = TestProject::new(&[("train.conllu", training), ("gold.conllu", gold)]);
    project.run_expecting_success(&[
        "train",
        "train.conllu",
        "-o",
        "m",
        "--threads",
        "1",
        "--no-encoder",
    ]);
    project.run_json(&["eval", "--tokenize", "--model", "m", "gold.conllu"])
}

fn read_shared_data(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name))
        .unwrap()
}

#[test]
fn empty_elements_are_scored_and_are_written_only_with_tokenize() {
    let tree = "(S (NP-SBJ-1 (N dogs)) (VP (V were) (VP (V fed) (NP (-NONE- *-1)))))\n";
    let other_antecedent = tree.replace("SBJ-1", "SBJ").replacen("(VP", "(VP-1", 1);
    let project = TestProject::new(&[
        ("a.mrg", tree),
        ("b.mrg", &other_antecedent),
        ("new.txt", "dogs were fed\n"),
    ]);
    project.run_expecting_success(&["train", "a.mrg", "-o", "m"]);
    assert_eq!(
        project.run_expecting_success(&["parse", "--tokenize", "--model", "m", "new.txt"]),
        tree
    );
    assert_eq!(
        project.run_expecting_success(&["parse", "--model", "m", "new.txt"]),
        "(S (NP-SBJ (N dogs)) (VP (V were) (VP (V fed))))\n"
    );
    let get_scores = |arguments: &[&str]| {
        let scores = project.run_json(arguments);
        ["empty_elements", "empty_elements_with_antecedents"].map(|name| get_f1(&scores, name))
    };
    assert_eq!(get_scores(&["eval", "--model", "m", "a.mrg"]), [1.0, 1.0]);
    assert_eq!(get_scores(&["eval", "a.mrg", "b.mrg"]), [1.0, 0.0]);
}

#[test]
fn heads_without_relations_count_for_uas_and_a_syntax_error_is_named() {
    let gold = "1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n\n";
    let project = TestProject::new(&[
        ("gold.conllu", gold),
        ("unlabelled.conllu", &gold.replace("dep", "_")),
        ("invalid.conllu", &gold.replace("1\tdep", "9\tdep")),
    ]);
    let scores = project.run_json(&["eval", "--tokenize", "gold.conllu", "unlabelled.conllu"]);
    assert_eq!([&scores["uas"]["f1"], &scores["las"]["f1"]], [1.0, 0.5]);
    let output = project.run_command(&["eval", "--tokenize", "gold.conllu", "invalid.conllu"]);
    assert!(output.stderr.contains("with a syntax error are left out"), "{output:?}");
}

#[test]
fn several_files_are_written_as_one_with_the_same_columns() {
    let project = create_trained_project();
    project.write_file("first.conllu", SENTENCE);
    project.write_file("marked.conllu", format!("\u{feff}{SENTENCE}"));
    project.write_file("plus.conllu", "# global.columns = ID FORM HEAD DEPREL\n1\tGeh\t_\t_\n\n");
    let output = project.run_command(&[
        "parse",
        "--model",
        "m",
        "first.conllu",
        "marked.conllu",
        "plus.conllu",
    ]);
    assert_eq!(output.stdout, SENTENCE.repeat(2));
    assert!(
        output.status != 0 && output.stderr.contains("plus.conllu: error: This file has other")
    );
}

#[test]
fn tokenize_writes_complete_numbered_sentences() {
    let project = create_trained_project();
    project.write_file("new.txt", "\u{feff}Geh zum Haus! Geh  zum Haus!\r\n");
    let output = project.run_expecting_success(&["parse", "--tokenize", "--model", "m", "new.txt"]);
    assert_eq!(output, SENTENCE.to_owned() + &SENTENCE.replace("id = 1", "id = 2"));
}

#[test]
fn tokenize_parses_the_text_before_a_line_that_is_not_utf8() {
    let project = create_trained_project();
    project.write_file("new.txt", b"Geh zum Haus!\n\nGeh \xff");
    let result = project.run_command(&["parse", "--tokenize", "--model", "m", "new.txt"]);
    assert_eq!(result.stdout, SENTENCE);
    assert!(result.stderr.contains("new.txt: error: cannot read line 3"), "{}", result.stderr);
}

#[test]
fn confidence_includes_the_tagger_with_and_without_tokenize() {
    let project = TestProject::new(&[
        ("a.mrg", "(S (N dogs) (V ran))\n(S (V run) (N home))\n"),
        ("new.txt", "zorbs glimmed\n"),
    ]);
    project.run_expecting_success(&["train", "a.mrg", "-o", "m"]);
    let arguments = ["parse", "--to", "json", "--model", "m", "new.txt", "--tokenize"];
    let [plain, tokenized] = [6, 7].map(|length| {
        let output = project.run_expecting_success(&arguments[..length]);
        serde_json::from_str::<Value>(&output).unwrap()["confidence"].as_f64().unwrap()
    });
    assert_eq!(tokenized, plain);
}

#[test]
fn eval_tokenize_refuses_different_structures() {
    let tree = "(S (V Geh) (P zum) (N Haus) (X !))\n";
    let project = TestProject::new(&[("a.conllu", SENTENCE), ("b.mrg", tree)]);
    let errors = project.run_expecting_failure(&["eval", "--tokenize", "a.conllu", "b.mrg"]);
    assert!(errors.contains("cannot compare"), "{errors}");
}

#[test]
fn rules_and_rewrite_fail_on_an_unreadable_file() {
    let project =
        TestProject::new(&[("a.mrg", "(S (N a))\n"), ("s.tsurgeon", "N=n\n\nrelabel n V\n")]);
    project.write_file("b.mrg", b"(S (N \xff))\n");
    for arguments in [&["rules"][..], &["rewrite", "s.tsurgeon", "--write"]] {
        assert!(project.run_expecting_failure(arguments).contains("b.mrg"));
    }
    assert_eq!(project.read_file("a.mrg"), "(S (N a))\n");
}

#[test]
fn parse_fills_only_the_columns_that_are_empty_throughout() {
    let project = create_trained_project();
    let expected = SENTENCE.replace("\tgehen\t", "\t_\t");
    let features = ["Mood=Imp", "Case=Dat|Number=Sing", "Case=Dat"];
    project.write_file(
        "b.conllu",
        features.iter().fold(expected.clone(), |text, value| text.replace(value, "_")),
    );
    assert_eq!(project.run_expecting_success(&["parse", "--model", "m", "b.conllu"]), expected);
}

#[test]
fn eval_scores_every_column_of_two_annotations() {
    let other = SENTENCE.replace("gehen", "geh").replace("Mood=Imp", "Mood=Imp|Style=Coll");
    let project = TestProject::new(&[("a.conllu", SENTENCE), ("b.conllu", &other)]);
    let scores = project.run_json(&["eval", "a.conllu", "b.conllu"]);
    let accuracies =
        ["lemma_accuracy", "feature_accuracy", "xpos_accuracy"].map(|key| scores[key].as_f64());
    assert_eq!(accuracies, [Some(0.8), Some(1.0), Some(1.0)]);
}

#[test]
fn eval_tokenize_aligns_the_words_of_multiword_tokens() {
    let other = SENTENCE.replace("3\tdem", "3\tm").replace("1\tobl", "1\tobj");
    let files = [
        ("a.conllu", SENTENCE),
        ("b.conllu", &other),
        ("c.conllu", &SENTENCE.replace("Haus", "Hof")),
    ];
    let project = TestProject::new(&files);
    let scores = project.run_json(&["eval", "--tokenize", "a.conllu", "b.conllu"]);
    let f1_scores =
        ["tokens", "sentences", "words", "uas", "las"].map(|metric| get_f1(&scores, metric));
    assert_eq!(f1_scores, [1.0, 1.0, 0.8, 0.8, 0.6]);
    let errors = project.run_expecting_failure(&["eval", "--tokenize", "a.conllu", "c.conllu"]);
    assert!(errors.contains("concatenate to different text"), "{errors}");
}

#[test]
#[ignore = "needs ../shared"]
fn wolof_from_running_text_meets_its_accuracy_floors() {
    let [training, gold] =
        ["train", "dev"].map(|part| read_shared_data(&format!("wolof/wo_wtb-ud-{part}.conllu")));
    let scores = score_running_text(&training, &gold);
    let floors = [
        ("sentences", 0.91),
        ("words", 0.989),
        ("upos", 0.922),
        ("ufeats", 0.9),
        ("lemmas", 0.937),
        ("las", 0.722),
    ];
    for (metric, floor) in floors {
        assert!(get_f1(&scores, metric) >= floor, "{metric}: {scores}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn chinese_word_segmentation_meets_its_accuracy_floor() {
    let text = read_shared_data("chinese-pud/zh_pud-ud-test.conllu");
    let sentences: Vec<&str> = text.split_inclusive("\n\n").collect();
    let scores = score_running_text(&sentences[..650].concat(), &sentences[650..800].concat());
    assert!(get_f1(&scores, "words") >= 0.855, "{scores}");
}
