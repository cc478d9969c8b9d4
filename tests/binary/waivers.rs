//! Waivers, on the command line and over LSP.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

const WAIVERS_FILE: &str = "treewright-waivers.toml";

fn create_project() -> TestProject {
    TestProject::new(&[
        ("a.wca", &format!("{DOG_SENTENCE}\n{DOG_SENTENCE}")),
        ("part/b.wca", MISLABELED_SENTENCE),
    ])
}

fn request_waive_command(client: &mut LspClient) -> Value {
    client.open_document("part/b.wca", MISLABELED_SENTENCE);
    let range = client.wait_for_diagnostics("part/b.wca", &["contradiction"])[0]["range"].clone();
    let document = json!({"uri": client.get_uri("part/b.wca")});
    let params = json!({"textDocument": document, "range": range, "context": {"diagnostics": []}});
    let actions = client.request_result("textDocument/codeAction", params);
    let mut commands = actions.as_array().unwrap().iter().map(|action| &action["command"]);
    commands.find(|command| command["command"] == "treewright.server.waive").unwrap().clone()
}

#[test]
fn waive_covers_existing_findings_and_new_ones_still_fail() {
    let project = create_project();
    let before = project.run_json(&["check"]);
    let stdout = project.run_expecting_success(&["waive", "--reason", "Old."]);
    assert_eq!(stdout, format!("Waived 1 finding in {WAIVERS_FILE}.\n"));
    let after = project.run_json(&["check"]);
    assert_eq!(after["findings"], json!([]));
    assert_eq!(after["ceiling"], before["ceiling"]);
    assert_eq!(after["contradictions"], 1);

    project.write_file("c.wca", MISLABELED_SENTENCE.replace("dog", "cat").replace("vp", "pp"));
    assert_eq!(project.run_command(&["check"]).status, 1);
}

#[test]
fn checking_a_subdirectory_applies_waivers_and_reports_none_as_unused() {
    for settings in ["treewright.toml", "notes.txt"] {
        let project = create_project();
        project.write_file(settings, "");
        project.write_file("part/c.wca", "cats n reduce np\n");
        project.run_expecting_success(&["waive", "--reason", "Old."]);
        assert_eq!(project.run_json(&["check", "part"])["findings"], json!([]));
        assert_eq!(project.run_json(&["check", "part/c.wca"])["findings"], json!([]));
        assert!(
            project
                .run_expecting_failure(&["waive", "part", "--prune"])
                .contains("give its directory")
        );
    }
}

#[test]
fn pruning_is_rejected_while_a_sentence_is_invalid() {
    let project = create_project();
    project.run_expecting_success(&["waive", "--reason", "Old."]);
    project.write_file("part/b.wca", MISLABELED_SENTENCE.replace("reduce vp", "redcue vp"));
    assert!(
        project.run_expecting_success(&["waive", "--reason", "Old."]).contains("cannot be waived")
    );
    assert!(project.run_expecting_failure(&["waive", "--prune"]).contains("fix the syntax"));
    project.write_file("part/b.wca", format!("{} shift\n", DOG_SENTENCE.trim_end()));
    assert!(project.run_expecting_failure(&["waive", "--prune"]).contains("illegal-action"));
    project.write_file("part/b.wca", DOG_SENTENCE);
    assert!(project.run_expecting_success(&["check"]).contains("unused-waiver"));
    assert!(
        project.run_expecting_success(&["waive", "--prune"]).starts_with("Removed 1 unused waiver")
    );
    assert_eq!(project.run_json(&["check"])["findings"], json!([]));
}

#[test]
fn the_quick_fix_selects_the_reason_and_deleting_the_waiver_restores_the_finding() {
    let project = create_project();
    let mut client = LspClient::start(&project);
    let command = request_waive_command(&mut client);
    client.request_result("workspace/executeCommand", command);
    client.wait_for_diagnostics("part/b.wca", &[]);
    let request = client.wait_for_message(|message| message["method"] == "window/showDocument");
    assert_eq!(request["params"]["uri"], client.get_uri(WAIVERS_FILE));
    assert_eq!(request["params"]["selection"], build_range((6, 10), (6, 30)));
    project.run_expecting_success(&["check"]);

    client.open_document(WAIVERS_FILE, &project.read_file(WAIVERS_FILE));
    project.write_file(WAIVERS_FILE, "");
    client.wait_for_diagnostics("part/b.wca", &["contradiction"]);
}

#[test]
fn a_client_can_supply_the_reason_and_a_save_reports_an_unused_waiver() {
    let project = create_project();
    let mut client = LspClient::start(&project);
    let mut command = request_waive_command(&mut client);
    command["arguments"].as_array_mut().unwrap().push("A verb here.".into());
    client.request_result("workspace/executeCommand", command);
    assert!(project.read_file(WAIVERS_FILE).ends_with("reason = \"A verb here.\"\n"));

    client.change_document("part/b.wca", (1, 19), (1, 20), "n");
    project.write_file("part/b.wca", DOG_SENTENCE);
    client.save_document("part/b.wca");
    client.wait_for_diagnostics(WAIVERS_FILE, &["unused-waiver"]);
}
