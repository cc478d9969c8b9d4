//! Reads grammar files into a definition. An invalid statement produces a finding and is skipped;
//! the remaining statements are still read.

mod lexer;
mod resolver;
pub(crate) mod statements;
mod template_statement;

pub use resolver::UNKNOWN_NAME;
