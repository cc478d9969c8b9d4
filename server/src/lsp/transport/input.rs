//! Validates the client's input before tower-lsp decodes it, because tower-lsp stops reading at its
//! first decoding error.

use std::io::{self, BufRead, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_service::Service;

use super::unicode::decode_json_text;

/// The method of the request that replaces an invalid message. Its parameters are the error.
const INVALID_MESSAGE_METHOD: &str = "treewright/invalidMessage";

/// The number of messages that are read ahead of the server.
const CHANNEL_CAPACITY: usize = 16;

/// Standard input, as a stream of frames that tower-lsp can always decode.
pub struct ValidatedInput {
    frames: mpsc::Receiver<Vec<u8>>,
    current_frame: io::Cursor<Vec<u8>>,
}

/// A service that responds to each invalid message of a [`ValidatedInput`] with its JSON-RPC error,
/// and passes all other messages to the wrapped service.
pub struct RejectInvalidMessages<S>(pub S);

impl ValidatedInput {
    /// Starts a thread that reads standard input until it closes.
    pub fn from_stdin() -> Self {
        let (sender, frames) = mpsc::channel(CHANNEL_CAPACITY);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(body) = read_body(&mut input) {
                let message = validate_message(&body).to_string();
                let frame = format!("Content-Length: {}\r\n\r\n{message}", message.len());
                if sender.blocking_send(frame.into_bytes()).is_err() {
                    break;
                }
            }
        });
        Self { frames, current_frame: io::Cursor::default() }
    }
}

impl AsyncRead for ValidatedInput {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.current_frame.fill_buf()?.is_empty()
            && let Some(frame) = ready!(self.frames.poll_recv(context))
        {
            self.current_frame = io::Cursor::new(frame);
        }
        Pin::new(&mut self.current_frame).poll_read(context, buffer)
    }
}

impl<S> Service<Request> for RejectInvalidMessages<S>
where
    S: Service<Request, Response = Option<Response>, Future: Send + 'static, Error: Send + 'static>,
{
    type Response = S::Response;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<S::Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if request.method() != INVALID_MESSAGE_METHOD {
            return Box::pin(self.0.call(request));
        }
        let (_, id, params) = request.into_parts();
        let error = params.and_then(|params| Error::deserialize(params).ok());
        let response = id.zip(error).map(|(id, error)| Response::from_error(id, error));
        Box::pin(std::future::ready(Ok(response)))
    }
}

/// Reads the body of the next frame, or returns `None` at the end of `input`. Skips all bytes before
/// a valid `Content-Length` header, such as the remainder of a frame whose length was too small.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut content_length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&byte_count| byte_count > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            content_length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = content_length.filter(|_| line.is_empty()) {
            let mut body = Vec::new();
            let byte_count = input.take(length).read_to_end(&mut body).ok()?;
            return (byte_count as u64 == length).then_some(body);
        }
    }
}

/// Returns the JSON-RPC message in `body`, or an [`INVALID_MESSAGE_METHOD`] request if it has none.
fn validate_message(body: &[u8]) -> Value {
    let (id, error) = match serde_json::from_str::<Value>(&decode_json_text(body)) {
        Ok(message) if is_json_rpc_message(&message) => return message,
        Ok(message) => {
            // The ID of an invalid response identifies a request of the server, not of the client.
            let id = message.get("method").and(message.get("id"));
            (id.filter(|id| id.is_i64() || id.is_string()).cloned(), Error::invalid_request())
        }
        Err(error) => {
            (None, Error { data: Some(error.to_string().into()), ..Error::parse_error() })
        }
    };
    tracing::warn!("rejected a message of {} bytes: {error}", body.len());
    json!({"jsonrpc": "2.0", "id": id, "method": INVALID_MESSAGE_METHOD, "params": error})
}

fn is_json_rpc_message(message: &Value) -> bool {
    message.is_object()
        && (Request::deserialize(message).is_ok() || Response::deserialize(message).is_ok())
}
