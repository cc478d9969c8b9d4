//! Files with mostly the same sentences, and the fix that excludes one of them.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::TestProject;

/// Returns a tree for each of `nouns`, in which the subject has the phrase label `label`.
fn build_trees(label: &str, nouns: &str) -> String {
    nouns.split(' ').map(|noun| format!("(S ({label} (D the) (N {noun})) (V ran))\n")).collect()
}

/// Opens `name`, and returns the exclusions offered on the subject of its first tree.
fn request_exclude_actions(
    client: &mut LspClient,
    project: &TestProject,
    name: &str,
) -> Vec<Value> {
    client.open_document(name, &project.read_file(name));
    let params = json!({
        "textDocument": {"uri": client.get_uri(name)},
        "range": build_range((0, 4), (0, 4)),
        "context": {"diagnostics": []},
    });
    let mut actions: Vec<Value> =
        serde_json::from_value(client.request_result("textDocument/codeAction", params)).unwrap();
    actions.retain(|action| action["title"].as_str().unwrap().starts_with("Exclude"));
    actions
}

#[test]
fn the_fix_excludes_a_copy_in_the_settings_file_that_applies() {
    let project = TestProject::new(&[
        ("treewright.toml", "window = 'words'\n"),
        ("repository/.git/HEAD", ""),
        ("repository/gold.mrg", &build_trees("NP", "dog cat cow hen fox elk owl")),
        ("repository/output/parsed.mrg", &build_trees("XP", "dog cat cow")),
    ]);
    let mut client = LspClient::start(&project);
    let actions = request_exclude_actions(&mut client, &project, "repository/gold.mrg");
    let [action] = &actions[..] else { panic!("{actions:#?}") };
    let change = &action["edit"]["documentChanges"][0];
    assert_eq!(change["textDocument"]["uri"], client.get_uri("treewright.toml"));
    let inserted_text = "exclude = [\"/repository/output/parsed.mrg\"]\n";
    assert_eq!(
        change["edits"],
        json!([{"range": build_range((0, 0), (0, 0)), "newText": inserted_text}])
    );

    client.wait_for_diagnostics("repository/gold.mrg", &["contradiction"; 3]);
    project.write_file("treewright.toml", format!("{inserted_text}window = 'words'\n"));
    client.wait_for_diagnostics("repository/gold.mrg", &[]);
    assert_eq!(project.run_json(&["check"])["sentences"], 7);
}

#[test]
fn only_files_that_share_most_sentences_are_duplicates() {
    for (nouns, expected_count) in
        [("dog cat cow hen", 2), ("dog cat cow ant bee eel", 0), ("dog cat", 0)]
    {
        let project = TestProject::new(&[
            ("treewright.toml", ""),
            ("a.mrg", &build_trees("NP", "dog cat cow hen fox elk")),
            ("b.mrg", &build_trees("XP", nouns)),
        ]);
        let actions = request_exclude_actions(&mut LspClient::start(&project), &project, "b.mrg");
        assert_eq!(actions.len(), expected_count, "{nouns}");
        let stderr = project.run_command(&["check"]).stderr;
        assert_eq!(stderr.starts_with("a.mrg and b.mrg share "), expected_count > 0, "{stderr}");
    }
}
