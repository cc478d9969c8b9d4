//! Progress bars, which are drawn on standard error if it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Creates a bar that is labelled `message` and counts to `length`. Dropping it erases it.
pub fn create_progress_bar(message: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:32} {wide_bar} {percent:>3}% {elapsed}");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(message)
        .with_finish(ProgressFinish::AndClear)
}
