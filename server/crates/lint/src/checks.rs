//! The built-in checks. Each module has its `CODE` and its `DESCRIPTOR`.

pub mod coindexation;
pub mod contradiction;
pub mod duplicate_sentence;
pub mod illegal_action;
pub mod inconsistent_deps;
pub mod inconsistent_value;
pub mod open_choice;
pub mod rare_label;
pub mod sentence_id;
pub mod syntax;
pub mod ud;
pub mod undeclared_label;
pub mod unfinished;
pub mod unknown_name;
pub mod unlikely;
pub mod unpaired_split;
pub mod unused_waiver;
pub mod withheld_text;
