//! Word sense prediction and sense contradictions.

use serde_json::{Value, json};

use crate::lsp_client::LspClient;
use crate::project::TestProject;

const SENSE_CORPUS: &str = "\
the art shift\nlight n%lamp shift reduce np\nbroke v shift reduce snt\n
the art shift\nlight n%glow shift reduce np\nfaded v shift reduce snt\n
a art shift\nlight adj%weight shift\nbag n shift reduce np reduce np\n
that art shift\nbank n%firm shift reduce np\nfailed v shift reduce snt\n
";

/// Trains on [`SENSE_CORPUS`], and returns the JSON parse of each sentence of `text`, saved as
/// `name`.
fn train_and_parse(name: &str, text: &str) -> Vec<Value> {
    let project = TestProject::new(&[("a.wca", SENSE_CORPUS), (name, text)]);
    project.run_expecting_success(&["train", "a.wca", "-o", "model"]);
    let parses =
        project.run_expecting_success(&["parse", "--model", "model", name, "--to", "json"]);
    parses.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_context_determines_the_sense() {
    let parses = train_and_parse("new.txt", "the light broke\nthe light faded\n");
    assert_eq!([&parses[0]["senses"][1], &parses[1]["senses"][1]], ["lamp", "glow"]);
}

#[test]
fn a_word_gets_only_senses_that_the_corpus_has_for_it_and_its_class() {
    let parses = train_and_parse(
        "new.wca",
        "the art\nBank n\nbroke v\n\nthe art\nlight adj\nfaded v\n\nthe art\nlight v\nbroke v\n",
    );
    let senses: Vec<&Value> = parses.iter().map(|parse| &parse["senses"][1]).collect();
    assert_eq!(json!(senses), json!(["firm", "weight", null]));
}

#[test]
fn a_sense_contradiction_is_not_counted_as_an_action_contradiction() {
    let build_sentence = |sense| format!("the art shift\nlight n%{sense} shift reduce np\n\n");
    let project =
        TestProject::new(&[("a.wca", &["lamp", "lamp", "glow"].map(build_sentence).concat())]);
    let report = project.run_json(&["check"]);
    assert_eq!(report["contradictions"], 0);
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        json!([finding["code"], finding["severity"], finding["line"], finding["column"]]),
        json!(["contradiction", "error", 8, 7])
    );
    let message = finding["message"].as_str().unwrap();
    assert!(
        message.contains("`glow` for “light” (1× in this context), but elsewhere the sense `lamp`"),
        "{message}"
    );
}

#[test]
fn hints_stop_proposing_a_sense_that_is_removed_from_the_corpus() {
    let project = TestProject::new(&[("a.wca", SENSE_CORPUS)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", SENSE_CORPUS);
    client.open_document("new.wca", "the\nlight\nfaded\n\nthat art\nbank n\nfailed v\n");
    client.wait_for_training();
    let hints = client.request_hints("new.wca");
    assert!(
        hints.contains(&"1:5 n%glow".into()) && hints.contains(&"5:6 %firm".into()),
        "{hints:?}"
    );

    client.change_document("a.wca", (13, 6), (13, 11), "");
    client.save_document("a.wca");
    client.wait_for_training();
    let hints = client.request_hints("new.wca");
    assert!(!hints.iter().any(|hint| hint.contains("%firm")), "{hints:?}");
}
