//! The connection to the client: input validation, the server's lifecycle, and outgoing messages.

pub mod client_sender;
pub mod input;
pub mod lifecycle;
mod request_normalization;
mod unicode;
