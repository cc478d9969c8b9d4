//! Server state and edits use the current text, both on disk and in open documents.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_position, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

const SETTINGS_FILE: &str = "treewright.toml";
const WAIVERS_FILE: &str = "treewright-waivers.toml";

/// Two sentences that contradict each other in the `classes` window only.
const CONTRADICTION: &str = "a d shift\nfish n shift reduce x\n\na d shift\ncod n shift reduce y\n";

fn start_client(project: &TestProject) -> LspClient {
    LspClient::start_with_params(project, |params| {
        let capabilities = &mut params["capabilities"];
        capabilities["experimental"]["saveDocumentCommand"] = json!(true);
        capabilities["workspace"]["applyEdit"] = json!(true);
        capabilities["workspace"]["didChangeWatchedFiles"] = json!({"dynamicRegistration": true});
    })
}

/// Returns the code action on the first contradiction of `a.wca` whose title starts with `prefix`.
fn find_action(client: &mut LspClient, prefix: &str) -> Value {
    let document = json!({"uri": client.get_uri("a.wca")});
    let params = json!({
        "textDocument": document,
        "range": build_range((0, 0), (9, 0)),
        "context": {"diagnostics": []},
    });
    let actions = client.request_result("textDocument/codeAction", params);
    let has_prefix = |action: &&Value| action["title"].as_str().unwrap().starts_with(prefix);
    actions
        .as_array()
        .unwrap()
        .iter()
        .find(has_prefix)
        .unwrap_or_else(|| panic!("{actions}"))
        .clone()
}

#[test]
fn a_rename_uses_the_current_text_of_a_linked_file() {
    let (old_text, new_text) = ("(S (NN dogs) (RB Yesterday))\n", "(S (RB Yesterday) (NN dogs))\n");
    let project = TestProject::new(&[("a.mrg", "(S (NN cats))\n"), ("../target.mrg", old_text)]);
    symlink("../target.mrg", project.get_path("b.mrg")).unwrap();
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    // The change preserves the size and the modification time.
    let target = fs::File::options().write(true).open(project.get_path("b.mrg")).unwrap();
    let modified = target.metadata().unwrap().modified().unwrap();
    project.write_file("../target.mrg", new_text);
    target.set_modified(modified).unwrap();
    project.write_file("c.mrg", "(S (NN mice))\n");

    let document = json!({"uri": client.get_uri("a.mrg")});
    let params =
        json!({"textDocument": document, "position": build_position(0, 4), "newName": "NOUN"});
    let edit = client.request_result("textDocument/rename", params);
    let expected = [("a.mrg", 5), ("b.mrg", 20), ("c.mrg", 5)].map(|(name, column)| {
        json!({
            "textDocument": {"uri": client.get_uri(name), "version": null},
            "edits": [{"range": build_range((0, column), (0, column)), "newText": "OU"}],
        })
    });
    assert_eq!(edit["documentChanges"], json!(expected));
}

#[test]
fn a_corpus_wide_fix_uses_the_current_text_of_a_linked_file() {
    let text = [MISLABELED_SENTENCE, DOG_SENTENCE, DOG_SENTENCE, DOG_SENTENCE].join("\n");
    let project = TestProject::new(&[("a.wca", &text), ("../target.wca", MISLABELED_SENTENCE)]);
    symlink("../target.wca", project.get_path("b.wca")).unwrap();
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    project.write_file("../target.wca", format!("# One more line\n{MISLABELED_SENTENCE}"));
    let change = &find_action(&mut client, "Adopt it in all")["edit"]["documentChanges"][1];
    assert_eq!(change["textDocument"]["uri"], client.get_uri("b.wca"));
    assert_eq!(change["edits"][0]["range"]["start"]["line"], 2);
}

#[test]
fn a_settings_edit_uses_the_unsaved_text_and_does_not_save_it() {
    let project =
        TestProject::new(&[("a.wca", CONTRADICTION), (SETTINGS_FILE, "window = 'classes'\n")]);
    let mut client = start_client(&project);
    client.open_document(SETTINGS_FILE, &project.read_file(SETTINGS_FILE));
    let action = find_action(&mut client, "Switch");
    assert_eq!(action["command"]["command"], "treewright.saveDocument");

    let version = client.change_document(SETTINGS_FILE, (0, 0), (0, 0), "# An unsaved comment\n  ");
    let action = find_action(&mut client, "Switch");
    let expected = json!([{
        "textDocument": {"uri": client.get_uri(SETTINGS_FILE), "version": version},
        "edits": [{"range": build_range((1, 11), (1, 20)), "newText": "\"words\""}],
    }]);
    assert_eq!(action["edit"]["documentChanges"], expected);
    assert_eq!(action.get("command"), None);
}

#[test]
fn a_waiver_is_added_to_the_unsaved_text() {
    let project = TestProject::new(&[("a.wca", CONTRADICTION), (WAIVERS_FILE, "# Saved\n")]);
    let mut client = start_client(&project);
    client.open_document(WAIVERS_FILE, "# Saved\n");
    let version = client.change_document(WAIVERS_FILE, (1, 0), (1, 0), "# Unsaved\n");
    let mut command = find_action(&mut client, "Waive")["command"].take();
    command["arguments"].as_array_mut().unwrap().push("Correct.".into());
    client.request_result("workspace/executeCommand", command);
    let request = client.wait_for_message(|message| message["method"] == "workspace/applyEdit");
    let change = &request["params"]["edit"]["documentChanges"][0];
    assert_eq!(
        change["textDocument"],
        json!({"uri": client.get_uri(WAIVERS_FILE), "version": version})
    );
    assert_eq!(change["edits"][0]["range"], build_range((2, 0), (2, 0)));
    assert!(change["edits"][0]["newText"].as_str().unwrap().ends_with("reason = \"Correct.\"\n"));
    assert_eq!(project.read_file(WAIVERS_FILE), "# Saved\n");
}

#[test]
fn client_watchers_are_registered_once_for_each_pattern() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = start_client(&project);
    let mut wait_for_patterns = || {
        let request =
            client.wait_for_message(|message| message["method"] == "client/registerCapability");
        let registration = &request["params"]["registrations"][0];
        assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
        let watchers = registration["registerOptions"]["watchers"].as_array().unwrap();
        watchers.iter().map(|watcher| watcher["globPattern"].clone()).collect::<Vec<_>>()
    };
    let expected = [SETTINGS_FILE, WAIVERS_FILE, ".gitignore", ".ignore", "*.wca"];
    assert_eq!(wait_for_patterns(), expected.map(|name| format!("**/{name}")));
    project.write_file("b.rules", DOG_SENTENCE);
    project.write_file(SETTINGS_FILE, "extensions = { rules = 'wca' }\n");
    assert_eq!(wait_for_patterns(), ["**/*.rules"]);
}

#[test]
fn a_recreated_directory_is_still_watched() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("part/inner/b.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    fs::remove_dir_all(project.get_path("part")).unwrap();
    project.write_file("part/inner/b.wca", MISLABELED_SENTENCE);
    client.wait_for_diagnostics("part/inner/b.wca", &["contradiction"]);
    client.wait_for_training();
    project.write_file("part/inner/b.wca", DOG_SENTENCE);
    client.wait_for_diagnostics("part/inner/b.wca", &[]);
}

#[test]
fn a_deleted_corpus_or_grammar_has_its_status_removed() {
    for (name, text, format) in [("a.wca", DOG_SENTENCE, "wca"), ("a.cdp", "", "cdp")] {
        let project = TestProject::new(&[(name, text)]);
        let mut client = LspClient::start(&project);
        let root = client.wait_for_status("ready")["root"].take();
        fs::remove_file(project.get_path(name)).unwrap();
        let status = client.wait_for_status("removed");
        assert_eq!([&status["root"], &status["format"]], [&root, &json!(format)]);
    }
}

#[test]
fn findings_move_between_the_uris_of_a_file_in_a_linked_directory() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("real/b.wca", MISLABELED_SENTENCE)]);
    symlink("real", project.get_path("link")).unwrap();
    let mut client = LspClient::start(&project);
    client.wait_for_diagnostics("real/b.wca", &["contradiction"]);
    client.open_document("link/b.wca", MISLABELED_SENTENCE);
    client.wait_for_diagnostics("link/b.wca", &["contradiction"]);
    client.wait_for_diagnostics("real/b.wca", &[]);
    client.close_document("link/b.wca");
    client.wait_for_diagnostics("real/b.wca", &["contradiction"]);
    client.wait_for_diagnostics("link/b.wca", &[]);
}

#[test]
fn two_documents_of_one_file_keep_separate_texts() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("real/b.wca", DOG_SENTENCE)]);
    symlink("real", project.get_path("link")).unwrap();
    let mut client = LspClient::start(&project);
    client.open_document("real/b.wca", DOG_SENTENCE);
    client.open_document("link/b.wca", &format!("# One more line\n{DOG_SENTENCE}"));
    client.change_document("real/b.wca", (1, 19), (1, 20), "v");
    client.wait_for_diagnostics("real/b.wca", &["contradiction"]);
    client.close_document("real/b.wca");
    client.wait_for_diagnostics("real/b.wca", &[]);
    client.change_document("link/b.wca", (2, 19), (2, 20), "v");
    assert_eq!(
        client.wait_for_diagnostics("link/b.wca", &["contradiction"])[0]["range"]["start"]["line"],
        2
    );
}
