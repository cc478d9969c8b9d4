//! Tests of downloads from a local HTTP server.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::thread;

use ureq::Agent;

use super::RemoteRepository;
use crate::enabled::location::CachedRepository;
use crate::error::PretrainedError;

const CONFIG: &str = r#"{"model_type": "bert", "num_hidden_layers": 3, "num_attention_heads": 2,
    "hidden_act": "gelu"}"#;

fn format_response(commit: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 200 OK\r\nConnection: close\r\nX-Repo-Commit: {commit}\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// Downloads `owner/model` into `hub_cache_directory` from a server that sends `responses` in order.
/// Returns the result and the requested paths.
fn download_from_server(
    hub_cache_directory: &Path,
    responses: Vec<String>,
) -> (Result<PathBuf, PretrainedError>, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/owner/model", listener.local_addr().unwrap());
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::spawn(move || {
        for response in responses {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            sender.send(request[0].split(' ').nth(1).unwrap().to_owned()).unwrap();
            stream.write_all(response.as_bytes()).unwrap();
        }
    });
    let agent = Agent::config_builder().proxy(None).build().into();
    let destination = CachedRepository::new(hub_cache_directory, "owner/model").unwrap();
    let result = RemoteRepository { agent, url }.download_snapshot(&destination, |_| {});
    (result, receiver.try_iter().collect())
}

#[test]
fn interrupted_download_is_not_visible_and_a_retry_requests_only_the_missing_file() {
    let directory = tempfile::tempdir().unwrap();
    let repository = CachedRepository::new(directory.path(), "owner/model").unwrap();
    let mut responses =
        ["", CONFIG, "tokenizer", "truncated weights"].map(|body| format_response("c0de", body));
    responses[3].pop();
    let (result, _) = download_from_server(directory.path(), responses.into());
    assert!(matches!(result, Err(PretrainedError::Download { .. })), "{result:?}");
    assert_eq!(repository.find_complete_snapshot(), None);

    let responses = ["", "weights"].map(|body| format_response("c0de", body));
    let (result, paths) = download_from_server(directory.path(), responses.into());
    assert_eq!(
        paths,
        ["/owner/model/resolve/main/config.json", "/owner/model/resolve/c0de/model.safetensors"]
    );
    let snapshot = directory.path().join("models--owner--model/snapshots/c0de");
    assert_eq!(result, Ok(snapshot.clone()));
    assert_eq!(fs::read_to_string(snapshot.join("model.safetensors")).unwrap(), "weights");
    assert_eq!(snapshot.read_dir().unwrap().count(), 3);
    assert_eq!(repository.find_complete_snapshot(), Some(snapshot));
}

#[test]
fn unusable_repository_is_rejected_before_its_weights_are_requested() {
    let unsupported_responses =
        ["", r#"{"model_type": "gpt2"}"#].map(|body| format_response("c0de", body));
    let not_found_response = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
    for (responses, expected_message) in [
        (unsupported_responses.into(), "`gpt2` is not supported"),
        (vec![format_response("../c0de", "")], "no valid x-repo-commit header"),
        (vec![not_found_response.into()], "404; check that the name"),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let (result, _) = download_from_server(directory.path(), responses);
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected_message), "{message}");
    }
}
