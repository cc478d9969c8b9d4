//! Diagnostics over LSP, as files are edited in the editor and on disk.

use std::fs;

use serde_json::json;

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

#[test]
fn a_contradiction_is_published_in_both_files_until_fixed() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("b.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    client.change_document("a.wca", (1, 19), (1, 20), "v");
    let diagnostics = client.wait_for_diagnostics("a.wca", &["contradiction"]);
    assert_eq!(diagnostics[0]["range"], build_range((1, 12), (1, 21)));
    assert_eq!(diagnostics[0]["relatedInformation"][0]["location"]["uri"], client.get_uri("b.wca"));
    client.wait_for_diagnostics("b.wca", &["contradiction"]);

    client.change_document("a.wca", (0, 0), (0, 0), "\n\n");
    let related_range_pointer = "/params/diagnostics/0/relatedInformation/0/location/range";
    let related_uri = client.get_uri("b.wca");
    client.wait_for_message(|message| {
        message["params"]["uri"] == related_uri
            && message.pointer(related_range_pointer) == Some(&build_range((3, 12), (3, 21)))
    });

    client.change_document("a.wca", (3, 19), (3, 20), "n");
    client.wait_for_diagnostics("a.wca", &[]);
    client.wait_for_diagnostics("b.wca", &[]);
}

#[test]
fn a_burst_of_edits_is_applied_in_order() {
    let project = TestProject::new(&[("a.wca", MISLABELED_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("new.wca", "");
    let mut version = 0;
    for (line, text) in (0..).zip(DOG_SENTENCE.split_inclusive('\n')) {
        for (column, character) in (0..).zip(text.chars()) {
            version = client.change_document(
                "new.wca",
                (line, column),
                (line, column),
                &character.to_string(),
            );
        }
    }
    let notification = client.wait_for_message(|message| message["params"]["version"] == version);
    assert_eq!(notification["params"]["diagnostics"][0]["range"], build_range((1, 12), (1, 21)));
}

#[test]
fn disk_changes_are_detected_without_client_notifications() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_training();
    project.write_file("new/directory/b.wca", MISLABELED_SENTENCE);
    client.wait_for_diagnostics("a.wca", &["contradiction"]);
    assert_eq!(client.wait_for_training()["contradictions"], 1);

    fs::remove_dir_all(project.get_path("new")).unwrap();
    client.wait_for_diagnostics("a.wca", &[]);
    client.wait_for_diagnostics("new/directory/b.wca", &[]);
    assert_eq!(client.wait_for_training()["rules"], 6);
}

#[test]
fn an_open_document_overrides_the_disk_until_it_is_closed() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE), ("b.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document("b.wca", MISLABELED_SENTENCE);
    client.wait_for_diagnostics("a.wca", &["contradiction"]);
    project.write_file("b.wca", "");
    project.write_file("c.wca", "lone n\n");
    client.wait_for_diagnostics("c.wca", &["unfinished"]);
    client.wait_for_diagnostics("a.wca", &["contradiction"]);
    client.close_document("b.wca");
    client.wait_for_diagnostics("a.wca", &[]);
}

#[test]
fn a_change_of_settings_keeps_unsaved_text() {
    let verb_attachment = "we p shift\nate v shift\nfish n shift reduce vp\nwith p shift\nforks n shift reduce pp reduce vp reduce s\n";
    let noun_attachment = "we p shift\nate v shift\nfish n shift\nwith p shift\nbones n shift reduce pp reduce np reduce vp reduce s\n";
    let project = TestProject::new(&[("a.wca", verb_attachment), ("b.wca", "")]);
    let mut client = LspClient::start(&project);
    client.open_document("b.wca", noun_attachment);
    client.wait_for_diagnostics("b.wca", &["contradiction"]);
    project.write_file("treewright.toml", "window = \"words\"\nunknown = 1\n");
    client.wait_for_diagnostics("treewright.toml", &["syntax"]);
    client.wait_for_diagnostics("b.wca", &[]);
    while client.wait_for_training()["rules"] != 20 {}
}

#[test]
fn all_percent_encodings_of_a_uri_identify_one_file() {
    let project = TestProject::new(&[("é [x] a+b.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    let directory = client.get_uri("");
    for encoded_name in ["%C3%A9%20%5Bx%5D%20a%2Bb", "%c3%a9%20%5bx%5d%20a+b", "%C3%A9%20[x]%20a+b"]
    {
        let uri = format!("{}/{encoded_name}.wca", directory.trim_end_matches('/'));
        client.open_document(&uri, &format!("{MISLABELED_SENTENCE}\nlone n\n"));
        client.wait_for_diagnostics(&uri, &["unfinished"]);
        client.close_document(&uri);
        client.wait_for_diagnostics(&uri, &[]);
    }
}

#[test]
fn untitled_buffers_are_checked_and_git_copies_are_not() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.open_document(&client.get_uri("a.wca").replace("file:", "git:"), MISLABELED_SENTENCE);
    client.open_document("untitled:Untitled-1", &format!("{DOG_SENTENCE}\n{MISLABELED_SENTENCE}"));
    client.wait_for_diagnostics("untitled:Untitled-1", &["contradiction", "contradiction"]);
    client.close_document("untitled:Untitled-1");
    client.wait_for_diagnostics("untitled:Untitled-1", &[]);
    assert_eq!(client.diagnostics.len(), 1);
}

#[test]
fn each_workspace_folder_is_a_corpus() {
    let project = TestProject::new(&[
        ("one/a.wca", DOG_SENTENCE),
        ("two/b.wca", MISLABELED_SENTENCE),
        ("two/c.wca", "lone n"),
    ]);
    let mut client =
        LspClient::start_with_params(&project, |params| params["workspaceFolders"] = json!([]));
    let workspace_folders =
        ["one", "two"].map(|name| json!({"uri": client.get_uri(name), "name": name}));
    let method = "workspace/didChangeWorkspaceFolders";
    client.send_notification(method, json!({"event": {"added": workspace_folders, "removed": []}}));
    client.wait_for_diagnostics("two/c.wca", &["unfinished"]);
    assert_eq!(
        [(); 2].map(|()| client.wait_for_status("idle")["contradictions"].as_u64()),
        [Some(0); 2]
    );
    client.send_notification(
        method,
        json!({"event": {"added": [], "removed": [workspace_folders[1]]}}),
    );
    client.wait_for_diagnostics("two/c.wca", &[]);
}

#[test]
fn columns_use_the_negotiated_encoding() {
    for (encoding, column) in [("utf-8", 13), ("utf-16", 11), ("utf-32", 10)] {
        let project = TestProject::new(&[("a.wca", "\u{feff}😀 n shift reduce np\r\n")]);
        let set_encodings = |params: &mut serde_json::Value| {
            params["capabilities"]["general"] = json!({"positionEncodings": [encoding, "utf-16"]});
        };
        let mut client = LspClient::start_with_params(&project, set_encodings);
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        let findings = client.wait_for_diagnostics("a.wca", &["illegal-action"]);
        assert_eq!(findings[0]["range"], build_range((0, column), (0, column + 9)));
    }
}

#[test]
fn a_quick_fix_has_the_document_version() {
    let project = TestProject::new(&[]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", DOG_SENTENCE);
    let version = client.change_document("a.wca", (1, 12), (1, 18), "redcue");
    let params = json!({
        "textDocument": {"uri": client.get_uri("a.wca")},
        "range": build_range((1, 13), (1, 13)),
        "context": {"diagnostics": []},
    });
    let change =
        &client.request_result("textDocument/codeAction", params)[0]["edit"]["documentChanges"][0];
    assert_eq!(change["textDocument"]["version"], version);
    assert_eq!(
        change["edits"],
        json!([{"range": build_range((1, 12), (1, 18)), "newText": "reduce"}])
    );
}

#[test]
fn an_edit_in_a_file_with_many_findings_publishes_the_nearest_first() {
    let project = TestProject::new(&[]);
    let mut client = LspClient::start(&project);
    client.open_document("a.wca", &"lone n\n\n".repeat(300));
    let version = client.change_document("a.wca", (598, 6), (598, 6), " shift shift");
    let mut wait_for_diagnostics = || {
        client.wait_for_message(|message| message["params"]["version"] == version)["params"].take()
    };
    for (published, expected_count) in [(wait_for_diagnostics(), 40), (wait_for_diagnostics(), 300)]
    {
        let diagnostics = published["diagnostics"].as_array().unwrap();
        assert_eq!(
            (diagnostics.len(), &diagnostics[expected_count - 1]["code"]),
            (expected_count, &json!("illegal-action"))
        );
    }
}
