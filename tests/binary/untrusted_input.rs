//! Untrusted corpora: their text is escaped in all output, and no file outside the workspace is
//! written.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

/// A word, class, label or ID with CI commands, terminal escapes, an HTML tag and a Markdown link.
const UNSAFE_WORD: &str = "::error::##[error]\x1b[2J\u{9b}\u{202e}<b>[x](command:y)";
const UNSAFE_FILE_NAME: &str = "::error::##vso[a]\x1b[2J\n::warning::[x](command:y).wca";
const WAIVERS_FILE: &str = "treewright-waivers.toml";

fn create_project() -> TestProject {
    let build_sentence = |text: &str| {
        let text =
            text.replace("dog", UNSAFE_WORD).replace("art", UNSAFE_WORD).replace("np", UNSAFE_WORD);
        format!("# id = {UNSAFE_WORD}\n{text}")
    };
    let text = [
        build_sentence(DOG_SENTENCE),
        build_sentence(MISLABELED_SENTENCE),
        format!("a n shift {UNSAFE_WORD}\n"),
    ]
    .join("\n");
    let second_text = build_sentence(DOG_SENTENCE).replace("snt", "s");
    TestProject::new(&[
        (UNSAFE_FILE_NAME, &text),
        (&UNSAFE_FILE_NAME.replace(".wca", ".psd"), "a picture"),
        ("other/b.wca", &second_text),
        ("treewright.toml", &format!("{} = 1\n", json!(UNSAFE_WORD))),
    ])
}

fn is_control(character: char) -> bool {
    character.is_control() && character != '\n' || character == '\u{202e}'
}

#[test]
fn no_command_prints_an_escape_or_a_ci_command() {
    let project = create_project();
    for command in [
        "check",
        "check --format concise",
        "check --format json",
        "check --format github",
        "rules",
        "rules --format json",
        "audit",
        "eval . other",
        "eval . other --format json",
        "train -o model",
        "parse --model model . --to json",
        "parse --model model . --to svg",
        "convert . --to conllu",
        "fmt",
        "waive --reason ::error::",
        "waive --prune",
        "check --\n::error::##[x]",
    ] {
        let output = project.run_command(&command.split(' ').collect::<Vec<_>>());
        let printed = [&*output.stdout, &output.stderr].concat();
        assert!(
            (printed.contains("␛") || printed.contains(r"##\[")) && !printed.contains(is_control),
            "{command}: {printed}"
        );
        for line in printed.lines() {
            let is_command =
                ["::error::", "::warning::"].iter().any(|prefix| line.trim().starts_with(prefix));
            assert!(!(is_command || line.contains("##[") || line.contains("##vso[")), "{line}");
        }
        assert!(!(command.ends_with("svg") && output.stdout.contains("<b>")));
    }
}

#[test]
fn machine_readable_output_preserves_the_text() {
    let project = create_project();
    assert_eq!(project.run_json(&["check"])["findings"][0]["file"], UNSAFE_FILE_NAME);
    project.run_expecting_success(&["train", "other", "-o", "model"]);
    let parsed =
        project.run_expecting_success(&["parse", "--model", "model", "other", "--to", "json"]);
    assert_eq!(serde_json::from_str::<Value>(&parsed).unwrap()["words"][1], UNSAFE_WORD);
    assert_eq!(
        project
            .run_expecting_success(&["convert", "other", "--to", "wca"])
            .matches(UNSAFE_WORD)
            .count(),
        4
    );
}

#[test]
fn the_client_receives_no_control_character_or_markdown_link() {
    let project = create_project();
    project.write_file("[x](command:y)\x1b.wca", "new\n");
    let name = "other/b.wca";
    let mut client = LspClient::start_with_params(&project, |params| {
        params["capabilities"]["window"]["showDocument"]["support"] = json!(false);
        params["capabilities"]["textDocument"]["publishDiagnostics"] = json!({});
    });
    client.wait_for_training();
    client
        .open_document(name, &(project.read_file(name) + &format!("\na n shift {UNSAFE_WORD}\n")));
    let findings = client.wait_for_diagnostics(name, &["contradiction", "syntax"]);
    let mut displayed_texts: Vec<String> =
        findings.iter().map(|finding| finding["message"].as_str().unwrap().into()).collect();
    displayed_texts.extend(client.request_hints(name));
    let hover = client.request_hover(name, (2, 0));
    let text_outside_code: String = hover.split("```").step_by(2).collect();
    assert!(
        text_outside_code.contains(r"\<b\>")
            && !text_outside_code.contains("<b>")
            && !text_outside_code.contains("[x]"),
        "{hover}"
    );
    displayed_texts.push(hover);
    assert!(displayed_texts.iter().all(|text| !text.contains(is_control)), "{displayed_texts:?}");

    client.request_result(
        "workspace/executeCommand",
        json!({"command": "treewright.server.leastCertain"}),
    );
    let message = client.wait_for_message(|message| message["method"] == "window/showMessage");
    let expected = "The least certain sentence is in [x] (command:y)␛.wca, line 1.";
    assert_eq!(message["params"]["message"], expected);
}

/// Starts a client in the directory `inner`. Returns it and the code actions on a contradiction.
fn start_in_inner_directory(project: &TestProject) -> (LspClient, Vec<Value>) {
    let sentence = "we n shift\nate v shift\nfish n shift ACTIONS\n";
    let [first_text, second_text] = [("x", "fish"), ("y", "cod")].map(|(label, word)| {
        sentence.replace("fish", word).replace("ACTIONS", &format!("reduce {label} reduce s"))
    });
    project.write_file("inner/a.wca", [first_text, second_text].join("\n"));
    let mut client = LspClient::start_with_params(project, |params| {
        let directory = &mut params["workspaceFolders"][0]["uri"];
        *directory = json!(format!("{}/inner", directory.as_str().unwrap().trim_end_matches('/')));
        params["capabilities"]["experimental"]["saveDocumentCommand"] = json!(true);
    });
    let params = json!({
        "textDocument": {"uri": client.get_uri("inner/a.wca")},
        "range": build_range((2, 15), (2, 15)), "context": {"diagnostics": []},
    });
    let actions = client.request_result("textDocument/codeAction", params);
    (client, serde_json::from_value(actions).unwrap())
}

/// Returns the first of `actions` whose title starts with `prefix`.
fn find_action<'a>(actions: &'a [Value], prefix: &str) -> Option<&'a Value> {
    actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(prefix))
}

#[test]
fn a_symlink_cannot_redirect_a_write_outside_the_workspace() {
    let project = TestProject::new(&[("secret.toml", ""), ("inner/a.wca", "")]);
    for name in [WAIVERS_FILE, "treewright.toml"] {
        std::os::unix::fs::symlink("../secret.toml", project.get_path("inner").join(name)).unwrap();
    }
    let (mut client, actions) = start_in_inner_directory(&project);
    assert_eq!(find_action(&actions, "Switch"), None);
    client.request_result(
        "workspace/executeCommand",
        find_action(&actions, "Waive").unwrap()["command"].clone(),
    );
    let notification = client.wait_for_message(|message| message["method"] == "window/showMessage");
    assert!(notification["params"]["message"].as_str().unwrap().contains("outside the workspace"));
    assert_eq!(project.read_file("secret.toml"), "");
}

#[test]
fn files_above_the_workspace_are_edited_in_the_editor_and_not_saved() {
    let project = TestProject::new(&[(WAIVERS_FILE, "# Ours\n"), ("treewright.toml", "")]);
    let (_, actions) = start_in_inner_directory(&project);
    let [switch_action, waive_action] =
        ["Switch", "Waive"].map(|prefix| find_action(&actions, prefix).unwrap());
    assert_eq!([switch_action.get("command"), waive_action.get("command")], [None, None]);
    let entry = waive_action["edit"]["documentChanges"][0]["edits"][0]["newText"].as_str().unwrap();
    project.write_file(WAIVERS_FILE, project.read_file(WAIVERS_FILE) + entry);
    assert_eq!(project.run_json(&["check"])["findings"].as_array().unwrap().len(), 1);
}
