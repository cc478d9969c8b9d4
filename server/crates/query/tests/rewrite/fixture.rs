//! Runs a script on the text of a file.

use treewright_base::TextEdit;
use treewright_query::{Language, QueryOptions, RewriteError, RewriteOptions, Script};
use treewright_syntax::{Document, Format, ReadOptions};

/// Returns `text` after the script `source`, which may change words.
pub fn rewrite_text(
    language: Language,
    format: Format,
    source: &str,
    text: &str,
) -> Result<String, RewriteError> {
    let options = RewriteOptions { allow_word_changes: true, ..RewriteOptions::default() };
    rewrite_with_options(language, format, source, text, &options)
}

pub fn rewrite_with_options(
    language: Language,
    format: Format,
    source: &str,
    text: &str,
    options: &RewriteOptions,
) -> Result<String, RewriteError> {
    let script = Script::parse(language, source, &QueryOptions::default())
        .unwrap_or_else(|error| panic!("{source}: {error}"));
    let document = Document::read(format, text, &ReadOptions::default());
    let rewrite_block = |index: usize| {
        let rewrite = script.rewrite_block(&document, index, options)?;
        Ok(TextEdit::apply_all(&rewrite.text_edits, &document.blocks()[index].text))
    };
    (0..document.blocks().len()).map(rewrite_block).collect()
}

/// Asserts for each case that its script has an error at the given text, with the given message.
pub fn assert_script_errors(language: Language, cases: &[(&str, &str, &str)]) {
    for &(source, expected_text, expected_message) in cases {
        let error = Script::parse(language, source, &QueryOptions::default()).unwrap_err();
        assert_eq!(&source[error.range.to_range()], expected_text, "{source}: {error}");
        assert!(error.message.contains(expected_message), "{source}: {error}");
    }
}
