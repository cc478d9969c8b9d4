//! The checks that a project defines in the `[[lints]]` entries of its settings.

pub(crate) mod check;
pub(crate) mod definition;
mod message_template;
pub(crate) mod validation;
