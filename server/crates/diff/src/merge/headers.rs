//! The CoNLL-U comments that belong to a file, a document or a paragraph. They stand above its first
//! sentence, which can be another one in each version of a file.

use treewright_syntax::{Document, Format, is_column_declaration};

/// The `# newdoc` and `# newpar` comments that apply at some line.
#[derive(Default)]
pub(super) struct OpenSections {
    document: String,
    paragraph: String,
}

impl OpenSections {
    /// Records the next `line`, and returns whether it repeats the ID of an open section.
    pub fn record_line(&mut self, line: &str) -> bool {
        let Some(comment) = line.strip_prefix('#').map(str::trim) else { return false };
        let is_repeated =
            comment.contains('=') && (comment == self.document || comment == self.paragraph);
        match comment.split('=').next().map(str::trim_end) {
            _ if is_repeated => {}
            Some("newdoc" | "newdoc id") => {
                *self = Self { document: comment.into(), paragraph: String::new() };
            }
            Some("newpar" | "newpar id") => self.paragraph = comment.into(),
            _ => {}
        }
        is_repeated
    }
}

/// Returns whether `document` is CoNLL-U and states the ID of each section only once.
pub(super) fn has_single_headers(document: &Document) -> bool {
    let mut sections = OpenSections::default();
    let mut lines = document.blocks().iter().flat_map(|block| block.text.lines());
    document.format() == Format::Conllu
        && !lines.any(|line| sections.record_line(line.trim_start_matches('\u{feff}')))
}

/// Returns the `# global.columns` comment in the first line of `document`.
pub(super) fn find_column_declaration(document: &Document) -> Option<&str> {
    let first_block = document.blocks().first().filter(|_| document.format() == Format::Conllu)?;
    let line = first_block.text.trim_start_matches('\u{feff}').split(['\n', '\r']).next()?;
    is_column_declaration(line).then_some(line)
}
