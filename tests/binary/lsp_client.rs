//! A minimal LSP client that runs the server as a child process.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::project::TestProject;

/// The maximum wait for one message. Only a hung server reaches it.
const RECEIVE_TIMEOUT: Duration = Duration::from_secs(120);

/// A connection to one server process, which is killed on drop.
pub struct LspClient {
    pub server: Child,
    /// The server capabilities in the response to `initialize`.
    pub capabilities: Value,
    root: PathBuf,
    stdin: ChildStdin,
    receiver: Receiver<Value>,
    /// The received messages that no call to `wait_for_message` has consumed.
    pub unread_messages: VecDeque<Value>,
    /// The most recently published diagnostics of each file.
    pub diagnostics: HashMap<PathBuf, Vec<Value>>,
    /// The most recent request ID or document version, which share one sequence.
    last_id: i64,
}

/// Returns the LSP `Position` at the zero-based `line` and `character`.
pub fn build_position(line: u32, character: u32) -> Value {
    json!({"line": line, "character": character})
}

/// Returns the LSP `Range` between two `(line, character)` pairs.
pub fn build_range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"start": build_position(start.0, start.1), "end": build_position(end.0, end.1)})
}

impl LspClient {
    /// Starts and initializes a server, with the root of `project` as its workspace folder.
    pub fn start(project: &TestProject) -> Self {
        Self::start_with_params(project, |_| {})
    }

    /// Like `start`, but `edit_params` first modifies the parameters of `initialize`.
    pub fn start_with_params(project: &TestProject, edit_params: impl FnOnce(&mut Value)) -> Self {
        let mut command = project.build_command(&["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdin = server.stdin.take().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            while read_message(&mut stdout).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let mut client = Self {
            server,
            capabilities: Value::Null,
            root: project.root(),
            stdin,
            receiver,
            unread_messages: VecDeque::new(),
            diagnostics: HashMap::new(),
            last_id: 0,
        };
        let mut params = json!({
            "workspaceFolders": [{"uri": client.get_uri(""), "name": "corpus"}],
            "capabilities": {
                "experimental": {"statusNotification": true},
                "window": {"workDoneProgress": true, "showDocument": {"support": true}},
                "workspace": {
                    "inlayHint": {"refreshSupport": true},
                    "workspaceEdit": {"documentChanges": true},
                },
                "textDocument": {
                    "codeAction": {
                        "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
                    },
                    "hover": {"contentFormat": ["markdown"]},
                    "publishDiagnostics": {"relatedInformation": true},
                },
            },
        });
        edit_params(&mut params);
        client.capabilities = client.request_result("initialize", params)["capabilities"].take();
        client.send_notification("initialized", json!({}));
        client
    }

    /// Returns the URI of the project file `name`, or `name` itself if it contains a colon.
    pub fn get_uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            Url::from_file_path(self.root.join(name)).unwrap().into()
        }
    }

    pub fn send_notification(&mut self, method: &str, params: Value) {
        self.send_message(json!({"method": method, "params": params}));
    }

    /// Sends a request without waiting for the response, and returns its ID.
    pub fn send_request(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send_message(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// Waits for the response to the request `id`, and returns the whole message.
    pub fn wait_for_response(&mut self, id: i64) -> Value {
        self.wait_for_message(|message| message["id"] == id && message.get("method").is_none())
    }

    /// Sends a request, asserts that it succeeds, and returns its result.
    #[track_caller]
    pub fn request_result(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        let mut response = self.wait_for_response(id);
        assert_eq!(response.get("error"), None);
        response["result"].take()
    }

    /// Like `request_result`, with a position in the document `name` as the parameters.
    #[track_caller]
    pub fn request_at_position(
        &mut self,
        method: &str,
        name: &str,
        (line, character): (u32, u32),
    ) -> Value {
        let document = json!({"uri": self.get_uri(name)});
        self.request_result(
            method,
            json!({"textDocument": document, "position": build_position(line, character)}),
        )
    }

    pub fn open_document(&mut self, name: &str, text: &str) {
        self.last_id += 1;
        let language = if name.starts_with("untitled:") { "wca" } else { "" };
        let document = json!({
            "uri": self.get_uri(name),
            "languageId": language,
            "version": self.last_id,
            "text": text,
        });
        self.send_notification("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Replaces the range `start..end` of the document `name` with `text`. Returns the new version.
    pub fn change_document(
        &mut self,
        name: &str,
        start: (u32, u32),
        end: (u32, u32),
        text: &str,
    ) -> i64 {
        self.last_id += 1;
        let document = json!({"uri": self.get_uri(name), "version": self.last_id});
        let changes = json!([{"range": build_range(start, end), "text": text}]);
        self.send_notification(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": changes}),
        );
        self.last_id
    }

    pub fn save_document(&mut self, name: &str) {
        self.send_notification(
            "textDocument/didSave",
            json!({"textDocument": {"uri": self.get_uri(name)}}),
        );
    }

    pub fn close_document(&mut self, name: &str) {
        self.send_notification(
            "textDocument/didClose",
            json!({"textDocument": {"uri": self.get_uri(name)}}),
        );
    }

    /// Returns the hover text at `cursor` in the document `name`, or an empty string.
    pub fn request_hover(&mut self, name: &str, cursor: (u32, u32)) -> String {
        let hover = self.request_at_position("textDocument/hover", name, cursor);
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// Returns the inlay hints of the document `name`, each as `line:column label`.
    pub fn request_hints(&mut self, name: &str) -> Vec<String> {
        let params = json!({
            "textDocument": {"uri": self.get_uri(name)},
            "range": build_range((0, 0), (1 << 20, 0)),
        });
        let format_hint = |hint: &Value| {
            let (position, label) = (&hint["position"], hint["label"].as_str().unwrap());
            format!("{}:{} {label}", position["line"], position["character"])
        };
        self.request_result("textDocument/inlayHint", params)
            .as_array()
            .unwrap()
            .iter()
            .map(format_hint)
            .collect()
    }

    /// Waits until the diagnostics of `name` have exactly `expected_codes`, and returns them.
    pub fn wait_for_diagnostics(&mut self, name: &str, expected_codes: &[&str]) -> Vec<Value> {
        let path = normalize_uri(&self.get_uri(name));
        loop {
            if let Some(diagnostics) = self.diagnostics.get(&path)
                && diagnostics.iter().map(|diagnostic| &diagnostic["code"]).eq(expected_codes)
            {
                return diagnostics.clone();
            }
            self.receive_message();
        }
    }

    /// Waits until the diagnostics of `name` include `code`, or exclude it unless `is_expected`.
    pub fn wait_for_code(&mut self, name: &str, code: &str, is_expected: bool) {
        let path = normalize_uri(&self.get_uri(name));
        let has_code = |diagnostic: &Value| diagnostic["code"] == code;
        while self.diagnostics.get(&path).into_iter().flatten().any(has_code) != is_expected {
            self.receive_message();
        }
    }

    /// Waits for a status that has the audit's score, and returns it.
    pub fn wait_for_audit(&mut self) -> Value {
        self.wait_for_message(|message| message["params"]["heldOut"].is_string())["params"].take()
    }

    /// Returns the next status notification in `state`, discarding earlier ones.
    pub fn wait_for_status(&mut self, state: &str) -> Value {
        loop {
            let mut status =
                self.wait_for_message(|message| message["method"] == "treewright/status");
            if status["params"]["state"] == state {
                return status["params"].take();
            }
        }
    }

    /// Waits for a `ready` status at the final epsilon, and returns it.
    pub fn wait_for_training(&mut self) -> Value {
        std::iter::repeat_with(|| self.wait_for_status("ready"))
            .find(|status| status["epsilon"] == 0.05)
            .unwrap()
    }

    /// Waits for the first unread message that satisfies `predicate`, and consumes it.
    pub fn wait_for_message(&mut self, predicate: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread_messages.iter().position(&predicate) {
                return self.unread_messages.remove(index).unwrap();
            }
            self.receive_message();
        }
    }

    /// Sends `shutdown` and `exit`, and returns the server's exit code.
    pub fn shut_down(mut self) -> Option<i32> {
        self.request_result("shutdown", Value::Null);
        self.send_notification("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    /// Queues the next message. Records diagnostics, and answers a server request with `null`.
    fn receive_message(&mut self) {
        let message = self.receiver.recv_timeout(RECEIVE_TIMEOUT);
        let message =
            message.unwrap_or_else(|error| panic!("{error}; diagnostics: {:?}", self.diagnostics));
        if message["method"] == "textDocument/publishDiagnostics" {
            let diagnostics = message["params"]["diagnostics"].as_array().unwrap().clone();
            self.diagnostics
                .insert(normalize_uri(message["params"]["uri"].as_str().unwrap()), diagnostics);
        } else if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
            self.send_message(json!({"id": id, "result": null}));
        }
        self.unread_messages.push_back(message);
    }

    fn send_message(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        message.as_object_mut().unwrap().retain(|name, value| name != "params" || !value.is_null());
        self.send_body(&message.to_string());
    }

    /// Sends `body` with a valid header, whether or not it is JSON.
    pub fn send_body(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    /// Writes `bytes` to the server's standard input.
    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.write_all(bytes).unwrap();
    }
}

impl Drop for LspClient {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

/// Returns a key that is equal for all percent-encodings of `uri`.
fn normalize_uri(uri: &str) -> PathBuf {
    Url::parse(uri).unwrap().to_file_path().unwrap_or_else(|()| uri.into())
}

fn read_message(stdout: &mut impl BufRead) -> Option<Value> {
    let headers = stdout.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let content_length =
        headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    std::io::read_to_string(stdout.by_ref().take(content_length)).ok()?.parse().ok()
}
