//! Rewrites the requests that tower-lsp would otherwise answer incorrectly.

use tower_lsp::jsonrpc::Request;

/// Returns `request` in a form that tower-lsp answers as the protocol requires.
pub fn normalize_request(request: Request) -> Request {
    let Some(id) = request.id().cloned() else { return request };
    match request.method() {
        // Clients send `null` or `{}` as its parameters, and rejecting them would skip the shutdown.
        "shutdown" => Request::build("shutdown").id(id).finish(),
        // The protocol requires MethodNotFound, but tower-lsp does not respond to these methods.
        method if method.starts_with("$/") => {
            Request::build(method[1..].to_owned()).id(id).finish()
        }
        _ => request,
    }
}
