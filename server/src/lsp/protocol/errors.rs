//! Constructors for LSP's error responses.

use tower_lsp::jsonrpc::{Error, ErrorCode};
use treewright_base::Cancelled;

use super::markup::escape_message;

/// LSP's `RequestFailed` code, which tower-lsp does not define.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// Returns the error for a valid request that cannot be carried out. `message` may quote corpus text.
pub fn build_request_failed_error(message: &str) -> Error {
    Error { code: REQUEST_FAILED, message: escape_message(message).into(), data: None }
}

/// Returns the error for a request whose input has changed since the request was made.
pub fn build_content_modified_error(message: &'static str) -> Error {
    Error { code: ErrorCode::ContentModified, message: message.into(), data: None }
}

/// Returns the error for a request that an edit has cancelled. After `$/cancelRequest`, tower-lsp
/// has already responded, and discards this error.
pub fn build_cancellation_error(_: Cancelled) -> Error {
    build_content_modified_error("A document changed during the request.")
}
