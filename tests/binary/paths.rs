//! Different paths and URIs of one file identify that file, on every platform.

use serde_json::json;

use crate::lsp_client::LspClient;
use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject};

/// Asserts that the document at `uri` replaces the file `name`, which contradicts `other.wca` on
/// disk, and is not loaded beside it.
#[track_caller]
fn assert_uri_identifies_file(name: &str, build_uri: impl Fn(&LspClient) -> String) {
    let project = TestProject::new(&[(name, MISLABELED_SENTENCE), ("other.wca", DOG_SENTENCE)]);
    let mut client = LspClient::start(&project);
    client.wait_for_code("other.wca", "contradiction", true);
    let uri = build_uri(&client);
    client.open_document(&uri, DOG_SENTENCE);
    let result = client.request_result("treewright/search", json!({"query": "dog", "limit": 9}));
    assert_eq!(result["sentenceCount"], 2, "{uri}");
    client.wait_for_code("other.wca", "contradiction", false);
    client.close_document(&uri);
    client.wait_for_code("other.wca", "contradiction", true);
}

#[test]
fn percent_encoding_does_not_change_the_file() {
    assert_uri_identifies_file("é #1.wca", |client| client.get_uri("") + "/%c3%a9%20%23%31%2Ewca");
}

#[test]
fn an_extension_may_be_in_upper_case() {
    assert_uri_identifies_file("A.WCA", |client| client.get_uri("A.WCA"));
}

#[test]
#[cfg(windows)]
fn a_drive_letter_may_be_in_lower_case_with_an_encoded_colon() {
    assert_uri_identifies_file("a.wca", |client| {
        let uri = client.get_uri("a.wca");
        let (drive, path) = uri.rsplit_once(':').unwrap();
        format!("{}%3A{path}", drive.to_ascii_lowercase())
    });
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn letter_case_does_not_change_the_file() {
    assert_uri_identifies_file("part/a.wca", |client| client.get_uri("PART/A.wca"));
}

#[test]
#[cfg(unix)]
fn a_file_name_may_contain_crlf() {
    assert_uri_identifies_file("a\r\nb.wca", |client| client.get_uri("") + "/a%0D%0Ab.wca");
    let project = TestProject::new(&[("a\r\nb.mrg", "(S (N a)\r\n")]);
    let annotations = project.run_command(&["check", "--format", "github"]).stdout;
    assert!(annotations.starts_with("::error file=a␍␊b.mrg,line=1,"), "{annotations:?}");
    assert!(!annotations.contains('\r'));
}

#[test]
#[cfg(unix)]
fn a_document_closes_after_its_path_resolves_to_another_file() {
    let project =
        TestProject::new(&[("old/a.wca", MISLABELED_SENTENCE), ("new/a.wca", DOG_SENTENCE)]);
    let link_path = project.get_path("link");
    std::os::unix::fs::symlink("old", &link_path).unwrap();
    let mut client = LspClient::start(&project);
    client.wait_for_code("new/a.wca", "contradiction", true);
    client.open_document("link/a.wca", DOG_SENTENCE);
    client.wait_for_code("new/a.wca", "contradiction", false);

    std::fs::remove_file(&link_path).unwrap();
    std::os::unix::fs::symlink("new", &link_path).unwrap();
    client.close_document("link/a.wca");
    client.wait_for_code("new/a.wca", "contradiction", true);
}

#[test]
fn an_ignore_file_may_have_crlf_line_endings() {
    let files =
        [(".git/HEAD", ""), (".gitignore", "drafts/\r\nb.wca\r\n"), ("a.wca", DOG_SENTENCE)];
    let project = TestProject::new(&files);
    project.write_file("b.wca", MISLABELED_SENTENCE);
    project.write_file("drafts/c.wca", MISLABELED_SENTENCE);
    assert_eq!(project.run_json(&["check"])["findings"], json!([]));
}
