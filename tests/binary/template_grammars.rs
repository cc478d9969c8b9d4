//! Template grammars, on the command line and over LSP.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, TestProject, get_example_path};

const LEXICON: &str = "features noun verb\nwords noun: dogs\nwords verb: bark\n";
const TEMPLATES: &str = "\
template noun: top(S) first(noun) -> attach as noun
template verb: top(S) first(verb) -> attach as verb
template start: top(empty) -> create S
template finish: top(S) first(empty) -> stop
example Dogs bark
phrases S
";

fn create_project() -> TestProject {
    TestProject::new(&[("g/templates.cdp", TEMPLATES), ("g/words.cdp", LEXICON)])
}

#[test]
fn a_grammar_is_checked_trained_and_used() {
    let (project, grammar_path) = (
        TestProject::new(&[("a.txt", "They can fish.\nthe the\n.\n")]),
        get_example_path("cdp/medium"),
    );
    let report = project.run_json(&["check", &grammar_path]);
    assert_eq!((&report["rules"], &report["findings"]), (&json!(31), &json!([])));
    assert_eq!(project.run_json(&["train", &grammar_path, "-o", "model"])["correct"], 31);
    let lines =
        project.run_expecting_success(&["parse", "--model", "model", "a.txt", "--to", "json"]);
    let parses: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(parses[0]["tree"], "(S (NP (noun They)) (AUX (modal can)) (VP (verb fish)))");
    assert_eq!(parses[0]["classes"], json!(["noun", "modal", "verb"]));
    assert!(parses[0]["finished"] == true && parses[0]["strength"].as_f64().unwrap() > 1.0);
    assert!(parses[1]["finished"] == false && parses[1]["reason"].is_string(), "{lines}");
    assert_eq!(parses[2]["reason"], "it has no words");
    assert_eq!(
        project
            .run_expecting_success(&["parse", "--model", "model", &grammar_path])
            .lines()
            .count(),
        7
    );
    assert!(
        project
            .run_expecting_failure(&["eval", "--model", "model", &get_example_path("case")])
            .contains("template grammar")
    );
}

#[test]
fn one_file_is_checked_with_its_directory_and_mixed_input_is_not_trained() {
    let project = create_project();
    project.run_expecting_success(&["check", "g/templates.cdp"]);
    assert!(
        project
            .run_expecting_failure(&["train", "g", "-o", "g/words.cdp"])
            .contains("not for a model")
    );
    project.write_file("a.wca", DOG_SENTENCE);
    assert!(project.run_expecting_failure(&["train", ".", "-o", "model"]).contains("2 corpora"));
    project.write_file("g/more.cdp", "template all: top(S) -> drop\n");
    let report = project.run_json(&["check", "g/more.cdp"]);
    assert_eq!(report["findings"][0]["related"][0]["file"], "g/templates.cdp");
    assert_eq!(report["contradictions"], 3);
}

#[test]
fn the_server_updates_a_grammar_on_edit_and_save() {
    let (project, file) = (create_project(), "g/templates.cdp");
    let mut client = LspClient::start(&project);
    client.open_document(file, TEMPLATES);
    assert_eq!(client.wait_for_status("ready")["correct"], 4);
    let hints = client.request_hints(file).concat();
    assert!(hints.starts_with("4:17 ✓ strength ") && hints.ends_with("(S Dogs bark)"), "{hints}");
    assert!(client.request_hover(file, (4, 9)).contains("Nearest template"));
    let params = json!({
        "textDocument": {"uri": client.get_uri(file)},
        "position": build_range((4, 14), (4, 14))["start"],
    });
    let view = client.request_result("treewright/tree", params);
    assert_eq!(view["annotated"]["focus"], json!({"kind": "word", "index": 1}));
    assert_eq!(view["parsed"]["nodes"][0]["range"], build_range((4, 8), (4, 17)));

    client.change_document(file, (1, 28), (1, 32), "nuon");
    client.wait_for_diagnostics(file, &["unknown-name"]);
    let (uri, range) = (client.get_uri(file), build_range((1, 29), (1, 29)));
    let params =
        json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": []}});
    assert_eq!(
        client.request_result("textDocument/codeAction", params)[0]["title"],
        "Change to `noun`"
    );
    client.change_document(file, (1, 28), (1, 32), "noun");
    client.wait_for_diagnostics(file, &["contradiction", "contradiction"]);
    client.save_document(file);
    client.wait_for_status("training");
    let status = client.wait_for_status("ready");
    assert_eq!(
        json!([status["rules"], status["correct"], status["contradictions"]]),
        json!([4, 3, 1])
    );

    project.write_file("g/words.cdp", "features noun verb\nwords noun: dogs\n");
    client.wait_for_diagnostics(file, &["contradiction", "contradiction", "unknown-name"]);
}

#[test]
fn a_waiver_applies_until_its_template_changes() {
    let (project, file) = (create_project(), "g/more.cdp");
    project.write_file(
        file,
        "template all: top(S) -> drop\ntemplate none: first(noun verb) -> drop\n",
    );
    let stdout = project.run_expecting_success(&["waive", "g", "--reason", "Meant."]);
    assert_eq!(stdout, "Waived 5 findings in g/treewright-waivers.toml.\n");
    project.write_file(
        file,
        "template none:\n  first(verb noun) -> drop\n\ntemplate all: top(S) -> drop",
    );
    for path in ["g", file] {
        let report = project.run_json(&["check", path]);
        assert_eq!((&report["findings"], &report["contradictions"]), (&json!([]), &json!(3)));
    }
    project.write_file(file, "template all: top(S) -> drpo\n");
    assert!(project.run_expecting_failure(&["waive", "g", "--prune"]).contains("would be lost"));
    project.write_file(file, "template all: top(S) -> switch\n");
    assert!(
        project
            .run_expecting_success(&["waive", "g", "--prune"])
            .starts_with("Removed 2 unused waivers")
    );
    assert_eq!(project.run_json(&["check", "g"])["findings"][0]["file"], file);
}

#[test]
fn a_code_action_waives_a_grammar_finding() {
    let (project, file) = (create_project(), "g/more.cdp");
    let text = "template none: first(noun verb) -> drop\n";
    project.write_file(file, text);
    let mut client = LspClient::start(&project);
    client.open_document(file, text);
    let range = client.wait_for_diagnostics(file, &["illegal-action"])[0]["range"].clone();
    let document = json!({"uri": client.get_uri(file)});
    let params = json!({"textDocument": document, "range": range, "context": {"diagnostics": []}});
    let command = client.request_result("textDocument/codeAction", params)[0]["command"].clone();
    client.request_result("workspace/executeCommand", command);
    client.wait_for_diagnostics(file, &[]);
}
