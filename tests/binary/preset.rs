//! The 1990 preset, and the paper's worked example.

use serde_json::json;

use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject, get_example_path};

const PRESET_SETTINGS_FILE: (&str, &str) = ("treewright.toml", "preset = \"1990\"");
const TRAIN_ARGUMENTS: [&str; 5] = ["train", "--preset", "1990", "-o", "model"];

#[test]
fn the_papers_corpus_converges_within_its_epoch_count_and_parses_exactly() {
    let (project, corpus) = (TestProject::new(&[]), get_example_path("simmons-yu"));
    let report = project.run_json(&[&TRAIN_ARGUMENTS[..], &[&corpus, "--only", "parser"]].concat());
    assert_eq!((&report["correct"], &report["epsilon"]), (&report["rules"], &json!(0.05)));
    assert_eq!(report["layers"], json!([60, 50, 7]));
    assert!(report["epochs"].as_u64().unwrap() <= 725, "{report}");
    assert_eq!(project.run_json(&["eval", "--model", "model", &corpus])["exact_match"], 1.0);
}

#[test]
fn the_papers_sentence_gives_the_papers_rules_and_tree() {
    let sentence = "word: the old man from Spain eats fish
class: art adj n p n v n
action: shift shift shift reduce np reduce np shift shift reduce pp reduce np \
        shift shift reduce vp reduce snt
";
    let project = TestProject::new(&[("spain.wca", sentence)]);
    assert_eq!(
        project.run_expecting_success(&["rules"]),
        "\
(· · · · · * art adj n p n) -> (shift · art)
(· · · · art * adj n p n v) -> (shift art adj)
(· · · art adj * n p n v n) -> (shift adj n)
(· · art adj n * p n v n ·) -> (reduce art np)
(· · · art np * p n v n ·) -> (reduce · np)
(· · · · np * p n v n ·) -> (shift np p)
(· · · np p * n v n · ·) -> (shift p n)
(· · np p n * v n · · ·) -> (reduce np pp)
(· · · np pp * v n · · ·) -> (reduce · np)
(· · · · np * v n · · ·) -> (shift np v)
(· · · np v * n · · · ·) -> (shift v n)
(· · np v n * · · · · ·) -> (reduce np vp)
(· · · np vp * · · · · ·) -> (reduce · snt)
(· · · · snt * · · · · ·) -> (stop)
"
    );
    project.run_expecting_success(&TRAIN_ARGUMENTS);
    assert_eq!(
        project.run_expecting_success(&["parse", "--model", "model", "spain.wca"]),
        "(snt (np (np (art the) (np (adj old) (n man))) (pp (p from) (n Spain))) \
         (vp (v eats) (n fish)))\n"
    );
}

#[test]
fn the_preset_setting_learns_the_majority_action_of_a_contradiction() {
    for settings_file in [PRESET_SETTINGS_FILE, ("treewright.toml", "preset = 1990")] {
        let project = TestProject::new(&[
            settings_file,
            ("a.wca", MISLABELED_SENTENCE),
            ("b.wca", DOG_SENTENCE),
            ("c.wca", DOG_SENTENCE),
        ]);
        let report = project.run_json(&["train", "-o", "model"]);
        assert_eq!(
            json!([report["rules"], report["reachable"], report["correct"], report["layers"]]),
            json!([18, 17, 17, [60, 30, 7]])
        );
        let tree = project.run_expecting_success(&["parse", "--model", "model", "a.wca"]);
        assert_eq!(tree, "(snt (np (art the) (n dog)) (v ran))\n");
    }
}

#[test]
fn the_symbol_limit_is_63() {
    let create_project = |symbol_count: usize| {
        let build_sentence = |class| format!("w{class} c{class} shift\nw c1 shift reduce snt\n\n");
        TestProject::new(&[("a.wca", &(1..symbol_count).map(build_sentence).collect::<String>())])
    };
    assert_eq!(create_project(63).run_json(&TRAIN_ARGUMENTS)["correct"], 62 * 4);
    assert!(
        create_project(64)
            .run_expecting_failure(&TRAIN_ARGUMENTS)
            .contains("too many symbols: 64 classes and labels")
    );
}

#[test]
fn an_unsupported_corpus_is_rejected_with_every_reason() {
    let get_training_error =
        |name, text| TestProject::new(&[(name, text)]).run_expecting_failure(&TRAIN_ARGUMENTS);
    let stderr = get_training_error("a.mrg", "(S (NP (N dogs)) (V ran))");
    assert!(stderr.contains("unary phrases") && stderr.contains("`words` window"));
    assert!(
        get_training_error("a.wca", "dogs n shift\nran v shift left agent").contains("dependency")
    );
}

#[test]
fn classes_without_codes_still_get_a_tree() {
    let project =
        TestProject::new(&[("a.wca", DOG_SENTENCE), ("odd.wca", &"word odd\n".repeat(50))]);
    project.run_expecting_success(&TRAIN_ARGUMENTS);
    let tree = project.run_expecting_success(&["parse", "--model", "model", "odd.wca"]);
    assert_eq!(tree.matches("(odd word)").count(), 50);
}

#[test]
fn the_server_retrains_the_preset_and_reports_a_mismatch() {
    let project = TestProject::new(&[PRESET_SETTINGS_FILE, ("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.wait_for_training();
    client.change_document("a.wca", (1, 19), (1, 21), "subject");
    client.save_document("a.wca");
    assert_eq!(client.wait_for_training()["correct"], 6);
    let hint = client.request_hints("a.wca").remove(0);
    assert!(hint.contains('✓') && hint.contains("(subject the dog)"), "{hint}");

    client.change_document("a.wca", (0, 13), (0, 13), " unary det");
    client.save_document("a.wca");
    let message =
        client.wait_for_message(|message| message["method"] == "window/showMessage").to_string();
    assert!(message.contains("the 1990 preset does not fit this corpus"), "{message}");
}
